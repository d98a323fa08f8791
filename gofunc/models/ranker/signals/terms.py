"""Votes of the genes that have similar annotations."""

from gofunc.data.feature_sets import FeatureSet
from gofunc.models.ranker.signals.base import Signal
from gofunc.models.ranker.sources import Labels, Source, Stage
from gofunc.models.ranker.views import View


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
        """Only the vote. The rules from a gene's terms are a signal of their own."""
        return [self._vote("neighbours", view.neighbours[self], labels, Stage.SIMILAR_GENES)]


TERMS = SimilarAnnotations()
