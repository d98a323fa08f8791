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


@contextmanager
def server(home: Path, *, command: Sequence[str | Path] = GOFUNC, cwd: Path | None = None) -> Iterator[str]:
    """The dashboard's address. It is killed, not stopped, at the end."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    environment, url = os.environ | {"GOFUNC_HOME": str(home)}, f"http://127.0.0.1:{port}"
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


def row_in_hand(page: Page) -> tuple[str, str]:
    """The gene id and the term id of the suggestion on screen."""
    parts = page.locator(".st-key-suggestion").get_by_test_id("stText").inner_text().split(" · ")
    return parts[0], parts[-2]


def key_to_next_row(page: Page, key: str) -> None:
    """Press a key, and wait for another row to show."""
    before = page.locator(".st-key-suggestion").inner_text()
    page.keyboard.press(key)
    changed = "text => (document.querySelector('.st-key-suggestion')?.innerText ?? text) !== text"
    page.wait_for_function(changed, arg=before)
