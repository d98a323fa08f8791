"""A page, a command and Python do the same job, and none ignores what it is given."""

import inspect
import io
import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from builders import load_files, on_the_desk, row, run_cli

import gofunc
from gofunc import Grid, InputError
from gofunc.data.feature_kinds.properties import RESIDUES
from gofunc.formats.sheets import tsv
from gofunc.workspace import projects, running
from gofunc.workspace.jobs import Job, SweepJob
from gofunc.workspace.review import Review


@pytest.fixture
def files(planted):
    return ["--ontology", planted.obo, "--features", planted.domains, "--no-save"]


@pytest.fixture
def dataset(planted):
    return gofunc.Dataset.of(planted.old, features=planted.features[:1])


def press(page, label, project):
    """The run that a button starts, once it is done."""
    next(button for button in page.button if button.label == label).click().run()
    assert not page.exception
    runs = project.runs()
    assert all(run.wait().state == "done" for run in runs)
    return runs[0]


def test_discover(project, planted, files, open_page):
    page = open_page("Predict")
    page.radio(key="purpose").set_value("Discover").run()
    on_page = Review.open(press(page, "Run", project), project.inputs()).ranking.table()
    by_command = run_cli("predict", planted.new_path, "--previous", planted.old_path, *files, "--out", "-")[1]
    from_project = run_cli("predict", "--project", "zebrafish", "--out", "-")[1]
    data = gofunc.Dataset.of(planted.new, features=planted.features[:1], previous=planted.old)
    by_job = gofunc.DiscoverJob(inputs=project.inputs()).run().table()
    assert (
        len(on_page) > 100 and on_page.equals(by_job[on_page.columns]) and by_job.equals(gofunc.predict(data).table())
    )
    assert by_command == from_project == tsv(by_job).decode()


def test_a_classifier_learns_from_the_older_release_only_when_asked(project, planted, tmp_path, open_page):
    newer = tmp_path / "newer.gaf"  # unlike the planted one, it leaves something to predict
    newer.write_text(planted.old_path.read_text() + row("New", 1000, date="20190101") + "\n")
    load_files(project, newer=newer)

    def predicted(*options):
        command = ["predict", "--project", "zebrafish", "--model", "knn", "--protocol", "paper", "--no-save"]
        return run_cli(*command, *options, "--out", "-")[1]

    page = open_page("Predict")
    page.radio(key="purpose").set_value("Discover")
    page.selectbox(key="predict-model").set_value("knn").run()
    on_page = running.job_of(press(page, "Run", project), Job)
    job = gofunc.DiscoverJob(inputs=project.inputs(), settings=gofunc.Settings(model="knn", protocol="paper"))
    assert on_page.selection.earlier_release is job.selection.earlier_release is False
    by_default = predicted()
    assert by_default == tsv(job.run().table()).decode()
    assert by_default != predicted("--earlier-release") == predicted("--previous", planted.old_path)
    assert by_default == predicted("--previous", planted.old_path, "--no-earlier-release")


def test_back_test(project, planted, dataset, files, open_page):
    page = open_page("Predict")
    page.radio(key="purpose").set_value("Back-test").run()
    review = Review.open(press(page, "Run", project), project.inputs())
    in_python = gofunc.validate(dataset, planted.new)
    by_command = json.loads(run_cli("validate", planted.old_path, planted.new_path, *files, "--json")[1])
    assert review.ranking.table().equals(in_python.ranking.table())
    assert by_command == in_python.counts() and by_command["BP"]["confirmed"] == (review.counted["BP"] > 0).sum() >= 24


def test_cross_validation(project, planted, files, open_page):
    page = open_page("Evaluate")
    page.multiselect(key="evaluate-models").set_value(["layered"]).run()
    on_page = running.measures_of(press(page, "Evaluate", project)).by_aspect["BP"].headline()
    data = gofunc.Dataset.of(planted.new, features=planted.features[:1])
    scores = gofunc.crossval(data, model="layered")
    assert on_page == gofunc.fold_truth(data).judge(scores, "BP").headline() and on_page["Fmax"] > 0.9
    by_command = run_cli("crossval", planted.new_path, *files, "--model", "layered", "--out", "-")[1]
    assert by_command == tsv(scores.table()).decode()


def test_a_sweep_shares_its_points(project, planted, home, open_page):
    page = open_page("Sweep")
    page.multiselect(key="sweep-models").set_value(["knn"])
    page.multiselect(key="sweep-baselines").set_value([]).run()
    on_page = running.job_of(press(page, "Run the sweep", project), SweepJob).run().table()
    points = {path: path.stat().st_mtime_ns for path in home.glob("sweeps/*/*.json")}
    ps = [word for p in (0, 0.1, 0.2, 0.3) for word in ("-p", p)]
    releases = [planted.old_path, planted.new_path, "--ontology", planted.obo]
    by_command = run_cli("sweep", *releases, "--model", "knn", *ps, "--repeats", 3, "--out", "-")[1]
    grid = Grid(["knn"], [0, 0.1, 0.2, 0.3], 3)
    assert by_command == tsv(gofunc.sweep(planted.old, planted.new, grid).table()).decode() == tsv(on_page).decode()
    assert len(points) == 36 and {path: path.stat().st_mtime_ns for path in home.glob("sweeps/*/*.json")} == points
    assert gofunc.sweep(planted.old, planted.new, grid, reuse=False).table().equals(on_page)


