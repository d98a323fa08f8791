"""An annotated proteome's summary and files."""

import io
from dataclasses import replace

import pandas as pd
import pytest
from builders import go, run_cli
from go_metadata import Ontobio, write_tables

import gofunc
from gofunc import GafDetails, InputError, ProteomeExport, ProteomeSummary, example
from gofunc.formats.references import is_prefixed_id
from gofunc.ranking.learning import Learner
from gofunc.transfer.gaf_details import gaf_ids
from gofunc.workspace.jobs import AnnotateJob
from gofunc.workspace.loaded import load

DETAILS = GafDetails(assigned_by="ZFIN", reference="PMID:5", db="Lab", taxon="zebrafish")


@pytest.fixture(scope="module")
def annotated(small, newcomer):
    files = {"other_species": newcomer.annotations, "other_sequences": newcomer.sequences, "features": newcomer.hits}
    return AnnotateJob(inputs=gofunc.Inputs(ontologies=small.obo, proteome=newcomer.proteome, **files)).run()


@pytest.fixture(scope="module")
def zebrafish():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", "")
        return AnnotateJob(inputs=example.PROTEOME).run()


def by_gene(exported):
    lines = (line.split("\t") for line in exported.content.decode().splitlines())
    return {gene: terms.split(", ") for gene, terms in lines}


def gaf_rows(exported):
    return [line.split("\t") for line in exported.content.decode().splitlines() if not line.startswith("!")]


def test_the_tables_hold_the_planted_terms_and_no_formula(annotated):
    export = ProteomeExport(annotated)
    terms = by_gene(export.topgo())
    assert (terms["g0"], terms["g1"], terms["'=g2"]) == ([go(3), go(11)], [go(5), go(13)], [go(7), go(12)])
    table = pd.read_csv(io.BytesIO(export.clusterprofiler().content), sep="\t")
    assert list(table) == ["term", "gene", "name"]
    names = {"transport", "ion transport", "iron transport", "catalytic activity", "kinase activity"}
    assert set(table["name"][table["gene"] == "g0"]) == names


@pytest.mark.parametrize(
    ("decision", "left"),
    [
        ({"term": go(3), "decision": "reject"}, [2]),
        ({"term": go(2), "decision": "not"}, [1]),
        ({"term": go(3), "decision": "reject", "reason": "Too general"}, []),
        ({"term": go(2), "decision": "reject", "reason": "Too general"}, [3]),
        ({"term": go(2), "decision": "accept", "suggested": go(3)}, [2]),
        ({"term": go(3), "decision": "accept", "suggested": go(2)}, [3]),
        ({"term": go(3), "decision": "defer"}, [3]),
    ],
)
def test_decisions_take_terms_out_of_every_format(annotated, decision, left):
    export = ProteomeExport(annotated, decisions=pd.DataFrame([{"gene": "g0", **decision}]))
    wanted = [*map(go, left), go(11)]
    assert by_gene(export.topgo())["g0"] == wanted
    assert sorted(cells[4] for cells in gaf_rows(export.gaf(DETAILS)) if cells[1] == "g0") == wanted


def test_a_gaf_cites_the_hits_and_counts_what_go_would_refuse(annotated):
    exported = ProteomeExport(annotated).gaf(DETAILS)
    rows = {(cells[1], cells[4]): cells for cells in gaf_rows(exported)}
    ribosome = rows["g1", go(13)]
    assert ribosome[:7] == ["Lab", "g1", "g1", "part_of", go(13), "PMID:5", "IEA"]
    assert ribosome[7] == "UniProtKB:Q10000|UniProtKB:Q10001|UniProtKB:Q10002"
    assert (ribosome[12], ribosome[14], len(ribosome)) == ("taxon:7955", "ZFIN", 17)
    assert {gene for gene, _ in rows} == {"g0", "g1", "_g2", "g3"}
    assert rows["_g2", go(7)][2] == "_g2" and rows["_g2", go(7)][9].endswith(" [=g2]")
    assert any(note.startswith("Rewritten: 1 id") for note in exported.notes)


