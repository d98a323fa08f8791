"""Baselines that learn nothing from hiding: term frequency, and two projections of the matrix."""

import warnings
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy import sparse

from gofunc.common.arrays import Array, Matrix, as_csr, column_sizes, ratio, row_sizes
from gofunc.common.caching import once_per_job
from gofunc.common.work import Progress
from gofunc.data.dataset import Problem
from gofunc.models.base import Model, Scorer, setting


def profiles(problem: Problem) -> Matrix:
    """Each gene's terms, then its features, which place a gene that has no term."""
    return as_csr(sparse.hstack([problem.known, problem.further_columns], format="csr")).astype(np.float32)


def leading_directions(matrix: Matrix, rank: int) -> Array:
    """Column × direction: the leading right singular vectors."""
    from sklearn.utils.extmath import randomized_svd

    _, strengths, directions = randomized_svd(
        matrix, min(rank, *matrix.shape), n_oversamples=20, n_iter=10, random_state=0
    )
    return directions[strengths > 1e-4].T


@once_per_job()
def _directions_of(problem: Problem, rank: int) -> Array:
    return leading_directions(profiles(problem)[problem.annotated], rank)


@dataclass(frozen=True, kw_only=True)
class Frequency(Model):
    name: ClassVar[str] = "frequency"
    title: ClassVar[str] = "Term frequency"
    advice: ClassVar[str] = "Offers every gene the commonest terms: the bar that any model should clear."
    cost: ClassVar[tuple[float, float]] = (0.5, 0.03)
    feature_sets: ClassVar[tuple[str, ...]] = ()

    def fit(self, problem: Problem, *, p: float, seed: int, progress: Progress) -> Scorer:
        share = (column_sizes(problem.known) / len(problem.annotated)).astype(np.float32)
        return lambda genes: np.tile(share, (len(genes), 1))


@dataclass(frozen=True, kw_only=True)
class Svd(Model):
    name: ClassVar[str] = "svd"
    title: ClassVar[str] = "Truncated SVD"
    advice: ClassVar[str] = "The classic baseline: quick, with no randomness."
    cost: ClassVar[tuple[float, float]] = (1.5, 0.05)

    rank: int = setting(40, "Rank", low=1, high=500)

    def fit(self, problem: Problem, *, p: float, seed: int, progress: Progress) -> Scorer:
        matrix = profiles(problem)
        directions = _directions_of(problem, self.rank)
        return lambda genes: np.clip((matrix[genes] @ directions) @ directions[: problem.width].T, 0, 1)


@dataclass(frozen=True, kw_only=True)
class Sim(Model):
    name: ClassVar[str] = "sim"
    title: ClassVar[str] = "SIM-style SVD"
    advice: ClassVar[str] = "SVD with tf-idf weights and a projection for each gene cluster: the first paper's rival."
    cost: ClassVar[tuple[float, float]] = (2, 0.05)

    rank: int = setting(40, "Rank", low=1, high=500)
    clusters: int = setting(3, "Gene clusters", low=1, high=20)

    def fit(self, problem: Problem, *, p: float, seed: int, progress: Progress) -> Scorer:
        from sklearn.cluster import KMeans
        from sklearn.preprocessing import normalize

        matrix, learners = profiles(problem), problem.annotated
        idf = np.log1p(len(learners) / np.maximum(column_sizes(matrix[learners]), 1)).astype(np.float32)
        weighted = as_csr(matrix * idf)
        # Projection is linear, so a gene's term frequency matters only for how much it shapes the directions.
        shaping = as_csr(weighted * ratio(1, np.sqrt(row_sizes(matrix))).astype(np.float32)[:, None])[learners]
        places = normalize(weighted @ leading_directions(shaping, self.rank))
        with warnings.catch_warnings(action="ignore"):  # fewer distinct genes than clusters is no fault
            means = KMeans(min(self.clusters, len(learners)), n_init=3, random_state=seed % 2**32).fit(places[learners])
        cluster, bases = means.predict(places), {}
        for number in np.unique(cluster[learners]):
            progress(number / self.clusters, "projecting clusters")
            bases[number] = leading_directions(shaping[cluster[learners] == number], self.rank)

        def score(genes: Array) -> Array:
            scores = np.zeros((len(genes), problem.width), np.float32)
            for number, basis in bases.items():
                own = cluster[genes] == number
                scores[own] = (weighted[genes[own]] @ basis) @ basis[: problem.width].T
            return np.clip(scores / idf[: problem.width], 0, 1)

        return score
