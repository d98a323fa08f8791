from datetime import date

import pytest
from builders import go, stanza, write_obo
from hypothesis import given
from hypothesis import strategies as st

import gofunc
from gofunc.data.reading.ontology import read_ontology
from gofunc.formats.obo import release_date
from gofunc.workspace import loading


def test_unfolds_over_is_a_and_part_of_inside_one_aspect(small):
    assert small.ontology.ancestors(go(4)) == {go(n) for n in (4, 3, 2, 1, 8150)}
    assert small.ontology.ancestors(go(11)) == {go(n) for n in (11, 3824, 3674)}


def test_follows_merges_and_single_replacements(small):
    assert small.ontology.label(go(101)) == "transport (GO:0000001)"
    assert small.ontology.label(go(8)) == "growth (GO:0000005)"
    assert go(9) not in small.ontology
    assert small.ontology.terms.loc[go(2), "definition"] == 'Moves "ions".'


def test_second_load_comes_from_the_cache_and_survives_damage_to_it(small, home, monkeypatch):
    first = gofunc.load_ontology(small.obo)
    with monkeypatch.context() as patch:
        patch.setattr(loading, "read_ontology", None)
        again = gofunc.load_ontology(small.obo)
    assert again.terms.equals(first.terms)
    assert (again.closure != first.closure).nnz == 0
    next((home / "cache").iterdir()).write_bytes(b"damaged")
    assert len(gofunc.load_ontology(small.obo)) == len(first)


def test_an_import_is_never_fetched(tmp_path):
    path = tmp_path / "go.obo"
    path.write_text("format-version: 1.2\nimport: missing-file.obo\n\n" + stanza(1, "root"))
    assert len(read_ontology(path)) == 1


@pytest.mark.parametrize(
    ("stanzas", "message"),
    [
        ([stanza(1, "a", "BP", [2]), stanza(2, "b", "BP", [1])], "cycle"),
        ([stanza(1, "a", "BP", [2])], "truncated"),
        ([stanza(1, "a", "BP", (), "relationship: part_of GO:0000002")], "truncated"),
        ([], "no terms"),
        ([stanza(n, "t", "BP", [n - 1] * (n > 1)) for n in range(1, 200)], "deeper than the limit"),
    ],
)
def test_refuses_a_broken_graph(tmp_path, stanzas, message):
    with pytest.raises(gofunc.InputError, match=rf"go\.obo.*{message}"):
        read_ontology(write_obo(tmp_path / "go.obo", stanzas))


@given(st.lists(st.tuples(st.integers(0, 99), st.integers(0, 99)), min_size=1, max_size=15), st.randoms())
def test_any_graph_in_any_order_unfolds_as_a_plain_walk_does(small, links, random):
    stanzas, above = [stanza(0, "root")], {0: {0}}
    for term, (parent, whole) in enumerate(links, 1):
        stanzas.append(stanza(term, "t", "BP", [parent % term], f"relationship: part_of {go(whole % term)}"))
        above[term] = {term} | above[parent % term] | above[whole % term]
    random.shuffle(stanzas)
    ontology = read_ontology(write_obo(small.folder / "random.obo", stanzas))
    assert {term: ontology.ancestors(go(term)) for term in above} == {t: set(map(go, a)) for t, a in above.items()}


@pytest.mark.parametrize(
    ("header", "version", "day"),
    [
        ("data-version: releases/2014-10-27\ndate: 24:10:2014 12:49", "2014-10-27", date(2014, 10, 27)),
        ("date: 25:07:2013 15:20\ndata-version: 2013-07-26", "2013-07-26", date(2013, 7, 26)),
        ("data-version: http://x.org/2026-01-23/go.owl", "http://x.org/2026-01-23/go.owl", date(2026, 1, 23)),
        ("data-version: 1.1.2476\ndate: 04:01:2012 11:50", "2012-01-04", date(2012, 1, 4)),
        ("date: 27:10:2014 12:00", "2014-10-27", date(2014, 10, 27)),
        ("data-version: 1.1.2476", "1.1.2476", None),
        ("data-version: 2014-13-45", "2014-13-45", None),
        ("remark: undated", "", None),
    ],
)
def test_the_header_dates_a_release(tmp_path, header, version, day):
    path = tmp_path / "go.obo"
    path.write_text(f"format-version: 1.2\n{header}\n\n" + stanza(1, "root", "BP", (), "date: 01:01:2001 10:00"))
    ontology = read_ontology(path)
    assert ontology.version == version
    assert ontology.date == release_date(path) == day


def test_every_real_ontology_is_dated_in_the_month_of_its_name(real):
    for path in (real.data / "ontology").iterdir():
        assert f"-{release_date(path):%Y-%m}.obo" in path.name


def test_every_real_ontology_loads(real):
    for path in (real.data / "ontology").iterdir():
        ontology = gofunc.load_ontology(path)
        assert ontology.label("GO:0005739") == "mitochondrion (GO:0005739)"
        assert ontology.date == release_date(path)
