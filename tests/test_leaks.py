"""What must not count: an IEA row as its own confirmation, later names in a split, and domains that were not chosen."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from builders import go, load_files, row, write_gaf

import gofunc
from gofunc.curation.evidence import Evidence
from gofunc.data.releases import split
from gofunc.evaluation.backtest import Outcome, tally
from gofunc.models.ranker.species_links import species_links
from gofunc.ranking.doubts import Doubts
from gofunc.workspace import running
from gofunc.workspace.review import Review


def rewritten(planted, folder, change):
    """The older planted release, with a function applied to the cells of each row."""
    rows = ["\t".join(change(line.split("\t"))) for line in planted.rows]
    return gofunc.load_annotations(write_gaf(folder / "changed.gaf", rows), planted.ontology)


def ranked(data, **choices):
    return gofunc.predict(data, aspects=["BP"], **choices).table(evidence=False)[["gene", "term", "score"]]


def test_only_curated_evidence_confirms_an_upgrade(small, tmp_path, home):
    curated = [row(gene, 7) for gene in "ABC"] + [row(gene, 5) for gene in "XYZ"]
    older = write_gaf(tmp_path / "old.gaf", curated + [row(gene, 7, "IEA") for gene in "XYZ"])
    newer = write_gaf(tmp_path / "new.gaf", [*curated, row("X", 7, "IEA"), row("Y", 7, "ISS"), row("Z", 7, "IMP")])
    old, new = (gofunc.load_annotations(path, small.ontology) for path in (older, newer))
    settings = gofunc.Settings(model="frequency", upgrade=True, aspects=["BP"])
    expected = {"judged": 3, "confirmed": 2, "by_experiment": 1}
    assert gofunc.validate(old, new, settings=settings).counts()["total"] == expected | {"frequency_confirmed": 2}
    grid = gofunc.Grid(models=["frequency"], ps=[0], repeats=1, shared={"upgrade": True, "aspects": ["BP"]})
    assert gofunc.sweep(old, new, grid).table()["confirmed"].tolist() == [2]

    project = load_files(ontologies=small.obo, older=older, newer=newer)
    job = gofunc.BacktestJob(inputs=project.inputs(), settings=settings)
    result = job.run()
    as_once_stored = replace(
        result,
        outcomes=np.maximum(result.outcomes, Outcome.ELECTRONIC).astype(np.int8),
        baseline={"BP": np.maximum(result.baseline["BP"], Outcome.ELECTRONIC)},
    )
    review = Review.open(running.keep(project, job, as_once_stored, 1), project.inputs())
    assert tally(review.counted)["total"] == tally(review.baseline)["total"] == expected
    assert small.ontology.position(go(7)) not in review.confirmed_terms(old.ids.get_loc("X"))


def test_a_split_shows_later_names_to_the_curator_and_not_to_the_model(planted, tmp_path):
    def named(cells):
        family = cells[1][1:3]
        return [*cells[:2], f"fam{'abcdefghijklmnopqrstuvwx'[int(family)]}{cells[1]}", *cells[3:9], family, *cells[10:]]

    telling = rewritten(planted, tmp_path, named)
    human = replace(telling, genes=telling.genes.assign(taxon="9606")).renamed("H" + telling.ids)
    assert not ranked(telling).equals(ranked(planted.old))

    with_names, without = (split(release, date(2013, 1, 1))[0] for release in (telling, planted.old))
    assert ranked(with_names).equals(ranked(without))
    assert ranked(gofunc.Dataset.of(with_names, other_species=[human])).equals(
        ranked(gofunc.Dataset.of(without, other_species=[human]))
    )
    assert gofunc.predict(with_names, aspects=["CC"]).table()["symbol"].str.startswith("fam").all()


def test_a_split_counts_by_symbol_and_takes_no_doubt_from_a_later_name(small):
    rows = [row(gene, 11) for gene in "ABC"] + [row("A", 5, date="20190101"), row("X1", 11, symbol="x")]
    rows += [row("X2", 5, symbol="x"), row("Y", 5, name="Inactive kinase")]
    old, whole = split(small.release(rows), date(2018, 1, 1))
    pair = [old.ids.get_loc("Y")], [small.ontology.position(go(11))]
    assert (Doubts(whole).bits(*pair) != 0, Doubts(old).bits(*pair) != 0) == (True, False)
    assert set(gofunc.predict(old, model="frequency", aspects=["MF"]).table()["gene"]) == {"Y"}


@pytest.fixture(scope="module")
def citing(planted, tmp_path_factory):
    """Two releases whose IEA rows cite domains: in the first each family has its own, and in the second each gene."""

    def release(domain_of):
        cited = [row(gene, 3900, "IEA", with_from=f"InterPro:IPR{domain_of(gene):0>6}") for gene in planted.old.ids]
        path = write_gaf(tmp_path_factory.mktemp("citing") / "citing.gaf", planted.rows + cited)
        return gofunc.load_annotations(path, planted.ontology)

    return release(lambda gene: gene[1:3]), release(lambda gene: gene[1:])


def test_cited_domains_count_as_domains_unless_the_choice_leaves_them_out(planted, citing):
    by_family, by_gene = citing
    drivers = gofunc.predict(by_family, aspects=["BP"], p=0).drivers
    assert drivers["domains"].max() > 0
    assert not drivers["cited"].any()
    assert ranked(by_family).equals(ranked(gofunc.Dataset.of(by_family, feature_sets=["interpro"])))
    assert not ranked(by_family, p=0).equals(ranked(by_gene, p=0))
    companions = Evidence(gofunc.Dataset.of(by_family), by_family).support("P000", planted.ontology.position(go(1000)))
    assert ("Domain", "InterPro:IPR000000") in companions.companions[["kind", "id"]].itertuples(index=False, name=None)

    for chosen in ([], ["blast"]):
        first, second = (gofunc.Dataset.of(one, features=planted.features, feature_sets=chosen) for one in citing)
        assert ranked(first, p=0).equals(ranked(second, p=0))
        assert "domains" not in gofunc.predict(first, aspects=["CC"]).drivers


def test_a_sweep_reuses_points_across_that_choice_only_for_models_that_ignore_it(planted, citing, home):
    grid = gofunc.Grid(models=["ranker", "frequency"], ps=[0], repeats=1, shared={"aspects": ["CC"]})
    for chosen in (None, []):
        gofunc.sweep(gofunc.Dataset.of(citing[0], feature_sets=chosen), planted.new, grid)
    assert len(list(home.glob("sweeps/*/*.json"))) == 3


def test_layered_and_other_species_take_cited_domains_only_if_they_are_not_left_out(citing):
    release = citing[0]
    assert len(ranked(release, model="layered"))
    with pytest.raises(gofunc.InputError, match="choose at least one"):
        ranked(gofunc.Dataset.of(release, feature_sets=[]), model="layered")
    human = replace(release, genes=release.genes.assign(taxon="9606", symbol="")).renamed("H" + release.ids)
    assert species_links(gofunc.Dataset.of(release, other_species=[human]))
    assert not species_links(gofunc.Dataset.of(release, other_species=[human], feature_sets=[]))


@pytest.mark.parametrize(("model", "chosen"), [("ranker", ["interpro"]), ("layered", ["interpro"]), ("knn", [])])
def test_the_page_starts_with_the_cited_domains_on_for_the_models_that_use_them(planted, open_page, model, chosen):
    load_files(ontologies=planted.obo, older=planted.old_path)
    page = open_page("Predict")
    page.selectbox(key="predict-model").select(model).run()
    assert next(pills for pills in page.pills if pills.label == "Feature sets").value == chosen
