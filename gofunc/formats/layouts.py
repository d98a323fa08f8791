"""Where each annotation format keeps what: GAF, GPAD, gene2go and a lab's own table."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from gofunc.formats.cells import Cells
from gofunc.formats.columns import GENE, GO_ID, TERM, find_table
from gofunc.formats.source import refuse

MACHINE_WRITTEN = r"^(?:[^\t\n]*\t){3,4}GO:\d+(?:\t[^\t\n]*){6}|^\d+\t\d+\tGO:\d+(?:\t[^\t\n]*){5}$"


@dataclass(frozen=True)
class Layout:
    name: str
    positions: Mapping[str, int]
    widths: range = range(1, 10_000)
    """How many cells a sound row has, up to its last one that is not empty."""


GAF = Layout(
    "GAF",
    {"db": 0, "gene": 1, "symbol": 2, "qualifier": 3, "term": 4, "reference": 5, "evidence": 6, "with_from": 7,
     "name": 9, "synonyms": 10, "type": 11, "taxon": 12, "date": 13, "source": 14},
    range(13, 18),
)  # fmt: skip
_GPAD = {"qualifier": 2, "term": 3, "reference": 4, "evidence": 5, "with_from": 6, "date": 8, "source": 9}
GPAD1 = Layout("GPAD 1", _GPAD | {"db": 0, "gene": 1}, range(9, 13))
GPAD2 = Layout("GPAD 2", _GPAD | {"gene": 0, "negation": 1}, range(9, 13))
GENE2GO = Layout(
    "gene2go", {"taxon": 0, "gene": 1, "term": 2, "evidence": 3, "qualifier": 4, "reference": 6}, range(8, 9)
)
TABLE = "gene-term table"
_HEADERS = {
    "gene": GENE,
    "term": TERM,
    "symbol": ("symbol", "genesymbol", "dbobjectsymbol", "genename"),
    "evidence": ("evidencecode", "goevidencecode", "gotermevidencecode", "evidence", "code", "ecoid", "eco"),
    "qualifier": ("qualifier", "qualifiers", "relation"),
    "negation": ("negation", "negated", "not"),
    "reference": ("reference", "references", "dbreference", "pmid", "pubmed", "pubmedid", "ref"),
    "with_from": ("withfrom", "with", "withorfrom"),
    "name": ("name", "dbobjectname", "proteinname"),
    "taxon": ("taxon", "taxid", "taxonid"),
    "date": ("date", "annotationdate", "dateadded"),
    "source": ("assignedby", "source"),
    "db": ("db", "database"),
}


def _standard(row: list[str]) -> Layout | None:
    def is_term(column: int) -> bool:
        return len(row) > column and bool(re.fullmatch(r"(?i)GO:\d+", row[column]))

    if is_term(4) and len(row) in GAF.widths and re.fullmatch(r"[A-Za-z]{2,4}", row[6]):
        return GAF
    if is_term(3) and len(row) in GPAD1.widths and row[5].startswith("ECO:"):
        return GPAD2 if ":" in row[0] and row[1].upper() in ("", "NOT") else GPAD1
    return GENE2GO if is_term(2) and len(row) == 8 and row[0].isdigit() and row[1].isdigit() else None


def recognise(path: Path, cells: Cells) -> tuple[Layout, Cells]:
    """The layout of a file, from its first rows, and those rows less any title and header."""
    head = cells.head()
    if any(row[0].startswith(("format-version:", "[Term]")) for row in head):
        raise refuse(path, "this is an ontology, not annotations", "Give it as the ontology")
    table = find_table(path, cells, _HEADERS, ["gene", "term"])
    votes = Counter(layout.name for row in head if (layout := _standard(row)))
    if votes:
        layout = {known.name: known for known in (GAF, GPAD1, GPAD2, GENE2GO)}[votes.most_common(1)[0][0]]
        if table is None:
            return layout, cells
        if all(layout.positions[name] == table.positions[name] for name in ("gene", "term")):
            return layout, table.cells
    if table is not None:
        return Layout(TABLE, table.positions), table.cells
    # No header that we know: a gene, its terms, and perhaps an evidence code.
    rows = [number for number, row in enumerate(head) if len(row) > 1 and re.match(GO_ID, row[1])]
    if rows and all(len(head[number]) == 2 for number in rows):
        return Layout(TABLE, {"gene": 0, "term": 1}), cells[rows[0] :]
    if rows and all(re.fullmatch(r"[A-Za-z]{0,3}", "".join(head[number][2:])) for number in rows):
        return Layout(TABLE, {"gene": 0, "term": 1, "evidence": 2}), cells[rows[0] :]
    cause = "no annotations were found in it, so it is another kind of file, or truncated"
    raise refuse(path, cause, "Give a GAF, GPAD or gene2go file, or a table with columns headed 'gene' and 'term'")
