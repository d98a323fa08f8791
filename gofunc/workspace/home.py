"""Where the workspace is."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    """`GOFUNC_HOME`, or the user's data folder."""
    return Path(os.environ.get("GOFUNC_HOME") or user_data_path("gofunc", appauthor=False)).expanduser().absolute()


def folder(*parts: str) -> Path:
    """A folder in the workspace, made if need be. Only its owner can enter a workspace that we create."""
    home().mkdir(parents=True, exist_ok=True, mode=0o700)
    path = home().joinpath(*parts)
    path.mkdir(parents=True, exist_ok=True)
    return path


def is_in_workspace(path: Path) -> bool:
    """Whether a path, with its links followed, is the workspace or lies in it."""
    if not home().exists():
        return path.resolve().is_relative_to(home().resolve())
    resolved = path.resolve()
    return any(place.exists() and place.samefile(home()) for place in (resolved, *resolved.parents))
