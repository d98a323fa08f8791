"""Each of GO's rules, broken on purpose and kept, before us and before GO's own checker."""

from dataclasses import asdict, replace

import pandas as pd
import pytest
from builders import go, load_files, row, stanza, write_gaf, write_obo
from go_metadata import Ontobio, write_tables

import gofunc
from gofunc import example
from gofunc.common.errors import InputError
from gofunc.curation import checks
from gofunc.curation.checks.codes import usage_of
from gofunc.curation.decisions import decide
from gofunc.curation.entries import Decision
from gofunc.curation.export import WRITERS, StandIns, Submission
from gofunc.curation.relations import default_relations
from gofunc.curation.standing import described
from gofunc.curation.vetting import Vetting
from gofunc.formats.go_tables import GoTables, read_go_table
from gofunc.formats.taxa import shipped_rules
from gofunc.workspace.exporting import ProjectDecisions
from gofunc.workspace.loaded import load
from gofunc.workspace.proposing import evidence_for
from gofunc.workspace.vetting import vetting_for

pytestmark = pytest.mark.filterwarnings("ignore:::ontobio", "ignore::DeprecationWarning")

GENE = "UniProtKB:P12345"
OTHER = "UniProtKB:Q54321"
USUAL = Decision(
    gene="P12345", term=go(3), decision="accept", curator="one", db="UniProtKB", symbol="abc1", type="protein",
    taxon="7955", evidence="RCA", reference="PMID:1",
)  # fmt: skip
DIMER, LACTATION = go(42803), go(7595)
BOTH = [
    (1, {"reference": "my notebook"}),
    (1, {"with_from": "P12345"}),
    (1, {"evidence": "XYZ"}),
    (1, {"evidence": "IMP", "reference": ""}),
    (1, {"gene": "P12 345"}),
    (2, {"term": go(5515), "decision": "not", "evidence": "IPI", "with_from": OTHER}),
    (5, {"term": go(5515)}),
    (5, {"term": go(5488), "evidence": "ISS", "with_from": OTHER}),
    (6, {"term": go(14), "evidence": "IEP"}),
    (6, {"term": go(11), "evidence": "HEP"}),
    (7, {"term": go(11), "evidence": "IPI", "with_from": OTHER}),
    (8, {"term": go(6)}),
    (11, {"term": go(8150)}),
    (16, {"evidence": "IC"}),
    (16, {"evidence": "IC", "with_from": OTHER}),
    (16, {"evidence": "IC", "with_from": go(3)}),
    (17, {"evidence": "IDA", "with_from": OTHER}),
    (18, {"evidence": "IPI"}),
    (20, {"term": go(9)}),
    (20, {"evidence": "IC", "with_from": go(9)}),
    (22, {"reference": "PMID:666"}),
    (22, {"evidence": "IDA", "reference": "ZFIN:ZDB-PUB-1|PMID:667"}),
    (27, {"with_from": "Nowhere:1"}),
    (27, {"with_from": "uniprotkb:Q54321"}),
    (27, {"with_from": "UniProtKB:tp53"}),
    (27, {"db": "MyLab"}),
    (30, {"evidence": "ISS", "with_from": OTHER, "reference": "GO_REF:0000037"}),
    (30, {"evidence": "ISM", "reference": "GO_REF:0000030"}),
    (39, {"term": go(13), "type": "protein_complex"}),
    (39, {"term": go(32991), "db": "ComplexPortal", "gene": "CPX-1"}),
    (46, {"term": DIMER, "evidence": "IPI", "with_from": OTHER}),
    (46, {"term": go(16)}),
    (50, {"evidence": "ISO", "with_from": GENE}),
    (61, {"relation": "enables"}),
    (61, {"term": go(13), "relation": "is_active_in"}),
    (63, {"evidence": "ISS"}),
    (63, {"evidence": "ISA"}),
    (65, {"term": go(15)}),
]
"""The breaches that ontobio finds too."""
OURS_ALONE = [
    (1, {"decision": "not", "evidence": "", "reference": ""}),
    (1, {"decision": "not", "evidence": "ISS", "with_from": OTHER, "reference": ""}),
    (13, {"term": LACTATION}),
    (30, {"evidence": "ISS", "with_from": OTHER, "reference": "GO_REF:0009999"}),
    (43, {"reference": "GO_REF:0000024"}),
    (43, {"reference": "GO_REF:0000123"}),
    (43, {"reference": "PMID:1|GO_REF:0000024"}),
    (43, {"evidence": "IMP", "reference": "GO_REF:0000052"}),
    (43, {"evidence": "IMP", "reference": "ZFIN:ZDB-PUB-1"}),
    *((43, {"evidence": code}) for code in ("IGI", "HGI")),
    *((43, {"evidence": code, "with_from": OTHER}) for code in ("EXP", "IEP", "HTP", "HDA", "HEP", "TAS", "NAS")),
    (43, {"decision": "not", "evidence": "IKR", "reference": "GO_REF:0000047"}),
    *((43, {"evidence": code, "with_from": go(5)}) for code in ("ISS", "ISO", "ISA", "IPI", "IGI", "HGI")),
    *((43, {"evidence": "IGI", "with_from": f"{OTHER}|{one}"}) for one in ("PMID:5", "GO_REF:0000024")),
    *((50, {"evidence": "ISS", "with_from": one}) for one in (f"{GENE}-2", f"{GENE}:PRO_01", "UniProt:P12345")),
]
"""ontobio leaves taxa to a reasoner, and reads neither the table of codes nor whether a GO_REF exists."""
GOOD = [
    {},
    {"reference": "DOI:10.1000/a(1),b"},
    {"term": go(8)},
    {"term": go(7), "relation": "acts_upstream_of_or_within"},
    {"term": go(11), "relation": "contributes_to"},
    {"term": go(13)},
    {"term": go(17), "relation": "is_active_in"},
    {"term": go(17), "evidence": "IDA", "reference": "GO_REF:0000052"},
    {"term": go(5515), "evidence": "IPI", "with_from": OTHER},
    {"term": DIMER, "evidence": "IPI", "with_from": GENE},
    {"term": LACTATION, "decision": "not", "evidence": "IMP"},
    {"term": LACTATION, "taxon": "9606"},
    {"evidence": "ISS", "with_from": f"{OTHER} | MGI:MGI:97490", "reference": "GO_REF:0000024"},
    {"evidence": "ISO", "with_from": OTHER, "reference": "PMID:1|GO_REF:0000024"},
    {"evidence": "IC", "with_from": go(101), "reference": "GO_REF:0000036"},
    {"evidence": "IMP", "reference": "PMID:1|PMID:2"},
    {"evidence": "IMP", "reference": "ZFIN:ZDB-PUB-1|PMID:2", "with_from": "ZFIN:ZDB-GENO-1"},
    {"term": go(11), "decision": "not", "evidence": "IKR"},
    {"term": go(11), "decision": "not", "evidence": "IKR", "reference": "GO_REF:0000047", "with_from": OTHER},
    {"db": "UniProt"},
    {"db": "ZFIN", "gene": "ZDB-GENE-1", "type": "lnc_RNA"},
    *({"evidence": code, "with_from": OTHER} for code in ("IPI", "IGI", "HGI", "HMP", "ISA", "ISM")),
    *({"evidence": code} for code in ("EXP", "IDA", "IEP", "HTP", "HDA", "HEP", "HMP", "TAS", "NAS")),
]


