"""What the first release stored opens whole. That release itself wrote the fixture: see released/write_workspace.py."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tarfile
from contextlib import closing
from pathlib import Path

import pytest
from builders import cut_short, go, listed, run_cli, standing, undo_last

from gofunc import InputError, example
from gofunc.curation.entries import FIELDS, Decision
from gofunc.curation.store import Store
from gofunc.ranking.blocks import Block, blocked_terms
from gofunc.workspace import migration, projects, running
from gofunc.workspace.jobs import EvaluationJob, Job, RankingJob
from gofunc.workspace.review import Review
from gofunc.workspace.stored_files import keep_copy

STANDING = {
    "example": [["P79734", "GO:0016605", "accept"]],
    "mouse": [["Tp53", go(1001), "accept"], ["Tp53", go(1002), "accept"], ["P000", go(1000), "accept"]],
    "rat": [["Tp53", go(1001), "reject"]],
    "unnamed organism": [["lab1", go(1001), "accept"]],
    "yeast": [["P010", go(1006), "accept"], ["P020", go(1012), "reject"]],
}
RUNS = {"example": 1, "mouse": 1, "rat": 7, "unnamed organism": 0, "yeast": 0}


@pytest.fixture
def released(home, tmp_path):
    """The old workspace in `home`, with its backup beside it. Returns what that release showed."""
    with tarfile.open(Path(__file__).parent / "released" / "workspace.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    for path in example.INPUTS.paths():
        if path.name != "go-2019-01.obo.xz":
            keep_copy(path)
    return json.loads((tmp_path / "expected.json").read_text())


def contents():
    return {
        project.name: (
            project.record,
            project.inputs(),
            project.decisions.entries(),
            [r.record for r in project.runs()],
        )
        for project in projects.listed()
    }


def assert_history_is_whole(expected):
    entries = sorted((entry for p in projects.listed() for entry in p.decisions.entries()), key=lambda entry: entry.at)
    assert [entry.at for entry in entries] == [old["at"] for old in expected["history"]]
    for entry, old in zip(entries, expected["history"], strict=True):
        if not entry.undoes:
            # The fields that the first release lacked take their defaults.
            assert entry.decision == Decision(**{name: old[name] for name in FIELDS if name in old})


def test_every_decision_and_its_history_is_sorted_into_its_organisms_project(released, home):
    old_store = (home / "decisions.sqlite").read_bytes()
    migration.migrate()
    assert {project.name: standing(project) for project in projects.listed()} == STANDING
    assert_history_is_whole(released)
    assert (home / "before-projects" / "decisions.sqlite").read_bytes() == old_store
    assert not migration.is_needed() and projects.last_opened().name == "rat"
    mouse = projects.named("mouse")
    assert "Undid the decision on p000" in undo_last(mouse, "two")
    assert standing(mouse)[-1] == ["P000", go(1000), "defer"]


def test_every_run_opens_and_shows_what_it_showed(released):
    migration.migrate()
    assert {project.name: len(project.runs()) for project in projects.listed()} == RUNS
    compared = 0
    for project in projects.listed():
        for run in project.runs():
            old, job = released["runs"][run.id], running.job_of(run, Job)
            assert (run.title, run.status().state) == (old["title"], old["state"])
            if isinstance(job, RankingJob) and old["state"] == "done":
                review = Review.open(run, project.inputs())
                table = listed(review, project.decisions.current()[:0])[:20]
                assert table[["gene", "term", "score", "label"]].values.tolist() == old["queue"]
                assert job.title == old["title"]
                compared += 1
            elif isinstance(job, EvaluationJob):
                assert running.measures_of(run).by_aspect["BP"].headline()["Fmax"] == old["fmax"]
                compared += 1
    rat = projects.named("rat")
    assert [len(running.evaluations(rat, rat.inputs(), backtest=backtest)) for backtest in (False, True)] == [1, 2]
    assert compared == 7


def test_the_old_runs_run_again_and_all_but_the_rankers_give_the_same_rankings(released):
    migration.migrate()
    for project in projects.listed():
        for run, job in running.finished(project, RankingJob).items():
            result = job.run()
            again = (result.ranking if job.is_backtest else result).table()
            if job.settings.model == "ranker":
                assert len(again)
                continue
            old = Review.open(run, project.inputs()).ranking.table()
            # The first release shipped no taxon constraints, and some of the fixture's made-up ids have one.
            release = job.dataset.annotations
            is_blocked = blocked_terms(release.ontology, job.loaded.taxon_rules, release.taxon) == Block.TAXON
            if job.settings.strict:
                old = old[~old["term"].isin(release.ontology.ids[is_blocked])].reset_index(drop=True)
            assert again[["gene", "term"]].head(20).equals(old[["gene", "term"]].head(20))
            assert again["score"].head(1000).tolist() == pytest.approx(old["score"].head(1000).tolist(), abs=1e-4)


def test_the_projects_have_their_files_and_export(released, tmp_path):
    origin = ["--reference", "PMID:1", "--assigned-by", "LAB"]
    code, out, messages = run_cli("review", "export", "--project", "yeast", "--format", "gaf", *origin, "--out", "-")
    assert code == 0 and "into projects" in messages and "P010" in out
    assert [path.name for path in projects.named("rat").inputs().paths()] == [
        "go.obo", "rat-old.gaf", "rat-new.gaf", "domains.tsv",
    ]  # fmt: skip
    assert projects.example().inputs() == example.INPUTS.moved(keep_copy)


def test_the_dashboard_migrates_and_follows_an_old_link_to_a_run(released, open_page):
    run_id = next(run_id for run_id, old in released["runs"].items() if old["title"].endswith("mouse.gaf"))
    page = open_page("Review", run=run_id)
    assert (page.pills(key="project").value, page.selectbox(key="run-choice").value) == ("mouse", run_id)


def test_the_old_backup_restores_into_projects_and_adds_nothing_to_its_own_workspace(released, tmp_path, monkeypatch):
    assert "Restored 0 entries" in run_cli("review", "restore", tmp_path / "backup.sqlite")[2]
    assert {project.name: standing(project) for project in projects.listed()} == STANDING
    assert run_cli("review", "backup", "--out", shutil.copy(tmp_path / "backup.sqlite", tmp_path / "again"))[0] == 0
    monkeypatch.setenv("GOFUNC_HOME", str(tmp_path / "elsewhere"))
    assert run_cli("review", "restore", tmp_path / "backup.sqlite")[0] == 0
    expected = {name.replace("example", "zebrafish"): rows for name, rows in STANDING.items()}
    assert {project.name: standing(project) for project in projects.listed()} == expected
    assert_history_is_whole(released)


KILLED_AT_EACH_STEP = """
import itertools, os, shutil, signal, sys
from gofunc.workspace import migration

