import pytest
from builders import go, row

import gofunc
from gofunc.curation.relations import allowed_relations, default_relations, stated_relations, usual_relations

KINASE, ACTIN_BINDING, GROWTH, RIBOSOME, CHLOROPLAST = 11, 10, 5, 13, 14


def test_the_default_comes_first_among_those_that_fit(small):
    terms = small.ontology.positions(map(go, [KINASE, GROWTH, RIBOSOME, CHLOROPLAST]))
    allowed = [allowed_relations(small.ontology, term) for term in terms]
    assert default_relations(small.ontology, terms).tolist() == ["enables", "involved_in", "part_of", "located_in"]
    assert [relations[0] for relations in allowed] == default_relations(small.ontology, terms).tolist()
    assert list(map(len, allowed)) == [2, 7, 1, 3]


def gaf(version, qualifiers):
    terms = [KINASE, KINASE, CHLOROPLAST, CHLOROPLAST, GROWTH]
    return [
        f"!gaf-version: {version}",
        *(row("G1", term, qualifier=q) for term, q in zip(terms, qualifiers, strict=True)),
    ]


def gpad(version, starts):
    terms = [KINASE, KINASE, CHLOROPLAST, CHLOROPLAST, GROWTH]
    rest = "PMID:1\tECO:0000314\t\t\t20150101\tLAB\t\t"
    return [f"!gpad-version: {version}", *(f"{start}\t{go(t)}\t{rest}" for t, start in zip(terms, starts, strict=True))]


NAMED = ["contributes_to", "NOT|contributes_to", "colocalizes_with"]
IDS = ["\tRO:0002326", "NOT\tRO:0002326", "\tRO:0002325", "\tRO:0001025", "\tRO:0002331"]
FILES = [
    gaf("2.0", ["Contributes_to", "contributes_to|NOT", "colocalizes_with", "", ""]),
    gaf("2.1", [*NAMED, "", ""]),
    gaf("2.2", [*NAMED, "located_in", "involved_in"]),
    gpad("1.1", [f"UniProtKB\tG1\t{relation}" for relation in [*NAMED, "part_of", "involved_in"]]),
    gpad("2.0", [f"UniProtKB:G1\t{cells}" for cells in IDS]),
]


@pytest.mark.parametrize("lines", FILES, ids=lambda lines: lines[0])
def test_every_format_gives_the_same_relations(small, tmp_path, lines):
    (tmp_path / "rows.txt").write_text("\n".join(lines) + "\n")
    release = gofunc.load_annotations(tmp_path / "rows.txt", small.ontology)
    expected = ["contributes_to", "contributes_to", "colocalizes_with", "located_in", "involved_in"]
    assert stated_relations(release).tolist() == expected
    assert release.rows["negated"].tolist() == [False, True, False, False, False]
    assert not release.rows["qualifier"].str.contains("RO:").any()


SUBUNITS = [row(gene, RIBOSOME) for gene in ("G1", "S1", "S2")]
FREE = [row(f"F{number}", term) for number in range(5) for term in (KINASE, ACTIN_BINDING)]


@pytest.mark.parametrize(
    ("rows", "term", "expected"),
    [
        ([*SUBUNITS, row("S1", ACTIN_BINDING, qualifier="contributes_to")], ACTIN_BINDING, "contributes_to"),
        ([*SUBUNITS, row("S1", ACTIN_BINDING)], ACTIN_BINDING, "enables"),
        ([*SUBUNITS[1:], row("S1", ACTIN_BINDING, qualifier="contributes_to")], ACTIN_BINDING, "enables"),
        ([*SUBUNITS, row("S1", KINASE)], KINASE, "contributes_to"),
        ([*SUBUNITS, row("S1", KINASE), row("G1", 12)], KINASE, "enables"),
        (SUBUNITS, KINASE, "enables"),
        ([row("G1", 3824, qualifier="contributes_to")], KINASE, "contributes_to"),
        ([row("G1", 3824, qualifier="NOT|contributes_to")], KINASE, "enables"),
        ([row(gene, GROWTH, qualifier="acts_upstream_of") for gene in "AB"], GROWTH, "acts_upstream_of_or_within"),
        ([row("A", GROWTH, qualifier="acts_upstream_of"), row("B", GROWTH)], GROWTH, "involved_in"),
        ([row(gene, RIBOSOME, qualifier="colocalizes_with") for gene in "AB"], RIBOSOME, "part_of"),
    ],
)
def test_the_usual_relation_follows_the_release(small, rows, term, expected):
    release = small.release([row("G1", 7), *FREE, *rows])
    assert usual_relations(release, [release.ids.get_loc("G1")], small.ontology.positions([go(term)])) == [expected]


def test_a_gene_that_the_release_lacks_goes_by_its_term(small):
    release = small.release([*SUBUNITS, row("S1", KINASE)])
    assert usual_relations(release, [-1], small.ontology.positions([go(KINASE)])).tolist() == ["enables"]


def test_a_place_on_a_complex_is_not_a_complex(real):
    ontology = real.ontology("go-basic-2026-05")
    pore, its_cytoplasmic_side = ontology.positions(["GO:0005643", *ontology.named("cytoplasmic side of nuclear pore")])
    assert default_relations(ontology, [pore, its_cytoplasmic_side]).tolist() == ["part_of", "located_in"]