def test_a_sweep_has_one_default_model(planted, home):
    releases = [planted.old_path, planted.new_path, "--ontology", planted.obo]
    written = run_cli("sweep", *releases, "--repeats", 1, "--aspect", "CC", "--out", "-")[1]
    assert set(pd.read_csv(io.StringIO(written), sep="\t")["model"]) == set(Grid().models) == {"ranker"}


@pytest.mark.skipif(not shutil.which("diamond"), reason="needs DIAMOND on PATH")
def test_a_sweep_is_run_again_once_diamond_is_installed(planted, home, tmp_path, monkeypatch):
    families = ["".join(np.random.default_rng(seed).choice(list(RESIDUES), 120)) for seed in range(planted.FAMILIES)]
    (fasta := tmp_path / "proteins.fa").write_text("".join(f">{g}\n{families[int(g[1:3])]}\n" for g in planted.old.ids))
    inputs = gofunc.Inputs(ontologies=[planted.obo], older=planted.old_path, newer=planted.new_path, features=[fasta])
    job = SweepJob(inputs=inputs, grid=Grid(["svd"], repeats=1))
    with monkeypatch.context() as without_diamond:
        without_diamond.setenv("PATH", "")
        job.run()
        key = job.key()
        assert job.points.count() == 3
    assert (job.points.count(), "blast" in job.dataset.sets, job.key() == key) == (0, True, False)


def test_a_commands_run_is_kept_once_in_its_organisms_project_for_review(planted, home, open_page):
    command = ["predict", planted.old_path, "--ontology", planted.obo, "--out", "-"]
    run_cli(*command, "--no-save")
    assert projects.listed() == []
    assert "new project 'zebrafish'" in run_cli(*command)[2] and "the project 'zebrafish'" in run_cli(*command)[2]
    (run,) = projects.named("zebrafish").runs()
    assert running.job_of(run, Job).inputs == projects.named("zebrafish").inputs()
    assert on_the_desk(open_page("Review"))["rows"]


@pytest.mark.parametrize("option", ["--protocol paper", "--previous {old}", "--upgrade", "--max-share 0.5"])
def test_crossval_refuses_what_it_cannot_honour(planted, files, option):
    code, _, message = run_cli(
        "crossval", planted.new_path, *files, *option.format(old=planted.old_path).split(), "--out", "-"
    )
    assert code == 1 and f"({option.split()[0]})" in message


@pytest.mark.parametrize("choice", [{"protocol": "paper"}, {"upgrade": True}, {"max_share": 0.5}, {}])
def test_so_does_python(planted, choice):
    data = gofunc.Dataset.of(planted.new, previous=None if choice else planted.old)
    with pytest.raises(InputError, match=r"\(--"):
        gofunc.crossval(data, **choice)


@pytest.mark.parametrize(
    ("options", "note"),
    [
        ("--model svd -p 0.1", "p has no effect"),
        ("--model svd --previous {old}", "does not learn from the earlier release"),
        ("--model knn -p 0.9 --previous {old}", "in place of p"),
        ("--protocol paper --max-share 0.5", "largest share has no effect"),
        ("--model frequency", "does not use these feature sets: InterPro domains"),
    ],
)
def test_an_option_with_no_effect_is_pointed_out(planted, files, options, note):
    words = options.format(old=planted.old_path).split()
    code, _, messages = run_cli("predict", planted.new_path, *files, *words, "--aspect", "CC", "--out", "-")
    assert code == 0 and note in messages


def test_the_defaults_need_no_note_and_python_logs_the_same_ones(planted, files, caplog):
    assert "Note" not in run_cli("predict", planted.new_path, *files, "--out", "-")[2]
    gofunc.predict(planted.old, model="svd", p=0.1)
    assert caplog.messages == ["The model svd hides nothing in training, so p has no effect."]


def test_arguments_that_contradict_or_miss_their_mark_are_refused(planted):
    with pytest.raises(InputError, match="not both"):
        gofunc.predict(planted.old, gofunc.Settings(), seed=1)
    with pytest.raises(InputError, match="cannot share 'p'"):
        Grid(shared={"p": 0.1})
    with pytest.raises(InputError, match="options for 'knn'"):
        Grid(options={"knn": {"k": 1}})
    assert "for the dashboard" in run_cli("--project", "mouse", "projects")[2]


