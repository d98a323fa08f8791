"""A decision tree or a random forest for every term.

Features are binary and sparse, so a split moves a few rows to the "has it" side. Only those rows are counted
again; the other side's counts follow by subtraction, and the root's are shared by all terms. Queries travel down
each tree as it grows, so no tree is stored.
"""

from dataclasses import dataclass
from statistics import NormalDist
from typing import ClassVar

import numpy as np
from numba import njit

from gofunc.common.arrays import Array, Matrix, as_csr, chunks, row_of
from gofunc.common.work import Progress, map_in_threads
from gofunc.models.base import setting
from gofunc.models.perturbation import Classifier, Design, Predictor

Sparse = tuple[Array, Array]
_LEVELS = np.iinfo(np.uint16).max


@njit(cache=True, nogil=True)
def _best_split(
    open_: Array, count: int, have: Array, yes: Array, size: int, positives: int, leaf: int, tries: int, xlogx: Array
) -> tuple[int, int]:
    """The best feature by entropy among `tries` at random (or all), and how many features still split the node."""
    best, least, at = -1, xlogx[size] - xlogx[positives] - xlogx[size - positives] - 1e-9, 0
    while at < count and (at < tries or best < 0):
        if tries < count:
            other = at + int(np.random.random() * (count - at))
            open_[at], open_[other] = open_[other], open_[at]
        feature = open_[at]
        n, k = have[feature], yes[feature]
        if n < leaf or size - n < leaf:  # it stays useless further down, as counts only fall
            count -= 1
            open_[at] = open_[count]
            continue
        rest, missed = size - n, positives - k
        entropy = xlogx[n] - xlogx[k] - xlogx[n - k] + xlogx[rest] - xlogx[missed] - xlogx[rest - missed]
        if entropy < least:
            best, least = feature, entropy
        at += 1
    return best, count


@njit(cache=True, nogil=True)
def _expected_errors(size: float, positives: float, z: float) -> float:
    """C4.5's pessimistic estimate: the upper confidence limit of a leaf's errors."""
    rate = min((min(positives, size - positives) + 0.5) / size, 1.0)
    spread = z * np.sqrt(rate * (1 - rate) / size + z * z / (4 * size * size))
    return size * (rate + z * z / (2 * size) + spread) / (1 + z * z / size)


@njit(cache=True, nogil=True)
def _grow(
    rows: Sparse,
    columns: Sparse,
    query_columns: Sparse,
    weight: Array,
    totals: Array,
    positive_rows: Array,
    hidden: Array,
    rules: tuple[int, int, float, int],
    xlogx: Array,
    votes: Array,
) -> None:
    """Grow one tree on rows of the given weights, and add each query's leaf share to `votes`."""
    leaf, tries, z, seed = rules
    np.random.seed(seed)
    capacity = 2 * len(weight) + 2
    size, positives = np.zeros(capacity, np.int32), np.zeros(capacity, np.int32)
    child, made_by = np.zeros(capacity, np.int32), np.zeros(capacity, np.int32)  # has-side; the other is next to it
    pending = np.zeros(capacity, np.int32)
    # A row or query is marked with the has-side that it last entered. `end` is where that side's other rows end up.
    place, query_place, end = np.zeros(len(weight), np.int32), np.zeros(len(votes), np.int32), np.zeros_like(child)
    label, usable = np.zeros(len(weight), np.int32), np.ones(len(totals), np.bool_)
    have, yes, open_ = totals.copy(), np.zeros_like(totals), np.empty_like(totals)
    for feature in hidden:
        usable[feature] = False
    size[0], count = weight.sum(), 0
    for row in positive_rows:
        label[row] = weight[row]
        positives[0] += weight[row]
        for feature in rows[1][rows[0][row] : rows[0][row + 1]]:
            yes[feature] += weight[row]
    for feature in range(len(totals)):
        if usable[feature] and have[feature]:
            open_[count] = feature
            count += 1
    nodes, waiting = 1, 1
    while waiting:
        waiting -= 1
        side = node = pending[waiting]
        if side:
            have[:], yes[:], count = 0, 0, 0
            for row in columns[1][columns[0][made_by[side]] : columns[0][made_by[side] + 1]]:
                if place[row] == side:
                    for feature in rows[1][rows[0][row] : rows[0][row + 1]]:
                        if not have[feature] and usable[feature]:
                            open_[count] = feature
                            count += 1
                        have[feature] += weight[row]
                        yes[feature] += label[row]
        while 0 < positives[node] < size[node]:
            split, count = _best_split(open_, count, have, yes, size[node], positives[node], leaf, tries, xlogx)
            if split < 0:
                break
            child[node], made_by[nodes], end[nodes] = nodes, split, nodes
            size[nodes], positives[nodes] = have[split], yes[split]
            size[nodes + 1], positives[nodes + 1] = size[node] - have[split], positives[node] - yes[split]
            goes_on = 0 < positives[nodes + 1] < size[nodes + 1]
            for row in columns[1][columns[0][split] : columns[0][split + 1]]:
                if place[row] == side and weight[row]:
                    place[row] = nodes
                    if goes_on:
                        for feature in rows[1][rows[0][row] : rows[0][row + 1]]:
                            have[feature] -= weight[row]
                            yes[feature] -= label[row]
            for query in query_columns[1][query_columns[0][split] : query_columns[0][split + 1]]:
                if query_place[query] == side:
                    query_place[query] = nodes
            if 0 < positives[nodes] < size[nodes]:
                pending[waiting] = nodes
                waiting += 1
            node, nodes = nodes + 1, nodes + 2
        end[side] = node

    share, errors, pruned = np.empty(nodes), np.empty(nodes), np.zeros(nodes, np.bool_)
    for node in range(nodes - 1, -1, -1):
        share[node] = positives[node] / size[node]
        if z:
            errors[node] = _expected_errors(size[node], positives[node], z)
            if child[node]:
                below = errors[child[node]] + errors[child[node] + 1]
                pruned[node], errors[node] = errors[node] <= below, min(errors[node], below)
    for node in range(nodes):
        if pruned[node] and child[node]:
            for below_node in range(child[node], child[node] + 2):
                pruned[below_node], share[below_node] = True, share[node]
    for query in range(len(votes)):
        votes[query] += share[end[query_place[query]]]


