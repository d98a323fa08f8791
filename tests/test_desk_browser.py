"""The review desk, in a real browser."""

import random
import shutil
import sys
from unittest import mock

import pandas as pd
import pytest
from browsing import downloaded
from playwright.sync_api import expect

import gofunc
from benchmarks import browser as b
from gofunc.curation.decisions import REASONS
from gofunc.curation.store import Store
from gofunc.workspace import projects, running

SLOW_SERVER = (
    sys.executable,
    "-c",
    "import time; from gofunc.cli import main; from gofunc.ui.desk import component; save = component.answers_to;"
    "component.answers_to = lambda steps: time.sleep(0.5) or save(steps); main()",
)
MEANING = {
    "a": ("accept", ""),
    "x": ("reject", "Other"),
    "d": ("defer", ""),
    **{key: ("reject", reason) for key, reason in zip("1234567890", REASONS, strict=True)},
}
NOTES = ["bad data 2019", "a dux", "NF-κB ≥2 ✓", "=SUM(1) <b>x</b>", "rerun, c"]
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def discovered(tmp_path_factory):
    home = tmp_path_factory.mktemp("discovered")
    with mock.patch.dict("os.environ", GOFUNC_HOME=str(home)):
        project = projects.with_example_files()
        job = gofunc.DiscoverJob(inputs=project.inputs(), settings=gofunc.Settings(aspects=["CC"]))
        running.keep(project, job, job.run(), 1)
    return home


@pytest.fixture
def home(discovered, tmp_path, monkeypatch):
    monkeypatch.setenv("GOFUNC_HOME", str(tmp_path / "home"))
    return shutil.copytree(discovered, tmp_path / "home")


@pytest.fixture
def url(home, chromium):
    with b.server(home) as address:
        yield address
        for context in chromium.contexts:
            context.close()


def desk(chromium, url, query="", curator="one"):
    page = b.open_desk(chromium, f"{url}/review{query}", curator)
    page.locator("#support").wait_for()
    return page


def stored(home, *columns):
    rows = Store(home / "projects" / "example" / "decisions.sqlite").current()
    return {(row["gene"], row["term"]): tuple(row[name] for name in columns) for row in rows.to_dict("records")}


def listed_pairs(page):
    page.get_by_role("button", name="Download").click()
    table = pd.read_csv(downloaded(page, "All rows"), sep="\t")
    page.keyboard.press("Escape")
    page.locator("#suggestion h2").click(position={"x": 600, "y": 5})
    return list(zip(table["gene"], table["term"], strict=True))


def line(page, number):
    return page.get_by_role("table", name="Suggestions").locator("tbody tr").nth(number)


def field(page, name):
    return page.get_by_label(name, exact=True)


def press(page, name):
    page.locator(".desk").get_by_role("button", name=name, exact=True).first.click()


def script(seed, length):
    """At least so many keys, in pieces of a note, which may be empty, and the key that ends the row."""
    chance = random.Random(seed)
    while length > 0:
        note = chance.choice(NOTES) if chance.random() < 0.1 else ""
        yield note, chance.choice("aaaxdd37" if note else "aaaxddj37")
        length -= len(note) + 3 if note else 1


def type_keys(page, *keys):
    for key in keys:
        page.keyboard.press(key, delay=50)


def type_text(page, text):
    """Playwright inserts a letter that its keyboard lacks with no key event, which no real keyboard does."""
    for letter in text:
        if letter.isascii():
            page.keyboard.type(letter, delay=50)
        else:
            session = page.context.new_cdp_session(page)
            session.send("Input.dispatchKeyEvent", {"type": "keyDown", "key": letter, "text": letter})
            session.detach()


def type_piece(page, note, key):
    if note:
        type_text(page, f"n{note}")
        page.keyboard.press("Escape", delay=50)
    page.keyboard.press(key, delay=50)


