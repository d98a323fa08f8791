"""Votes of a gene's counterparts in other species: by symbol or orthology, by hit, and by domains."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum

import numpy as np
import pandas as pd
from scipy import sparse

from gofunc.common.arrays import Matrix, as_csr, column_sizes, entry_rows, row_sizes, with_data
from gofunc.common.caching import once_per_object
from gofunc.data.annotations import Annotations
from gofunc.data.dataset import Dataset
from gofunc.data.feature_kinds import Role
from gofunc.data.feature_kinds.blast import HALF_BITS
from gofunc.data.feature_kinds.interpro import INTERPRO
from gofunc.data.feature_sets import cited_domains, items_of
from gofunc.models.ranker.kernels import nearest
from gofunc.models.ranker.signals.base import MOST_HOLDERS, Relatives, Signal
from gofunc.models.ranker.sources import Labels, Source, vote
from gofunc.models.ranker.views import View, unit_rows

COPY_SUFFIX = r"(?<=\d)[a-z]$|\.\d+$|(?<=[a-z]{3})[ab]$"
"""What tells apart the copies of a duplicated gene, as in pax6a or hbae1.3."""
COPY_LIKENESS = 0.8
"""For symbols that are the same only without that suffix. A copy may have kept just part of the function."""
MOST_DOMAIN_HOLDERS = 3 * MOST_HOLDERS
"""The holders of a domain are counted over two species here."""
DOMAIN_NEIGHBOURS = 15
"""For each gene, in each species. Domains are the loosest link, so only the nearest are kept."""
CLOSE_LIKENESS = 0.6
"""Above this, by orthology and hit together, a gene is taken for a true counterpart."""
UNSEEN_OFFERS = 2
UNSEEN_CARRIED = 0.1
"""Added to how often a term was offered and carried over, so that a term seldom offered starts from a low rate."""
ANY_EVIDENCE_TRUST = 1.5
"""A counterpart is a closer witness than a neighbour in the same species."""
EXPERIMENT_TRUST = 0.7
"""On top of that, for the terms that the counterpart has by experiment."""
CARRIED_OVER_TRUST = 1
"""On top of those, scaled by how often the term carries over."""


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
    our_symbols = dataset.annotations.genes["symbol"].str.lower()
    their_symbols = other.genes["symbol"].str.lower()
    as_copies = _same_text(our_symbols.str.replace(COPY_SUFFIX, "", regex=True), their_symbols)
    links = _same_text(our_symbols, their_symbols).maximum(COPY_LIKENESS * as_copies)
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
    theirs = cited_domains(other)
    ours = dataset.features.get(INTERPRO.name) or dataset.cited_domains
    both = unit_rows(sparse.vstack([ours.on_columns(theirs.columns), theirs.matrix], "csr"), MOST_DOMAIN_HOLDERS)
    our_count = len(dataset.ids)
    is_curated = row_sizes(other.at("curated")) > 0
    their_vectors = as_csr(both[our_count:] * is_curated[:, None])
    return nearest(both[:our_count], their_vectors, np.arange(our_count), DOMAIN_NEIGHBOURS, same=False)


_FIND_LINKS = {Link.ORTHOLOGY: _by_orthology, Link.HIT: _by_hit, Link.DOMAINS: _by_domains}


@dataclass(frozen=True)
class _Counterparts:
    """The genes of all other species, one species after another."""

    links: Mapping[Link, Matrix]
    """Our gene × their gene, for each kind of link that the inputs give."""
    unfolded: Matrix
    """Their gene × term of the ontology."""
    by_experiment: Matrix


@once_per_object
def _counterparts(dataset: Dataset) -> _Counterparts:
    links = {}
    for link, find in _FIND_LINKS.items():
        matrix = as_csr(sparse.hstack([find(dataset, other) for other in dataset.others], "csr"))
        if matrix.nnz:
            links[link] = matrix
    return _Counterparts(
        links,
        unfolded=as_csr(sparse.vstack([other.unfolded for other in dataset.others], "csr")),
        by_experiment=as_csr(sparse.vstack([other.at("experiment") for other in dataset.others], "csr")),
    )


def _carried_over(view: View, labels: Labels, close_links: list[Matrix], their_terms: Matrix) -> Source:
    """True counterparts vote for each term by how often it holds here when a counterpart has it."""
    is_counterpart = as_csr(sum(close_links[1:], close_links[0]) > CLOSE_LIKENESS)
    is_annotated = row_sizes(view.unfolded) > 0
    offered = as_csr((is_counterpart * is_annotated[:, None]) @ their_terms)
    carried = as_csr(offered.multiply(labels.matrix))
    rate = (column_sizes(carried) + UNSEEN_CARRIED) / (column_sizes(offered) + UNSEEN_OFFERS)
    their_terms = as_csr(their_terms)
    at_rate = with_data(their_terms, rate[their_terms.indices].astype(np.float32))
    return vote("carried over", is_counterpart[view.genes].astype(np.float32), at_rate, trust=CARRIED_OVER_TRUST)


class OtherSpecies(Signal):
    name = "species"
    explanation = "other species"
    works_from_features_alone = True

    def sources(self, view: View, labels: Labels) -> list[Source]:
        if not view.dataset.others:
            return []
        counterparts = _counterparts(view.dataset)
        their_terms = counterparts.unfolded[:, labels.terms]
        their_tested_terms = counterparts.by_experiment[:, labels.terms]
        sources: list[Source] = []
        for link, matrix in counterparts.links.items():
            likeness = matrix[view.genes]
            sources.append(vote(link.value, likeness, their_terms, trust=ANY_EVIDENCE_TRUST))
            sources.append(vote(f"{link.value}, by experiment", likeness, their_tested_terms, trust=EXPERIMENT_TRUST))
        close_links = [matrix for link, matrix in counterparts.links.items() if link is not Link.DOMAINS]
        if close_links:
            sources.append(_carried_over(view, labels, close_links, their_terms))
        return sources

    def relatives_elsewhere(self, view: View, gene: int, term: int) -> list[Relatives]:
        links = _counterparts(view.dataset).links if view.dataset.others else {}
        if not links:
            return []
        to_all_species = {link.value: matrix[[gene]].toarray()[0] for link, matrix in links.items()}
        relatives = []
        start = 0
        for other in view.dataset.others:
            end = start + len(other.ids)
            likeness = {words: values[start:end] for words, values in to_all_species.items()}
            linked = np.flatnonzero(np.sum(list(likeness.values()), axis=0))
            genes = linked[other.unfolded[linked][:, [term]].toarray()[:, 0]]
            relatives.append(Relatives(other, genes, {words: values[genes] for words, values in likeness.items()}))
            start = end
        return relatives


SPECIES = OtherSpecies()