@pytest.fixture(scope="module")
def obo(small, tmp_path_factory):
    more = [
        stanza(15, "doomed", "BP", [8150], "subset: gocheck_obsoletion_candidate"),
        stanza(42803, "protein homodimerization activity", "MF", [5515]),
        stanza(16, "a kind of homodimerization", "MF", [42803]),
        stanza(110165, "cellular anatomical structure", "CC", [5575]),
        stanza(17, "nucleus", "CC", [110165]),
        stanza(7595, "lactation", "BP", [8150]),
    ]
    path = tmp_path_factory.mktemp("rules") / "go.obo"
    path.write_text(small.obo.read_text().replace("[Typedef]", "".join(more) + "[Typedef]"))
    return path


@pytest.fixture(scope="module")
def tables(obo, real):
    real_ones = [real.data / "rules" / name for name in ("gorefs.yaml.gz", "eco-usage-constraints.yaml.gz")]
    return sum(map(read_go_table, [*write_tables(obo.parent), *real_ones]), GoTables())


@pytest.fixture(scope="module")
def vetting(obo):
    """With the small tables, apart from those that would narrow what the cases may cite."""
    small_ones = sum(map(read_go_table, write_tables(obo.parent)), GoTables())
    listed = {f"GO_REF:{number:07}": small_ones.go_refs["GO_REF:0000024"] for number in (36, 47, 123)}
    tables = replace(small_ones, usage=None, go_refs=small_ones.go_refs | listed)
    return Vetting(gofunc.load_ontology(obo), shipped_rules(), tables=tables)


