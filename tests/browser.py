"""A real server and a real Chromium, for tests and benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress

CHROMIUM = os.environ.get("GOFUNC_CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def server(home, *, command=None, cwd=None, port=None, env=None):
    port = port or free_port()
    command = command or [sys.executable, "-c", "from gofunc.cli import main; main()"]
    environment = os.environ | {"GOFUNC_HOME": str(home)} | (env or {})
    process = subprocess.Popen([*command, "--no-browser", "--port", str(port)], env=environment, cwd=cwd)
    try:
        url = f"http://127.0.0.1:{port}"
        for _ in range(300):
            with suppress(OSError), urllib.request.urlopen(f"{url}/_stcore/health", timeout=1):
                break
            time.sleep(0.1)
        yield url
    finally:
        process.kill()
        process.wait()


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        yield browser
        browser.close()


def new_page(browser, **options):
    page = browser.new_context(**{"viewport": {"width": 1366, "height": 768}} | options).new_page()
    page.set_default_timeout(120_000)
    return page


def settle(page):
    """Wait until the page's script has finished, and fail if it raised."""
    page.wait_for_timeout(150)
    page.locator('[data-testid="stApp"][data-test-script-state="notRunning"]').wait_for()
    assert not page.get_by_test_id("stException").count()


def go_to(page, name):
    page.get_by_test_id("stTopNavLink").filter(has_text=name).click()
    settle(page)


def press(page, name):
    page.get_by_role("button", name=name).first.click()
    settle(page)


def choose(page, label, option):
    page.get_by_role("combobox", name=label).first.click()
    page.get_by_role("option", name=option).first.click()
    settle(page)


def fill(page, label, text):
    field = page.get_by_role("textbox", name=label, exact=True)
    field.fill(text)
    field.press("Enter")
    settle(page)


def row_in_hand(page):
    """The gene id and the term id of the suggestion on screen."""
    parts = page.locator(".st-key-suggestion").get_by_test_id("stText").inner_text().split(" · ")
    return parts[0], parts[-2]


def key_to_next_row(page, key):
    """Press a key, and wait for another row to show."""
    before = page.locator(".st-key-suggestion").inner_text()
    page.keyboard.press(key)
    page.wait_for_function(
        "text => (document.querySelector('.st-key-suggestion')?.innerText ?? text) !== text", arg=before
    )
