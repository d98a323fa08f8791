"""Importing triaged sheets."""

import itertools
import shutil
import subprocess

import pandas as pd
import pytest
from builders import go, load_files, run_cli, undo_last
from triaging import SHEET, decisions, export

import gofunc
from gofunc.curation.entries import Decision
from gofunc.curation.filters import Filters
from gofunc.formats.sheets import read_triage_sheet, tsv, xlsx
from gofunc.workspace import projects, running
from gofunc.workspace.exporting import ProjectDecisions
from gofunc.workspace.loaded import load
from gofunc.workspace.review import Review
from gofunc.workspace.review_tables import triage_sheet
from gofunc.workspace.sheet_import import read_sheet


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


def standing(*columns):
    return decisions().current()[["gene", "term", *columns]].values.tolist()


@pytest.mark.parametrize("more", [[], ["--overwrite"]])
def test_an_old_export_that_was_not_edited_reverts_nothing(bring, tmp_path, more):
    bring(SHEET)
    old = export(tmp_path, "tsv")[0].read_bytes()
    later = Decision(gene="A", term=go(3), decision="accept", curator="one", evidence="IMP", reference="PMID:5")
    decisions().record([later])
    before = decisions().history()
    assert "not edited in the sheet, and changed here since" in bring(old, "one", *more)[2]
    assert decisions().history().equals(before)


def test_an_edited_row_replaces_only_the_decision_that_the_sheet_showed(bring, tmp_path):
    bring(SHEET)
    edited = export(tmp_path, "tsv")[0].read_bytes().replace(b"\taccept\t", b"\tdefer\t")
    decisions().record([Decision(gene="A", term=go(3), decision="reject", curator="two")])
    messages = bring(edited, "two")[2]
    assert "Saved 3" in messages and "1 skipped: two decided otherwise" in messages
    assert sorted(decision for *_, decision in standing("decision")) == ["defer"] * 3 + ["reject"] * 2


def test_an_empty_cell_erases_nothing_and_a_note_with_no_decision_is_reported(bring):
    header = "gene,term,decision,note,evidence,reference"
    bring([header, f"A,{go(3)},accept,NF-κB ≥2 ✓,IDA,123", f"A,{go(5)},accept,why,IDA,123"])
    messages = bring([header, f"A,{go(3)},accept,,IMP,", f"A,{go(5)},reject,,,", f"A,{go(7)},,a thought,,"])[2]
    assert "a paper, but no decision to keep it with (line 4)" in messages
    assert standing("decision", "note", "evidence", "reference") == [
        ["A", go(3), "accept", "NF-κB ≥2 ✓", "IMP", "PMID:123"],
        ["A", go(5), "reject", "why", "", ""],
    ]


@pytest.mark.parametrize("rejected", [6, 7])
def test_a_swap_neither_replaces_nor_contradicts_a_colleagues_rejection(bring, rejected):
    bring(["gene,term,decision", f"A,{go(rejected)},reject"], "two")
    swap = ["gene,term,decision,suggested", f"A,{go(7)},accept,{go(5)}"]
    assert "two decided otherwise" in bring(swap)[2] and standing("curator") == [["A", go(rejected), "two"]]
    assert "Saved 1" in bring(swap, "one", "--overwrite")[2]


def test_a_sheet_carries_relations_nots_and_doubts(bring):
    rows = [f"A,{go(11)},accept,Contributes to,,", f"A,{go(5)},NOT,,IMP,1", f"A,{go(14)},accept,NOT|located_in,IDA,1"]
    bring(["gene,term,decision,relation,evidence,pmid", *rows, f"B,{go(13)},accept,,,"])
    assert [cells[2:] for cells in standing("decision", "relation")] == [
        ["accept", "contributes_to"], ["not", "involved_in"], ["not", "located_in"], ["accept", "part_of"],
    ]  # fmt: skip
    bring(["gene,term,decision,doubt", f"A,{go(7)},accept,It was removed."])
    assert standing("doubt")[-1] == ["A", go(7), "It was removed."]


def test_proposed_evidence_does_not_follow_a_row_to_a_narrower_term_or_a_not(bring):
    header, cells = "gene,term,decision,suggested,evidence,with_from,proposed", "ISS,MGI:MGI:1,ISS with MGI:MGI:1"
    rows = [
        f"A,{go(3)},accept,{go(2)},{cells}",
        f"A,{go(5)},NOT,{go(5)},{cells}",
        f"A,{go(13)},accept,{go(13)},{cells}",
    ]
    assert "2 skipped: cannot be saved: its evidence is still what was proposed" in bring([header, *rows])[2]
    assert standing("evidence", "reference", "suggested") == [["A", go(13), "ISS", "GO_REF:0000024", ""]]


