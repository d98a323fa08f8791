"""One object and one entry in a list reach every part of gofunc that should use them."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from builders import go

import gofunc
from gofunc.common.report import Report
from gofunc.curation.evidence import Evidence
from gofunc.data.feature_kinds import (
    FEATURE_KINDS,
    Categories,
    FeatureTable,
    Measurements,
    ProteinLinks,
    selectable_kinds,
)
from gofunc.data.feature_sets import items_of
from gofunc.data.reading.features import read_features
from gofunc.formats.source import peek
from gofunc.models.ranker import drivers_in_words, rests_on_sequence
from gofunc.models.ranker.signals import SIGNALS, Signal, all_signals

NEWCOMER = "P059"
"""A protein of family 5 that the release lacks, so that only what a test adds can speak for it."""
ITS_TERM = go(2005)


class Family(Signal):
    name = "family"
    explanation = "the family's number"
    item_label = "Family"
    works_from_features_alone = True

    def tokens(self, view):
        return items_of(view.dataset.ids.to_series(), r"^P\d\d")


class OwnFormat:
    name = "family"
    title = "Family"
    explanation = "the family's number"
    rests_on_sequence = True

    def read(self, path):
        if not peek(path).startswith("#families"):
            return None
        table = pd.read_csv(path, skiprows=1, names=["protein", "feature", "value"], dtype={"feature": str})
        return FeatureTable(table, Report(path.name, "families", len(table)))


class FamilyCategories(OwnFormat, Categories):
    def rows(self, gene):
        return [(gene[:3], 1)]


class FamilyLinks(OwnFormat, ProteinLinks):
    def rows(self, gene):
        return [(f"{gene[:3]}{member}", 7) for member in range(9)]


class FamilyMeasurements(OwnFormat, Measurements):
    def rows(self, gene):
        return [(f"axis {family}", 9 if family == int(gene[1:3]) else 1) for family in range(24)]


@pytest.fixture
def restored_lists():
    signals, kinds = list(SIGNALS), list(FEATURE_KINDS)
    yield
    SIGNALS[:] = signals
    FEATURE_KINDS[:] = kinds


def with_kind(kind, planted, folder):
    FEATURE_KINDS.append(kind)
    genes = [*planted.old.ids, NEWCOMER]
    lines = [f"{gene},{feature},{value}" for gene in genes for feature, value in kind.rows(gene)]
    (folder / "families.csv").write_text("\n".join(["#families", *lines]))
    return gofunc.Dataset.of(planted.old, features=[read_features(folder / "families.csv")])


def best_row_of_newcomer(ranking):
    table = ranking.table()
    return table[table["gene"] == NEWCOMER].iloc[0]


def drivers_of(ranking):
    return {
        name.removeprefix("driver: "): ranking.pairs[name].to_numpy() for name in ranking.pairs.filter(like="driver: ")
    }


def share_of_families_found(dataset, model):
    """Of the genes, the share whose best out-of-fold family term is their own."""
    table = gofunc.crossval(dataset, model=model, aspects=["MF"], folds=3, options={"min_genes": 3}).table()
    table = table.astype({"gene": str, "term": str})
    of_families = table[table["term"].between(go(2000), go(2023))]
    best = of_families.sort_values("score", ascending=False, kind="stable").drop_duplicates("gene")
    return (best["gene"].str[1:3] == best["term"].str[-2:]).sum() / 216


def check_ranked_and_explained(dataset, planted, related_by):
    ranking = gofunc.predict(dataset, aspects=["MF"])
    best = best_row_of_newcomer(ranking)
    assert best["term"] == ITS_TERM
    drivers = drivers_of(ranking)
    assert "the family's number" in drivers_in_words({name: added[best.name] for name, added in drivers.items()})
    support = Evidence(dataset, planted.old).support(NEWCOMER, planted.ontology.position(ITS_TERM))
    assert set(support.witnesses["gene"].str[:3]) == {"P05"}
    assert set(support.witnesses["link"]) == {related_by}
    return support


def test_a_new_signal_reaches_the_ranking_its_explanation_and_cross_validation(planted, restored_lists):
    dataset = gofunc.Dataset.of(planted.old.on_genes(planted.old.ids.union([NEWCOMER])))
    assert best_row_of_newcomer(gofunc.predict(dataset, aspects=["MF"]))["term"] != ITS_TERM
    assert share_of_families_found(dataset, "ranker") < 0.2
    SIGNALS.append(Family())
    support = check_ranked_and_explained(dataset, planted, "the family's number")
    assert support.companions.iloc[0].tolist() == [
        "Family",
        "P05",
        "Family shared by p051, p052, p053 and 7 more",
        9,
        9,
    ]
    assert share_of_families_found(dataset, "ranker") > 0.9


def test_a_signal_that_needs_annotations_stays_out_of_cross_validation(planted, restored_lists):
    signal = Family()
    signal.works_from_features_alone = False
    SIGNALS.append(signal)
    assert share_of_families_found(planted.old, "ranker") < 0.2


@pytest.mark.parametrize(
    "kind", [FamilyCategories(), FamilyLinks(), FamilyMeasurements()], ids=lambda k: type(k).__name__
)
def test_a_new_kind_reaches_the_ranker_the_evidence_and_the_classifiers(planted, tmp_path, restored_lists, kind):
    dataset = with_kind(kind, planted, tmp_path)
    assert selectable_kinds()["family"] is kind
    assert list(dataset.sets) == ["family"]
    check_ranked_and_explained(dataset, planted, "Family")
    assert rests_on_sequence({"family": np.ones(1)}).tolist() == [True]
    for model in ("ranker", "knn", "logistic", "pogo"):
        assert share_of_families_found(dataset, model) > 0.8, model
    if kind.is_numeric:
        with pytest.raises(gofunc.InputError, match="needs protein features"):
            share_of_families_found(dataset, "layered")
    else:
        assert share_of_families_found(dataset, "layered") > 0.8


def test_a_kinds_reader_leaves_other_files_alone(planted, restored_lists):
    FEATURE_KINDS.append(FamilyCategories())
    assert list(read_features(planted.hits).tables) == ["blast"]


def test_measurements_work_when_no_gene_has_a_term(planted, tmp_path, restored_lists):
    dataset = with_kind(FamilyMeasurements(), planted, tmp_path)
    bare = replace(dataset, annotations=dataset.annotations.where(np.zeros(len(dataset.annotations), bool)))
    assert Evidence(bare, bare.annotations).support(NEWCOMER, 0).witnesses.empty


def test_two_signals_cannot_share_a_name(restored_lists):
    SIGNALS.append(Family())
    FEATURE_KINDS.append(FamilyCategories())
    with pytest.raises(ValueError, match="Two signals are named 'family'"):
        all_signals()


def test_a_pair_rests_on_sequence_if_that_is_most_of_its_shown_support():
    drivers = {"domains": [1, 1, 0], "blast": [1, 0, 0], "papers": [1, 1, 0], "common": [9, 0, 1]}
    assert rests_on_sequence({name: np.array(added) for name, added in drivers.items()}).tolist() == [
        True,
        False,
        False,
    ]
    assert rests_on_sequence({}).tolist() is False


def test_a_stored_driver_that_is_no_longer_a_signal_goes_by_its_name():
    assert drivers_in_words({"gone": 1.0, "papers": 3.0, "common": 9.0}) == "shared papers (75%), gone (25%)"
