"""Finding a release's genes by name, by paper and by term."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, Matrix, as_csr, row_of
from gofunc.common.caching import once_per_object
from gofunc.data.annotations import Annotations
from gofunc.data.feature_sets import FeatureSet, items_of
from gofunc.data.links import Links, match_proteins, no_pairs
from gofunc.formats.columns import standard_reference


class FoundGenes(NamedTuple):
    """The result of looking genes up by name."""

    mask: Array
    """Over the release's genes."""
    unknown: list[str]
    """The names that match no gene."""


def genes_named(release: Annotations, links: Links, names: Sequence[str]) -> FoundGenes:
    """Look genes up.

    Parameters
    ----------
    release
        The genes to look among.
    links
        Other ids for the same genes.
    names
        Ids, symbols or synonyms, in any letter case. A symbol finds every entry that has it. So does a synonym, unless
        it is also a gene's id or symbol.

    Returns
    -------
    FoundGenes
        A mask of the release's genes, and the names that match none.

    Examples
    --------
    >>> from gofunc import example
    >>> found = genes_named(example.latest(), Links(), ["TP53", "nothing"])
    >>> list(example.latest().ids[found.mask]), found.unknown
    (['P79734'], ['nothing'])
    """
    wanted = pd.Index(list(dict.fromkeys(name.strip() for name in names)), dtype=str)
    symbols = release.symbols.str.lower()
    positions = match_proteins(wanted, release, links, no_pairs())
    mask = symbols.isin(wanted.str.lower()).to_numpy(copy=True)
    mask[positions[positions >= 0]] = True
    is_symbol = wanted.str.lower().isin(symbols[mask])
    unknown = list(wanted[(positions < 0) & ~is_symbol])
    if not unknown:
        return FoundGenes(mask, unknown)
    shared = _genes_by_synonym(release)
    columns = shared.columns.get_indexer(pd.Index(unknown).str.lower())
    mask[shared.matrix[:, columns[columns >= 0]].nonzero()[0]] = True
    return FoundGenes(mask, [name for name, column in zip(unknown, columns, strict=True) if column < 0])


@once_per_object
def _genes_by_synonym(release: Annotations) -> FeatureSet:
    return items_of(release.genes["synonyms"].str.lower(), r"[^|]+")


@once_per_object
def references_of_rows(release: Annotations) -> FeatureSet:
    """Row × each reference that it cites."""
    return items_of(release.rows["reference"], r"[^|,\s]+")


@once_per_object
def rows_of_references(release: Annotations) -> Matrix:
    """The columns of `references_of_rows` × the rows that cite each."""
    return as_csr(references_of_rows(release).matrix.T)


def rows_of_paper(release: Annotations, reference: str) -> Array:
    """The rows that cite a paper, which is given as to `genes_of_paper`."""
    wanted = [standard_reference(part) for part in standard_reference(reference).split("|")]
    columns = references_of_rows(release).columns.get_indexer(pd.Index(wanted, dtype=str))
    return np.unique(rows_of_references(release)[columns[columns >= 0]].indices)


def genes_of_paper(release: Annotations, reference: str) -> Array:
    """Find the genes that were annotated from a paper, by any row, a NOT too.

    Parameters
    ----------
    release
        The rows to look among. A row may cite several references.
    reference
        Such as "PMID:123", "pmid: 123" or "123". Several may be separated by ``|``.

    Returns
    -------
    array of int
        The genes' positions, in order. It is empty if no row cites the paper.
    """
    return np.unique(release.rows["gene"].to_numpy()[rows_of_paper(release, reference)])


@once_per_object
def genes_of_terms(release: Annotations) -> Matrix:
    """Term × the genes that have it or a descendant, on any evidence."""
    return as_csr(release.unfolded.T)


def genes_under(release: Annotations, term: int) -> Array:
    """Find the genes of a pathway, a complex or any other term.

    Parameters
    ----------
    release
        Its rows count on any evidence, except NOT rows.
    term
        A position in its ontology.

    Returns
    -------
    array of int
        The positions of the genes that have the term or a descendant, in order.
    """
    return row_of(genes_of_terms(release), term).copy()