def test_no_python_argument_is_silently_ignored(planted):
    with pytest.raises(InputError, match="not both"):
        gofunc.predict(planted.old, gofunc.Settings(model="svd"), model="ranker")
    inputs = gofunc.Inputs(ontologies=planted.obo, older=planted.old_path, newer=planted.new_path)
    for job_type in (gofunc.DiscoverJob, gofunc.BacktestJob, gofunc.ReleaseTestJob):
        with pytest.raises(InputError, match="takes no scheduler"):
            job_type(inputs=inputs).run(scheduler="x")
    assert "is not used" in gofunc.DiscoverJob(inputs=replace(inputs, previous=planted.old_path)).cautions()[-1]
    swept = gofunc.sweep(planted.old, planted.new, Grid("svd", 0.1, 1), top=5, reuse=False)
    assert swept.table()["judged"].max() == 5
    with pytest.raises(InputError, match="cannot count 200"):
        swept.summary(top=200)


def test_python_accepts_what_is_unambiguous(planted, dataset):
    assert gofunc.Inputs(taxon=[10090]) == gofunc.Inputs(taxon=10090) == gofunc.Inputs(taxon=("10090",))
    assert gofunc.Inputs(split_at="2012-01-01").split_at == date(2012, 1, 1)
    assert gofunc.Selection(feature_sets="blast").feature_sets == ("blast",)
    release = gofunc.load_annotations(planted.old_path, str(planted.obo))
    by_path = gofunc.Dataset.of(release, features=[str(planted.domains)], feature_sets="interpro")
    counts = gofunc.validate(by_path, gofunc.Dataset.of(planted.new), model="knn").counts()
    assert counts == gofunc.validate(dataset, planted.new, model="knn").counts()


def test_python_says_what_it_wants_in_place_of_anything_else(planted, dataset):
    for call, wanted in [
        (lambda: gofunc.predict("mouse.gaf"), "load_annotations"),
        (lambda: gofunc.predict(planted.old, "svd"), "Settings"),
        (lambda: gofunc.predict(planted.old, taxon_rules="rules.obo"), "load_taxon_rules"),
        (lambda: gofunc.validate(planted.old, dataset), "a release alone"),
        (lambda: gofunc.sweep(planted.old, "new.gaf"), "load_annotations"),
        (lambda: gofunc.Dataset.of(planted.old, other_species=["human.gaf"]), "load_annotations"),
        (lambda: gofunc.Dataset.of(planted.old, links="ids.gpi"), "load_links"),
        (lambda: gofunc.Inputs(split_at="last year"), "a date such as"),
        (lambda: gofunc.Inputs(older=planted.old), "the path of a file"),
        (lambda: gofunc.DiscoverJob(inputs="mouse.gaf"), "Inputs"),
    ]:
        with pytest.raises(InputError, match=wanted):
            call()


@pytest.mark.parametrize(("module", "slow"), [("exporting", "numba"), ("running", "gofunc.models.ranker")])
def test_a_command_imports_no_model_that_it_may_not_need(module, slow):
    program = f"import sys, gofunc.cli.working, gofunc.workspace.{module}; sys.exit({slow!r} in sys.modules)"
    subprocess.run([sys.executable, "-c", program], check=True)


def public_callables():
    for name in gofunc.__all__:
        item = getattr(gofunc, name)
        if inspect.isfunction(item) or name.endswith("Job") or name in ("Settings", "Grid", "Inputs", "Selection"):
            yield item
    yield gofunc.Dataset.of


@pytest.mark.parametrize("function", list(public_callables()), ids=lambda function: function.__qualname__)
def test_every_public_parameter_is_named_and_documented(function):
    documented = re.findall(r"^\*?([\w, ]+?)(?: :.*)?\n    \S", inspect.getdoc(function), re.MULTILINE)
    names = {name for line in documented for name in line.split(", ")}
    for parameter in inspect.signature(function).parameters.values():
        assert parameter.kind != parameter.VAR_KEYWORD and parameter.name in names, parameter.name


def test_a_type_checker_sees_the_public_names(tmp_path):
    pytest.importorskip("mypy", reason="needs mypy, from the dev extra")
    lines = [
        "import gofunc",
        "old, _ = gofunc.example.releases()",
        "gofunc.Grid(repeats=2)",
        "gofunc.predict(old, modle='')",
        "inputs = gofunc.Inputs(ontologies=['go.obo'], older='old.gaf', features='domains.tsv')",
        "gofunc.DiscoverJob(inputs=inputs, settings=gofunc.Settings(aspects=['MF']))",
        "inputs.ontologies[0].stem",
    ]
    (tmp_path / "use.py").write_text("\n".join(lines))
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", "--no-site-packages", "use.py"]
    where = {"MYPYPATH": str(Path(gofunc.__file__).parents[1])}
    found = subprocess.run(command, cwd=tmp_path, env=os.environ | where, capture_output=True, text=True, check=False)
    assert re.findall(r"use.py:(\d+): error: (\w+ \w+)", found.stdout) == [("4", "Unexpected keyword")]
