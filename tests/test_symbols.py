"""Under strict, the entries that share a symbol are one gene."""

import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from builders import go, row, run_cli, write_gaf

import gofunc
from gofunc.evaluation.backtest import Outcome, counted_rows
from gofunc.ranking import scoring
from gofunc.ranking.settings import Settings
from gofunc.ranking.symbols import Symbols

OTHERS = [row(gene, term) for gene in "ABC" for term in (3, 5, 7)]


def offered(release, **choices):
    table = gofunc.predict(release, model="frequency", aspects=["BP"], **choices).table()
    return set(zip(table["gene"], table["term"], strict=True))


def test_a_term_that_another_entry_has_is_not_offered(small):
    rows = [row("X1", 3, "IEA", symbol="x"), row("X2", 5, symbol="x"), row("X3", 5, symbol="X")]
    pairs = offered(small.release(OTHERS + rows))
    assert {pair for pair in pairs if pair[0] in ("X1", "X2")} == {("X2", go(7))}  # once, for the curated entry
    assert {("X3", go(2)), ("X3", go(7))} <= pairs  # another letter case is another gene
    assert {("X2", go(2)), ("X2", go(7)), ("X3", go(7))} <= offered(small.release(OTHERS + rows), protocol="paper")


def test_entries_with_no_symbol_stay_apart_and_the_last_row_gives_the_symbol(small):
    rows = [row("X1", 3, symbol=""), row("X2", 5, symbol="")]
    rows += [row("Y", 5, symbol=symbol) for symbol in ("z", "y", "")]
    release = small.release(OTHERS + rows)
    assert {("X2", go(3)), ("X1", go(7)), ("X2", go(7))} <= offered(release)
    assert release.symbols["Y"] == "y"


def test_a_not_row_holds_for_every_entry_of_the_gene(small):
    rows = [row("X1", 5, symbol="x"), row("X1", 4, symbol="x"), row("X2", 7, symbol="x", qualifier="NOT")]
    assert not {("X1", go(7)), ("X2", go(7))} & offered(small.release(OTHERS + rows))


def test_an_upgrade_is_not_offered_if_another_entry_has_the_term_curated(small):
    rows = [row("X1", 5, symbol="x"), row("X1", 7, "IEA", symbol="x"), row("X1", 3, "IEA", symbol="x")]
    release = small.release([*OTHERS, *rows, row("X2", 3, symbol="x")])
    assert offered(release, upgrade=True) == {("X1", go(7))}


def test_the_main_entry_keeps_a_term_unless_another_scores_far_higher():
    symbols = Symbols(of_entry=np.array([0, 1, 0, 1, 0]), curated_rows=np.array([0, 0, 3, 0, 1]))
    entries = symbols.side_by_side(np.arange(5))
    scores = np.array([[6, 1, 0], [8, 5, 0], [9, 7, 1], [6, 2, 0], [8, 2, 0]], np.float32)
    symbols.keep_one_entry(entries, scores)
    assert entries.tolist() == [2, 4, 0, 1, 3]
    assert scores.tolist() == [[6, 0, 0], [0, 0, 0], [0, 7, 1], [0, 2, 0], [8, 0, 0]]


def test_a_stored_ranking_by_entry_is_counted_by_symbol(small):
    release = small.release([*OTHERS, row("X1", 3, symbol="x"), row("X2", 5, symbol="x")])
    genes = release.ids.get_indexer(["X2", "X1", "X2"])
    terms = small.ontology.positions([go(2), go(7), go(7)])
    pairs = pd.DataFrame({"gene": genes, "term": terms, "aspect": "BP", "doubt": 0})
    outcomes = np.full(3, Outcome.CURATED)
    settings = Settings(aspects=["BP"])
    assert counted_rows(pairs, outcomes, settings, release)["BP"].tolist() == [1]
    assert counted_rows(pairs, outcomes, replace(settings, protocol="paper"), release)["BP"].tolist() == [0, 1, 2]


@pytest.mark.parametrize("model", ["frequency", "knn", "ranker"])
def test_every_count_is_the_independent_one_when_entries_share_symbols_and_retire(
    shared, planted, tmp_path, monkeypatch, model
):
    monkeypatch.setattr(scoring, "CELLS_PER_BLOCK", 1)
    random = np.random.default_rng(0)
    symbols = {
        gene: random.choice(["", f"s{random.integers(40)}", f"S{random.integers(40)}"]) for gene in planted.old.ids
    }
    retired = set(random.choice(planted.old.ids, 30))
    cells = [line.split("\t") for line in planted.rows]
    old = write_gaf(tmp_path / "old.gaf", ["\t".join([*c[:2], symbols[c[1]], *c[3:]]) for c in cells])
    later_rows = [line for line in planted.new_path.read_text().splitlines()[1:] if line.split("\t")[1] not in retired]
    new = write_gaf(tmp_path / "new.gaf", later_rows)
    common = ["--ontology", planted.obo]

    assert run_cli("predict", old, *common, "--model", model, "--out", tmp_path / "p.tsv")[0] == 0
    table = pd.read_csv(tmp_path / "p.tsv", sep="\t")
    assert not table.duplicated(["symbol", "term"]).any()
    command = [sys.executable, shared / "tools" / "score.py", tmp_path / "p.tsv", old, new, *common, "--by-symbol"]
    expected = json.loads(subprocess.check_output(command))["total"]
    ours = json.loads(run_cli("validate", old, new, *common, "--model", model, "--json")[1])["total"]
    releases = [gofunc.load_annotations(path, planted.ontology) for path in (old, new)]
    swept = gofunc.sweep(*releases, gofunc.Grid(models=[model], ps=[Settings(model=model).p or 0], repeats=1)).table()
    assert expected["judged" if model == "frequency" else "confirmed"] > 0
    for count in ("judged", "confirmed"):
        assert ours[count] == swept[count].sum() == expected[count]
