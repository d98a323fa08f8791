"""Making scores agree with the ontology."""

import numpy as np
from numba import njit

from gofunc.common.arrays import Array, Matrix, entry_rows, with_data


@njit(cache=True, nogil=True)
def _raise(by_term: Array, starts: Array, parents: Array) -> None:
    for term in range(len(by_term) - 1, -1, -1):
        own = by_term[term]
        for parent in parents[starts[term] : starts[term + 1]]:
            above = by_term[parent]
            for gene in range(len(own)):
                above[gene] = max(above[gene], own[gene])


def raise_ancestors(scores: Array, parents: Matrix) -> Array:
    """Gene × term scores with each raised to the highest among its descendants."""
    by_term = np.array(scores.T, order="C")
    _raise(by_term, parents.indptr, parents.indices)
    return by_term.T


@njit(cache=True, nogil=True)
def _add_ancestors(by_term: Array, novel: Array, starts: Array, ancestors: Array) -> None:
    width = by_term.shape[1]
    total, count = np.empty(width, np.float32), np.empty(width, np.float32)
    for term in range(len(by_term) - 1, -1, -1):  # children first, so ancestors still hold their own probability
        total[:], count[:] = 0, 0
        for ancestor in ancestors[starts[term] : starts[term + 1]]:
            if ancestor != term:
                for gene in range(width):
                    total[gene] += by_term[ancestor, gene] * novel[ancestor, gene]
                    count[gene] += novel[ancestor, gene]
        for gene in range(width):
            mean = total[gene] / max(count[gene], np.float32(1))
            by_term[term, gene] = (by_term[term, gene] + mean) * novel[term, gene]


def correct_likelihood(probabilities: Array, known: Matrix, closure: Matrix, parents: Matrix) -> Array:
    """Add to each novel pair the mean of its novel ancestors, then raise it to its best descendant: 0 to 2."""
    by_term = np.array(probabilities.T, np.float32, order="C")
    novel = np.ones_like(by_term)
    novel[known.indices, entry_rows(known)] = 0
    _add_ancestors(by_term, novel, closure.indptr, closure.indices)
    _raise(by_term, parents.indptr, parents.indices)
    return by_term.T


def parents_held(known: Matrix, parents: Matrix) -> Matrix:
    """Gene × term: the share of the term's parents that the gene has. Terms with no parent here are left out."""
    held = known.astype(np.float32) @ parents.T.astype(np.float32)
    return with_data(held, held.data / np.diff(parents.indptr)[held.indices].astype(np.float32))
