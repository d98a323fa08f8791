"""The share confirmed at a row's rank, and the back-test that gives it."""

import io
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest
from builders import go, load_files, on_the_desk, row, run_cli, stanza, write_gaf, write_obo

import gofunc
from gofunc import BacktestJob, DiscoverJob, InputError, Settings, TrackRecord
from gofunc.evaluation.shares import Curve
from gofunc.workspace import backtests, running, runs
from gofunc.workspace.jobs import RankingJob
from gofunc.workspace.review import Review

GENES = 600
FIRST, SECOND, DENIED, NARROW = 10, 11, 12, 13


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    """A table that offers each gene three terms. The first is confirmed for 4 in 5 of the first 300 genes."""
    folder = tmp_path_factory.mktemp("trust")
    terms = [stanza(1, "root"), *(stanza(term, f"term {term}", "BP", [1]) for term in (2, FIRST, SECOND, DENIED))]
    obo = write_obo(folder / "go.obo", [*terms, stanza(NARROW, "narrow", "BP", [DENIED])])
    genes = [f"G{number:03}" for number in range(GENES)]
    older = [row(gene, 2, date="20140101") for gene in genes]
    older += [row(gene, NARROW, qualifier="NOT", date="20140101") for gene in genes[:100]]
    gained = [
        row(gene, FIRST, "IDA" if number % 5 == 1 else "IEA", date="20190101")
        for number, gene in enumerate(genes[:300])
        if number % 5
    ]
    gained += [row(gene, DENIED, "IEA", date="20190101") for gene in genes[:100:2]]
    lines = [f"{gene}\t{go(term)}\t{1 - place / 1000}" for place, gene in enumerate(genes) for term in (FIRST, SECOND)]
    lines += [f"{gene}\t{go(DENIED)}\t0.99" for gene in genes[:100]]
    table = folder / "tool.tsv"
    table.write_text("\n".join(["gene\tterm\tscore", *lines]))
    old = gofunc.load_annotations(write_gaf(folder / "old.gaf", older), obo)
    new = gofunc.load_annotations(write_gaf(folder / "new.gaf", older + gained), old.ontology)
    return old, TrackRecord.of(gofunc.validate(old, new, scores=table, aspects=["BP"])), table


def test_each_kind_of_row_gets_the_share_of_its_own_kind(world):
    old, record, table = world
    ranking = gofunc.predict(old, scores=table)
    marked = record.beside(ranking, ranking.table())
    first = marked[marked["term"] == go(FIRST)]
    assert first["share_confirmed"].is_monotonic_decreasing
    assert first["share_confirmed"].iloc[20] == pytest.approx(0.8, abs=0.02)
    assert first["share_confirmed"].iloc[-1] < 0.15
    assert first["track_record"].iloc[20] == (
        "About 8 in 10 at this rank in biological process were confirmed from 2014 to 2019, 2 in 10 by experiment."
    )
    second = marked[marked["term"] == go(SECOND)]
    assert set(second["share_confirmed"]) == {0}
    assert second["track_record"].iloc[20].startswith("Under 1 in 100 of genes' second and later rows")
    doubtful = record.beside(ranking, ranking.table(doubtful=True))
    assert doubtful["track_record"].iloc[20].startswith("About 5 in 10 of the doubtful rows")


def test_there_is_no_share_below_the_judged_ranks_and_few_rows_are_pointed_out(world, tmp_path):
    old, _, table = world
    new = gofunc.load_annotations(table.with_name("new.gaf"), old.ontology)
    short = tmp_path / "short.tsv"
    short.write_text("\n".join(table.read_text().splitlines()[:41]))
    record = TrackRecord.of(gofunc.validate(old, new, scores=short))
    ranking = gofunc.predict(old, scores=table)
    marked = record.beside(ranking, ranking.table())
    first = marked[marked["term"] == go(FIRST)]
    assert first["share_confirmed"].notna().tolist() == [True] * 20 + [False] * (GENES - 20)
    assert first["track_record"].iloc[0].endswith("That rests on few rows.")
    assert first["track_record"].iloc[20] == "This is below the ranks that the back-test judged."
    doubtful = record.beside(ranking, ranking.table(doubtful=True))
    assert set(doubtful["track_record"]) == {"The back-test had no row with this doubt."}


def test_a_curve_follows_the_true_share_and_never_rises():
    ranks = np.arange(3000)
    truth = 0.6 / (1 + ranks / 300)
    is_confirmed = np.random.default_rng(0).random(len(ranks)) < truth
    confirmed, by_experiment, _ = Curve.of(ranks, is_confirmed, is_confirmed & (ranks % 4 == 0), 2999).at(ranks).T
    errors = np.abs(confirmed - truth)
    assert errors.max() < 0.15 and errors.mean() < 0.02
    assert (np.diff(confirmed) <= 1e-12).all() and (np.diff(confirmed) > -0.01).all()
    assert (by_experiment <= confirmed).all()


