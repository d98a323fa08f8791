"""Keeping one species' rows from a file that may hold many."""

from collections import Counter
from collections.abc import Collection
from pathlib import Path

import numpy as np
import pandas as pd

from gofunc.common.arrays import incidence
from gofunc.common.errors import InputError
from gofunc.formats.source import refuse

STRAY_SHARE = 0.01
"""The share of rows that may name another taxon before a file counts as holding several species."""
MAX_TAXA_LISTED = 25
"""A file may hold thousands of taxa, and a message has to stay readable."""


def first_taxon(cells: pd.Series) -> pd.Series:
    """NCBI's number in each cell, or an empty string. A second taxon, that of a host or partner, is dropped.

    >>> list(first_taxon(pd.Series(["taxon:9606|taxon:11676", "559292", "taxon:0", ""])))
    ['9606', '559292', '', '']
    """
    return cells.str.extract(r"^\D*?0*([1-9]\d*)?(?:\||$)", expand=False).fillna("")


def named_taxon(text: str | int) -> str:
    """A taxon as a user gave it, with or without its prefix."""
    taxon = first_taxon(pd.Series([str(text).strip()])).iloc[0]
    if not taxon:
        raise InputError(f"'{text}' is not a taxon. Give NCBI's number, such as 9606 for human.")
    return taxon


def is_mixed(gene_ids: pd.Series, taxa: pd.Series) -> bool:
    """Whether rows come from several species. Taxa that share a gene, as a strain and its species do, are one."""
    has_taxon = (taxa != "").to_numpy()
    taxon_positions, distinct_taxa = pd.factorize(taxa[has_taxon])
    if len(distinct_taxa) < 2:
        return False
    from scipy.sparse.csgraph import connected_components  # slow to import, and few files have two taxa

    gene_positions, distinct_genes = pd.factorize(gene_ids[has_taxon])
    genes_of_taxon = incidence(taxon_positions, gene_positions, (len(distinct_taxa), len(distinct_genes)))
    _, species_of_taxon = connected_components(genes_of_taxon @ genes_of_taxon.T)
    rows_by_species = np.bincount(species_of_taxon[taxon_positions])
    stray_rows = rows_by_species.sum() - rows_by_species.max()
    return bool(stray_rows > STRAY_SHARE * rows_by_species.sum())


def ask_for_taxon(path: Path, rows_by_taxon: Counter[str], wanted: Collection[str]) -> InputError:
    """The refusal of a file that holds several species, or none of those `wanted`. It lists the file's taxa."""
    present = [f"{taxon} ({count:,} rows)" for taxon, count in rows_by_taxon.most_common() if taxon]
    listed = ", ".join(present[:MAX_TAXA_LISTED])
    if len(present) > MAX_TAXA_LISTED:
        listed += f" and {len(present) - MAX_TAXA_LISTED:,} more"
    cause = f"no row has taxon {' or '.join(wanted)}" if wanted else "it holds several species"
    return refuse(path, f"{cause}; its taxa are {listed}", "Name the taxon to keep (--taxon on the command line)")
