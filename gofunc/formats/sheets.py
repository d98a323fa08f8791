"""Tables for spreadsheets, and triage sheets that come back from them. No cell that we write runs as a formula."""

import io
from pathlib import Path

import pandas as pd

from gofunc.common.arrays import per_value
from gofunc.common.errors import InputError
from gofunc.formats.cells import FORMULA_START, read_cells
from gofunc.formats.columns import GENE, TERM, find_table, go_ids, standard_reference
from gofunc.formats.source import refuse

MAX_WORKBOOK_ROWS = 1_048_575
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
    "at": ("at",),
}
_WORDS = {word: kind for kind in ("accept", "reject", "defer") for word in (kind, f"{kind}ed", f"{kind}{kind[-1]}ed")}


def _guarded(cells: pd.Series) -> pd.Series:
    """An apostrophe goes before what a spreadsheet would run. Our readers take it off again."""
    cells = cells.str.replace(f"^('*[{FORMULA_START}])", r"'\1", regex=True)
    return cells.mask(cells.str.contains('["\t\r\n]'), '"' + cells.str.replace('"', '""') + '"')


def tsv(table: pd.DataFrame) -> bytes:
    import pyarrow as pa
    import pyarrow.compute as pc

    def text(column: pd.Series) -> pa.Array:
        if pd.api.types.is_numeric_dtype(column):
            return pa.array(column).cast(pa.large_string()).fill_null("")
        column = column.astype("category") if not column.hasnans else column.fillna("").astype("category")
        distinct = _guarded(column.cat.categories.to_series().astype(str))
        return pa.array(distinct, pa.large_string()).take(column.cat.codes.to_numpy())

    header = "\t".join(_guarded(table.columns.to_series().astype(str))) + "\n"
    tab = pa.scalar("\t", pa.large_string())
    lines = pc.binary_join_element_wise(*(text(column) for _, column in table.items()), tab)
    return (header + "".join(f"{line}\n" for line in lines.to_pylist())).encode()


def xlsx(table: pd.DataFrame) -> bytes:
    from xlsxwriter import Workbook

    if len(table) > MAX_WORKBOOK_ROWS:
        raise InputError(f"A workbook holds at most {MAX_WORKBOOK_ROWS:,} rows. Save these as TSV.")
    with Workbook(out := io.BytesIO()) as book:
        sheet, as_text = book.add_worksheet(), book.add_format({"num_format": "@"})
        sheet.freeze_panes(1, 0)
        for at, (name, column) in enumerate(table.items()):
            sheet.write_string(0, at, str(name), book.add_format({"bold": True}))
            is_number = pd.api.types.is_numeric_dtype(column)
            sheet.set_column(at, at, 16, None if is_number else as_text)
            # Text in a workbook never runs, but a reader would take one apostrophe for a guard.
            cells = (
                column if is_number else column.astype(str).str.replace(f"^('+[{FORMULA_START}])", r"'\1", regex=True)
            )
            for row, value in enumerate(cells, 1):
                if not pd.isna(value) and value != "":
                    sheet.write_number(row, at, value) if is_number else sheet.write_string(
                        row, at, str(value), as_text
                    )
    return out.getvalue()


def read_triage_sheet(path: Path) -> pd.DataFrame:
    """The sheet's rows with their `line`, and only those of the optional columns that it has."""
    table = find_table(path, next(read_cells(path)), _HEADERS, ["gene", "term", "decision"])
    if table is None:
        raise refuse(path, "this is not a triage sheet", "Give it columns headed 'gene', 'term' and 'decision'")
    rows = pd.DataFrame({name: table[name] for name in table.positions}).assign(line=table.cells.lines)
    decision = per_value(rows["decision"], lambda words: words.str.lower().map(_WORDS | {"": ""}).fillna("?"))
    if (unknown := rows[decision == "?"]).size:
        cause = f"the decision on line {unknown['line'].iloc[0]} is '{unknown['decision'].iloc[0]}'"
        raise refuse(path, cause, "Write accept, reject or defer, or leave it empty")
    for name, standard in (("evidence", str.upper), ("reference", standard_reference)):
        if name in rows:
            rows[name] = rows[name].map(standard)
    return rows.assign(decision=decision, term=go_ids(rows["term"]))
