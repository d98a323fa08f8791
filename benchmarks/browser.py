"""A real server and a real Chromium, for the benchmarks and the tests."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

CHROMIUM = os.environ.get("GOFUNC_CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
GOFUNC = (sys.executable, "-c", "from gofunc.cli import main; main()")
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def server(
    home: Path, *, command: Sequence[str | Path] = GOFUNC, cwd: Path | None = None, port: int | None = None
) -> Iterator[str]:
    """The dashboard's address. It is killed, not stopped, at the end."""
    port = port or free_port()
    environment = os.environ | {"GOFUNC_HOME": str(home)}
    url = f"http://127.0.0.1:{port}"
    with subprocess.Popen(
        [*command, "--no-browser", "--port", str(port)], env=environment, cwd=cwd, stdout=subprocess.DEVNULL
    ) as process:
        try:
            while process.poll() is None:
                with suppress(OSError), urllib.request.urlopen(f"{url}/_stcore/health", timeout=1):
                    break
                time.sleep(0.1)
            yield url
        finally:
            process.kill()


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIET) as browser:
        yield browser


def new_page(browser: Browser, *, dark: bool = False) -> Page:
    """A laptop's window, with a session of its own."""
    page = browser.new_page(viewport={"width": 1366, "height": 768}, color_scheme="dark" if dark else "light")
    page.set_default_timeout(180_000)
    return page


def settle(page: Page) -> None:
    """Wait until the page's script has finished, and fail if it raised."""
    page.wait_for_timeout(300)
    page.locator('[data-testid="stApp"][data-test-script-state="notRunning"]').wait_for()
    if page.get_by_test_id("stException").count():
        raise AssertionError("The page raised an exception")


def go_to(page: Page, name: str) -> None:
    page.get_by_test_id("stTopNavLink").filter(has_text=name).click()
    settle(page)


def press(page: Page, name: str) -> None:
    page.get_by_role("button", name=name).first.click()
    settle(page)


def fill(page: Page, label: str, text: str) -> None:
    field = page.get_by_role("textbox", name=label, exact=True)
    field.fill(text)
    field.press("Enter")
    settle(page)


def open_desk(browser: Browser, address: str, curator: str) -> Page:
    """The Review page at an address, in a new browser whose curator has given their name."""
    page = new_page(browser)
    page.goto(address)
    field = page.get_by_role("textbox", name="Curator")
    field.fill(curator)
    field.press("Enter")
    return page


def row_in_hand(page: Page) -> tuple[str, str]:
    """The gene id and the term id of the suggestion on screen."""
    gene, term = page.locator("#suggestion:has(h2)").evaluate("row => [row.dataset.gene, row.dataset.term]")
    return gene, term


def wait_until_saved(page: Page) -> None:
    """Wait until the server has answered every step that the desk sent."""
    page.locator(".status[data-waiting='0']").wait_for(state="attached")
