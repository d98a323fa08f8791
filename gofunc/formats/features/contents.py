"""What a feature file can hold, as plain tables."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from gofunc.common.arrays import Array
from gofunc.common.report import Report

STRUCTURAL_ACCESSION = r"SSF\d+|(G3DSA:)?\d+\.\d+\.\d+\.\d+"
"""How SUPERFAMILY and Gene3D spell their accessions."""


class Signatures(NamedTuple):
    """The families that proteins belong to, each table with protein, feature and value. None stands for no rows."""

    domains: pd.DataFrame | None = None
    superfamilies: pd.DataFrame | None = None


@dataclass(frozen=True, eq=False)
class FeatureContents:
    """A feature file's tables, under its own protein ids. A table that the format lacks is None."""

    report: Report
    signatures: Signatures = field(default_factory=Signatures)
    hits: pd.DataFrame | None = None
    """protein, feature (the protein that was hit) and value (the bit score); and where they are known, identity (per
    cent), and the alignment's start, end, feature_start and feature_end."""
    orthologs: pd.DataFrame | None = None
    """protein, feature (its ortholog) and value."""
    interactions: pd.DataFrame | None = None
    """protein, feature (its partner), value (from 0 to 1), line, and taxon and feature_taxon, which may be empty."""
    embeddings: pd.DataFrame | None = None
    """A `vector_table`."""
    sequences: Mapping[str, str] = field(default_factory=dict)
    """Amino acids, by protein."""
    aliases: pd.DataFrame | None = None
    """id and alias: symbols and other names that the file gives its proteins."""
    names: Mapping[str, str] = field(default_factory=dict)
    """A readable name for each feature that has one."""
    lengths: Mapping[str, int] = field(default_factory=dict)
    """The number of residues of each protein, where the file states it without giving the sequence."""
    hint: str = ""
    """What the user should know of the file."""


def vector_table(ids: Iterable[str], vectors: Array, model: str) -> pd.DataFrame:
    """A row for each protein: its id, and then a column for each dimension, named after the model that gave it."""
    table = pd.DataFrame(vectors, columns=[f"{model} {number}" for number in range(vectors.shape[1])])
    return pd.concat([pd.Series(list(ids), dtype=str, name="protein"), table], axis=1)


def sort_signatures(pairs: pd.DataFrame) -> Signatures:
    """Spell the accessions of protein-feature pairs in the standard way, and set the structural ones apart."""
    pairs = pairs[~pairs["feature"].isin(["", "-"])]
    features = pairs["feature"].str.replace(r"^(\d+\.\d+\.\d+\.\d+)$", r"G3DSA:\1", regex=True)
    is_accession = features.str.fullmatch(r"(?i)(ipr|pf|ssf|pthr|sm|ps)\d+|g3dsa:.*")
    features = features.mask(is_accession, features.str.upper())
    rows = pairs[["protein"]].assign(feature=features, value=1.0).drop_duplicates()
    is_structural = rows["feature"].str.fullmatch(STRUCTURAL_ACCESSION)
    domains = rows[~is_structural]
    superfamilies = rows[is_structural]
    return Signatures(
        domains=domains if len(domains) else None,
        superfamilies=superfamilies if len(superfamilies) else None,
    )
