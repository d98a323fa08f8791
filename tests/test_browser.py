"""The curator's journey, in a real browser."""

import re
import shutil

import pandas as pd
import pytest
from builders import facts, row, write_gaf

import gofunc
from benchmarks import browser as b
from gofunc import example
from gofunc.curation.store import Store

pytestmark = pytest.mark.skipif(not b.CHROMIUM, reason="the browser tests need Chromium on PATH, or GOFUNC_CHROMIUM")


@pytest.fixture(scope="module")
def chromium():
    with b.chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def first_visit(chromium, tmp_path_factory):
    """A workspace in which a newcomer has loaded the example and run the default, and every address requested."""
    home, requested = tmp_path_factory.mktemp("journey") / "home", []
    with b.server(home) as url:
        page = b.new_page(chromium)
        page.on("request", lambda request: requested.append(request.url))
        page.goto(f"{url}/review")
        page.get_by_role("link", name="Run a prediction").click()
        page.get_by_role("link", name="Load data").click()
        b.press(page, "Load the example")
        page.get_by_text("2,791 gene ids are in both releases").wait_for()
        page.get_by_role("link", name="Next: run a prediction").click()
        b.press(page, "Run")
        b.go_to(page, "Data")
        b.go_to(page, "Predict")
        page.reload()
        b.press(page, "Review")
        page.locator(".st-key-ancestry").get_by_text("Gene already has").wait_for()
        page.context.close()
    return home, [address for address in requested if not address.startswith((url, "data:", "blob:"))]


@pytest.fixture
def home(first_visit, tmp_path):
    return shutil.copytree(first_visit[0], tmp_path / "home")


def review(chromium, url, query=""):
    page = b.new_page(chromium)
    page.goto(f"{url}/review{query}")
    page.locator(".st-key-ancestry").wait_for()
    b.settle(page)
    return page


def decided(home):
    rows = Store(home / "projects" / "example" / "decisions.sqlite").current()
    return dict(zip(zip(rows["gene"], rows["term"], strict=True), rows["decision"], strict=True))


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("button", name=name).click()
    return download.value.path()


def test_a_newcomer_sees_confirmed_predictions_and_nothing_leaves_the_machine(chromium, first_visit, home):
    assert first_visit[1] == []
    with b.server(home) as url:
        page = review(chromium, url)
        headline = page.get_by_text("the newer release confirms")
        ours, baseline = re.search(r"(\d+) of the top 750.*gets (\d+)", headline.inner_text()).groups()
        assert int(ours) > 10 * int(baseline)
        headline.click()
        page.locator(".st-key-confirmed-BP").get_by_text("Term frequency").wait_for()
        b.fill(page, "Search", "tp53")
        assert (
            "search=tp53" in page.url
            and b.row_in_hand(review(chromium, url, "?" + page.url.split("?")[1]))[0] == b.row_in_hand(page)[0]
        )
        assert pd.read_csv(downloaded(page, "All rows"), sep="\t")["symbol"].str.contains("tp53").any()


def test_twenty_rows_by_keyboard_survive_a_restart_and_export(chromium, home):
    expected = {}
    with b.server(home) as url:
        page = review(chromium, url)
        for key in "aax1dj3aad" * 2 + "aau":
            if key == "u":
                last = expected.popitem()[0]
            elif key != "j":
                expected[b.row_in_hand(page)] = {"a": "accept", "d": "defer"}.get(key, "reject")
            b.key_to_next_row(page, key)
            b.settle(page)
        assert b.row_in_hand(page) == last
        page.keyboard.type("n=SUM(1) ![x](x.png)")
        page.keyboard.press("Escape")
        expected[last] = "accept"
        b.key_to_next_row(page, "a")
    assert len(expected) == 20 and decided(home) == expected
    with b.server(home) as url:
        page = review(chromium, url, "?decision=Accepted")
        assert expected[b.row_in_hand(page)] == "accept"
        b.go_to(page, "Export")
        b.fill(page, "Reference", "PMID:1")
        b.fill(page, "Assigned by", "ZFIN")
        exported = facts(gofunc.load_annotations(downloaded(page, "GAF 2.2"), example.latest().ontology))
        page.get_by_role("tab", name="All decisions").click()
        sheet = pd.read_csv(downloaded(page, "TSV"), sep="\t")
    held = {(r.gene, r.term) for r in sheet.itertuples() if r.status == "Now in the release"}
    assert {one[:2] for one in exported} == {pair for pair, decision in expected.items() if decision == "accept"} - held
    assert len(sheet) == 20 and sheet["note"].iloc[-1].startswith("'=SUM")


