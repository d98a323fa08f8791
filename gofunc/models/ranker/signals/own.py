"""What a gene's own terms suggest: terms that often go with them, and terms with similar names."""

import numpy as np

from gofunc.common.arrays import Array, Matrix, as_csr, row_of
from gofunc.common.caching import once_per_object
from gofunc.data.annotations import Annotations
from gofunc.data.feature_sets import items_of
from gofunc.data.ontology import Ontology
from gofunc.models.ranker.kernels import row_products
from gofunc.models.ranker.pairs import Pairs
from gofunc.models.ranker.signals.base import SharedItems, Signal
from gofunc.models.ranker.sources import Labels, Source, rules
from gofunc.models.ranker.views import View, unit_rows

WORD_STEM = r"(\w{2,7})\w*"
"""A word's first seven letters, so that "transport" and "transporter" are one."""


@once_per_object
def _stems_of_terms(ontology: Ontology) -> Matrix:
    """Term × stem. A term's weights add up to 1, and its rarer stems have more."""
    return unit_rows(items_of(ontology.terms["name"].str.lower(), WORD_STEM).matrix).power(2)


@once_per_object
def _stems_of_genes(view: View) -> Matrix:
    """The view's genes × the stems in the names of their stated terms."""
    stated = view.release.direct(view.shown)[view.genes]
    return as_csr(stated @ _stems_of_terms(view.dataset.ontology)).astype(bool)


@once_per_object
def _stated_terms(release: Annotations) -> Matrix:
    return release.direct(release.counts_as("any"))


class OwnTerms(Signal):
    name = "own"
    explanation = "the gene's own terms"
    item_label = "Own term"
    item_precedence = 3

    def sources(self, view: View, labels: Labels) -> list[Source]:
        return [rules(view, labels, view.unfolded)]

    def measure_pairs(self, pairs: Pairs) -> dict[str, Array]:
        """How much of the candidate's name is in the names of the gene's own terms."""
        stems_of_terms = _stems_of_terms(pairs.view.dataset.ontology)
        return {"name overlap": row_products(_stems_of_genes(pairs.view), stems_of_terms, pairs.rows, pairs.terms)}

    def shared_items(self, view: View, gene: int, term: int) -> SharedItems:
        """The gene's terms as they are stated, less the offered term's ancestors, which go with it by definition."""
        ontology = view.dataset.ontology
        stated = np.intersect1d(row_of(view.unfolded, gene), row_of(_stated_terms(view.release), gene))
        items = np.setdiff1d(stated, row_of(ontology.closure, term))
        return SharedItems(self.item_label, view.terms, items, self.item_precedence, ontology.terms["name"])


OWN = OwnTerms()
