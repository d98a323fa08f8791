"""Importing triaged sheets."""

import pytest
from builders import go, row, run_cli, undo_last, write_gaf

from gofunc.curation.entries import Decision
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


def test_importing_twice_or_our_own_export_changes_nothing(bring, tmp_path):
    assert "Saved 5 decisions" in bring(SHEET)[2]
    history = decisions().history()
    for again in (SHEET, *(export(tmp_path, kind)[0].read_bytes() for kind in ("tsv", "xlsx"))):
        assert "Saved 0 decisions" in bring(again)[2]
    assert decisions().history().equals(history)
    assert history["note"][0] == "=1+1\tand\nmore"


def test_an_old_sheet_does_not_revert_and_another_curator_is_not_overwritten(bring):
    changed = ["gene,term,decision", f"B,{go(5)},defer"]
    bring(SHEET)
    assert "one decided otherwise" in bring(changed, "two")[2]
    assert "Saved 1" in bring(changed, "two", "--overwrite")[2]
    assert "Saved 0" in bring(SHEET)[2]
    assert decisions().current()["decision"].iloc[-1] == "defer"


def test_a_longer_sheet_leaves_what_was_decided_since_and_an_undone_one_imports_again(bring):
    bring(SHEET)
    store = decisions()
    undo_last(projects.of_organism(["7955"]), "one")
    assert "Saved 5" in bring(SHEET)[2]
    store.record([Decision(gene="A", term=go(3), decision="reject", curator="one")])
    assert "Saved 1" in bring([*SHEET, f"A;{go(7)};defer;;;;"])[2]
    assert store.current().set_index(["gene", "term"])["decision"]["A", go(3)] == "reject"


def test_unusable_rows_are_counted_and_unclear_sheets_refused_whole(bring):
    messages = bring(
        ["gene,term,decision", f"Z,{go(3)},accept", f"A,{go(9)},accept", f"B,{go(3)},accept", f"A,{go(5515)},accept"]
    )[2]
    assert all(part in messages for part in ("gene not in", "obsolete", "Contradicts a NOT", "Bare binding", "Saved 0"))
    assert "line 3 is 'maybe'" in bring(["gene,term,decision", f"A,{go(3)},accept", f"A,{go(5)},maybe"])[2]
    assert "lines 2 and 3" in bring(["gene,term,decision", f"A,{go(3)},accept", f"A,{go(3)},reject"])[2]
    assert decisions().current().empty
