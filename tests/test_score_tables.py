"""Another tool's table of scores in the back-test and the queue."""

import io
import json
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from builders import go, on_the_desk, row, run_cli

import gofunc
from gofunc import InputError
from gofunc.ranking.blocks import blocked_terms
from gofunc.ranking.doubts import Doubts
from gofunc.workspace import projects


def write_scores(path, rows):
    path.write_text("".join(f"{gene}\t{term}\t{score}\n" for gene, term, score in [("gene", "term", "score"), *rows]))
    return path


@pytest.fixture
def release(small):
    rows = [row(gene, 5) for gene in "ABCD"] + [row("D", 2, qualifier="NOT")]
    return small.release(rows)


def ranked(ranking):
    return ranking.table()[["gene", "term", "score"]].values.tolist()


def test_a_table_keeps_its_order_and_its_scores_and_every_dropped_row_is_counted(release, tmp_path):
    rows = [
        ("C", go(4), 0.5),  # no gene has these terms, and their ancestors get no score
        ("A", go(7), 0.5),
        ("B", "GO:0000101", 0.5),
        ("B", go(1), 0.25),
        ("A", go(3), 0),
        ("A", go(5), 1),
        ("A", go(8150), 1),
        ("A", go(9), 1),
        ("nobody", go(1), 1),
        ("A", go(1), "high"),
        ("A", go(6), 1),
        ("D", go(3), 1),
    ]
    ranking = gofunc.predict(release, scores=write_scores(tmp_path / "tool.tsv", rows))
    assert ranked(ranking) == [["C", go(4), 0.5], ["A", go(7), 0.5], ["B", go(1), 0.5], ["A", go(3), 0]]
    assert sum(ranking.held_back.values()) == 2
    assert ranking.origin.report.splitlines() == [
        "tool.tsv (score table): 12 rows read, 6 used, 1 remapped, 6 skipped",
        "  1 skipped: no score (line 11)",
        "  1 skipped: term not in this ontology (line 9)",
        "  1 remapped: merged or replaced term (line 4)",
        "  1 skipped: gene not in the release (line 10)",
        "  1 skipped: repeats a pair that scores at least as high (line 5)",
        "  2 skipped: the gene has the term already (lines 7, 8)",
    ]


@pytest.mark.parametrize("scores", [(900, 300, 20), (-1, -2.5, -30), ("inf", 2, "-inf"), (1e-60, 1e-70, 1e-80)])
def test_scores_on_any_scale_keep_their_order(release, tmp_path, scores):
    rows = [(gene, go(1), score) for gene, score in zip("BAC", scores, strict=True)]
    table = gofunc.predict(release, scores=write_scores(tmp_path / "tool.tsv", rows[::-1])).table()
    assert table["gene"].tolist() == list("BAC") and table["score"].between(0, 1).all()


def test_a_table_takes_no_model(release, small, tmp_path):
    table = write_scores(tmp_path / "tool.tsv", [("A", go(1), 1)])
    with pytest.raises(InputError, match="takes the place of a model"):
        gofunc.predict(release, scores=table, model="knn")
    command = ["predict", small.folder / "release.gaf", "--ontology", small.obo, "--out", "-"]
    assert "leave out --model" in run_cli(*command, "--scores", table, "--model", "ranker")[2]


def test_a_run_is_named_after_its_table_keyed_by_its_content_and_outlives_it(planted, home, tmp_path, open_page):
    rows = [(gene, term, 0.9) for gene, term in sorted(planted.missing)]
    rows += [(gene, go(2000), 0.8) for gene in planted.old.ids[9:]]
    table = write_scores(tmp_path / "tool.tsv", rows)
    files = ["--ontology", planted.obo, "--scores"]
    validate = ["validate", planted.old_path, planted.new_path, "--json", *files]
    _, counts, said = run_cli(*validate, table)
    assert json.loads(counts)["BP"]["confirmed"] == 24
    assert json.loads(counts) == gofunc.validate(planted.old, planted.new, scores=table).counts()
    assert "may have seen the answers" in said and "231 rows read" in said

    run_cli(*validate, shutil.copy(table, tmp_path / "copy.tsv"))
    (project,) = projects.listed()
    assert [run.title for run in project.runs()] == ["Back-test: tool.tsv, strict, on old.gaf"]
    _, written, _ = run_cli("predict", planted.new_path, "--out", "-", *files, table)
    assert set(pd.read_csv(io.StringIO(written), sep="\t")["evidence"]) == {"RCA"}

    table.unlink()
    page = open_page("Review")
    assert on_the_desk(page)["rows"][0]["share"] == "<1 in 100"
    assert "24 skipped: the gene has the term already" in page.text[-1].value

    run_cli(*validate, write_scores(table, rows[1:]))
    assert len(project.runs("back-test")) == 2


@pytest.mark.parametrize("protocol", ["strict", "paper"])
def test_the_count_is_the_independent_one(real, shared, tmp_path, protocol):
    """With many ties, merged ids, unused terms, and genes under several entries of which some are retired."""
    old, new = real.chicken()
    ontology = old.ontology
    random = np.random.default_rng(0)
    later = new.on_genes(old.ids).unfolded.tocoo()
    picked = random.choice(later.nnz, 30_000)
    genes = np.concatenate([later.row[picked], random.integers(len(old.ids), size=10_000)])
    terms = np.concatenate([later.col[picked], random.integers(len(ontology), size=10_000)])
    twins = pd.DataFrame({"symbol": old.symbols.array[genes[:3000]], "term": terms[:3000]}).merge(
        pd.DataFrame({"symbol": old.symbols.array, "gene": np.arange(len(old.ids))})
    )[:10_000]
    genes = np.concatenate([genes, twins["gene"]])
    terms = np.concatenate([terms, twins["term"]])

    is_free = blocked_terms(ontology, gofunc.TaxonRules(), old.taxon)[terms] == 0
    is_free &= Doubts.of(gofunc.Dataset.of(old)).bits(genes, terms) == 0
    is_free &= ~old.symbols.isin(old.symbols.iloc[old.rows["gene"][old.rows["negated"]]]).to_numpy()[genes]
    merged = ontology.retired[ontology.retired["successor"] >= 0]
    spelling = ontology.ids.to_numpy().copy()
    spelling[merged["successor"]] = merged.index
    kept = random.permutation(np.flatnonzero(is_free))
    rows = zip(old.ids[genes[kept]], spelling[terms[kept]], random.integers(-3, 4, len(kept)), strict=True)
    table = write_scores(tmp_path / "tool.tsv", rows)

    ours = gofunc.validate(old, new, scores=table, protocol=protocol, taxon_rules=gofunc.TaxonRules()).counts()
    releases = [real.gaf("chicken-2014-02"), real.gaf("chicken-2018-02"), "--ontology", real.obo("go-2013-07")]
    options = ["--by-symbol"] if protocol == "strict" else ["--protocol", "paper"]
    command = [sys.executable, shared / "tools" / "score.py", table, *releases, *options]
    theirs = json.loads(subprocess.check_output(command))
    assert 0 < ours["total"]["confirmed"] < ours["total"]["judged"]
    for aspect, counts in theirs.items():
        for name in ("judged", "confirmed", "by_experiment"):
            assert ours[aspect][name] == counts[name]
