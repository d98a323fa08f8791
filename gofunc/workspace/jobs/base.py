"""What every job has."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar, Generic, Self, TypeVar

import msgspec

from gofunc.common.arguments import expect
from gofunc.common.errors import InputError
from gofunc.common.work import Progress, portion, silent
from gofunc.data.dataset import Dataset
from gofunc.models.registry import DEFAULT_MODEL
from gofunc.ranking.cautions import USE_ANNOTATE, cautions_before
from gofunc.ranking.doubts import Doubts
from gofunc.ranking.settings import Settings
from gofunc.workspace import diamond
from gofunc.workspace.doubts import doubts_of
from gofunc.workspace.inputs import EVERYTHING, Inputs, Selection
from gofunc.workspace.loaded import NEEDS_A_PAIR, LoadedInputs, load
from gofunc.workspace.loading import code_checksum, digest
from gofunc.workspace.stored_files import known_checksum

Result = TypeVar("Result")
EMBEDDING_SHARE = 0.9
"""The part of the progress bar that embedding takes, when there is any to do. It takes far longer than a model."""
SEARCHING_SHARE = 0.7
"""The same for DIAMOND, of what is left."""


def learns_from_earlier_release(inputs: Inputs, models: Iterable[str], *, backtest: bool) -> bool:
    """The default of `Selection.earlier_release`.

    A release that was given as the earlier one is there to be learnt from. The older of two was given for back-tests,
    so only the ranker takes it unasked: a classifier would train on it in place of p.
    """
    if inputs.newer and not backtest:
        return set(models) == {DEFAULT_MODEL}
    return inputs.previous is not None


@dataclass(frozen=True, kw_only=True)
class Job(ABC, Generic[Result]):
    """A description of some work on files. It is checked when it is made, and reads nothing until it is asked to.

    Parameters
    ----------
    inputs
        The files.
    selection
        Which of them a model may see, beside the release.
    """

    kind: ClassVar[str]
    """Its name in a run's record."""
    has_result_file: ClassVar[bool] = True
    can_use_cluster: ClassVar[bool] = False
    """Whether it has independent parts, for a Dask scheduler to share out."""

    inputs: Inputs
    selection: Selection = EVERYTHING

    def __post_init__(self) -> None:
        expect(self.inputs, Inputs, "inputs", "a gofunc.Inputs")
        expect(self.selection, Selection, "selection", "a gofunc.Selection")
        if not self.inputs.ontologies:
            raise InputError("No ontology is given. Give go-basic.obo (--ontology on the command line).")
        self._check_source()
        if self.is_backtest and not self.inputs.can_backtest:
            raise InputError(NEEDS_A_PAIR)
        runs = self.model_runs()
        for settings in runs:
            expect(settings, Settings, "settings", "a gofunc.Settings")
        if self.selection.earlier_release is None:
            learns = learns_from_earlier_release(self.inputs, [run.model for run in runs], backtest=self.is_backtest)
            object.__setattr__(self, "selection", replace(self.selection, earlier_release=learns))

    def _check_source(self) -> None:
        if not self.inputs.older:
            raise InputError(f"No annotations are given. Give a release. {USE_ANNOTATE}")

    def _refuse_scheduler(self, scheduler: str | None) -> None:
        if scheduler is not None:
            raise InputError(f"A {self.kind} job takes no scheduler. Only sweeps and cross-validation use a cluster.")

    @property
    @abstractmethod
    def is_backtest(self) -> bool:
        """Whether it works from the older release and is judged by the newer."""

    @property
    @abstractmethod
    def title(self) -> str:
        """What it is, in a line."""

    @abstractmethod
    def model_runs(self) -> list[Settings]:
        """The settings of each model that it fits."""

    @abstractmethod
    def run(self, *, scheduler: str | None = None, progress: Progress = silent) -> Result:
        """Do the work, here and now.

        Parameters
        ----------
        scheduler
            The address of a Dask scheduler, for the jobs that have independent parts: sweeps and cross-validation.
            The others refuse one.
        progress
            Told the share done and the current step. It cancels the work by raising.
        """

    def prepare(self, progress: Progress) -> Progress:
        """Do the slow work that `dataset` never starts by itself. Gives the callback for the rest of the run."""
        loaded = self.loaded
        for work, share in ((loaded.embedder(self.selection), EMBEDDING_SHARE), (loaded.searches, SEARCHING_SHARE)):
            if not work.is_done():
                work.run(portion(progress, 0, share))
                progress = portion(progress, share, 1)
        return progress

    @abstractmethod
    def save(self, result: Result, path: Path) -> None:
        """Write a result for the pages to open."""

    @property
    def loaded(self) -> LoadedInputs:
        """The inputs in memory, on the ontology that this job uses."""
        return load(self.inputs, backtest=self.is_backtest)

    @property
    def dataset(self) -> Dataset:
        """All that its models see."""
        return self.loaded.dataset(self.selection, backtest=self.is_backtest)

    @property
    def doubts(self) -> Doubts:
        """What argues against pairs of the dataset's genes. An earlier release counts even if no model sees it."""
        return doubts_of(self.loaded, self.dataset.annotations, backtest=self.is_backtest)

    def cautions(self) -> list[str]:
        """What its user should know before it runs, a sentence or two each."""
        return cautions_before(self.dataset, self.model_runs(), backtest=self.is_backtest)

    def paths(self) -> list[Path]:
        """Every file that it names."""
        return self.inputs.paths()

    def moved(self, move: Callable[[Path], Path]) -> Self:
        """The same job, on its one ontology, with each file at the path that `move` gives for it."""
        return replace(self, inputs=self.loaded.inputs.for_jobs().moved(move))

    def key(self) -> str:
        """Equal for two jobs that give the same result, wherever their files lie and whatever they are called."""
        on_one_ontology = replace(self, inputs=self.loaded.inputs.for_jobs())
        fields = msgspec.to_builtins(on_one_ontology, enc_hook=_by_content)
        return digest(self.kind, fields, diamond.is_installed(), code_checksum())


def _by_content(value: object) -> str:
    return known_checksum(value) if isinstance(value, Path) else str(value)
