"""Topic models, with genes as documents and terms as words."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numba import njit
from scipy.special import digamma

from gofunc.common.arrays import Array, Matrix, as_csr, distinct_rows, row_sizes
from gofunc.common.work import Progress
from gofunc.data.dataset import Problem
from gofunc.models.base import Model, Scorer, setting
from gofunc.models.baselines import profiles


@njit(cache=True, nogil=True, fastmath=True)
def _assign(starts: Array, words: Array, copies: Array, of_gene: Array, of_word: Array) -> tuple[Array, Array]:
    """The expectation step: share each annotation among the topics, and sum the shares by gene and by term."""
    by_gene, by_word = np.zeros_like(of_gene), np.zeros_like(of_word)
    for gene in range(len(of_gene)):
        for word in words[starts[gene] : starts[gene + 1]]:
            total = np.float32(1e-30)
            for topic in range(of_gene.shape[1]):
                total += of_gene[gene, topic] * of_word[word, topic]
            scale = np.float32(1) / total
            for topic in range(of_gene.shape[1]):
                share = of_gene[gene, topic] * of_word[word, topic] * scale
                by_gene[gene, topic] += share
                by_word[word, topic] += share * copies[gene]
    return by_gene, by_word


@dataclass(frozen=True, kw_only=True)
class _TopicModel(Model):
    cost: ClassVar[tuple[float, float]] = (1.2, 0.03)

    topics: int = setting(40, "Topics", low=1, high=500)
    iterations: int = setting(60, "Iterations", low=1, high=1000)

    @abstractmethod
    def _weights(self, counts: Array, axis: int) -> Array:
        """From expected counts to the weights of the next expectation step."""

    def fit(self, problem: Problem, *, p: float, seed: int, progress: Progress) -> Scorer:
        matrix: Matrix = profiles(problem)
        first, group = distinct_rows(matrix)
        distinct, random = as_csr(matrix[first]), np.random.default_rng(seed)
        copies = np.bincount(group[problem.annotated], minlength=len(first)).astype(np.float32)
        by_gene, by_word = (1 + random.random((count, self.topics), np.float32) for count in distinct.shape)
        # Each topic starts near one gene. From a flat start, variational Bayes merges topics that should differ.
        by_word += 20 * distinct[np.resize(random.permutation(np.flatnonzero(copies)), self.topics)].toarray().T
        for done in range(self.iterations):
            progress(done / self.iterations, "fitting topics")
            weights = self._weights(by_gene, 1), self._weights(by_word, 0)
            by_gene, by_word = _assign(distinct.indptr, distinct.indices, copies, *weights)
        of_gene = self._weights(by_gene, 1) * row_sizes(distinct).astype(np.float32)[:, None]
        of_term = self._weights(by_word, 0)[: problem.width].T
        return lambda genes: -np.expm1(-(of_gene[group[genes]] @ of_term))  # the chance of at least one draw


@dataclass(frozen=True, kw_only=True)
class Plsa(_TopicModel):
    name: ClassVar[str] = "plsa"
    title: ClassVar[str] = "pLSA"
    advice: ClassVar[str] = "A topic-model baseline; it favours genes that already have many terms."

    def _weights(self, counts: Array, axis: int) -> Array:
        counts = counts + np.float32(1e-9)
        return counts / counts.sum(axis, keepdims=True)


@dataclass(frozen=True, kw_only=True)
class Lda(_TopicModel):
    name: ClassVar[str] = "lda"
    title: ClassVar[str] = "LDA"
    advice: ClassVar[str] = "pLSA with priors, by variational Bayes; steadier on genes with few terms."

    def _weights(self, counts: Array, axis: int) -> Array:
        counts = counts + np.float32(0.1)
        return np.exp(digamma(counts) - digamma(counts.sum(axis, keepdims=True)))
