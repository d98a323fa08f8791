"""Fitting a model aspect by aspect, and asking it for scores a block of genes at a time."""

from collections.abc import Iterator

import numpy as np

from gofunc.common.arrays import Array
from gofunc.common.work import Progress, portion
from gofunc.data.ontology import ASPECTS
from gofunc.data.problem import Problem
from gofunc.data.scored import ScoredDataset
from gofunc.models.base import Scorer
from gofunc.ranking.apart import fit_apart
from gofunc.ranking.settings import Settings

CELLS_PER_BLOCK = 2_000_000
"""A block's dense scores then take 8 MB."""
FEWEST_GENES_PER_BLOCK = 16
FITTING_SHARE = 0.7
"""The part of an aspect's progress bar that fitting takes. Scoring takes the rest."""
_BAR_WIDTHS = {"BP": 3, "MF": 1, "CC": 1}
"""Biological process has by far the most terms, so it gets most of the progress bar."""


def by_aspect(settings: Settings, progress: Progress) -> Iterator[tuple[str, Progress]]:
    """Each chosen aspect, with its part of the progress bar."""
    total = sum(_BAR_WIDTHS[aspect] for aspect in settings.aspects)
    start = 0
    for aspect in settings.aspects:
        end = start + _BAR_WIDTHS[aspect]
        yield aspect, portion(progress, start / total, end / total, ASPECTS[aspect])
        start = end


def fit(problem: Problem, settings: Settings, progress: Progress, wanted_by_kind: Array | None = None) -> Scorer:
    """The chosen model's scorer, as `fit_apart` fits it. A problem with no term or no target scores zero throughout."""

    def fit_one(part: Problem, progress: Progress) -> Scorer:
        if not part.width or not len(part.targets):
            return lambda genes: np.zeros((len(genes), part.width), np.float32)
        return settings.scorer.fit(part, p=settings.p or 0.0, seed=settings.seed, progress=progress)

    progress(0, "learning")
    if isinstance(problem.dataset, ScoredDataset):  # another tool's table learns nothing from the release
        return fit_one(problem, progress)
    return fit_apart(problem, settings.scorer, fit_one, wanted_by_kind, progress)


def gene_blocks(problem: Problem, groups: Array | None = None) -> list[Array]:
    """The targets, in blocks whose dense scores are small. Neighbours with one number in `groups` stay together."""
    size = max(FEWEST_GENES_PER_BLOCK, CELLS_PER_BLOCK // max(problem.width, 1))
    targets = problem.targets
    cuts = np.arange(size, len(targets), size)
    if groups is not None:
        group_starts = np.flatnonzero(np.diff(groups[targets], prepend=-1, append=-1))
        cuts = group_starts[np.searchsorted(group_starts, cuts)]
    return [block for block in np.split(targets, cuts) if len(block)]