def submitted(vetting, *decisions, reference=""):
    table = pd.DataFrame([asdict(decision) | {"at": "2026-01-01T00"} for decision in decisions])
    return Submission.of(described(table, vetting.ontology), vetting, StandIns(reference=reference))


def unchecked_file(decision, ontology, kind):
    """What the export would write if it checked nothing."""
    term = max(ontology.positions([decision.term])[0], 0)
    cells = asdict(decision) | {"aspect": ontology.aspect[term], "day": "2026-01-01"}
    cells["relation"] = decision.relation or default_relations(ontology, [term])[0]
    return WRITERS[kind](pd.DataFrame([cells | {"negated": decision.decision == "not"}]), "ZFIN")


def test_every_rule_has_a_planted_breach(vetting, monkeypatch):
    never_broken = []
    for rule in list(checks.RULES):
        monkeypatch.setattr(checks, "RULES", [rule])
        cases = [changes for number, changes in [*BOTH, *OURS_ALONE, (1, {"db": ""})] if number == rule.number]
        if rule.number and not any(vetting.faults(replace(USUAL, **changes), final=True) for changes in cases):
            never_broken.append(rule.check.__name__)
    assert never_broken == []


@pytest.mark.parametrize(("number", "changes"), BOTH + OURS_ALONE, ids=str)
def test_a_breach_is_stopped_alike_on_deciding_and_on_export(vetting, number, changes):
    decision = replace(USUAL, **changes)
    faults = vetting.faults(decision)
    assert faults[0].endswith(f"(rule {number})")
    submission = submitted(vetting, decision, reference="PMID:99")
    assert submission.fit.empty and submission.held_back["fault"].tolist() == ["; ".join(faults)]
    assert vetting.faults(replace(decision, decision="reject")) == []


@pytest.mark.parametrize("changes", GOOD, ids=str)
def test_a_good_row_passes(vetting, changes):
    assert vetting.faults(replace(USUAL, **changes), final=True) == []


def test_ontobio_stops_those_breaches_under_the_same_numbers(real, obo, vetting):
    checker = Ontobio(real.data / "rules", obo)
    for number, changes in BOTH:
        _, messages = checker.check(unchecked_file(replace(USUAL, **changes), vetting.ontology, "gaf"), "gaf")
        # It files a malformed column under rule 1 or 27, by where in its parser that is noticed.
        assert {message["rule"] for message in messages} & ({1, 27} if number == 1 else {number}), (changes, messages)


@pytest.mark.parametrize("kind", ["gaf", "gpad"])
def test_ontobio_passes_the_good_rows(real, obo, tables, kind):
    vetting = Vetting(gofunc.load_ontology(obo), shipped_rules(), tables=tables)
    checker = Ontobio(real.data / "rules", obo)
    for changes in GOOD:
        kept, messages = checker.check(
            submitted(vetting, replace(USUAL, **changes)).file(kind, assigned_by="ZFIN"), kind
        )
        assert kept >= 1 and messages == [], changes


def test_the_examples_top_200_with_the_proposed_evidence_pass_ontobio(real, tables):
    job = gofunc.DiscoverJob(inputs=example.INPUTS)
    ranking = job.run()
    release = ranking.annotations
    top = ranking.table().head(200)
    genes, terms = release.ids.get_indexer(top["gene"]), release.ontology.positions(top["term"])
    proposals = evidence_for(job).proposer.propose(genes, terms).drop(columns="basis").to_dict("records")
    decisions = [
        replace(decide(release, gene, term, "accept", curator="one"), **proposal)
        for gene, term, proposal in zip(genes, top["term"], proposals, strict=True)
    ]
    others = job.loaded.other_species
    vetting = Vetting(release.ontology, shipped_rules(), tables=tables, release=release, other_species=lambda: others)
    assert [fault for decision in decisions for fault in vetting.faults(decision)] == []
    submission = submitted(vetting, *decisions, reference="PMID:99")
    assert not submission.fit["caution"].str.contains("The row says").any()
    assert {"ISS", "RCA"} <= set(submission.fit["evidence"])
    checker = Ontobio(real.data / "rules", job.loaded.ontology_path)
    for kind in WRITERS:
        assert checker.check(submission.file(kind, assigned_by="ZFIN"), kind) == (200, [])