def _parts(matrix: Matrix) -> Sparse:
    return matrix.indptr, matrix.indices


def _grow_all(
    design: Design, weights: Array, rules: tuple[int, int, float], seed: int, progress: Progress
) -> Predictor:
    """One tree for each term and each row of `weights`."""
    columns, by_term = as_csr(design.train.T), as_csr(design.labels.T)
    matrices = _parts(design.train), _parts(columns), _parts(as_csr(design.queries.T))
    totals = np.ascontiguousarray((columns.astype(np.int32) @ weights.T).T)
    counts = np.arange(design.train.shape[0] + 1)
    xlogx = counts * np.log(np.maximum(counts, 1))
    seeds = np.random.default_rng(seed).integers(2**31, size=(by_term.shape[0], len(weights))).tolist()
    scores = np.empty((by_term.shape[0], design.queries.shape[0]), np.uint16)  # half the memory of float32

    def fit(terms: Array) -> None:
        for term in terms:
            votes, task = np.zeros(scores.shape[1], np.float32), (row_of(by_term, term), row_of(design.lineage, term))
            for weight, total, own_seed in zip(weights, totals, seeds[term], strict=True):
                _grow(*matrices, weight, total, *task, (*rules, own_seed), xlogx, votes)
            scores[term] = np.rint(votes * (_LEVELS / len(weights)))

    list(map_in_threads(fit, chunks(len(scores), 8), progress, "growing trees"))
    return lambda queries: (scores[:, queries] / np.float32(_LEVELS)).T


@dataclass(frozen=True, kw_only=True)
class Tree(Classifier):
    name: ClassVar[str] = "tree"
    title: ClassVar[str] = "Decision tree"
    advice: ClassVar[str] = "The paper's J48; pick it for a few firm rules of the kind 'has this term, so has that'."
    cost: ClassVar[tuple[float, float]] = (1, 1.3)

    min_leaf: int = setting(2, "Fewest genes in a leaf", low=1, high=100)
    confidence: float = setting(0.25, "Pruning confidence (0.5 prunes nothing)", low=0.01, high=0.5)

    def learn(self, design: Design, *, seed: int, progress: Progress) -> Predictor:
        rules = self.min_leaf, design.train.shape[1], NormalDist().inv_cdf(1 - self.confidence)
        return _grow_all(design, np.ones((1, design.train.shape[0]), np.int32), rules, seed, progress)


@dataclass(frozen=True, kw_only=True)
class Forest(Classifier):
    name: ClassVar[str] = "forest"
    title: ClassVar[str] = "Random forest"
    advice: ClassVar[str] = "Steadier than one tree, and several times slower; pick it when you can wait."
    cost: ClassVar[tuple[float, float]] = (2, 12)

    trees: int = setting(10, "Trees", low=1, high=200)

    def learn(self, design: Design, *, seed: int, progress: Progress) -> Predictor:
        genes, features = design.train.shape
        samples = np.random.default_rng([seed, 1]).multinomial(genes, np.full(genes, 1 / genes), self.trees)
        return _grow_all(design, samples.astype(np.int32), (1, max(1, int(features**0.5)), 0.0), seed, progress)
