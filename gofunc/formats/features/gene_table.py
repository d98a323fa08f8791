"""A table of genes and their features that a person made, with a header or without."""

from pathlib import Path

from gofunc.formats.cells import Cells
from gofunc.formats.columns import GENE, Table, find_table
from gofunc.formats.features.contents import FeatureContents, sort_signatures
from gofunc.formats.features.gene_rows import pairs_without_terms, rows_with_a_gene

_HEADERS = {
    "gene": GENE,
    "feature": (
        "feature", "featureid", "features", "domain", "domainid", "domains", "interproid", "signature", "family",
    ),
    "name": ("featurename", "domainname", "description"),
}  # fmt: skip
_MOST_HEADLESS_COLUMNS = 3
"""In a wider table with no header, there is no telling which column holds the features."""


def _read(path: Path, table: Table) -> FeatureContents:
    table, report = rows_with_a_gene(path, "gene-feature table", table)
    pairs, report = pairs_without_terms(path, table, report)
    names = {feature: name for feature, name in zip(table["feature"], table["name"], strict=True) if name}
    return FeatureContents(report, sort_signatures(pairs), names=names)


def read_headed_table(path: Path, cells: Cells) -> FeatureContents | None:
    """Read a table whose header names a gene and a feature column, or give None."""
    table = find_table(path, cells, _HEADERS, ["gene", "feature"])
    return None if table is None else _read(path, table)


def read_headless_table(path: Path, cells: Cells) -> FeatureContents | None:
    """Read a narrow table that has ids in its first column and features in its second, or give None."""
    head = cells.head()
    with_two_cells = [number for number, row in enumerate(head) if len(row) > 1]
    if 2 * len(with_two_cells) <= len(head):
        return None
    for number in with_two_cells[1:]:  # the first may be a header that we do not know
        row = head[number]
        if len(row) > _MOST_HEADLESS_COLUMNS or " " in row[0]:
            return None
    return _read(path, Table(cells[with_two_cells[0] :], {"gene": 0, "feature": 1}))
