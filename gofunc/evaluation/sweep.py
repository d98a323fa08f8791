"""Back-tests over a grid of models, values of p and seeds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array
from gofunc.common.errors import InputError
from gofunc.common.work import Progress, silent
from gofunc.data.annotations import Annotations, Level
from gofunc.data.dataset import Dataset
from gofunc.data.links import Links
from gofunc.evaluation.backtest import MAX_TOP, TOP, LaterRelease, tally, trial
from gofunc.evaluation.parallel import distribute
from gofunc.formats.taxa import TaxonRules
from gofunc.models.registry import model_type
from gofunc.ranking.protocols import Settings, visible

PAPER_PS = (0.0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3)
MAX_RUNS = 20_000
TOTAL = "Total"


@dataclass(frozen=True)
class Point:
    """One model, p, seed and aspect."""

    outcomes: Array
    annotations: int
    removed: int
    """How many of the annotations training really hid."""
    gained: int
    """How many the newer release adds to the same genes and terms."""


class Points(Protocol):
    """Where finished points are kept, by the settings of their one aspect."""

    def get(self, settings: Settings) -> Point | None: ...
    def put(self, settings: Settings, point: Point) -> None: ...


@dataclass(frozen=True)
class Grid:
    """What to sweep. A model with no p runs once for each seed."""

    models: tuple[str, ...] = ("knn",)
    ps: tuple[float, ...] = PAPER_PS
    repeats: int = 10
    shared: Mapping[str, Any] = field(default_factory=dict)
    """Fields of Settings that every run has; seeds count up from the one here."""
    options: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """Each model's own settings."""

    def runs(self) -> list[Settings]:
        """Seed by seed, so that a rough curve shows early."""
        if not 0 < len(self.models) * len(self.ps) * self.repeats <= MAX_RUNS:
            raise InputError(f"A sweep needs from 1 to {MAX_RUNS:,} runs. Change the models, p or the repeats.")
        first = self.shared.get("seed", 0)
        return [
            Settings(**{**self.shared, "model": model, "p": p, "seed": seed, "options": self.options.get(model, {})})
            for seed in range(first, first + self.repeats)
            for model in dict.fromkeys(self.models)
            for p in (dict.fromkeys(self.ps) if model_type(model).default_p is not None else [None])
        ]


def single_aspects(settings: Settings) -> list[Settings]:
    return [replace(settings, aspects=(aspect,)) for aspect in settings.aspects]


@dataclass(frozen=True, eq=False)
class Sweep:
    """The points of a grid that are finished. Counting to another depth needs no new run."""

    grid: Grid
    points: Sequence[tuple[Settings, Point]]
    missing: Sequence[Settings] = ()

    @classmethod
    def stored(cls, grid: Grid, store: Points) -> "Sweep":
        found = [(one, store.get(one)) for run in grid.runs() for one in single_aspects(run)]
        done = [(settings, point) for settings, point in found if point is not None]
        return cls(grid, done, [settings for settings, point in found if point is None])

    def table(self, top: int = TOP, level: Level = "any") -> pd.DataFrame:
        """A row for each run and aspect. A model with no p repeats its count at every p."""
        rows = [
            {"model": s.model, "p": p, "seed": s.seed, "aspect": s.aspects[0]}
            | tally({"": point.outcomes}, top, level)["total"]
            | {"annotations": point.annotations, "removed": point.removed, "gained": point.gained}
            for s, point in self.points
            for p in (dict.fromkeys(self.grid.ps) if s.p is None else [s.p])
        ]
        keys = ["model", "p", "seed", "aspect"]
        counts = ["judged", "confirmed", "by_experiment", "annotations", "removed", "gained"]
        return pd.DataFrame(rows, columns=keys + counts).sort_values(keys, ignore_index=True)

    def summary(self, top: int = TOP, level: Level = "any") -> pd.DataFrame:
        """Mean and standard deviation over seeds, by model, p and aspect, and in total over complete runs."""
        table, keys = self.table(top, level), ["model", "p", "seed"]
        runs = table.drop(columns="aspect").groupby(keys)
        totals = runs.sum()[runs.size() == len(self.grid.runs()[0].aspects)].reset_index().assign(aspect=TOTAL)
        table = pd.concat([table, totals])
        table["share_removed"] = table["removed"] / table["annotations"].clip(lower=1)
        table["growth"] = table["gained"] / table["annotations"].clip(lower=1)
        means = {name: (name, "mean") for name in ("by_experiment", "share_removed", "growth")}
        groups = table.groupby(["model", "p", "aspect"], as_index=False)
        summary = groups.agg(mean=("confirmed", "mean"), sd=("confirmed", "std"), seeds=("seed", "size"), **means)
        return summary.fillna({"sd": 0})


