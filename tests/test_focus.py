import io

import pandas as pd
import pytest
from builders import go, row, run_cli, write_gaf

import gofunc
from gofunc.curation.lookup import genes_named, genes_of_paper, genes_under
from gofunc.formats.sheets import tsv
from gofunc.workspace import projects


@pytest.fixture
def release(small):
    return small.release(
        [
            row("A", 3, symbol="abc", synonyms="old|shared", reference="ZFIN:ZDB-PUB-1|PMID:12"),
            row("B", 2, symbol="abc", synonyms="shared", reference="PMID:123"),
            row("C", 2, symbol="old2", synonyms="abc", reference="PMID:12", qualifier="NOT"),
        ]
    )


@pytest.mark.parametrize(
    ("name", "ids"), [("a", "A"), ("UniProtKB:C", "C"), (" ABC ", "AB"), ("Old", "A"), ("shared", "AB"), ("x", "")]
)
def test_genes_by_name(release, name, ids):
    found = genes_named(release, gofunc.Links(), [name])
    assert ("".join(release.ids[found.mask]), found.unknown) == (ids, [] if ids else [name])


@pytest.mark.parametrize(
    ("paper", "ids"), [("12", "AC"), ("pmid: 12", "AC"), ("PMID:123", "B"), ("PMID:12|123", "ABC"), ("1", ""), ("", "")]
)
def test_genes_by_paper(release, paper, ids):
    assert "".join(release.ids[genes_of_paper(release, paper)]) == ids


def test_genes_by_term(release):
    assert genes_under(release, release.ontology.position(go(1))).tolist() == [0, 1]


@pytest.mark.parametrize("model", ["frequency", "ranker"])
def test_a_filter_changes_no_score_and_comes_before_the_depth(planted, model):
    options = {"model": model, "max_share": 1, "aspects": ["BP", "CC"]}
    whole = gofunc.predict(planted.old, **options).table()
    branch = planted.ontology.ids[planted.ontology.under(planted.ontology.positions([go(1901)]))]
    for filters, keep in [
        ({"genes": ["p000", "P031"]}, whole["gene"].isin(["P000", "P031"])),
        ({"under": "BP class 1"}, whole["term"].isin(branch)),
        ({"papers": [3], "under": [go(1901)]}, whole["gene"].str.startswith("P02") & whole["term"].isin(branch)),
    ]:
        expected = whole[keep].groupby("aspect").head(15)
        found = gofunc.predict(planted.old, depth=15, **filters, **options).table(top=15)
        assert len(expected) and set(map(tuple, found.values)) == set(map(tuple, expected.values))


def test_the_command_writes_what_python_gives_and_keeps_no_filtered_run(planted, home):
    files = [planted.old_path, "--ontology", planted.obo, "--features", planted.hits]
    code, written, messages = run_cli("predict", *files, "--gene", "p000", "--gene", "P010", "--top", 1, "--out", "-")
    data = gofunc.Dataset.of(planted.old, features=planted.features[1:])
    assert code == 0 and written == tsv(gofunc.predict(data, genes=["p000", "P010"]).table(top=1)).decode()
    best = pd.read_csv(io.StringIO(written), sep="\t", keep_default_na=False).iloc[0]
    assert (best["gene"], best["term"]) in planted.missing
    assert best[["relation", "evidence", "reference", "doubt"]].tolist() == ["involved_in", "ISS", "GO_REF:0000024", ""]
    assert best["with_from"].startswith(f"UniProtKB:{best['gene'][:3]}")
    assert "not kept" in messages and projects.listed() == []


def test_the_doubtful_lane_is_written_on_request(planted, home, tmp_path):
    earlier = write_gaf(tmp_path / "earlier.gaf", [*planted.rows[:-20], row("P000", 1000, date="20090101")])
    files = [planted.old_path, "--previous", earlier, "--ontology", planted.obo, "--no-save"]
    _, main_queue, messages = run_cli("predict", *files, "--gene", "P000", "--aspect", "BP", "--out", "-")
    _, lane, _ = run_cli("predict", *files, "--gene", "P000", "--aspect", "BP", "--doubtful", "--out", "-")
    assert go(1000) not in main_queue and "--doubtful lists them" in messages
    assert go(1000) in lane and "Removed since the earlier release" in lane


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--gene P000 --gene nope", "symbol or synonym 'nope'"),
        ("--under class", "Did you mean BP class 0 (GO:0001900)"),
        ("--under GO:0009999", "No term has the id or name"),
        ("--under GO:0001901 --aspect MF", "add BP to the aspects"),
        ("--paper 999", "cites 'PMID:999'"),
        ("--paper 2 --gene P000", "None of these genes"),
        ("--doubtful --protocol paper", "needs the strict protocol"),
    ],
)
def test_a_filter_that_finds_nothing_is_refused_before_any_work(planted, home, options, message):
    code, _, messages = run_cli("predict", planted.old_path, "--ontology", planted.obo, *options.split(), "--out", "-")
    assert code == 1 and messages.startswith("Error") and message in messages
