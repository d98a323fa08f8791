"""From a triaged sheet to files that GO accepts."""

import pandas as pd
import pytest
from builders import facts, go, load_files, row, run_cli, write_gaf
from go_metadata import write_tables
from hypothesis import given
from hypothesis import strategies as st
from triaging import ORIGIN, SHEET, decisions, export

import gofunc
from gofunc.common.errors import InputError
from gofunc.curation.entries import FIELDS, Decision
from gofunc.curation.export import StandIns, Submission
from gofunc.curation.standing import described
from gofunc.curation.vetting import Vetting
from gofunc.data.reading.scores import read_scores
from gofunc.formats.scores import cafa_lines
from gofunc.formats.taxa import TaxonRules
from gofunc.workspace import projects

ACCEPTED = {
    ("A", go(3), "RCA", False),
    ("A", go(13), "IDA", False),
    ("B", go(14), "RCA", False),
    ("B", go(11), "ISS", False),
}


def test_decisions_at_odds_are_pointed_out(bring, tmp_path):
    bring(["gene,term,decision", f"A,{go(2)},accept", f"A,{go(3)},accept", f"B,{go(7)},accept", f"B,{go(6)},reject"])
    assert [line for line in export(tmp_path, "gaf")[1].splitlines() if "Look again" in line] == [
        f"Look again at A {go(2)}: A narrower term is accepted too [a, ion transport]",
        f"Look again at B {go(7)}: A broader term was rejected [b, response to heat]",
    ]


@pytest.mark.parametrize(
    ("kind", "column", "relations"),
    [
        ("gaf", 3, ["involved_in", "part_of", "enables", "located_in"]),
        ("gpad", 2, ["RO:0002331", "BFO:0000050", "RO:0002327", "RO:0001025"]),
    ],
)
def test_our_reader_reads_our_export(bring, small, tmp_path, kind, column, relations):
    bring(SHEET)
    path, messages = export(tmp_path, kind)
    release = gofunc.load_annotations(path, small.ontology)
    assert facts(release) == ACCEPTED and "not checked" in messages
    assert list(release.rows["reference"]) == ["PMID:99", "PMID:123", "GO_REF:0000024", "PMID:99"]
    assert [line.split("\t")[column] for line in path.read_text().splitlines()[3:]] == relations


def submission(small, release=None, **changes):
    given = {"gene": "A", "term": go(3), "decision": "accept", "db": "ZFIN", "taxon": "7955", "at": "2020-01-01T00"}
    decisions = pd.DataFrame([dict.fromkeys(FIELDS, "") | given | changes])
    vetting = Vetting(small.ontology, TaxonRules(), release=release)
    return Submission.of(described(decisions, small.ontology, release), vetting, StandIns(reference="1"))


def test_a_row_that_a_newer_release_holds_or_denies_is_held_back(small):
    release = small.release([row("A", 4), row("B", 2, qualifier="NOT")])
    starts = ["Now in the release", "Contradicts a NOT in the release"]
    faults = [submission(small, release, gene=gene).held_back["fault"].iloc[0] for gene in "AB"]
    assert [fault[: len(start)] for fault, start in zip(faults, starts, strict=True)] == starts


@given(st.text(max_size=12), st.sampled_from(["gaf", "gpad"]))
def test_no_text_breaks_a_row(small, text, kind):
    content = submission(small, note=text, name=text, symbol=text).file(kind, assigned_by="ZFIN")
    assert [line.count("\t") for line in content.decode().splitlines()] == [0, 0, 0, 16 if kind == "gaf" else 11]


@given(st.lists(st.integers(1, 100), min_size=1, max_size=5))
def test_cafa_files_read_back(small, percents):
    rows = pd.DataFrame({"gene": "A", "term": go(3), "score": [percent / 100 for percent in percents]})
    (path := small.folder / "cafa.txt").write_text("".join(cafa_lines(rows, "our\nteam")))
    table, report = read_scores(path, small.ontology)
    assert (table["score"].tolist(), report.count("skipped")) == (rows["score"].tolist(), 0)


def test_backup_and_restore_on_the_command_line(bring, tmp_path, monkeypatch):
    bring(SHEET)
    before = decisions().current()
    run_cli("review", "backup", "--out", tmp_path / "backup")
    monkeypatch.setenv("GOFUNC_HOME", str(tmp_path / "elsewhere"))
    assert "Restored 5" in run_cli("review", "restore", tmp_path / "backup")[2]
    assert decisions().current().equals(before)


