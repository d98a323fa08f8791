"""From a triaged sheet to files that GO accepts."""

from unittest import mock

import pandas as pd
import pytest
from builders import facts, go, row, run_cli, write_gaf
from hypothesis import given
from hypothesis import strategies as st

import gofunc
from gofunc.curation.export import StandIns, Submission
from gofunc.curation.standing import described
from gofunc.curation.store import FIELDS
from gofunc.curation.vetting import Vetting
from gofunc.data.reading.scores import read_scores
from gofunc.formats.scores import cafa_lines
from gofunc.formats.taxa import TaxonRules
from gofunc.workspace import projects

SHEET = [
    "Gene;Term;Decision;Note;Evidence;PMID;With",
    f'A;{go(3)};Accepted;"=1+1\tand\nmore";;;',
    f"A;{go(13)};accept;;ida;123;",
    f"b;{go(14)};ACCEPT;;;;",
    f"B;{go(11)};accept;;ISS;;UniProtKB:P1",
    f"B;{go(5)};reject;;;;",
    f"B;{go(7)};;;;;",
]
ACCEPTED = {
    ("A", go(3), "RCA", False),
    ("A", go(13), "IDA", False),
    ("B", go(14), "RCA", False),
    ("B", go(11), "ISS", False),
}
ORIGIN = ["--reference", "PMID:99", "--assigned-by", "ZFIN"]


@pytest.fixture
def bring(small, home, tmp_path):
    release = write_gaf(tmp_path / "a.gaf", [row("A", 1), row("B", 1), row("B", 2, qualifier="NOT")])

    def bring(lines, curator="one", *more):
        sheet = tmp_path / "sheet.csv"
        sheet.write_bytes(lines if isinstance(lines, bytes) else "\n".join(lines).encode())
        return run_cli(
            "review", "import", sheet, "--annotations", release, "--ontology", small.obo, "--curator", curator, *more
        )

    return bring


def decisions():
    return projects.of_organism(["7955"]).decisions


def export(tmp_path, kind):
    code, _, messages = run_cli("review", "export", "--format", kind, *ORIGIN, "--out", tmp_path / f"out.{kind}")
    assert code == 0, messages
    return tmp_path / f"out.{kind}", messages


def test_decisions_at_odds_are_pointed_out(bring, tmp_path):
    bring(["gene,term,decision", f"A,{go(2)},accept", f"A,{go(3)},accept", f"B,{go(7)},accept", f"B,{go(6)},reject"])
    assert [line for line in export(tmp_path, "gaf")[1].splitlines() if "Look again" in line] == [
        f"Look again at A {go(2)}: A narrower term is accepted too",
        f"Look again at B {go(7)}: A broader term was rejected",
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
    assert list(release.rows["reference"]) == ["PMID:99", "PMID:123", "PMID:99", "PMID:99"]
    assert [line.split("\t")[column] for line in path.read_text().splitlines()[3:]] == relations


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", ["gaf", "gpad"])
def test_ontobio_finds_no_fault(bring, real, tmp_path, monkeypatch, kind):
    def local_copy(url, **_):
        """ontobio downloads ECO's tables as it is imported."""
        return mock.Mock(ok=True, status_code=200, text=(real.data / "rules" / url.rpartition("/")[2]).read_text())

    monkeypatch.setattr("requests.get", local_copy)
    pytest.importorskip("ontobio", reason="needs ontobio, from the dev extra")
    from ontobio.io import assocparser, gafparser, gpadparser

    bring(SHEET)
    config = assocparser.AssocParserConfig(rule_set=assocparser.RuleSet.ALL)
    parser = (gafparser.GafParser if kind == "gaf" else gpadparser.GpadParser)(config=config)
    with export(tmp_path, kind)[0].open() as file:
        assert len(parser.parse(file, skipheader=True)) == len(ACCEPTED)
    assert [message for message in parser.report.messages if message["level"] != "INFO"] == []


def submission(small, release=None, **changes):
    given = {"gene": "A", "term": go(3), "decision": "accept", "db": "ZFIN", "taxon": "7955", "at": "2020-01-01T00"}
    decisions = pd.DataFrame([dict.fromkeys(FIELDS, "") | given | changes])
    vetting = Vetting(small.ontology, TaxonRules(), release=release)
    return Submission.of(described(decisions, small.ontology, release), vetting, StandIns(reference="1"))


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"term": go(5515)}, "rule 5"),
        ({"term": go(14), "evidence": "IEP", "reference": "PMID:1"}, "rule 6"),
        ({"term": go(11), "evidence": "IPI", "reference": "PMID:1", "with_from": "X:1"}, "rule 7"),
        ({"term": go(6)}, "rule 8"),
        ({"evidence": "IC"}, "rule 16"),
        ({"evidence": "IDA", "reference": "PMID:1", "with_from": "X:1"}, "rule 17"),
        ({"evidence": "ISS"}, "rule 63"),
        ({"term": go(9)}, "rule 20"),
        ({"reference": "my notebook"}, "rule 1"),
        ({"evidence": "IMP"}, "needs its paper"),
        ({"db": ""}, "no database"),
    ],
)
def test_a_row_that_breaks_a_rule_is_held_back(small, changes, fault):
    checked = submission(small, **changes)
    assert checked.fit.empty and fault in checked.held_back["fault"].iloc[0]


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
