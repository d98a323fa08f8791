"""The files that the dashboard holds, and which of them are in use."""

import hashlib
import re
import shutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock

from gofunc.common.errors import InputError
from gofunc.common.files import replacing
from gofunc.curation.store import Store
from gofunc.workspace import runs
from gofunc.workspace.home import folder, home
from gofunc.workspace.inputs import SEVERAL, Inputs, Loaded
from gofunc.workspace.records import read_record, write_record


def decisions() -> Store:
    return Store(folder() / "decisions.sqlite")


def safe_name(name: str) -> str:
    """An upload's name is only a label, and never chooses the folder.

    >>> safe_name("../a:b.gaf")
    '_a_b.gaf'
    """
    return re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", name)[-80:].strip(". ") or "file"


def keep(name: str, content: bytes) -> Path:
    """Store a file under its checksum."""
    path = folder("files", hashlib.sha256(content).hexdigest()) / safe_name(name)
    if not path.exists():
        with replacing(path) as scratch:
            scratch.write_bytes(content)
    return path


def current() -> Inputs:
    stored = read_record(home() / "inputs.json")
    return Inputs.from_json(stored, home()) if stored else Inputs()


def change(edit: Callable[[Inputs], Inputs]) -> Inputs:
    """Switch to other inputs if they all read and fit together. If not, what was loaded stays as it was."""
    with FileLock(folder() / "inputs.lock"):
        inputs = edit(current())
        Loaded(inputs).check()
        write_record(home() / "inputs.json", inputs.as_json(home()))
    return inputs


def adding(inputs: Inputs, files: Iterable[tuple[str, Path]]) -> Inputs:
    """Inputs with more files, each under its role."""
    for role, path in files:
        value = tuple(dict.fromkeys((*getattr(inputs, role), path))) if role in SEVERAL else path
        inputs = replace(inputs, **{role: value})  # type: ignore[arg-type]
    return _settled(inputs)


def without(inputs: Inputs, role: str, path: Path) -> Inputs:
    if role == "ontology":
        return Inputs()
    value = tuple(other for other in getattr(inputs, role) if other != path) if role in SEVERAL else None
    return _settled(replace(inputs, **{role: value}))  # type: ignore[arg-type]


def _settled(inputs: Inputs) -> Inputs:
    if inputs.newer and not inputs.older:
        inputs = replace(inputs, older=inputs.newer, newer=None)
    return replace(inputs, split_at=None) if inputs.newer or not inputs.older else inputs


def remember_ontology(path: Path) -> None:
    """Keep a copy of the ontology that decisions were imported with, for exports to be checked against."""
    kept = keep(path.name, path.read_bytes())
    write_record(home() / "review.json", {"ontology": kept.relative_to(home()).as_posix()})


def review_inputs() -> Inputs:
    """The dashboard's inputs, or else just the ontology of the last imported sheet."""
    inputs, stored = current(), read_record(home() / "review.json")
    return Inputs(ontology=home() / stored["ontology"]) if stored and not inputs.ontology else inputs


@dataclass(frozen=True)
class StoredFile:
    path: Path
    size: int
    loaded: bool
    runs: int
    """How many runs need it."""


def stored_files() -> list[StoredFile]:
    loaded = {path for inputs in (current(), review_inputs()) for _, path in inputs.files()}
    needed = [set(run.files()) for run in runs.listed()]
    paths = sorted((path for path in home().glob("files/*/[!.]*")), key=lambda path: path.name)
    return [
        StoredFile(path, path.stat().st_size, path in loaded, sum(path in used for used in needed)) for path in paths
    ]


def delete_file(path: Path) -> None:
    with FileLock(folder() / "inputs.lock"):
        for file in stored_files():
            if file.path == path and (file.loaded or file.runs):
                raise InputError(f"{path.name} is still in use. Unload it and delete its runs first.")
            if file.path == path:
                path.unlink()


def clear_cache() -> None:
    for name in ("cache", "downloads", "sweeps"):
        shutil.rmtree(home() / name, ignore_errors=True)
