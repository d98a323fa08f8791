"""Votes of the genes that are similar in every way together. The credit goes to the ways in which they are."""

import numpy as np
from scipy import sparse

from gofunc.common.arrays import Array, Matrix, as_csr, entry_rows, ratio, row_sizes, with_data
from gofunc.common.caching import once_per_object
from gofunc.models.ranker.kernels import row_products
from gofunc.models.ranker.signals.base import Signal
from gofunc.models.ranker.sources import Labels, Source, Stage, vote
from gofunc.models.ranker.views import View

CURATED_TRUST = 0.5
"""The same neighbours vote a second time here, so this vote adds less."""


def _scaled_vectors(view: View) -> dict[str, Matrix]:
    """By signal: its vectors, scaled so that all their dot products add up to a weighted mean of the cosines."""
    total_weight = sum(signal.weight_in_overall_likeness for signal in view.vectors)
    return {
        signal.name: as_csr(vectors * np.float32((signal.weight_in_overall_likeness / total_weight) ** 0.5))
        for signal, vectors in view.vectors.items()
    }


@once_per_object
def _neighbours(view: View) -> Matrix:
    return view.nearest_annotated(sparse.hstack(list(_scaled_vectors(view).values()), "csr"))


@once_per_object
def _say_by_signal(view: View) -> dict[str, Matrix]:
    """Gene × neighbour: each neighbour's weight in the vote, split by what each signal adds to its likeness."""
    neighbours = _neighbours(view)
    genes = view.genes[entry_rows(neighbours)]
    says = {}
    for name, vectors in _scaled_vectors(view).items():
        added = row_products(vectors, vectors, genes, neighbours.indices)
        says[name] = with_data(neighbours, added * neighbours.data**2)  # a vote goes by the cube of the likeness
    return says


def _curated_vote(view: View, labels: Labels) -> Source:
    is_curated = row_sizes(view.curated[:, labels.problem.terms]) > 0
    terms = view.curated[:, labels.terms]
    neighbours = _neighbours(view)
    return vote("curated", neighbours, terms, trust=CURATED_TRUST, may_vote=is_curated, stage=Stage.CURATED_GENES)


class SimilarOverall(Signal):
    name = "overall"
    explanation = "genes that are alike in several ways"
    trust = 2
    """Such genes are better witnesses than those that are alike in one way."""

    def sources(self, view: View, labels: Labels) -> list[Source]:
        sources = [self._vote("neighbours", _neighbours(view), labels, Stage.SIMILAR_OVERALL)]
        if not view.dataset.annotations.counts_as("curated").all():
            sources.append(_curated_vote(view, labels))
        return sources

    def credit(self, view: View, rows: Array, terms: Array) -> dict[str, Array]:
        """Each signal's share of the likeness of the neighbours that have the term."""
        carriers = as_csr(view.unfolded.T)
        parts = {name: row_products(carriers, say, terms, rows) for name, say in _say_by_signal(view).items()}
        whole = sum(parts.values())
        return {name: ratio(part, whole) for name, part in parts.items()}


OVERALL = SimilarOverall()
