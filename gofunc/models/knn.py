"""Exact k nearest neighbours for every term at once.

For a query q, a training row r and a term t that q lacks, the Hamming distance outside t's lineage L is

    |q − L| + |r − L| − 2 (|q ∩ r| − |q ∩ r ∩ L|).

The first part is the same for every r, so it is dropped. The second is a table, made once. The third is made
once a query. The last is small, as q holds only ancestors of t, and is counted only for terms that
have a positive row within reach.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numba import njit

from gofunc.common.arrays import Array, as_csr, chunks, distinct_rows, entry_rows, incidence, row_sizes
from gofunc.common.work import Progress
from gofunc.models.base import setting
from gofunc.models.perturbation import Classifier, Design, Predictor

_SCAN = 256
_UNSEEN, _DONE = 1 << 30, -(1 << 30)


@njit(cache=True, nogil=True, inline="always")
def _admit(nearest: Array, distance: int, copies: int) -> None:
    """Keep the k least distances, in order."""
    for _ in range(min(copies, len(nearest))):
        at = len(nearest) - 1
        if distance >= nearest[at]:
            return
        while at > 0 and nearest[at - 1] > distance:
            nearest[at] = nearest[at - 1]
            at -= 1
        nearest[at] = distance


@njit(cache=True, nogil=True)
def _measure(
    base: Array, shared: Array, holds: Array, ancestors: Array, copies: Array, nearest: Array, out: Array
) -> int:
    """Fill `out` with one term's distances and `nearest` with the k least. Returns how many rows are that near."""
    for row in range(len(out)):
        out[row] = base[row] - shared[row]
    for ancestor in ancestors:
        column = holds[ancestor]
        for row in range(len(out)):
            out[row] += column[row]
    for start in range(0, len(out), _SCAN):
        part, lowest = out[start : start + _SCAN], np.int16(32767)
        for i in range(len(part)):
            lowest = min(lowest, part[i])
        if lowest < nearest[-1]:
            for i in range(len(part)):
                if part[i] < nearest[-1]:
                    _admit(nearest, part[i], copies[start + i])
    voters, limit = np.int32(0), np.int16(nearest[-1])
    for row in range(len(out)):
        voters = np.int32(voters + np.int32(out[row] <= limit) * copies[row])
    return int(voters)


@njit(cache=True, nogil=True)
def _vote(
    k: int,
    queries: tuple[Array, Array],
    by_column: tuple[Array, Array],
    below: tuple[Array, Array],
    labels: tuple[Array, Array, Array],
    positives: tuple[Array, Array, Array],
    size: Array,
    copies: Array,
    outside: Array,
    holds: Array,
    depth: int,
) -> Array:
    """`holds` (term × row) and `shared` are doubled, as they are in the distance."""
    terms, rows = outside.shape
    scores = np.zeros((len(queries[0]) - 1, terms), np.float32)
    shared, distances = np.empty(rows, np.int16), np.empty(rows, np.int16)
    ancestors, count = np.empty((terms, depth), np.int32), np.empty(terms, np.int32)
    bound, nearest, close = np.empty(terms, np.int32), np.empty(k, np.int32), np.empty(k, np.int32)
    for query in range(len(scores)):
        shared[:], count[:], bound[:] = 0, 0, _UNSEEN
        for column in queries[1][queries[0][query] : queries[0][query + 1]]:
            for row in by_column[1][by_column[0][column] : by_column[0][column + 1]]:
                shared[row] += 2
            if column < terms:
                bound[column] = _DONE
                for term in below[1][below[0][column] : below[0][column + 1]]:
                    ancestors[term, count[term]] = column
                    count[term] += 1
        nearest[:], chosen, covered = _UNSEEN, 0, 0
        for row in range(rows):
            _admit(nearest, size[row] - shared[row], copies[row])
        reach = nearest[-1]
        for row in range(rows):
            if covered < k and size[row] - shared[row] <= reach:
                close[chosen], chosen, covered = row, chosen + 1, covered + copies[row]
        # These k rows bound every term's k-th distance, and a lineage moves them by at most its terms in the query.
        widest = reach + count.max()
        for positive in range(rows):
            for entry in range(labels[0][positive], labels[0][positive + 1]):
                distance, term = labels[2][entry] - shared[positive], labels[1][entry]
                if distance > widest:
                    break
                if distance > min(bound[term], reach + count[term]):
                    continue
                if bound[term] == _UNSEEN:
                    bound[term] = _DONE
                    for i in range(chosen):
                        theirs = outside[term, close[i]] - shared[close[i]]
                        for j in range(count[term]):
                            theirs += holds[ancestors[term, j], close[i]]
                        bound[term] = max(bound[term], theirs)
                for j in range(count[term]):
                    distance += holds[ancestors[term, j], positive]
                if distance > bound[term]:
                    continue
                nearest[:], bound[term], yes = bound[term], _DONE, 0
                voters = _measure(
                    outside[term], shared, holds, ancestors[term, : count[term]], copies, nearest, distances
                )
                for i in range(positives[0][term], positives[0][term + 1]):
                    yes += positives[2][i] * (distances[positives[1][i]] <= nearest[-1])
                scores[query, term] = yes / voters
    return scores


@dataclass(frozen=True, kw_only=True)
class NearestNeighbours(Classifier):
    name: ClassVar[str] = "knn"
    title: ClassVar[str] = "Nearest neighbours"
    advice: ClassVar[str] = "The first paper's best classifier; pick it to reproduce that paper."
    cost: ClassVar[tuple[float, float]] = (2, 1.9)

    k: int = setting(3, "Neighbours", low=1, high=50)

    def learn(self, design: Design, *, seed: int, progress: Progress) -> Predictor:
        first, group = distinct_rows(design.train)
        rows, terms = as_csr(design.train[first]), design.labels.shape[1]
        size, copies = row_sizes(rows), np.bincount(group).astype(np.int32)
        members = incidence(group, np.arange(len(group)), (len(first), len(group))).astype(np.int32)
        labels = as_csr(members @ design.labels)
        own_terms, by_column, positives = rows[:, :terms].astype(np.int16), as_csr(rows.T), as_csr(labels.T)
        outside, holds = np.empty((terms, len(first)), np.int16), np.empty((terms, len(first)), np.int8)
        below = as_csr(design.closure.T)
        for part in chunks(len(first), 2048):
            span = slice(part[0], part[-1] + 1)
            dense = own_terms[span].T.toarray(order="C")
            outside[:, span] = size[span] - design.lineage.astype(np.int16) @ dense
            holds[:, span] = 2 * dense
            progress(span.stop / len(first), "indexing genes")
        # Each row's labels, nearest first, so that the search can stop early.
        owner = entry_rows(labels)
        floor = outside[labels.indices, owner]
        order = np.argsort((owner.astype(np.int64) << 16) + floor)
        arguments = (
            (by_column.indptr, by_column.indices),
            (below.indptr, below.indices),
            (labels.indptr, labels.indices[order], floor[order]),
            (positives.indptr, positives.indices, positives.data),
            *(size, copies, outside, holds, int(row_sizes(design.closure).max())),
        )

        def predict(queries: Array) -> Array:
            chosen = as_csr(design.queries[queries])
            return _vote(min(self.k, len(group)), (chosen.indptr, chosen.indices), *arguments)

        return predict
