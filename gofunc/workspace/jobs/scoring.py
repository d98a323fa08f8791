"""The jobs that judge scores for every term: a model's, over folds or by the newer release, or another tool's."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import ClassVar, Self

import numpy as np

from gofunc.common.arrays import column_sizes, row_sizes
from gofunc.common.errors import InputError
from gofunc.common.work import Progress, silent
from gofunc.data.feature_kinds import kind_named
from gofunc.data.ontology import ASPECTS
from gofunc.data.reading.scores import read_scores
from gofunc.evaluation import crossval
from gofunc.evaluation.backtest import LaterRelease
from gofunc.evaluation.measures import AspectMeasures, GroundTruth
from gofunc.evaluation.scores import Scores
from gofunc.ranking.settings import Settings
from gofunc.workspace.inputs import RELEASE_ALONE, Selection
from gofunc.workspace.jobs.base import Job
from gofunc.workspace.results import StoredMeasures, save_measures

_NO_EARLIER_RELEASE = Selection(earlier_release=False)


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Scores, and how well they match the truth.

    Attributes
    ----------
    scores
        For each gene and term, from 0 to 1.
    measures
        For each aspect that has a label: CAFA's measures and the per-term ones, at every score threshold.
    report
        What became of the rows of another tool's table.
    """

    scores: Scores
    measures: dict[str, AspectMeasures]
    report: str = ""

    @classmethod
    def of(cls, scores: Scores, truth: GroundTruth, aspects: Iterable[str], report: str = "") -> "Evaluation":
        """Judge the scores in those of the aspects that have a label."""
        labelled = set(truth.ontology.aspect[column_sizes(truth.labels) > 0])
        return cls(scores, {aspect: truth.judge(scores, aspect) for aspect in aspects if aspect in labelled}, report)


@dataclass(frozen=True, kw_only=True)
class EvaluationJob(Job[Evaluation]):
    """A job whose result the Evaluate page shows."""

    def truth(self) -> GroundTruth:
        """What the newer release adds in a back-test, and otherwise the release's own curated terms."""
        if self.is_backtest:
            return crossval.release_truth(self.dataset, LaterRelease.of(self.dataset, self.loaded.pair[1]))
        return crossval.fold_truth(self.dataset)

    def save(self, result: Evaluation, path: Path) -> None:
        save_measures(path, StoredMeasures(result.measures, result.report))


@dataclass(frozen=True, kw_only=True)
class _ModelEvaluationJob(EvaluationJob):
    settings: Settings = field(default_factory=Settings)

    def __post_init__(self) -> None:
        super().__post_init__()
        crossval.check_scores_every_term(self.settings)

    def model_runs(self) -> list[Settings]:
        return [self.settings]

    def _facts(self) -> list[str]:
        """What sets it apart from the model's defaults on the release alone."""
        settings = self.settings
        model = settings.scorer
        defaults = Settings(model=settings.model)
        chosen = self.selection.feature_sets
        sets = [name for name in (self.dataset.sets if chosen is None else chosen) if model.uses(kind_named(name))]
        facts = [" + ".join(sets)] if sets else []
        if self.selection.embedding_model:
            facts.append(Path(self.selection.embedding_model).name)
        if self.selection.other_species and self.inputs.other_species:
            facts.append("other species")
        facts += [f"{name} {value}" for name, value in asdict(model).items() if value != defaults.options[name]]
        if model.default_p is not None and settings.p != defaults.p:
            facts.append(f"p = {settings.p:g}")
        if settings.seed:
            facts.append(f"seed {settings.seed}")
        if len(settings.aspects) < len(ASPECTS):
            facts += settings.aspects
        return facts

    @property
    def title(self) -> str:
        facts = self._facts()
        name = self.settings.scorer.title
        return f"{name} ({', '.join(facts)})" if facts else name


@dataclass(frozen=True, kw_only=True)
class CrossValidationJob(_ModelEvaluationJob):
    """Score every gene with a curated annotation out of fold, from its features alone.

    Parameters
    ----------
    inputs
        The files. The latest release is used.
    selection
        Which of them the model may see. An earlier release is never used, as it would show a test gene's terms.
    settings
        The model. A protocol, a largest share or an upgrade is refused.
    folds
        How many parts the genes are dealt into.
    """

    kind: ClassVar[str] = "cross-validation"
    can_use_cluster: ClassVar[bool] = True

    selection: Selection = _NO_EARLIER_RELEASE
    folds: int = crossval.FOLDS

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.selection.earlier_release and self.inputs.previous:
            raise InputError(crossval.EARLIER_RELEASE_LEAKS)
        object.__setattr__(self, "selection", replace(self.selection, earlier_release=False))

    @property
    def is_backtest(self) -> bool:
        return False

    def _facts(self) -> list[str]:
        facts = super()._facts()
        return facts if self.folds == crossval.FOLDS else [*facts, f"{self.folds} folds"]

    def run(self, *, scheduler: str | None = None, progress: Progress = silent) -> Evaluation:
        progress = self.prepare(progress)
        scores = crossval.cross_validate(
            self.dataset, self.settings, folds=self.folds, scheduler=scheduler, progress=progress
        )
        return Evaluation.of(scores, self.truth(), self.settings.aspects)


@dataclass(frozen=True, kw_only=True)
class ReleaseTestJob(_ModelEvaluationJob):
    """Score every term from the older release, and judge the scores by the curated terms that the newer one adds.

    Parameters
    ----------
    inputs
        The files, with two releases or a date to split one at.
    selection
        Which of them the model may see, beside the older release.
    settings
        The model. A protocol, a largest share or an upgrade is refused.
    """

    kind: ClassVar[str] = "release test"

    @property
    def is_backtest(self) -> bool:
        return True

    def run(self, *, scheduler: str | None = None, progress: Progress = silent) -> Evaluation:
        self._refuse_scheduler(scheduler)
        progress = self.prepare(progress)
        truth = self.truth()
        labelled_genes = np.flatnonzero(row_sizes(truth.labels))
        scores = crossval.score_release(self.dataset, self.settings, labelled_genes, progress)
        return Evaluation.of(scores, truth, self.settings.aspects)


@dataclass(frozen=True, kw_only=True)
class ScoreTableJob(EvaluationJob):
    """Judge another tool's table of scores.

    Parameters
    ----------
    inputs
        The ontology and the releases that judge it.
    table
        A table of gene, term and score.
    by_newer_release
        Whether the truth is what the newer release adds, rather than the latest release's curated terms.
    """

    kind: ClassVar[str] = "score table"

    selection: Selection = field(default=RELEASE_ALONE, init=False)
    table: Path
    by_newer_release: bool = False

    @property
    def is_backtest(self) -> bool:
        return self.by_newer_release

    @property
    def title(self) -> str:
        return Path(self.table).name

    def model_runs(self) -> list[Settings]:
        return []

    def paths(self) -> list[Path]:
        return [*super().paths(), Path(self.table)]

    def moved(self, move: Callable[[Path], Path]) -> Self:
        return replace(super().moved(move), table=move(Path(self.table)))

    def run(self, *, scheduler: str | None = None, progress: Progress = silent) -> Evaluation:
        self._refuse_scheduler(scheduler)
        truth = self.truth()
        if not truth.labels.nnz:
            raise InputError("There are no curated annotations to judge against. Give a release that has some.")
        rows, report = read_scores(Path(self.table), self.loaded.ontology)
        scores, report = crossval.place_scores(rows, report, self.dataset.annotations, self.loaded.links)
        return Evaluation.of(scores, truth, ASPECTS, str(report))
