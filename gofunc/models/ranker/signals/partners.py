"""Votes of the genes that a with/from cell links to a gene, in either direction, such as its binding partners."""

import numpy as np

from gofunc.common.arrays import Matrix, as_csr, entry_rows, incidence, row_sizes, with_data
from gofunc.common.caching import once_per_object
from gofunc.data.annotations import Annotations
from gofunc.models.ranker.citations import entries_of_genes, entries_of_rows
from gofunc.models.ranker.signals.base import Signal
from gofunc.models.ranker.views import View

HUB_EXPONENT = -0.25
"""A link is scaled by each end's number of partners to this power, since a hub says little of any one of them."""


@once_per_object
def _gene_of_entry(release: Annotations) -> Matrix:
    """With/from entry × the gene of this release that it is, if any."""
    unprefixed_ids = entries_of_rows(release).columns.str.replace(r"^[^:]*:", "", regex=True)
    genes = release.ids.get_indexer(unprefixed_ids)
    entries = np.flatnonzero(genes >= 0)
    return incidence(entries, genes[entries], (len(genes), len(release.ids)))


class Partners(Signal):
    name = "partners"
    explanation = "partners and other cited genes"
    related_by = "partner or cited"

    def links(self, view: View) -> Matrix:
        cites = as_csr(entries_of_genes(view).matrix @ _gene_of_entry(view.release))
        either_way = as_csr(cites + cites.T)
        partners = with_data(either_way, either_way.indices != entry_rows(either_way))
        damping = np.maximum(row_sizes(partners), 1).astype(np.float32) ** HUB_EXPONENT
        return with_data(partners, damping[partners.indices] * damping[entry_rows(partners)])


PARTNERS = Partners()
