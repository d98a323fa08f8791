"""The multi-layered classifier of Yi and Jung (2011), and PoGO, its flat rival. Both read features alone."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy import sparse

from gofunc.common.arrays import Array, Matrix, as_csr, column_sizes, entry_rows, row_sizes, with_data
from gofunc.common.caching import once_per_object
from gofunc.common.compiled import Pattern, columns_of, kernel, pattern_of
from gofunc.common.work import Progress, run_in_threads
from gofunc.data.feature_kinds import FeatureKind
from gofunc.data.problem import Problem
from gofunc.models.base import Cost, Scorer, setting
from gofunc.models.hierarchy import parents_held, raise_ancestors
from gofunc.models.linear import similar_terms
from gofunc.models.solver import LANES, Solver, logistic, product, squared_hinge_loss, with_intercept
from gofunc.models.stacking import BaseModel, LinearBase, Stacked

TERMS_AT_A_TIME = 4 * LANES
"""Bounds the dense blocks of counts."""
SVM_TOLERANCE = 0.03
"""It is loose, as the meta layer reads only the sign of each margin."""
_STEP = "fitting feature sets"


@kernel
def _limit_by_parents(scores: Array, parents: Pattern, multiply: bool) -> None:
    """From the root down and in place, multiply each score by its weakest parent's, or else cap it there."""
    for gene_scores in scores:
        for term in range(len(gene_scores)):
            own_parents = columns_of(parents, term)
            if len(own_parents) == 0:
                continue
            weakest = gene_scores[own_parents[0]]
            for parent in own_parents[1:]:
                weakest = min(weakest, gene_scores[parent])
            if multiply:
                gene_scores[term] *= weakest
            else:
                gene_scores[term] = min(gene_scores[term], weakest)


def _unconditional(log_odds: Array, parents: Matrix) -> Array:
    """From each term's log-odds given its parents, to probabilities that keep the true path rule."""
    probabilities = logistic(log_odds)
    _limit_by_parents(probabilities, pattern_of(parents), True)
    return probabilities


@dataclass(frozen=True)
class _YesOnlyUnderYes:
    """A base model that says yes to a term only if it does to all the term's parents."""

    conditional: BaseModel
    parents: Matrix

    def __call__(self, features: Matrix) -> Array:
        log_odds = self.conditional(features)
        _limit_by_parents(log_odds, pattern_of(self.parents), False)
        return log_odds


@once_per_object
def _has_all_parents(problem: Problem) -> Matrix:
    """Gene × term where the gene has all the term's parents. Under the root, every annotated gene has."""
    share_held = parents_held(problem.known, problem.parents)
    is_annotated = sparse.csr_array((row_sizes(problem.known) > 0)[:, None])
    is_under_root = sparse.csr_array((row_sizes(problem.parents) == 0)[None, :])
    return as_csr(with_data(share_held, share_held.data == 1) + is_annotated @ is_under_root)


@dataclass(frozen=True, kw_only=True)
class Layered(Stacked):
    """A naive Bayes for each term and feature set, which learns only from the genes that have the term's parents."""

    name: ClassVar[str] = "layered"
    title: ClassVar[str] = "Multi-layered classifier"
    advice: ClassVar[str] = "The second paper's model; pick it to predict from features alone, along the GO graph."
    cost: ClassVar[Cost] = Cost(3, 0.15)

    smoothing: float = setting(0.1, "Smoothing", low=0.001, high=100.0)

    def uses(self, kind: FeatureKind) -> bool:
        return kind.is_telling_as_yes_or_no

    def columns_of(self, kind: FeatureKind, problem: Problem) -> Matrix:
        return kind.yes_or_no(problem)

    def fit(self, problem: Problem, *, p: float, seed: int, progress: Progress) -> Scorer:
        matrices = self.feature_matrices(problem)
        if len(matrices) > 1:
            log_odds = self.fit_meta_layer(problem, matrices, seed, progress)
            return lambda genes: _unconditional(log_odds(genes), problem.parents)
        features = matrices[0]
        conditional = self._fit_conditional(problem, features, problem.annotated, progress)
        return lambda genes: _unconditional(conditional(features[genes]), problem.parents)

    def is_example(self, problem: Problem, genes: Array) -> Array:
        return _has_all_parents(problem)[genes].toarray()

    def fit_base(self, problem: Problem, features: Matrix, genes: Array, seed: int, progress: Progress) -> BaseModel:
        return _YesOnlyUnderYes(self._fit_conditional(problem, features, genes, progress), problem.parents)

    def _fit_conditional(self, problem: Problem, features: Matrix, genes: Array, progress: Progress) -> LinearBase:
        """The log-odds of each term, given its parents and the features that the protein has."""
        features_seen = np.flatnonzero(column_sizes(features[genes]))
        genes_of_feature = as_csr(features[genes][:, features_seen].T)
        positives = problem.known[genes].tocsc()
        examples = _has_all_parents(problem)[genes].tocsc()
        positive_counts = np.diff(positives.indptr)
        example_counts = np.diff(examples.indptr)
        base_rates = ((positive_counts + 1) / (example_counts + 2)).astype(np.float32)
        smoothing = np.float32(self.smoothing)

        weights = np.empty((len(features_seen) + 1, problem.width), np.float32)
        weights[-1] = np.log((positive_counts + 1) / (example_counts - positive_counts + 1))
        for start in range(0, problem.width, TERMS_AT_A_TIME):
            terms = slice(start, start + TERMS_AT_A_TIME)
            in_positives = product(genes_of_feature, positives[:, terms].toarray(order="C"))
            in_negatives = product(genes_of_feature, examples[:, terms].toarray(order="C")) - in_positives
            # Smoothing draws both classes towards the feature's share among the examples, so a rare term gains nothing
            # from a feature that none of its examples has.
            if_positive = in_positives / base_rates[terms] + smoothing
            if_negative = in_negatives / (1 - base_rates[terms]) + smoothing
            weights[:-1, terms] = np.log(if_positive / if_negative)
            progress(start / problem.width, _STEP)
        return LinearBase(features_seen, weights)


