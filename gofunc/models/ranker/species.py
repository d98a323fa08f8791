"""Links from our genes to the genes of other species."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from gofunc.common.arrays import Matrix, as_csr, entry_rows, incidence, row_sizes, with_data
from gofunc.common.caching import once_per_object
from gofunc.data.annotations import Annotations
from gofunc.data.dataset import Dataset
from gofunc.data.feature_kinds.orthologs import ORTHOLOGS
from gofunc.data.feature_sets import cited_domains, items_of
from gofunc.models.ranker.kernels import nearest
from gofunc.models.ranker.views import COMMONEST_OTHERWISE, HALF_BITS, unit_rows

LINKS = {"ortholog": "symbol or orthology", "hit": "BLAST hit", "domain": "domains"}
_COPY_SUFFIX = r"(?<=\d)[a-z]$|\.\d+$|(?<=[a-z]{3})[ab]$"
"""What tells apart the copies of a duplicated gene, as in pax6a or hbae1.3."""


def _same_text(ours: pd.Series, theirs: pd.Series) -> Matrix:
    both = items_of(pd.concat([ours, theirs]), r".+").matrix
    return as_csr(both[: len(ours)] @ both[len(ours) :].T).astype(np.float32)


def _orthologs(dataset: Dataset, other: Annotations) -> Matrix:
    ours, theirs = (release.genes["symbol"].str.lower() for release in (dataset.annotations, other))
    found = _same_text(ours, theirs).maximum(0.8 * _same_text(ours.str.replace(_COPY_SUFFIX, "", regex=True), theirs))
    if (listed := dataset.features.get(ORTHOLOGS.name)) is not None:
        by_symbol = listed.matrix @ _same_text(listed.columns.to_series().str.lower(), theirs)
        found = found.maximum((by_symbol + dataset.links_to(other, ORTHOLOGS)).astype(bool).astype(np.float32))
    return as_csr(found)


def _hits(dataset: Dataset, other: Annotations) -> Matrix:
    """Each hit weighs by its own score, and by how near that is to the gene's best in the species."""
    hits = dataset.hits_in(other)
    best = hits.max(axis=1).toarray()[entry_rows(hits)]
    return with_data(hits, hits.data / best * hits.data / (hits.data + HALF_BITS))


def _domains(dataset: Dataset, other: Annotations) -> Matrix:
    theirs = cited_domains(other)
    ours = dataset.features.get("interpro") or dataset.cited_domains
    shared = theirs.columns.get_indexer(ours.columns)
    placed = ours.matrix @ incidence(
        np.flatnonzero(shared >= 0), shared[shared >= 0], (len(shared), len(theirs.columns))
    )
    both, count = unit_rows(sparse.vstack([placed, theirs.matrix], "csr"), 3 * COMMONEST_OTHERWISE), len(dataset.ids)
    curated = (row_sizes(other.at("curated")) > 0)[:, None]
    return nearest(both[:count], as_csr(both[count:] * curated), np.arange(count), 15, same=False)


@dataclass(frozen=True)
class Species:
    """All other species' genes, one after another."""

    links: Mapping[str, Matrix]
    """Our gene × their gene, for each kind of link that the inputs give."""
    unfolded: Matrix
    by_experiment: Matrix


@once_per_object
def other_species(dataset: Dataset) -> Species | None:
    def build() -> Species:
        kinds = zip(LINKS, (_orthologs, _hits, _domains), strict=True)
        links = {name: as_csr(sparse.hstack([link(dataset, o) for o in dataset.others], "csr")) for name, link in kinds}
        return Species(
            {name: matrix for name, matrix in links.items() if matrix.nnz},
            *(as_csr(sparse.vstack([o.at(level) for o in dataset.others], "csr")) for level in ("any", "experiment")),
        )

    return build() if dataset.others else None
