"""One learned ranking over cheap signals, trained by hiding annotations and restoring them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from gofunc.common.arrays import Array, Matrix, incidence, lookup, with_data
from gofunc.common.work import Progress, map_in_threads, portion
from gofunc.data.dataset import Problem
from gofunc.models.base import Model, Scorer, setting
from gofunc.models.hierarchy import raise_ancestors
from gofunc.models.ranker.hiding import Episode, episodes
from gofunc.models.ranker.learner import balanced_sample, weigh
from gofunc.models.ranker.signals import CONTEXT, candidates
from gofunc.models.ranker.views import SIGNALS, whole
from gofunc.models.solver import logistic

BEST_FEW, MOST_TERMS = 24, 150
"""Candidates for each gene: when only its best matter, and when all its scores will be judged."""
FEWEST_RESTORED = 10


def rests_on_sequence(drivers: Mapping[str, Array]) -> Array:
    """Whether sequence features give each pair most of its support, from what each signal added to it."""
    shown = {name: added for name, added in drivers.items() if name != "common"}
    from_sequence = sum(added for name, added in shown.items() if name in ("domains", "blast"))
    return np.asarray(from_sequence > 0.5 * sum(shown.values()))


@dataclass(frozen=True)
class _Ranked:
    """Scores for the candidates, and what each kind of signal added to them."""

    problem: Problem
    number: Matrix
    """Gene × term: the candidate's position, from 1."""
    scores: Array
    added: dict[str, Array]

    def __call__(self, genes: Array) -> Array:
        chosen = self.number[genes]
        scores = with_data(chosen, self.scores[chosen.data - 1]).toarray()
        return scores if self.problem.best_only else raise_ancestors(scores, self.problem.parents)

    def drivers(self, genes: Array, columns: Array) -> dict[str, Array]:
        at = lookup(self.number, genes, columns) - 1
        return {kind: np.where(at >= 0, added[at], 0).astype(np.float32) for kind, added in self.added.items()}


@dataclass(frozen=True, kw_only=True)
class Ranker(Model):
    name: ClassVar[str] = "ranker"
    title: ClassVar[str] = "Ranker"
    advice: ClassVar[str] = "The default, and the most often confirmed. It uses all that is loaded, and says why."
    default_p: ClassVar[float | None] = 0.3
    cost: ClassVar[tuple[float, float]] = (7, 0.1)

    min_genes: int = setting(1, "Fewest genes that a term needs", low=1, high=1000)
    without: str = setting("nothing", "A signal to give no weight", choices=("nothing", *SIGNALS))

    def share_hidden(self, problem: Problem, p: float, seed: int) -> float:
        shown = [episode.view.unfolded[:, problem.terms].nnz for episode in episodes(problem.dataset, p, seed)]
        return max(0.0, 1 - float(np.mean(shown)) / problem.known.nnz) if shown and problem.known.nnz else 0.0

    def fit(self, problem: Problem, *, p: float, seed: int, progress: Progress) -> Scorer:
        if not problem.wanted.any():
            return lambda genes: np.zeros((len(genes), problem.width), np.float32)
        each = BEST_FEW if problem.best_only else MOST_TERMS
        progress(0, "comparing genes")
        found = candidates(whole(problem.dataset), problem, each)
        names = [name for name in found.signals if name[0] != self.without]
        supporting = np.array([kind != CONTEXT for kind, _ in names])

        def learn(episode: Episode) -> Array | None:
            examples = candidates(episode.view, problem, each)
            restored = lookup(problem.known, examples.genes, examples.columns)
            if min(restored.sum(), (~restored).sum()) < FEWEST_RESTORED:
                return None
            sample, shift = balanced_sample(restored, seed)
            weights = weigh(np.column_stack([examples.signals[n][sample] for n in names]), restored[sample], supporting)
            weights[-1] -= shift
            return weights

        tried = episodes(problem.dataset, p, seed)
        results = map_in_threads(learn, tried, portion(progress, 0.4, 1), "learning to restore hidden annotations")
        learnt = [(w, episode.weight) for w, episode in zip(results, tried, strict=True) if w is not None]
        if learnt:
            weights = np.average([w for w, _ in learnt], axis=0, weights=[share for _, share in learnt])
        else:  # nothing was hidden, or the release is tiny: all support counts alike
            weights = np.append(supporting * 0.3, -4)
        added: dict[str, Array] = {}
        for name, weight in zip(names, weights[:-1].astype(np.float32), strict=True):
            added[name[0]] = added.get(name[0], np.float32(0)) + weight * found.signals[name].astype(np.float32)
        scores = logistic(sum(added.values()) + weights[-1]).astype(np.float32)
        number = incidence(found.genes, found.columns, problem.known.shape, np.arange(len(scores), dtype=np.int32) + 1)
        return _Ranked(problem, number, scores, {kind: part for kind, part in added.items() if kind != CONTEXT})
