"""Bringing a workspace of format 1, which had no projects, to today's format.

Each step is atomic and can be done again, and the old files leave their places last. So a migration that is killed
loses nothing, and the next start finishes it. The old records and decision store are kept in `before-projects`.
"""

import uuid
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from filelock import FileLock

from gofunc.common.errors import DamagedError, InputError
from gofunc.curation.store import Store
from gofunc.workspace import example_files, loaded, projects
from gofunc.workspace.backups import add_entries
from gofunc.workspace.home import folder, home
from gofunc.workspace.inputs import Inputs
from gofunc.workspace.project import Project
from gofunc.workspace.records import from_plain, read_if_sound, write_record
from gofunc.workspace.runs import RunRecord
from gofunc.workspace.sorting import sort_into_projects

_OLD_FILES = ("inputs.json", "review.json", "decisions.sqlite")
_OLD_RUNS = "runs"
_UNDER_WAY = "migration-under-way"
Plain = dict[str, Any]


def is_needed() -> bool:
    has_old_runs = any(home().glob(f"{_OLD_RUNS}/*/run.json"))
    return has_old_runs or any((home() / name).exists() for name in (*_OLD_FILES, _UNDER_WAY))


def migrate() -> None:
    """Do nothing if the workspace is up to date. Call it before looking at projects."""
    if not is_needed():
        return
    with FileLock(home() / "migration.lock"):
        if is_needed():
            _migrate()


def _migrate() -> None:
    # Whatever a newer gofunc wrote is refused here, before anything changes.
    old_store = Store(home() / "decisions.sqlite")
    try:
        entries = old_store.entries()
    except DamagedError:
        entries = None
    in_use = _inputs_in(read_if_sound(home() / "inputs.json", Plain))
    imported = read_if_sound(home() / "review.json", Plain) or {}

    (home() / _UNDER_WAY).touch()
    opened = _project_with(in_use) if in_use else None
    for record_path in sorted(home().glob(f"{_OLD_RUNS}/*/run.json"), reverse=True):
        _move_run(record_path.parent, opened)
    for record_path in home().glob("projects/*/runs/*/run.json"):
        _rewrite_run(record_path)
    if entries is None:
        _hand_over_damaged(old_store.path, opened)
    else:
        for project, own in sort_into_projects(entries).items():
            add_entries(project, own)

    # Exports were checked against the dashboard's ontology, or else that of the last imported sheet.
    ontologies = in_use.ontologies if in_use else ()
    if not ontologies and "ontology" in imported:
        ontologies = (home() / imported["ontology"],)
    for project in projects.listed():
        if ontologies and not project.inputs().ontologies:
            project.set_inputs(replace(project.inputs(), ontologies=ontologies))
    if opened:
        projects.remember_opened(opened)
    _put_away_old_files()
    (home() / _UNDER_WAY).unlink()


def _plain_inputs(stored: Plain) -> Plain:
    ontology = stored["ontology"]
    return stored | {"ontologies": [ontology] if ontology else []}


def _inputs_in(stored: Plain | None) -> Inputs | None:
    """None if there are none, or they are damaged."""
    with suppress(DamagedError, KeyError, TypeError):
        inputs = from_plain(_plain_inputs(stored or {}), Inputs)
        return inputs if inputs.paths() else None
    return None


def _project_with(inputs: Inputs) -> Project:
    """The project of some inputs. If it has no files yet, it gets these."""
    if example_files.is_on_example(inputs):
        project = projects.example()
        inputs = example_files.completed(inputs)
    else:
        taxa: tuple[str, ...] = ()
        with suppress(InputError):  # a release that no longer reads names no organism
            taxa = loaded.load(inputs).taxa
        project = projects.of_organism(taxa)
    project = project.update()
    if not project.inputs().paths():
        project.set_inputs(inputs)
    return project


def _fallback(opened: Project | None) -> Project:
    return opened or next(iter(projects.listed()), None) or projects.of_organism(()).update()


def _move_run(run_folder: Path, opened: Project | None) -> None:
    record = read_if_sound(run_folder / "run.json", Plain) or {}
    inputs = _inputs_in(record.get("inputs"))
    project = _project_with(inputs) if inputs else _fallback(opened)
    project.runs_folder.mkdir(exist_ok=True)
    run_folder.rename(project.runs_folder / run_folder.name)


def _as_job(old: Plain) -> tuple[str, Plain]:
    """The kind and the fields of the job that a run of format 1 did."""
    request = old["request"]
    use = request["use"]
    selection = {
        "feature_sets": use["feature_sets"],
        "earlier_release": use["earlier"],
        "other_species": use["species"],
    }
    job = {"inputs": _plain_inputs(old["inputs"]), "selection": selection}
    if old["kind"] == "sweep":
        return "sweep", job | {"grid": request["grid"]}
    if "table" in request:
        return "score table", job | {"table": request["table"], "by_newer_release": use["backtest"]}
    job["settings"] = request["settings"]
    if old["kind"] == "predict":
        return "back-test" if use["backtest"] else "discover", job
    if use["backtest"]:
        return "release test", job
    return "cross-validation", job | {"folds": request["folds"]}


def _rewrite_run(path: Path) -> None:
    """A record that cannot be read stays as it is, and its run is listed as damaged."""
    old = read_if_sound(path, Plain)
    if old is None or old["format"] != 1:
        return
    with suppress(DamagedError, KeyError, TypeError):
        kind, job = _as_job(old)
        write_record(path, from_plain(old | {"kind": kind, "job": job, "has_result": kind != "sweep"}, RunRecord))


def _hand_over_damaged(old_store: Path, opened: Project | None) -> None:
    """A damaged store becomes a project's, where it is reported with its remedy, and never read as empty."""
    project = _fallback(opened)
    if not project.decisions.path.exists():
        old_store.rename(project.decisions.path)


def _put_away_old_files() -> None:
    archive = folder("before-projects")
    for name in _OLD_FILES:
        path = home() / name
        if path.exists():
            is_taken = (archive / name).exists()
            path.rename(archive / (f"{uuid.uuid4().hex[:6]}-{name}" if is_taken else name))
    with suppress(OSError):  # it may hold what a deleted run left behind
        (home() / _OLD_RUNS / "turn.lock").unlink(missing_ok=True)
        (home() / _OLD_RUNS).rmdir()
