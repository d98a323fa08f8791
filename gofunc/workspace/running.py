"""Jobs as the runs of a project: starting one, keeping one that a command did, and finding finished ones."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from typing import TypeVar

from gofunc import __version__
from gofunc.common.errors import DamagedError
from gofunc.common.work import Progress, portion
from gofunc.data.annotations import Annotations
from gofunc.ranking.cautions import ontology_caution
from gofunc.workspace import runs
from gofunc.workspace.home import home
from gofunc.workspace.inputs import Inputs
from gofunc.workspace.jobs import JOBS, EvaluationJob, Job
from gofunc.workspace.jobs.base import Result
from gofunc.workspace.loaded import load, ontology_date, ontology_for
from gofunc.workspace.loading import code_checksum
from gofunc.workspace.project import Project
from gofunc.workspace.records import as_plain, from_plain
from gofunc.workspace.results import StoredMeasures, load_measures
from gofunc.workspace.runs import Run, RunRecord, State, Status
from gofunc.workspace.stored_files import is_stored, keep_copy, known_checksum

SomeJob = TypeVar("SomeJob", bound=Job)
WORKING_SHARE = 0.95
"""The part of the progress bar that the work takes. Saving its result takes the rest."""


def kinds_of(job_type: type[Job]) -> list[str]:
    """The kinds that the runs of a class of job have."""
    return [one.kind for one in JOBS if issubclass(one, job_type)]


def job_of(run: Run, job_type: type[SomeJob]) -> SomeJob:
    """The job that a run does, which must be of the given class."""
    for one in JOBS:
        if run.record and one.kind == run.kind and issubclass(one, job_type):
            return from_plain(run.record.job, one)
    raise DamagedError("This run's record is damaged. Delete the run, and run it again.")


def _record(job: Job) -> RunRecord:
    stored = job.moved(lambda path: path if is_stored(path) else keep_copy(path))
    return RunRecord(
        kind=job.kind,
        title=job.title,
        created=datetime.now(UTC),
        version=__version__,
        checksums={path.relative_to(home()).as_posix(): known_checksum(path) for path in stored.paths()},
        job=as_plain(stored),
        key=job.key(),
        has_result=job.has_result_file,
        code=code_checksum(),
    )


def start(project: Project, job: Job, *, after: Run | None = None) -> Run:
    """Queue a job, to be done by a process of its own. `after` is a run that is its first step."""
    run = runs.create(project.runs_folder, replace(_record(job), after=after.id if after else ""))
    runs.start(run)
    return run


def perform(run: Run, *, scheduler: str | None, progress: Progress) -> None:
    """What that process does."""
    job = job_of(run, Job)
    result = job.run(scheduler=scheduler if job.can_use_cluster else None, progress=portion(progress, 0, WORKING_SHARE))
    progress(WORKING_SHARE, "Saving the result")
    job.save(result, run.result)


def keep(project: Project, job: Job[Result], result: Result, seconds: float) -> Run:
    """Make a run of a job that is done already, unless the project has a run of the same job."""
    project.take_from_command(job.inputs)
    record = _record(job)
    for run in project.runs(job.kind):
        if run.record and run.record.key == record.key and run.status().state == State.DONE:
            return run

    def fill(run: Run) -> None:
        job.save(result, run.result)
        run.report(Status(State.DONE, share=1, seconds=seconds))

    return runs.create(project.runs_folder, record, fill)


@contextmanager
def damage_marked(run: Run) -> Iterator[None]:
    """Around the reading of a run's result: if that is damaged, the run is listed as such from now on."""
    try:
        yield
    except DamagedError as error:
        status = runs.damaged("result")
        run.report(status)
        raise DamagedError(f"{run.title}: {status.message}") from error


def finished(project: Project, job_type: type[SomeJob]) -> dict[Run, SomeJob]:
    """The project's finished runs of a class of job, newest first, each with its job."""
    found = {}
    for run in project.runs(*kinds_of(job_type)):
        if run.status().state == State.DONE:
            try:
                found[run] = job_of(run, job_type)
            except DamagedError:
                run.report(runs.damaged("record"))
    return found


def caution_on(release: Annotations, project_inputs: Inputs, *, backtest: bool) -> str:
    """What is wrong with the ontology that a finished run read its release with, given the project's files today."""
    paths = project_inputs.ontologies
    at_hand = ontology_date(ontology_for(paths, release, backtest=backtest)) if paths else None
    return ontology_caution(release, backtest=backtest, at_hand=at_hand)


def measures_of(run: Run) -> StoredMeasures:
    with damage_marked(run):
        return load_measures(run.result)


def _truth_files(inputs: Inputs, *, backtest: bool) -> tuple[object, ...]:
    releases = (inputs.older, inputs.newer, inputs.split_at) if backtest else (inputs.latest,)
    return inputs.ontologies, inputs.taxon, releases


def evaluations(project: Project, inputs: Inputs, *, backtest: bool) -> dict[str, Run]:
    """By title, oldest first: the finished evaluations that the same releases and ontology judged."""
    wanted = _truth_files(load(inputs, backtest=backtest).inputs, backtest=backtest)
    found = {}
    for run, job in reversed(finished(project, EvaluationJob).items()):
        if job.is_backtest == backtest and _truth_files(job.inputs, backtest=backtest) == wanted:
            found[run.title] = run
    return found


def run_before(run: Run, finished_jobs: Mapping[Run, Job]) -> Run | None:
    """The run that another follows, of some that are listed newest first: the last of its kind, or else of any."""
    listed = list(finished_jobs)
    earlier = listed[listed.index(run) + 1 :]
    of_its_kind = [other for other in earlier if other.kind == run.kind]
    return next(iter(of_its_kind or earlier), None)