def test_a_record_speaks_only_for_rankings_like_its_own(planted):
    record = TrackRecord.of(gofunc.validate(planted.old, planted.new, model="knn", aspects=["BP"]))
    shares = record.shares(gofunc.predict(planted.old, model="knn", seed=3))
    assert np.isnan(shares.confirmed[shares.aspects != "BP"]).all()
    unlike = {
        "another model": gofunc.predict(planted.old, model="svd"),
        "other settings": gofunc.predict(planted.old, model="knn", p=0.1),
        "was given interpro": gofunc.predict(gofunc.Dataset.of(planted.old, features=planted.domains), model="knn"),
        "earlier release": gofunc.predict(gofunc.Dataset.of(planted.new, previous=planted.old), model="knn"),
        "only some genes": gofunc.predict(planted.old, model="knn", genes=["P010"]),
    }
    for reason, ranking in unlike.items():
        with pytest.raises(InputError, match=reason):
            record.shares(ranking)


def run_on_page(open_page, project, **choices):
    page = open_page("Predict")
    page.selectbox(key="predict-model").set_value(choices.pop("model", "frequency"))
    for key, value in choices.items():
        page.radio(key=key).set_value(value)
    next(button for button in page.run().button if button.label == "Run").click().run()
    assert not page.exception
    assert all(run.wait().state == "done" for run in project.runs())
    return page


def test_one_press_tests_and_fills_the_queue_and_a_second_reuses_the_test(project, open_page):
    run_on_page(open_page, project)
    discovery, test = project.runs()
    assert (discovery.kind, test.kind) == ("discover", "back-test")
    desk = on_the_desk(open_page("Review"))
    assert desk["run"] == discovery.id and desk["status"].count("not thereby wrong") == 1
    assert "were confirmed from 2014 to 2019" in desk["rows"][0]["trackRecord"]
    assert "score" not in desk["rows"][0]

    page = run_on_page(open_page, project)
    assert [run.kind for run in project.runs()] == ["discover", "discover", "back-test"]
    assert any("is not run again" in caption.value for caption in page.caption)

    run_on_page(open_page, project, purpose="Discover", **{"predict-protocol": "paper"})
    desk = on_the_desk(open_page("Review"))
    assert len(project.runs()) == 4 and not desk["hasTrackRecord"]
    assert desk["status"].startswith("No track record. No back-test has this model")


def test_the_queue_comes_without_a_back_test_that_would_see_the_future(project, open_page, tmp_path):
    human = write_gaf(tmp_path / "human.gaf", [row("H1", 1000, taxon="taxon:9606", date="20180101")])
    load_files(project, other_species=human)
    page = run_on_page(open_page, project)
    assert [run.kind for run in project.runs()] == ["discover"]
    assert any("no track record" in warning.value for warning in page.warning)
    assert "human.gaf runs to 2018-01-01" in on_the_desk(open_page("Review"))["status"]


def test_a_split_date_gives_a_track_record(planted, home, open_page):
    project = load_files(ontologies=planted.obo, older=planted.new_path)
    project.change_inputs(lambda inputs: replace(inputs, split_at=date(2013, 1, 1)))
    run_on_page(open_page, project)
    desk = on_the_desk(open_page("Review"))
    assert "from 2012 to 2019" in desk["status"] and "split one release" in desk["status"]


def test_two_steps_have_one_bar_and_one_cancel(project, open_page, monkeypatch):
    monkeypatch.setattr(runs, "start", lambda run: None)
    monkeypatch.setattr(runs, "STARTING_SECONDS", 1000)
    backtests.start_tested(project, DiscoverJob(inputs=project.inputs()))
    page = open_page("Predict")
    (bar,) = page.get("progress")
    assert "Step 1 of 2" in bar.proto.text
    (cancel,) = [button for button in page.button if button.label == "Cancel"]
    cancel.click().run()
    assert [run.status().state for run in project.runs()] == ["cancelled", "cancelled"]


def test_a_back_test_by_other_code_is_neither_reused_nor_shown(project, monkeypatch):
    described = {"inputs": project.inputs(), "settings": Settings(model="frequency")}
    test = BacktestJob(**described)
    with monkeypatch.context() as earlier_version:
        earlier_version.setattr(running, "code_checksum", lambda: "other")
        running.keep(project, test, test.run(), 1)
    assert backtests.existing(project, test) is None
    job = DiscoverJob(**described)
    review = Review.open(running.keep(project, job, job.run(), 1), project.inputs())
    jobs = running.finished(project, RankingJob)
    assert backtests.trust_in(review, jobs, lambda run: Review.open(run, project.inputs())).shares is None


def test_the_command_adds_what_python_does_and_reuses_its_back_test(planted, home):
    command = ["predict", planted.new_path, "--ontology", planted.obo, "--model", "frequency", "--out", "-"]
    with_older = [*command, "--previous", planted.old_path]
    plain = pd.read_csv(io.StringIO(run_cli(*with_older)[1]), sep="\t")
    _, written, said = run_cli(*with_older, "--track-record")
    marked = pd.read_csv(io.StringIO(written), sep="\t")
    assert marked.iloc[:, :-3].equals(plain) and "First, the back-test" in said

    record = TrackRecord.of(gofunc.validate(planted.old, planted.new, model="frequency"))
    ranking = gofunc.predict(gofunc.Dataset.of(planted.new, previous=planted.old), model="frequency")
    assert marked["track_record"].tolist() == record.beside(ranking, ranking.table(10_000))["track_record"].tolist()

    _, again, said = run_cli(*with_older, "--track-record")
    assert again == written and "has already" in said
    assert "needs a second release" in run_cli(*command, "--track-record")[2]
    assert "whole queue" in run_cli(*with_older, "--track-record", "--gene", "P010")[2]
