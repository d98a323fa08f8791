"""InterPro's protein2ipr.dat, or an organism's rows from it."""

from collections.abc import Mapping
from typing import ClassVar

import pandas as pd

from gofunc.common.report import Report
from gofunc.formats.cells import Cells
from gofunc.formats.features.contents import STRUCTURAL_ACCESSION, FeatureContents, sort_signatures
from gofunc.formats.features.program_output import ProgramOutput

_END_COLUMN = 5
_WIDTH = 6


class Protein2Ipr(ProgramOutput):
    name = "protein2ipr"
    line_pattern = r"^\S+\tIPR\d{6}\t[^\t\n]*\t\S+\t\d+\t\d+"
    columns: ClassVar[Mapping[str, int]] = {"protein": 0, "feature": 1, "name": 2, "signature": 3}

    def is_row(self, cells: Cells) -> pd.Series:
        has_entry = cells.column(self.columns["feature"]).str.fullmatch(r"IPR\d{6}")
        has_end = cells.column(_END_COLUMN).str.fullmatch(r"\d+")
        return has_entry & has_end & (cells.widths == _WIDTH)

    def interpret(self, rows: pd.DataFrame, report: Report) -> FeatureContents:
        structural = rows[rows["signature"].str.fullmatch(STRUCTURAL_ACCESSION)]
        pairs = pd.concat([rows, structural.assign(feature=structural["signature"])])
        names = dict(zip(rows["feature"], rows["name"], strict=True))
        return FeatureContents(report, sort_signatures(pairs), names=names)


PROTEIN2IPR = Protein2Ipr()
