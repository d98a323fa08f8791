"""Where each annotation format keeps what: GAF, GPAD, gene2go and a lab's own table."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from gofunc.formats.cells import Cells
from gofunc.formats.columns import GENE, GO_ID, TAXON, TERM, find_table
from gofunc.formats.source import refuse

_GAF_OR_GPAD_ROW = r"^(?:[^\t\n]*\t){3,4}GO:\d+(?:\t[^\t\n]*){6}"
_GENE2GO_ROW = r"^\d+\t\d+\tGO:\d+(?:\t[^\t\n]*){5}$"
MACHINE_WRITTEN = f"{_GAF_OR_GPAD_ROW}|{_GENE2GO_ROW}"
TABLE = "gene-term table"
_ANY_WIDTH = range(1, 10_000)


@dataclass(frozen=True)
class Layout:
    """Where a format keeps each field."""

    name: str
    positions: Mapping[str, int]
    """The column of each field, from 0."""
    widths: range = _ANY_WIDTH
    """How many cells a sound row has, up to its last one that is not empty."""

    @property
    def is_table(self) -> bool:
        """Whether this is a lab's own table, which follows no standard."""
        return self.name == TABLE


GAF = Layout(
    "GAF",
    {"db": 0, "gene": 1, "symbol": 2, "qualifier": 3, "term": 4, "reference": 5, "evidence": 6, "with_from": 7,
     "aspect": 8, "name": 9, "synonyms": 10, "type": 11, "taxon": 12, "date": 13, "source": 14},
    range(13, 18),
)  # fmt: skip
_GPAD = {"qualifier": 2, "term": 3, "reference": 4, "evidence": 5, "with_from": 6, "date": 8, "source": 9}
GPAD1 = Layout("GPAD 1", _GPAD | {"db": 0, "gene": 1}, range(9, 13))
GPAD2 = Layout("GPAD 2", _GPAD | {"gene": 0, "negation": 1}, range(9, 13))
GENE2GO = Layout(
    "gene2go",
    {"taxon": 0, "gene": 1, "term": 2, "evidence": 3, "qualifier": 4, "reference": 6, "aspect": 7},
    range(8, 9),
)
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
    "taxon": TAXON,
    "date": ("date", "annotationdate", "dateadded"),
    "source": ("assignedby", "source"),
    "db": ("db", "database"),
}


def recognise(path: Path, cells: Cells) -> tuple[Layout, Cells]:
    """Tell the layout of a file of annotations.

    Parameters
    ----------
    path
        The file, for messages.
    cells
        Its first block of rows.

    Returns
    -------
    layout : Layout
    body : Cells
        Those rows, less any title and header.
    """
    head = cells.head()
    if any(row[0].startswith(("format-version:", "[Term]")) for row in head):
        raise refuse(path, "this is an ontology, not annotations", "Give it as the ontology")
    if head and head[0][0].startswith(">"):
        remedy = "To give its proteins terms, load it as a new proteome ('gofunc annotate' on the command line)"
        raise refuse(path, "this is FASTA, not annotations", remedy)
    table = find_table(path, cells, _HEADERS, ["gene", "term"])
    standard = _commonest_standard(head)
    if table is not None:
        if standard and all(standard.positions[name] == table.positions[name] for name in ("gene", "term")):
            return standard, table.cells
        return Layout(TABLE, table.positions), table.cells
    if standard:
        return standard, cells
    return _recognise_without_header(path, cells, head)


def _commonest_standard(head: list[list[str]]) -> Layout | None:
    """The standard format that most rows follow, if any row follows one."""
    found = [layout for layout in map(_standard_of, head) if layout is not None]
    votes = Counter(layout.name for layout in found)
    return max(found, key=lambda layout: votes[layout.name], default=None)


def _standard_of(row: list[str]) -> Layout | None:
    if _fits(row, GAF) and re.fullmatch(r"[A-Za-z]{2,4}", row[GAF.positions["evidence"]]):
        return GAF
    if _fits(row, GPAD1) and row[GPAD1.positions["evidence"]].startswith("ECO:"):
        has_prefixed_id = ":" in row[GPAD2.positions["gene"]]
        has_negation = row[GPAD2.positions["negation"]].upper() in ("", "NOT")
        return GPAD2 if has_prefixed_id and has_negation else GPAD1
    if _fits(row, GENE2GO) and all(row[GENE2GO.positions[name]].isdigit() for name in ("taxon", "gene")):
        return GENE2GO
    return None


def _fits(row: list[str], layout: Layout) -> bool:
    """Whether a row has a layout's width, and a GO id in its place."""
    return len(row) in layout.widths and bool(re.fullmatch(r"(?i)GO:\d+", row[layout.positions["term"]]))


def _recognise_without_header(path: Path, cells: Cells, head: list[list[str]]) -> tuple[Layout, Cells]:
    """Rows of a gene, its terms, and perhaps an evidence code."""
    with_term = [position for position, row in enumerate(head) if len(row) > 1 and re.match(GO_ID, row[1])]
    if with_term:
        body = cells[with_term[0] :]
        after_term = [head[position][2:] for position in with_term]
        if not any(after_term):
            return Layout(TABLE, {"gene": 0, "term": 1}), body
        if all(re.fullmatch(r"[A-Za-z]{0,3}", "".join(rest)) for rest in after_term):
            return Layout(TABLE, {"gene": 0, "term": 1, "evidence": 2}), body
    cause = "no annotations were found in it, so it is another kind of file, or truncated"
    remedy = (
        "Give a GAF, GPAD or gene2go file, or a table with columns headed 'gene' and 'term'. Cut the output of a tool "
        "such as eggNOG-mapper, InterProScan, PANNZER or Blast2GO down to two columns: the protein's id, and its terms "
        "written as GO:0005634"
    )
    raise refuse(path, cause, remedy)
