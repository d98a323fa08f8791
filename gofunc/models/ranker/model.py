"""The ranker as a model: it learns a weight for each measure, and adds the measures up."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, Matrix, incidence, lookup, with_data
from gofunc.common.work import Progress, map_in_threads, portion
from gofunc.data.problem import Problem
from gofunc.data.product_kinds import ProductKind, product_kinds
from gofunc.models.base import Cost, Model, Scorer, setting
from gofunc.models.hierarchy import raise_ancestors
from gofunc.models.ranker.candidates import find_candidates
from gofunc.models.ranker.hiding import Episode
from gofunc.models.ranker.learner import PENALTY, PENALTY_ON_WHOLE_GENES, balanced_sample, weigh
from gofunc.models.ranker.pairs import Measure, Pairs
from gofunc.models.ranker.plans import Plan, episodes, plan_for, whole_view
from gofunc.models.ranker.signals import all_signals
from gofunc.models.ranker.signals.species import is_shown_in_counterpart
from gofunc.models.ranker.tendencies import INTERCEPT, SLOPE, TENDENCIES
from gofunc.models.ranker.views import View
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
    view: View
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
        drivers = {name: np.where(positions >= 0, added[positions], 0) for name, added in self.added_by_signal.items()}
        rows = pd.Index(self.view.genes).get_indexer(genes)
        for signal in self.view.signals:
            shares = signal.credit(self.view, rows, self.problem.terms[columns]) if signal.name in drivers else None
            if shares is not None:
                passed_on = drivers.pop(signal.name)
                drivers |= {name: drivers.get(name, 0) + share * passed_on for name, share in shares.items()}
        return {name: added.astype(np.float32) for name, added in drivers.items()}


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
        is_whole = self.plan.hides_whole_genes
        usable = np.flatnonzero(np.isin(examples.genes, self.problem.annotated) | (not is_whole))
        if min(is_restored[usable].sum(), (~is_restored[usable]).sum()) < FEWEST_EXAMPLES:
            return None
        drawn, log_odds_added = balanced_sample(is_restored[usable], self.seed)
        sample = usable[drawn]
        values = np.column_stack([examples.measures[measure][sample] for measure in self.measures])
        weights = weigh(values, is_restored[sample], self.is_support, PENALTY_ON_WHOLE_GENES if is_whole else PENALTY)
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


def _added_by_signal(pairs: Pairs, weights: Array, *, with_tendencies: bool) -> dict[str | None, Array]:
    """What each signal adds to each pair's log-odds. None holds the context and the intercept."""
    parts: list[tuple[str | None, float, Array]] = [(None, weights[-1], np.ones(len(pairs.genes)))]
    for (measure, values), weight in zip(pairs.measures.items(), weights[:-1], strict=True):
        parts.append((measure.signal, weight, values))
    if with_tendencies:
        is_protein = product_kinds(pairs.view.release)[pairs.genes] == ProductKind.PROTEIN
        parts += [(tendency.signal, tendency.weight, tendency.measure(pairs) * is_protein) for tendency in TENDENCIES]
    slope, intercept = (SLOPE, INTERCEPT) if with_tendencies else (1, 0)
    added: dict[str | None, Array] = {None: np.full(len(pairs.genes), intercept, np.float32)}
    for signal, weight, values in parts:
        if signal in added or values.any():
            added[signal] = added.get(signal, 0) + np.float32(slope * weight) * values.astype(np.float32)
    return added


def _score(problem: Problem, pairs: Pairs, added: dict[str | None, Array]) -> _CandidateScores:
    scores = logistic(np.sum(list(added.values()), axis=0)).astype(np.float32)
    is_unused = pairs.labels.carriers[pairs.columns] == 0
    scores[is_unused & ~is_shown_in_counterpart(pairs)] = 0
    numbers = np.arange(len(scores), dtype=np.int32) + 1
    return _CandidateScores(
        problem,
        pairs.view,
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
    borrows_terms: ClassVar[bool] = True

    min_genes: int = setting(1, "Fewest genes that a term needs", low=1, high=1000)
    without: str = setting("nothing", "A signal to leave out", choices=("nothing", *all_signals()))

    def share_hidden(self, problem: Problem, p: float, seed: int) -> float:
        planned = episodes(problem.dataset, p, seed, self.without)
        shown = [episode.view.unfolded[:, problem.terms].nnz for episode in planned]
        if not shown or not problem.known.nnz:
            return 0.0
        return max(0.0, 1 - float(np.mean(shown)) / problem.known.nnz)

    def fit(self, problem: Problem, *, p: float, seed: int, progress: Progress) -> Scorer:
        if not problem.wanted.any():
            return lambda genes: np.zeros((len(genes), problem.width), np.float32)
        plan = plan_for(problem.dataset)
        per_gene = CANDIDATES_FOR_RANKING if problem.best_only else CANDIDATES_FOR_SCORING
        progress(0, "comparing genes")
        pairs = find_candidates(whole_view(problem.dataset, self.without), problem, plan, per_gene)
        training = _Training(problem, plan, per_gene, list(pairs.measures), seed)
        weights = training.average_over(episodes(problem.dataset, p, seed, self.without), portion(progress, 0.4, 1))
        with_tendencies = plan.has_tendencies and not problem.lacks_iea
        return _score(problem, pairs, _added_by_signal(pairs, weights, with_tendencies=with_tendencies))
