"""The signal that a kind of feature is by itself. It takes its name and its words from the kind."""

import numpy as np

from gofunc.common.arrays import (
    Matrix,
    as_csr,
    column_sizes,
    entry_rows,
    incidence,
    row_sizes,
    with_data,
)
from gofunc.common.caching import once_per_job
from gofunc.data.dataset import Dataset
from gofunc.data.feature_kinds import FeatureKind, Measurements, ProteinLinks
from gofunc.data.feature_kinds.network import Network
from gofunc.data.feature_sets import FeatureSet
from gofunc.models.ranker.signals.base import Signal
from gofunc.models.ranker.views import NEIGHBOURS, View


class _KindSignal(Signal):
    works_from_features_alone = True

    def __init__(self, kind: FeatureKind) -> None:
        self.name = kind.name
        self.explanation = kind.explanation
        self.rests_on_sequence = kind.rests_on_sequence
        self.related_by = kind.related_by or kind.title
        self.item_label = kind.title


class _SharedCategories(_KindSignal):
    def tokens(self, view: View) -> FeatureSet | None:
        categories = view.dataset.features.get(self.name)
        if categories is None:
            return None
        return FeatureSet(as_csr(categories.matrix.astype(bool)), categories.columns)


class _LinkedProteins(_KindSignal):
    def __init__(self, kind: ProteinLinks) -> None:
        super().__init__(kind)
        self.kind = kind

    def links(self, view: View) -> Matrix | None:
        if self.name not in view.dataset.features:
            return None
        scores = view.dataset.links_to(view.dataset.annotations, self.kind)
        return with_data(scores, self.kind.strength(scores.data))


class Interactions(_LinkedProteins):
    """Partners in a network. A hub says little of any one partner, so it counts by one over the root of its degree."""

    def links(self, view: View) -> Matrix | None:
        partners = super().links(view)
        if partners is None:
            return None
        weights = partners.data / np.sqrt(column_sizes(partners)[partners.indices], dtype=np.float32)
        return with_data(partners, np.cbrt(weights))  # a vote goes by the cube

    def neighbourhoods(self, view: View) -> Matrix:
        """Gene × protein of the network: its partners and itself, in rows of length 1, or empty if it has no partner.

        Two genes are then alike if they share partners, and more so if they also interact.
        """
        network = view.dataset.features[self.name]
        own_columns = network.columns.get_indexer(view.dataset.ids)
        genes = np.flatnonzero(own_columns >= 0)
        members = as_csr(network.matrix + incidence(genes, own_columns[genes], network.matrix.shape))
        degrees = np.maximum(column_sizes(network.matrix), 1)
        weighed = with_data(members, members.data / np.sqrt(degrees[members.indices]))
        lengths = np.sqrt(weighed.power(2).sum(axis=1))
        return with_data(weighed, (weighed.data / lengths[entry_rows(weighed)]).astype(np.float32))


class SimilarMeasurements(_KindSignal):
    """Each gene is linked to the genes whose numbers point the same way."""

    def links(self, view: View) -> Matrix | None:
        return _nearest_by_cosine(view.dataset, self.name) if self.name in view.dataset.features else None


@once_per_job()
def _nearest_by_cosine(dataset: Dataset, kind_name: str) -> Matrix:
    """Gene × gene: the cosine of each gene's measurements with those of its nearest annotated genes, where positive."""
    return dataset.features[kind_name].nearest(np.flatnonzero(row_sizes(dataset.annotations.unfolded)), NEIGHBOURS)


def signal_of(kind: FeatureKind) -> Signal:
    """Linked proteins vote; so do genes with similar measurements; and shared categories give votes and rules."""
    if isinstance(kind, Network):
        return Interactions(kind)
    if isinstance(kind, ProteinLinks):
        return _LinkedProteins(kind)
    if isinstance(kind, Measurements):
        return SimilarMeasurements(kind)
    return _SharedCategories(kind)