def test_our_table_of_codes_is_gos_without_its_obsolete_references(tables):
    for code in checks.EVIDENCE:
        theirs = usage_of(code, tables)
        live = tuple(one for one in theirs.go_refs if not tables.go_refs[one].is_obsolete)
        assert usage_of(code, GoTables()) == theirs._replace(go_refs=live), code


def test_a_loaded_table_of_codes_takes_the_place_of_ours(vetting, tmp_path):
    newer = Vetting(vetting.ontology, shipped_rules(), tables=read_go_table(write_tables(tmp_path)[1]))
    decision = replace(USUAL, evidence="IMP", reference="GO_REF:0000024")
    assert vetting.faults(decision) == ["IMP cannot cite GO_REF:0000024, so give a PMID (rule 43)"]
    assert newer.faults(decision) == ["IMP needs the other gene in with/from (rule 43)"]


def test_without_tables_what_we_restate_is_still_checked(vetting):
    bare = Vetting(vetting.ontology, shipped_rules())
    similar = replace(USUAL, evidence="ISS", with_from="Nowhere:1")
    assert "rule 30" in bare.faults(replace(similar, reference="GO_REF:0000037"))[0]
    assert "rule 43" in bare.faults(replace(similar, reference="GO_REF:0009999"))[0]
    assert bare.faults(replace(similar, reference="PMID:666")) == []
    assert len(bare.not_checked) == 3 and vetting.not_checked == []


@pytest.mark.parametrize("cited", ["UniProt:P12345", "Swiss-Prot:P12345-2"])
def test_the_gene_under_an_old_prefix_is_known_without_tables(vetting, cited):
    bare = Vetting(vetting.ontology, shipped_rules())
    assert bare.faults(replace(USUAL, evidence="ISS", with_from=cited))[0].endswith("(rule 50)")


def test_ikr_is_only_for_a_not(vetting):
    assert vetting.faults(replace(USUAL, evidence="IKR"))[0].startswith("IKR says that the gene has lost")


@pytest.mark.parametrize(("term", "old", "new"), [(13, "located_in", "part_of"), (17, "part_of", "located_in")])
def test_a_components_default_relation_follows_the_ontology(vetting, tmp_path, term, old, new):
    decision = replace(USUAL, term=go(term), relation=old)
    assert vetting.faults(decision)[0].endswith("(rule 61)")
    assert submitted(vetting, decision).fit["relation"].tolist() == [new]
    stanzas = [stanza(5575, "root", "CC"), stanza(32991, "complex", "CC", [5575])]
    stanzas += [stanza(13, "a place then", "CC", [5575]), stanza(17, "a complex then", "CC", [32991])]
    older = gofunc.load_ontology(write_obo(tmp_path / "older.obo", stanzas))
    assert Vetting(vetting.ontology, shipped_rules(), older_ontologies=[older]).faults(decision) == []


def test_a_default_relation_follows_a_replaced_term(vetting):
    assert submitted(vetting, replace(USUAL, term=go(101), relation="enables")).fit["relation"].tolist() == [
        "involved_in"
    ]


def test_another_id_of_the_gene_is_the_gene_itself(small, tmp_path):
    (tmp_path / "ids.tsv").write_text("P12345\tZDB-GENE-1-2\n")
    release, links = small.release([row("P12345", 5)]), gofunc.load_links(tmp_path / "ids.tsv")
    faults = Vetting(small.ontology, shipped_rules(), release=release, links=links).faults
    assert faults(replace(USUAL, evidence="ISS", with_from="ZFIN:ZDB-GENE-1-2"))[0].endswith("(rule 50)")
    assert faults(replace(USUAL, evidence="ISS", with_from="ZFIN:ZDB-GENE-1-3")) == []


@pytest.mark.parametrize(
    ("held_by", "code", "is_fit"),
    [("IBA", "IDA", True), ("TAS", "HMP", True), ("IBA", "TAS", False), ("IBA", "RCA", False), ("IMP", "IDA", False)],
)
def test_only_a_first_experiment_adds_to_a_curated_pair(small, held_by, code, is_fit):
    vetting = Vetting(small.ontology, shipped_rules(), release=small.release([row("P12345", 3, held_by)]))
    decision = replace(USUAL, term=go(2), evidence=code)
    assert (vetting.faults(decision) == []) == is_fit
    assert len(submitted(vetting, decision).fit) == is_fit


