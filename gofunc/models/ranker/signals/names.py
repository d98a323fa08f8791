"""Genes whose names or symbols share words."""

from gofunc.common.caching import once_per_object
from gofunc.data.annotations import Annotations
from gofunc.data.feature_sets import FeatureSet, items_of
from gofunc.models.ranker.signals.base import Signal
from gofunc.models.ranker.views import View


@once_per_object
def _words(release: Annotations) -> FeatureSet:
    """The words of each gene's name, its symbol, and the symbol's leading letters, which often name a family."""
    symbols = release.genes["symbol"].str.lower()
    stem_words = ("stem:" + symbols.str.extract(r"^([a-z]{2,})", expand=False)).fillna("")
    symbol_words = (" symbol:" + symbols).where(symbols != "", "")
    return items_of(release.genes["name"].str.lower() + " " + stem_words + symbol_words, r"symbol:.*|[\w:]+")


class SimilarNames(Signal):
    name = "names"
    explanation = "genes with similar names"
    related_by = "name"

    def tokens(self, view: View) -> FeatureSet:
        return _words(view.release)


NAMES = SimilarNames()
