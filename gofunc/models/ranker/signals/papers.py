"""Genes that were annotated from the same papers."""

from gofunc.common.caching import once_per_object
from gofunc.data.annotations import Annotations
from gofunc.data.feature_sets import FeatureSet, items_of
from gofunc.models.ranker.signals.base import Signal
from gofunc.models.ranker.views import View


@once_per_object
def _papers_of_rows(release: Annotations) -> FeatureSet:
    return items_of(release.rows["reference"].cat.remove_unused_categories(), r"PMID:\d+")


class SharedPapers(Signal):
    name = "papers"
    explanation = "shared papers"
    related_by = "papers"
    item_label = "Paper"
    item_precedence = 2

    def tokens(self, view: View) -> FeatureSet:
        return view.by_gene(_papers_of_rows(view.release))


PAPERS = SharedPapers()
