"""The classifiers that are linear in the features: naive Bayes, logistic regression and the SVM.

Each learns one feature × term array of weights, whose last row is the intercept.
"""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from gofunc.common.arrays import Array, Matrix, as_csr, chunks, column_sizes, entry_rows
from gofunc.common.work import Progress, run_in_threads
from gofunc.models.base import Cost, setting
from gofunc.models.perturbation import Classifier, Design, Predictor
from gofunc.models.solver import LANES, Solver, logistic, logistic_loss, product, squared_hinge_loss, with_intercept

_BAYES_TERMS_PER_TASK = 2 * LANES
"""Naive Bayes keeps fewer arrays for a term than the solver does, so it takes more terms at once."""
_TINY_COUNT = 1e-20
"""Keeps the prior log-odds finite for a term that every gene has, or none."""
_PSEUDO_COUNT = 0.01
"""Does the same for the intercept that the solver starts from."""


def similar_terms(support: Array, size: int) -> list[Array]:
    """Batch the terms by their support, because terms with like support converge in like time.

    Parameters
    ----------
    support
        By term: the genes that have it.
    size
        The most terms in a batch.

    Returns
    -------
    The positions of each batch's terms, rarest first.

    Examples
    --------
    >>> [batch.tolist() for batch in similar_terms(np.array([9, 1, 5]), 2)]
    [[1, 2], [0]]
    """
    order = np.argsort(support, kind="stable")
    return [order[start : start + size] for start in range(0, len(order), size)]


def _allowed(design: Design, terms: Array) -> Array:
    """Feature (and intercept) × term: false over each term's lineage."""
    allowed = np.ones((design.train.shape[1] + 1, len(terms)), bool)
    lineage = design.lineage[terms]
    allowed[lineage.indices, entry_rows(lineage)] = False
    return allowed


@dataclass(frozen=True, eq=False)
class _LinearPredictor:
    queries: Matrix
    """With a last column of ones, for the intercept."""
    weights: Array

    def __call__(self, chosen: Array) -> Array:
        return logistic(product(self.queries[chosen], self.weights))


@dataclass(frozen=True, kw_only=True)
class Bayes(Classifier):
    """Bernoulli naive Bayes for every term, as scikit-learn's `BernoulliNB` with `alpha=smoothing`."""

    name: ClassVar[str] = "bayes"
    title: ClassVar[str] = "Naive Bayes"
    advice: ClassVar[str] = "The quickest classifier, for a first look; it is over-confident, so its top scores tie."
    cost: ClassVar[Cost] = Cost(per_million_annotations=1, per_billion_annotation_terms=0.35)

    smoothing: float = setting(1.0, "Smoothing", low=0.001, high=100.0)

    def learn(self, design: Design, *, seed: int, progress: Progress) -> Predictor:
        gene_count, feature_count = design.train.shape
        genes_with_feature = as_csr(design.train.T).astype(np.float32)
        having = column_sizes(design.train).astype(np.float32)[:, None]
        labels = design.labels.tocsc()
        support = column_sizes(design.labels)
        alpha = np.float32(self.smoothing)
        weights = np.empty((feature_count + 1, len(support)), np.float32)

        def fit_terms(terms: Array) -> None:
            columns = slice(terms[0], terms[-1] + 1)
            positives = support[columns].astype(np.float32)
            negatives = gene_count - positives
            positives_having = product(genes_with_feature, labels[:, columns].toarray(order="C"))
            # The log of the likelihood ratio, for a gene that has the feature and for one that lacks it.
            scale = (negatives + 2 * alpha) / (positives + 2 * alpha)
            if_present = np.log((positives_having + alpha) / (having - positives_having + alpha) * scale)
            if_absent = np.log(
                (positives - positives_having + alpha) / (negatives - having + positives_having + alpha) * scale
            )
            allowed = _allowed(design, terms)[:-1]
            if_present *= allowed
            if_absent *= allowed
            prior_log_odds = np.log((positives + _TINY_COUNT) / (negatives + _TINY_COUNT))
            weights[:-1, columns] = if_present - if_absent
            weights[-1, columns] = if_absent.sum(axis=0, dtype=float) + prior_log_odds

        run_in_threads(fit_terms, chunks(len(support), _BAYES_TERMS_PER_TASK), progress, "fitting terms")
        return _LinearPredictor(with_intercept(design.queries), weights)


@dataclass(frozen=True, kw_only=True)
class _Penalised(Classifier):
    """A loss with a ridge penalty. `c` is scikit-learn's `C`."""

    c: float = setting(1.0, "Fit against penalty (C)", low=0.001, high=100.0)

    @abstractmethod
    def _solver(self, train: Matrix) -> Solver:
        """A solver for this model's loss."""

    @abstractmethod
    def _first_intercept(self, share: Array) -> Array:
        """The best intercept with no features, for terms that these shares of the genes have."""

    def learn(self, design: Design, *, seed: int, progress: Progress) -> Predictor:
        gene_count, feature_count = design.train.shape
        solver = self._solver(with_intercept(design.train))
        labels = design.labels.tocsc()
        support = column_sizes(design.labels)
        intercept = self._first_intercept((support + _PSEUDO_COUNT) / (gene_count + 2 * _PSEUDO_COUNT))
        cost = np.full(1, self.c, np.float32)
        weights = np.empty((feature_count + 1, len(support)), np.float32)

        def fit_terms(terms: Array) -> None:
            is_positive = labels[:, terms].toarray(order="C")
            weights[:, terms] = solver.solve(is_positive, cost, _allowed(design, terms), intercept[terms])

        run_in_threads(fit_terms, similar_terms(support, LANES), progress, "fitting terms")
        return _LinearPredictor(with_intercept(design.queries), weights)


@dataclass(frozen=True, kw_only=True)
class Logistic(_Penalised):
    """Logistic regression for every term, as scikit-learn's `LogisticRegression`."""

    name: ClassVar[str] = "logistic"
    title: ClassVar[str] = "Logistic regression"
    advice: ClassVar[str] = "Smooth scores with few ties; pick it to add up many weak features."
    cost: ClassVar[Cost] = Cost(per_million_annotations=1, per_billion_annotation_terms=3.5)

    def _solver(self, train: Matrix) -> Solver:
        return Solver(train, logistic_loss, free_intercept=True)

    def _first_intercept(self, share: Array) -> Array:
        return np.log(share / (1 - share))


@dataclass(frozen=True, kw_only=True)
class Svm(_Penalised):
    """A linear SVM for every term, as scikit-learn's `LinearSVC`. The score is the logistic of its decision value."""

    name: ClassVar[str] = "svm"
    title: ClassVar[str] = "Linear SVM"
    advice: ClassVar[str] = "The paper's SMO, and the slowest of the linear models; pick it to compare."
    cost: ClassVar[Cost] = Cost(per_million_annotations=2, per_billion_annotation_terms=14)

    def _solver(self, train: Matrix) -> Solver:
        return Solver(train, squared_hinge_loss, free_intercept=False)

    def _first_intercept(self, share: Array) -> Array:
        return 2 * share - 1