@pytest.mark.parametrize(
    ("cited", "is_fit"),
    [("UniProtKB:B", False), ("UniProt:H1-2", False), ("UniProtKB:H2", True), ("UniProtKB:H3", True)],
)
def test_a_not_cannot_rest_on_likeness_to_a_gene_with_the_term(small, home, tmp_path, cited, is_fit):
    ours = write_gaf(tmp_path / "ours.gaf", [row("A", 5), row("B", 3)])
    stated = [("H1", "IDA", ""), ("H2", "IEA", ""), ("H2", "IDA", "NOT")]
    lines = [row(gene, 2, code, qualifier=qualifier, taxon="taxon:9606") for gene, code, qualifier in stated]
    project = load_files(ontologies=small.obo, older=ours, other_species=write_gaf(tmp_path / "theirs.gaf", lines))
    loaded = load(project.inputs())
    denial = replace(USUAL, gene="A", term=go(2), decision="not", evidence="ISS", with_from=cited)
    assert (vetting_for(loaded.latest, loaded, project.inputs()).faults(denial) == []) == is_fit
    project.decisions.record([denial])
    assert len(ProjectDecisions.of(project).submission(StandIns()).fit) == is_fit


@pytest.mark.parametrize(
    ("theirs", "relation", "is_cautioned"),
    [
        ([("IDA", "contributes_to"), ("IBA", "enables")], "enables", True),
        ([("IDA", "contributes_to")], "", True),
        ([("IDA", "contributes_to")], "contributes_to", False),
        ([("IDA", "contributes_to"), ("IMP", "enables")], "enables", False),
    ],
)
def test_a_relation_stronger_than_its_sources_is_a_caution(small, theirs, relation, is_cautioned):
    other = small.release([row("Q54321", 11, code, qualifier=qualifier) for code, qualifier in theirs])
    vetting = Vetting(small.ontology, shipped_rules(), other_species=lambda: [other])
    decision = replace(USUAL, term=go(11), evidence="ISS", with_from=OTHER, relation=relation)
    caution = f"The row says enables, but {OTHER} only contributes to this function"
    assert submitted(vetting, decision).fit["caution"].tolist() == [caution * is_cautioned]


@pytest.mark.parametrize(
    ("code", "caution"), [("IEA", f"IC cites {go(5)}, which the gene has only by IEA"), ("IMP", "")]
)
def test_ic_from_an_electronic_term_is_a_caution(small, code, caution):
    vetting = Vetting(small.ontology, shipped_rules(), release=small.release([row("P12345", 5, code)]))
    assert submitted(vetting, replace(USUAL, evidence="IC", with_from=go(5))).fit["caution"].tolist() == [caution]


def test_what_the_export_can_supply_is_no_fault_until_then(vetting):
    for changes in ({"reference": ""}, {"db": ""}, {"taxon": ""}):
        decision = replace(USUAL, **changes)
        assert vetting.faults(decision) == [] and len(vetting.faults(decision, final=True)) == 1


def test_a_confirmed_pair_may_be_practised_on_in_a_back_test_only(small, home, tmp_path):
    old = write_gaf(tmp_path / "old.gaf", [row("A", 1), row("B", 5), row("B", 2, qualifier="NOT")])
    new = write_gaf(tmp_path / "new.gaf", [row("A", 3, date="20190101"), row("B", 5), row("B", 2, qualifier="NOT")])
    inputs = load_files(ontologies=small.obo, older=old, newer=new).inputs()
    both, old_alone = load(inputs), load(replace(inputs, newer=None))
    confirmed = replace(USUAL, gene="A", term=go(2))
    assert vetting_for(both.pair[0], both, inputs).faults(confirmed) == []
    for loaded in (both, old_alone):
        faults = vetting_for(loaded.latest, loaded, inputs).faults
        assert faults(confirmed)[0].startswith("Now in the release")
        assert faults(replace(USUAL, gene="B"))[0].startswith("Contradicts a NOT")
        assert faults(replace(USUAL, gene="B", decision="not"))[0].startswith("Now in the release as a NOT")
        assert faults(replace(confirmed, decision="not")) == []


@pytest.mark.parametrize(
    "text",
    ["gene\tterm\nA\tGO:0000001\n", "- 1\n- 2\n", "- database: [\n", "- database: X\n- name: Y\n", "<html></html>"],
)
def test_a_file_that_is_none_of_gos_tables_is_refused_by_name(tmp_path, text):
    (path := tmp_path / "table.yaml").write_text(text)
    with pytest.raises(InputError, match=r"^table\.yaml: "):
        read_go_table(path)