class _UndersampledSvms:
    """A linear SVM for each term, on all its positives and some of its negatives."""

    def __init__(self, features: Matrix, known: Matrix, negatives_per_positive: int, seed: int) -> None:
        self._features = with_intercept(features)
        self._genes_of_term = as_csr(known.T)
        self._negatives_per_positive = negatives_per_positive
        self._shuffled_genes = np.random.default_rng(seed).permutation(known.shape[0])
        self.positive_counts = row_sizes(self._genes_of_term)
        self.weights = np.zeros((self._features.shape[1], known.shape[1]), np.float32)

    def _sample(self, is_positive: Array, terms: Array) -> Array:
        """Each term keeps the first of its negatives in one random order, so a batch shares most of its genes."""
        most_negatives = self._negatives_per_positive * np.maximum(self.positive_counts[terms], 1)
        negatives_so_far = np.cumsum(~is_positive[self._shuffled_genes], axis=0)
        is_kept = is_positive.copy()
        is_kept[self._shuffled_genes] |= negatives_so_far <= most_negatives
        return is_kept

    def fit_batch(self, terms: Array) -> None:
        """Fill in these terms' columns of `weights`."""
        carriers = self._genes_of_term[terms]
        is_positive = np.zeros((self._features.shape[0], len(terms)), bool)
        is_positive[carriers.indices, entry_rows(carriers)] = True
        is_kept = self._sample(is_positive, terms)
        genes = np.flatnonzero(is_kept.any(axis=1))
        features = self._features[genes]
        intercept_column = features.shape[1] - 1
        columns = np.union1d(np.flatnonzero(column_sizes(features)), [intercept_column])
        solver = Solver(as_csr(features[:, columns]), squared_hinge_loss, free_intercept=False, tolerance=SVM_TOLERANCE)
        self.weights[np.ix_(columns, terms)] = solver.solve(
            positive=is_positive[genes],
            cost=is_kept[genes].astype(np.float32),
            allowed=np.ones((len(columns), len(terms)), bool),
            intercept=np.zeros(len(terms)),
        )


@dataclass(frozen=True, kw_only=True)
class Pogo(Stacked):
    """A linear SVM for each term and feature set, which pays no heed to the GO graph until the scores are out."""

    name: ClassVar[str] = "pogo"
    title: ClassVar[str] = "PoGO"
    advice: ClassVar[str] = "The second paper's flat rival; pick it for common terms, or to use sequence properties."
    cost: ClassVar[Cost] = Cost(8, 0.1)

    min_genes: int = setting(20, "Fewest genes that a term needs", low=1, high=1000)
    negatives: int = setting(4, "Negatives kept for each positive", low=1, high=100)

    def fit(self, problem: Problem, *, p: float, seed: int, progress: Progress) -> Scorer:
        log_odds = self.fit_meta_layer(problem, self.feature_matrices(problem), seed, progress)
        return lambda genes: raise_ancestors(logistic(log_odds(genes)), problem.parents)

    def is_example(self, problem: Problem, genes: Array) -> Array:
        return np.ones((len(genes), problem.width), bool)

    def fit_base(self, problem: Problem, features: Matrix, genes: Array, seed: int, progress: Progress) -> BaseModel:
        features_seen = np.flatnonzero(column_sizes(features[genes]))
        svms = _UndersampledSvms(features[genes][:, features_seen], problem.known[genes], self.negatives, seed)
        run_in_threads(svms.fit_batch, similar_terms(svms.positive_counts, LANES), progress, _STEP)
        return LinearBase(features_seen, svms.weights)
