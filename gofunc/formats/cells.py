"""Rows of text cells with their line numbers: what every tabular reader starts from."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gofunc.common.arrays import Array
from gofunc.formats.source import check_line, is_workbook, peek, refuse, text_blocks, whole

FORMULA_START = "=+\\-@\t\r"
"""The characters that make a spreadsheet run a cell, spelled for a regular expression's character class."""
ABSENT = -1
"""The position of a column that a table lacks. It reads as empty cells."""
HEAD_ROWS = 60
"""Rows to tell a table's layout by: room for a title and a header, and for data below them."""
SAMPLE_LENGTH = 50_000
"""Characters to tell a separator or a binary file by, so that the cost does not grow with the file."""
MAX_CONTROL_SHARE = 0.02
"""Text may hold a stray control character, pasted from a PDF. In random bytes they are about one in ten."""

_SEPARATORS = "\t,;|"
_WHITE_SPACE = " "
_CONTROL_CHARACTER = re.compile("[\x01-\x08\x0e-\x1f]")
_FULL_WIDTH = re.compile("[\uff10-\uff19\uff21-\uff3a\uff41-\uff5a]+|\uff1a(?=\\d)")
_QUOTED_CELL = re.compile(r'(^|\t)"[^\t]*"(\t|$)', re.MULTILINE)


@dataclass(frozen=True)
class Cells:
    """Ragged rows over one flat array. Blank rows, trailing blank cells and rows that start with `!` are gone."""

    values: pa.Array
    """Every cell, row after row."""
    starts: Array
    """The position in `values` of each row's first cell."""
    widths: Array
    """The number of cells in each row."""
    lines: Array
    """Each row's line number in the file, from 1."""
    unfinished: int = 0
    """The number of the last line, if no line break ends it."""

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: Array | slice) -> "Cells":
        return replace(self, starts=self.starts[rows], widths=self.widths[rows], lines=self.lines[rows])

    def arrow(self, column: int) -> pa.Array:
        """One column, trimmed, and empty where a row is too short."""
        present = (column < self.widths) & (column >= 0)
        taken = self.values.take(pa.array(self.starts + column, mask=~present))
        return pc.utf8_trim_whitespace(taken.fill_null(""))

    def column(self, column: int) -> pd.Series:
        """The same as `arrow`, for pandas."""
        return pd.Series(self.arrow(column), dtype=str)

    def row(self, row: int) -> list[str]:
        """One row's cells, trimmed."""
        cells = self.values.slice(self.starts[row], self.widths[row])
        return [cell.strip() for cell in cells.to_pylist()]

    def head(self, rows: int = HEAD_ROWS) -> list[list[str]]:
        """The first rows."""
        return [self.row(row) for row in range(min(rows, len(self)))]

    def without_comments(self, mark: str) -> "Cells":
        """The rows that do not start with a mark."""
        is_comment = pc.starts_with(self.arrow(0), mark).to_numpy(zero_copy_only=False)
        return self[~is_comment]


def read_cells(path: Path, machine_written: str | None = None, separator: str = "\t") -> Iterator[Cells]:
    """Read the rows of a text table or an xlsx workbook.

    Parameters
    ----------
    path
        The file, plain or compressed.
    machine_written
        A pattern. A file whose first lines match it is tab-separated UTF-8 with no quoting, and is streamed. Any
        other is read whole, as a spreadsheet or a text editor may have saved it.
    separator
        What such a file has in place of tabs, if anything.

    Yields
    ------
    Cells
        The rows, in at least one block.
    """
    if is_workbook(path):
        yield _read_workbook(path)
        return
    head = peek(path)
    if machine_written and re.search(machine_written, head, re.MULTILINE):
        yield from _stream(path, separator)
    else:
        yield parse_table(path, _read_text(path))


def parse_table(path: Path, text: str) -> Cells:
    """Split a table as a person typed or saved it, with any usual separator. `path` names it in messages."""
    text = _narrow_letters(text.replace("\r\n", "\n").replace("\r", "\n"))
    declared = re.match(r'"?sep=(.)"?(?=\n)', text)  # a first line that Excel understands
    if declared:
        separator = declared[1]
        text = text[declared.end() :]
    else:
        separator = _guess_separator(text)
    if '"' in text:
        return _split_quoted(path, text, separator)
    return _split_unquoted(path, _lines_of(text + "\n"), separator)


def _stream(path: Path, separator: str) -> Iterator[Cells]:
    first_line = 1
    for block in text_blocks(path):
        lines = _lines_of(block)
        cells = _split_unquoted(path, lines, separator, first_line)
        last_line = first_line + len(lines) - 1
        yield cells if block.endswith("\n") else replace(cells, unfinished=last_line)
        first_line = last_line  # a block's last line is the empty one after its last line break


