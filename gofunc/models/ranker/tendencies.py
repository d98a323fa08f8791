"""What real releases go on to add more readily, or less, than restoring hidden annotations can teach.

Hiding cannot show which genes are still waiting for curation, or that a gap in a well-studied gene is usually meant.
So a few facts get fixed weights on top of the learnt ones. `benchmarks/tendencies.py` fits them to back-tests with each
organism left out in turn. The weights here are close to the medians of those fits.

They hold only for the proteins of a whole release. Nearly every RNA or complex would pass for a gene that is waiting
for curation, and a release without its IEA rows has gaps of another kind.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gofunc.common.arrays import Array, Matrix, as_csr, column_sizes, row_sizes, with_data
from gofunc.common.caching import once_per_object
from gofunc.models.ranker.kernels import row_products
from gofunc.models.ranker.pairs import Measure, Pairs
from gofunc.models.ranker.signals.common import COMMON
from gofunc.models.ranker.signals.overall import OVERALL
from gofunc.models.ranker.signals.own import OWN
from gofunc.models.ranker.signals.species import SPECIES, held_by_counterparts
from gofunc.models.ranker.views import View

SLOPE = 0.3
INTERCEPT = -2.5
"""These two turn the sum of all weighted measures into log-odds of being confirmed. They change no pair's rank."""


class Tendency(NamedTuple):
    """A fact about each candidate, with a fixed weight."""

    weight: float
    signal: str | None
    """The signal that it is credited to. None marks context."""
    measure: Callable[[Pairs], Array]


@once_per_object
def _from_family_trees(view: View) -> Matrix:
    """Gene × term, over the phylogenetic rows that are shown, with all ancestors."""
    return view.release.unfold(view.shown & view.release.is_phylogenetic)


@once_per_object
def _narrowest_terms(view: View) -> Matrix:
    """The view's genes × those of their terms that have no child among them."""
    held = as_csr(view.unfolded[view.genes])
    is_a_parent = held @ view.dataset.ontology.parents.astype(bool)
    return as_csr(held > is_a_parent)


def _most_of_any_entry(pairs: Pairs, by_entry: Array) -> Array:
    """By pair: the largest count among the entries with its gene's symbol, or a fragment would seem unstudied."""
    symbols, _ = pairs.view.release.symbols.factorize()
    largest = np.zeros(len(symbols))
    np.maximum.at(largest, symbols, by_entry)
    return largest[symbols[pairs.genes]]


def refines_narrowest_terms(pairs: Pairs) -> Array:
    """How much the gene's narrowest terms above the candidate say. A rare one says more than a common one."""
    closure = pairs.view.dataset.ontology.closure
    carriers = column_sizes(pairs.view.unfolded)
    information = np.log(np.maximum(carriers.max() / (carriers + 1), 1)).astype(np.float32)
    ancestors = with_data(closure, information[closure.indices])
    return np.log1p(row_products(_narrowest_terms(pairs.view), ancestors, pairs.rows, pairs.terms))


def has_the_parents(pairs: Pairs) -> Array:
    """The share of the candidate's parents that the gene has."""
    parents = pairs.view.dataset.ontology.parents.astype(bool)
    held = row_products(pairs.view.unfolded, parents, pairs.genes, pairs.terms)
    return held / row_sizes(parents)[pairs.terms]


def goes_with_own_terms(pairs: Pairs) -> Array:
    """The strongest rule from the gene's own terms, and half the share of the candidate's name that theirs hold."""
    return pairs.measured(OWN.name, "rules best") + pairs.measured(OWN.name, "name overlap") / 2


def curated_in_similar_genes(pairs: Pairs) -> Array:
    """The vote of the most similar genes, for the terms that they have by curation."""
    return pairs.measures.get(Measure(OVERALL.name, "curated vote"), pairs.measured(OVERALL.name, "neighbours vote"))


def has_many_descendants(pairs: Pairs) -> Array:
    """A term is confirmed by any of its descendants."""
    return np.log(row_sizes(pairs.view.dataset.ontology.below))[pairs.terms]


def term_is_in_family_trees(pairs: Pairs) -> Array:
    """How many genes have the term from a family tree, which shows that it is one that is inherited."""
    return np.log1p(column_sizes(_from_family_trees(pairs.view)))[pairs.terms]


def gene_is_in_a_family_tree(pairs: Pairs) -> Array:
    """How many terms the gene has from its family's tree, whose curators have then been there already."""
    return np.log1p(_most_of_any_entry(pairs, row_sizes(_from_family_trees(pairs.view))))


def gene_is_well_curated(pairs: Pairs) -> Array:
    """How many curated terms the gene has."""
    return np.log1p(_most_of_any_entry(pairs, row_sizes(pairs.view.curated)))


TENDENCIES = [
    Tendency(1.4, OWN.name, refines_narrowest_terms),
    Tendency(0.8, OWN.name, has_the_parents),
    Tendency(2.0, OWN.name, goes_with_own_terms),
    Tendency(2.7, OVERALL.name, curated_in_similar_genes),
    Tendency(3.1, SPECIES.name, held_by_counterparts),
    Tendency(0.4, COMMON.name, has_many_descendants),
    Tendency(0.35, COMMON.name, term_is_in_family_trees),
    Tendency(-0.55, None, gene_is_in_a_family_tree),
    Tendency(-0.65, None, gene_is_well_curated),
]
