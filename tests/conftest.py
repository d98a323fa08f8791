import os
import shutil
import tempfile
from pathlib import Path

import builders
import pytest
from hypothesis import settings

SHARED = Path(__file__).parents[2] / "shared"
settings.register_profile("quick", max_examples=30, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


def pytest_configure(config):
    """No test or docstring example touches the user's own workspace."""
    home = os.environ["GOFUNC_HOME"] = tempfile.mkdtemp(prefix="gofunc-tests-")
    config.add_cleanup(lambda: shutil.rmtree(home, ignore_errors=True))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and os.environ.get("GOFUNC_NO_SKIPS") and "doctest" not in type(item).__name__.lower():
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
