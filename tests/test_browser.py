"""Loading, projects, storage, sweeps, evaluations and the login, in a real browser."""

import re

import pandas as pd
from browsing import downloaded
from builders import row, write_gaf

from benchmarks import browser as b
from gofunc.workspace import projects

EXAMPLE_SUMMARY = "2,791 gene ids are in both releases"
PLANTED_SUMMARY = "216 gene ids are in both releases"


def visit(chromium, url):
    page = b.new_page(chromium)
    page.goto(url)
    page.locator(".st-key-project-bar").wait_for()
    b.settle(page)
    return page


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    b.settle(page)


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option).click()
    page.keyboard.press("Escape")
    b.settle(page)


def upload(page, **files):
    for role, path in files.items():
        page.locator(f".st-key-upload-{role} input[type=file]").set_input_files(path)
        page.locator(f".st-key-upload-{role}").get_by_test_id("stFileChipName").wait_for()
        b.settle(page)
    b.press(page, "Load these files")


def upload_planted(page, planted):
    upload(page, ontologies=planted.obo, older=planted.old_path, newer=planted.new_path)
    page.get_by_text(PLANTED_SUMMARY).wait_for()
    b.settle(page)


def project_button(page, name, *, is_open=None):
    return page.locator(".st-key-project-bar").get_by_role("radio", name=name, checked=is_open)


def count_runs(home):
    return len(list(home.glob("projects/*/runs/*/run.json")))


def test_a_new_project_opens_and_takes_the_uploads(chromium, home, small):
    projects.new("before").update()
    with b.server(home) as url:
        page = visit(chromium, url)
        for name, start in (("mine", "Data"), ("yours", "Export")):
            b.go_to(page, start)
            b.press(page, "New project")
            page.get_by_role("textbox", name="Name", exact=True).fill(name)
            b.press(page, "Make the project")
            page.get_by_text(f"Made the project '{name}'").wait_for()
            b.settle(page)
            assert project_button(page, name, is_open=True).count() == 1
            assert page.url == f"{url}/?project={name}"
        upload(page, ontologies=small.obo)
    assert [project.name for project in projects.listed() if project.inputs().ontologies] == ["yours"]


def test_nothing_leaves_the_machine(first_visit):
    assert first_visit.outside_requests == []


def test_uploads_and_a_bad_file_that_changes_nothing(chromium, planted, home, tmp_path):
    inputs = home / "projects" / "zebrafish" / "inputs.json"
    with b.server(home) as url:
        page = visit(chromium, url)
        upload_planted(page, planted)
        open_tab(page, "What changed")
        page.get_by_text("25 of 25 changes").wait_for()
        before = inputs.read_text()
        open_tab(page, "Your files")
        upload(page, newer=write_gaf(tmp_path / "bad_`1`_file.gaf", [row("HLA-A*02:01*![x](y)", 1000)]))
        message = page.get_by_test_id("stAlertContentError").inner_text()
    assert "bad_`1`_file.gaf" in message
    assert "HLA-A*02:01*![x](y)" in message
    assert inputs.read_text() == before


def test_a_stored_file_is_used_again_with_no_upload(chromium, planted, home):
    with b.server(home) as url:
        page = visit(chromium, url)
        upload_planted(page, planted)
        stored = sorted(home.glob("files/*/*"))
        open_tab(page, "Your files")
        b.press(page, "Unload everything")
        page.get_by_role("dialog").get_by_role("button", name="Unload").click()
        page.get_by_text("They are still stored").wait_for()

        page = visit(chromium, url)
        requested = []
        page.on("request", lambda request: requested.append(request.url))
        assert page.get_by_text(PLANTED_SUMMARY).count() == 0
        choose(page, re.compile("Ontology, from the stored"), planted.obo.name)
        choose(page, re.compile("Release, from the stored"), planted.old_path.name)
        choose(page, re.compile("Newer release, from the stored"), planted.new_path.name)
        b.press(page, "Load these files")
        page.get_by_text(PLANTED_SUMMARY).wait_for()
    assert not any("upload_file" in address for address in requested)
    assert sorted(home.glob("files/*/*")) == stored