def test_two_hundred_keys_on_a_slow_server_give_exactly_what_was_meant(chromium, home):
    with b.server(home, command=SLOW_SERVER) as url:
        page = desk(chromium, url, "?learn=false")
        pairs, pieces = listed_pairs(page), list(script(0, 200))
        for piece in pieces:
            type_piece(page, *piece)
        b.wait_until_saved(page)
        assert page.get_by_role("alert").count() == 0 and b.row_in_hand(page) == pairs[len(pieces)]
    meant = {pair: (*MEANING[key], note) for pair, (note, key) in zip(pairs, pieces, strict=False) if key != "j"}
    assert stored(home, "decision", "reason", "note") == meant and sum(bool(note) for note, _ in pieces) > 4


def test_every_key_is_saved_or_reported_through_a_reload_a_colleague_and_a_restart(chromium, home):
    port, meant, pieces = b.free_port(), {}, script(1, 200)

    def work(count):
        for _, (note, key) in zip(range(count), pieces, strict=False):
            meant.update({} if key == "j" else {b.row_in_hand(page): ("one", *MEANING[key], note)})
            type_piece(page, note, key)

    with b.server(home, command=SLOW_SERVER, port=port) as url:
        page, colleague = desk(chromium, url), desk(chromium, url, curator="two")
        work(10)
        in_hand = b.row_in_hand(page)
        page.keyboard.type("nhalf a ", delay=50)
        page.reload()
        expect(field(page, "Note")).to_have_value("half a ")
        page.keyboard.type("note\nand more", delay=50)
        type_keys(page, "Escape", "d")
        meant[in_hand] = ("one", "defer", "", "half a note\nand more")

        contested = b.row_in_hand(page)
        while b.row_in_hand(colleague) != contested:
            colleague.keyboard.press("j")
        page.keyboard.type("nmine", delay=50)
        type_piece(colleague, "theirs", "d")
        b.wait_until_saved(colleague)
        type_keys(page, "Escape", "x")
        meant[contested] = ("two", "defer", "", "theirs")
        work(15)
    work(30)
    page.get_by_text("This browser keeps your").wait_for()
    with b.server(home, command=SLOW_SERVER, port=port):
        work(200)
        b.wait_until_saved(page)
        expect(page.get_by_role("alert")).to_have_count(1)
        expect(page.get_by_role("alert")).to_contain_text("“mine”")
    assert stored(home, "curator", "decision", "reason", "note") == meant


def test_two_curators_on_one_row_a_swap_onto_a_rejection_and_whose_undo_it_is(chromium, url, home):
    first, second = desk(chromium, url), b.new_page(chromium)
    second.goto(f"{url}/review")
    contested = b.row_in_hand(second)
    second.keyboard.press("a")
    expect(second.get_by_role("alert")).to_contain_text("give your name first")
    press(second, "Dismiss")
    b.fill(second, "Curator", "two")

    first.keyboard.type("nnot sure")
    first.keyboard.press("Escape")
    field(second, "Evidence code").select_option("IDA")
    field(second, "Reference").fill("123")
    press(second, "Accept")
    first.get_by_text("Since you opened this row: Accepted by two").wait_for()
    first.keyboard.press("x")
    expect(first.get_by_role("alert")).to_contain_text("IDA, PMID:123")
    assert stored(home, "curator", "reference") == {contested: ("two", "PMID:123")}
    press(first, "Save mine anyway")
    b.wait_until_saved(first)
    assert stored(home, "curator", "decision", "note") == {contested: ("one", "reject", "not sure")}

    other = desk(chromium, url, f"?view=Gene&gene={contested[0]}", curator="two")
    while b.row_in_hand(other) == contested or other.locator(".banners .notice").count():
        other.keyboard.press("j")
    other.keyboard.type(f"s{contested[1]}\na")
    expect(other.get_by_role("alert")).to_contain_text("Rejected by one")
    b.go_to(other, "Export")
    other.get_by_text("1 decision of yours could not be saved").wait_for()

    second.keyboard.press("u")
    expect(second.get_by_role("alert")).to_contain_text("has been decided again since")
    first.keyboard.press("u")
    b.wait_until_saved(first)
    assert stored(home, "curator", "reference") == {contested: ("two", "PMID:123")}
    expect(field(first, "Note")).to_have_value("not sure")


