"""InterProScan's TSV output."""

from collections.abc import Mapping
from typing import ClassVar

import pandas as pd

from gofunc.common.report import Report
from gofunc.formats.cells import Cells
from gofunc.formats.features.contents import STRUCTURAL_ACCESSION, FeatureContents, sort_signatures
from gofunc.formats.features.program_output import ProgramOutput

_LENGTH_COLUMN = 2
_START_COLUMN = 6
_END_COLUMN = 7
_FEWEST_COLUMNS = 11
"""The columns of the InterPro entry, and those after them, are optional."""
_ANALYSES_WITHOUT_DOMAINS = "(?i)coils|tmhmm|signalp|mobidb|phobius"


class InterProScan(ProgramOutput):
    name = "InterProScan TSV"
    line_pattern = r"^\S+\t[0-9a-f]{32}\t"
    columns: ClassVar[Mapping[str, int]] = {
        "protein": 0,
        "analysis": 3,
        "signature": 4,
        "signature_name": 5,
        "entry": 11,
        "entry_name": 12,
    }

    def is_row(self, cells: Cells) -> pd.Series:
        is_row = cells.column(self.columns["analysis"]).str.match("[A-Za-z]") & (cells.widths >= _FEWEST_COLUMNS)
        for column in (_LENGTH_COLUMN, _START_COLUMN, _END_COLUMN):
            is_row &= cells.column(column).str.fullmatch(r"\d+")
        return is_row

    def interpret(self, rows: pd.DataFrame, report: Report) -> FeatureContents:
        is_no_domain = rows["analysis"].str.match(_ANALYSES_WITHOUT_DOMAINS)
        skipped_lines = rows["line"][is_no_domain].to_numpy()
        report = report.adding("skipped", "a coil, signal, membrane or disorder call", skipped_lines)
        rows = rows[~is_no_domain]

        # A signature is a feature itself if it is structural, or if InterPro has not integrated it into an entry.
        bare = rows[~rows["entry"].str.startswith("IPR") | rows["signature"].str.fullmatch(STRUCTURAL_ACCESSION)]
        pairs = pd.concat([rows.assign(feature=rows["entry"]), bare.assign(feature=bare["signature"])])

        names = dict(zip(bare["signature"], bare["signature_name"], strict=True))
        names.update(zip(rows["entry"], rows["entry_name"], strict=True))
        real_names = {feature: name for feature, name in names.items() if len(name) > 1}  # a dash stands for none
        return FeatureContents(report, sort_signatures(pairs), names=real_names)


INTERPROSCAN = InterProScan()
