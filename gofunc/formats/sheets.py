"""Tables for spreadsheets, and triage sheets that come back from them. No cell that we write runs as a formula."""

import io
import math
import re
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gofunc.common.arrays import per_value
from gofunc.common.errors import InputError
from gofunc.formats.cells import FORMULA_START, read_cells
from gofunc.formats.columns import GENE, TAXON, TERM, find_table, go_ids, standard_reference
from gofunc.formats.source import refuse
from gofunc.formats.species import first_taxon

MAX_WORKBOOK_ROWS = 1_048_575
"""Excel's limit, less the header."""
ROWS_AT_A_TIME = 1_000_000
"""Bounds the memory that the cells of a long table take before they are joined."""
COLUMN_WIDTH = 16
"""Characters: enough to show a GO id or a reference whole."""

_HEADERS = {
    "gene": GENE,
    "term": TERM,
    "decision": ("decision", "verdict"),
    "reason": ("reason",),
    "note": ("note", "notes", "comment", "comments"),
    "suggested": ("suggested",),
    "evidence": ("evidence", "evidencecode"),
    "reference": ("reference", "pmid"),
    "with_from": ("withfrom", "with"),
    "relation": ("relation", "qualifier"),
    "name": ("termname", "name"),
    "doubt": ("doubt",),
    "basis": ("basis",),
    "proposed": ("proposed",),
    "rank": ("rank",),
    "at": ("at",),
    "taxon": TAXON,
    "project": ("project",),
}
_DECISIONS = {
    "accept": "accept", "accepted": "accept", "acceptted": "accept",
    "reject": "reject", "rejected": "reject", "rejectted": "reject",
    "defer": "defer", "deferred": "defer", "defered": "defer",
    "not": "not", "": "",
}  # fmt: skip
_NUMBER = r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?"
_DATE = r"\d{1,4}([-/.]\d{1,4}){1,2}"
_WANTED = (
    "Give it columns headed 'gene', 'term' and 'decision'. "
    "If a spreadsheet put them all in one column, open the original again with tab as the separator"
)
_NOT = r"^not\b[|, ]*"


def tsv(table: pd.DataFrame) -> bytes:
    """A table as tab-separated UTF-8, with one header row and no index."""
    header = "\t".join(_escape(table.columns.to_series().astype(str)))
    blocks = [_tsv_lines(table.iloc[start : start + ROWS_AT_A_TIME]) for start in range(0, len(table), ROWS_AT_A_TIME)]
    return b"\n".join([header.encode(), *blocks, b""])


def _tsv_lines(table: pd.DataFrame) -> pa.Buffer:
    columns = [_tsv_cells(column) for _, column in table.items()]
    lines = pc.binary_join_element_wise(*columns, pa.scalar("\t", pa.large_string()))
    if isinstance(lines, pa.ChunkedArray):
        lines = lines.combine_chunks()
    as_one_list = pa.LargeListArray.from_arrays([0, len(lines)], lines)
    return pc.binary_join(as_one_list, pa.scalar("\n", pa.large_string()))[0].as_buffer()


def _tsv_cells(column: pd.Series) -> pa.Array:
    if pd.api.types.is_numeric_dtype(column):
        return pa.array(column).cast(pa.large_string()).fill_null("")
    if column.hasnans:
        column = column.fillna("")
    column = column.astype("category")
    distinct = _escape(column.cat.categories.to_series().astype(str))
    return pa.array(distinct, pa.large_string()).take(column.cat.codes.to_numpy())


def _escape(cells: pd.Series) -> pd.Series:
    """Quote the cells that need it, and put an apostrophe before what would run. Our readers take it off again."""
    cells = cells.str.replace(f"^('*[{FORMULA_START}])", r"'\1", regex=True)
    needs_quotes = cells.str.contains('["\t\r\n]')
    quoted = '"' + cells.str.replace('"', '""') + '"'
    return cells.mask(needs_quotes, quoted)


