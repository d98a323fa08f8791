"""The job that back-tests a grid of models, values of p and seeds."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from gofunc.common.arguments import expect
from gofunc.common.work import Progress, silent
from gofunc.evaluation.backtest import MAX_TOP, LaterRelease
from gofunc.evaluation.sweep import Grid, Sweep, run_sweep
from gofunc.ranking.settings import Settings
from gofunc.workspace.jobs.base import Job
from gofunc.workspace.points import PointCache


@dataclass(frozen=True, kw_only=True)
class SweepJob(Job[Sweep]):
    """Back-test each setting of a grid. Points that any earlier sweep finished are not computed again.

    Parameters
    ----------
    inputs
        The files, with two releases or a date to split one at.
    selection
        Which of them the models may see, beside the older release.
    grid
        The models, the values of p and the seeds.
    top
        The result can count down to this many predictions in each aspect.
    """

    kind: ClassVar[str] = "sweep"
    has_result_file: ClassVar[bool] = False
    can_use_cluster: ClassVar[bool] = True

    grid: Grid = field(default_factory=Grid)
    top: int = MAX_TOP

    def __post_init__(self) -> None:
        expect(self.grid, Grid, "grid", "a gofunc.Grid")
        super().__post_init__()

    @property
    def is_backtest(self) -> bool:
        return True

    @property
    def title(self) -> str:
        return f"Sweep: {', '.join(self.grid.models)}, {len(self.grid.ps)} values of p, {self.grid.repeats} seeds"

    def model_runs(self) -> list[Settings]:
        return self.grid.first_runs()

    @property
    def points(self) -> PointCache:
        """Where its points are kept as they finish."""
        return PointCache.of(self.dataset, self.loaded.pair[1], self.loaded.taxon_rules, self.top, self.doubts)

    def run(self, *, scheduler: str | None = None, progress: Progress = silent) -> Sweep:
        progress = self.prepare(progress)
        return run_sweep(
            self.dataset,
            LaterRelease.of(self.dataset, self.loaded.pair[1]),
            self.grid,
            taxon_rules=self.loaded.taxon_rules,
            doubts=self.doubts,
            top=self.top,
            store=self.points,
            scheduler=scheduler,
            progress=progress,
        )

    def save(self, result: Sweep, path: Path) -> None:
        """Its points are in their cache already."""
