"""Votes of a gene's counterparts in other species: by symbol or orthology, by hit, and by domains."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np
from scipy import sparse

from gofunc.common.arrays import Array, Matrix, as_csr, column_sizes, row_sizes, with_data
from gofunc.common.caching import once_per_object
from gofunc.data.dataset import Dataset
from gofunc.models.ranker.kernels import row_products
from gofunc.models.ranker.pairs import Pairs
from gofunc.models.ranker.signals.base import Relatives, Signal
from gofunc.models.ranker.sources import Labels, Source, vote
from gofunc.models.ranker.species_links import Link, species_links
from gofunc.models.ranker.views import View

CLOSE_LIKENESS = 0.6
"""Above this, by orthology and hit together, a gene is taken for a true counterpart."""
LEAST_SHARE_SHOWN = 0.1
"""Of a gene's vote, for an experiment to count as its counterpart's and not as that of a distant hit."""
UNSEEN_OFFERS = 2
UNSEEN_CARRIED = 0.1
"""Added to how often a term was offered and carried over, so that a term seldom offered starts from a low rate."""
ANY_EVIDENCE_TRUST = 1.5
"""A counterpart is a closer witness than a neighbour in the same species."""
EXPERIMENT_TRUST = 0.7
"""On top of that, for the terms that the counterpart has by experiment."""
CARRIED_OVER_TRUST = 1
"""On top of those, scaled by how often the term carries over."""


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
    return _Counterparts(
        species_links(dataset),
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


class _ClosestVoters(NamedTuple):
    """Our gene's counterparts, each by the strongest of its links, and the terms that they vote for."""

    weights: Matrix
    """Our gene × their gene."""
    curated: Matrix
    """Term × their gene."""
    from_family_trees: Matrix


@once_per_object
def _closest_voters(dataset: Dataset) -> _ClosestVoters:
    counterparts = _counterparts(dataset)
    strongest = reduce(sparse.csr_array.maximum, counterparts.links.values())
    curated = sparse.vstack([other.at("curated") for other in dataset.others], "csr")
    from_trees = sparse.vstack([other.unfold(other.is_phylogenetic) for other in dataset.others], "csr")
    weights = vote("", as_csr(strongest), curated, trust=0).witnesses
    return _ClosestVoters(weights, as_csr(curated.T), as_csr(from_trees.T))


def held_by_counterparts(pairs: Pairs) -> Array:
    """Three votes of the counterparts added up: for terms that carry over, curated terms, and terms from trees."""
    dataset = pairs.view.dataset
    if SPECIES not in pairs.view.signals or not dataset.others or not _counterparts(dataset).links:
        return np.zeros(len(pairs.genes), np.float32)
    voters = _closest_voters(dataset)
    curated = row_products(voters.curated, voters.weights, pairs.terms, pairs.genes)
    from_trees = row_products(voters.from_family_trees, voters.weights, pairs.terms, pairs.genes)
    return pairs.measured(SPECIES.name, "carried over vote") + np.sqrt(curated) + np.sqrt(from_trees)


def is_shown_in_counterpart(pairs: Pairs) -> Array:
    """A mask of the pairs whose term a gene of another species has by experiment, if more than domains link the two."""
    close_links = [link for link in Link if link is not Link.DOMAINS]
    shares = [pairs.measured(SPECIES.name, f"{link.value}, by experiment share") for link in close_links]
    return np.max(shares, axis=0) >= LEAST_SHARE_SHOWN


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
