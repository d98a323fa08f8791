"""Re-ranking from a curator's decisions.

A pair's rank gives a first guess at the chance that it is accepted. Each decision is a surprise against that guess, and
a Gaussian process (kernel ridge regression) spreads the surprises to the pairs with a like gene and a like term.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import expit

from gofunc.common.arrays import Array, Matrix, ratio
from gofunc.common.caching import once_per_object
from gofunc.data.dataset import Dataset
from gofunc.ranking.likeness import PairTraits, summed_likeness
from gofunc.ranking.prediction import Ranking
from gofunc.ranking.traits import Traits, gene_traits, term_traits

LEARNING_DEPTH = 100_000
"""Decisions move the pairs down to this rank. None would lift a lower one into view, so those keep their order."""
TOP_LOG_ODDS = -0.2
"""The first guess for the best pair, which is about what back-tests confirm at the top."""
RANK_SCALE = 100
"""The first guess falls with the logarithm of 1 + rank / RANK_SCALE, as the very first ranks hardly differ."""
RANK_SLOPE = 0.75
"""How steeply it falls. The steeper, the more decisions it takes to lift a low pair."""
USUAL_RANK = 300
"""The rank that a decided pair counts as having if the run did not suggest it."""
RIVALS = 1000
"""A decision moves a pair only as far as it does more for it than for this many best pairs, on average."""
NOISE = 5.0
"""The variance of a decision that no likeness explains, in the units of the weights of a `Reach`.

`benchmarks/rounds.py` chooses this and RANK_SLOPE with each organism left out in turn.
"""
LOG_ODDS_PER_CHANCE = 6.0
"""The slope of the log-odds at a chance of one in five, which turns a learnt change of chance into one of log-odds."""
TOLERANCE = 0.01
"""Solving more exactly than this share of the surprises changes the order only among near ties."""


@dataclass(frozen=True, eq=False)
class Reach:
    """Which other pairs a decision speaks about: the weight of each kind of trait in `gofunc.ranking.traits`."""

    genes: Mapping[str, float]
    terms: Mapping[str, float]


SIMILAR_PAIRS = Reach(
    genes=dict.fromkeys(["any", "same", "domains", "stem", "name", "with/from", "annotations", "study"], 0.5),
    terms=dict.fromkeys(["any", "aspect", "same", "ancestors", "companions"], 0.3),
)
"""Of a decision with no reason. Every kind of trait counts alike, as fitting a weight to each gains nothing."""
_RELATED_TERMS = {"same": 1.0, "ancestors": 1.0}
THE_TERM = Reach(genes={"any": 4.0}, terms={"same": 1.0})
"""This very term, for every gene. Here and below, the weights multiply out to about those of `SIMILAR_PAIRS`."""
THE_GENE = Reach(genes={"same": 2.0}, terms=_RELATED_TERMS)
"""This gene alone, with related terms."""
THE_FAMILY = Reach(genes={"same": 0.25, "domains": 1.0, "stem": 1.0, "name": 0.5}, terms=_RELATED_TERMS)
"""The genes with like domains, symbols or names, with related terms."""
THE_SUPPORT = Reach(genes={"same": 0.5, "with/from": 1.0, "annotations": 1.0}, terms=_RELATED_TERMS)
"""The genes whose annotations and their sources are alike, and so give the same grounds, with related terms."""


class Lessons(NamedTuple):
    """What some decisions with one reach teach, a pair at a time."""

    reach: Reach
    genes: Array
    terms: Array
    is_right: Array
    """Whether the curator holds that the gene has the term."""
    decisions: Array
    """The number of the decision that each comes from."""


class _Solved(NamedTuple):
    lessons: Lessons
    gene_traits: Matrix
    """Lesson × trait, with the weights of the reach."""
    term_traits: Matrix
    amounts: Array
    """What each lesson adds to the log-odds of a pair, for each unit of likeness."""
    usual_likeness: Array
    """Each lesson's mean likeness to the `RIVALS`."""

    def effects(self, of_gene: Array, of_term: Array) -> Array:
        likeness = (self.gene_traits @ of_gene) * (self.term_traits @ of_term)
        return (likeness - self.usual_likeness) * self.amounts


@dataclass(frozen=True, eq=False)
class Learnt:
    """What a `Learner` made of some decisions."""

    shifts: Array
    """What they add to the log-odds of each of the ranking's pairs."""
    _genes: Traits
    _terms: Traits
    _solved: Sequence[_Solved]

    def causes(self, gene: int, term: int) -> pd.Series:
        """What each decision, by its number, adds to one pair's log-odds beyond what it adds to the `RIVALS`."""
        of_gene = self._genes.matrix[[gene]].toarray()[0]
        of_term = self._terms.matrix[[term]].toarray()[0]
        added = [one.effects(of_gene, of_term) for one in self._solved]
        decisions = [one.lessons.decisions for one in self._solved]
        return pd.Series(np.bincount(np.concatenate(decisions), np.concatenate(added)))


def _first_guess(ranks: Array) -> Array:
    return TOP_LOG_ODDS - RANK_SLOPE * np.log1p(ranks / RANK_SCALE)


