from datetime import date

import pytest
from builders import go, row

import gofunc
from gofunc import InputError
from gofunc.data.releases import align, split
from gofunc.evaluation.changes import changes, swings, table_one

OLD = [row("A", 1), row("B", 5, "IEA"), row("C", 7), row("D", 2, "IEA"), row("Retired", 1)]
NEW = [row("A", 1), row("A", 14, date="20190101"), row("B", 5), row("C", 8150, "ND"), row("D", 3, "IEA")]


@pytest.mark.parametrize(
    ("older", "newer", "message"),
    [
        (NEW, OLD, "swapped"),
        (OLD, OLD[::-1], "identical"),
        (OLD, [row("X", 1, taxon="taxon:9606")], "two species"),
        (OLD, [row("X", 1)], r"different gene ids \(A against X\)"),
    ],
)
def test_misleading_pairs_are_named(small, older, newer, message):
    with pytest.raises(InputError, match=message):
        gofunc.validate(small.release(older), small.release(newer))


def two_releases(small, taxa, ids=("Tp53", "Pax6"), **newer_changes):
    older = [row(gene, 1, taxon=f"taxon:{taxa[0]}", symbol=gene) for gene in ids]
    newer = [row(gene, 5, taxon=f"taxon:{taxa[1]}", symbol=gene, **newer_changes) for gene in ids]
    return small.release(older), small.release(newer)


@pytest.mark.parametrize(
    ("taxa", "changes"),
    [
        ((10116, 10090), {}),
        ((1423, 5476), {}),
        ((10090, 999001), {"reference": "PMID:777"}),
        ((999001, 999002), {"db": "Other"}),
    ],
)
def test_two_organisms_that_share_their_symbols_are_no_pair_but_are_other_species(small, taxa, changes):
    one, other = two_releases(small, taxa, **changes)
    with pytest.raises(InputError, match="two species"):
        gofunc.validate(one, other)
    with pytest.raises(InputError, match="two species"):
        gofunc.Dataset.of(other, previous=one)
    assert gofunc.Dataset.of(one, other_species=[other]).others == (other,)


@pytest.mark.parametrize(
    ("taxa", "changes"),
    [
        ((4932, 559292), {"reference": "PMID:777"}),
        ((224308, 1423), {"reference": "PMID:777"}),
        ((999001, 999002), {"reference": "PMID:777", "ids": ("AN0001", "AN0002")}),
        ((999001, 999002), {}),
    ],
)
def test_one_organism_under_two_taxa_is_a_pair_and_no_other_species(small, taxa, changes):
    old, new = two_releases(small, taxa, **changes)
    assert align(old, new) == (old, new)
    with pytest.raises(InputError, match="same species"):
        gofunc.Dataset.of(old, other_species=[new])


def test_a_back_test_refuses_the_future_through_another_species(small):
    old, new = small.release(OLD), small.release(NEW)
    later = small.release([row("H", 14, taxon="taxon:9606", date="20180101")])
    with pytest.raises(InputError, match="see the future"):
        gofunc.validate(gofunc.Dataset.of(old, other_species=[later]), new)
    with pytest.raises(InputError, match="same species"):
        gofunc.Dataset.of(old, other_species=[new])
    with pytest.raises(InputError, match="swapped"):
        gofunc.Dataset.of(old, previous=new)


def test_changes_are_compared_after_unfolding(small):
    found = changes(small.release(OLD), small.release(NEW))
    assert set(found[["change", "gene", "term"]].itertuples(index=False, name=None)) == {
        ("Gained", "A", go(14)), ("Upgraded", "B", go(5)), ("Lost", "C", go(7)), ("Refined", "D", go(3)),
    }  # fmt: skip


def test_table_one_counts_the_planted_growth(planted):
    counts = table_one(planted.old, planted.new).loc["Biological process"]
    assert counts[["Genes", "Terms", "In the newer", "Change"]].tolist() == [216, 150, 216 * 12 + 1, 24 * 2 + 1]


def test_a_split_keeps_only_earlier_rows(small):
    release = small.release([row("A", 1), row("B", 5, date="20170101"), row("C", 5, date="")])
    older, newer = split(release, date(2017, 1, 1))
    assert (list(older.ids), len(newer)) == (["A"], 3)
    with pytest.raises(InputError, match="within 2015-01-01 to 2017-01-01"):
        split(release, date(2001, 1, 1))


def test_yeast_joins_across_id_spaces_through_a_gpi(real):
    old, new = real.releases("go-2019-01", "yeast-sgd-2017-09", "yeast-2020-03")
    with pytest.raises(InputError, match="different gene ids"):
        align(old, new)
    links = gofunc.load_links(real.data / "features" / "yeast-2019.gpi.gz")
    assert len(old.ids.intersection(align(old, new, links, keep="old")[1].ids)) > 5800
    assert gofunc.validate(old, new, links=links, model="svd", aspects=["MF"]).counts()["MF"]["confirmed"] > 3


def test_chickens_curated_growth_is_one_pipelines(real):
    assert "curated growth is one pipeline's: phylogenetic rows from GO_Central" in swings(changes(*real.chicken()))[0]


def test_cow_back_tests_on_a_split(real):
    pair = split(real.releases("go-2019-01", "cow-2018-02")[0], date(2014, 1, 1))
    assert gofunc.validate(*pair, model="knn", protocol="paper", aspects=["CC"]).counts()["CC"]["confirmed"] > 50
