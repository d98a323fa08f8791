"""The back-test that goes with a Discover run: making it, finding it again, and saying why there is none."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

from gofunc.common.errors import DamagedError, InputError
from gofunc.data.releases import check_not_later
from gofunc.evaluation.trust import FOCUSED, Shares, unlike
from gofunc.models.registry import CLASSIFIERS
from gofunc.ranking.origin import kinds_of_input
from gofunc.workspace import running
from gofunc.workspace.jobs import BacktestJob, DiscoverJob, RankingJob
from gofunc.workspace.loading import code_checksum
from gofunc.workspace.project import Project
from gofunc.workspace.review import Review
from gofunc.workspace.runs import Run, State
from gofunc.workspace.stored_files import known_checksum

BOTH = f"{BacktestJob.purpose}, then {DiscoverJob.purpose}"
NEEDS_A_SECOND_RELEASE = "A back-test needs a second release, or a date to split this one at."
_NEEDS_A_THIRD = (
    "This classifier trains on the older release in place of p, and a back-test has no release before that to do the "
    "same with. Add one, or do not learn from the earlier release."
)


def backtest_for(job: RankingJob) -> BacktestJob:
    """The back-test that measures a Discover job. If there can be none, the InputError says why."""
    inputs = job.inputs
    if not inputs.can_backtest:
        if inputs.previous is None:
            raise InputError(NEEDS_A_SECOND_RELEASE)
        inputs = replace(inputs, older=inputs.previous, newer=inputs.older, previous=None)
    learns = bool(job.selection.earlier_release) and job.loaded.before_source(backtest=False) is not None
    if learns and inputs.previous is None and job.settings.model in CLASSIFIERS:
        raise InputError(_NEEDS_A_THIRD)
    selection = replace(job.selection, earlier_release=learns and inputs.previous is not None)
    older = job.loaded.previous if not job.inputs.can_backtest else job.loaded.pair[0]
    if older is not None and selection.other_species:
        for other in job.loaded.other_species:
            check_not_later(older, other)
    return BacktestJob(inputs=inputs, selection=selection, settings=job.settings, scores=job.scores)


def _contents(job: RankingJob) -> tuple[object, ...]:
    """The files of a job that is on its one ontology, whatever they are called."""
    inputs = job.inputs.for_jobs()
    files = [(role, known_checksum(path)) for role, path in inputs.files()]
    return files, inputs.taxon, inputs.split_at, job.scores and known_checksum(job.scores)


def _sees_the_same(one: BacktestJob, other: BacktestJob) -> bool:
    """For jobs on the same files. One may name the feature sets that the other takes by default."""
    if one.selection == other.selection:
        return True
    datasets = one.dataset, replace(one, selection=other.selection).dataset
    return len({(kinds_of_input(dataset), dataset.previous is None) for dataset in datasets}) == 1


def existing(project: Project, test: BacktestJob) -> Run | None:
    """A finished or active run that does all that a back-test would, with the same code."""
    contents = _contents(replace(test, inputs=test.loaded.inputs))
    aspects = test.settings.aspects
    for run in project.runs(BacktestJob.kind):
        status = run.status()
        if not run.record or run.record.code != code_checksum() or not (status.is_active or status.state == State.DONE):
            continue
        try:
            other = running.job_of(run, BacktestJob)
        except DamagedError:
            continue
        has_aspects = set(aspects) <= set(other.settings.aspects)
        has_settings = replace(other.settings, aspects=aspects) == test.settings
        if has_aspects and has_settings and _contents(other) == contents and _sees_the_same(test, other):
            return run
    return None


def start_tested(project: Project, job: RankingJob) -> Run:
    """Queue a Discover job behind its back-test. That is left out if it is done already, or cannot be done."""
    try:
        test = backtest_for(job)
    except InputError:
        return running.start(project, job)
    # The job of a stored run has only its own ontology, which is too new for a back-test.
    ontologies = (*test.inputs.ontologies, *project.inputs().ontologies)
    test = replace(test, inputs=replace(test.inputs, ontologies=ontologies))
    first = existing(project, test) or running.start(project, test)
    return running.start(project, job, after=first if first.status().state != State.DONE else None)


def first_step(run: Run) -> Run | None:
    """The back-test that a run was queued behind, unless that has been deleted."""
    if not run.record or not run.record.after:
        return None
    folder = run.folder.with_name(run.record.after)
    return Run.at(folder) if folder.is_dir() else None


def awaited(project: Project) -> set[str]:
    """The ids of the back-tests whose Discover run has yet to end."""
    return {run.record.after for run in project.runs() if run.record and run.record.after and run.status().is_active}


def cancel(project: Project, run: Run) -> None:
    """Cancel a run, and the back-test before it unless another run waits for that."""
    run.cancel()
    first = first_step(run)
    if first and first.id not in awaited(project):
        first.cancel()


class Trust(NamedTuple):
    """How far to trust a run's rows."""

    tested: Review | None = None
    """The back-test that speaks for the run."""
    shares: Shares | None = None
    why_none: str = ""
    """Why there is no such back-test, and how to get one. It is empty for a kind of run that never has one."""


def _may_speak_for(review: Review, run: Run, job: RankingJob) -> bool:
    """All that can be told without opening a run: the same code and settings, tested up to the same release."""

    def identity(one: Run, its_job: RankingJob) -> tuple[object, ...]:
        files = [path and known_checksum(path) for path in (its_job.inputs.latest, its_job.scores)]
        settings = replace(its_job.settings, seed=0, aspects=("BP",))
        return one.record and (one.record.version, one.record.code), files, settings

    return job.is_backtest and identity(run, job) == identity(review.run, review.job)


def _why_none(review: Review) -> str:
    if review.ranking.origin.is_focused:
        return FOCUSED
    first = first_step(review.run)
    if first and (status := first.status()).state in (State.FAILED, State.DAMAGED):
        return f"Its back-test failed. {status.message}"
    if review.job.inputs.can_backtest:
        try:
            backtest_for(review.job)
        except InputError as obstacle:
            return str(obstacle)
    elif not review.project_inputs.can_backtest:
        return f"{NEEDS_A_SECOND_RELEASE} Add either on the Data page, and run again."
    subject = "model" if review.job.scores is None else "table"
    return f"No back-test has this {subject}, these settings and these inputs. Choose “{BOTH}” on Predict to get one."


def trust_in(review: Review, finished: Mapping[Run, RankingJob], opened: Callable[[Run], Review]) -> Trust:
    """Find the back-test for a run: of those that speak for it, the newest with the most of its aspects."""
    if review.is_backtest:
        return Trust(review, review.shares_by(review))
    if not isinstance(review.job, DiscoverJob):
        return Trust()
    ranking = review.ranking
    candidates = [run for run, job in finished.items() if _may_speak_for(review, run, job)]
    candidates.sort(key=lambda run: len(set(ranking.settings.aspects) - set(finished[run].settings.aspects)))
    for run in candidates:
        try:
            tested = opened(run)
        except InputError:  # a damaged back-test must not keep the queue from opening
            continue
        if not unlike(tested.ranking.settings, tested.ranking.origin, ranking.settings, ranking.origin):
            return Trust(tested, review.shares_by(tested))
    return Trust(why_none=_why_none(review))