def migrate_until(last_step):
    steps = itertools.count()
    def watch(event, arguments):
        is_last = event == "os.remove" and "under-way" in str(arguments[0])
        is_step = is_last or event in ("os.rename", "os.rmdir", "sqlite3.connect")
        if is_step and next(steps) == last_step:
            os.kill(os.getpid(), signal.SIGKILL)
    sys.addaudithook(watch)
    migration.migrate()
    os._exit(0)

original, copies = sys.argv[1:]
for step in itertools.count():
    os.environ["GOFUNC_HOME"] = shutil.copytree(original, f"{copies}/{step}", copy_function=os.link)
    if not (child := os.fork()):
        migrate_until(step)
    if not os.waitpid(child, 0)[1]:
        break
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="killing at each step needs a Unix")
def test_a_migration_that_is_killed_at_any_step_loses_nothing(released, home, tmp_path, monkeypatch):
    original = shutil.copytree(home, tmp_path / "original")
    migration.migrate()
    expected = repr(contents()).replace(str(home), "")
    shutil.copytree(home / "cache", original / "cache")
    subprocess.run([sys.executable, "-c", KILLED_AT_EACH_STEP, original, tmp_path / "killed"], check=True)
    copies = list((tmp_path / "killed").iterdir())
    assert len(copies) > 50
    for copy in copies:
        monkeypatch.setenv("GOFUNC_HOME", str(copy))
        migration.migrate()
        assert repr(contents()).replace(str(copy), "") == expected, copy.name


def test_damage_in_the_old_workspace_spoils_only_itself(released, home):
    damaged = sorted(home.glob("runs/*"))[2:5]
    for folder, name in zip(damaged, ("run.json", "status.json", "run.json"), strict=True):
        cut_short(folder / name)
    cut_short(home / "inputs.json")
    migration.migrate()
    assert_history_is_whole(released)
    states = [run.status().state for project in projects.listed() for run in project.runs()]
    assert (len(states), states.count("damaged")) == (9, 3)
    assert projects.named("rat").inputs().can_backtest


def test_no_decision_follows_a_damaged_run_into_another_organisms_project(released, home):
    for path in home.glob("runs/*/run.json"):
        cut_short(path)
    migration.migrate()
    expected = {name.replace("example", "zebrafish"): rows for name, rows in STANDING.items()}
    assert {project.name: standing(project) for project in projects.listed()} == expected


def test_an_emptied_old_store_is_reported_and_its_backup_mends_it(released, home, tmp_path):
    (home / "decisions.sqlite").write_bytes(b"")
    assert "the file is empty" in run_cli("review", "export", "--format", "tsv", "--out", "-")[2]
    assert run_cli("review", "restore", tmp_path / "backup.sqlite")[0] == 0
    assert {project.name: standing(project) for project in projects.listed()} == STANDING


def test_a_store_from_a_newer_release_stops_the_migration_before_any_change(released, home):
    with closing(sqlite3.connect(home / "decisions.sqlite")) as db:
        db.execute("PRAGMA user_version = 9")
    with pytest.raises(InputError, match="newer gofunc"):
        migration.migrate()
    assert not (home / "projects").exists()


def test_decisions_that_the_old_release_makes_afterwards_join_their_project(released, home):
    migration.migrate()
    entry = projects.named("rat").decisions.entries()[0]
    Store(home / "decisions.sqlite").add([entry._replace(uid="later", at="2999-01-01T00:00:00+00:00")])
    migration.migrate()
    assert projects.named("rat").decisions.entries()[-1].uid == "later"
    assert len(list(home.glob("before-projects/*.sqlite"))) == 2
