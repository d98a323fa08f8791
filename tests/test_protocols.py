import json
import subprocess
import sys

import numpy as np
import pytest
from builders import go, row, run_cli

import gofunc
from gofunc.formats.taxa import TaxonRules, read_taxon_rules
from gofunc.models.registry import MODELS
from gofunc.ranking.blocks import wrong_taxon
from gofunc.ranking.shortlist import Shortlist

ROWS = [
    *(row(gene, term) for gene in "ABC" for term in (3, 7, 10, 14)),
    *(row("X", 5), row("X", 11), row("X", 13), row("X", 2, qualifier="NOT"), row("Y", 5), row("Y", 7, "IEA")),
]
PLANTS_ONLY = TaxonRules(frozenset({(go(14), "only", "33090")}), frozenset({("7955", "1"), ("33090", "1")}))


def offered(release, gene, **choices):
    ranking = gofunc.predict(release, model="frequency", taxon_rules=PLANTS_ONLY, **choices)
    return ranking, ranking.table().query("gene == @gene").set_index("term")


def test_strict_holds_back_and_counts_each_blocked_kind(small):
    ranking, table = offered(small.release(ROWS), "X")
    assert set(table.index) == {go(7), go(10)}  # go(1) lies above the NOT, and so is doubtful
    assert list(ranking.held_back.values()) == [2, 4, 1, 2]


def test_paper_keeps_blocked_kinds_flagged_and_offers_hidden_iea_pairs(small):
    flags = offered(small.release(ROWS), "X", protocol="paper")[1]["flag"]
    assert [flags[go(n)].split()[0] for n in (3, 6, 5515, 14)] == ["Contradicts", "GO", "Bare", "Not"]
    assert go(7) in offered(small.release(ROWS), "Y", protocol="paper")[1].index
    assert go(7) not in offered(small.release(ROWS), "Y")[1].index


def test_widening_reaches_broader_terms_and_iea_pairs(small, planted):
    assert list(offered(small.release(ROWS), "Y", upgrade=True)[0].table()["term"]) == [go(7)]
    assert go(1900) not in offered(planted.old, "P000")[1].index
    assert go(1900) in offered(planted.old, "P000", max_share=1)[1].index


def test_the_shortlist_keeps_the_best_overall_and_of_each_gene_and_term():
    scores = np.random.default_rng(0).permutation(2000).reshape(50, 40).astype(np.float32) + 1
    shortlist = Shortlist(scores.shape, overall=30, each=2, seed=0)
    for part in np.array_split(np.arange(50)[::-1], 4):
        shortlist.add(part, scores[part])
    genes, terms, kept = shortlist.best_first()
    expected = {*np.sort(scores, None)[-30:], *np.sort(scores, 0)[-2:].ravel(), *np.sort(scores, 1)[:, -2:].ravel()}
    assert kept.tolist() == scores[genes, terms].tolist() == sorted(expected, reverse=True)


def test_ties_fall_evenly_and_not_by_id():
    shortlist = Shortlist((1000, 100), overall=1000, each=1, seed=1)
    shortlist.add(np.arange(1000), np.ones((1000, 100)))
    genes, terms, _ = (column[:1000] for column in shortlist.best_first())
    assert (genes.mean(), terms.mean()) == pytest.approx((500, 50), rel=0.08)
    assert len(set(genes)) > 550


def test_gos_own_taxon_tables(real):
    names = "never_in_taxon.tsv", "only_in_taxon.tsv", "go-taxon-groupings.obo", "ncbitaxon_import.obo"
    rules, ontology = (
        sum((read_taxon_rules(real.data / "rules" / n) for n in names), TaxonRules()),
        real.ontology("go-2019-01"),
    )
    lactation, chloroplast, nucleus = ontology.positions(["GO:0007595", "GO:0009507", "GO:0005634"])
    assert wrong_taxon(ontology, rules, "7955")[[lactation, chloroplast, nucleus]].tolist() == [True, True, False]
    assert wrong_taxon(ontology, rules, "9606")[[lactation, chloroplast, nucleus]].tolist() == [False, True, False]
    assert wrong_taxon(ontology, rules, "999999999") is None


@pytest.mark.parametrize("protocol", ["strict", "paper"])
@pytest.mark.parametrize("model", ["knn", "ranker", "frequency"])
def test_validate_equals_the_independent_count(shared, real, tmp_path, model, protocol):
    old, new = real.gaf("chicken-2014-02"), real.gaf("chicken-2018-02")
    common = ["--ontology", real.obo("go-2013-07"), "--protocol", protocol]
    assert run_cli("predict", old, *common, "--model", model, "--out", tmp_path / "p.tsv")[0] == 0
    ours = json.loads(run_cli("validate", old, new, *common, "--model", model, "--json")[1])
    command = [sys.executable, shared / "tools" / "score.py", tmp_path / "p.tsv", old, new, *common]
    command += ["--by-symbol"] * (protocol == "strict")
    for aspect, counts in json.loads(subprocess.check_output(command)).items():
        assert [counts[k] for k in ("judged", "confirmed", "by_experiment")] == list(ours[aspect].values())[:3]


def test_knn_reproduces_the_reference_counts_on_chicken(real):
    pair = real.chicken()
    for p, expected in ((0, 198), (0.05, 254), (0.2, 255)):
        runs = [gofunc.validate(*pair, model="knn", protocol="paper", p=p, seed=seed) for seed in range(5)]
        assert np.mean([run.counts()["total"]["confirmed"] for run in runs]) == pytest.approx(expected, rel=0.2)


@pytest.mark.parametrize("model", sorted(set(MODELS) - {"layered", "pogo"}))
def test_on_chicken_every_model_fills_its_rows_and_beats_chance(real, model):
    old, new = real.chicken()
    counts = gofunc.validate(old, new, model=model, protocol="paper").counts()
    seen = gofunc.Dataset.of(old).curated
    for aspect in ("BP", "MF", "CC"):
        problem = seen.problem(aspect, 3)
        genes = problem.annotated[seen.ids[problem.annotated].isin(new.ids)]
        novel = ~problem.known[genes].toarray()
        chance = new.on_genes(seen.ids).unfolded[genes][:, problem.terms].toarray()[novel].mean()
        assert counts[aspect]["judged"] == 250
        assert counts[aspect]["confirmed"] > 250 * chance
