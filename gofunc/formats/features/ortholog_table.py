"""A table of genes and their orthologs in another species."""

import re
from pathlib import Path

from gofunc.formats.cells import Cells
from gofunc.formats.columns import Table, plain
from gofunc.formats.features.contents import FeatureContents
from gofunc.formats.features.gene_rows import pairs_without_terms, rows_with_a_gene


def _find_ortholog_table(cells: Cells) -> Table | None:
    """The header is the first row with two cells. The genes are in the first column that is not the orthologs'."""
    for number, header in enumerate(cells.head()):
        if len(header) < 2:
            continue
        for column, title in enumerate(header):
            if re.search("ortholog|homolog", plain(title)):
                gene_column = 1 if column == 0 else 0
                return Table(cells[number + 1 :], {"gene": gene_column, "feature": column})
        return None
    return None


def read_ortholog_table(path: Path, cells: Cells) -> FeatureContents | None:
    """Read a table whose header speaks of orthologs or homologs, or give None."""
    table = _find_ortholog_table(cells)
    if table is None:
        return None
    table, report = rows_with_a_gene(path, "ortholog table", table)
    pairs, report = pairs_without_terms(path, table, report)
    return FeatureContents(report, orthologs=pairs[pairs["feature"] != ""].assign(value=1.0))