def test_one_click_switches_project_and_it_stays_over_a_page_change_and_a_reload(chromium, planted, visited_home):
    with b.server(visited_home) as url:
        page = visit(chromium, url)
        open_tab(page, "Your files")
        upload_planted(page, planted)
        project_button(page, "zebrafish", is_open=True).wait_for()
        other_tab = visit(chromium, page.url)

        project_button(page, "example").click()
        page.get_by_text(EXAMPLE_SUMMARY).wait_for()
        b.go_to(page, "Predict")
        page.get_by_role("button", name="Review").wait_for()
        project_button(page, "example", is_open=True).wait_for()

        # This tab keeps its own project, although the example is now the one that was opened last.
        b.go_to(other_tab, "Predict")
        other_tab.reload()
        other_tab.get_by_text("None yet").wait_for()
        project_button(other_tab, "zebrafish", is_open=True).wait_for()

        page.reload()
        page.get_by_role("button", name="Review").wait_for()
        project_button(page, "example", is_open=True).wait_for()


def test_deleting_runs_is_asked_and_then_told(chromium, visited_home):
    with b.server(visited_home) as url:
        page = visit(chromium, url)
        open_tab(page, "Storage")
        choose(page, "Runs to delete", "Back-test")
        choose(page, "Runs to delete", "Discover")
        dialog = page.get_by_role("dialog")

        b.press(page, "Delete runs")
        dialog.get_by_text("Delete 2 runs?").wait_for()
        dialog.get_by_role("button", name="Cancel").click()
        dialog.wait_for(state="hidden")
        assert count_runs(visited_home) == 2

        b.press(page, "Delete runs")
        dialog.get_by_role("button", name="Delete").click()
        page.get_by_text("Deleted 2 runs.").wait_for()
        page.get_by_text("No runs yet.").wait_for()
    assert count_runs(visited_home) == 0


def test_a_sweep_redraws_without_a_run_and_hands_its_best_to_predict(chromium, visited_home):
    with b.server(visited_home) as url:
        page = visit(chromium, f"{url}/sweep")
        page.get_by_role("slider", name="Repeats").press("Home")
        for aspect in ("Biological process", "Cellular component"):
            page.get_by_role("button", name=aspect).click()
            b.settle(page)
        b.press(page, "Run the sweep")
        page.get_by_text("Best: ").wait_for()
        page.get_by_role("slider", name="Top P").press("Home")
        page.get_by_text("Confirmed of the top 10", exact=True).wait_for()
        page.get_by_role("slider", name="Top P").press("End")
        page.get_by_text("Confirmed of the top 1000", exact=True).wait_for()
        assert count_runs(visited_home) == 3
        assert len(pd.read_csv(downloaded(page, "Every run"), sep="\t")) == 4 * 4
        best_p = page.get_by_text("Best: ").inner_text().split("= ")[1].rstrip(".")
        b.press(page, "Use it in Predict")
        assert float(page.get_by_role("slider", name="Perturbation").input_value()) == float(best_p)


def test_evaluate_draws_the_cut_off_plots_terms_and_cafa_curves(chromium, visited_home):
    with b.server(visited_home) as url:
        page = visit(chromium, f"{url}/evaluate")
        b.press(page, "Evaluate")
        page.locator(".st-key-cut-off-0").get_by_text("Term frequency").wait_for()
        page.get_by_role("slider", name="Most annotated terms").press("ArrowRight")
        page.get_by_text("without the top 3 terms").first.wait_for()
        for tab, label in (("Each term", "Score threshold"), ("CAFA measures", "Precision and recall")):
            open_tab(page, tab)
            page.get_by_text(label, exact=True).wait_for()
            b.settle(page)
    assert count_runs(visited_home) == 5


def test_a_login_guards_every_page(chromium, visited_home, tmp_path):
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "secrets.toml").write_text('[auth]\ncookie_secret = "only for this test"\n')
    with b.server(visited_home, cwd=tmp_path) as url:
        page = b.new_page(chromium)
        page.goto(f"{url}/review")
        page.get_by_role("button", name="Log in").wait_for()
        b.settle(page)
        assert "Discover" not in page.locator("body").inner_text()
