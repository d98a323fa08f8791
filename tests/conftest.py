import os
import shutil
import tempfile
from pathlib import Path

import browsing
import builders
import pytest
from hypothesis import settings
from newcomer import Newcomer
from streamlit.testing.v1 import AppTest

from benchmarks import browser

SHARED = Path(__file__).parents[2] / "shared"
settings.register_profile("quick", max_examples=30, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


def pytest_configure(config):
    """No test or docstring example touches the user's own workspace."""
    home = os.environ["GOFUNC_HOME"] = tempfile.mkdtemp(prefix="gofunc-tests-")
    config.add_cleanup(lambda: shutil.rmtree(home, ignore_errors=True))


def lacks_real_data(item):
    """The one reason to skip that CI allows, as a plain clone has no such folder."""
    return "shared" in getattr(item, "fixturenames", ()) and not SHARED.exists()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and os.environ.get("GOFUNC_NO_SKIPS") and not lacks_real_data(item):
        report.outcome, report.longrepr = "failed", f"CI runs every test, but this one skipped: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "data").is_dir():
        pytest.skip("needs the folder of real GO releases beside the project")
    return SHARED


@pytest.fixture(scope="session")
def real(shared):
    return builders.Real(shared / "data")


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty workspace."""
    monkeypatch.setenv("GOFUNC_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def small(tmp_path_factory):
    return builders.Small(tmp_path_factory.mktemp("small"))


@pytest.fixture(scope="session")
def planted(tmp_path_factory):
    return builders.Planted(tmp_path_factory.mktemp("planted"))


@pytest.fixture(scope="session")
def newcomer(tmp_path_factory):
    return Newcomer(tmp_path_factory.mktemp("newcomer"))


@pytest.fixture
def project(planted, home):
    """A project with the planted releases and their domains."""
    files = {"older": planted.old_path, "newer": planted.new_path, "features": planted.domains}
    project = builders.load_files(ontologies=planted.obo, **files)
    yield project
    for run in project.runs():
        run.cancel()


@pytest.fixture
def bring(small, home, tmp_path):
    """Imports a sheet, given as lines or bytes, against a release of two genes."""
    rows = [builders.row("A", 1), builders.row("B", 1), builders.row("B", 2, qualifier="NOT")]
    release = builders.write_gaf(tmp_path / "a.gaf", rows)

    def bring(lines, curator="one", *more):
        sheet = tmp_path / "sheet.csv"
        sheet.write_bytes(lines if isinstance(lines, bytes) else "\n".join(lines).encode())
        return builders.run_cli(
            "review", "import", sheet, "--annotations", release, "--ontology", small.obo, "--curator", curator, *more
        )

    return bring


@pytest.fixture
def open_page(home, monkeypatch):
    """Draws a page with no browser, and fails if it raises."""

    def open_page(name, **query):
        monkeypatch.setenv("GOFUNC_TEST_PAGE", name)
        app = AppTest.from_file(Path(__file__).with_name("one_page.py"), default_timeout=120)
        app.query_params.update(query)
        app.run()
        assert not app.exception, app.exception
        return app

    return open_page


@pytest.fixture(scope="module")
def chromium():
    """It lasts for a module and no longer, since Playwright holds the thread's event loop while it is open."""
    if not browser.CHROMIUM:
        pytest.skip("the browser tests need Chromium on PATH, or GOFUNC_CHROMIUM")
    with browser.chromium() as opened:
        yield opened


@pytest.fixture(scope="module")
def first_visit(chromium, tmp_path_factory):
    """A workspace in which a newcomer has loaded the example and run the default."""
    return browsing.visit_as_newcomer(chromium, tmp_path_factory.mktemp("journey") / "home")


@pytest.fixture
def visited_home(first_visit, tmp_path):
    """A copy of that workspace, for one test to change."""
    return shutil.copytree(first_visit.home, tmp_path / "home")
