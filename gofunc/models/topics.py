"""Topic models, with genes as documents and their terms and features as words.

scikit-learn's take several times as long, and about as many of their predictions are confirmed. The benchmark suite
`topics` compares them.
"""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numba import njit
from scipy.special import digamma

from gofunc.common.arrays import Array, as_csr, distinct_rows, row_sizes
from gofunc.common.work import Progress
from gofunc.data.problem import Problem
from gofunc.models.base import Cost, Model, Scorer, setting
from gofunc.models.baselines import profiles

LDA_PRIOR = 0.1
"""Of both Dirichlet priors. Below 1, it expects few topics in a gene and few words in a topic."""
_PLSA_FLOOR = 1e-9
"""Added to every count, so that a gene with no word does not divide by zero."""
_HEAD_START = 20
"""The first count of each word of the gene that a topic starts from. Other counts start between 1 and 2."""
_OVER_WORDS = 0
_OVER_TOPICS = 1


@njit(cache=True, nogil=True, fastmath=True)
def _expected_counts(
    indptr: Array, words: Array, copies: Array, profile_weights: Array, word_weights: Array
) -> tuple[Array, Array]:
    """The expectation step: share each annotation among the topics, and sum the shares by profile and by word."""
    topic_count = profile_weights.shape[1]
    profile_counts = np.zeros_like(profile_weights)
    word_counts = np.zeros_like(word_weights)
    for profile in range(len(profile_weights)):
        for word in words[indptr[profile] : indptr[profile + 1]]:
            total = np.float32(1e-30)  # never zero
            for topic in range(topic_count):
                total += profile_weights[profile, topic] * word_weights[word, topic]
            scale = np.float32(1) / total
            for topic in range(topic_count):
                share = profile_weights[profile, topic] * word_weights[word, topic] * scale
                profile_counts[profile, topic] += share
                word_counts[word, topic] += share * copies[profile]
    return profile_counts, word_counts


@dataclass(frozen=True, eq=False)
class TopicScorer:
    """Scores a pair by the chance that the gene's topics draw the term at least once."""

    profile_of_gene: Array
    """Genes with the same words share a profile."""
    draws: Array
    """Profile × topic: the words that it is expected to draw from the topic."""
    term_chances: Array
    """Topic × term: the chance of the term in one draw."""

    def __call__(self, genes: Array) -> Array:
        expected = self.draws[self.profile_of_gene[genes]] @ self.term_chances
        return -np.expm1(-expected)


@dataclass(frozen=True, kw_only=True)
class TopicModel(Model):
    """Expectation and maximisation in turn. The models differ only in how counts become weights."""

    cost: ClassVar[Cost] = Cost(per_million_annotations=1.2, per_billion_annotation_terms=0.03)

    topics: int = setting(40, "Topics", low=1, high=500)
    iterations: int = setting(60, "Iterations", low=1, high=1000)

    @abstractmethod
    def _weights(self, counts: Array, axis: int) -> Array:
        """From expected counts to the weights of the next expectation step, normalised along an axis."""

    def fit(self, problem: Problem, *, p: float, seed: int, progress: Progress) -> Scorer:
        words_of_gene = profiles(problem)
        representatives, profile_of_gene = distinct_rows(words_of_gene)
        words = as_csr(words_of_gene[representatives])
        profile_count, word_count = words.shape
        copies = np.bincount(profile_of_gene[problem.annotated], minlength=profile_count).astype(np.float32)

        random = np.random.default_rng(seed)
        profile_counts = 1 + random.random((profile_count, self.topics), np.float32)
        word_counts = 1 + random.random((word_count, self.topics), np.float32)
        # Each topic starts near one gene. From a flat start, variational Bayes merges topics that should differ.
        founders = np.resize(random.permutation(np.flatnonzero(copies)), self.topics)
        word_counts += _HEAD_START * words[founders].toarray().T

        for done in range(self.iterations):
            progress(done / self.iterations, "fitting topics")
            profile_weights = self._weights(profile_counts, _OVER_TOPICS)
            word_weights = self._weights(word_counts, _OVER_WORDS)
            profile_counts, word_counts = _expected_counts(
                words.indptr, words.indices, copies, profile_weights, word_weights
            )

        draws = self._weights(profile_counts, _OVER_TOPICS) * row_sizes(words).astype(np.float32)[:, None]
        term_chances = self._weights(word_counts, _OVER_WORDS)[: problem.width].T
        return TopicScorer(profile_of_gene, draws, term_chances)


@dataclass(frozen=True, kw_only=True)
class Plsa(TopicModel):
    """Probabilistic latent semantic analysis, by maximum likelihood."""

    name: ClassVar[str] = "plsa"
    title: ClassVar[str] = "pLSA"
    advice: ClassVar[str] = "A topic-model baseline; it favours genes that already have many terms."

    def _weights(self, counts: Array, axis: int) -> Array:
        counts = counts + np.float32(_PLSA_FLOOR)
        return counts / counts.sum(axis, keepdims=True)


@dataclass(frozen=True, kw_only=True)
class Lda(TopicModel):
    """Latent Dirichlet allocation, by variational Bayes."""

    name: ClassVar[str] = "lda"
    title: ClassVar[str] = "LDA"
    advice: ClassVar[str] = "pLSA with priors, by variational Bayes; steadier on genes with few terms."

    def _weights(self, counts: Array, axis: int) -> Array:
        counts = counts + np.float32(LDA_PRIOR)
        return np.exp(digamma(counts) - digamma(counts.sum(axis, keepdims=True)))
