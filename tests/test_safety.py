"""No command writes over what cannot be made again, and damage to one file spoils nothing else."""

import os
import stat

import pytest
from builders import cut_short, finished, go, on_the_desk, run_cli, standing

from gofunc import BacktestJob, Grid, ReleaseTestJob, Settings, SweepJob
from gofunc.curation.entries import Decision
from gofunc.workspace import projects, running
from gofunc.workspace.stored_files import keep_copy

PAGES = ("Data", "Predict", "Review", "Sweep", "Evaluate", "Export")
QUICK = Settings(model="svd")
GAF = ["--format", "gaf", "--reference", "PMID:1", "--assigned-by", "LAB"]


def accept(project, gene="P010", decision="accept"):
    made = Decision(gene=gene, term=go(1012), decision=decision, curator="one", db="UniProtKB", taxon="7955")
    project.decisions.record([made])


def refusal(*arguments):
    code, out, messages = run_cli(*arguments)
    assert (code, out) == (1, "")
    return messages.splitlines()[-1]


def kept(project, job):
    return running.keep(project, job, job.run(), seconds=1)


def texts(elements):
    return " ".join(element.value for element in elements).replace("\\", "")


@pytest.fixture
def backup(project, tmp_path):
    accept(project)
    assert run_cli("review", "backup", "--out", tmp_path / "kept.sqlite")[0] == 0
    return tmp_path / "kept.sqlite"


def test_a_backup_is_replaced_only_by_one_that_holds_all_of_it(project, backup, home, tmp_path, monkeypatch):
    before = backup.read_bytes()
    monkeypatch.setenv("GOFUNC_HOME", str(tmp_path / "mistyped"))
    assert "check GOFUNC_HOME" in refusal("review", "backup", "--out", backup)
    assert not (tmp_path / "mistyped").exists()
    accept(projects.new("other").update())
    assert "1 entries that the workspace" in refusal("review", "backup", "--out", backup)
    assert "is a backup of decisions" in refusal("review", "export", "--format", "tsv", "--out", backup)
    assert backup.read_bytes() == before
    monkeypatch.setenv("GOFUNC_HOME", str(home))
    accept(project, "P020")
    assert "2 entries" in run_cli("review", "backup", "--out", backup)[2]


@pytest.mark.parametrize("share", [0.02, 0.5, 0.999])
def test_a_backup_that_is_cut_short_is_refused(backup, share):
    cut_short(backup, share)
    assert "is damaged" in refusal("review", "restore", backup)


@pytest.mark.parametrize(
    "command",
    [
        "predict --project zebrafish",
        "sweep --project zebrafish",
        "crossval --project zebrafish",
        "inspect --project zebrafish",
        "review export --format tsv",
        "review backup",
    ],
)
def test_no_command_writes_into_the_workspace(project, home, tmp_path, monkeypatch, command):
    accept(project)
    store = project.decisions.path
    (tmp_path / "link").symlink_to(store)
    (tmp_path / "door").symlink_to(home)
    monkeypatch.chdir(tmp_path)
    for out in (store, home / "new.tsv", "link", "door/new.tsv", "door/../home/workspace.json"):
        assert "is in gofunc's workspace" in refusal(*command.split(), "--out", out)
    assert "is in gofunc's workspace" in refusal("example", "--out", home / "files")
    assert len(standing(project)) == 1


@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_replaced_file_keeps_its_permissions(project, tmp_path, mode):
    (out := tmp_path / "out.tsv").write_text("old")
    out.chmod(mode)
    assert run_cli("predict", "--project", "zebrafish", "--model", "svd", "--out", out)[0] == 0
    assert stat.S_IMODE(out.stat().st_mode) == mode and out.read_text().startswith("gene")


def test_an_export_with_no_rows_is_refused_with_its_cause(project, tmp_path):
    (out := tmp_path / "good.gaf").write_text("a good file")
    accept(project, decision="reject")
    assert "No row is accepted" in refusal("review", "export", *GAF, "--out", out)
    accept(project)
    assert "one of: zebrafish (7955)" in refusal("review", "export", *GAF, "--only-taxon", "7595", "--out", out)
    assert "Its projects are: zebrafish" in refusal("review", "export", *GAF, "--project", "zebra", "--out", out)
    assert out.read_text() == "a good file"


def test_an_emptied_store_says_so_and_a_backup_mends_it(project, backup, tmp_path, open_page):
    before = backup.read_bytes()
    kept(project, BacktestJob(inputs=project.inputs(), settings=QUICK))
    project.decisions.path.write_bytes(b"")
    for command in (["export", *GAF, "--out", tmp_path / "out"], ["backup", "--out", backup]):
        message = refusal("review", *command)
        assert "the file is empty" in message and "gofunc review restore" in message
    for name in PAGES:
        assert ("the file is empty" in texts(open_page(name).error)) == (name in ("Review", "Export"))
    assert backup.read_bytes() == before
    assert "Restored 1 entries" in run_cli("review", "restore", backup)[2]
    assert len(standing(project)) == 1 and len(list(project.folder.glob("damaged-*"))) == 1


