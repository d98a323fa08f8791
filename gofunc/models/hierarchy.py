"""Making scores agree with the ontology.

Terms are in an order that has every parent before its children. The kernels take term × gene arrays, so that their
inner loops run along the genes.
"""

import numpy as np
from numba import njit

from gofunc.common.arrays import Array, Matrix, entry_rows, row_sizes, with_data
from gofunc.common.compiled import Pattern, columns_of, kernel, pattern_of


def raise_ancestors(scores: Array, parents: Matrix) -> Array:
    """Raise each score to the highest among the term's descendants.

    Parameters
    ----------
    scores
        Gene × term. It is not changed.
    parents
        Term × its parents.

    Returns
    -------
    Gene × term.

    Examples
    --------
    >>> from gofunc.common.arrays import incidence
    >>> raise_ancestors(np.array([[0.25, 0.5]]), parents=incidence([1], [0], (2, 2))).tolist()
    [[0.5, 0.5]]
    """
    by_term = np.array(scores.T, order="C")
    _raise_parents(by_term, pattern_of(parents))
    return by_term.T


def correct_likelihood(probabilities: Array, known: Matrix, closure: Matrix, parents: Matrix) -> Array:
    """Add to each novel pair the mean of its novel ancestors, then raise it to its best descendant.

    Parameters
    ----------
    probabilities
        Gene × term. It is not changed.
    known
        Gene × term: the pairs that are not novel.
    closure
        Term × itself and its ancestors.
    parents
        Term × its parents.

    Returns
    -------
    Gene × term, from 0 to 2.
    """
    by_term = np.array(probabilities.T, np.float32, order="C")
    is_novel = np.ones_like(by_term)
    is_novel[known.indices, entry_rows(known)] = 0
    _add_mean_of_ancestors(by_term, is_novel, pattern_of(closure))
    _raise_parents(by_term, pattern_of(parents))
    return by_term.T


def parents_held(known: Matrix, parents: Matrix) -> Matrix:
    """Find the share of each term's parents that each gene has.

    Parameters
    ----------
    known
        Gene × term.
    parents
        Term × its parents.

    Returns
    -------
    Gene × term. A term with no parent has no entries.
    """
    held = known.astype(np.float32) @ parents.T.astype(np.float32)
    parent_counts = row_sizes(parents)[held.indices].astype(np.float32)
    return with_data(held, held.data / parent_counts)


@kernel
def _raise_parents(by_term: Array, parents: Pattern) -> None:
    for term in range(len(by_term) - 1, -1, -1):  # children first, so that a score climbs all the way
        term_scores = by_term[term]
        for parent in columns_of(parents, term):
            parent_scores = by_term[parent]
            for gene in range(len(term_scores)):
                parent_scores[gene] = max(parent_scores[gene], term_scores[gene])


@njit(cache=True, nogil=True)
def _add_mean_of_ancestors(by_term: Array, is_novel: Array, closure: Pattern) -> None:
    """`is_novel` holds ones and zeros."""
    gene_count = by_term.shape[1]
    # Allocated here, so that the compiler knows that they overlap no other array.
    totals = np.empty(gene_count, np.float32)
    counts = np.empty(gene_count, np.float32)
    for term in range(len(by_term) - 1, -1, -1):  # children first, so ancestors still hold their own probability
        totals[:] = 0
        counts[:] = 0
        for ancestor in columns_of(closure, term):
            if ancestor != term:
                for gene in range(gene_count):
                    totals[gene] += by_term[ancestor, gene] * is_novel[ancestor, gene]
                    counts[gene] += is_novel[ancestor, gene]
        for gene in range(gene_count):
            mean = totals[gene] / max(counts[gene], np.float32(1))
            by_term[term, gene] = (by_term[term, gene] + mean) * is_novel[term, gene]
