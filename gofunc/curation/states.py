"""What the decisions so far make of each row of the queue."""

from typing import NamedTuple, Self

import numpy as np
from numba import njit

from gofunc.common.arrays import Array
from gofunc.common.enums import WordedEnum
from gofunc.ranking.chains import Ancestors, is_under


class State(WordedEnum):
    """Where a row of the queue stands."""

    UNDECIDED = 0, "Undecided"
    ACCEPTED = 1, "Accepted"
    REJECTED = 2, "Rejected"
    DEFERRED = 3, "Deferred"
    RETIRED = 4, "Retired"
    """A narrower term was accepted for the gene, a broader one ruled out, or this one decided for another entry."""
    SWAPPED = 5, "Swapped"
    """Another term was accepted in this one's place."""
    NEGATED = 6, "NOT"
    """A curator recorded that the gene does not have the term."""


STATE_AFTER = {"accept": State.ACCEPTED, "reject": State.REJECTED, "defer": State.DEFERRED, "not": State.NEGATED}
"""The state of the row that a decision is on."""


class RowsByGene(NamedTuple):
    """The queue's rows, grouped by gene."""

    starts: Array
    """Where each gene's rows begin in `rows`, and then where the last gene's end."""
    rows: Array

    @classmethod
    def of(cls, genes: Array, gene_count: int) -> Self:
        """Group rows by the position of their gene, keeping their order."""
        sizes = np.bincount(genes, minlength=gene_count)
        return cls(starts=np.append(0, sizes.cumsum()), rows=np.argsort(genes, kind="stable"))


class DecidedPairs(NamedTuple):
    """Decisions, oldest first, by the positions of their genes and terms."""

    genes: Array
    terms: Array
    states: Array
    rules_out_narrower: Array


@njit(cache=True, nogil=True)
def row_states(by_gene: RowsByGene, row_terms: Array, decided: DecidedPairs, ancestors: Ancestors) -> Array:
    """Apply decisions to the queue's rows, in turn.

    Parameters
    ----------
    by_gene
        The rows of each gene.
    row_terms
        The position of each row's term.
    decided
        The decisions. Those with a negative gene, term or state are passed over.
    ancestors
        The ontology's closure.

    Returns
    -------
    Array
        Each row's `State`, as int8.
    """
    states = np.zeros(len(row_terms), np.int8)
    for number in range(len(decided.genes)):
        gene = decided.genes[number]
        term = decided.terms[number]
        state = decided.states[number]
        if gene < 0 or term < 0 or state < 0:
            continue
        for row in by_gene.rows[by_gene.starts[gene] : by_gene.starts[gene + 1]]:
            if row_terms[row] == term:
                states[row] = state
            elif states[row] == State.UNDECIDED or states[row] == State.DEFERRED:
                is_implied = state == State.ACCEPTED and is_under(ancestors, term, row_terms[row])
                is_ruled_out = decided.rules_out_narrower[number] and is_under(ancestors, row_terms[row], term)
                if is_implied or is_ruled_out:
                    states[row] = State.RETIRED.value
    return states