def test_ticks_notes_and_evidence_stay_with_their_rows(chromium, url, home):
    page = desk(chromium, url)
    pairs = listed_pairs(page)
    field(page, "Note").fill("only the first")
    for number in (1, 0, 2):
        line(page, number).get_by_role("checkbox").click()
    field(page, "Evidence code").select_option("IDA")
    field(page, "Reference").fill("PMID:7")
    press(page, "Accept all 3")
    line(page, 6).get_by_role("checkbox").click()
    page.keyboard.press("a")
    b.wait_until_saved(page)
    rows = stored(home, "evidence", "reference", "note", "rank")
    assert [rows[pair] for pair in pairs[:3]] == [
        ("IDA", "PMID:7", "only the first", "1"), ("IDA", "PMID:7", "", "2"), ("IDA", "PMID:7", "", "3"),
    ]  # fmt: skip
    assert set(rows) == {*pairs[:3], pairs[6]}

    page.keyboard.type("nbad data 2019", delay=150)
    line(page, 1).click()
    field(page, "Note").fill("second look")
    line(page, 3).click()
    page.get_by_text("Typed on 1 other row").wait_for()
    page.keyboard.type("bad data")
    expect(page.get_by_role("alert")).to_contain_text("“bad data” did nothing")
    b.wait_until_saved(page)
    assert stored(home, "evidence", "reference", "note", "rank") == rows | {
        pairs[1]: ("IDA", "PMID:7", "second look", "2")
    }

    page.wait_for_timeout(1000)
    page.keyboard.press("d")
    b.go_to(page, "Export")
    page.get_by_role("tab", name="All decisions").click()
    page.get_by_text("Deferred").first.wait_for()
    assert stored(home, "decision")[pairs[3]] == ("defer",)


def test_the_row_is_shown_and_checked_before_it_is_saved_and_a_not_has_its_own_evidence(chromium, url, home):
    page = desk(chromium, url, "?search=rps18+cytosolic+ribosome")
    expect(page.locator("#suggestion h2")).to_have_text("rps18 → cytosolic ribosome")
    accepted = b.row_in_hand(page)
    shown = tuple(field(page, name).input_value() for name in ("Relation", "Evidence code", "Reference", "With/from"))
    page.keyboard.press("a")
    b.wait_until_saved(page)
    assert stored(home, "relation", "evidence", "reference", "with_from") == {accepted: shown}
    assert b.row_in_hand(desk(chromium, url, "?decision=Accepted")) == accepted

    page = desk(chromium, url)
    denied = b.row_in_hand(page)
    press(page, "Record a NOT")
    page.get_by_text("A NOT needs its own evidence").wait_for()
    field(page, "Reference").fill("GO_REF:0000024|PMID:99")
    press(page, "Record a NOT")
    page.get_by_text("A NOT needs its own evidence").wait_for()
    field(page, "Reference").fill("")
    field(page, "Evidence code").select_option("IMP")
    expect(page.locator(".verdict.fault")).to_contain_text("PMID")
    field(page, "Reference").fill("99")
    press(page, "Record a NOT")
    b.wait_until_saved(page)
    assert stored(home, "decision", "evidence", "reference")[denied] == ("not", "IMP", "PMID:99")


