import json
import shutil
import time

import psutil
import pytest

from gofunc import InputError, Settings
from gofunc.curation.queue import Filters
from gofunc.evaluation.sweep import Grid, Sweep
from gofunc.workspace import jobs, library, results, runs
from gofunc.workspace.inputs import Loaded
from gofunc.workspace.review import Review

BACKTEST = jobs.Use(backtest=True)
ENDLESS = Grid(("knn",), (0.1,), 9999)


@pytest.fixture
def inputs(planted, home):
    files = {"ontology": planted.obo, "older": planted.old_path, "newer": planted.new_path, "features": planted.domains}
    kept = [(role, library.keep(path.name, path.read_bytes())) for role, path in files.items()]
    yield library.change(lambda now: library.adding(now, kept))
    for run in runs.listed():
        run.cancel()


def until(condition):
    while not condition():
        time.sleep(0.05)


def test_a_bad_file_leaves_what_was_loaded(inputs):
    with pytest.raises(InputError, match=r"bad\.gaf"):
        library.change(lambda now: library.adding(now, [("newer", library.keep("../bad.gaf", b"<html>"))]))
    assert library.current() == inputs


def test_a_run_records_its_origin_and_reopens_in_a_moved_workspace(planted, inputs, home, monkeypatch):
    run = jobs.start_prediction(inputs, BACKTEST, Settings(seed=7))
    assert run.wait().state == "done"
    assert (run.request["settings"]["seed"], len(run.record["checksums"]), bool(run.record["version"])) == (7, 4, True)
    monkeypatch.setenv("GOFUNC_HOME", str(shutil.move(home, home.with_name("moved"))))
    again = runs.find(run.id)
    review = Review.open(again, Loaded(jobs.inputs_of(again)))
    states = review.queue.states(library.decisions().current())
    table = review.table(review.queue.select(Filters(aspects=["BP"]), states)[:24], states)
    assert set(zip(table["gene"], table["term"], strict=True)) == planted.missing
    assert set(table["later"]) == {"✓ Experiment"}


def test_runs_take_turns_and_a_killed_one_harms_no_other(inputs):
    first, second = jobs.start_sweep(inputs, BACKTEST, ENDLESS), jobs.start_prediction(inputs, BACKTEST, Settings())
    points = jobs.sweep_points(inputs, BACKTEST)
    until(lambda: points.count() > 3)
    assert (first.status().state, second.status().state) == ("running", "queued")
    psutil.Process(json.loads((first.folder / "process.json").read_text())["pid"]).kill()
    assert (second.wait().state, first.status().state) == ("done", "failed")
    assert len(Sweep.stored(Grid(("knn",), (0.1,), 1), points).points) == 3


def test_cancel_ends_the_process_and_a_run_holds_its_files_until_deleted(inputs):
    run = jobs.start_sweep(inputs, BACKTEST, ENDLESS)
    run.cancel()
    assert (run.status().state, run._process()) == ("cancelled", None)
    library.change(lambda now: library.without(now, "newer", inputs.newer))
    with pytest.raises(InputError, match="still in use"):
        library.delete_file(inputs.newer)
    run.delete()
    library.delete_file(inputs.newer)
    assert (runs.listed(), len(library.stored_files())) == ([], 3)


def test_a_run_that_cannot_work_says_why(inputs):
    status = jobs.start_prediction(inputs, jobs.Use(backtest=False, feature_sets=()), Settings(model="layered")).wait()
    assert status.state == "failed" and "needs protein features" in status.message


def test_another_tools_table_is_judged_beside_ours(planted, inputs):
    perfect = "".join(f"{gene}\t{term}\t0.9\n" for gene, term in planted.missing) + "P000\tGO:0001006\t0.9\n"
    table = jobs.start_judging(inputs, BACKTEST, library.keep("theirs.tsv", perfect.encode()))
    ours = jobs.start_evaluation(inputs, BACKTEST, Settings(model="frequency"), 10)
    assert (table.wait().state, ours.wait().state) == ("done", "done")
    fmax = {
        n: results.load_evaluation(r)[0]["BP"].headline()["Fmax"]
        for n, r in jobs.evaluations(inputs, backtest=True).items()
    }
    assert fmax["theirs.tsv"] == 1 > fmax["Term frequency"] > 0


def test_a_newer_workspace_is_refused(inputs, home):
    (home / "inputs.json").write_text('{"format": 2}')
    with pytest.raises(InputError, match="newer gofunc"):
        library.change(lambda now: now)
    assert (home / "inputs.json").read_text() == '{"format": 2}'
