"""The taxon constraints that come with gofunc."""

from dataclasses import replace

import pytest
from builders import go, row, run_cli, stanza, write_gaf, write_obo

import gofunc
from gofunc import example
from gofunc.curation.vetting import Vetting
from gofunc.formats.organisms import ORGANISMS, species_name
from gofunc.formats.taxa import SHIPPED, Constraint, Membership, TaxonRules, completed, shipped_rules
from gofunc.ranking.blocks import wrong_taxon
from scripts import make_taxon_tables

LACTATION, CHLOROPLAST, FUNGAL_WALL = "GO:0007595", "GO:0009507", "GO:0009277"


def denied(rules, taxon):
    ontology = example.ontology()
    wrong = wrong_taxon(ontology, rules, taxon)
    return None if wrong is None else wrong[ontology.positions([LACTATION, CHLOROPLAST, FUNGAL_WALL])].tolist()


def test_the_copy_is_what_its_script_makes(real, tmp_path):
    make_taxon_tables.main(real.data / "rules", tmp_path)
    for name in ("constraints.tsv", "taxa.tsv"):
        assert (tmp_path / name).read_text() == (SHIPPED / name).read_text()


def test_it_places_and_names_every_organism_that_we_download():
    rules = shipped_rules()
    assert all("1" in rules.lineage_of(taxon) for taxon, _ in rules.lineage if not taxon.startswith("union"))
    for organism in ORGANISMS.values():
        for taxon in map(str, (organism.taxon, *organism.other_taxa)):
            assert denied(rules, taxon) is not None and "taxon" not in species_name(taxon)
    assert denied(rules, "9606") == [False, True, True]
    assert denied(rules, "3702") == [True, False, True]
    assert denied(rules, "559292") == [True, True, False]


def test_it_stands_in_for_the_half_that_a_user_does_not_give():
    constraints = TaxonRules(frozenset([Constraint(CHLOROPLAST, "never", "7742")]))
    assert denied(completed(constraints), "7955") == [False, True, False]
    lineages = TaxonRules(lineage=frozenset([Membership("900001", "7955"), Membership("900002", "900003")]))
    assert denied(completed(lineages), "900001") == [True, True, True]
    assert denied(completed(lineages), "900002") is None


@pytest.fixture
def milk(tmp_path):
    """Files from which a fish would be offered lactation."""
    obo = write_obo(tmp_path / "go.obo", [stanza(1, "root"), stanza(2, "a", "BP", [1]), stanza(7595, "b", "BP", [1])])
    rows = [row(gene, term) for gene in "ABC" for term in (2, 7595)]
    return obo, write_gaf(tmp_path / "fish.gaf", [*rows, row("D", 2)])


def test_taxa_are_checked_by_default_in_python_and_commands_but_not_under_paper(milk, home):
    obo, gaf = milk
    release = gofunc.load_annotations(gaf, gofunc.load_ontology(obo))

    def offered(**choices):
        return LACTATION in set(gofunc.predict(release, model="frequency", aspects=["BP"], **choices).table()["term"])

    assert [offered(), offered(taxon_rules=TaxonRules()), offered(protocol="paper")] == [False, True, True]
    command = ["predict", gaf, "--ontology", obo, "--model", "frequency", "--aspect", "BP", "--out", "-"]
    assert [LACTATION in run_cli(*command, *more)[1] for more in ([], ["--protocol", "paper"])] == [False, True]


def test_a_taxon_that_it_cannot_place_is_said_to_be_unchecked(small):
    release = small.release([row("A", 1, taxon="taxon:999999999")])
    assert Vetting(small.ontology, shipped_rules(), release=release).not_checked[0] == (
        "Taxon constraints (rule 13): not checked without the lineage of taxon 999999999"
    )


def test_a_jobs_key_follows_the_taxon_rules_and_not_the_files_that_only_check_decisions(milk, tmp_path):
    obo, gaf = milk
    (table := tmp_path / "never_in_taxon.tsv").write_text(f"term\tname\ttaxon\n{go(2)}\ta\tNCBITaxon:7742\n")
    inputs = gofunc.Inputs(ontologies=obo, older=gaf)
    variants = [inputs, replace(inputs, go_tables=[table], later=gaf), replace(inputs, taxon_rules=[table])]
    plain, with_tables, with_rules = (gofunc.DiscoverJob(inputs=one).key() for one in variants)
    assert plain == with_tables != with_rules
