"""The multi-layered classifier of Yi and Jung (2011), and PoGO, its flat rival. Both read features alone."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numba import njit
from scipy import sparse

from gofunc.common.arrays import Array, Matrix, as_csr, chunks, column_sizes, entry_rows, row_sizes, with_data
from gofunc.common.caching import once_per_object
from gofunc.common.errors import InputError
from gofunc.common.work import Progress, map_in_threads, portion
from gofunc.data.dataset import Problem
from gofunc.models.base import Model, Scorer, setting
from gofunc.models.hierarchy import parents_held, raise_ancestors
from gofunc.models.linear import similar_terms
from gofunc.models.solver import LANES, Solver, logistic, product, squared_hinge_loss, with_intercept

Base = Callable[[Matrix], Array]
"""From proteins' features to each term's log-odds or margin. Positive means yes."""


@njit(cache=True, nogil=True)
def _from_the_root(scores: Array, starts: Array, parents: Array, multiply: bool) -> None:
    """Limit each term by its weakest parent: as a factor for probabilities, as a ceiling for log-odds."""
    for own in scores:
        for term in range(len(own)):
            if starts[term] < starts[term + 1]:
                weakest = own[parents[starts[term]]]
                for entry in range(starts[term] + 1, starts[term + 1]):
                    weakest = min(weakest, own[parents[entry]])
                own[term] = own[term] * weakest if multiply else min(own[term], weakest)


def _down(scores: Array, parents: Matrix, *, multiply: bool) -> Array:
    _from_the_root(scores, parents.indptr, parents.indices, multiply)
    return scores


def _features(problem: Problem, model: Model) -> list[Matrix]:
    data = problem.dataset
    found = [problem.binary(name) for name in data.sets if name != "properties"]
    if "properties" in data.sets and "properties" in model.feature_sets:
        found.append(as_csr(data.sets["properties"].standardised()))
    if not found:
        found = [stand_in.matrix for stand_in in data.stand_in_features]
    if not any(matrix.nnz for matrix in found):
        raise InputError(
            f"The model {model.name} needs protein features. Add InterPro domains or BLAST hits (--features)."
        )
    return [matrix.astype(np.float32) for matrix in found]


@dataclass(frozen=True, kw_only=True)
class _Stacked(Model):
    """A base model for each feature set, and a naive Bayes over their yes or no for each term."""

    needs_features: ClassVar[bool] = True

    prior: str = setting("once", "Count the prior once, or once a set as the paper does", choices=("once", "each"))

    @abstractmethod
    def _base(self, problem: Problem, x: Matrix, genes: Array, seed: int, progress: Progress) -> Base:
        """Fit one feature set's base model on some genes."""

    @abstractmethod
    def _eligible(self, problem: Problem, genes: Array) -> Array:
        """Gene × term: whether the gene is an example, positive or negative, for the term."""

    def _meta(self, problem: Problem, sets: list[Matrix], seed: int, progress: Progress) -> Scorer:
        """Each half of the training proteins labels the other half. The scorer gives the meta layer's log-odds."""
        order = np.random.default_rng(seed).permutation(problem.annotated)
        halves = np.sort(order[::2]), np.sort(order[1::2])
        said_yes = np.zeros((len(sets), 2, problem.width))  # by set, truth and term
        examples, bases = np.zeros((2, problem.width)), []
        for number, x in enumerate(sets):
            part = portion(progress, number / len(sets), (number + 1) / len(sets))
            for half, (train, test) in enumerate((halves, halves[::-1])):
                base = self._base(problem, x, train, seed, portion(part, half / 4, (half + 1) / 4))
                for block in chunks(len(test), 512):
                    true, yes = problem.known[test[block]].toarray(), base(x[test[block]]) > 0
                    for truth, members in enumerate((self._eligible(problem, test[block]) & ~true, true)):
                        said_yes[number, truth] += (members & yes).sum(axis=0, dtype=np.int32)
                        examples[truth] += members.sum(axis=0, dtype=np.int32) if number == 0 else 0
            bases.append(self._base(problem, x, problem.annotated, seed, portion(part, 0.5, 1)))
        prior = np.log((examples[1] + 1) / (examples[0] + 1)) * (len(sets) if self.prior == "each" else 1)
        chance = (said_yes + 1) / (examples + 2)
        if_yes = np.log(chance[:, 1] / chance[:, 0]).astype(np.float32)
        if_no = np.log((1 - chance[:, 1]) / (1 - chance[:, 0])).astype(np.float32)

        def log_odds(genes: Array) -> Array:
            votes = zip(bases, sets, if_yes, if_no, strict=True)
            return prior.astype(np.float32) + sum(np.where(base(x[genes]) > 0, y, n) for base, x, y, n in votes)

        return log_odds