@dataclass(frozen=True, eq=False)
class Learner:
    """Re-ranks one ranking. Keep it for as long as decisions come, since it works out the traits only once.

    Parameters
    ----------
    ranking
        Of any model. Only the order of its scores is used, so they need not be probabilities.
    dataset
        What the ranking was made from, for its domains.
    """

    ranking: Ranking
    dataset: Dataset

    @property
    @once_per_object
    def _ranks(self) -> Array:
        """For each pair, how many of the main queue score higher or, in a proteome's, have a higher priority."""
        pairs = self.ranking.pairs
        falling = -pairs["priority" if "priority" in pairs else "score"].to_numpy()
        return np.searchsorted(np.sort(falling[pairs["doubt"] == 0]), falling)

    @property
    @once_per_object
    def first_guess(self) -> Array:
        """Each pair's log-odds of being accepted, by its rank alone."""
        return _first_guess(self._ranks)

    @property
    @once_per_object
    def is_movable(self) -> Array:
        """A mask of the pairs within `LEARNING_DEPTH`. Pairs tie in rank, so each lane's rows are counted."""
        pairs = self.ranking.pairs
        return (pairs.groupby(pairs["doubt"] != 0).cumcount() < LEARNING_DEPTH).to_numpy()

    def _keys(self, genes: Array, terms: Array) -> pd.Index:
        return pd.Index(genes.astype(np.int64) * len(self.ranking.annotations.ontology) + terms)

    @property
    @once_per_object
    def _pair_keys(self) -> pd.Index:
        return self._keys(self.ranking.pairs["gene"].to_numpy(), self.ranking.pairs["term"].to_numpy())

    @property
    @once_per_object
    def _genes(self) -> Traits:
        return gene_traits(self.ranking.annotations, self.dataset)

    @property
    @once_per_object
    def _terms(self) -> Traits:
        return term_traits(self.ranking.annotations)

    def _traits(self, genes: Array, terms: Array) -> PairTraits:
        return PairTraits.of(self._genes.matrix, genes, self._terms.matrix[terms])

    @property
    @once_per_object
    def _movable(self) -> PairTraits:
        pairs = self.ranking.pairs
        return self._traits(pairs["gene"].to_numpy()[self.is_movable], pairs["term"].to_numpy()[self.is_movable])

    @property
    @once_per_object
    def _rivals(self) -> PairTraits:
        best = self.ranking.pairs[:RIVALS]
        return self._traits(best["gene"].to_numpy(), best["term"].to_numpy())

    def warm_up(self) -> None:
        """Do now the work that would slow the first decision."""
        nothing = np.zeros(0, int)
        self.learn([Lessons(SIMILAR_PAIRS, nothing, nothing, nothing, nothing)])

    def _surprises(self, lessons: Lessons) -> Array:
        rows = self._pair_keys.get_indexer(self._keys(lessons.genes, lessons.terms))
        ranks = np.full(len(rows), USUAL_RANK)
        ranks[rows >= 0] = self._ranks[rows[rows >= 0]]
        return lessons.is_right - expit(_first_guess(ranks))

    def _amounts(self, lessons: Lessons, weighted: PairTraits) -> Array:
        """Solve (likeness + NOISE × identity) × amounts = surprises, by conjugate gradients."""
        plain = self._traits(lessons.genes, lessons.terms)
        count = len(lessons.genes)
        system = LinearOperator(
            (count, count), lambda amounts: summed_likeness(plain, weighted, amounts) + NOISE * amounts, dtype=float
        )
        amounts, _ = cg(system, self._surprises(lessons), rtol=TOLERANCE)
        return LOG_ODDS_PER_CHANCE * amounts

    def learn(self, taught: Sequence[Lessons]) -> Learnt:
        """Work out how far some decisions move every pair.

        Parameters
        ----------
        taught
            The lessons of each reach. Each reach is solved on its own, and their effects add up.

        Returns
        -------
        Learnt
            Pairs below `LEARNING_DEPTH` get the lowest shift of any other, so they stay below those.
        """
        solved = []
        equal_shares = ratio(np.ones(self._rivals.pair_count), self._rivals.pair_count)
        of_movable = np.zeros(self._movable.pair_count)
        for lessons in taught:
            of_gene = self._genes.weighted(lessons.genes, lessons.reach.genes)
            of_term = self._terms.weighted(lessons.terms, lessons.reach.terms)
            _, first_lessons, genes = np.unique(lessons.genes, return_index=True, return_inverse=True)
            weighted = PairTraits.of(of_gene[first_lessons], genes, of_term)
            amounts = self._amounts(lessons, weighted)
            of_movable += summed_likeness(self._movable, weighted, amounts)
            usual_likeness = summed_likeness(weighted, self._rivals, equal_shares)
            solved.append(_Solved(lessons, of_gene, of_term, amounts, usual_likeness))
        shifts = np.full(len(self.is_movable), of_movable.min(initial=0))
        shifts[self.is_movable] = of_movable
        return Learnt(shifts, self._genes, self._terms, solved)
