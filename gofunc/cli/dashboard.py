"""Starting the dashboard, safely."""

import os
import sys
from pathlib import Path

import gofunc


def app_path() -> Path:
    """Inside the package when installed from a wheel, and beside it in a checkout."""
    package = Path(gofunc.__file__).parent
    return next(path for path in (package / "dashboard" / "app.py", package.parent / "app.py") if path.exists())


def serve(
    *, port: int | None, no_browser: bool, host: str, names: tuple[str, ...], no_login: bool, scheduler: str | None
) -> None:
    from gofunc.ui import launch

    if scheduler:
        os.environ["GOFUNC_SCHEDULER"] = scheduler
    # With no screen there is no browser to open.
    headless = no_browser or (sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ))
    launch.run(app_path(), host=host, names=names, port=port, headless=headless, no_login=no_login)
