"""The pairs that a curator works through, in the run's own order."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gofunc.common.arrays import Array
from gofunc.common.caching import once_per_object
from gofunc.curation.filters import Filters, Order, Sieve
from gofunc.curation.queue import FEWEST_BEFORE_TAIL, NO_ROW, Decided, Pairs, Queue
from gofunc.curation.states import State


class Listed(NamedTuple):
    pairs: Pairs
    states: Array
    """The `State` of each."""
    places: Array
    """What the pairs are sorted by."""
    in_tail: int
    """How many more the tail holds, if it is left out."""


@once_per_object
def chain_order(queue: Queue) -> Array:
    """Each row's position when chains come best first and stay together. One more at the end is for `NO_ROW`."""
    rows = np.lexsort((queue.pairs["best"].to_numpy(), queue.is_doubtful))
    return np.append(np.argsort(rows), len(rows))


def _by_best_row(groups: Array, count: int, queue: Queue) -> Array:
    """The position of each of `count` genes or terms, when they are sorted by their best rows."""
    order = chain_order(queue)
    first = np.full(count, order[NO_ROW])
    np.minimum.at(first, groups, order[:-1])
    return np.argsort(np.argsort(first, kind="stable"))


@dataclass(frozen=True, eq=False)
class Listing:
    """A queue under some filters. Keep one for as long as they stay the same."""

    queue: Queue
    filters: Filters

    @property
    @once_per_object
    def _sieve(self) -> Sieve:
        return self.filters.sieve(self.queue)

    @property
    @once_per_object
    def _group_order(self) -> Array:
        pairs = self.queue.every_pair
        release = self.queue.release
        if self.filters.order == Order.GENE:
            return _by_best_row(pairs.genes, len(release.ids), self.queue)
        return _by_best_row(pairs.terms, len(release.ontology), self.queue)

    def places(self, pairs: Pairs, positions: Array | None = None) -> Array:
        """A number of its own for each of any pairs, which sorts them as this listing does.

        In a group, the pairs that the run did not suggest come last. The numbers are small enough for JavaScript.
        `positions` puts the rows in another order than that of `chain_order`.
        """
        positions = chain_order(self.queue) if positions is None else positions
        gene_count = len(self.queue.release.ids)
        term_count = len(self.queue.release.ontology)
        group = np.where(self._sieve.is_first[pairs.terms], 0, gene_count + term_count).astype(np.int64)
        if self.filters.order != Order.RANK:
            group += self._group_order[pairs.genes if self.filters.order == Order.GENE else pairs.terms]
        among_unsuggested = np.where(pairs.rows == NO_ROW, pairs.genes.astype(np.int64) * term_count + pairs.terms, 0)
        group_size = len(self.queue.pairs) + gene_count * term_count
        return group * group_size + positions[pairs.rows] + among_unsuggested

    def _folded(self, rows: Array) -> Array:
        """One of the rows for each chain: its head, or else its best. A term that was asked for by name stays too."""
        heads = self.queue.pairs["head"].to_numpy()[rows]
        heads_first = np.argsort(heads != rows, kind="stable")
        _, first_of_chain = np.unique(heads[heads_first], return_index=True)
        is_shown = self._sieve.is_spelt_out[self.queue.every_pair.terms[rows]]
        is_shown[heads_first[first_of_chain]] = True
        return rows[is_shown]

    @property
    @once_per_object
    def _suggested(self) -> Pairs:
        every_pair = self.queue.every_pair
        passes = self._sieve.passes(every_pair)
        if self.filters.doubtful is not None:
            passes &= self.queue.is_doubtful == self.filters.doubtful
        rows = np.flatnonzero(passes)
        pairs = every_pair.take(self._folded(rows) if self.filters.fold else rows)
        return pairs.take(np.argsort(self.places(pairs)))

    @property
    @once_per_object
    def _is_tail(self) -> Array:
        """A mask over `_suggested`. It takes no notice of decisions, or the queue would never end."""
        pairs = self._suggested
        best_first = np.argsort(chain_order(self.queue)[pairs.rows])
        is_tail = self.queue.is_weak[pairs.rows] & ~self._sieve.is_first[pairs.terms]
        is_tail[best_first[:FEWEST_BEFORE_TAIL]] = False
        return is_tail

    def given(
        self, decided: Decided, is_lifted: Array | None = None, placing: Callable[[Pairs], Array] | None = None
    ) -> Listed:
        """List the pairs.

        Parameters
        ----------
        decided
            The decisions so far.
        is_lifted
            A mask of the queue's rows that the tail does not hide.
        placing
            What to sort by, in place of `places`.

        Returns
        -------
        Listed
            A decided pair is there in its own right: no chain or tail hides it, and the run need not have offered it.
        """
        wanted = self.filters.state
        states = decided.row_states[self._suggested.rows]
        is_open = (states == State.UNDECIDED) | (states == State.RETIRED)
        is_wanted = is_open if wanted is None else is_open & (states == wanted)
        is_hidden = is_wanted & self._is_tail & (not self.filters.tail)
        if is_lifted is not None:
            is_hidden &= ~is_lifted[self._suggested.rows]
        is_offered = is_wanted & ~is_hidden

        is_shown = self._sieve.passes(decided.pairs)
        if wanted is not None:
            is_shown &= decided.states == wanted
        if self.filters.doubtful:
            is_shown &= np.append(self.queue.is_doubtful, False)[decided.pairs.rows]

        pairs = self._suggested.take(is_offered).followed_by(decided.pairs.take(is_shown))
        states = np.concatenate([states[is_offered], decided.states[is_shown]])
        places = (placing or self.places)(pairs)
        in_order = np.argsort(places, kind="stable")
        return Listed(pairs.take(in_order), states[in_order], places[in_order], int(is_hidden.sum()))
