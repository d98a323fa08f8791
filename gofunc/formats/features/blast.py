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


class BlastTable(ProgramOutput):
    name = "BLAST table"
    line_pattern = r"^\S+\t\S+(\t *[\d.eE+-]+){10}"
    columns: ClassVar[Mapping[str, int]] = {"protein": 0, "subject": 1, "bits": 11}

    def is_row(self, cells: Cells) -> pd.Series:
        is_number = [np.isfinite(numbers(cells.column(column))) for column in _NUMERIC_COLUMNS]
        return pd.Series(np.all(is_number, axis=0))

    def interpret(self, rows: pd.DataFrame, report: Report) -> FeatureContents:
        hits = rows[["protein"]].assign(feature=accession(rows["subject"]), value=numbers(rows["bits"]))
        return FeatureContents(report, hits=hits)


BLAST_TABLE = BlastTable()
