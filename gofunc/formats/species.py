"""Keeping one species' rows from a file that may hold many."""

from collections import Counter
from collections.abc import Collection
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from gofunc.common.arrays import incidence
from gofunc.common.errors import InputError
from gofunc.formats.source import refuse

STRAY_SHARE = 0.01
"""The share of rows that may name another taxon before a file counts as holding several species."""


def first_taxon(cells: pd.Series) -> pd.Series:
    """
    >>> list(first_taxon(pd.Series(["taxon:9606|taxon:11676", "559292", "taxon:0", ""])))
    ['9606', '559292', '', '']
    """
    return cells.str.extract(r"^\D*?0*([1-9]\d*)?(?:\||$)", expand=False).fillna("")


def named_taxon(text: str | int) -> str:
    """A taxon as a user gave it, with or without its prefix."""
    if not (taxon := first_taxon(pd.Series([str(text).strip()])).iloc[0]):
        raise InputError(f"'{text}' is not a taxon. Give NCBI's number, such as 9606 for human.")
    return taxon


def is_mixed(genes: pd.Series, taxa: pd.Series) -> bool:
    """Whether rows come from several species. Taxa that share a gene, as a strain and its species do, are one."""
    named = (taxa != "").to_numpy()
    taxon, names = pd.factorize(taxa[named])
    if len(names) < 2:
        return False
    gene, ids = pd.factorize(genes[named])
    link = incidence(taxon, gene, (len(names), len(ids)))
    sizes = np.bincount(connected_components(link @ link.T)[1][taxon])
    return bool(sizes.sum() - sizes.max() > STRAY_SHARE * sizes.sum())


def ask_for_taxon(path: Path, rows: Counter[str], wanted: Collection[str]) -> Exception:
    present = [(taxon, count) for taxon, count in rows.most_common() if taxon]
    listed = ", ".join(f"{taxon} ({count:,} rows)" for taxon, count in present[:25])
    listed += f" and {len(present) - 25:,} more" if len(present) > 25 else ""
    cause = f"no row has taxon {' or '.join(wanted)}" if wanted else "it holds several species"
    return refuse(path, f"{cause}; its taxa are {listed}", "Name the taxon to keep (--taxon on the command line)")
