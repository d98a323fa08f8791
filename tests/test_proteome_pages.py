"""Projects that start from sequences, and their pages."""

import shutil

import pytest
from browsing import downloaded
from builders import finished, go, load_files, row, run_cli, write_gaf
from newcomer import fasta, protein

from benchmarks import browser as b
from gofunc import InputError
from gofunc.curation.export import StandIns
from gofunc.workspace import projects
from gofunc.workspace.exporting import ProjectDecisions
from gofunc.workspace.inputs import RoleFile
from gofunc.workspace.jobs import AnnotateJob
from gofunc.workspace.placing import NewFiles
from gofunc.workspace.proteomes import load_proteome, still_needed
from gofunc.workspace.stored_files import keep_copy

pytestmark = pytest.mark.usefixtures("home")


def add(project, organism="", **files):
    return load_proteome(
        project, NewFiles(files=[RoleFile(role, keep_copy(path)) for role, path in files.items()]), organism
    )


def texts(page):
    return " ".join(element.value for element in [*page.info, *page.warning, *page.error]).replace("\\", "")


def test_each_step_says_what_is_still_needed(small, newcomer, open_page, monkeypatch):
    monkeypatch.setenv("PATH", "")
    project = add(None, proteome=newcomer.proteome)
    steps = {
        "a reference species, and an ontology": {"ontologies": small.obo},
        "a reference species.": {"other_species": newcomer.annotations},
        "the protein sequences for human.gaf": {"other_sequences": newcomer.sequences},
        "DIAMOND is not on PATH": {"features": newcomer.hits},
    }
    for needed, files in steps.items():
        assert needed in texts(open_page("Data")) and needed in texts(open_page("Predict"))
        assert add(project, **files).id == project.id == "newt"
    assert texts(open_page("Predict")) == ""
    for name in ("Sweep", "Evaluate"):
        assert "a new proteome has none" in texts(open_page(name))
    export = open_page("Export")
    assert "not annotated yet" in texts(export)
    export.session_state["export-proteome-tab"] = "Import a sheet"
    assert texts(export.run()) == "" and "Import" in [button.label for button in export.button]


def test_accepted_rows_are_submitted_under_the_species_and_an_id_that_go_takes(small, newcomer, tmp_path):
    (proteins := tmp_path / "jgi.fa").write_bytes(fasta({"jgi|Aspor1|11|x": protein(1)}))
    project = add(None, "Fungi", proteome=proteins, ontologies=small.obo, other_species=newcomer.annotations)
    sheet = tmp_path / "sheet.csv"
    sheet.write_text(f"gene,term,decision,evidence,reference\njgi|Aspor1|11|x,{go(3)},accept,IDA,PMID:5\n")
    assert run_cli("review", "import", sheet, "--project", project.name, "--curator", "me")[0] == 0
    held_back = ProjectDecisions.of(project).submission(StandIns(db="Lab")).held_back
    assert "is a group" in held_back["fault"].item()
    project = load_proteome(project, NewFiles(files=[]), "5062", "Fungi")
    fit = ProjectDecisions.of(project).submission(StandIns(db="Lab")).fit
    assert fit[["gene", "taxon"]].to_numpy().tolist() == [["jgi_Aspor1_11_x", "5062"]]


def test_a_proteome_and_a_release_of_one_organism_stay_apart(small, newcomer, tmp_path):
    release = load_files(ontologies=small.obo, older=write_gaf(tmp_path / "fish.gaf", [row("A", 1)]))
    project = add(release, "Danio rerio", proteome=newcomer.proteome)
    assert (project.name, release.inputs().proteome, still_needed(project.inputs())) == (
        "newt",
        None,
        ["a reference species"],
    )
    assert projects.all_of_organism(["7955"]) == [release]
    assert add(project, "Fungi").record.taxa == ("4751",)
    command = ["annotate", newcomer.proteome, "--ontology", small.obo, "--other-species", newcomer.annotations]
    code, _, said = run_cli(*command, "--features", newcomer.hits, "--out", "-", "--project", release.name)
    assert code and "starts from a release" in said
    with pytest.raises(InputError, match="not FASTA"):
        add(project, proteome=newcomer.hits)
    assert len(projects.listed()) == 2


def test_the_example_proteome_has_its_own_project_and_needs_no_diamond(open_page, monkeypatch):
    monkeypatch.setenv("PATH", "")
    projects.with_example_files()
    next(button for button in open_page("Data", start="proteome").button if "proteome" in button.label).click().run()
    project = projects.named("example proteome")
    assert projects.example().inputs().older and project.record.is_example
    finished(project, AnnotateJob(inputs=project.inputs()))
    page = open_page("Predict")

    def shares():
        return [int(metric.value.rstrip("%")) for metric in page.metric]

    before = shares()
    page.slider(key="cutoff").set_value(0.8).run()
    assert len(before) == 4 and all(0 < after < share for after, share in zip(shares(), before, strict=True))


@pytest.mark.skipif(not shutil.which("diamond"), reason="needs DIAMOND on PATH")
def test_from_a_fasta_file_to_the_exports_in_a_browser(chromium, small, newcomer, home):
    def upload(**files):
        for role, path in files.items():
            page.locator(f".st-key-upload-{role} input[type=file]").set_input_files(path)
            page.locator(f".st-key-upload-{role}").get_by_test_id("stFileChipName").wait_for()
            b.settle(page)
        b.press(page, "Load these files")

    with b.server(home) as url:
        page = b.new_page(chromium)
        page.goto(url)
        page.get_by_role("tab", name="New proteome").click()
        b.fill(page, "Organism (optional)", "8319")
        b.fill(page, "Its group (optional)", "Metazoa")
        upload(proteome=newcomer.proteome, ontologies=small.obo)
        page.get_by_text("Still needed: a reference species.").wait_for()
        b.settle(page)
        upload(other_species=newcomer.annotations, other_sequences=newcomer.sequences)
        page.get_by_role("link", name="Next: annotate the proteins").click()
        b.press(page, "Annotate")
        page.get_by_text("Proteins by GO slim").wait_for()

        page = b.open_desk(chromium, f"{url}/review?search=iron", "a curator")
        support = page.locator("#support").inner_text()
        assert b.row_in_hand(page) == ("g0", go(3))
        assert "SYMQ0000" in support and "(human)" in support and "% identity" in support
        assert "![x](y) *protein*" in page.locator("#suggestion").inner_text()
        assert page.get_by_role("columnheader", name="Precision").is_visible()
        assert not page.locator("#known").count()
        page.keyboard.press("x")
        b.wait_until_saved(page)

        b.go_to(page, "Export")
        assert f"g0\t{go(2)}, {go(11)}\n" in downloaded(page, "topGO table").read_text()
        b.settle(page)
        assert f"{go(13)}\tg1\tribosome\n" in downloaded(page, "clusterProfiler table").read_text()
        b.settle(page)
        for label, text in {"Assigned by": "Lab", "Reference": "PMID:5", "Database of the protein ids": "Lab"}.items():
            page.get_by_role("textbox", name=label, exact=True).fill(text)
        gaf = downloaded(page, "GAF 2.2").read_text()
    assert f"Lab\tg0\tg0\tinvolved_in\t{go(2)}\tPMID:5\tIEA\tUniProtKB:Q0" in gaf and "taxon:8319" in gaf
    assert go(3) not in gaf
