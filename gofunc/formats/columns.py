"""Finding and reading the columns of a table that a person made. Every such reader goes through here."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, per_value
from gofunc.formats.cells import FORMULA_START, Cells
from gofunc.formats.source import refuse

GENE = (
    "geneid", "gene", "dbobjectid", "proteinid", "protein", "accession", "entry", "uniprot", "uniprotid",
    "uniprotaccession", "geneproductid", "geneproduct", "genestableid", "ensemblgeneid", "locus", "locustag", "orf",
    "target", "query", "genes", "id", "symbol", "genesymbol", "genename",
)  # fmt: skip
TERM = (
    "goid", "termid", "gotermid", "gotermaccession", "goaccession", "term", "goterm", "go", "goids", "goterms",
    "geneontologyids", "terms",
)  # fmt: skip
GO_ID = r"(?i)\bGO[:_ ]\s?(\d{1,7})\b"


def plain(header: str) -> str:
    """
    >>> plain(" GO_ID ")
    'goid'
    """
    return re.sub(r"[\W_]", "", header.lower())


@dataclass(frozen=True)
class Table:
    """The rows under a header, and the position of each column that we know."""

    cells: Cells
    positions: Mapping[str, int]

    def __getitem__(self, name: str) -> pd.Series:
        """A column as text, empty if the table lacks it, less any apostrophe that guards against a formula."""
        column = self.cells.column(self.positions.get(name, -1))
        return column.str.replace(f"^'('*[{FORMULA_START}])", r"\1", regex=True)


def find_table(path: Path, cells: Cells, names: Mapping[str, Sequence[str]], required: Sequence[str]) -> Table | None:
    """Look below any title for a header with the required columns. `names` lists spellings, best first."""
    for number, row in enumerate(cells.head()):
        header = [plain(cell) for cell in row]
        found: dict[str, int] = {}
        for name, spellings in names.items():
            if spelling := next((s for s in spellings if s in header and header.index(s) not in found.values()), None):
                found[name] = header.index(spelling)
        if not all(name in found for name in required) or any(re.fullmatch(GO_ID, cell) for cell in row):
            continue  # a row of data can hold a header's words too, as a symbol or a type
        for position in found.values():
            if header.count(header[position]) > 1:
                raise refuse(path, f"two columns are headed '{row[position]}'", "Rename or remove one")
        body = cells[number + 1 :]
        repeated = np.all([(body.column(found[name]) == row[found[name]]).to_numpy() for name in required], axis=0)
        return Table(body[~repeated], found)
    return None


def go_ids(column: pd.Series) -> pd.Series:
    """The GO id in each cell in its standard spelling, or the cell as it is.

    >>> list(go_ids(pd.Series(["go:8150", "nucleus (GO_0005634)", "IDPO:00024"])))
    ['GO:0008150', 'GO:0005634', 'IDPO:00024']
    """

    def standard(cells: pd.Series) -> pd.Series:
        odd = ~cells.str.fullmatch(r"GO:\d{7}")
        return cells.mask(odd, ("GO:" + cells[odd].str.extract(GO_ID, expand=False).str.zfill(7)).fillna(cells[odd]))

    return pd.Series(per_value(column, standard), dtype=str, index=column.index)


def numbers(column: pd.Series) -> Array:
    """Numbers with a decimal point or comma, or a percent sign; NaN where a cell is no number."""
    try:
        return column.astype("float64[pyarrow]").to_numpy(float, na_value=np.nan)
    except ValueError:
        text = column.str.replace(",", ".").str.replace("−", "-").str.rstrip("% \xa0")
        return pd.to_numeric(text, errors="coerce").to_numpy(float) / np.where(column.str.endswith("%"), 100, 1)


def dates(path: Path, column: pd.Series, lines: Array, *, standard: bool) -> Array:
    """Dates as YYYYMMDD, 0 where there is none. Day and month are told apart over the whole column.

    In a format with a `standard` spelling, a few dates that are ambiguous are merely unreadable.
    """

    def parse(cells: pd.Series) -> Array:
        parsed = pd.to_datetime(cells.where(cells.str.fullmatch(r"\d{8}")), format="%Y%m%d", errors="coerce")
        serial = cells.str.fullmatch(r"[3-6]\d{4}(\.\d+)?")  # a spreadsheet's count of days
        parsed[serial] = pd.Timestamp("1899-12-30") + pd.to_timedelta(cells[serial].astype(float).astype(int), "D")
        parts = cells.str.extract(r"^(\d{1,2})([./-])(\d{1,2})[./-](\d{4}|\d{2})\b").dropna()
        first, second = parts[0].astype(int), parts[2].astype(int)
        day_first, month_first = (first > 12).any(), (second > 12).any()
        day_first |= not month_first and (parts[1] == ".").all()
        unclear = parts.index[first != second] if day_first == month_first else parts.index[:0]
        if len(unclear) and not (standard and column.isin(unclear).mean() < 0.5):
            line = lines[np.argmax((column == unclear[0]).to_numpy())]
            cause = f"the date '{unclear[0]}' on line {line} could be day/month or month/day"
            raise refuse(path, cause, "Write the dates as YYYY-MM-DD")
        spelled = cells.str.replace(r"[T ]\d{1,2}:\d\d.*", "", regex=True)
        day, month = (parts[0], parts[2]) if day_first else (parts[2], parts[0])
        spelled[parts.index] = month + "/" + day + "/" + parts[3]
        rest = parsed.isna() & spelled.str.contains(r"\d\d") & ~spelled.str.fullmatch(r"\d+") & ~cells.isin(unclear)
        parsed[rest] = pd.to_datetime(spelled[rest], format="mixed", errors="coerce")
        parsed = parsed.where(parsed.dt.year >= 1900)
        return (parsed.dt.year * 10_000 + parsed.dt.month * 100 + parsed.dt.day).fillna(0).to_numpy(np.int32)

    return per_value(column, parse)


def standard_reference(text: str) -> str:
    """A reference as GO spells it. A bare number is a PMID, however a spreadsheet has formatted it.

    >>> [standard_reference(text) for text in ("pmid: 123", "12,345,678", "1.2345E+4", "https://doi.org/10.1/x")]
    ['PMID:123', 'PMID:12345678', 'PMID:12345', 'DOI:10.1/x']
    """
    text = text.strip()
    if re.fullmatch(r"\d{1,3}([,.'\s]\d{3})+", text):
        text = re.sub(r"\D", "", text)
    elif re.fullmatch(r"\d+(\.\d+)?[eE]\+?0*\d|\d+\.0+", text):
        text = f"{float(text):.0f}"
    text = re.sub(
        r"(?i)(^|[|;,] *)(?:pmid|pubmed)?[: ]*(?=\d+ *(?:$|[|;,]))", lambda m: "|" * bool(m[1]) + "PMID:", text
    )
    text = re.sub(r"(?i)^(doi: *|https?://(dx\.)?doi\.org/)?(?=10\.\d+/)", "DOI:", text)
    return re.sub(r"(?i)^go_ref: *", "GO_REF:", text)


def gene_list(text: str) -> list[str]:
    """Ids or symbols as they were pasted or typed.

    >>> gene_list('tp53, "Q6NWF6";\\n shha')
    ['tp53', 'Q6NWF6', 'shha']
    """
    return [word for word in re.split(r'[\s,;|"\ufeff]+', text) if word]
