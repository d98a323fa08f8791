"""Learning to restore annotations that were switched off at random (Domeniconi et al., 2014)."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, TypeAlias

import numpy as np
from scipy import sparse

from gofunc.common.arrays import Array, Matrix, as_csr, distinct_rows, row_sizes, with_data
from gofunc.common.caching import once_per_object
from gofunc.common.work import Progress
from gofunc.data.problem import Problem
from gofunc.models.base import Model, Scorer
from gofunc.models.hierarchy import correct_likelihood

NO_QUERY = -1


def perturb(known: Matrix, closure: Matrix, p: float, seed: int) -> Matrix:
    """Switch annotations off at random, and keep the true path rule.

    Parameters
    ----------
    known
        Gene × term, unfolded.
    closure
        Term × itself and its ancestors.
    p
        The chance that each annotation is switched off. That gene's descendants of the term go with it.
    seed
        Decides the draws.

    Returns
    -------
    Matrix
        The annotations that are left.
    """
    spared = with_data(known, np.random.default_rng(seed).random(known.nnz) >= p)
    spared_in_closure = known.multiply(spared.astype(np.int16) @ closure.T.astype(np.int16)).tocsr()
    has_whole_closure = spared_in_closure.data == row_sizes(closure)[spared_in_closure.indices]
    return with_data(spared_in_closure, has_whole_closure)


class Outdated(NamedTuple):
    """The state from which the classifiers learn to predict the present one."""

    genes: Array
    """The genes to train on."""
    known: Matrix
    """Gene × term: the paper's A0."""


def outdated(problem: Problem, p: float, seed: int) -> Outdated:
    """A real earlier release if the dataset has one, or else the problem's annotations after `perturb`."""
    previous = problem.dataset.previous
    if previous is None:
        return Outdated(problem.annotated, perturb(problem.known, problem.closure, p, seed))
    in_both = np.intersect1d(problem.annotated, previous.rows["gene"])
    return Outdated(in_both, as_csr(previous.unfolded[:, problem.terms]))


@dataclass(frozen=True)
class Design:
    """One binary task for each term. The first columns of `train` and `queries` are the terms themselves."""

    train: Matrix
    """Training gene × column: its outdated terms, and then its features."""
    labels: Matrix
    """Training gene × term: its present terms."""
    queries: Matrix
    """The distinct rows of present terms and features among the genes to score."""
    lineage: Matrix
    """Term × the columns that its classifier must not see."""
    closure: Matrix
    """Term × itself and its ancestors."""


Predictor: TypeAlias = Callable[[Array], Array]
"""From positions in `Design.queries` to probabilities for every term."""


def _with_features(problem: Problem, terms: Matrix) -> Matrix:
    return as_csr(sparse.hstack([terms, problem.further_columns], format="csr"))


class _Queries(NamedTuple):
    """Targets with the same terms and features get the same scores, so each such row is asked about once."""

    rows: Matrix
    of_gene: Array
    """Each gene's position in `rows`, or NO_QUERY if it is not to be scored."""


@once_per_object
def _distinct_queries(problem: Problem) -> _Queries:
    of_targets = _with_features(problem, problem.known)[problem.targets]
    representatives, query_of_target = distinct_rows(of_targets)
    is_scored = problem.dataset.worth_scoring(row_sizes(of_targets) > 0)
    query_of_gene = np.full(problem.known.shape[0], NO_QUERY)
    query_of_gene[problem.targets] = np.where(is_scored, query_of_target, NO_QUERY)
    return _Queries(as_csr(of_targets[representatives]), query_of_gene)


@dataclass(frozen=True)
class _CorrectedScorer:
    """The classifiers' probabilities, after the paper's correction along the GO graph."""

    problem: Problem
    query_of_gene: Array
    predict: Predictor

    def __call__(self, genes: Array) -> Array:
        problem = self.problem
        scores = np.zeros((len(genes), problem.width), np.float32)
        rows = np.flatnonzero(self.query_of_gene[genes] != NO_QUERY)
        if not len(rows):
            return scores
        scored_genes = genes[rows]
        queries, first, repeats = np.unique(self.query_of_gene[scored_genes], return_index=True, return_inverse=True)
        known = problem.known[scored_genes[first]]
        scores[rows] = correct_likelihood(self.predict(queries), known, problem.closure, problem.parents)[repeats]
        return scores


@dataclass(frozen=True, kw_only=True)
class Classifier(Model):
    """The paper's method around one kind of classifier. A subclass implements `learn`."""

    default_p: ClassVar[float | None] = 0.2
    ceiling: ClassVar[float] = 2.0

    @abstractmethod
    def learn(self, design: Design, *, seed: int, progress: Progress) -> Predictor:
        """Fit every term's classifier.

        Parameters
        ----------
        design
            The tasks, with at least one training gene.
        seed, progress
            As for `Model.fit`.

        Returns
        -------
        Predictor
        """

    def share_hidden(self, problem: Problem, p: float, seed: int) -> float:
        older = outdated(problem, p, seed)
        labels = problem.known[older.genes]
        if not labels.nnz:
            return 0.0
        return 1 - labels.multiply(older.known[older.genes]).nnz / labels.nnz

    def fit(self, problem: Problem, *, p: float, seed: int, progress: Progress) -> Scorer:
        older = outdated(problem, p, seed)
        if not len(older.genes):
            return lambda genes: np.zeros((len(genes), problem.width), np.float32)
        queries = _distinct_queries(problem)
        design = Design(
            train=as_csr(_with_features(problem, older.known)[older.genes]),
            labels=as_csr(problem.known[older.genes]),
            queries=queries.rows,
            lineage=problem.lineage,
            closure=problem.closure,
        )
        return _CorrectedScorer(problem, queries.of_gene, self.learn(design, seed=seed, progress=progress))
