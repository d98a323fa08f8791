"""What the browser tests share. Their fixtures, `chromium`, `first_visit` and `visited_home`, are in conftest.py."""

from pathlib import Path
from typing import NamedTuple

from benchmarks import browser as b


class Visit(NamedTuple):
    home: Path
    outside_requests: list[str]
    """Every address that the browser asked for, apart from the dashboard's own."""


def visit_as_newcomer(chromium, home):
    """Follow the empty pages' links, load the example, run the default and open its result."""
    requested = []
    with b.server(home) as url:
        page = b.new_page(chromium)
        page.on("request", lambda request: requested.append(request.url))
        page.goto(f"{url}/predict")
        page.get_by_role("link", name="Load data").click()
        b.press(page, "Load the example")
        page.get_by_text("2,791 gene ids are in both releases").wait_for()
        page.get_by_role("link", name="Next: run a prediction").click()
        b.press(page, "Run")
        b.go_to(page, "Data")
        b.go_to(page, "Predict")
        page.reload()
        b.press(page, "Review")
        page.get_by_text("The back-test confirmed").first.wait_for()
        b.settle(page)
        page.context.close()
    return Visit(home, [address for address in requested if not address.startswith((url, "data:", "blob:"))])


def downloaded(page, name):
    """The path of the file that a button downloads."""
    with page.expect_download() as download:
        page.get_by_role("button", name=name).click()
    return download.value.path()
