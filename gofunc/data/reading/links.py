"""GPI files and id maps."""

import re
from pathlib import Path

import pandas as pd

from gofunc.common.report import Report
from gofunc.data.annotations import GENE_COLUMNS
from gofunc.data.links import Links
from gofunc.formats.cells import Cells, read_cells
from gofunc.formats.source import refuse
from gofunc.formats.species import first_taxon

_TAXON = r"(?i)(taxon|NCBITaxon):\d+"
_MACHINE_WRITTEN = r"^(?:[^\t\n]*\t){5,6}(?:taxon|NCBITaxon):\d+"
_TYPES = {"PR:000000001": "protein", "SO:0000704": "gene", "SO:0001217": "gene", "GO:0032991": "protein_complex"}


def _gpi(cells: Cells, version: int) -> pd.DataFrame:
    shift = 1 if version == 1 else 0
    names = {"symbol": 1, "name": 2, "synonyms": 3, "type": 4, "taxon": 5, "xrefs": 7 if version == 1 else 9}
    table = pd.DataFrame({name: cells.column(position + shift) for name, position in names.items()})
    first = cells.column(0)
    table["db"] = first if version == 1 else first.str.replace(r":.*", "", regex=True)
    table["id"] = cells.column(1) if version == 1 else first.str.replace(r"^[^:]*:", "", regex=True)
    kind = table["type"].replace(_TYPES).str.replace(r"^[A-Z]+:\d+$", "gene_product", regex=True)
    return table.assign(taxon=first_taxon(table["taxon"]), type=kind, line=cells.lines)


def _pairs(ids: pd.Series, aliases: pd.Series) -> pd.DataFrame:
    """Each id with each alias in its cell, with and without the alias's database prefix."""
    pairs = pd.DataFrame({"id": ids, "alias": aliases.str.split(r"[|;,]\s*", regex=True)}).explode("alias").astype(str)
    pairs = pd.concat([pairs, pairs.assign(alias=pairs["alias"].str.replace(r"^[^:]*:", "", regex=True))])
    return pairs[~pairs["alias"].isin(["", "-"])].drop_duplicates()


def read_links(path: Path) -> Links:
    """A GPI 1.2 or 2.0 file, or a table in which each row lists ids of one gene."""
    blocks = list(read_cells(path, _MACHINE_WRITTEN))
    head = blocks[0].head()
    for version, column in ((1, 6), (2, 5)):
        if any(len(row) > column and re.fullmatch(_TAXON, row[column]) for row in head):
            table = pd.concat([_gpi(cells, version) for cells in blocks], ignore_index=True)
            broken = (table["id"] == "") | (table["taxon"] == "")
            report = Report(path.name, f"GPI {version}", len(table))
            report = report.adding("skipped", "no id or taxon", table["line"][broken].to_numpy())
            table = table[~broken]
            genes = table.drop_duplicates("id").set_index("id")[GENE_COLUMNS]
            return Links(_pairs(table["id"], table["xrefs"]), genes, (report,))
    cells = blocks[0]
    if not any(1 < len(row) <= 6 for row in head) or any(re.match(r"GO:\d", c) for row in head for c in row):
        raise refuse(
            path, "this is not a GPI file or an id map", "Give a GPI file, or a table with a column for each id"
        )
    report = Report(path.name, "id map", len(cells)).adding("skipped", "only one id", cells.lines[cells.widths < 2])
    # The row's number stands for the gene, so that any of its columns links to any other.
    hubs = pd.Series([f"{path.name}:{line}" for line in cells.lines], dtype=str)
    pairs = pd.concat([_pairs(hubs, cells.column(column)) for column in range(min(cells.widths.max(), 6))])
    return Links(pairs, reports=(report,))
