"""The twelve-column table of hits that BLAST and DIAMOND write with `-outfmt 6`."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np
import pandas as pd

from gofunc.common.report import Report
from gofunc.formats.cells import Cells
from gofunc.formats.columns import numbers
from gofunc.formats.fasta import accession
from gofunc.formats.features.contents import FeatureContents
from gofunc.formats.features.program_output import ProgramOutput

_NUMERIC_COLUMNS = (2, 3, 10, 11)
"""Identity, alignment length, E-value and bit score."""
ALIGNMENT_COLUMNS = ("identity", "start", "end", "feature_start", "feature_end")
"""What a hit keeps beside its bit score: the per cent identity, and where the alignment lies in each protein."""


def _stated_lengths(hits: pd.DataFrame, rows: pd.DataFrame) -> dict[str, int]:
    """The proteins' lengths, if the table goes on as `-outfmt "6 std qlen slen"` does. Other columns do not fit."""
    if (rows["length"] == "").any():
        return {}
    lengths = pd.DataFrame(
        {
            "protein": pd.concat([hits["protein"], hits["feature"]]).array,
            "length": np.concatenate([numbers(rows["length"]), numbers(rows["feature_length"])]),
            "end": np.concatenate([hits["end"], hits["feature_end"]]),
        }
    )
    distinct = lengths.drop_duplicates(["protein", "length"])
    if not (lengths["length"] >= lengths["end"]).all() or distinct["protein"].duplicated().any():
        return {}
    return dict(zip(distinct["protein"], distinct["length"].astype(int).tolist(), strict=True))


class BlastTable(ProgramOutput):
    name = "BLAST table"
    line_pattern = r"^\S+\t\S+(\t *[\d.eE+-]+){10}"
    columns: ClassVar[Mapping[str, int]] = {
        "protein": 0,
        "subject": 1,
        "identity": 2,
        "start": 6,
        "end": 7,
        "feature_start": 8,
        "feature_end": 9,
        "bits": 11,
        "length": 12,
        "feature_length": 13,
    }

    def is_row(self, cells: Cells) -> pd.Series:
        is_number = [np.isfinite(numbers(cells.column(column))) for column in _NUMERIC_COLUMNS]
        return pd.Series(np.all(is_number, axis=0))

    def interpret(self, rows: pd.DataFrame, report: Report) -> FeatureContents:
        hits = rows[["protein"]].assign(feature=accession(rows["subject"]), value=numbers(rows["bits"]))
        hits = hits.assign(**{name: numbers(rows[name]).astype(np.float32) for name in ALIGNMENT_COLUMNS})
        if hits["identity"].max() <= 1:  # MMseqs2 writes a fraction
            hits["identity"] *= 100
        return FeatureContents(report, hits=hits, lengths=_stated_lengths(hits, rows))


BLAST_TABLE = BlastTable()
