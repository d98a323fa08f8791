"""Making one project of two that are of the same organism."""

import uuid
from dataclasses import replace

from gofunc.common.errors import InputError
from gofunc.curation.store import Store
from gofunc.workspace import loaded, projects
from gofunc.workspace.backups import decided_twice, listed_briefly
from gofunc.workspace.home import folder
from gofunc.workspace.project import Project

ARCHIVE = "merged-projects"
"""The workspace's folder for what is left of merged projects: their records and their own copy of the decisions."""


def _obstacle(source: Project, target: Project) -> str:
    if source.id == target.id:
        return "A project cannot be merged into itself."
    if target.record.is_example:
        return "The example is for practice, and takes no other project's work. Merge it into the other one instead."
    if source.record.is_proteome != target.record.is_proteome and source.inputs().latest and target.inputs().latest:
        return "One of these projects starts from a release and the other from a proteome, so they stay apart."
    if not target.record.can_hold(source.record.taxa):
        return (
            f"The project '{source.name}' is of {source.record.organism}, and '{target.name}' is of "
            f"{target.record.organism}. Only projects of one organism can be merged."
        )
    return ""


def targets_for(source: Project) -> list[Project]:
    """The projects that one may be merged into. One that names no organism may be of any."""
    return [project for project in projects.listed() if not _obstacle(source, project)]


def _hand_over_files(source: Project, target: Project) -> None:
    """A target with no release takes the source's files. Otherwise it gains only a newer ontology."""
    theirs, own = source.inputs(), target.inputs()
    if not own.latest:
        target.set_inputs(theirs.adding(own.files()))
    elif theirs.ontologies:
        newest = loaded.newest_ontology([*theirs.ontologies, *own.ontologies])
        if newest not in own.ontologies:
            target.set_inputs(own.adding([("ontologies", newest)]))


def merge(source: Project, target: Project) -> str:
    """Move a project's decisions, their history and its runs into another, and say what was done.

    The source leaves the list last, so a merge that is interrupted loses nothing and can be done again.
    """
    if obstacle := _obstacle(source, target):
        raise InputError(obstacle)
    runs = source.runs()
    if any(run.status().is_active for run in runs):
        raise InputError(f"The project '{source.name}' has a run that is not finished. Wait for it, or cancel it.")
    entries = source.decisions.entries()
    on_both_sides = decided_twice(target.decisions.entries(), entries)

    target = target.update(lambda own: replace(own, taxa=tuple(dict.fromkeys((*own.taxa, *source.record.taxa)))))
    _hand_over_files(source, target)
    if entries:
        target.decisions.add(entries)
    target.runs_folder.mkdir(exist_ok=True)
    for run in runs:
        run.folder.rename(target.runs_folder / run.id)
    archived = source.folder.rename(folder(ARCHIVE) / f"{source.id}-{uuid.uuid4().hex[:6]}")
    if made_meanwhile := Store(archived / source.decisions.path.name).entries()[len(entries) :]:
        target.decisions.add(made_meanwhile)

    words = f"Merged '{source.name}' into '{target.name}' (entries of history: {len(entries):,}, runs: {len(runs):,})."
    if not on_both_sides:
        return words
    return (
        f"{words} These were decided in both: {listed_briefly(on_both_sides)}. "
        "The later decision stands, and the full history has both."
    )