def test_fast_typing_puts_each_key_on_its_own_row(chromium, home, tmp_path):
    keys, meaning = "ajxdja1ajd" * 3, {"a": "accept", "x": "reject", "1": "reject", "d": "defer"}
    with b.server(home) as url:
        page = review(chromium, url, "?aspect=Cellular+component")
        queue = pd.read_csv(downloaded(page, "All rows"), sep="\t")
        pairs = list(zip(queue["gene"], queue["term"], strict=True))
        for start, delay in ((0, 0), (10, 40), (20, 200)):
            page.keyboard.type(keys[start : start + 10], delay=delay)
        gene, term = pairs[len(keys)]
        page.locator(".st-key-suggestion").get_by_text(re.compile(f"{gene}.*{term}")).wait_for()
    assert decided(home) == {pair: meaning[key] for pair, key in zip(pairs, keys, strict=False) if key != "j"}


def test_clicks_bulk_decisions_swaps_and_the_curators_name(chromium, home):
    def click(x, place):
        page.get_by_test_id("stDataFrame").first.click(position={"x": x, "y": 50 + 32 * place}, force=True)
        b.settle(page)

    with b.server(home) as url:
        page = review(chromium, url, "?aspect=Cellular+component")
        queue = pd.read_csv(downloaded(page, "All rows"), sep="\t")
        pairs = list(zip(queue["gene"], queue["term"], strict=True))
        b.fill(page, "Curator", "a curator's name")
        page.reload()
        page.locator(".st-key-ancestry").wait_for()
        for _ in range(2):
            click(250, 3)
            assert b.row_in_hand(page) == pairs[3]
            b.key_to_next_row(page, "j")
            b.settle(page)
        click(15, 0)
        click(15, 1)
        b.fill(page, "Note", "both")
        b.press(page, "Defer all")
        swapped = b.row_in_hand(page)
        page.get_by_text("Accept another term").click()
        b.fill(page, "Any other term", "centrosome")
        b.fill(page, "PMID", "123")
        page.keyboard.press("Escape")
        b.key_to_next_row(page, "a")
        page = review(chromium, url, "?decision=Accepted")
        page.get_by_text("Accepted as centrosome").wait_for()
        b.fill(page, "Note", "second look")
        b.press(page, "Accept")
    rows = Store(home / "projects" / "example" / "decisions.sqlite").current()
    assert rows[["gene", "term", "note", "reference"]].values.tolist() == [
        *([*pair, "both", ""] for pair in pairs[:2]),
        [swapped[0], "GO:0005813", "second look", "PMID:123"],
    ]
    assert rows["curator"][0] == "a curator's name"


