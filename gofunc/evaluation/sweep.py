"""Back-tests over a grid of models, values of p and seeds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple, Protocol

import numpy as np
import pandas as pd

from gofunc.common.arguments import as_tuple
from gofunc.common.arrays import Array
from gofunc.common.caching import JobCache, job_cache
from gofunc.common.errors import InputError
from gofunc.common.work import Progress, silent
from gofunc.data.annotations import Level
from gofunc.data.dataset import Dataset
from gofunc.evaluation.backtest import MAX_TOP, TOP, LaterRelease, count, quick_backtest
from gofunc.evaluation.parallel import distribute
from gofunc.formats.taxa import TaxonRules
from gofunc.models.registry import DEFAULT_MODEL, model_type
from gofunc.ranking.doubts import Doubts
from gofunc.ranking.protocols import hides_iea, visible
from gofunc.ranking.settings import Settings

PAPER_PS = (0.0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3)
"""The values of p in Table 3 of Domeniconi et al."""
MAX_RUNS = 20_000
TOTAL = "Total"
_RUN_COLUMNS = ["model", "p", "seed"]
_COUNT_COLUMNS = ["judged", "confirmed", "by_experiment", "annotations", "removed", "gained"]
_SWEPT = {"model", "p", "options"}


def has_p(model: str) -> bool:
    """Whether a model hides annotations in training, so that p means something to it."""
    return model_type(model).default_p is not None


@dataclass(frozen=True)
class Grid:
    """What to sweep. Pages, commands and Python all take their defaults from here.

    Parameters
    ----------
    models
        The models' names.
    ps
        The values of p. A model that has no p runs once for each seed.
    repeats
        How many seeds each setting gets.
    shared
        The fields of `Settings` that every run has, such as ``{"protocol": "paper"}``. Seeds count up from its `seed`.
    options
        Each model's own settings, such as ``{"knn": {"k": 5}}``.

    Examples
    --------
    >>> len(Grid(models=("knn", "svd"), ps=(0.1, 0.2), repeats=3).runs())
    9
    """

    models: Sequence[str] = (DEFAULT_MODEL,)
    ps: Sequence[float] = PAPER_PS
    repeats: int = 10
    shared: Mapping[str, Any] = field(default_factory=dict)
    options: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "models", tuple(dict.fromkeys(as_tuple(self.models))))
        object.__setattr__(self, "ps", tuple(dict.fromkeys(as_tuple(self.ps))))
        if not 0 < len(self.models) * len(self.ps) * self.repeats <= MAX_RUNS:
            raise InputError(f"A sweep needs from 1 to {MAX_RUNS:,} runs. Change the models, p or the repeats.")
        can_be_shared = [spec.name for spec in fields(Settings) if spec.name not in _SWEPT]
        for name in self.shared:
            if name not in can_be_shared:
                raise InputError(f"A sweep's runs cannot share '{name}'. They can share {', '.join(can_be_shared)}.")
        for model in self.options:
            if model not in self.models:
                raise InputError(f"The sweep has options for '{model}', which is not one of its models.")
        self.first_runs()  # each checks its own settings

    def first_runs(self) -> list[Settings]:
        """Each model at each p, with the first seed."""
        return [
            Settings(model=model, p=p, options=self.options.get(model, {}), **self.shared)
            for model in self.models
            for p in (self.ps if has_p(model) else [None])
        ]

    def runs(self) -> list[Settings]:
        """Every run, seed by seed, so that a rough curve shows early."""
        first_runs = self.first_runs()
        return [replace(run, seed=run.seed + repeat) for repeat in range(self.repeats) for run in first_runs]


class Point(NamedTuple):
    """The result of one model, p, seed and aspect."""

    settings: Settings
    outcomes: Array
    annotations: int
    removed: int
    """How many of the annotations training really hid."""
    gained: int
    """How many the newer release adds to the same genes and terms."""


class PointStore(Protocol):
    """Where finished points are kept, by the settings of their one aspect."""

    def get(self, settings: Settings) -> Point | None: ...
    def put(self, point: Point) -> None: ...


def _single_aspects(settings: Settings) -> list[Settings]:
    return [replace(settings, aspects=(aspect,)) for aspect in settings.aspects]


@dataclass(frozen=True, eq=False)
class Sweep:
    """The finished points of a grid. Counting to a lesser depth, or by other evidence, needs no new run.

    Attributes
    ----------
    grid
        What was swept.
    points
        One for each finished run and aspect.
    missing
        The runs that are not finished, each with the aspects that it lacks.
    top
        How many predictions each point judged in each aspect. No count goes deeper.
    """

    grid: Grid
    points: Sequence[Point]
    missing: Sequence[Settings] = ()
    top: int = MAX_TOP

    @classmethod
    def stored(cls, grid: Grid, store: PointStore) -> "Sweep":
        """As much of a grid as a store holds."""
        points = []
        missing = []
        for run in grid.runs():
            lacking: list[str] = []
            for settings in _single_aspects(run):
                point = store.get(settings)
                if point is None:
                    lacking += settings.aspects
                else:
                    points.append(point)
            if lacking:
                missing.append(replace(run, aspects=lacking))
        return cls(grid, points, missing)

    def table(self, top: int | None = None, level: Level = "any") -> pd.DataFrame:
        """A row for each run and aspect. A model with no p repeats its count at every p.

        Parameters
        ----------
        top
            How many predictions to count in each aspect. The default is 250, or the sweep's own `top` if less.
        level
            The evidence that confirms: "any", "curated" or "experiment".

        Returns
        -------
        pandas.DataFrame
            `model`, `p`, `seed`, `aspect`, `judged`, `confirmed` and `by_experiment`; the unfolded `annotations`, how
            many of those training `removed`, and how many the newer release `gained`.
        """
        top = min(TOP, self.top) if top is None else top
        if not 0 < top <= self.top:
            raise InputError(
                f"This sweep judged {self.top:,} predictions in each aspect, so it cannot count {top:,}. "
                "Count fewer, or sweep again with a larger top."
            )
        rows = []
        for point in self.points:
            run = point.settings
            about = {"model": run.model, "seed": run.seed, "aspect": run.aspects[0]}
            sizes = {"annotations": point.annotations, "removed": point.removed, "gained": point.gained}
            counts = count(point.outcomes[:top], level)
            for p in self.grid.ps if run.p is None else [run.p]:
                rows.append({"p": p, **about, **counts, **sizes})
        keys = [*_RUN_COLUMNS, "aspect"]
        return pd.DataFrame(rows, columns=keys + _COUNT_COLUMNS).sort_values(keys, ignore_index=True)

    def summary(self, top: int | None = None, level: Level = "any") -> pd.DataFrame:
        """The confirmed predictions over the seeds, by model, p and aspect, and in total over complete runs.

        Parameters
        ----------
        top
            How many predictions to count in each aspect. The default is 250, or the sweep's own `top` if less.
        level
            The evidence that confirms: "any", "curated" or "experiment".

        Returns
        -------
        pandas.DataFrame
            `model`, `p`, `aspect`, the `mean` and `sd` of the count, the number of `seeds`, and the means of
            `by_experiment`, `share_removed` and `growth`.
        """
        table = self.table(top, level)
        runs = table.drop(columns="aspect").groupby(_RUN_COLUMNS)
        is_complete = runs.size() == len(self.grid.first_runs()[0].aspects)
        totals = runs.sum()[is_complete].reset_index().assign(aspect=TOTAL)
        table = pd.concat([table, totals])
        annotations = table["annotations"].clip(lower=1)
        table["share_removed"] = table["removed"] / annotations
        table["growth"] = table["gained"] / annotations
        summary = table.groupby(["model", "p", "aspect"], as_index=False).agg(
            mean=("confirmed", "mean"),
            sd=("confirmed", "std"),
            seeds=("seed", "size"),
            by_experiment=("by_experiment", "mean"),
            share_removed=("share_removed", "mean"),
            growth=("growth", "mean"),
        )
        return summary.fillna({"sd": 0})


@dataclass(frozen=True, eq=False)
class _PointMaker:
    """Back-tests one run of a sweep."""

    dataset: Dataset
    later: LaterRelease
    taxon_rules: TaxonRules
    doubts: Doubts
    top: int
    cache: JobCache = field(default_factory=JobCache)

    def __call__(self, run: Settings) -> list[Point]:
        with job_cache(self.cache):
            outcomes = quick_backtest(self.dataset, self.later, run, self.taxon_rules, self.top, doubts=self.doubts)
            return [self._point(settings, outcomes[settings.aspects[0]]) for settings in _single_aspects(run)]

    def _point(self, settings: Settings, outcomes: Array) -> Point:
        model = settings.scorer
        seen = visible(self.dataset, settings)
        problem = seen.problem(settings.aspects[0], model.min_genes)
        in_release = self.dataset.ids.get_indexer(seen.ids)
        genes = problem.annotated[self.later.is_shared[in_release[problem.annotated]]]
        before = problem.known[genes].nnz
        later = self.later.unfolded["curated" if hides_iea(settings) else "any"]
        after = later[in_release[genes]][:, problem.terms].nnz
        share_hidden = model.share_hidden(problem, settings.p or 0.0, settings.seed)
        return Point(settings, outcomes, before, round(share_hidden * before), after - before)


def run_sweep(
    dataset: Dataset,
    later: LaterRelease,
    grid: Grid,
    *,
    taxon_rules: TaxonRules,
    doubts: Doubts | None = None,
    top: int = MAX_TOP,
    store: PointStore | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Sweep:
    """Compute the grid's points that `store` lacks, counting down to `top`, and add them to it."""
    so_far = Sweep(grid, [], grid.runs()) if store is None else Sweep.stored(grid, store)
    points = list(so_far.points)
    make_points = _PointMaker(dataset, later, taxon_rules, doubts or Doubts.of(dataset), top)
    for made in distribute(make_points, so_far.missing, scheduler, progress, "Runs"):
        points += made
        if store is not None:
            for point in made:
                store.put(point)
    return Sweep(grid, points, top=top)


def steps(low: float, high: float, step: float) -> tuple[float, ...]:
    """The multiples of a step within a range, so that a wider range keeps the same points.

    >>> steps(0.04, 0.2, 0.05)
    (0.05, 0.1, 0.15, 0.2)
    """
    rounding = 1e-9
    first = int(np.ceil(low / step - rounding))
    last = int(np.floor(high / step + rounding))
    return tuple(round(multiple * step, 4) for multiple in range(first, last + 1)) or (low,)