def test_every_header_gets_an_id_of_its_own_that_go_takes():
    ids = pd.Index(["jgi|Schpo1|11|pg.1_#_1", "lcl|NC_1_prot_2", "gnl|Prokka|ABC_21", "a|b", "a#b", "a_b", "é"])
    written = gaf_ids(ids)
    assert written.is_unique and all(is_prefixed_id(f"Lab:{one}") for one in written)
    assert (written["gnl|Prokka|ABC_21"], written["a_b"]) == ("gnl_Prokka_ABC_21", "a_b")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"db": ""}, "database of the protein ids"),
        ({"db": "a\tb"}, "one word"),
        ({"taxon": ""}, "organism's taxon"),
        ({"taxon": "Fungi"}, "Fungi is a group"),
        ({"reference": ""}, "one reference"),
        ({"reference": "PMID:666"}, "retracted"),
        ({"reference": "GO_REF:0000030"}, "obsolete"),
        ({"assigned_by": "a\n!b"}, "one-word name"),
    ],
)
def test_a_gaf_refuses_bad_details(annotated, tmp_path, change, message):
    tables = load(gofunc.Inputs(go_tables=write_tables(tmp_path))).go_tables
    with pytest.raises(InputError, match=message):
        ProteomeExport(annotated).gaf(replace(DETAILS, **change), tables=tables)


def test_the_command_leaves_out_what_its_project_rejected(small, newcomer, home, tmp_path):
    command = ["annotate", newcomer.proteome, "--ontology", small.obo, "--other-species", newcomer.annotations]
    command += ["--features", newcomer.hits, "--out", "-", "--format"]
    assert f"g0\t{go(3)}, {go(11)}\n" in run_cli(*command, "topgo")[1]
    (sheet := tmp_path / "sheet.csv").write_text(f"gene,term,decision\ng0,{go(3)},reject\n")
    assert run_cli("review", "import", sheet, "--project", "newt", "--curator", "me")[0] == 0
    _, written, said = run_cli("annotate", "--project", "newt", "--out", "-", "--format", "topgo")
    assert f"g0\t{go(2)}, {go(11)}\n" in written and "1 term that decisions in Review rule out" in said
    gaf = [*command, "gaf", "--assigned-by", "Lab", "--reference", "PMID:5", "--db", "Lab"]
    assert "organism's taxon" in run_cli(*gaf)[2]
    assert "\tIEA\tUniProtKB:Q00000|" in run_cli(*gaf, "--taxon", "7955")[1]
    assert all(option in run_cli(*command, "gaf")[2] for option in ("--assigned-by", "--reference", "--db", "--taxon"))
    assert "--taxon NUMBER --taxon GROUP" in run_cli(*gaf, "--taxon", "Fungi")[2]
    _, written, said = run_cli(*gaf, "--taxon", "Fungi", "--taxon", "5062")
    assert "\ttaxon:5062\t" in written and "lineage" not in said
    assert "go with --format gaf" in run_cli(*command, "topgo", "--db", "Lab")[2]


@pytest.mark.parametrize("cutoff", [0.3, 0.7])
def test_the_summary_counts_what_is_stated(zebrafish, cutoff):
    stated = zebrafish.stated(cutoff)
    ontology = zebrafish.release.ontology
    summary = ProteomeSummary.of(zebrafish)
    expected = {"any": stated["gene"].nunique(), **stated.groupby("aspect")["gene"].nunique()}
    assert summary.by_aspect(cutoff).set_index("aspect")["proteins"].to_dict() == expected
    covering = {term: {term, *ontology.ancestors(term)} for term in set(stated["term"])}
    for slim in summary.by_slim(cutoff).iloc[::20].itertuples():
        under = [term for term, ancestors in covering.items() if slim.term in ancestors]
        assert slim.proteins == stated["gene"][stated["term"].isin(under)].nunique()


def test_the_queue_opens_on_varied_specific_rows_that_are_likely(zebrafish):
    pairs = zebrafish.ranking.pairs
    genes, terms = pairs["gene"].to_numpy()[:30], pairs["term"].to_numpy()[:30]
    assert min(len(set(genes)), len(set(terms))) >= 25 and not zebrafish.is_broad[terms].any()
    assert zebrafish.expected_precision(genes, terms).mean() >= 0.5
    first_guess = Learner(zebrafish.ranking, zebrafish.dataset).first_guess
    assert pd.Series(first_guess[pairs["doubt"] == 0]).is_monotonic_decreasing  # so decisions start from this order


def test_ontobio_takes_every_row_of_the_examples_gaf(zebrafish, shared):
    exported = ProteomeExport(zebrafish, cutoff=0.6).gaf(GafDetails(assigned_by="ZFIN", reference="PMID:5"))
    kept, messages = Ontobio(shared / "data" / "rules", example.PROTEOME.ontologies[0]).check(exported.content, "gaf")
    assert messages == [] and kept == exported.annotations > 1000
