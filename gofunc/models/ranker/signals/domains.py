"""Genes whose proteins share domains, with every kind of domain pooled: those in files, and those that rows cite."""

from functools import reduce

from gofunc.common.caching import once_per_object
from gofunc.data.dataset import Dataset, Fold
from gofunc.data.feature_kinds import Role
from gofunc.data.feature_sets import FeatureSet
from gofunc.models.ranker.citations import cited_by_genes, cites_domains
from gofunc.models.ranker.signals.base import Signal
from gofunc.models.ranker.views import View


@once_per_object
def _in_files(dataset: Dataset) -> FeatureSet | None:
    feature_sets = list(dataset.features_for(Role.DOMAINS).values())
    if not feature_sets:
        return None
    pooled = reduce(FeatureSet.together_with, feature_sets)
    return FeatureSet(pooled.matrix.astype(bool), pooled.columns)


def _reads_cited_domains(dataset: Dataset) -> bool:
    """A fold's targets have no rows, so what the other genes' rows cite would teach nothing about them."""
    return not dataset.leaves_out_interpro and not isinstance(dataset, Fold) and cites_domains(dataset.annotations)


class SharedDomains(Signal):
    name = "domains"
    explanation = "protein domains"
    rests_on_sequence = True
    works_from_features_alone = True
    trust = 1
    related_by = "domains"
    item_label = "Domain"

    def tokens(self, view: View) -> FeatureSet | None:
        in_files = _in_files(view.dataset)
        if not _reads_cited_domains(view.dataset):
            return in_files
        cited = cited_by_genes(view, domains=True)
        if in_files is None:
            return cited
        bare_ids = cited.columns.str.replace(r"^[^:]*:", "", regex=True)
        as_in_files = cited.columns.where(~bare_ids.isin(in_files.columns), bare_ids)
        return in_files.together_with(FeatureSet(cited.matrix, as_in_files))


DOMAINS = SharedDomains()
