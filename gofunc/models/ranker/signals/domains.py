"""Genes whose proteins share domains, with every kind of domain pooled."""

from scipy import sparse

from gofunc.common.arrays import as_csr
from gofunc.data.feature_kinds import Role
from gofunc.data.feature_sets import FeatureSet
from gofunc.models.ranker.signals.base import Signal
from gofunc.models.ranker.views import View


class SharedDomains(Signal):
    name = "domains"
    explanation = "protein domains"
    rests_on_sequence = True
    works_from_features_alone = True
    trust = 1
    related_by = "domains"
    item_label = "Domain"

    def tokens(self, view: View) -> FeatureSet | None:
        feature_sets = list(view.dataset.features_for(Role.DOMAINS).values())
        if not feature_sets:
            return None
        matrix = as_csr(sparse.hstack([one.matrix for one in feature_sets], format="csr")).astype(bool)
        return FeatureSet(matrix, feature_sets[0].columns.append([one.columns for one in feature_sets[1:]]))


DOMAINS = SharedDomains()
