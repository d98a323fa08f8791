"""Telling another species' FASTA file from the organism's own, whichever role it was given."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pandas as pd

from gofunc.common.errors import InputError
from gofunc.data.links import match_ids
from gofunc.data.species import are_two_species
from gofunc.formats.fasta import is_fasta, read_fasta
from gofunc.formats.organisms import taxon_named
from gofunc.ranking.cautions import USE_ANNOTATE
from gofunc.workspace.inputs import Inputs, RoleFile
from gofunc.workspace.loaded import LoadedInputs, load


def _taxon_in(headers: pd.Series) -> str:
    """The organism that most of UniProt's or NCBI's headers name, or an empty string if we cannot tell it."""
    for pattern in (r"\bOX=(\d+)", r"\bOS=(\w+ [a-z]+)", r"\[([A-Z]\w+ [a-z]+)[^\]=]*\]$"):
        for name, _ in Counter(headers.str.extract(pattern)[0].dropna()).most_common(1):
            with suppress(InputError):
                return taxon_named(name)
    return ""


def _is_of_another_species(path: Path, source: LoadedInputs) -> bool:
    """Symbols are no guide, as related species share them. A file with any of the organism's own ids is its own."""
    records, _ = read_fasta(path)
    ids = pd.Index(records["protein"])
    if any((match_ids(ids, release.ids, source.links) >= 0).any() for release in (source.older, source.latest)):
        return False
    if any((match_ids(ids, release.ids, source.links) >= 0).any() for release in source.other_species):
        return True
    taxon = _taxon_in(records["header"])
    return bool(taxon and source.taxa) and are_two_species(taxon, source.taxa[0])


def with_sequences_sorted(inputs: Inputs) -> Inputs:
    """The same files, with other species' FASTA files under `other_sequences`, so that they never become our genes."""
    if inputs.older and is_fasta(inputs.older):
        raise InputError(f"{inputs.older.name} holds sequences, not annotations. {USE_ANNOTATE}")
    moved = [RoleFile("other_species", path) for path in inputs.other_species if is_fasta(path)]
    swapped = [RoleFile("other_sequences", path) for path in inputs.other_sequences if moved and not is_fasta(path)]
    inputs = _in_role("other_species", _in_role("other_sequences", inputs, moved), swapped)
    among_features = [path for path in inputs.features if is_fasta(path)]
    if not among_features or not inputs.ready:
        return inputs
    source = load(replace(inputs, features=(), other_sequences=()))
    moved = [RoleFile("features", path) for path in among_features if _is_of_another_species(path, source)]
    return _in_role("other_sequences", inputs, moved)


def _in_role(role: str, inputs: Inputs, moved: list[RoleFile]) -> Inputs:
    return inputs.with_files((role, file.path) if file in moved else file for file in inputs.files())