def _read_text(path: Path) -> str:
    from ftfy import guess_bytes

    not_text = refuse(path, "this is not a text table or an xlsx workbook", "Check that it is the right file")
    try:
        text, _ = guess_bytes(whole(path))
    except UnicodeDecodeError as error:
        raise not_text from error
    if not text or _is_binary(text):
        raise not_text
    return text.lstrip("\ufeff")


def _is_binary(text: str) -> bool:
    if "\0" in text:
        return True
    sample = text[:SAMPLE_LENGTH]
    controls = len(_CONTROL_CHARACTER.findall(sample))
    return controls > max(1, MAX_CONTROL_SHARE * len(sample))


def _narrow_letters(text: str) -> str:
    """Letters and digits typed at full width, as an East Asian keyboard gives them, become ASCII."""
    if text.isascii():
        return text
    return _FULL_WIDTH.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)


def _guess_separator(text: str) -> str:
    """The separator that splits the most of the first rows alike, or white space if none splits a third of them."""
    lines = [line for line in text[:SAMPLE_LENGTH].split("\n") if line.strip() and not line.startswith("!")]
    sample = "\n".join(lines)
    rows_split = {separator: _rows_split_alike(sample, separator) for separator in _SEPARATORS}
    best = max(_SEPARATORS, key=lambda separator: rows_split[separator])
    if rows_split[best] > len(lines) / 3:
        return best
    if rows_split[best] and '"' in sample:  # a quoted cell can span lines, so there may be far fewer rows than lines
        return best
    return _WHITE_SPACE


def _rows_split_alike(sample: str, separator: str) -> int:
    widths = Counter(len(row) for row in csv.reader(io.StringIO(sample), delimiter=separator))
    if separator == "\t":
        # Tabs, even in ragged rows, are never accidental; the others also separate the items of one cell.
        return widths.total() - widths[1]
    return max((count for width, count in widths.items() if width > 1), default=0)


def _lines_of(text: str) -> pa.Array:
    return pc.split_pattern(pa.array([text], pa.large_string()), "\n").values


def _split_unquoted(path: Path, lines: pa.Array, separator: str, first_line: int = 1) -> Cells:
    check_line(path, pc.max(pc.binary_length(lines)).as_py())
    lines = pc.ascii_rtrim(lines, f" \t{separator}")
    filled = np.flatnonzero(pc.binary_length(lines).to_numpy())
    lines = lines.take(filled)
    if separator == _WHITE_SPACE:
        rows = pc.utf8_split_whitespace(pc.utf8_trim_whitespace(lines))
    else:
        rows = pc.split_pattern(lines, separator)
    return _from_arrow(rows, filled + first_line)


def _split_quoted(path: Path, text: str, separator: str) -> Cells:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=separator != "\t", strict=True)
    rows = []
    line_numbers = []
    line_number = 1
    try:
        for row in reader:
            rows.append(row)
            line_numbers.append(line_number)
            line_number = reader.line_num + 1
    except csv.Error as error:
        if separator == "\t" and not _QUOTED_CELL.search(text):  # the quotes are only part of the text
            return _split_unquoted(path, _lines_of(text + "\n"), separator)
        raise refuse(path, f"a quote on line {line_number} is not closed properly", "Close or remove it") from error
    return _from_lists(rows, line_numbers)


def _read_workbook(path: Path) -> Cells:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with path.open("rb") as stream:
            book = CalamineWorkbook.from_filelike(stream)
            sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names]
            tables = [sheet for sheet in sheets if sheet.height > 1 and sheet.width > 1]
            if len(tables) > 1:
                names = ", ".join(sheet.name for sheet in tables)
                raise refuse(path, f"several sheets hold a table ({names})", "Save the one that you mean by itself")
            sheet = tables[0] if tables else sheets[0]
            rows = [[_as_text(value) for value in row] for row in sheet.to_python(skip_empty_area=False)]
    except CalamineError as error:
        raise refuse(path, "the workbook is damaged", "Save it again") from error
    return _from_lists(rows, range(1, len(rows) + 1))


def _as_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, date):
        return f"{value:%Y-%m-%d}"
    return _narrow_letters(str(value))


def _from_lists(rows: Sequence[list[str]], line_numbers: Sequence[int]) -> Cells:
    for row in rows:
        while row and not row[-1].strip():
            row.pop()
    filled = [position for position, row in enumerate(rows) if row]
    filled_rows = pa.array([rows[position] for position in filled], pa.list_(pa.large_string()))
    return _from_arrow(filled_rows, np.array(line_numbers, int)[filled])


def _from_arrow(rows: pa.ListArray, line_numbers: Array) -> Cells:
    offsets = rows.offsets.to_numpy().astype(np.int64)
    cells = Cells(rows.values, starts=offsets[:-1], widths=np.diff(offsets), lines=line_numbers)
    return cells.without_comments("!")
