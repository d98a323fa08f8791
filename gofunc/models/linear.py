"""The classifiers that are linear in the features: naive Bayes, logistic regression and the SVM."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from gofunc.common.arrays import Array, as_csr, column_sizes, entry_rows
from gofunc.common.work import Progress, map_in_threads
from gofunc.models.base import setting
from gofunc.models.perturbation import Classifier, Design, Predictor
from gofunc.models.solver import LANES, Solver, logistic, logistic_loss, product, squared_hinge_loss, with_intercept


def similar_terms(support: Array, size: int) -> list[Array]:
    """Batches of terms with like support, which converge in like time."""
    order = np.argsort(support, kind="stable")
    return [order[start : start + size] for start in range(0, len(order), size)]


def _allowed(design: Design, terms: Array) -> Array:
    """Feature (and intercept) × term: false over each term's lineage."""
    allowed = np.ones((design.train.shape[1] + 1, len(terms)), bool)
    hidden = design.lineage[terms]
    allowed[hidden.indices, entry_rows(hidden)] = False
    return allowed


def _predictor(design: Design, weights: Array) -> Predictor:
    queries = with_intercept(design.queries)
    return lambda chosen: logistic(product(queries[chosen], weights))


@dataclass(frozen=True, kw_only=True)
class Bayes(Classifier):
    name: ClassVar[str] = "bayes"
    title: ClassVar[str] = "Naive Bayes"
    advice: ClassVar[str] = "The quickest classifier, for a first look; it is over-confident, so its top scores tie."
    cost: ClassVar[tuple[float, float]] = (1, 0.35)

    smoothing: float = setting(1.0, "Smoothing", low=0.001, high=100.0)

    def learn(self, design: Design, *, seed: int, progress: Progress) -> Predictor:
        by_feature, by_term = as_csr(design.train.T).astype(np.float32), design.labels.tocsc()
        having, support = column_sizes(design.train).astype(np.float32)[:, None], column_sizes(design.labels)
        genes, alpha = design.train.shape[0], np.float32(self.smoothing)
        weights = np.empty((design.train.shape[1] + 1, len(support)), np.float32)

        def fit(start: int) -> None:
            span = slice(start, start + 2 * LANES)
            yes = support[span].astype(np.float32)
            no, allowed = genes - yes, _allowed(design, np.arange(start, start + len(yes)))[:-1]
            both = product(by_feature, by_term[:, span].toarray(order="C"))
            scale = (no + 2 * alpha) / (yes + 2 * alpha)
            present = np.log((both + alpha) / (having - both + alpha) * scale)
            absent = np.log((yes - both + alpha) / (no - having + both + alpha) * scale) * allowed
            weights[:-1, span] = present * allowed - absent
            weights[-1, span] = absent.sum(axis=0, dtype=float) + np.log((yes + 1e-20) / (no + 1e-20))

        list(map_in_threads(fit, range(0, len(support), 2 * LANES), progress, "fitting terms"))
        return _predictor(design, weights)


@dataclass(frozen=True, kw_only=True)
class _Penalised(Classifier):
    is_logistic: ClassVar[bool]

    c: float = setting(1.0, "Fit against penalty (C)", low=0.001, high=100.0)

    def learn(self, design: Design, *, seed: int, progress: Progress) -> Predictor:
        loss = logistic_loss if self.is_logistic else squared_hinge_loss
        solver = Solver(with_intercept(design.train), loss, free_intercept=self.is_logistic)
        by_term, support = design.labels.tocsc(), column_sizes(design.labels)
        share = (support + 0.01) / (design.train.shape[0] + 0.02)
        intercept = np.log(share / (1 - share)) if self.is_logistic else 2 * share - 1
        weights = np.empty((design.train.shape[1] + 1, len(support)), np.float32)

        def fit(terms: Array) -> None:
            positive, cost = by_term[:, terms].toarray(order="C"), np.full(1, self.c, np.float32)
            weights[:, terms] = solver.solve(positive, cost, _allowed(design, terms), intercept[terms])

        list(map_in_threads(fit, similar_terms(support, LANES), progress, "fitting terms"))
        return _predictor(design, weights)


@dataclass(frozen=True, kw_only=True)
class Logistic(_Penalised):
    name: ClassVar[str] = "logistic"
    title: ClassVar[str] = "Logistic regression"
    advice: ClassVar[str] = "Smooth scores with few ties; pick it to add up many weak features."
    cost: ClassVar[tuple[float, float]] = (1, 3.5)
    is_logistic: ClassVar[bool] = True


@dataclass(frozen=True, kw_only=True)
class Svm(_Penalised):
    name: ClassVar[str] = "svm"
    title: ClassVar[str] = "Linear SVM"
    advice: ClassVar[str] = "The paper's SMO, and the slowest of the linear models; pick it to compare."
    cost: ClassVar[tuple[float, float]] = (2, 14)
    is_logistic: ClassVar[bool] = False
