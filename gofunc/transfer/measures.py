"""The terms worth scoring for each target in one aspect, and the measures that the ranker weighs."""

from typing import NamedTuple

import numpy as np

from gofunc.common.arrays import Array, Matrix, as_csr, column_sizes, ratio, row_sizes
from gofunc.data.feature_kinds.blast import BLAST
from gofunc.models.solver import logistic
from gofunc.transfer.regression import UNSEEN_PROTEINS, Ridge
from gofunc.transfer.testimony import firmness
from gofunc.transfer.votes import Votes, shares

LEAST_BLEND = 0.025
"""A pair whose blended chance is lower is not scored. That keeps a genome's table to a few million rows."""
COMMON_TERMS = 600
"""Only these are regressed, and only these can be offered with no vote."""
OWN_FREQUENCY_SHARE = 0.9
"""How far a term's frequency is that among the targets' own hits, rather than that in the references."""
MOST_ENRICHMENT = 3
"""The frequency among hits counts up to this many times that in the references, since a file may hold one family."""
LEAST_SHIFTED = 0.2
"""The regression is linear and may go below 0, so it can lower a frequency only to this share of itself."""
SAY_OF_ANY_HIT = {"BP": 0.05, "MF": 0.3, "CC": 0.05}
SAY_OF_STRENGTH = 0.4
"""The hits' share of the blend is the first, plus the second times the strength of the best hit. A distant relative
keeps its molecular function more often than its process or its place."""
HALF_TURNOUT = 0.2
"""The sum of votes at which an electorate has half its trust."""
BLEND = "blend"
_FLOOR = 0.003
"""Keeps log-odds finite."""


def log_odds(chances: Array) -> Array:
    return np.log((chances + _FLOOR) / (1 - chances + _FLOOR))


class Candidates(NamedTuple):
    targets: Array
    """By pair, a position among the trial's targets."""
    terms: Array
    """By pair, a position in the ontology."""
    support: dict[str, Array]
    """Measures that can only count for a pair. `BLEND` is a fair guess at its chance by itself."""
    context: dict[str, Array]
    """Measures that may count either way."""

    @property
    def values(self) -> Array:
        """Pair × measure, the support first."""
        return np.array([*self.support.values(), *self.context.values()], np.float32).T


class Measurer:
    """Prepares one aspect of one trial, and then measures its targets a block at a time."""

    def __init__(self, votes: Votes, vectors: Array, aspect: str) -> None:
        ontology = votes.dataset.ontology
        in_aspect = (ontology.aspect == aspect) & ~ontology.is_root
        self.terms = np.flatnonzero(in_aspect & (column_sizes(votes.testimony) > 0))
        self._labels = firmness(as_csr(votes.testimony[:, self.terms]))
        self._say_of_any_hit = SAY_OF_ANY_HIT[aspect]
        is_annotated = row_sizes(self._labels) > 0

        hits = votes.hits[is_annotated[votes.hits["hit"]]]
        self._broad_vote = shares(votes.by_target(hits, votes.say(hits, sharpness=1)))
        self._sharp_vote = shares(votes.by_target(hits, votes.say(hits, sharpness=4)))
        self._strengths = votes.by_target(hits, BLAST.strength(hits["bits"].to_numpy()))
        self._electorates = {}
        for name, (voters, trust) in votes.electorates.items():
            voters = as_csr(voters.multiply(is_annotated[None, :]))
            turnout = voters.sum(axis=1)
            self._electorates[name] = shares(voters), trust * turnout / (turnout + HALF_TURNOUT)

        # Each species counts by its closeness, whatever its size.
        annotated = np.flatnonzero(is_annotated)
        species = votes.panel.species[annotated]
        weights = (votes.closeness[species] / np.bincount(species)[species]).astype(np.float32)
        frequency = ratio(weights @ self._labels[annotated], weights.sum())
        self._common = np.argsort(-frequency, kind="stable")[:COMMON_TERMS]
        self._frequency = frequency[self._common]
        self._own_frequency = self._among_hits(frequency)[self._common]
        self._vectors = vectors[votes.trial.targets]
        if len(annotated):
            self._ridge = Ridge.fit(vectors[annotated], self._labels[annotated][:, self._common], species, weights)

    def _among_hits(self, frequency: Array) -> Array:
        """An organism's hits tell what kind of organism it is: a fungus has few in the proteins of nerves."""
        with_hits = (row_sizes(self._sharp_vote) > 0).sum()
        votes = self._sharp_vote.sum(axis=0) @ self._labels
        own = np.minimum(
            (votes + UNSEEN_PROTEINS * frequency) / (with_hits + UNSEEN_PROTEINS), MOST_ENRICHMENT * frequency
        )
        return OWN_FREQUENCY_SHARE * own + (1 - OWN_FREQUENCY_SHARE) * frequency

    def _from_sequence(self, targets: Array) -> Array:
        """Target × common term: its chance before any vote."""
        shifted = self._frequency + self._ridge.shifts(self._vectors[targets])
        shift = log_odds(np.clip(shifted, LEAST_SHIFTED * self._frequency, 1)) - log_odds(self._frequency)
        return logistic(log_odds(self._own_frequency) + shift)

    def __call__(self, targets: Array) -> Candidates:
        """The candidates of some targets. Dense arrays of target × term are made, so give a few hundred."""

        def tallied(voters: Matrix) -> Array:
            return (voters @ self._labels).toarray()

        strengths, sharp_vote = self._strengths[targets], self._sharp_vote[targets]
        both_votes = (self._broad_vote[targets] + sharp_vote) / 2
        best = strengths.max(axis=1).toarray()
        say_of_hits = (best > 0) * (self._say_of_any_hit + SAY_OF_STRENGTH * best)
        trusts = {name: trust[targets] for name, (_, trust) in self._electorates.items()}
        say_of_rest = (1 - say_of_hits) / (1 + sum(trusts.values()))
        weighted = {
            name: voters[targets].multiply(trusts[name][:, None]).tocsr()
            for name, (voters, _) in self._electorates.items()
        }

        voters = both_votes.multiply(say_of_hits[:, None])
        for one in weighted.values():
            voters += one.multiply(say_of_rest[:, None])
        blend = tallied(voters.astype(np.float32))
        blend[:, self._common] += self._from_sequence(targets) * say_of_rest[:, None]
        pairs = rows, columns = np.nonzero(blend >= LEAST_BLEND)

        support = {
            BLEND: blend[pairs],
            "blend's log-odds": log_odds(np.minimum(blend[pairs], 1)),
            "hits": tallied(both_votes)[pairs],
        } | {name: tallied(one)[pairs] for name, one in weighted.items()}
        of_targets = {"has a hit": best > 0, "best hit": best, "turnout": np.log1p(strengths.sum(axis=1))} | trusts
        context = {name: values[rows] for name, values in of_targets.items()}
        return Candidates(targets[rows].astype(np.int32), self.terms[columns].astype(np.int32), support, context)
