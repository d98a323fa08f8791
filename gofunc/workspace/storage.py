"""What the workspace's stored files are used for, and deleting what is no longer needed."""

import shutil
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from gofunc.common.errors import InputError
from gofunc.workspace import projects, runs
from gofunc.workspace.home import home
from gofunc.workspace.stored_files import stored_paths

CACHES = ("cache", "downloads", "searches", "sweeps")


@dataclass(frozen=True)
class StoredFile:
    path: Path
    size: int
    projects: list[str]
    """The names of those that have it loaded."""
    runs: int
    """How many runs need it, in any project."""

    @property
    def is_used(self) -> bool:
        return bool(self.projects or self.runs)


def stored_files() -> list[StoredFile]:
    loaded_by = {project.name: project.inputs().paths() for project in projects.listed()}
    needed_by = Counter(path for run in runs.in_every_project() for path in run.files())
    files = []
    for path in stored_paths():
        names = [name for name, paths in loaded_by.items() if path in paths]
        files.append(StoredFile(path, path.stat().st_size, names, needed_by[path]))
    return files


def delete_files(paths: Collection[Path]) -> None:
    """Delete all of these stored files or, if any is in use, none."""
    chosen = [file for file in stored_files() if file.path in paths]
    for file in chosen:
        if file.is_used:
            raise InputError(f"{file.path.name} is still in use. Unload it and delete its runs first.")
    for file in chosen:
        file.path.unlink(missing_ok=True)


def clear_caches() -> None:
    for name in CACHES:
        shutil.rmtree(home() / name, ignore_errors=True)