@dataclass(frozen=True, kw_only=True)
class Layered(_Stacked):
    name: ClassVar[str] = "layered"
    title: ClassVar[str] = "Multi-layered classifier"
    advice: ClassVar[str] = "The second paper's model; pick it to predict from features alone, along the GO graph."
    cost: ClassVar[tuple[float, float]] = (3, 0.15)
    feature_sets: ClassVar[tuple[str, ...]] = ("interpro", "blast", "structure")

    smoothing: float = setting(0.1, "Smoothing", low=0.001, high=100.0)

    @staticmethod
    @once_per_object
    def _examples(problem: Problem) -> Matrix:
        """Gene × term where the gene has all the term's parents. Under the root, every annotated gene has."""

        def build() -> Matrix:
            held = parents_held(problem.known, problem.parents)
            top = sparse.csr_array((row_sizes(problem.parents) == 0)[None, :])
            return as_csr(
                with_data(held, held.data == 1) + sparse.csr_array((row_sizes(problem.known) > 0)[:, None]) @ top
            )

        return build()

    def _eligible(self, problem: Problem, genes: Array) -> Array:
        return self._examples(problem)[genes].toarray()

    def _conditional(self, problem: Problem, x: Matrix, genes: Array, progress: Progress) -> Base:
        """Log-odds of each term, given its parents and the features that the protein has."""
        seen = np.flatnonzero(column_sizes(x[genes]))
        by_feature, alpha = as_csr(x[genes][:, seen].T), np.float32(self.smoothing)
        true, examples = problem.known[genes].tocsc(), self._examples(problem)[genes].tocsc()
        positives, eligible = np.diff(true.indptr), np.diff(examples.indptr)
        weights = np.empty((len(seen) + 1, problem.width), np.float32)
        weights[-1] = np.log((positives + 1) / (eligible - positives + 1))
        # Smoothing draws both classes towards the feature's share among the examples, so a rare term gains nothing
        # from a feature that none of its examples has.
        for start in range(0, problem.width, 4 * LANES):
            span = slice(start, start + 4 * LANES)
            yes, total = (product(by_feature, m[:, span].toarray(order="C")) for m in (true, examples))
            base_rate = ((positives[span] + 1) / (eligible[span] + 2)).astype(np.float32)
            weights[:-1, span] = np.log((yes / base_rate + alpha) / ((total - yes) / (1 - base_rate) + alpha))
            progress(start / problem.width, "fitting feature sets")
        return lambda features: product(with_intercept(features[:, seen]), weights)

    def _base(self, problem: Problem, x: Matrix, genes: Array, seed: int, progress: Progress) -> Base:
        conditional = self._conditional(problem, x, genes, progress)
        return lambda features: _down(conditional(features), problem.parents, multiply=False)

    def fit(self, problem: Problem, *, p: float, seed: int, progress: Progress) -> Scorer:
        sets = _features(problem, self)
        if len(sets) == 1:
            conditional = self._conditional(problem, sets[0], problem.annotated, progress)
            return lambda genes: _down(logistic(conditional(sets[0][genes])), problem.parents, multiply=True)
        log_odds = self._meta(problem, sets, seed, progress)
        return lambda genes: _down(logistic(log_odds(genes)), problem.parents, multiply=True)


@dataclass(frozen=True, kw_only=True)
class Pogo(_Stacked):
    name: ClassVar[str] = "pogo"
    title: ClassVar[str] = "PoGO"
    advice: ClassVar[str] = "The second paper's flat rival; pick it for common terms, or to use sequence properties."
    cost: ClassVar[tuple[float, float]] = (8, 0.1)

    min_genes: int = setting(20, "Fewest genes that a term needs", low=1, high=1000)
    negatives: int = setting(4, "Negatives kept for each positive", low=1, high=100)

    def _eligible(self, problem: Problem, genes: Array) -> Array:
        return np.ones((len(genes), problem.width), bool)

    def _base(self, problem: Problem, x: Matrix, genes: Array, seed: int, progress: Progress) -> Base:
        seen = np.flatnonzero(column_sizes(x[genes]))
        train, by_term = with_intercept(x[genes][:, seen]), as_csr(problem.known[genes].T)
        support, draw = row_sizes(by_term), np.random.default_rng(seed).permutation(len(genes))
        weights = np.zeros((len(seen) + 1, problem.width), np.float32)

        def fit(terms: Array) -> None:
            positive = np.zeros((len(genes), len(terms)), bool)
            positive[by_term[terms].indices, entry_rows(by_term[terms])] = True
            # Each term keeps the first of its negatives in one random order, so a batch shares most of its rows.
            kept = positive.copy()
            kept[draw] |= np.cumsum(~positive[draw], axis=0) <= self.negatives * np.maximum(support[terms], 1)
            rows = np.flatnonzero(kept.any(axis=1))
            used = np.union1d(np.flatnonzero(column_sizes(train[rows])), [len(seen)])
            solver = Solver(as_csr(train[rows][:, used]), squared_hinge_loss, free_intercept=False, tolerance=0.03)
            allowed, start = np.ones((len(used), len(terms)), bool), np.zeros(len(terms))
            weights[np.ix_(used, terms)] = solver.solve(positive[rows], kept[rows].astype(np.float32), allowed, start)

        list(map_in_threads(fit, similar_terms(support, LANES), progress, "fitting feature sets"))
        return lambda features: product(with_intercept(features[:, seen]), weights)

    def fit(self, problem: Problem, *, p: float, seed: int, progress: Progress) -> Scorer:
        log_odds = self._meta(problem, _features(problem, self), seed, progress)
        return lambda genes: raise_ancestors(logistic(log_odds(genes)), problem.parents)
