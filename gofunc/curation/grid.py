"""A pathway, complex or gene list as a grid of genes and terms."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from gofunc.common.arrays import Array, column_sizes, row_of
from gofunc.common.errors import InputError
from gofunc.curation.lookup import genes_under
from gofunc.curation.queue import NO_ROW, Decided, Queue
from gofunc.curation.states import State

MOST_GENES = 300
"""More than the largest complexes and pathways have, and about as many as can be read side by side."""
MOST_CANDIDATES = 10
"""Of the genes that a term is only suggested for."""
MOST_SUGGESTED_TERMS = 30
MOST_SHARED_TERMS = 10
LEAST_SHARE = 1 / 3
"""A term that fewer of the genes have says little about what the others lack."""


class Cell(StrEnum):
    """What there is to say of a pair before any decision."""

    EMPTY = "empty"
    EXPERIMENT = "experiment"
    KNOWN = "known"
    DENIED = "denied"
    SUGGESTED = "suggested"
    WEAK = "weak"
    DOUBTFUL = "doubtful"


def _shared_terms(queue: Queue, genes: Array) -> Array:
    """The terms that many of the genes are stated to have, and few others."""
    release = queue.release
    stated = np.unique(release.direct(~release.rows["negated"].to_numpy())[genes].indices)
    holders = column_sizes(release.unfolded[genes])[stated]
    is_shared = (holders >= LEAST_SHARE * len(genes)) & ~release.ontology.is_root[stated]
    terms = stated[is_shared]
    overlap = holders[is_shared] / (len(genes) + queue.carriers[terms] - holders[is_shared])
    return terms[np.argsort(-overlap, kind="stable")[:MOST_SHARED_TERMS]]


def _suggested_terms(queue: Queue, genes: Array) -> Array:
    """The terms that head the genes' chains, by their scores together."""
    pairs = queue.every_pair
    is_head = queue.pairs["head"].to_numpy() == pairs.rows
    rows = np.flatnonzero(is_head & ~queue.is_doubtful & np.isin(pairs.genes, genes))
    if not queue.is_weak[rows].all():
        rows = rows[~queue.is_weak[rows]]
    totals = np.bincount(pairs.terms[rows], queue.chain_score[rows])
    best_first = np.argsort(-totals, kind="stable")
    return best_first[totals[best_first] > 0][:MOST_SUGGESTED_TERMS]


def _candidates(queue: Queue, term: int) -> Array:
    """The genes that the run most strongly suggests for a term, or for one under it."""
    pairs = queue.every_pair
    is_under = np.isin(pairs.terms, row_of(queue.release.ontology.below, term))
    return _distinct(pairs.genes[is_under & ~queue.is_weak & ~queue.is_doubtful])


def _distinct(*parts: Array) -> Array:
    """Each value once, in the order of first appearance."""
    return np.array(list(dict.fromkeys(np.concatenate(parts).astype(int).tolist())), int)


@dataclass(frozen=True, eq=False)
class Grid:
    """Some genes, and the terms that they share or are offered. Both are positions."""

    queue: Queue
    genes: Array
    terms: Array

    @classmethod
    def of(cls, queue: Queue, genes: Array, term: int | None = None) -> "Grid":
        """Choose the genes and terms of a grid.

        Parameters
        ----------
        queue
            The run's suggestions.
        genes
            The genes of a list. There may be none.
        term
            A pathway or complex. With no list, the grid has its members, and then the best genes suggested for it.

        Returns
        -------
        Grid
            The term comes first, then those that the genes share, then those that they are offered.
        """
        release = queue.release
        candidates = np.zeros(0, int)
        if term is not None and not len(genes):
            genes = genes_under(release, term)
            candidates = _candidates(queue, term)
            candidates = candidates[~np.isin(candidates, genes)][:MOST_CANDIDATES]
        if len(genes) > MOST_GENES:
            raise InputError(
                f"A grid holds at most {MOST_GENES} genes, and these are {len(genes):,}. "
                "Choose a narrower term or a shorter list, or filter the queue by them."
            )
        by_symbol = genes[np.argsort(release.symbols.iloc[genes].str.lower().to_numpy(), kind="stable")]
        own_term = np.array([] if term is None else [term])
        terms = _distinct(own_term, _shared_terms(queue, genes), _suggested_terms(queue, genes))
        return cls(queue, _distinct(by_symbol, candidates), terms)

    def with_decided_terms(self, decided: Decided) -> "Grid":
        """The same grid, and at its end the other terms on which one of its genes has a decision."""
        decided_terms = decided.pairs.terms[np.isin(decided.pairs.genes, self.genes)]
        return Grid(self.queue, self.genes, _distinct(self.terms, decided_terms))

    def cells(self, decided: Decided) -> Array:
        """Term × gene: the words of a pair's `State` if it is decided or retired, or else its `Cell`."""
        queue = self.queue
        release = queue.release
        terms, genes = (axis.ravel() for axis in np.meshgrid(self.terms, self.genes, indexing="ij"))
        rows = queue.at(genes, terms).rows
        is_suggested = rows != NO_ROW
        cells = np.full(len(rows), Cell.EMPTY, object)

        own_rows = release.where(np.isin(release.rows["gene"].to_numpy(), self.genes))
        for cell, matrix in (
            (Cell.DENIED, own_rows.ruled_out),
            (Cell.KNOWN, own_rows.unfolded),
            (Cell.EXPERIMENT, own_rows.at("experiment")),
        ):
            cells[matrix[self.genes][:, self.terms].toarray().T.ravel()] = cell
        suggested = rows[is_suggested]
        kinds = [queue.is_doubtful[suggested], queue.is_weak[suggested]]
        cells[is_suggested] = np.select(kinds, [Cell.DOUBTFUL, Cell.WEAK], Cell.SUGGESTED)

        states = np.append(decided.row_states, State.UNDECIDED)[rows].reshape(len(self.terms), len(self.genes))
        is_here = np.isin(decided.pairs.genes, self.genes) & np.isin(decided.pairs.terms, self.terms)
        here = decided.pairs.take(is_here)
        for gene, term, state in zip(here.genes, here.terms, decided.states[is_here], strict=True):
            states[self.terms == term, self.genes == gene] = state
        return np.where(states == State.UNDECIDED, cells.reshape(states.shape), np.array(State.all_words())[states])
