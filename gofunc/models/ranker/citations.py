"""The entries in with/from cells, which more than one signal reads."""

import numpy as np

from gofunc.common.arrays import as_csr
from gofunc.common.caching import once_per_object
from gofunc.data.annotations import Annotations
from gofunc.data.feature_sets import FeatureSet, items_of
from gofunc.models.ranker.views import View

_DOMAIN = r"(?i)(?:InterPro|Pfam|PROSITE|SMART|TIGR_?FAMS?|HAMAP|PIRSF|PRINTS|ProDom|CDD|SUPERFAMILY):|PANTHER:PTHR"
"""How the ids of InterPro and its member databases begin. A PANTHER id with PTN is a node of a tree, and no family."""


@once_per_object
def entries_of_rows(release: Annotations) -> FeatureSet:
    """Row × with/from entry."""
    return items_of(release.rows["with_from"].cat.remove_unused_categories(), r"[^|,\s]+")


@once_per_object
def entries_of_genes(view: View) -> FeatureSet:
    """Gene × with/from entry, over the rows that are shown."""
    return view.by_gene(entries_of_rows(view.release))


@once_per_object
def cites_domains(release: Annotations) -> bool:
    """Whether any with/from cell names a protein domain or family."""
    return bool(entries_of_rows(release).columns.str.match(_DOMAIN).any())


def cited_by_genes(view: View, *, domains: bool) -> FeatureSet:
    """Those of `entries_of_genes` that are protein domains or families, or else all the others."""
    entries = entries_of_genes(view)
    kept = np.flatnonzero(entries.columns.str.match(_DOMAIN) == domains)
    return FeatureSet(as_csr(entries.matrix[:, kept]), entries.columns[kept])
