"""Starting the dashboard, safely."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

import gofunc


@dataclass(frozen=True)
class ServerOptions:
    port: int | None
    no_browser: bool
    project: str | None
    host: str
    names: tuple[str, ...]
    no_login: bool
    scheduler: str | None


def app_path() -> Path:
    """Inside the package when installed from a wheel, and beside it in a checkout."""
    package = Path(gofunc.__file__).parent
    installed = package / "dashboard" / "app.py"
    return installed if installed.exists() else package.parent / "app.py"


def _has_screen() -> bool:
    return sys.platform != "linux" or "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ


def _open_first(name: str) -> None:
    from gofunc.cli.working import open_workspace
    from gofunc.workspace import projects

    open_workspace()
    projects.remember_opened(projects.named(name))


def serve(server: ServerOptions) -> None:
    from gofunc.ui import launch
    from gofunc.workspace.worker import SCHEDULER

    if server.scheduler:
        os.environ[SCHEDULER] = server.scheduler
    if server.project:
        _open_first(server.project)
    headless = server.no_browser or not _has_screen()
    launch.run(
        app_path(), host=server.host, names=server.names, port=server.port, headless=headless, no_login=server.no_login
    )
