"""The ranker as a model: it learns a weight for each measure, and adds the measures up."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from gofunc.common.arrays import Array, Matrix, incidence, lookup, with_data
from gofunc.common.work import Progress, map_in_threads, portion
from gofunc.data.problem import Problem
from gofunc.models.base import Cost, Model, Scorer, setting
from gofunc.models.hierarchy import raise_ancestors
from gofunc.models.ranker.candidates import find_candidates
from gofunc.models.ranker.hiding import Episode
from gofunc.models.ranker.learner import balanced_sample, weigh
from gofunc.models.ranker.pairs import Measure, Pairs
from gofunc.models.ranker.plans import Plan, episodes, plan_for, whole_view
from gofunc.models.ranker.signals import all_signals
from gofunc.models.solver import logistic

CANDIDATES_FOR_RANKING = 24
"""For each gene, when only its best few pairs can reach a curator."""
CANDIDATES_FOR_SCORING = 150
"""For each gene, when all its scores will be judged, so that a term left out is a term missed."""
FEWEST_EXAMPLES = 10
"""An episode with fewer restored candidates than this, or fewer others, would give weights that are mostly noise."""
UNTRAINED_WEIGHT = 0.3
"""With no episode to learn from, all support counts alike, and context not at all."""
UNTRAINED_INTERCEPT = -4
"""Then a pair with no support scores near zero."""


@dataclass(frozen=True)
class _CandidateScores:
    """A scorer that gives the candidates their scores and all other pairs zero, and can say why."""

    problem: Problem
    candidate_number: Matrix
    """Gene × term: the pair's position in `scores`, plus 1."""
    scores: Array
    added_by_signal: dict[str, Array]

    def __call__(self, genes: Array) -> Array:
        numbers = self.candidate_number[genes]
        scores = with_data(numbers, self.scores[numbers.data - 1]).toarray()
        return scores if self.problem.best_only else raise_ancestors(scores, self.problem.parents)

    def drivers(self, genes: Array, columns: Array) -> dict[str, Array]:
        positions = lookup(self.candidate_number, genes, columns) - 1
        return {
            name: np.where(positions >= 0, added[positions], 0).astype(np.float32)
            for name, added in self.added_by_signal.items()
        }


@dataclass(frozen=True)
class _Training:
    """Learns weights: one for each of `measures`, and then the intercept."""

    problem: Problem
    plan: Plan
    per_gene: int
    measures: list[Measure]
    seed: int

    @property
    def is_support(self) -> Array:
        return np.array([measure.signal is not None for measure in self.measures])

    def learn_from(self, episode: Episode) -> Array | None:
        examples = find_candidates(episode.view, self.problem, self.plan, self.per_gene)
        is_restored = lookup(self.problem.known, examples.genes, examples.problem_columns)
        if min(is_restored.sum(), (~is_restored).sum()) < FEWEST_EXAMPLES:
            return None
        sample, log_odds_added = balanced_sample(is_restored, self.seed)
        values = np.column_stack([examples.measures[measure][sample] for measure in self.measures])
        weights = weigh(values, is_restored[sample], self.is_support)
        weights[-1] -= log_odds_added
        return weights

    def average_over(self, planned: list[Episode], progress: Progress) -> Array:
        results = map_in_threads(self.learn_from, planned, progress, "learning to restore hidden annotations")
        learnt = []
        episode_weights = []
        for episode, weights in zip(planned, results, strict=True):
            if weights is not None:
                learnt.append(weights)
                episode_weights.append(episode.weight)
        if not learnt:  # nothing was hidden, or the release is tiny
            return np.append(np.where(self.is_support, UNTRAINED_WEIGHT, 0), UNTRAINED_INTERCEPT)
        return np.average(learnt, axis=0, weights=episode_weights)


def _score(problem: Problem, pairs: Pairs, measures: list[Measure], weights: Array) -> _CandidateScores:
    added: dict[str | None, Array] = {}
    for measure, weight in zip(measures, weights[:-1].astype(np.float32), strict=True):
        so_far = added.get(measure.signal, np.float32(0))
        added[measure.signal] = so_far + weight * pairs.measures[measure].astype(np.float32)
    scores = logistic(sum(added.values()) + weights[-1]).astype(np.float32)
    numbers = np.arange(len(scores), dtype=np.int32) + 1
    return _CandidateScores(
        problem,
        incidence(pairs.genes, pairs.problem_columns, problem.known.shape, numbers),
        scores,
        {name: part for name, part in added.items() if name is not None},
    )


@dataclass(frozen=True, kw_only=True)
class Ranker(Model):
    """A logistic regression over what the signals say of each gene's candidates, so each signal's part is exact."""

    name: ClassVar[str] = "ranker"
    title: ClassVar[str] = "Ranker"
    advice: ClassVar[str] = "The default, and the most often confirmed. It uses all that is loaded, and says why."
    default_p: ClassVar[float | None] = 0.3
    cost: ClassVar[Cost] = Cost(7, 0.1)

    min_genes: int = setting(1, "Fewest genes that a term needs", low=1, high=1000)
    without: str = setting("nothing", "A signal to give no weight", choices=("nothing", *all_signals()))

    def share_hidden(self, problem: Problem, p: float, seed: int) -> float:
        shown = [episode.view.unfolded[:, problem.terms].nnz for episode in episodes(problem.dataset, p, seed)]
        if not shown or not problem.known.nnz:
            return 0.0
        return max(0.0, 1 - float(np.mean(shown)) / problem.known.nnz)

    def fit(self, problem: Problem, *, p: float, seed: int, progress: Progress) -> Scorer:
        if not problem.wanted.any():
            return lambda genes: np.zeros((len(genes), problem.width), np.float32)
        plan = plan_for(problem.dataset)
        per_gene = CANDIDATES_FOR_RANKING if problem.best_only else CANDIDATES_FOR_SCORING
        progress(0, "comparing genes")
        pairs = find_candidates(whole_view(problem.dataset), problem, plan, per_gene)
        measures = [measure for measure in pairs.measures if measure.signal != self.without]
        training = _Training(problem, plan, per_gene, measures, seed)
        weights = training.average_over(episodes(problem.dataset, p, seed), portion(progress, 0.4, 1))
        return _score(problem, pairs, measures, weights)
