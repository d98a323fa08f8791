import shutil
import time

import pytest
from builders import finished, listed

from gofunc import (
    BacktestJob,
    DiscoverJob,
    Grid,
    InputError,
    ReleaseTestJob,
    ScoreTableJob,
    Selection,
    Settings,
    example,
)
from gofunc.evaluation.sweep import Sweep
from gofunc.workspace import projects, running, storage
from gofunc.workspace.inputs import RoleFile
from gofunc.workspace.jobs import JOBS, AnnotateJob, Job, SweepJob
from gofunc.workspace.review import Review
from gofunc.workspace.stored_files import keep, keep_copy

ENDLESS = Grid(("knn",), (0.1,), 9999)


def until(condition):
    while not condition():
        time.sleep(0.05)


def test_a_bad_file_leaves_what_was_loaded(project):
    before = project.inputs()
    with pytest.raises(InputError, match=r"bad\.gaf"):
        project.change_inputs(lambda now: now.adding([("newer", keep("../bad.gaf", b"<html>"))]))
    assert project.inputs() == before


def test_a_run_records_its_origin_and_reopens_in_a_moved_workspace(planted, project, home, monkeypatch):
    record = finished(project, BacktestJob(inputs=project.inputs(), settings=Settings(seed=7))).record
    assert (record.job["settings"]["seed"], len(record.checksums), bool(record.version)) == (7, 4, True)
    monkeypatch.setenv("GOFUNC_HOME", str(shutil.move(home, home.with_name("moved"))))
    moved = projects.named("zebrafish")
    review = Review.open(moved.runs()[0], moved.inputs())
    table = listed(review, moved.decisions.current(), aspects=("BP",))[:24]
    assert set(zip(table["gene"], table["term"], strict=True)) == planted.missing
    assert set(table["later"]) == {"✓ Experiment"}


@pytest.mark.parametrize("job_type", JOBS)
def test_every_kind_of_job_round_trips_and_keeps_its_key(project, job_type):
    more = {"table": keep("theirs.tsv", b"P000\tGO:0001000\t0.9\n")} if job_type is ScoreTableJob else {}
    inputs = example.PROTEOME if job_type is AnnotateJob else project.inputs()
    job = job_type(inputs=inputs.moved(keep_copy), **more)
    run = running.start(project, job)
    run.cancel()
    again = running.job_of(project.runs()[0], Job)
    assert again == job and again.key() == job.key() == run.record.key and again.title == run.title


def test_a_jobs_key_follows_content_and_settings_but_not_names(project, planted, tmp_path):
    inputs = project.inputs()
    renamed = inputs.adding([("older", shutil.copy(planted.old_path, tmp_path / "renamed.gaf"))])
    jobs = [
        DiscoverJob(inputs=inputs),
        DiscoverJob(inputs=renamed, settings=Settings(p=0.3)),
        DiscoverJob(inputs=inputs, settings=Settings(seed=1)),
        DiscoverJob(inputs=inputs, selection=Selection(feature_sets=())),
        BacktestJob(inputs=inputs),
    ]
    assert jobs[0].key() == jobs[1].key() and len({job.key() for job in jobs}) == 4


def test_runs_take_turns_across_projects_and_a_killed_one_harms_no_other(project):
    other = projects.new("second").update()
    sweep = SweepJob(inputs=project.inputs(), grid=ENDLESS)
    first, second = running.start(project, sweep), running.start(other, BacktestJob(inputs=project.inputs()))
    until(lambda: sweep.points.count() > 6)
    assert (first.status().state, second.status().state) == ("running", "queued")
    first.process().kill()
    assert (second.wait().state, first.status().state) == ("done", "failed")
    assert len(Sweep.stored(Grid(("knn",), (0.1,), 1), sweep.points).points) == 3


def test_cancel_ends_the_process_and_a_run_holds_its_files_until_deleted(project):
    inputs = project.inputs()
    run = running.start(project, SweepJob(inputs=inputs, grid=ENDLESS))
    run.cancel()
    assert (run.status().state, run.process()) == ("cancelled", None)
    project.change_inputs(lambda now: now.without(RoleFile("newer", inputs.newer)))
    with pytest.raises(InputError, match="still in use"):
        storage.delete_files([inputs.newer])
    run.delete()
    storage.delete_files([inputs.newer])
    assert (project.runs(), len(storage.stored_files())) == ([], 3)


def test_a_run_that_cannot_work_says_why(project):
    job = DiscoverJob(inputs=project.inputs(), selection=Selection(feature_sets=()), settings=Settings(model="layered"))
    status = running.start(project, job).wait()
    assert status.state == "failed" and "needs protein features" in status.message


def test_another_tools_table_is_judged_beside_ours(planted, project):
    inputs = project.inputs()
    perfect = "".join(f"{gene}\t{term}\t0.9\n" for gene, term in planted.missing) + "P000\tGO:0001006\t0.9\n"
    finished(project, ScoreTableJob(inputs=inputs, table=keep("theirs.tsv", perfect.encode()), by_newer_release=True))
    finished(project, ReleaseTestJob(inputs=inputs, settings=Settings(model="frequency")))
    fmax = {
        title: running.measures_of(run).by_aspect["BP"].headline()["Fmax"]
        for title, run in running.evaluations(project, inputs, backtest=True).items()
    }
    assert fmax["theirs.tsv"] == 1 > fmax["Term frequency"] > 0
    assert running.evaluations(project, inputs, backtest=False) == {}


def test_a_newer_workspace_is_refused(project):
    (path := project.folder / "inputs.json").write_text('{"format": 3}')
    with pytest.raises(InputError, match="newer gofunc"):
        project.change_inputs(lambda now: now)
    assert path.read_text() == '{"format": 3}'


def test_a_run_that_found_nothing_opens_with_all_its_genes(project, open_page):
    job = DiscoverJob(inputs=project.inputs(), settings=Settings(model="knn"))
    review = Review.open(running.keep(project, job, job.run(), 1), project.inputs())
    assert (len(review.ranking), len(review.queue.release.ids)) == (0, 216)
    for query in ({}, {"view": "Gene", "gene": "P000"}, {"view": "Grid", "members": "P000"}, {"view": "Next release"}):
        assert not open_page("Review", **query).error
