"""Linking our genes to those of other species: by symbol or orthology, by hit, and by domains."""

from enum import Enum

import numpy as np
import pandas as pd
from scipy import sparse

from gofunc.common.arrays import Matrix, as_csr, entry_rows, row_sizes, with_data
from gofunc.data.annotations import Annotations
from gofunc.data.dataset import Dataset
from gofunc.data.feature_kinds import Role
from gofunc.data.feature_kinds.blast import HALF_BITS
from gofunc.data.feature_kinds.interpro import INTERPRO
from gofunc.data.feature_sets import cited_domains, items_of
from gofunc.data.namesakes import namesakes
from gofunc.models.ranker.kernels import nearest
from gofunc.models.ranker.signals.base import MOST_HOLDERS
from gofunc.models.ranker.views import unit_rows

COPY_LIKENESS = 0.8
"""For symbols that are the same only without a copy's suffix. A copy may have kept just part of the function."""
MOST_DOMAIN_HOLDERS = 3 * MOST_HOLDERS
"""The holders of a domain are counted over two species here."""
DOMAIN_NEIGHBOURS = 15
"""For each gene, in each species. Domains are the loosest link, so only the nearest are kept."""


class Link(Enum):
    """How a gene of another species is tied to one of ours, in Review's words."""

    ORTHOLOGY = "symbol or orthology"
    HIT = "BLAST hit"
    DOMAINS = "domains"


def _same_text(ours: pd.Series, theirs: pd.Series) -> Matrix:
    """Ours × theirs: 1 where two texts are equal and not empty."""
    both = items_of(pd.concat([ours, theirs]), r".+").matrix
    return as_csr(both[: len(ours)] @ both[len(ours) :].T).astype(np.float32)


def _by_orthology(dataset: Dataset, other: Annotations) -> Matrix:
    their_symbols = other.genes["symbol"].str.lower()
    by_name = namesakes(dataset.annotations, other, bits=dataset.hits_in(other), domains=dataset.interpro_domains)
    links = by_name.same.astype(np.float32) + COPY_LIKENESS * by_name.copies.astype(np.float32)
    for kind, listed in dataset.features_for(Role.ORTHOLOGY).items():
        by_symbol = listed.matrix @ _same_text(listed.columns.to_series().str.lower(), their_symbols)
        by_id = dataset.links_to(other, kind)
        links = links.maximum((by_symbol + by_id).astype(bool).astype(np.float32))
    return as_csr(links)


def _by_hit(dataset: Dataset, other: Annotations) -> Matrix:
    """Each hit weighs by its own score, and by how near that is to the gene's best in the species."""
    bits = dataset.hits_in(other)
    best_of_gene = bits.max(axis=1).toarray()[entry_rows(bits)]
    return with_data(bits, bits.data / best_of_gene * bits.data / (bits.data + HALF_BITS))


def _by_domains(dataset: Dataset, other: Annotations) -> Matrix:
    """The nearest of their curated genes. Their domains are known only from what their IEA rows cite."""
    if dataset.leaves_out_interpro:
        return sparse.csr_array((len(dataset.ids), len(other.ids)), dtype=np.float32)
    theirs = cited_domains(other)
    ours = dataset.features.get(INTERPRO.name) or dataset.cited_domains
    both = unit_rows(sparse.vstack([ours.on_columns(theirs.columns), theirs.matrix], "csr"), MOST_DOMAIN_HOLDERS)
    our_count = len(dataset.ids)
    is_curated = row_sizes(other.at("curated")) > 0
    their_vectors = as_csr(both[our_count:] * is_curated[:, None])
    return nearest(both[:our_count], their_vectors, np.arange(our_count), DOMAIN_NEIGHBOURS, same=False)


_FIND_LINKS = {Link.ORTHOLOGY: _by_orthology, Link.HIT: _by_hit, Link.DOMAINS: _by_domains}


def species_links(dataset: Dataset) -> dict[Link, Matrix]:
    """Our gene × the genes of all other species, one species after another, for each kind of link that there is."""
    links = {}
    for link, find in _FIND_LINKS.items():
        matrix = as_csr(sparse.hstack([find(dataset, other) for other in dataset.others], "csr"))
        if matrix.nnz:
            links[link] = matrix
    return links
