"""Proteins, RNAs and complexes are kept apart, in a release that is half RNAs and complexes, as GO's human file is."""

from dataclasses import replace

import pytest
from builders import go, row, write_gaf

import gofunc
from gofunc.curation.evidence import Evidence
from gofunc.data.product_kinds import ProductKind, product_kinds
from gofunc.models.registry import MODELS

RNA_TERMS = (1006, 1007, 3001)
COMPLEX_TERMS = (1012, 1013, 3002)
"""Each is also a term of one family of proteins. Every kind cites the same paper, and has the same name."""


def other_kinds(rnas, complexes):
    """The first of each kind lacks its kind's first term. The RNAs' terms are shared out among seven groups."""
    rows = []
    for number in range(rnas):
        terms = RNA_TERMS[number == 0 :] if number < 6 else [1100 + number % 7]
        rows += [row(f"URS{number:010X}_7955", term, db="RNAcentral", type="miRNA") for term in terms]
    for number in range(complexes):
        terms = COMPLEX_TERMS[number == 0 :] if number < 6 else [1110]
        rows += [row(f"CPX-{number}", term, db="ComplexPortal", type="protein_complex") for term in terms]
    return rows


@pytest.fixture(scope="module")
def mixed(planted, tmp_path_factory):
    path = write_gaf(tmp_path_factory.mktemp("mixed") / "mixed.gaf", planted.rows + other_kinds(180, 36))
    return gofunc.Dataset.of(gofunc.load_annotations(path, planted.ontology), features=planted.features)


def scores(ranking):
    table = ranking.table(evidence=False)
    return dict(zip(zip(table["gene"], table["term"], strict=True), table["score"], strict=True))


def test_the_kind_comes_from_column_12_or_else_the_id(small):
    cells = {"A": "protein", "B": "gene", "C": "tRNA", "D": "complex", "E": "lnc_RNA", "F": "mRNA"}
    cells |= {"CPX-1": "", "URS000075A3E3_9606": ""}
    release = small.release([row(gene, 5, type=stated, db="LAB") for gene, stated in cells.items()])
    kinds = {gene: ProductKind(kind).name for gene, kind in zip(release.ids, product_kinds(release), strict=True)}
    assert [kinds[gene] for gene in cells] == [
        "PROTEIN",
        "PROTEIN",
        "RNA",
        "COMPLEX",
        "RNA",
        "PROTEIN",
        "COMPLEX",
        "RNA",
    ]


@pytest.mark.parametrize("model", sorted(MODELS))
def test_proteins_score_as_if_alone_and_the_others_get_only_their_own_terms(planted, mixed, model):
    options = {"min_genes": 3} if model == "pogo" else {}
    choices = {"model": model, "aspects": ["BP"], "max_share": 1, "options": options}
    alone, together = (scores(gofunc.predict(data, **choices)) for data in (planted.dataset(), mixed))
    assert alone
    assert {pair: score for pair, score in together.items() if pair[0].startswith("P")} == alone
    for start in ("URS", "CPX"):
        used = set().union(*(mixed.annotations.terms_of(gene) for gene in mixed.ids if gene.startswith(start)))
        assert {term for gene, term in together if gene.startswith(start)} <= used


def test_each_kind_learns_from_its_own_and_says_why(mixed):
    ranking = gofunc.predict(mixed, aspects=["BP"], max_share=1)
    best = ranking.table().query("term in [@go(1006), @go(1012)]").drop_duplicates("gene").set_index("gene")["term"]
    assert (best["URS0000000000_7955"], best["CPX-0"]) == (go(1006), go(1012))
    assert ranking.drivers["terms"][ranking.pairs["gene"] == mixed.ids.get_loc("CPX-0")].max() > 0
    witnesses = Evidence(mixed, mixed.annotations).support("CPX-0", mixed.ontology.position(go(1012))).witnesses
    assert set(witnesses["gene"].str[:3]) == {"CPX"}


def test_each_kind_has_its_own_cap_within_that_of_the_whole_release(small):
    proteins = [row(f"P{n}", 5) for n in range(100)] + [row(f"P{n}", 7) for n in range(12)]
    proteins += [row(f"P{n}", 1) for n in range(10)] + [row("P0", 3), row("P1", 3), row("P2", 3)]
    rnas = [row(f"R{n}", 5, type="ncRNA") for n in range(900)] + [row(f"R{n}", 1, type="ncRNA") for n in range(15)]
    rnas += [row(f"R{n}", 7, type="ncRNA") for n in range(8)]
    table = gofunc.predict(small.release(proteins + rnas), model="frequency").table(evidence=False)
    offered = table.groupby(table["gene"].str[0])["term"].agg(set)
    # The caps are 10 for proteins, 18 for RNAs and 20 for both. go(1) is within the first two, but 25 entries have it.
    assert offered.to_dict() == {"P": {go(2), go(3)}, "R": {go(7)}}


def test_another_species_votes_only_within_a_kind(planted, mixed):
    genes = planted.old.genes.assign(taxon="9606", type="ncRNA")
    rnas_with_our_symbols = replace(planted.new, genes=genes).renamed("H" + planted.old.ids)
    with_them = gofunc.Dataset.of(planted.old, other_species=[rnas_with_our_symbols])
    assert scores(gofunc.predict(with_them, aspects=["BP"])) == scores(gofunc.predict(planted.old, aspects=["BP"]))


@pytest.mark.parametrize("model", ["ranker", "layered"])
def test_cross_validation_gives_a_complex_no_protein_term(mixed, model):
    table = gofunc.crossval(mixed, model=model, aspects=["CC"], folds=2).table()
    assert set(table.loc[table["gene"].str.startswith("CPX"), "term"]) == {go(3002), go(3901), go(3999)}
