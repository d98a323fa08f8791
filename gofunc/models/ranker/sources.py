"""The ways in which a signal supports terms: votes of related genes, and rules from what a gene has."""

from dataclasses import dataclass
from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from gofunc.common.arrays import Array, Matrix, as_csr, column_sizes, entry_rows, row_sizes, with_data
from gofunc.data.problem import Problem
from gofunc.models.ranker.views import View

ABSTAINING_WEIGHT = 0.02
"""Added to each gene's weight of voters, so that a few faint neighbours do not make a unanimous vote."""
UNSEEN_HOLDERS = 1.5
"""Added to the number of genes with a token, so that a rule from one or two genes is not taken as certain."""
LEAST_RULE_CHANCE = 0.03
"""Weaker rules are so many that they would take most of the time."""
LEAST_RULE_LIFT = 1.5
"""How many times as often as among all genes a term must go with a token, for the token to say something of it."""


class Trust(NamedTuple):
    """How much a source counts in choosing the candidates. The weights that score them are learnt afterwards."""

    of_sum: float = 0
    of_strongest: float = 0


RULE_TRUST = Trust(of_strongest=0.8)
"""A gene's tokens overlap, as a term does with its parents, so only its strongest rule counts."""


class Stage(IntEnum):
    """The order in which sources are added up. Rounding depends on it, so it is fixed, whichever signals there are."""

    SIMILAR_GENES = auto()
    SIMILAR_OVERALL = auto()
    LINKED_GENES = auto()
    CURATED_GENES = auto()
    RULES = auto()
    REGRESSION = auto()
    LAST = auto()


@dataclass(frozen=True, eq=False)
class Labels:
    """What a view shows of the terms that a problem wants scored. Every source has these terms as its columns."""

    problem: Problem
    terms: Array
    """Each column's position in the ontology."""
    matrix: Matrix
    """Gene × column, holding 1 where the gene has the term."""
    terms_in_aspect: Array
    """By gene: how many of the problem's terms it has, wanted or not."""
    carriers: Array
    """By column: how many genes have the term."""

    @classmethod
    def of(cls, view: View, problem: Problem) -> "Labels":
        known = as_csr(view.unfolded[:, problem.terms])
        wanted = np.flatnonzero(problem.wanted)
        matrix = as_csr(known[:, wanted]).astype(np.float32)
        return cls(problem, problem.terms[wanted], matrix, row_sizes(known), column_sizes(matrix))

    @property
    def is_annotated(self) -> Array:
        """A mask of the genes that have a term in the aspect."""
        return self.terms_in_aspect > 0

    @property
    def frequency(self) -> Array:
        """By column: the share of the annotated genes that have the term."""
        return self.carriers / max(self.is_annotated.sum(), 1)


@dataclass(frozen=True, eq=False)
class Source:
    """Witnesses that speak for each gene, and the terms that each witness speaks for.

    A witness is anything: another gene, a domain, a paper. It supports a pair by the product of its two entries.
    """

    name: str
    """Tells it from the signal's other sources."""
    witnesses: Matrix
    """The view's `genes` × witness."""
    terms: Matrix
    """Witness × the columns of `Labels`."""
    trust: Trust
    stage: Stage = Stage.LAST

    def measures(self, rows: Array, total: Array, strongest: Array) -> dict[str, Array]:
        """What the learner sees of each candidate, from its row of `witnesses` and its total and strongest support."""
        return {"sum": np.log1p(total), "best": strongest}


@dataclass(frozen=True, eq=False, kw_only=True)
class Vote(Source):
    """A source whose witnesses are genes, with weights that add up to at most 1 for each gene."""

    turnout: Array
    """By row of `witnesses`: the weight of its voters before that scaling."""

    def measures(self, rows: Array, total: Array, strongest: Array) -> dict[str, Array]:
        likeness_of_nearest = np.cbrt(strongest * self.turnout[rows])
        return {"vote": np.sqrt(total), "share": total, "nearest": likeness_of_nearest}


def vote(
    name: str,
    likeness: Matrix,
    terms: Matrix,
    *,
    trust: float,
    may_vote: Array | None = None,
    stage: Stage = Stage.LAST,
) -> Vote:
    """Let related genes vote for their terms, each with the cube of its likeness, so that the closest prevail.

    Parameters
    ----------
    name
        Tells the vote from the signal's other sources.
    likeness
        The view's `genes` × voter, from 0 to 1.
    terms
        Voter × the columns of `Labels`.
    trust
        How much the vote counts in choosing the candidates.
    may_vote
        A mask of the voters. One that has no term in the aspect should not count against all of them.
    stage
        When it is added.

    Returns
    -------
    Vote
    """
    cubes = likeness.data**3
    if may_vote is not None:
        cubes = cubes * may_vote[likeness.indices]
    weights = with_data(likeness, cubes)
    turnout = weights.sum(axis=1) + np.float32(ABSTAINING_WEIGHT)
    shares = with_data(weights, weights.data / turnout[entry_rows(weights)])
    return Vote(name, shares, terms, Trust(of_sum=trust), stage, turnout=turnout)


def rules(view: View, labels: Labels, tokens: Matrix) -> Source:
    """Let each token support a term by the share of its genes that have it, if that is well above the term's frequency.

    Parameters
    ----------
    view, labels
        As `Signal.sources` is given them.
    tokens
        Gene × token, as yes or no.

    Returns
    -------
    Source
    """
    together = as_csr(tokens.T.astype(np.float32) @ labels.matrix)
    holders = column_sizes(tokens[labels.is_annotated])
    chance = together.data / (holders[entry_rows(together)] + UNSEEN_HOLDERS)
    least_chance = np.maximum(LEAST_RULE_CHANCE, LEAST_RULE_LIFT * labels.frequency[together.indices])
    telling = with_data(together, np.where(chance > least_chance, chance, 0))
    return Source("rules", tokens[view.genes], telling, RULE_TRUST, Stage.RULES)
