"""Hits of a sequence search: read from a BLAST table, or found with DIAMOND."""

import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array
from gofunc.common.errors import InputError
from gofunc.data.feature_kinds.base import ProteinLinks, Role
from gofunc.formats.features.blast import ALIGNMENT_COLUMNS
from gofunc.formats.features.contents import FeatureContents

HALF_BITS = 150
"""The bit score at which a hit counts half. Strength levels off above it, so that length alone does not win."""
GET_DIAMOND = (
    "DIAMOND is not on PATH, so sequences give no BLAST hits. Install it (`apt install diamond-aligner`, "
    "`brew install diamond`, or from github.com/bbuchfink/diamond), or load a BLAST table."
)
_MAKE_DATABASE = "makedb --in in.fa -d db"
_SEARCH = "blastp --sensitive -k 50 -e 1e-3 -q in.fa -d db -o hits --outfmt 6 qseqid sseqid bitscore"
_ALIGNMENT_FIELDS = "pident qstart qend sstart send"


def _run(program: str, arguments: str, folder: str) -> None:
    done = subprocess.run([program, *arguments.split()], cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        raise InputError(f"DIAMOND failed: {done.stderr.strip()[-300:]}. Load a BLAST table instead.")


def diamond_hits(sequences: Mapping[str, str]) -> pd.DataFrame | None:
    """Search sequences against each other.

    Parameters
    ----------
    sequences
        Amino acids, by protein id.

    Returns
    -------
    pandas.DataFrame or None
        protein, feature (the protein that was hit), value (the bit score) and the alignment's identity and ends. None
        if DIAMOND is not on PATH.
    """
    program = shutil.which("diamond")
    if program is None:
        return None
    ids = pd.Index(sorted(sequences), dtype=str)
    # With positions in place of ids, the output is all numbers, whatever the ids look like.
    records = [f">{position}\n{sequences[protein_id]}\n" for position, protein_id in enumerate(ids)]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in.fa").write_text("".join(records))
        _run(program, _MAKE_DATABASE, folder)
        _run(program, f"{_SEARCH} {_ALIGNMENT_FIELDS}", folder)
        cells = np.fromfile(Path(folder, "hits"), sep=" ")
    queries, subjects, bits, *alignment = cells.reshape(-1, 3 + len(ALIGNMENT_COLUMNS)).T
    hits = pd.DataFrame({"protein": ids[queries.astype(int)], "feature": ids[subjects.astype(int)], "value": bits})
    return hits.assign(**dict(zip(ALIGNMENT_COLUMNS, np.array(alignment, np.float32), strict=True)))


class Blast(ProteinLinks):
    name = "blast"
    title = "BLAST hits"
    explanation = "the terms of proteins with similar sequences"
    role = Role.HITS
    rests_on_sequence = True

    def table_from(self, contents: FeatureContents, *, search: bool) -> pd.DataFrame | None:
        if search and contents.sequences:
            return diamond_hits(contents.sequences)
        return contents.hits

    def hint_if_missing(self, contents: FeatureContents, *, search: bool) -> str:
        return GET_DIAMOND if search and contents.sequences else ""

    def strength(self, scores: Array) -> Array:
        return scores / (scores + HALF_BITS)


BLAST = Blast()
