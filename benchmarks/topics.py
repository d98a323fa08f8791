"""Our topic models beside scikit-learn's, on time and on confirmed predictions.

Each peer takes the place of our model's `fit` in a whole back-test. So both see the same matrix, have as many topics,
and are ranked and judged by the same code.
"""

import time
import warnings
from collections.abc import Callable
from typing import NamedTuple
from unittest import mock

import numpy as np
from sklearn.decomposition import NMF, LatentDirichletAllocation
from sklearn.exceptions import ConvergenceWarning

import gofunc
from benchmarks.harness import PAIRS, Data, Rows, Tables, mean_and_deviation, seconds
from gofunc.common.arrays import row_sizes
from gofunc.common.work import Progress
from gofunc.data.annotations import Annotations
from gofunc.data.problem import Problem
from gofunc.models.base import Scorer
from gofunc.models.baselines import profiles
from gofunc.models.registry import model_type
from gofunc.models.topics import LDA_PRIOR, TopicModel, TopicScorer

SEEDS = (0, 1, 2)


def _nmf(model: TopicModel, problem: Problem, *, p: float, seed: int, progress: Progress) -> Scorer:
    """NMF with the Kullback-Leibler loss has the objective of pLSA. It gets as many iterations."""
    genes = profiles(problem)[problem.annotated]
    peer = NMF(model.topics, beta_loss="kullback-leibler", solver="mu", max_iter=model.iterations, random_state=seed)
    draws = np.zeros((problem.known.shape[0], model.topics), np.float32)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        draws[problem.annotated] = peer.fit_transform(genes)
    return TopicScorer(np.arange(len(draws)), draws, peer.components_[:, : problem.width])


def _lda(model: TopicModel, problem: Problem, *, p: float, seed: int, progress: Progress) -> Scorer:
    """It gets our priors, and keeps its own ten passes, in each of which it iterates on every gene."""
    genes = profiles(problem)[problem.annotated]
    peer = LatentDirichletAllocation(
        model.topics, doc_topic_prior=LDA_PRIOR, topic_word_prior=LDA_PRIOR, random_state=seed
    )
    draws = np.zeros((problem.known.shape[0], model.topics), np.float32)
    draws[problem.annotated] = peer.fit_transform(genes) * row_sizes(genes)[:, None]
    chances = peer.components_ / peer.components_.sum(axis=1, keepdims=True)
    return TopicScorer(np.arange(len(draws)), draws, chances[:, : problem.width])


class _Contender(NamedTuple):
    model: str
    title: str
    fit: Callable[..., Scorer]


CONTENDERS = (
    _Contender("plsa", "gofunc", TopicModel.fit),
    _Contender("plsa", "scikit-learn's `NMF`", _nmf),
    _Contender("lda", "gofunc", TopicModel.fit),
    _Contender("lda", "scikit-learn's `LatentDirichletAllocation`", _lda),
)


class _Outcome(NamedTuple):
    cpu_seconds: float
    confirmed: int


def _backtest(contender: _Contender, older: Annotations, newer: Annotations, seed: int) -> _Outcome:
    with mock.patch.object(model_type(contender.model), "fit", contender.fit):
        start = time.process_time()
        backtest = gofunc.validate(older, newer, model=contender.model, seed=seed)
        cpu_seconds = time.process_time() - start
    return _Outcome(cpu_seconds, backtest.counts()["total"]["confirmed"])


def _compare(data: Data, organism: str) -> Rows:
    ontology_name, older_name, newer_name = PAIRS[organism]
    ontology = gofunc.load_ontology(data.obo(ontology_name))
    older = gofunc.load_annotations(data.gaf(older_name), ontology)
    newer = gofunc.load_annotations(data.gaf(newer_name), ontology)
    gofunc.validate(older, newer, model="plsa")  # loads the kernels, and unfolds the releases
    rows = []
    for contender in CONTENDERS:
        outcomes = [_backtest(contender, older, newer, seed) for seed in SEEDS]
        rows.append(
            {
                "Releases": organism,
                "Model": f"`{contender.model}`",
                "Fitted by": contender.title,
                "CPU time of a back-test": seconds(float(np.median([outcome.cpu_seconds for outcome in outcomes]))),
                "Confirmed": mean_and_deviation([outcome.confirmed for outcome in outcomes]),
            }
        )
    return rows


def tables(data: Data) -> Tables:
    yield "Topic models beside scikit-learn's", _compare(data, "chicken") + _compare(data, "yeast")
