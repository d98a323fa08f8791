"""Rows of text cells with their line numbers: what every tabular reader starts from."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gofunc.common.arrays import Array
from gofunc.formats.source import check_line, is_workbook, peek, refuse, text_blocks, whole

FORMULA_START = "=+\\-@\t\r"


@dataclass(frozen=True)
class Cells:
    """Ragged rows over one flat array. Blank rows, trailing blank cells and rows that start with `!` are gone."""

    values: pa.Array
    starts: Array
    widths: Array
    lines: Array
    unfinished: int = 0
    """The number of the last line, if no line break ends it."""

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: Array | slice) -> "Cells":
        return Cells(self.values, self.starts[rows], self.widths[rows], self.lines[rows], self.unfinished)

    def arrow(self, column: int) -> pa.Array:
        """One column, trimmed, and empty where a row is too short."""
        present = (column < self.widths) & (column >= 0)
        taken = self.values.take(pa.array(self.starts + column, mask=~present))
        return pc.utf8_trim_whitespace(taken.fill_null(""))

    def column(self, column: int) -> pd.Series:
        return pd.Series(self.arrow(column), dtype=str)

    def row(self, row: int) -> list[str]:
        return [cell.strip() for cell in self.values.slice(self.starts[row], self.widths[row]).to_pylist()]

    def head(self, rows: int = 60) -> list[list[str]]:
        return [self.row(row) for row in range(min(rows, len(self)))]


def _cells(rows: pa.Array, lines: Array, unfinished: int = 0) -> Cells:
    offsets = rows.offsets.to_numpy().astype(np.int64)
    cells = Cells(rows.values, offsets[:-1], np.diff(offsets), lines, unfinished)
    return cells[~pc.starts_with(cells.arrow(0), "!").to_numpy(zero_copy_only=False)]


def _split(path: Path, text: str, first_line: int, separator: str) -> tuple[Cells, int]:
    """The rows of unquoted text, and the number of the line that its end is on."""
    lines = pc.split_pattern(pa.array([text], pa.large_string()), "\n").values
    check_line(path, pc.max(pc.binary_length(lines)).as_py())
    last = first_line + len(lines) - 1
    lines = pc.ascii_rtrim(lines, f" \t{separator}")
    filled = np.flatnonzero(pc.binary_length(lines).to_numpy())
    lines = lines.take(filled)
    rows = (
        pc.utf8_split_whitespace(pc.utf8_trim_whitespace(lines))
        if separator == " "
        else pc.split_pattern(lines, separator)
    )
    return _cells(rows, filled + first_line, 0 if text.endswith("\n") else last), last


def _listed(rows: Sequence[list[str]], lines: Sequence[int]) -> Cells:
    for row in rows:
        while row and not row[-1].strip():
            row.pop()
    filled = [number for number, row in enumerate(rows) if row]
    return _cells(pa.array([rows[n] for n in filled], pa.list_(pa.large_string())), np.array(lines, int)[filled])


def _separator(text: str) -> str:
    """The separator that splits the most of the first rows into one and the same number of cells."""
    sample = "\n".join(line for line in text[:50_000].split("\n") if line.strip() and line[0] != "!")

    def agreement(separator: str) -> int:
        widths = Counter(len(row) for row in csv.reader(io.StringIO(sample), delimiter=separator))
        total = sum(widths.values())
        # Tabs, even in ragged rows, are never accidental; the others also separate the items of one cell.
        return total - widths[1] if separator == "\t" else max((n for w, n in widths.items() if w > 1), default=0)

    scores = {separator: agreement(separator) for separator in "\t,;|"}
    best = max(scores, key=lambda separator: scores[separator])
    return best if scores[best] * 3 > len(sample.split("\n")) or (scores[best] and '"' in sample) else " "


def _narrowed(text: str) -> str:
    """Letters and digits typed at full width, as an East Asian keyboard gives them, become ASCII."""
    wide = "[\uff10-\uff19\uff21-\uff3a\uff41-\uff5a]+|\uff1a(?=\\d)"
    return text if text.isascii() else re.sub(wide, lambda found: unicodedata.normalize("NFKC", found[0]), text)


def parse_table(path: Path, text: str) -> Cells:
    """A table as a person typed or saved it, with any usual separator."""
    text = _narrowed(text.replace("\r\n", "\n").replace("\r", "\n"))
    if declared := re.match(r'"?sep=(.)"?\n', text):
        separator, text = declared[1], text[declared.end() - 1 :]
    else:
        separator = _separator(text)
    if '"' not in text:
        return _split(path, text + "\n", 1, separator)[0]
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=separator != "\t", strict=True)
    rows, lines = [], [1]
    try:
        for row in reader:
            rows.append(row)
            lines.append(reader.line_num + 1)
    except csv.Error as error:
        if separator == "\t" and not re.search(r'(^|\t)"[^\t]*"(\t|$)', text, re.MULTILINE):
            return _split(path, text + "\n", 1, separator)[0]  # stray quotes, and no cell is quoted
        raise refuse(path, f"a quote on line {lines[-1]} is not closed properly", "Close or remove it") from error
    return _listed(rows, lines[:-1])


def _spelled(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return f"{value:%Y-%m-%d}" if isinstance(value, date | datetime) else _narrowed(str(value))


def _workbook(path: Path) -> Cells:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with path.open("rb") as stream:
            book = CalamineWorkbook.from_filelike(stream)
            sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names]
            tables = [sheet for sheet in sheets if sheet.height > 1 and sheet.width > 1] or sheets[:1]
            if len(tables) > 1:
                names = ", ".join(sheet.name for sheet in tables)
                raise refuse(path, f"several sheets hold a table ({names})", "Save the one that you mean by itself")
            rows = [[_spelled(value) for value in row] for row in tables[0].to_python(skip_empty_area=False)]
    except CalamineError as error:
        raise refuse(path, "the workbook is damaged", "Save it again") from error
    return _listed(rows, range(1, len(rows) + 1))


def read_cells(path: Path, machine_written: str | None = None) -> Iterator[Cells]:
    """The file's rows, in at least one block.

    A file whose first lines match the `machine_written` pattern is tab-separated UTF-8 with no quoting, and is
    streamed. Any other is read whole, as a spreadsheet or a text editor may have saved it.
    """
    if is_workbook(path):
        yield _workbook(path)
    elif (head := peek(path)) and machine_written and re.search(machine_written, head, re.MULTILINE):
        line = 1
        for block in text_blocks(path):
            cells, line = _split(path, block, line, "\t")
            yield cells
    else:
        from charset_normalizer import from_bytes

        # Highest chaos threshold: the encodings are tried for validity in this order, not for looking like prose.
        text = str(from_bytes(whole(path), cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best() or "")
        if not text or "\0" in text:
            raise refuse(path, "this is not a text table or an xlsx workbook", "Check that it is the right file")
        yield parse_table(path, text.lstrip("\ufeff"))
