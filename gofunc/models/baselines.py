"""Baselines that learn nothing from hiding: term frequency, and two projections of the matrix."""

import warnings
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy import sparse

from gofunc.common.arrays import Array, Matrix, as_csr, column_sizes, ratio, row_sizes
from gofunc.common.caching import once_per_job
from gofunc.common.work import Progress
from gofunc.data.feature_kinds import FeatureKind
from gofunc.data.problem import Problem
from gofunc.models.base import Cost, Model, Scorer, setting

_OVERSAMPLES = 20
_POWER_ITERATIONS = 10
"""Both are above scikit-learn's defaults, so that the randomised SVD comes close to the exact one."""
_LEAST_SINGULAR_VALUE = 1e-4
"""A weaker direction is rounding error: the matrix has a lower rank than was asked for."""
_CLUSTERING_STARTS = 3
"""k-means keeps the best of these, as one start can end in a poor local optimum."""


def profiles(problem: Problem) -> Matrix:
    """Gene × column, as float32: each gene's terms, then its features, which place a gene that has no term."""
    return as_csr(sparse.hstack([problem.known, problem.further_columns], format="csr")).astype(np.float32)


def leading_directions(matrix: Matrix, rank: int) -> Array:
    """Column × direction: up to `rank` leading right singular vectors. The same matrix always gives the same."""
    from sklearn.utils.extmath import randomized_svd

    _, singular_values, directions = randomized_svd(
        matrix, min(rank, *matrix.shape), n_oversamples=_OVERSAMPLES, n_iter=_POWER_ITERATIONS, random_state=0
    )
    return directions[singular_values > _LEAST_SINGULAR_VALUE].T


@once_per_job()
def _directions_of(problem: Problem, rank: int) -> Array:
    return leading_directions(profiles(problem)[problem.annotated], rank)


def _project(rows: Matrix, directions: Array, term_count: int) -> Array:
    """The terms' columns of the rows, once these are projected onto the directions."""
    return (rows @ directions) @ directions[:term_count].T


@dataclass(frozen=True, eq=False)
class _SameForAll:
    by_term: Array

    def __call__(self, genes: Array) -> Array:
        return np.tile(self.by_term, (len(genes), 1))


@dataclass(frozen=True, kw_only=True)
class Frequency(Model):
    """Scores a term by the share of annotated genes that have it."""

    name: ClassVar[str] = "frequency"
    title: ClassVar[str] = "Term frequency"
    advice: ClassVar[str] = "Offers every gene the commonest terms: the bar that any model should clear."
    cost: ClassVar[Cost] = Cost(per_million_annotations=0.5, per_billion_annotation_terms=0.03)

    def uses(self, kind: FeatureKind) -> bool:
        return False

    def fit(self, problem: Problem, *, p: float, seed: int, progress: Progress) -> Scorer:
        share = column_sizes(problem.known) / len(problem.annotated)
        return _SameForAll(share.astype(np.float32))


@dataclass(frozen=True, eq=False)
class _Projection:
    profiles: Matrix
    directions: Array
    term_count: int

    def __call__(self, genes: Array) -> Array:
        return np.clip(_project(self.profiles[genes], self.directions, self.term_count), 0, 1)


@dataclass(frozen=True, kw_only=True)
class Svd(Model):
    """Scores a pair by its value in a low-rank approximation of the matrix."""

    name: ClassVar[str] = "svd"
    title: ClassVar[str] = "Truncated SVD"
    advice: ClassVar[str] = "The classic baseline: quick, with no randomness."
    cost: ClassVar[Cost] = Cost(per_million_annotations=1.5, per_billion_annotation_terms=0.05)

    rank: int = setting(40, "Rank", low=1, high=500)

    def fit(self, problem: Problem, *, p: float, seed: int, progress: Progress) -> Scorer:
        return _Projection(profiles(problem), _directions_of(problem, self.rank), problem.width)


@dataclass(frozen=True, eq=False)
class _ProjectionByCluster:
    weighted_profiles: Matrix
    term_weights: Array
    cluster_of_gene: Array
    directions_of_cluster: dict[int, Array]

    def __call__(self, genes: Array) -> Array:
        term_count = len(self.term_weights)
        scores = np.zeros((len(genes), term_count), np.float32)
        for cluster, directions in self.directions_of_cluster.items():
            is_member = self.cluster_of_gene[genes] == cluster
            scores[is_member] = _project(self.weighted_profiles[genes[is_member]], directions, term_count)
        return np.clip(scores / self.term_weights, 0, 1)


@dataclass(frozen=True, kw_only=True)
class Sim(Model):
    """Weighs the matrix by tf-idf, clusters the genes, and approximates each cluster by an SVD of its own."""

    name: ClassVar[str] = "sim"
    title: ClassVar[str] = "SIM-style SVD"
    advice: ClassVar[str] = "SVD with tf-idf weights and a projection for each gene cluster: the first paper's rival."
    cost: ClassVar[Cost] = Cost(per_million_annotations=2, per_billion_annotation_terms=0.05)

    rank: int = setting(40, "Rank", low=1, high=500)
    clusters: int = setting(3, "Gene clusters", low=1, high=20)

    def fit(self, problem: Problem, *, p: float, seed: int, progress: Progress) -> Scorer:
        matrix = profiles(problem)
        training_genes = problem.annotated
        genes_having = np.maximum(column_sizes(matrix[training_genes]), 1)
        idf = np.log1p(len(training_genes) / genes_having).astype(np.float32)
        weighted = as_csr(matrix * idf)
        # Projection is linear, so a gene's term frequency matters only for how much it shapes the directions.
        tf = ratio(1, np.sqrt(row_sizes(matrix))).astype(np.float32)
        training = as_csr(weighted * tf[:, None])[training_genes]

        coordinates = weighted @ leading_directions(training, self.rank)
        cluster_of_gene = self._cluster(coordinates, training_genes, seed)
        training_clusters = cluster_of_gene[training_genes]
        directions_of_cluster = {}
        for cluster in np.unique(training_clusters):
            progress(cluster / self.clusters, "projecting clusters")
            directions_of_cluster[cluster] = leading_directions(training[training_clusters == cluster], self.rank)
        return _ProjectionByCluster(weighted, idf[: problem.width], cluster_of_gene, directions_of_cluster)

    def _cluster(self, coordinates: Array, training_genes: Array, seed: int) -> Array:
        """Each gene's cluster, by the angle of its coordinates."""
        from sklearn.cluster import KMeans
        from sklearn.preprocessing import normalize

        on_sphere = normalize(coordinates)
        k_means = KMeans(min(self.clusters, len(training_genes)), n_init=_CLUSTERING_STARTS, random_state=seed % 2**32)
        with warnings.catch_warnings(action="ignore"):  # fewer distinct genes than clusters is no fault
            k_means.fit(on_sphere[training_genes])
        return k_means.predict(on_sphere)
