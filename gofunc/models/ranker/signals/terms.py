"""Votes of the genes that have similar annotations, and of those that are similar in every way together."""

import numpy as np
from scipy import sparse

from gofunc.common.arrays import Matrix, row_sizes
from gofunc.common.caching import once_per_object
from gofunc.data.feature_sets import FeatureSet
from gofunc.models.ranker.signals.base import Signal
from gofunc.models.ranker.sources import Labels, Source, Stage, vote
from gofunc.models.ranker.views import View

OVERALL_TRUST = 2
"""Genes that are alike in several ways at once are better witnesses than those alike in one."""
CURATED_TRUST = 0.5
"""The same neighbours vote a second time here, so this vote adds less."""


@once_per_object
def _overall_neighbours(view: View) -> Matrix:
    """The nearest genes by a weighted mean of the cosines of every signal's tokens."""
    total_weight = sum(signal.weight_in_overall_likeness for signal in view.vectors)
    scaled = [
        vectors * np.float32((signal.weight_in_overall_likeness / total_weight) ** 0.5)
        for signal, vectors in view.vectors.items()
    ]
    return view.nearest_annotated(sparse.hstack(scaled, "csr"))


class SimilarAnnotations(Signal):
    name = "terms"
    explanation = "genes with similar annotations"
    related_by = "annotations"
    trust = 1
    most_holders = 1500
    """Unfolding gives terms far more holders than other tokens have, and many genes have only general ones."""
    weight_in_overall_likeness = 1.5
    """Annotations are what is being predicted, so they lead."""

    def tokens(self, view: View) -> FeatureSet:
        return view.terms

    def sources(self, view: View, labels: Labels) -> list[Source]:
        overall = _overall_neighbours(view)
        sources = [
            self._vote("neighbours", view.neighbours[self], labels, Stage.SIMILAR_GENES),
            vote(
                "overall",
                overall,
                labels.matrix,
                trust=OVERALL_TRUST,
                may_vote=labels.is_annotated,
                stage=Stage.SIMILAR_OVERALL,
            ),
        ]
        if not view.dataset.annotations.counts_as("curated").all():
            sources.append(_curated_vote(view, labels, overall))
        return sources


def _curated_vote(view: View, labels: Labels, neighbours: Matrix) -> Source:
    is_curated = row_sizes(view.curated[:, labels.problem.terms]) > 0
    terms = view.curated[:, labels.terms]
    return vote("curated", neighbours, terms, trust=CURATED_TRUST, may_vote=is_curated, stage=Stage.CURATED_GENES)


TERMS = SimilarAnnotations()
