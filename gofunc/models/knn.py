"""Exact k nearest neighbours for every term at once.

For a query q, a training row r and a term t that q lacks, the Hamming distance outside t's lineage L is

    |q − L| + |r − L| − 2 (|q ∩ r| − |q ∩ r ∩ L|).

The first part is the same for every r, so it is dropped. The second is a table, made once. The third is made
once a query. The last is small, as q holds only ancestors of t, and is counted only for rows within reach.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numba import njit

from gofunc.common.arrays import Array, chunks, distinct_rows, entry_rows, incidence, row_sizes, tidy
from gofunc.common.work import Progress
from gofunc.models.base import setting
from gofunc.models.perturbation import Classifier, Design, Predictor

_SCAN = 128


@njit(cache=True, nogil=True, inline="always")
def _held(bits: Array, row: int, columns: Array, count: int) -> int:
    found = 0
    for i in range(count):
        found += (bits[row, columns[i] >> 3] >> (columns[i] & 7)) & 1
    return found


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
def _vote(
    k: int,
    queries: tuple[Array, Array],
    by_column: tuple[Array, Array],
    closure: tuple[Array, Array],
    labels: tuple[Array, Array, Array],
    positives: tuple[Array, Array, Array],
    size: Array,
    copies: Array,
    outside: Array,
    bits: Array,
) -> Array:
    terms, rows = outside.shape
    scores = np.zeros((len(queries[0]) - 1, terms), np.float32)
    twice_shared = np.empty(rows, np.int16)
    state = np.empty(terms, np.int8)  # 0: no positive row in reach yet, 1: scored, 2: the query has it
    ancestors, found, distances = np.empty(terms, np.int32), np.empty(rows, np.int32), np.empty(rows, np.int32)
    nearest, votes = np.empty(k, np.int32), np.zeros(rows, np.int32)
    for query in range(len(scores)):
        twice_shared[:], state[:] = 0, 0
        for column in queries[1][queries[0][query] : queries[0][query + 1]]:
            if column < terms:
                state[column] = 2
            for row in by_column[1][by_column[0][column] : by_column[0][column + 1]]:
                twice_shared[row] += 2
        nearest[:] = 1 << 30
        for row in range(rows):
            _admit(nearest, size[row] - twice_shared[row], copies[row])
        # Leaving a lineage out moves the k nearest rows by at most the number of the query's terms in it.
        reach, most = nearest[k - 1], 0
        for term in range(terms):
            if state[term] != 2:
                count = 0
                for column in closure[1][closure[0][term] : closure[0][term + 1]]:
                    count += state[column] == 2
                most = max(most, count)
        for positive in range(rows):
            for entry in range(labels[0][positive], labels[0][positive + 1]):
                least = labels[2][entry] - twice_shared[positive]
                if least > reach + most:
                    break
                term = labels[1][entry]
                if state[term]:
                    continue
                count = 0
                for column in closure[1][closure[0][term] : closure[0][term + 1]]:
                    if state[column] == 2:
                        ancestors[count] = column
                        count += 1
                if least > reach + count or least + 2 * _held(bits, positive, ancestors, count) > reach + count:
                    continue
                state[term], nearest[:], seen = 1, reach + count, 0
                own = outside[term]
                for start in range(0, rows, _SCAN):
                    left, right = own[start : start + _SCAN], twice_shared[start : start + _SCAN]
                    lowest = np.int16(32767)
                    for i in range(len(left)):
                        lowest = min(lowest, np.int16(left[i] - right[i]))
                    if lowest > nearest[k - 1]:
                        continue
                    for i in range(len(left)):
                        if left[i] - right[i] <= nearest[k - 1]:
                            distance = left[i] - right[i] + 2 * _held(bits, start + i, ancestors, count)
                            if distance <= nearest[k - 1]:
                                found[seen], distances[seen] = start + i, distance
                                seen += 1
                                _admit(nearest, distance, copies[start + i])
                voters, yes = 0, 0
                for i in range(seen):
                    if distances[i] <= nearest[k - 1]:
                        voters += copies[found[i]]
                        votes[found[i]] = 1
                for i in range(positives[0][term], positives[0][term + 1]):
                    yes += votes[positives[1][i]] * positives[2][i]
                for i in range(seen):
                    votes[found[i]] = 0
                scores[query, term] = yes / voters
    return scores


@dataclass(frozen=True, kw_only=True)
class NearestNeighbours(Classifier):
    name: ClassVar[str] = "knn"
    title: ClassVar[str] = "Nearest neighbours"
    advice: ClassVar[str] = "The first paper's best classifier; pick it to reproduce that paper."
    cost: ClassVar[tuple[float, float]] = (2, 2)

    k: int = setting(3, "Neighbours", low=1, high=50)

    def learn(self, design: Design, *, seed: int, progress: Progress) -> Predictor:
        first, group = distinct_rows(design.train)
        rows, terms = tidy(design.train[first]), design.labels.shape[1]
        size, copies = row_sizes(rows), np.bincount(group).astype(np.int32)
        members = incidence(group, np.arange(len(group)), (len(first), len(group))).astype(np.int32)
        labels = tidy(members @ design.labels)
        own_terms, by_column, positives = rows[:, :terms].astype(np.int16), tidy(rows.T), tidy(labels.T)
        outside, bits = np.empty((terms, len(first)), np.int16), np.empty((len(first), (terms + 7) // 8), np.uint8)
        for part in chunks(len(first), 2048):
            span = slice(part[0], part[-1] + 1)
            dense = own_terms[span].toarray()
            outside[:, span] = size[span] - design.lineage.astype(np.int16) @ np.ascontiguousarray(dense.T)
            bits[span] = np.packbits(dense, axis=1, bitorder="little")
            progress(span.stop / len(first), "indexing genes")
        # Each row's labels, nearest first, so that the search can stop early.
        owner = entry_rows(labels)
        floor = outside[labels.indices, owner]
        order = np.argsort((owner.astype(np.int64) << 16) + floor)
        arguments = (
            (by_column.indptr, by_column.indices),
            (design.closure.indptr, design.closure.indices),
            (labels.indptr, labels.indices[order], floor[order]),
            (positives.indptr, positives.indices, positives.data),
            *(size, copies, outside, bits),
        )

        def predict(queries: Array) -> Array:
            chosen = tidy(design.queries[queries])
            return _vote(min(self.k, len(group)), (chosen.indptr, chosen.indices), *arguments)

        return predict
