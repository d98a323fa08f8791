"""The track record that `predict` writes beside its rows."""

from gofunc.cli.options import FileOptions
from gofunc.cli.output import say
from gofunc.cli.working import done, project_of
from gofunc.common.errors import InputError
from gofunc.evaluation.trust import NOT_WRONG, TrackRecord
from gofunc.workspace import backtests
from gofunc.workspace.jobs import DiscoverJob
from gofunc.workspace.review import Review
from gofunc.workspace.runs import State


def track_record_for(job: DiscoverJob, files: FileOptions) -> TrackRecord:
    """Back-test a job, unless its project has done so already."""
    if job.focus:
        raise InputError("--track-record needs the ranks of the whole queue. Leave out --gene, --under and --paper.")
    try:
        test = backtests.backtest_for(job)
    except InputError as obstacle:
        remedy = "" if job.inputs.can_backtest or job.inputs.previous else " Give --previous or --split-at."
        raise InputError(f"--track-record: {obstacle}{remedy}") from None
    project = project_of(files, job.inputs)
    run = backtests.existing(project, test)
    if run and run.status().state == State.DONE:
        record = Review.open(run, job.inputs).track_record
        say(f"The track record is from the back-test that the project '{project.name}' has already.")
        for caution in test.cautions():
            say(f"Note: {caution}")
    else:
        say("First, the back-test.")
        with done(test, files) as backtest:
            record = TrackRecord.of(backtest)
    say(f"The shares are those confirmed {record.span}. {NOT_WRONG}")
    return record
