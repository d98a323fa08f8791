"""The ranker's fit, its fixed weights, the credit for a score, and terms that the organism has never used."""

import numpy as np
import pytest
from builders import go, row, write_gaf
from scipy import optimize

import gofunc
from gofunc.formats.taxa import TaxonRules
from gofunc.models.ranker import learner, tendencies
from gofunc.models.ranker.candidates import find_candidates
from gofunc.models.ranker.plans import ANNOTATED_GENES, whole_view
from gofunc.ranking.chains import Caution, suggestions
from gofunc.ranking.prediction import NEW_TO_ORGANISM, rank
from gofunc.ranking.settings import Settings


@pytest.mark.parametrize("seed", range(12))
def test_the_fit_reaches_the_minimum_with_alike_and_extreme_signals(seed):
    random = np.random.default_rng(seed)
    share = random.random((3000, 4)) ** 6
    rare = (random.random((3000, 1)) < 0.003) * 50.0
    signals = np.hstack([share, share**0.5, rare, random.normal(size=(3000, 3))])
    restored = random.random(3000) < 0.05 + 0.6 * share[:, 0] - 0.04 * share[:, 1] + rare[:, 0]
    supporting = np.arange(12) < 9
    scale = signals.std(axis=0) + 0.01

    def loss(weights):
        log_odds = signals @ weights[:-1] + weights[-1]
        penalty = learner.PENALTY * len(signals) * ((weights[:-1] * scale) ** 2).sum() / 2
        return np.logaddexp(0, np.where(restored, -log_odds, log_odds)).sum() + penalty

    bounds = [(0 if is_support else None, None) for is_support in [*supporting, False]]
    reference = optimize.minimize(loss, np.zeros(13), bounds=bounds)
    found = learner.weigh(signals, restored, supporting)
    assert (found[:9] >= -1e-9).all()
    assert loss(found) < reference.fun * 1.001


def test_the_facts_of_a_planted_release(small):
    rows = [
        row("A", 2),
        row("A", 5, evidence="IBA"),
        row("A2", 1, evidence="IEA", symbol="a"),
        row("B", 3, evidence="IBA"),
        row("C", 7),
    ]
    dataset = gofunc.Dataset.of(small.release(rows))
    pairs = find_candidates(whole_view(dataset), dataset.problem("BP", 1), ANNOTATED_GENES, per_gene=9)
    names = list(zip(dataset.ids[pairs.genes], small.ontology.ids[pairs.terms], strict=True))

    def fact(measure, gene, term):
        return measure(pairs)[names.index((gene, go(term)))]

    # Four genes have the root and two have ion transport, which is A's narrowest term above iron transport.
    assert fact(tendencies.refines_narrowest_terms, "A", 3) == pytest.approx(np.log1p(np.log(4 / 3)))
    assert fact(tendencies.refines_narrowest_terms, "C", 3) == 0
    assert [fact(tendencies.has_the_parents, gene, 3) for gene in ("A", "A2")] == [1, 0]
    assert fact(tendencies.has_many_descendants, "C", 1) == pytest.approx(np.log(4))
    assert [fact(tendencies.term_is_in_family_trees, "A", term) for term in (3, 7)] == pytest.approx([np.log(2), 0])
    # A2 is another entry of gene A, and is no less studied than that.
    assert fact(tendencies.gene_is_in_a_family_tree, "A2", 3) == pytest.approx(np.log1p(2))
    assert fact(tendencies.gene_is_well_curated, "A2", 3) == pytest.approx(np.log1p(4))