def record(*rows):
    """Decide as the Review page does, in the zebrafish project."""
    usual = {"gene": "A", "decision": "accept", "curator": "one", "db": "UniProtKB", "taxon": "7955"}
    decisions().record([Decision(**usual | one) for one in rows])


def cells(path, *columns):
    return [[line.split("\t")[number - 1] for number in columns] for line in path.read_text().splitlines()[3:]]


@pytest.fixture
def begun(bring):
    """A project whose one decision makes no annotation."""
    bring(["gene,term,decision", f"B,{go(5)},reject"])


def test_relations_and_nots_are_written_and_read_back(begun, small, tmp_path):
    record(
        {"term": go(11), "relation": "contributes_to"},
        {"term": go(12), "decision": "not", "evidence": "IDA", "reference": "PMID:5"},
    )
    gaf, gpad = export(tmp_path, "gaf")[0], export(tmp_path, "gpad")[0]
    assert cells(gaf, 4, 6) == [["contributes_to", "PMID:99"], ["NOT|enables", "PMID:5"]]
    assert cells(gpad, 2, 3) == [["", "RO:0002326"], ["NOT", "RO:0002327"]]
    for path in (gaf, gpad):
        read_back = facts(gofunc.load_annotations(path, small.ontology))
        assert read_back == {("A", go(11), "RCA", False), ("A", go(12), "IDA", True)}


def test_a_doubt_stays_with_its_row(begun, tmp_path):
    record({"term": go(3), "doubt": "Removed since 2014", "relation": "acts_upstream_of"})
    assert f"Look again at A {go(3)}: Removed since 2014" in export(tmp_path, "gaf")[1]
    table = pd.read_csv(export(tmp_path, "tsv")[0], sep="\t")
    assert table[["relation", "doubt"]].values.tolist()[-1] == ["acts_upstream_of", "Removed since 2014"]


def test_a_not_at_odds_and_an_ic_from_a_term_that_the_gene_lacks_are_pointed_out(begun, tmp_path):
    denial = {"decision": "not", "evidence": "IMP", "reference": "PMID:5"}
    record(
        {"term": go(1), **denial},
        {"term": go(3)},
        {"gene": "B", "term": go(13), "evidence": "IC", "with_from": f"{go(101)}|{go(7)}"},
    )
    path, messages = export(tmp_path, "gaf")
    assert [line.partition(": ")[2].partition(" [")[0] for line in messages.splitlines() if "Look again" in line] == [
        "A narrower term is accepted, against this NOT; The release has this term for the gene, with curated evidence",
        "A broader term has a NOT",
        f"IC cites {go(7)}, which the gene does not have",
    ]
    assert cells(path, 8)[-1] == [f"{go(1)}|{go(7)}"]


def test_the_exports_reference_stands_in_only_where_it_may(begun, tmp_path):
    def exported(*options):
        out = tmp_path / "out.gaf"
        code, _, messages = run_cli("review", "export", "--format", "gaf", "--assigned-by", "X", *options, "--out", out)
        return (cells(out, 7, 6) if code == 0 else None), messages

    record({"term": go(2)})
    assert exported()[0] is None and "--reference" in exported()[1]
    record({"term": go(5), "evidence": "IDA", "reference": "GO_REF:0000052"}, {"term": go(7), "evidence": "IDA"})
    record({"term": go(11), "evidence": "ISS", "with_from": "UniProtKB:P1"})
    own = ["IDA", "GO_REF:0000052"]
    assert exported()[0] == [own]
    assert exported("--reference", "99")[0] == [["RCA", "PMID:99"], own, ["ISS", "PMID:99"]]
    rows, messages = exported("--reference", "GO_REF:0000024")
    assert rows == [own, ["ISS", "GO_REF:0000024"]] and "RCA cannot cite GO_REF:0000024" in messages
    assert "not 'my notebook'" in exported("--reference", "my notebook")[1]


def test_each_paper_in_a_cell_gets_a_line_and_a_papers_other_ids_stay_with_it(begun, tmp_path):
    record({"term": go(3), "evidence": "IMP", "reference": "PMID:1|ZFIN:ZDB-PUB-1; pmid:2"})
    assert cells(export(tmp_path, "gaf")[0], 6) == [["PMID:1|ZFIN:ZDB-PUB-1"], ["PMID:2"]]