NOTES = ["NF-κB ≥2 ✓", "=1+1", "007", "1/2", "TRUE", 'two\nlines, "quoted"', "-5 %", "2019-01-02", "1e5", " padded "]


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice on PATH")
def test_a_sheet_that_libreoffice_saved_again_imports_unchanged(planted, home, tmp_path):
    project = load_files(ontologies=planted.obo, older=planted.old_path)
    job = gofunc.DiscoverJob(inputs=project.inputs(), settings=gofunc.Settings(model="frequency"))
    review = Review.open(running.keep(project, job, job.run(), 1), project.inputs())
    listing = review.listing(Filters())
    sheet = triage_sheet(review, project.decisions, listing)[: len(NOTES)].assign(decision="accept", note=NOTES)
    (filled := tmp_path / "filled.xlsx").write_bytes(xlsx(sheet))

    def saved_again(*paths, kinds=("xlsx", "csv:Text - txt - csv (StarCalc):44,34,76"), reading=()):
        for kind in kinds:
            profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
            command = [
                "soffice",
                profile,
                "--headless",
                *reading,
                "--convert-to",
                kind,
                "--outdir",
                tmp_path / "again",
                *paths,
            ]
            subprocess.run(command, check=True, capture_output=True)
            yield from (tmp_path / "again" / f"{path.stem}.{kind.partition(':')[0]}" for path in paths)

    def imported(path):
        return read_sheet(path, project, load(project.inputs()), "one").save()

    for path in saved_again(filled):
        assert imported(path).changed == len(NOTES)
        stored = project.decisions.current()
        assert stored["note"].tolist() == [note.strip() for note in NOTES]
        assert stored["rank"].tolist() == [str(rank) for rank in sheet["rank"]]
        undo_last(project, "one")

    imported(filled)
    (triage := tmp_path / "triage.xlsx").write_bytes(xlsx(triage_sheet(review, project.decisions, listing)[:20]))
    (exported := tmp_path / "decisions.xlsx").write_bytes(xlsx(ProjectDecisions.of(project).sheet()))
    (as_text := tmp_path / "text.tsv").write_bytes(tsv(ProjectDecisions.of(project).sheet()))
    in_its_own_encoding = saved_again(triage, exported, kinds=["csv"])
    with_numbers_and_dates = saved_again(as_text, reading=["--infilter=CSV:9,34,76,1,,0,false,true"])
    for path in itertools.chain(saved_again(triage, exported), in_its_own_encoding, with_numbers_and_dates):
        changed, report = imported(path)
        assert (changed, report.count("noted")) == (0, len(NOTES))


def test_a_restore_names_the_pairs_that_both_sides_decided(bring, tmp_path, monkeypatch):
    bring(["gene,term,decision", f"A,{go(3)},accept", f"A,{go(5)},accept"])
    run_cli("review", "backup", "--out", tmp_path / "backup")
    monkeypatch.setenv("GOFUNC_HOME", str(tmp_path / "elsewhere"))
    bring(["gene,term,decision", f"A,{go(3)},reject"], "two")
    assert f"both here and in the backup: a and {go(3)}. The" in run_cli("review", "restore", tmp_path / "backup")[2]
    assert "both here" not in run_cli("review", "restore", tmp_path / "backup")[2]


def test_ranks_are_read_however_they_are_formatted(tmp_path):
    cells = ["7", "7.0", "1,200", "1.200", "1 200", "1.2E+03", "n/a", ""]
    (sheet := tmp_path / "ranks.tsv").write_text(
        "\n".join(["gene\tterm\tdecision\trank", *(f"A\t{go(3)}\taccept\t{cell}" for cell in cells)])
    )
    assert read_triage_sheet(sheet)["rank"].tolist() == ["7", "7", "1200", "1200", "1200", "1200", "", ""]


@pytest.mark.parametrize(
    ("cells", "told"),
    [
        ({"decision": "NOT"}, "skipped: cannot be saved: a NOT needs its own evidence"),
        ({"decision": ""}, "skipped: its decision was emptied"),
        ({"term_name": "growth"}, "skipped: its name is that of another term"),
        ({"decision": "reject", "reference": "77"}, "noted: saved without its paper"),
        ({"decision": "defer", "at": ""}, "noted: replaces an earlier decision by one, which the sheet did not show"),
    ],
)
def test_no_edit_of_a_sheet_is_passed_over_in_silence(bring, cells, told):
    bring(["gene,term,decision,evidence,pmid", f"A,{go(3)},accept,IMP,5"])
    assert told in bring(tsv(ProjectDecisions.of(projects.listed()[0]).sheet().assign(**cells)))[2]


def test_a_not_in_a_table_from_predict_does_not_keep_the_evidence_for_accepting(bring):
    sheet = ["gene,term,decision,evidence,reference,with_from,basis", f"A,{go(3)},NOT,ISS,GO_REF:0000024,X:1,It has it"]
    assert "its evidence is still what was proposed" in bring(sheet)[2]


def test_a_changed_term_is_a_swap_unless_the_row_was_copied_first(bring):
    bring(["gene,term,decision", f"A,{go(3)},accept", f"B,{go(5)},accept"])
    sheet = ProjectDecisions.of(projects.listed()[0]).sheet()
    edited = sheet.assign(term=go(7), term_name="")
    bring(tsv(pd.concat([sheet[sheet["gene"] == "A"], edited])))
    assert standing("suggested") == [["A", go(3), ""], ["A", go(7), ""], ["B", go(7), go(5)]]
