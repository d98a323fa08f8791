"""GPI files and id maps."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from gofunc.common.report import Report
from gofunc.formats.cells import Cells, read_cells
from gofunc.formats.columns import GENE_COLUMNS, prefix_of, without_prefix
from gofunc.formats.layouts import Layout
from gofunc.formats.source import is_workbook, peek, refuse
from gofunc.formats.species import first_taxon

MAX_ID_COLUMNS = 6
"""An id map has a column for each kind of id. A wider table is taken for some other kind of file."""

_GPI1 = Layout("GPI 1", {"db": 0, "id": 1, "symbol": 2, "name": 3, "synonyms": 4, "type": 5, "taxon": 6, "xrefs": 8})
_GPI2 = Layout("GPI 2", {"id": 0, "symbol": 1, "name": 2, "synonyms": 3, "type": 4, "taxon": 5, "xrefs": 9})
_TAXON = r"(?i)(taxon|NCBITaxon):\d+"
_MACHINE_WRITTEN = r"^(?:[^\t\n]*\t){5,6}(?:taxon|NCBITaxon):\d+"
_STRING_HEADER = r"#+ ?string_protein_id"
_NOT_AN_ID = r"(?i)synonym|alias|paralog|description|product|_DE_|prev|PDB|_EC$|ORFNames|^source$"
"""Sources of STRING's aliases that may name several genes, or another one."""
_TYPES = {"PR:000000001": "protein", "SO:0000704": "gene", "SO:0001217": "gene", "GO:0032991": "protein_complex"}


class LinkTable(NamedTuple):
    """What a GPI file or an id map says."""

    pairs: pd.DataFrame
    """id, alias."""
    genes: pd.DataFrame | None
    """GENE_COLUMNS, indexed by id. An id map describes no genes."""
    report: Report


def is_string_aliases(head: str) -> bool:
    """Whether a file that starts so is STRING's protein.aliases."""
    return bool(re.match(_STRING_HEADER + r"\W+alias", head))


def _read_string_aliases(path: Path) -> LinkTable:
    report = Report(path.name, "STRING aliases")
    parts = []
    for block in read_cells(path, _STRING_HEADER):
        cells = block.without_comments("#")
        rows = pd.DataFrame({"id": cells.column(0), "alias": cells.column(1)})
        source = cells.column(2)
        is_number = rows["alias"].str.fullmatch(r"\d+")
        is_entrez = is_number & source.str.contains("(?i)geneid|entrez")
        rows["alias"] = rows["alias"].mask(is_entrez, "NCBIGene:" + rows["alias"])
        is_id = (~source.str.contains(_NOT_AN_ID) & (rows["alias"] != "") & (is_entrez | ~is_number)).to_numpy()
        report = report.reading(len(cells))
        report = report.adding("skipped", "a synonym or description, which may fit another gene", cells.lines[~is_id])
        parts.append(rows[is_id].drop_duplicates())
    return LinkTable(pd.concat(parts), None, report)


def read_link_table(path: Path) -> LinkTable:
    """Read a GPI 1.2 or 2.0 file, STRING's aliases, or a table in which each row lists ids of one gene."""
    if not is_workbook(path) and is_string_aliases(peek(path)):
        return _read_string_aliases(path)
    blocks = list(read_cells(path, _MACHINE_WRITTEN))
    head = blocks[0].head()
    for layout in (_GPI1, _GPI2):
        taxon_column = layout.positions["taxon"]
        if any(len(row) > taxon_column and re.fullmatch(_TAXON, row[taxon_column]) for row in head):
            return _read_gpi(path, blocks, layout)
    lists_ids = any(1 < len(row) <= MAX_ID_COLUMNS for row in head)
    holds_terms = any(re.match(r"GO:\d", cell) for row in head for cell in row)
    if holds_terms or not lists_ids:
        remedy = "Give a GPI file, or a table with a column for each id"
        raise refuse(path, "this is not a GPI file or an id map", remedy)
    return _read_id_map(path, blocks[0])


def _read_gpi(path: Path, blocks: list[Cells], layout: Layout) -> LinkTable:
    rows = pd.concat([_gpi_rows(cells, layout.positions) for cells in blocks], ignore_index=True)
    incomplete = (rows["id"] == "") | (rows["taxon"] == "")
    report = Report(path.name, layout.name, len(rows))
    report = report.adding("skipped", "no id or taxon", rows["line"][incomplete].to_numpy())
    rows = rows[~incomplete]
    genes = rows.drop_duplicates("id").set_index("id")[GENE_COLUMNS]
    return LinkTable(_pairs(rows["id"], rows["xrefs"]), genes, report)


def _gpi_rows(cells: Cells, positions: Mapping[str, int]) -> pd.DataFrame:
    rows = pd.DataFrame({name: cells.column(position) for name, position in positions.items()})
    if "db" not in positions:
        rows["db"] = prefix_of(rows["id"])
        rows["id"] = without_prefix(rows["id"])
    # GPI 2 gives a type as an ontology's id, where a GAF has a word.
    types = rows["type"].replace(_TYPES).str.replace(r"^[A-Z]+:\d+$", "gene_product", regex=True)
    return rows.assign(taxon=first_taxon(rows["taxon"]), type=types, line=cells.lines)


def _read_id_map(path: Path, cells: Cells) -> LinkTable:
    report = Report(path.name, "id map", len(cells))
    report = report.adding("skipped", "only one id", cells.lines[cells.widths < 2])
    # The row's number stands for the gene, so that any of its columns links to any other.
    row_ids = pd.Series([f"{path.name}:{line}" for line in cells.lines], dtype=str)
    columns = range(min(cells.widths.max(), MAX_ID_COLUMNS))
    pairs = pd.concat([_pairs(row_ids, cells.column(column)) for column in columns])
    return LinkTable(pairs, None, report)


def _pairs(ids: pd.Series, alias_cells: pd.Series) -> pd.DataFrame:
    """Each id with each alias in its cell, with and without the alias's database prefix."""
    aliases = alias_cells.str.split(r"[|;,]\s*", regex=True)
    as_written = pd.DataFrame({"id": ids, "alias": aliases}).explode("alias").astype(str)
    unprefixed = as_written.assign(alias=without_prefix(as_written["alias"]))
    pairs = pd.concat([as_written, unprefixed])
    return pairs[~pairs["alias"].isin(["", "-"])].drop_duplicates()