def test_five_curators_at_once_and_two_on_one_row(chromium, home):
    with b.server(home) as url:
        queries = ["", "", "?aspect=Biological+process", "?aspect=Molecular+function", "?search=wnt"]
        pages = [review(chromium, url, query) for query in queries]
        for number, page in enumerate(pages):
            b.fill(page, "Curator", f"curator {number}")
            page.get_by_role("heading", name="Review").click()
        contested = b.row_in_hand(pages[0])
        b.key_to_next_row(pages[0], "a")
        pages[1].keyboard.press("x")
        pages[1].get_by_text("curator 0 has just set").wait_for()
        assert decided(home) == {contested: "accept"} and b.row_in_hand(pages[1]) == contested
        b.go_to(pages[1], "Predict")
        b.press(pages[1], "Run")
        expected = {contested: "accept"}
        for page in [pages[0], *pages[2:]] * 3:
            pair = b.row_in_hand(page)
            b.key_to_next_row(page, "j" if pair in expected else "d")
            expected.setdefault(pair, "defer")
        pages[1].get_by_role("button", name="Review").nth(1).wait_for()
        assert len(expected) > 8 and decided(home) == expected


def test_uploads_and_a_bad_file_that_changes_nothing(chromium, planted, tmp_path):
    def upload(**files):
        for role, path in files.items():
            page.locator(f".st-key-upload-{role} input[type=file]").set_input_files(path)
            page.locator(f".st-key-upload-{role}").get_by_test_id("stFileChipName").wait_for()
            b.settle(page)
        b.press(page, "Load these files")

    with b.server(tmp_path / "home") as url:
        page = b.new_page(chromium)
        page.goto(url)
        upload(ontologies=planted.obo, older=planted.old_path, newer=planted.new_path)
        page.get_by_text("216 gene ids are in both releases").wait_for()
        page.get_by_role("tab", name="What changed").click()
        page.get_by_text("25 of 25 changes").wait_for()
        before = (tmp_path / "home" / "projects" / "zebrafish" / "inputs.json").read_text()
        page.get_by_role("tab", name="Your files").click()
        upload(newer=write_gaf(tmp_path / "bad_`1`_file.gaf", [row("HLA-A*02:01*![x](y)", 1000)]))
        message = page.get_by_test_id("stAlertContentError").inner_text()
        assert "bad_`1`_file.gaf" in message and "HLA-A*02:01*![x](y)" in message
        assert (tmp_path / "home" / "projects" / "zebrafish" / "inputs.json").read_text() == before


def test_a_sweep_redraws_without_a_run_and_hands_its_best_to_predict(chromium, home):
    with b.server(home) as url:
        page = b.new_page(chromium)
        page.goto(f"{url}/sweep")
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
        assert len(list(home.glob("projects/*/runs/*/run.json"))) == 2
        assert len(pd.read_csv(downloaded(page, "Every run"), sep="\t")) == 4 * 4
        best = page.get_by_text("Best: ").inner_text()
        b.press(page, "Use it in Predict")
        assert float(page.get_by_role("slider", name="Perturbation").input_value()) == float(
            best.split("= ")[1].rstrip(".")
        )


def test_evaluate_draws_the_cut_off_plots_terms_and_cafa_curves(chromium, home):
    with b.server(home) as url:
        page = b.new_page(chromium)
        page.goto(f"{url}/evaluate")
        b.press(page, "Evaluate")
        page.locator(".st-key-cut-off-0").get_by_text("Term frequency").wait_for()
        page.get_by_role("slider", name="Most annotated terms").press("ArrowRight")
        page.get_by_text("without the top 3 terms").first.wait_for()
        for tab, label in (("Each term", "Score threshold"), ("CAFA measures", "Precision and recall")):
            page.get_by_role("tab", name=tab).click()
            page.get_by_text(label, exact=True).wait_for()
            b.settle(page)
        assert len(list(home.glob("projects/*/runs/*/run.json"))) == 4


def test_a_login_guards_every_page(chromium, home, tmp_path):
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "secrets.toml").write_text('[auth]\ncookie_secret = "only for this test"\n')
    with b.server(home, cwd=tmp_path) as url:
        page = b.new_page(chromium)
        page.goto(f"{url}/review")
        page.get_by_role("button", name="Log in").wait_for()
        b.settle(page)
        assert "Back-test" not in page.locator("body").inner_text()