def best_setting(summary: pd.DataFrame) -> tuple[str, float] | None:
    """The model and p with the most confirmed in total, among the models that have a p."""
    totals = summary[(summary["aspect"] == TOTAL) & summary["model"].map(has_p).astype(bool)]
    return None if totals.empty else tuple(totals.loc[totals["mean"].idxmax(), ["model", "p"]])


def has_p(model: str) -> bool:
    return model_type(model).default_p is not None


def paper_table(summary: pd.DataFrame, across: str) -> pd.DataFrame:
    """Aspects down and `across` (model or p) along, as 'mean ± sd', with a star on the best of each row."""
    best = summary["mean"] == summary.groupby("aspect")["mean"].transform("max")
    cells = [
        f"{m:.1f} ± {sd:.1f}{' ★' * bool(b)}" for m, sd, b in zip(summary["mean"], summary["sd"], best, strict=True)
    ]
    table = summary.assign(cell=cells).pivot(index="aspect", columns=across, values="cell").fillna("")
    table = table.loc[[aspect for aspect in ("BP", "MF", "CC", TOTAL) if aspect in table.index]]
    return table.rename(columns=lambda name: f"p = {name:g}" if across == "p" else name).rename_axis(columns=None)


@dataclass(frozen=True, eq=False)
class _Shared:
    dataset: Dataset
    judge: LaterRelease
    rules: TaxonRules
    top: int


def _measure(shared: _Shared, settings: Settings) -> list[tuple[Settings, Point]]:
    outcomes = trial(shared.dataset, shared.judge, settings, shared.rules, shared.top)
    seen, points = visible(shared.dataset, settings), []
    position = shared.dataset.ids.get_indexer(seen.ids)
    for one in single_aspects(settings):
        problem = seen.problem(one.aspects[0], settings.scorer.min_genes)
        genes = problem.annotated[shared.judge.shared[position[problem.annotated]]]
        known = problem.known[genes]
        later = shared.judge.later["any" if seen is shared.dataset else "curated"][position[genes]][:, problem.terms]
        removed = settings.scorer.share_hidden(problem, settings.p or 0.0, settings.seed) * known.nnz
        points.append((one, Point(outcomes[one.aspects[0]], known.nnz, round(removed), later.nnz - known.nnz)))
    return points


def sweep(
    old: Annotations | Dataset,
    new: Annotations,
    grid: Grid | None = None,
    *,
    top: int = MAX_TOP,
    links: Links | None = None,
    taxon_rules: TaxonRules | None = None,
    store: Points | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Sweep:
    """Compute the grid's points that `store` lacks, counting down to `top`."""
    dataset, grid = Dataset.of(old), grid or Grid()
    points = list(Sweep.stored(grid, store).points) if store else []
    done = {(s.model, s.p, s.seed, *s.aspects) for s, _ in points}
    todo = [
        replace(run, aspects=left)
        for run in grid.runs()
        if (left := tuple(aspect for aspect in run.aspects if (run.model, run.p, run.seed, aspect) not in done))
    ]
    shared = _Shared(dataset, LaterRelease.of(dataset, new, links), taxon_rules or TaxonRules(), top)
    for measured in distribute(_measure, shared, todo, scheduler, progress, "Runs"):
        points += measured
        if store:
            for settings, point in measured:
                store.put(settings, point)
    return Sweep(grid, points)


def steps(low: float, high: float, step: float) -> tuple[float, ...]:
    """The multiples of a step within a range, so that a wider range keeps the same points.

    >>> steps(0.04, 0.2, 0.05)
    (0.05, 0.1, 0.15, 0.2)
    """
    multiples = np.arange(np.ceil(low / step - 1e-9), np.floor(high / step + 1e-9) + 1)
    return tuple(abs(round(float(multiple * step), 4)) for multiple in multiples) or (low,)
