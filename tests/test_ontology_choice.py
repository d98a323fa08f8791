"""A back-test uses the older release's ontology, and Discover, Review and Export the newest."""

import lzma
from dataclasses import replace
from datetime import date

import pytest
from builders import go, load_files, on_the_desk, row, run_cli, stanza, write_gaf

import gofunc
from gofunc import InputError, example
from gofunc.curation.clerk import Step
from gofunc.curation.decisions import Draft
from gofunc.workspace import running
from gofunc.workspace.review import Review

GAF = ["--format", "gaf", "--reference", "PMID:1", "--assigned-by", "LAB", "--out", "-"]
TERMS = [stanza(1, "root"), stanza(2, "growth", "BP", [1]), stanza(3, "transport", "BP", [1])]


@pytest.fixture
def files(tmp_path):
    """Since 2014, GO has added a kind of transport, which X now has, and has made another term obsolete."""

    def ontology(day, *more):
        (path := tmp_path / f"go-{day}.obo").write_text(f"data-version: releases/{day}\n\n" + "".join([*TERMS, *more]))
        return path

    old_go = ontology("2014-10-01", stanza(4, "a fashion", "BP", [1]))
    new_go = ontology(
        "2019-01-01", stanza(4, "a fashion", "BP", (), "is_obsolete: true"), stanza(5, "ferrying", "BP", [3])
    )
    rows = [row(gene, term, date="20140901") for gene in "ABC" for term in (2, 3, 4)] + [row("X", 2, date="20140901")]
    older = write_gaf(tmp_path / "older.gaf", rows)
    newer = write_gaf(tmp_path / "newer.gaf", [*rows, row("X", 5, date="20190110"), row("A", 2, date="20190110")])
    return {"ontologies": [new_go, old_go], "older": older, "newer": newer}


def offered(ranking):
    return set(ranking.table().query("gene == 'X'")["term"])


def test_each_job_takes_its_own_ontology_in_whatever_order_they_are_given(files):
    for ontologies in (files["ontologies"], files["ontologies"][::-1]):
        choices = {
            "inputs": gofunc.Inputs(**files | {"ontologies": ontologies}),
            "settings": gofunc.Settings(model="frequency"),
        }
        backtest, discover = gofunc.BacktestJob(**choices), gofunc.DiscoverJob(**choices)
        assert (backtest.loaded.ontology.version, discover.loaded.ontology.version) == ("2014-10-01", "2019-01-01")
        assert (offered(backtest.run().ranking), offered(discover.run())) == ({go(3), go(4)}, set())
        assert not any("older than" in caution for job in (backtest, discover) for caution in job.cautions())


def test_a_back_tests_queue_is_decided_by_the_newest_ontology(files, home):
    project = load_files(**files)
    job = gofunc.BacktestJob(inputs=project.inputs(), settings=gofunc.Settings(model="frequency"))
    review = Review.open(running.keep(project, job, job.run(), 1), project.inputs())
    clerk, draft = review.clerk(project.decisions), Draft(gene="X", term=go(4), decision="accept")
    with pytest.raises(InputError, match=r"a fashion .* obsolete in the ontology of 2019-01-01"):
        clerk.save(Step(id="1", curator="one", drafts=[draft]))
    clerk.save(Step(id="2", curator="one", drafts=[replace(draft, swap="ferrying")]))
    swapped = project.decisions.entries()[0].decision
    assert (swapped.term, swapped.suggested) == (go(5), go(4))


def test_an_outdated_ontology_is_named_before_the_run_and_on_the_export(files, home, tmp_path, open_page, caplog):
    new_go, old_go = files["ontologies"]
    caution = "The ontology (2014-10-01) is older than newer.gaf (2019-01-10), and lacks the terms of 1 of its rows"
    assert caution in run_cli("predict", files["newer"], "--ontology", old_go, "--out", "-")[2]
    gofunc.predict(gofunc.load_annotations(files["newer"], gofunc.load_ontology(old_go)))
    assert caution in caplog.text
    (sheet := tmp_path / "sheet.csv").write_text(f"gene,term,decision\nX,{go(3)},accept\n")
    run_cli("review", "import", sheet, "--project", "zebrafish", "--curator", "one")
    assert caution in run_cli("review", "export", *GAF)[2]
    for name in ("Data", "Predict", "Evaluate", "Export"):
        assert caution in open_page(name).warning[0].value.replace("\\", "")
    assert caution in on_the_desk(open_page("Review"))["caution"]

    run_cli("predict", files["newer"], "--ontology", new_go, "--out", "-")
    code, _, messages = run_cli("review", "export", *GAF)
    assert code == 1 and "Now in the release" in messages and caution not in messages
    assert not open_page("Predict").warning and not open_page("Export").warning


def test_a_run_on_an_ontology_that_the_project_has_outgrown_is_to_be_run_again(files):
    release = gofunc.load_annotations(files["newer"], files["ontologies"][1])
    inputs = gofunc.Inputs(**files)
    assert "Run it again" in running.caution_on(release, inputs, backtest=False)
    assert "Add an ontology" in running.caution_on(release, inputs.on_ontology(files["ontologies"][1]), backtest=False)


def test_a_back_test_on_a_much_newer_ontology_is_cautioned(files, caplog):
    inputs = gofunc.Inputs(**files)
    assert gofunc.BacktestJob(inputs=inputs).cautions() == []
    job = gofunc.BacktestJob(inputs=inputs.on_ontology(files["ontologies"][0]))
    assert "The ontology (2019-01-01) is much newer than older.gaf (2014-09-01)" in job.cautions()[0]
    gofunc.validate(*job.loaded.pair, model="frequency")
    assert caplog.messages == job.cautions()


def test_discover_on_the_example_offers_nothing_that_its_release_holds_under_a_newer_term():
    newest, held = gofunc.load_ontology(example.INPUTS.ontologies[1]), set()
    for line in lzma.decompress(example.INPUTS.newer.read_bytes()).decode().splitlines():
        cells = line.split("\t")
        if len(cells) > 6 and "NOT" not in cells[3] and cells[6] != "ND" and cells[4] in newest:
            held |= {(cells[1], term) for term in newest.ancestors(cells[4])}

    def held_already(inputs):
        top = gofunc.DiscoverJob(inputs=inputs).run().table(250)
        return held & set(zip(top["gene"], top["term"], strict=True))

    assert held_already(example.INPUTS) == set()
    assert len(held_already(example.INPUTS.on_ontology(example.INPUTS.ontologies[0]))) > 3


def test_a_split_takes_the_ontology_of_its_day(files):
    inputs = gofunc.Inputs(ontologies=files["ontologies"], older=files["newer"], split_at=date(2015, 1, 1))
    assert gofunc.BacktestJob(inputs=inputs).loaded.ontology.version == "2014-10-01"
