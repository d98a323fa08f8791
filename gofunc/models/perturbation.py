"""Learning to restore annotations that were switched off at random (Domeniconi et al., 2014)."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy import sparse

from gofunc.common.arrays import Array, Matrix, as_csr, distinct_rows, row_sizes, with_data
from gofunc.common.caching import once_per_object
from gofunc.common.work import Progress
from gofunc.data.dataset import Problem
from gofunc.models.base import Model, Scorer
from gofunc.models.hierarchy import correct_likelihood


def perturb(known: Matrix, closure: Matrix, p: float, seed: int) -> Matrix:
    """Switch each annotation off with probability p, and with it that gene's descendants of the term."""
    kept = with_data(known, np.random.default_rng(seed).random(known.nnz) >= p)
    # A pair survives if the gene still has every term of its closure.
    intact = known.multiply(kept.astype(np.int16) @ closure.T.astype(np.int16)).tocsr()
    return with_data(intact, intact.data == row_sizes(closure)[intact.indices])


def outdated(problem: Problem, p: float, seed: int) -> tuple[Array, Matrix]:
    """The genes to train on and the paper's A0: a real earlier release if there is one, else a perturbation."""
    if (previous := problem.dataset.previous) is None:
        return problem.annotated, perturb(problem.known, problem.closure, p, seed)
    return np.intersect1d(problem.annotated, previous.rows["gene"]), as_csr(previous.unfolded[:, problem.terms])


@dataclass(frozen=True)
class Design:
    """One binary task for each term. The first columns of `train` and `queries` are the terms themselves."""

    train: Matrix
    labels: Matrix
    queries: Matrix
    lineage: Matrix
    """Term × the columns that its classifier must not see."""
    closure: Matrix


Predictor = Callable[[Array], Array]
"""From positions in `Design.queries` to probabilities for every term."""


def _widened(problem: Problem, terms: Matrix) -> Matrix:
    return as_csr(sparse.hstack([terms, problem.further_columns], format="csr"))


@once_per_object
def _distinct_queries(problem: Problem) -> tuple[Matrix, Array]:
    current = _widened(problem, problem.known)[problem.targets]
    first, group = distinct_rows(current)
    query = np.full(problem.known.shape[0], -1)
    informed = problem.dataset.worth_scoring(row_sizes(current) > 0)
    query[problem.targets] = np.where(informed, group, -1)
    return as_csr(current[first]), query


@dataclass(frozen=True, kw_only=True)
class Classifier(Model):
    """The paper's method around one kind of classifier."""

    default_p: ClassVar[float | None] = 0.2
    ceiling: ClassVar[float] = 2.0

    @abstractmethod
    def learn(self, design: Design, *, seed: int, progress: Progress) -> Predictor:
        """Fit every term's classifier."""

    def share_hidden(self, problem: Problem, p: float, seed: int) -> float:
        genes, older = outdated(problem, p, seed)
        labels = problem.known[genes]
        return 1 - labels.multiply(older[genes]).nnz / labels.nnz if labels.nnz else 0.0

    def fit(self, problem: Problem, *, p: float, seed: int, progress: Progress) -> Scorer:
        queries, query = _distinct_queries(problem)
        genes, older = outdated(problem, p, seed)
        if not len(genes):
            return lambda rows: np.zeros((len(rows), problem.width), np.float32)
        design = Design(
            as_csr(_widened(problem, older)[genes]),
            as_csr(problem.known[genes]),
            queries,
            problem.lineage,
            problem.closure,
        )
        predict = self.learn(design, seed=seed, progress=progress)

        def score(rows: Array) -> Array:
            scores = np.zeros((len(rows), problem.width), np.float32)
            informed = np.flatnonzero(query[rows] >= 0)
            distinct, first, back = np.unique(query[rows[informed]], return_index=True, return_inverse=True)
            if len(distinct):
                known = problem.known[rows[informed[first]]]
                scores[informed] = correct_likelihood(predict(distinct), known, problem.closure, problem.parents)[back]
            return scores

        return score
