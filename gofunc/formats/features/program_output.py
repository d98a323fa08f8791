"""What the formats that programs write share: fixed columns, no header, and a size that calls for streaming."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import ClassVar

import pandas as pd

from gofunc.common.report import Report
from gofunc.formats.cells import Cells
from gofunc.formats.fasta import accession
from gofunc.formats.features.contents import FeatureContents
from gofunc.formats.source import refuse

MAX_ROWS = 30_000_000
"""The chosen columns are held in memory, so a file that covers all of UniProt must be refused."""


class ProgramOutput(ABC):
    """A tab-separated format with fixed columns."""

    name: ClassVar[str]
    line_pattern: ClassVar[str]
    """A regular expression for the start of a row. A file that matches is streamed."""
    columns: ClassVar[Mapping[str, int]]
    """The position of each column that is read. One is named protein."""

    @abstractmethod
    def is_row(self, cells: Cells) -> pd.Series:
        """Whether each row is a sound row of this format."""

    @abstractmethod
    def interpret(self, rows: pd.DataFrame, report: Report) -> FeatureContents:
        """Make sense of the sound rows, which come as text under the names of `columns`, with their line numbers."""

    def read(self, path: Path, blocks: Iterable[Cells]) -> FeatureContents:
        """Read the blocks of the file at `path`. Comments are passed over, and other odd rows are reported."""
        report = Report(path.name, self.name)
        parts = []
        for block in blocks:
            cells = block[~block.column(0).str.startswith("#").to_numpy()]
            is_sound = (self.is_row(cells) & (cells.column(0) != "")).to_numpy()
            if len(cells) and cells.lines[-1] == cells.unfinished and not is_sound[-1]:
                raise refuse(
                    path, f"it is truncated: line {cells.unfinished} stops midway", "Download or copy it again"
                )
            report = report.reading(len(cells))
            report = report.adding("skipped", f"not a row of {self.name}", cells.lines[~is_sound])
            if report.read > MAX_ROWS:
                raise refuse(path, f"it has more than the limit of {MAX_ROWS:,} rows", "Keep only your organism's rows")
            sound = cells[is_sound]
            part = pd.DataFrame({name: sound.column(position) for name, position in self.columns.items()})
            parts.append(part.assign(line=sound.lines))
        rows = pd.concat(parts, ignore_index=True)
        return self.interpret(rows.assign(protein=accession(rows["protein"])), report)