def test_column_12_is_one_of_gos_types(begun, tmp_path):
    stated = ["protein", "complex", "lnc_RNA", "tRNA_gene", "gene"]
    record(*({"gene": f"G{n}", "term": go(3), "db": "SGD", "type": kind} for n, kind in enumerate(stated)))
    path, messages = export(tmp_path, "gaf")
    assert [kind for (kind,) in cells(path, 12)] == [
        "protein",
        "protein-containing complex",
        "lncRNA",
        "tRNA",
        "protein",
    ]
    assert "genes of 1 rows make" in messages
    run_cli("review", "export", "--format", "gaf", *ORIGIN, "--type", "ncRNA", "--out", path)
    assert [kind for (kind,) in cells(path, 12)][::4] == ["protein", "ncRNA"]


@pytest.mark.parametrize("day", ["20150101", "20190101"])
@pytest.mark.parametrize("way", ["import", "predict", "export", "page"])
@pytest.mark.parametrize("begun_on_page", [False, True])
def test_a_release_given_later_holds_back_what_it_has(bring, small, tmp_path, monkeypatch, begun_on_page, way, day):
    monkeypatch.setattr("gofunc.ranking.cautions.FEWEST_GENES", 1)  # so that predict takes these few rows
    if begun_on_page:
        load_files(ontologies=small.obo, older=tmp_path / "a.gaf")
    bring(["gene,term,decision", f"A,{go(2)},accept", f"A,{go(5)},accept"])
    later = write_gaf(tmp_path / "later.gaf", [row("A", 3, date=day), row("B", 1), row("B", 5)])
    (sheet := tmp_path / "other.csv").write_text(f"gene,term,decision\nB,{go(7)},defer\n")
    commands = {
        "import": ["review", "import", sheet, "--annotations", later, "--curator", "one"],
        "predict": ["predict", later, "--model", "frequency", "--aspect", "BP", "--out", "-"],
    }
    if way in commands:
        assert run_cli(*commands[way], "--ontology", small.obo)[0] == 0
    if way == "page":
        load_files(projects.of_organism(["7955"]), later=later)
    options = ["--annotations", later] if way == "export" else []
    _, _, messages = run_cli("review", "export", "--format", "gaf", *ORIGIN, *options, "--out", tmp_path / "out.gaf")
    assert f"Held back A {go(2)}: Now in the release" in messages and "ion transport]" in messages
    assert cells(tmp_path / "out.gaf", 5) == [[go(5)]]


def test_a_later_release_under_other_ids_leaves_the_projects_own_in_force(bring, small, tmp_path):
    project = load_files(ontologies=small.obo, older=tmp_path / "a.gaf")
    load_files(project, later=write_gaf(tmp_path / "later.gaf", [row("ZDB-1", 3, date="20190101")]))
    record({"term": go(1)}, {"term": go(5)})
    assert f"Held back A {go(1)}: Now in the release" in export(tmp_path, "gaf")[1]


def test_another_organisms_release_checks_nothing(begun, tmp_path):
    record({"term": go(5)})
    mouse = write_gaf(tmp_path / "mouse.gaf", [row("A", 5, taxon="taxon:10090")])
    assert "is of mouse" in run_cli("review", "export", "--format", "gaf", "--annotations", mouse, "--out", "-")[2]
    with pytest.raises(InputError, match="zebrafish and mouse"):
        load_files(projects.of_organism(["7955"]), later=mouse)


def test_each_rule_without_its_table_is_named_until_the_table_is_given(begun, bring, tmp_path):
    record({"term": go(3), "gene": "P12345"}, {"term": go(5), "gene": "P12345", "reference": "PMID:666"})
    unchecked = [line.split()[-1] for line in export(tmp_path, "gaf")[1].splitlines() if "not checked" in line]
    assert unchecked == ["gorefs.yaml.", "retracted-publications.txt.", "db-xrefs.yaml.", "groups.yaml."]
    options = [part for path in write_tables(tmp_path) for part in ("--go-table", path)]
    command = ["review", "export", "--format", "gaf", "--reference", "1", "--out", "-", "--assigned-by"]
    assert "rule 22" in run_cli(*command, "ZFIN", *options)[2]
    bring(["gene,term,decision", f"B,{go(5)},reject"], "one", *options)
    messages = run_cli(*command, "ZFIN")[2]
    assert "PMID:666 was retracted" in messages and "not checked" not in messages
    assert "(rule 27). Write ZFIN." in run_cli(*command, "zfin")[2]
    assert run_cli(*command, "Nobody")[0] == 1
