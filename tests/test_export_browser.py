"""The Export page's files hold what the form and the store hold at the click."""

import io

import pandas as pd
import pytest
from browsing import downloaded
from builders import finished, go, run_cli, undo_last

import gofunc
from benchmarks import browser as b

GENES = ["P000", "P010", "P020", "P030"]


@pytest.fixture
def page(project, chromium, home, tmp_path):
    """The Export page, after each of four curators has accepted one row."""
    for gene in GENES:
        (sheet := tmp_path / "sheet.csv").write_text(f"gene,term,decision\n{gene},{go(2020)},accept\n")
        assert run_cli("review", "import", sheet, "--project", project.name, "--curator", f"curator of {gene}")[0] == 0
    with b.server(home) as url:
        page = b.new_page(chromium)
        page.goto(f"{url}/export")
        page.get_by_text("Waiting for a reference: 4").wait_for()
        yield page
        page.context.close()


def type_without_enter(page, label, text):
    page.get_by_role("textbox", name=label, exact=True).fill(text)


def saved(page, button):
    content = downloaded(page, button).read_bytes()
    b.settle(page)
    return content


def rows(content):
    return [line.split("\t") for line in content.decode().splitlines() if not line.startswith("!")]


def test_a_submission_has_the_text_as_typed_and_no_row_that_was_undone(page, project):
    downloads = []
    page.on("download", lambda download: downloads.append(download.suggested_filename))
    type_without_enter(page, "Assigned by", "ZFIN")
    type_without_enter(page, "Reference", "PMID:1")
    assert {(cells[5], cells[14]) for cells in rows(saved(page, "GAF 2.2"))} == {("PMID:1", "ZFIN")}

    type_without_enter(page, "Reference", "PMID:2")
    undo_last(project, f"curator of {GENES[0]}")
    assert [(cells[1], cells[5]) for cells in rows(saved(page, "GAF 2.2"))] == [(gene, "PMID:2") for gene in GENES[1:]]
    page.get_by_text("Fit to submit: 3").wait_for()

    type_without_enter(page, "Assigned by", "SGD")
    undo_last(project, f"curator of {GENES[1]}")
    assert [cells[9] for cells in rows(saved(page, "GPAD 2.0"))] == ["SGD", "SGD"]

    b.fill(page, "Reference", "GO_REF:0000024")
    page.get_by_text("Held back: 2").wait_for()
    b.press(page, "GAF 2.2")
    page.get_by_text("None of the accepted rows is fit").wait_for()
    assert downloads == ["accepted.gaf", "accepted.gaf", "accepted.gpad"]


def test_the_tables_and_the_cafa_file_are_made_at_the_click_too(page, project):
    page.get_by_role("tab", name="All decisions").click()
    page.get_by_role("button", name="Full history").wait_for()
    undo_last(project, f"curator of {GENES[0]}")
    assert [cells[0] for cells in rows(saved(page, "TSV"))[1:]] == GENES[1:]
    undo_last(project, f"curator of {GENES[1]}")
    assert pd.read_excel(io.BytesIO(saved(page, "Excel")), engine="openpyxl")["gene"].tolist() == GENES[2:]
    undo_last(project, f"curator of {GENES[2]}")
    assert len(rows(saved(page, "Full history"))[1:]) == len(GENES) + 3

    finished(project, gofunc.DiscoverJob(inputs=project.inputs(), settings=gofunc.Settings(model="frequency")))
    page.get_by_role("tab", name="Predictions for CAFA").click()
    type_without_enter(page, "Team name", "Reef")
    assert "Reef" in saved(page, "CAFA file").decode().splitlines()[0]