@pytest.mark.parametrize(
    ("source", "cells"),
    [
        ("names", lambda family: {"name": f"kinase{family}"}),
        ("papers", lambda family: {"reference": f"PMID:{family + 1}"}),
        ("domains", lambda family: {"with_from": f"InterPro:IPR{family:06}"}),
    ],
)
def test_a_score_is_credited_to_the_only_thing_that_the_genes_share(planted, tmp_path, source, cells):
    plain = {"name": "", "reference": "GO_REF:0000001"}
    rows = []
    for family in range(24):
        for member in range(9):
            terms = [3999, 2000 + family] if member else [3999]  # the first has only a root
            rows += [row(f"{family}.{member}", term, **plain | cells(family)) for term in terms]
    release = gofunc.load_annotations(write_gaf(tmp_path / "one.gaf", rows), planted.ontology)
    ranking = gofunc.predict(release, aspects=["MF"])
    (place,) = ranking.table().query(f"gene == '7.0' and term == '{go(2007)}'").index
    credit = {name: added[place] for name, added in ranking.drivers.items() if name not in ("common", "own")}
    assert credit[source] > 0.95 * sum(credit.values()) > 0


def test_the_fixed_weights_lift_proteins_and_no_rna(planted, tmp_path, monkeypatch):
    def scores(kind):
        rows = [line.replace("\tprotein\t", f"\t{kind}\t") for line in planted.rows]
        release = gofunc.load_annotations(write_gaf(tmp_path / f"{kind}.gaf", rows), planted.ontology)
        return gofunc.predict(release, aspects=["BP"]).table()["score"].max()

    protein, rna = scores("protein"), scores("ncRNA")
    monkeypatch.setattr("gofunc.models.ranker.model.TENDENCIES", [])
    assert protein > scores("protein") == pytest.approx(rna)


def test_the_fixed_weights_play_no_part_when_iea_rows_are_hidden(planted, monkeypatch):
    with_them = gofunc.predict(planted.old, aspects=["BP"], protocol="paper").table()
    monkeypatch.setattr("gofunc.models.ranker.model.TENDENCIES", [])
    assert with_them.equals(gofunc.predict(planted.old, aspects=["BP"], protocol="paper").table())


def test_a_signal_that_is_left_out_gets_no_credit(planted):
    with_all = gofunc.predict(planted.old, aspects=["BP"])
    without = gofunc.predict(planted.old, aspects=["BP"], options={"without": "papers"})
    assert with_all.drivers["papers"].any()
    assert "papers" not in without.drivers


class TestTermsThatTheOrganismHasNeverUsed:
    GROWTH, HEAT = go(5), go(7)

    def ranking(self, small, *, evidence="IDA", symbol="G0", rules=None, **settings):
        ours = small.release([row(f"G{number}", 2 + number % 2) for number in range(60)])
        cells = {"taxon": "taxon:9606", "evidence": evidence, "symbol": symbol}
        theirs = small.release([row("H0", 5, **cells), row("H0", 7, **cells)], "human.gaf")
        lineage = {("7955", "7898"), ("9606", "40674")}
        rules = rules or TaxonRules(frozenset({(self.HEAT, "only", "40674")}), frozenset(lineage))
        dataset = gofunc.Dataset.of(ours, other_species=[theirs])
        return rank(dataset, Settings(aspects=["BP"], **settings), taxon_rules=rules)

    def test_one_is_offered_to_the_counterpart_alone_within_the_taxon_and_is_marked(self, small):
        ranking = self.ranking(small)
        table = ranking.table()
        assert table.loc[table["flag"] != "", ["gene", "term", "flag"]].values.tolist() == [
            ["G0", self.GROWTH, NEW_TO_ORGANISM]
        ]
        in_queue = suggestions(ranking.pairs, ranking.annotations, np.False_)
        is_marked = in_queue["caution"] & Caution.NEW_TO_ORGANISM.value != 0
        assert ranking.named(in_queue[is_marked])["term"].tolist() == [self.GROWTH]

    @pytest.mark.parametrize(
        "change", [{"evidence": "ISS"}, {"symbol": "other"}, {"rules": TaxonRules()}, {"protocol": "paper"}]
    )
    def test_none_is_offered_without_an_experiment_a_counterpart_or_constraints(self, small, change):
        assert self.GROWTH not in set(self.ranking(small, **change).table()["term"])
