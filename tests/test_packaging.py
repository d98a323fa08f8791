"""The wheel, installed away from the checkout."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from benchmarks import browser as b
from gofunc import example


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    pytest.importorskip("hatchling", reason="needs hatchling, from the dev extra")
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder],
        cwd=Path(__file__).parents[1],
        check=True,
    )
    return next(folder.glob("*.whl"))


def test_the_wheel_has_the_config_but_no_secrets_and_a_small_example(wheel):
    names = zipfile.ZipFile(wheel).namelist()
    assert [name for name in names if ".streamlit" in name] == ["gofunc/dashboard/.streamlit/config.toml"]
    assert sum(path.stat().st_size for path in example.FOLDER.glob("*.xz")) < 12e6
    assert {"gofunc/py.typed", "gofunc/__init__.pyi"} <= set(names)
    assert {f"gofunc/formats/go_taxa/{name}" for name in ("constraints.tsv", "taxa.tsv", "CREDITS.md")} <= set(names)


@pytest.mark.skipif(not b.CHROMIUM, reason="the browser tests need Chromium on PATH, or GOFUNC_CHROMIUM")
def test_the_installed_dashboard_runs_from_any_folder_on_loopback(wheel, tmp_path, monkeypatch):
    site = tmp_path / "site"
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", site, wheel], check=True)
    monkeypatch.setenv("PYTHONPATH", str(site))
    where = subprocess.check_output(
        [sys.executable, "-c", "import gofunc; print(gofunc.__file__)"], cwd=tmp_path, text=True
    )
    assert where.startswith(str(site))
    command = [site / ("Scripts" if os.name == "nt" else "bin") / "gofunc"]
    with b.server(tmp_path / "home", command=command, cwd=tmp_path) as url, b.chromium() as browser:
        page = b.new_page(browser)
        page.goto(url)
        b.press(page, "Load the example")
        page.get_by_role("link", name="Next: run a prediction").click()
        b.press(page, "Run")
        b.press(page, "Review")
        page.locator("#suggestion").wait_for()
        page = b.open_desk(browser, page.url, "a curator")
        page.locator("#ancestry").wait_for()
        first = b.row_in_hand(page)
        page.keyboard.press("a")
        b.wait_until_saved(page)
        assert b.row_in_hand(page) != first