def test_the_desk_fits_a_laptop_and_has_a_gene_a_paper_and_a_grid_as_ways_in(chromium, url, home):
    page = desk(chromium, url)
    for part in ("#suggestion", "#known", "#support", "#ancestry", ".reasons"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    assert "taxon " not in page.locator(".desk").inner_text().lower().replace("wrong taxon", "")

    page = desk(chromium, url, "?view=Gene&gene=TP53")
    expect(page.locator(".annotations")).to_contain_text("Annotations of tp53")
    assert {gene for gene, _ in listed_pairs(page)} == {"P79734"}
    paper = page.locator(".annotations").get_by_role("link", name="PMID:").first.inner_text()
    page = desk(chromium, url, f"?view=Paper&paper={paper}")
    expect(page.locator(".annotations")).to_contain_text("tp53")

    page = desk(chromium, url, "?view=Grid&under=GO:0005840")
    for kind in ("suggested", "empty"):
        cell = page.locator(f".grid td.{kind}").last
        key = cell.get_attribute("data-key")
        cell.click()
        expect(page.locator(f"#suggestion[data-gene='{key.split()[0]}'][data-term='{key.split()[1]}']")).to_be_visible()
        page.keyboard.press("x")
        b.wait_until_saved(page)
        assert stored(home, "decision")[tuple(key.split())] == ("reject",)
    expect(page.locator(".grid td.Rejected")).to_have_count(2)


def test_review_says_when_there_is_a_newer_run_and_what_is_new_in_it(chromium, url, home):
    page = desk(chromium, url)
    page.keyboard.type("ax")
    in_hand = b.row_in_hand(page)
    project = projects.example()
    job = gofunc.DiscoverJob(inputs=project.inputs(), settings=gofunc.Settings(model="svd", aspects=["MF"]))
    newer = running.keep(project, job, job.run(), 1)
    page.get_by_text("There is a newer run").wait_for()
    assert b.row_in_hand(page) == in_hand
    b.go_to(page, "Data")
    b.go_to(page, "Review")
    page.locator("#suggestion").get_by_text("Molecular function").wait_for()
    assert newer.id in page.url
    page.get_by_text("Next release").click()
    page.get_by_text("1 of 2", exact=True).wait_for()
    page.get_by_role("button", name="Review the new ones").click()
    page.locator("#support").wait_for()
    assert "queue=New" in page.url


def test_keys_that_were_meant_for_something_else_decide_nothing_for_good(chromium, home):
    with b.server(home, command=SLOW_SERVER) as url:
        page = desk(chromium, url)
        in_hand = b.row_in_hand(page)
        page.get_by_role("textbox", name="Search").fill("membrane")
        field(page, "Note").click()
        page.keyboard.type("about the row that I was looking at", delay=100)
        b.settle(page)
        assert "search=membrane" in page.url
        type_keys(page, "Escape", "d")
        b.wait_until_saved(page)
        only = {in_hand: ("about the row that I was looking at",)}
        assert stored(home, "note") == only

        page = desk(chromium, url)
        page.keyboard.type("add data", delay=30)
        page.keyboard.type(" too")
        press(page, "Undo those")
        b.press(page, "More filters")
        page.wait_for_timeout(2000)
        page.keyboard.type("dlg4")
        expect(page.locator(".notices")).to_contain_text("a panel was open")
        page.keyboard.press("Escape")
        b.wait_until_saved(page)
        assert stored(home, "note") == only


def test_two_tabs_show_the_same_form_and_export_points_out_what_is_not_saved(chromium, url, home):
    context = chromium.new_context()
    context.add_cookies([{"name": "gofunc_curator", "value": "one", "url": url}])
    first, second = context.new_page(), context.new_page()
    for page in (first, second):
        page.goto(f"{url}/review")
        page.locator("#support").wait_for(timeout=180_000)
    field(first, "Note").fill("from the first tab")
    expect(field(second, "Note")).to_have_value("from the first tab", timeout=2000)
    type_keys(second, "a", "k")
    field(second, "Reference").fill("PMID:9")
    second.get_by_text("Your changes are not saved").wait_for()
    b.go_to(second, "Export")
    second.get_by_text("What you typed on 1 row in Review is not saved yet").wait_for()
    assert list(stored(home, "note").values()) == [("from the first tab",)]