def xlsx(table: pd.DataFrame) -> bytes:
    """A table as a workbook of one sheet. Text is marked as text, so that no symbol turns into a date."""
    from xlsxwriter import Workbook

    if len(table) > MAX_WORKBOOK_ROWS:
        raise InputError(f"A workbook holds at most {MAX_WORKBOOK_ROWS:,} rows. Save these as TSV.")
    content = io.BytesIO()
    with Workbook(content) as book:
        text_format = book.add_format({"num_format": "@"})
        header_format = book.add_format({"bold": True})
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        for position, (name, column) in enumerate(table.items()):
            sheet.write_string(0, position, str(name), header_format)
            if pd.api.types.is_numeric_dtype(column):
                write = sheet.write_number
                cell_format = None
                cells = column
            else:
                write = sheet.write_string
                cell_format = text_format
                # Text in a workbook never runs, but a reader would take one apostrophe for a guard.
                cells = column.astype(str).str.replace(f"^('+[{FORMULA_START}])", r"'\1", regex=True)
            sheet.set_column(position, position, COLUMN_WIDTH, cell_format)
            for row, value in enumerate(cells, start=1):
                if not pd.isna(value) and value != "":
                    write(row, position, value, cell_format)
    return content.getvalue()


def could_be_resaved(cell: str, text: str) -> bool:
    """Tell whether a cell is only what a spreadsheet makes of some text by opening and saving it.

    It may trim the text, take it for a number, a truth value or a date, or put "?" for what its encoding lacks.

    >>> [could_be_resaved(*pair) for pair in [("NF-?B", "NF-κB"), ("12", "0012"), ("2027-01-02", "1/2"), ("13", "12")]]
    [True, True, True, False]
    """
    cell = " ".join(cell.split())
    text = " ".join(text.split())
    if cell == text or (cell.lower() == text.lower() and text.lower() in ("true", "false")):
        return True
    if "?" in cell:
        return len(cell) == len(text) and all(map(_is_same_or_lost, cell, text))
    if re.fullmatch(_NUMBER, cell) and re.fullmatch(_NUMBER, text):
        return math.isclose(float(cell), float(text))
    if re.fullmatch(_DATE, cell) and re.fullmatch(_DATE, text):
        return _date_parts(text) <= _date_parts(cell)
    return False


def _is_same_or_lost(saved: str, character: str) -> bool:
    return saved == character or (saved == "?" and not character.isascii())


def _date_parts(text: str) -> set[int]:
    return {int(part) % 100 for part in re.findall(r"\d+", text)}


def _ranks(cells: pd.Series) -> pd.Series:
    """Whole numbers as plain digits, however a spreadsheet has formatted them. Any other cell becomes empty."""
    ungrouped = cells.str.replace(r"[,.\s](\d{3})\b", r"\1", regex=True)
    numbers = pd.to_numeric(ungrouped, errors="coerce")
    return numbers.map("{:.0f}".format).where(numbers.between(1, MAX_WORKBOOK_ROWS), "")


def read_triage_sheet(path: Path) -> pd.DataFrame:
    """Read a curator's decisions.

    Parameters
    ----------
    path
        A text table or a workbook, with columns headed gene, term and decision.

    Returns
    -------
    DataFrame
        gene, term, decision (accept, reject, defer, not or empty) and line. Of reason, note, suggested, relation,
        evidence, reference, with_from, name, doubt, basis, proposed, rank, at, taxon and project, it has those that the
        sheet has. A taxon is NCBI's number, or empty where the cell holds none.
        To accept a row whose relation says NOT is to decide "not".
    """
    table = find_table(path, next(read_cells(path)), _HEADERS, ["gene", "term", "decision"])
    if table is None:
        raise refuse(path, "this is not a triage sheet", _WANTED)
    rows = pd.DataFrame({name: table[name] for name in table.positions})
    rows["line"] = table.cells.lines
    decisions = per_value(rows["decision"], lambda words: words.str.lower().map(_DECISIONS))
    not_understood = rows[pd.isna(decisions)]
    if len(not_understood):
        first = not_understood.iloc[0]
        cause = f"the decision on line {first['line']} is '{first['decision']}'"
        raise refuse(path, cause, "Write accept, reject, defer or NOT, or leave it empty")
    rows["decision"] = decisions
    rows["term"] = go_ids(rows["term"])
    if "suggested" in rows:
        rows["suggested"] = go_ids(rows["suggested"])
    if "rank" in rows:
        rows["rank"] = _ranks(rows["rank"])
    if "relation" in rows:
        words = rows["relation"].str.lower()
        rows.loc[words.str.contains(_NOT) & (rows["decision"] == "accept"), "decision"] = "not"
        rows["relation"] = words.str.replace(_NOT, "", regex=True).str.strip().str.replace(" ", "_")
    if "evidence" in rows:
        rows["evidence"] = rows["evidence"].map(str.upper)
    if "reference" in rows:
        rows["reference"] = rows["reference"].map(standard_reference)
    if "taxon" in rows:
        rows["taxon"] = per_value(rows["taxon"], first_taxon)
    return rows