def test_one_damaged_store_does_not_stop_the_others_backup(project, tmp_path):
    accept(project)
    accept(other := projects.new("other").update())
    other.decisions.path.write_bytes(b"")
    code, _, messages = run_cli("review", "backup", "--out", tmp_path / "partial")
    assert code == 1 and "1 entries (zebrafish)" in messages and "incomplete" in messages


@pytest.mark.parametrize("share", [0, 0.3, 0.6, 0.97])
def test_caches_that_are_cut_short_rebuild(project, home, tmp_path, share):
    command = ["sweep", "--project", "zebrafish", "--model", "svd", "--repeats", "1", "--out", "-"]
    before = run_cli(*command)[1]
    caches = [*home.glob("cache/*"), *home.glob("sweeps/*/*")]
    for path in caches:
        cut_short(path, share)
    for path in home.glob("files/*/*"):
        os.utime(path, ns=(1, 1))  # so that nothing is taken from memory
    assert len(caches) > 6 and run_cli(*command)[1] == before != ""


@pytest.mark.parametrize("name", ["inputs.json", "project.json"])
def test_a_projects_record_that_is_cut_short_loses_nothing(project, name):
    inputs = project.inputs()
    cut_short(project.folder / name)
    again = projects.named("zebrafish")
    assert (again.record, again.inputs()) == (project.record, inputs)


def test_with_every_record_of_a_project_cut_short_its_runs_and_decisions_still_open(project, home, open_page):
    accept(project)
    kept(project, BacktestJob(inputs=project.inputs(), settings=QUICK))
    projects.remember_opened(project)
    for path in (*project.folder.glob("*.json"), *project.folder.glob("*.spare"), home / "workspace.json"):
        cut_short(path)
    pages = {name: open_page(name) for name in PAGES}
    assert "choose them again" in texts(pages["Data"].warning) and on_the_desk(pages["Review"])["rows"]
    assert len(standing(projects.named("zebrafish"))) == 1


@pytest.mark.parametrize("name", ["run.json", "status.json", "result.zip"])
def test_a_damaged_run_is_listed_as_such_and_all_else_works(project, open_page, name):
    inputs = project.inputs()
    sound = kept(project, BacktestJob(inputs=inputs, settings=QUICK))
    for job in (BacktestJob(inputs=inputs), ReleaseTestJob(inputs=inputs, settings=QUICK)):
        cut_short(kept(project, job).folder / name, 0.9)
    assert sorted(run.status().state for run in project.runs()) == ["damaged", "damaged", "done"]
    pages = {page: open_page(page) for page in PAGES}
    assert "can no longer be read" in texts(pages["Predict"].error)
    assert pages["Review"].selectbox(key="run-choice").value == sound.id
    assert "damaged run" in texts(pages["Review"].warning) and "damaged run" in texts(pages["Evaluate"].warning)
    finished(project, SweepJob(inputs=inputs, grid=Grid(["frequency"], repeats=1)))
    for run in project.runs():
        if run.status().state == "damaged":
            run.delete()
    assert [run.status().state for run in project.runs()] == ["done", "done"]


def test_damage_inside_a_result_marks_its_run_when_it_is_opened(project, open_page):
    run = kept(project, BacktestJob(inputs=project.inputs(), settings=QUICK))
    content = bytearray(run.result.read_bytes())
    content[len(content) // 2] ^= 0xFF
    run.result.write_bytes(content)
    assert "can no longer be read" in texts(open_page("Review").error)
    assert run.status().state == "damaged" and not open_page("Review").error


def test_a_stored_file_that_is_cut_short_is_never_read_and_a_new_upload_mends_it(project, planted):
    stored = project.inputs().older
    stored.write_text("".join(stored.read_text().splitlines(keepends=True)[:900]))
    command = ["validate", "--project", "zebrafish", "--model", "svd"]
    assert "old.gaf is missing or damaged. Upload the file again" in refusal(*command)
    keep_copy(planted.old_path)
    assert run_cli(*command)[0] == 0


def test_deleting_a_run_asks_first(project, open_page):
    run = kept(project, BacktestJob(inputs=project.inputs(), settings=QUICK))
    page = open_page("Predict")
    page.button(key=f"delete-{run.id}").click().run()
    assert "Delete 1 run?" in texts(page.markdown) and run.folder.exists()
