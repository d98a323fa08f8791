"""How quickly the pages answer, in a real browser."""

import os
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from benchmarks import browser as b
from benchmarks.breadth import store_decisions
from benchmarks.harness import Data, Tables, in_project
from gofunc import Settings
from gofunc.evaluation.sweep import Grid
from gofunc.workspace import running
from gofunc.workspace.home import home
from gofunc.workspace.inputs import RELEASE_ALONE
from gofunc.workspace.jobs import BacktestJob, ReleaseTestJob, SweepJob
from gofunc.workspace.project import Project
from gofunc.workspace.review import Review

PAGES = ("Predict", "Review", "Sweep", "Evaluate", "Export", "Data")
_WATCH = """() => {
    const app = document.querySelector('[data-testid=stApp]');
    window.finished = false;
    new MutationObserver((_, observer) => {
        if (app.dataset.testScriptState === 'notRunning') {
            observer.disconnect();
            requestAnimationFrame(() => { window.finished = true });
        }
    }).observe(app, {attributeFilter: ['data-test-script-state']});
}"""

_WATCH_KEY = """headline => {
    const frame = () => new Promise(drawn => requestAnimationFrame(() => setTimeout(drawn)));
    const row = () => headline.dataset.gene + headline.dataset.term;
    const before = row();
    const start = performance.now();
    const when = async (isShown) => {
        while (!isShown()) await frame();
        return (performance.now() - start) / 1000;
    };
    const hasRow = () => row() !== before;
    const hasEvidence = () => hasRow() && headline.getRootNode().querySelector('#support');
    window.keyTimes = Promise.all([when(hasRow), when(hasEvidence)]);
}"""


def _answer(page: Any, act: Callable[[], object]) -> float:
    """From an action until the page's script has run and the browser has drawn a frame."""
    page.wait_for_timeout(700)
    page.evaluate(_WATCH)
    start = time.perf_counter()
    act()
    page.wait_for_function("window.finished")
    return time.perf_counter() - start


def _prepare(project: Project, decisions: int) -> None:
    inputs = project.inputs()
    run = running.start(project, BacktestJob(inputs=inputs))
    running.start(project, SweepJob(inputs=inputs, selection=RELEASE_ALONE, grid=Grid(("svd", "frequency"), (0.0,), 1)))
    for model in ("svd", "frequency"):
        running.start(project, ReleaseTestJob(inputs=inputs, selection=RELEASE_ALONE, settings=Settings(model=model)))
    if failed := [status for status in (one.wait() for one in project.runs()) if status.state != "done"]:
        raise RuntimeError(failed)
    ranking = Review.open(run, inputs).ranking
    store_decisions(project, ranking.annotations, ranking.pairs[["gene", "term"]].to_numpy()[1000:][:decisions])


def _desk_timings(page: Any) -> Iterator[tuple[str, Sequence[float]]]:
    """Timed in the browser, from just before a key is sent until a frame has shown its effect."""
    name = page.get_by_role("textbox", name="Curator")
    name.fill("benchmark")
    name.press("Enter")
    page.locator("#support").wait_for()

    def press(key: str) -> list[float]:
        page.wait_for_timeout(700)
        page.locator("#suggestion").evaluate(_WATCH_KEY)
        page.keyboard.press(key)
        return page.evaluate("window.keyTimes")

    to_rows, to_evidence = zip(*map(press, "dxa" * 5), strict=True)
    yield "Review: from a key to the next row", to_rows
    yield "Review: from a key to the next row's evidence", to_evidence
    _, to_evidence = zip(*(press("PageDown") for _ in range(9)), strict=True)
    yield "Review: from a jump of 12 rows to the evidence", to_evidence


def _timings(page: Any) -> Iterator[tuple[str, Sequence[float]]]:
    def visit(name: str) -> float:
        return _answer(page, page.get_by_test_id("stTopNavLink").filter(has_text=name).click)

    def slide(name: str) -> list[float]:
        slider = page.get_by_role("slider", name=name)
        return [_answer(page, lambda: slider.press("ArrowRight")) for _ in range(3)]

    def search(label: str, *texts: str) -> Iterator[float]:
        for text in texts:
            (field := page.get_by_role("textbox", name=label, exact=True)).fill(text)
            yield _answer(page, lambda: field.press("Enter"))

    first = [visit(name) for name in PAGES]
    yield "Slowest first opening of a page after a restart", [max(first)]
    yield from zip(
        (f"Open {name}" for name in PAGES),
        zip(*([visit(n) for n in PAGES] for _ in range(3)), strict=True),
        strict=True,
    )
    _answer(page, page.get_by_role("tab", name="What changed").click)
    yield "Data: search the changes", list(search("Search the changes", "kinase", "IBA", "wnt"))
    visit("Predict")
    yield "Predict: the p slider", slide("Perturbation")
    visit("Sweep")
    yield "Sweep: the top P slider", slide("Top P")
    visit("Evaluate")
    _answer(page, page.get_by_test_id("stRadio").get_by_text("The newer release").click)
    yield "Evaluate: the cut-off slider", slide("Cut-off")
    yield "Evaluate: the score slider", slide("Score that counts")
    visit("Review")
    yield "Review: search", list(search("Search", "kinase", "wnt", ""))
    yield from _desk_timings(page)


def tables(data: Data) -> Tables:
    rows: dict[str, dict[str, str]] = {}
    for name, decisions in (("example", 0), ("yeast", 1000), ("human", 10_000)):
        os.environ["GOFUNC_HOME"] = str(data.scratch / f"pages-{name}")
        _prepare(in_project(data.inputs(name, extras=True)), decisions)
        with b.server(home()) as url, b.chromium() as browser:
            page = b.new_page(browser)
            page.goto(url)
            page.get_by_text("What was read").wait_for()
            for action, times in _timings(page):
                cell = f"{statistics.median(times) * 1000:,.0f} ms"
                rows.setdefault(action, {"Action": action})[f"{name}, {decisions:,} decisions"] = cell
    yield "Pages, in Chromium: medians", list(rows.values())
