"""The entries in with/from cells, which more than one signal reads."""

from gofunc.common.caching import once_per_object
from gofunc.data.annotations import Annotations
from gofunc.data.feature_sets import FeatureSet, items_of
from gofunc.models.ranker.views import View


@once_per_object
def entries_of_rows(release: Annotations) -> FeatureSet:
    """Row × with/from entry."""
    return items_of(release.rows["with_from"].cat.remove_unused_categories(), r"[^|,\s]+")


@once_per_object
def entries_of_genes(view: View) -> FeatureSet:
    """Gene × with/from entry, over the rows that are shown."""
    return view.by_gene(entries_of_rows(view.release))
