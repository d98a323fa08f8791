"""The queue in the order that the decisions so far give it."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array
from gofunc.common.words import counted
from gofunc.curation.lessons import SWAPPED, lessons_of, teaching
from gofunc.curation.listing import Listed, Listing, chain_order
from gofunc.curation.queue import FEWEST_BEFORE_TAIL, NO_ROW, Decided, Pairs, Queue
from gofunc.curation.states import State
from gofunc.ranking.learning import Learner, Learnt

NOTABLE_FACTOR = 1.5
NOTABLE_PLACES = 5
"""A row is said to have moved if its rank has changed by that factor, and by this many places."""
CAUSES_NAMED = 2
"""As many decisions as fit on a line or two."""
LEAST_EFFECT = 0.15
"""In log-odds. A decision that does less for a row has little in common with it, and is not counted as a cause."""
_VERBS = {"accept": "accepting", "reject": "rejecting", "not": "the NOT on", SWAPPED: "swapping out"}


class _NewOrder(NamedTuple):
    positions: Array
    """As `gofunc.curation.listing.chain_order` gives them."""
    ranks: Array
    """Each row's rank among the chains of its lane, from 1."""
    is_in_front: Array
    """A mask of the rows that rank as high as any that the run kept out of the tail."""


def _new_order(queue: Queue, log_odds: Array, is_movable: Array) -> _NewOrder:
    """The movable rows of each lane change places among themselves."""
    positions = chain_order(queue).copy()
    ranks = queue.rank.copy()
    is_in_front = np.zeros(len(ranks), bool)
    is_head = queue.pairs["head"].to_numpy() == queue.every_pair.rows
    for in_lane in (~queue.is_doubtful, queue.is_doubtful):
        rows = np.flatnonzero(in_lane & is_movable)
        rows = rows[np.argsort(positions[rows])]
        best_first = rows[np.argsort(-log_odds[rows], kind="stable")]
        positions[best_first] = positions[rows]
        # The heads take over one another's ranks, and any other row has that of the head before it.
        head_ranks = np.append(1, ranks[rows[is_head[rows]]])
        ranks[best_first] = head_ranks[np.cumsum(is_head[best_first])]
        last_in_front = queue.rank[in_lane & ~queue.is_weak].max(initial=FEWEST_BEFORE_TAIL)
        is_in_front[rows] = ranks[rows] <= last_in_front
    return _NewOrder(positions, ranks, is_in_front)


@dataclass(frozen=True, eq=False)
class Reranking:
    """A queue's undecided rows, moved by the decisions on its others. Get one from `Reranking.of`."""

    queue: Queue
    decisions: pd.DataFrame
    """Those that teach something, as `gofunc.curation.lessons.teaching` gives them."""
    learnt: Learnt
    order: _NewOrder

    @classmethod
    def of(cls, queue: Queue, learner: Learner, decisions: pd.DataFrame) -> Self | None:
        """Learn from the standing decisions, which are as for `Queue.decided`. None if they teach nothing."""
        taught = teaching(decisions, queue.release, queue.links)
        if taught.empty:
            return None
        learnt = learner.learn(lessons_of(taught, queue.release))
        log_odds = learner.first_guess[queue.pairs["best"].to_numpy()] + learnt.shifts
        is_open = queue.decided(decisions).row_states == State.UNDECIDED
        return cls(queue, taught, learnt, _new_order(queue, log_odds, is_open & learner.is_movable))

    def direction(self, row: int) -> str:
        """Whether decisions moved a row "up" or "down". It is empty unless they moved it far."""
        if row == NO_ROW:
            return ""
        before = self.queue.rank[row]
        after = self.order.ranks[row]
        if abs(after - before) < NOTABLE_PLACES or max(before, after) < NOTABLE_FACTOR * min(before, after):
            return ""
        return "up" if after < before else "down"

    def _decision_in_words(self, number: int) -> str:
        release = self.queue.release
        gene, term, decision, reason = self.decisions.loc[number, ["gene", "term", "decision", "reason"]]
        pair = f"{release.symbols.iloc[gene]} → {release.ontology.terms['name'].iloc[term]}"
        return f"{_VERBS[decision]} {pair} ({reason})" if reason not in ("", "Other") else f"{_VERBS[decision]} {pair}"

    def why(self, row: int) -> str:
        """How far decisions moved a row, and those that did most. It is empty if the row has no `direction`."""
        direction = self.direction(row)
        if not direction:
            return ""
        pairs = self.queue.every_pair
        is_up = direction == "up"
        effects = self.learnt.causes(pairs.genes[row], pairs.terms[row]) * (1 if is_up else -1)
        effects = effects[
            (effects >= LEAST_EFFECT) & (is_up == (self.decisions["decision"] == "accept")[effects.index])
        ]
        moved = f"Decisions moved this {direction}, from rank {self.queue.rank[row]:,} to {self.order.ranks[row]:,}"
        causes = [self._decision_in_words(number) for number in effects.nlargest(CAUSES_NAMED).index]
        if len(effects) > CAUSES_NAMED:
            causes.append(f"and {counted(len(effects) - CAUSES_NAMED, 'lesser one')}")
        if not causes:
            return f"{moved}, though none of them is on a close relative of this row."
        return f"{moved}: {'; '.join(causes)}."


@dataclass(frozen=True, eq=False)
class RerankedListing:
    """A listing as one curator sees it: the rows that they have reached, and then the rest as decisions order them."""

    listing: Listing
    reranking: Reranking | None = None
    """None leaves the run's order."""
    trail: Pairs | None = None
    """The pairs that come first and in this order, if they are listed at all. No tail hides them."""

    def places(self, pairs: Pairs) -> Array:
        """As `Listing.places`. Those of the trail are negative."""
        places = self.listing.places(pairs, self.reranking.order.positions if self.reranking else None)
        if self.trail is None:
            return places
        trail = self.listing.queue.keys(self.trail.genes, self.trail.terms).unique()
        in_trail = trail.get_indexer(self.listing.queue.keys(pairs.genes, pairs.terms))
        return np.where(in_trail >= 0, in_trail - len(trail), places)

    def directions(self, pairs: Pairs) -> list[str]:
        """As `Reranking.direction`, but a pair of the trail keeps its place, and so has not moved down."""
        if self.reranking is None:
            return [""] * len(pairs.rows)
        directions = map(self.reranking.direction, pairs.rows)
        is_in_trail = self.places(pairs) < 0
        return ["" if is_kept and way == "down" else way for way, is_kept in zip(directions, is_in_trail, strict=True)]

    def given(self, decided: Decided) -> Listed:
        """As `Listing.given`. A row leaves the tail if decisions lift it among the rows in front."""
        queue = self.listing.queue
        is_lifted = np.zeros(len(queue.pairs), bool)
        if self.reranking:
            is_lifted |= self.reranking.order.is_in_front
        if self.trail is not None:
            is_lifted[self.trail.rows[self.trail.rows != NO_ROW]] = True
        return self.listing.given(decided, is_lifted, self.places)
