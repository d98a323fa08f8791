"""A table exported from UniProt, under its old headers or its new ones."""

from pathlib import Path

import pandas as pd

from gofunc.formats.cells import Cells
from gofunc.formats.columns import GENE, Table, find_table
from gofunc.formats.features.contents import FeatureContents, sort_signatures
from gofunc.formats.features.gene_rows import listed_pairs, rows_with_a_gene

_STRUCTURAL_DATABASES = ("supfam", "gene3d")
_MEMBER_DATABASES = ("pfam", "panther", "smart", "prosite", "cdd", "prints", "pirsf", "hamap", "tigrfams", "ncbifam")
"""InterPro's members, which stand in for it in an export that has no InterPro column."""
_DATABASES = ("interpro", *_STRUCTURAL_DATABASES, *_MEMBER_DATABASES)
_HEADERS = {database: (database, f"crossreference{database}") for database in _DATABASES} | {
    "gene": ("entry", *GENE),
    "sequence": ("sequence",),
    "symbols": ("genenames", "genenamesprimary"),
    "locus": ("genenamesorderedlocus",),
}


def _find_export(path: Path, cells: Cells) -> Table | None:
    for column in ("interpro", *_STRUCTURAL_DATABASES, "sequence", *_MEMBER_DATABASES):
        table = find_table(path, cells, _HEADERS, ["gene", column])
        if table is not None:
            return table
    return None


def read_uniprot_export(path: Path, cells: Cells) -> FeatureContents | None:
    """Read an export that has sequences or a database of domains, or give None."""
    table = _find_export(path, cells)
    if table is None:
        return None
    table, report = rows_with_a_gene(path, "UniProt export", table)
    proteins = table["gene"]
    domain_databases = ("interpro",) if "interpro" in table.positions else _MEMBER_DATABASES
    pairs = [listed_pairs(proteins, table[database]) for database in domain_databases + _STRUCTURAL_DATABASES]
    sequences = table["sequence"].str.upper()
    has_sequence = sequences != ""
    aliases = listed_pairs(proteins, table["symbols"] + " " + table["locus"], separator=r"[\s;]+")
    return FeatureContents(
        report,
        sort_signatures(pd.concat(pairs)),
        sequences=dict(zip(proteins[has_sequence], sequences[has_sequence], strict=True)),
        aliases=aliases.set_axis(["id", "alias"], axis=1),
    )
