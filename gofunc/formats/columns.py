"""Finding and reading the columns of a table that a person made. Every such reader goes through here."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, per_value
from gofunc.formats.cells import ABSENT, FORMULA_START, Cells
from gofunc.formats.source import refuse

GENE = (
    "geneid", "gene", "dbobjectid", "proteinid", "protein", "accession", "entry", "uniprot", "uniprotid",
    "uniprotaccession", "geneproductid", "geneproduct", "genestableid", "ensemblgeneid", "locus", "locustag", "orf",
    "target", "query", "genes", "id", "symbol", "genesymbol", "genename",
)  # fmt: skip
"""Headers of a column of genes, best first, as `plain` spells them. TERM and TAXON are the same for theirs."""
TERM = (
    "goid", "termid", "gotermid", "gotermaccession", "goaccession", "term", "goterm", "go", "goids", "goterms",
    "geneontologyids", "terms",
)  # fmt: skip
TAXON = ("taxon", "taxid", "taxonid")
GO_ID = r"(?i)\bGO[:_ ]\s?(\d{1,7})\b"
"""A GO id as people type it. The group is its number."""
GENE_COLUMNS = ["db", "symbol", "name", "synonyms", "type", "taxon"]
"""What GAF and GPI say about a gene, apart from its id."""

_NUMBER_WITH_THOUSANDS = r"\d{1,3}([,.'\s]\d{3})+"
_NUMBER_AS_FLOAT = r"\d+(\.\d+)?[eE]\+?0*\d|\d+\.0+"
_BEFORE_PMID = r"(?i)(?P<separator>^|[|;,] *)(?:pmid|pubmed)?[: ]*(?=\d+ *(?:$|[|;,]))"
_BEFORE_DOI = r"(?i)^(doi: *|https?://(dx\.)?doi\.org/)?(?=10\.\d+/)"


def plain(header: str) -> str:
    """A header in lower case, with only its letters and digits.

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
        column = self.cells.column(self.positions.get(name, ABSENT))
        if not column.str.startswith("'").any():
            return column
        return column.str.replace(f"^'('*[{FORMULA_START}])", r"\1", regex=True)


def find_table(path: Path, cells: Cells, names: Mapping[str, Sequence[str]], required: Sequence[str]) -> Table | None:
    """Look below any title for a header with the required columns.

    Parameters
    ----------
    path
        The file, for messages.
    cells
        Its first block of rows.
    names
        For each column that we know, the spellings of its header, best first, as `plain` gives them.
    required
        The columns that a header has to have.

    Returns
    -------
    Table or None
        The rows below the header, less any repeats of it. None if there is no such header.
    """
    for row_position, row in enumerate(cells.head()):
        header = [plain(cell) for cell in row]
        positions = _find_columns(header, names)
        if not all(name in positions for name in required):
            continue
        if any(re.fullmatch(GO_ID, cell) for cell in row):
            continue  # a row of data can hold a header's words too, as a symbol or a type
        for position in positions.values():
            if header.count(header[position]) > 1:
                raise refuse(path, f"two columns are headed '{row[position]}'", "Rename or remove one")
        body = cells[row_position + 1 :]
        repeats_header = np.ones(len(body), bool)
        for name in required:
            position = positions[name]
            repeats_header &= (body.column(position) == row[position]).to_numpy()
        return Table(body[~repeats_header], positions)
    return None


def _find_columns(header: list[str], names: Mapping[str, Sequence[str]]) -> dict[str, int]:
    """The position of each name's best spelling. A column serves only the first name that takes it."""
    positions: dict[str, int] = {}
    for name, spellings in names.items():
        for spelling in spellings:
            if spelling in header and header.index(spelling) not in positions.values():
                positions[name] = header.index(spelling)
                break
    return positions


def prefix_of(ids: pd.Series) -> pd.Series:
    """The database of each id, such as MGI for MGI:MGI:98834."""
    return ids.str.replace(r":.*", "", regex=True)


def without_prefix(ids: pd.Series) -> pd.Series:
    """Each id within its database, such as MGI:98834 for MGI:MGI:98834."""
    return ids.str.replace(r"^[^:]*:", "", regex=True)


def go_ids(column: pd.Series) -> pd.Series:
    """The GO id in each cell in its standard spelling, or the cell as it is.

    >>> list(go_ids(pd.Series(["go:8150", "nucleus (GO_0005634)", "IDPO:00024"])))
    ['GO:0008150', 'GO:0005634', 'IDPO:00024']
    """
    return pd.Series(per_value(column, _standard_go_ids), dtype=str, index=column.index)


def _standard_go_ids(cells: pd.Series) -> pd.Series:
    irregular = ~cells.str.fullmatch(r"GO:\d{7}")
    digits = cells[irregular].str.extract(GO_ID, expand=False)
    respelled = "GO:" + digits.str.zfill(7)
    return cells.mask(irregular, respelled.fillna(cells[irregular]))


def numbers(column: pd.Series) -> Array:
    """Numbers with a decimal point or comma, or a percent sign; NaN where a cell is no number."""
    try:
        return column.astype("float64[pyarrow]").to_numpy(float, na_value=np.nan)
    except ValueError:
        text = column.str.replace(",", ".").str.replace("−", "-").str.rstrip("% \xa0")
        values = pd.to_numeric(text, errors="coerce").to_numpy(float)
        return values / np.where(column.str.endswith("%"), 100, 1)


def standard_reference(text: str) -> str:
    """A reference as GO spells it. A bare number is a PMID, however a spreadsheet has formatted it.

    >>> [standard_reference(text) for text in ("pmid: 123", "12,345,678", "1.2345E+4", "https://doi.org/10.1/x")]
    ['PMID:123', 'PMID:12345678', 'PMID:12345', 'DOI:10.1/x']
    """
    text = text.strip()
    if re.fullmatch(_NUMBER_WITH_THOUSANDS, text):
        text = re.sub(r"\D", "", text)
    elif re.fullmatch(_NUMBER_AS_FLOAT, text):
        text = f"{float(text):.0f}"
    text = re.sub(_BEFORE_PMID, _pmid_prefix, text)
    text = re.sub(_BEFORE_DOI, "DOI:", text)
    return re.sub(r"(?i)^go_ref: *", "GO_REF:", text)


def _pmid_prefix(found: re.Match[str]) -> str:
    return "|PMID:" if found["separator"] else "PMID:"


def gene_list(text: str) -> list[str]:
    """Ids or symbols as they were pasted or typed.

    >>> gene_list('tp53, "Q6NWF6";\\n shha')
    ['tp53', 'Q6NWF6', 'shha']
    """
    return [word for word in re.split(r'[\s,;|"\ufeff]+', text) if word]
