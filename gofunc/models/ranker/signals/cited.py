"""Genes whose rows cite the same things in their with/from cells: a keyword, a tree's node, another species' gene.

The domains that they cite belong to the signal of that name.
"""

from gofunc.data.feature_sets import FeatureSet
from gofunc.models.ranker.citations import cited_by_genes
from gofunc.models.ranker.signals.base import Signal
from gofunc.models.ranker.views import View


class SharedWithFrom(Signal):
    name = "cited"
    explanation = "shared with/from entries"
    related_by = "with/from"
    item_label = "With/from"
    item_precedence = 1

    def tokens(self, view: View) -> FeatureSet:
        return cited_by_genes(view, domains=False)


CITED = SharedWithFrom()
