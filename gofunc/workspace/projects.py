"""The workspace's projects: finding, naming and deleting them, and which one a release belongs to."""

import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import count
from pathlib import Path

from gofunc.common.errors import InputError
from gofunc.common.files import scratch_beside
from gofunc.data.annotations import Annotations
from gofunc.workspace import example_files, loaded
from gofunc.workspace.home import folder, home
from gofunc.workspace.inputs import Inputs
from gofunc.workspace.organisms import organism_name
from gofunc.workspace.project import Project, ProjectRecord
from gofunc.workspace.records import read_if_sound, write_record

EXAMPLE = example_files.PROJECT_NAME
NO_ORGANISM = "unnamed organism"
LONGEST_NAME = 60
SLIP_SIMILARITY = 0.75
"""One wrong or swapped letter leaves a name of four letters at least this similar to itself."""
SAME_TABLE_SHARE = 0.9
"""A table with no taxon is a later version of one with the same name if it keeps this share of that one's pairs.
Two organisms' tables can share their gene symbols, but not nearly all their annotations."""


@dataclass(frozen=True)
class _Opened:
    project: str


def listed() -> list[Project]:
    """By name."""
    found = [Project.at(path) for path in home().glob("projects/[!.]*") if path.is_dir()]
    return sorted((project for project in found if project.exists), key=lambda project: project.name.casefold())


def _clean(name: str) -> str:
    return " ".join(name.split())


def find(name: str) -> Project | None:
    """The project with this name, in any letter case."""
    wanted = _clean(name).casefold()
    return next((project for project in listed() if project.name.casefold() == wanted), None)


def named(name: str) -> Project:
    """The same, but a name that no project has is refused."""
    if project := find(name):
        return project
    names = ", ".join(project.name for project in listed()) or "none"
    raise InputError(f"There is no project '{name}' in the workspace {home()}. Its projects are: {names}.")


def mistyped_as(name: str, taxa: Sequence[str]) -> Project | None:
    """The project that an unknown name is probably a slip for, of those that could hold a release with these taxa.

    Names that differ only in their numbers, such as 'mouse' and 'mouse 2', are meant to differ.
    """

    def letters(text: str) -> str:
        return "".join(filter(str.isalpha, text.casefold()))

    fitting = {project.name.casefold(): project for project in listed() if project.record.can_hold(taxa)}
    for close in get_close_matches(_clean(name).casefold(), fitting, cutoff=SLIP_SIMILARITY):
        is_numbered = letters(close) == letters(name) and re.findall(r"\d+", close) != re.findall(r"\d+", name)
        if not is_numbered:
            return fitting[close]
    return None


def _checked_name(name: str) -> str:
    name = _clean(name)
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        raise InputError(f"A project's name needs from 1 to {LONGEST_NAME} printable characters.")
    return name


def _numbered(text: str, separator: str) -> Iterator[str]:
    yield text
    yield from (f"{text}{separator}{number}" for number in count(2))


def free_name(wanted: str) -> str:
    """The name, with a number after it if it is taken."""
    taken = {project.name.casefold() for project in listed()}
    short = _clean(wanted)[: LONGEST_NAME - 4].strip()
    return next(name for name in _numbered(short, " ") if name.casefold() not in taken)


def new(name: str, taxa: Sequence[str] = (), *, is_example: bool = False, is_proteome: bool = False) -> Project:
    """A project that is not on the disk yet."""
    name = _checked_name(name)
    if find(name):
        raise InputError(f"There is already a project '{name}'. Choose another name.")
    plain = "-".join(re.findall(r"[a-z0-9]+", name.lower())) or "project"
    record = ProjectRecord(name=name, taxa=tuple(taxa), is_example=is_example, is_proteome=is_proteome)
    candidates = (Project(home() / "projects" / project_id, record) for project_id in _numbered(plain, "-"))
    return next(project for project in candidates if not project.exists)


def rename(project: Project, name: str) -> Project:
    name = _checked_name(name)
    if (other := find(name)) and other.id != project.id:
        raise InputError(f"There is already a project '{other.name}'. Choose another name.")
    return project.update(lambda record: replace(record, name=name))


def delete(project: Project) -> None:
    """Delete a project and its runs. One that has ever had a decision stays, as decisions cannot be made again."""
    if project.has_history:
        raise InputError(f"The project '{project.name}' has decisions in its history, so it cannot be deleted.")
    for run in project.runs():
        run.delete()
    hidden = project.folder.rename(scratch_beside(project.folder))
    shutil.rmtree(hidden, ignore_errors=True)


def last_opened() -> Project | None:
    """The project that a new browser session starts in."""
    opened = read_if_sound(home() / "workspace.json", _Opened)
    projects = listed()
    remembered = [project for project in projects if opened and project.id == opened.project]
    return next(iter(remembered or projects), None)


def remember_opened(project: Project) -> None:
    with suppress(OSError):  # a read-only workspace can still be looked at
        write_record(folder() / "workspace.json", _Opened(project.id), durable=False)


def example(*, proteome: bool = False) -> Project:
    """The example's project, or that of the example proteome. It may not be on the disk yet."""
    for project in listed():
        if project.record.is_example and project.record.is_proteome == proteome:
            return project
    name = example_files.PROTEOME_PROJECT_NAME if proteome else EXAMPLE
    return new(free_name(name), [example_files.TAXON], is_example=True, is_proteome=proteome)


def with_example_files(*, proteome: bool = False) -> Project:
    """The example's project, with exactly the bundled files. No other project changes."""
    project = example(proteome=proteome).update()
    project.set_inputs(example_files.stored(proteome=proteome))
    return project


def all_of_organism(taxa: Sequence[str]) -> list[Project]:
    """An organism's projects, apart from the example and from those that start from sequences."""
    of_taxa = [project for project in listed() if project.record.is_of(taxa)]
    return [project for project in of_taxa if not project.record.is_example and not project.record.is_proteome]


def of_organism(taxa: Sequence[str]) -> Project:
    """The project that is named after an organism, or else its first, or else a new one. It is never the example."""
    if not taxa:
        unnamed = find(NO_ORGANISM)
        return unnamed if unnamed and not unnamed.record.taxa else new(free_name(NO_ORGANISM))
    name = organism_name(taxa[0])
    own = all_of_organism(taxa)
    namesakes = [project for project in own if project.name.casefold() == name]
    if own:
        return (namesakes or own)[0]
    unused = find(name)
    if unused and not unused.record.taxa and not unused.inputs().latest and not unused.has_history:
        return unused
    return new(free_name(name), taxa)


def _pairs(release: Annotations) -> set[tuple[str, str]]:
    return set(zip(release.ids[release.rows["gene"]], release.ontology.ids[release.rows["term"]], strict=True))


def _holds_version_of(project: Project, release: Annotations) -> bool:
    inputs = project.inputs()
    if not inputs.ready or release.name not in {path.name for path in (inputs.older, inputs.newer) if path}:
        return False
    with suppress(InputError):  # a stored copy that is damaged matches nothing
        source = loaded.load(inputs)
        held = _pairs(source.latest if source.latest.name == release.name else source.older)
        return len(held & _pairs(release)) >= SAME_TABLE_SHARE * len(held)
    return False


def new_for_proteome(fasta: Path) -> Project:
    """A project that is named after a FASTA file, and is not on the disk yet."""
    return new(free_name(fasta.name.partition(".")[0] or "proteome"), is_proteome=True)


def of_release(inputs: Inputs) -> Project:
    """The project that some inputs belong to, which may not be on the disk yet.

    A release that names no organism gets a project of its own, since its gene ids may also be another organism's.
    So does each proteome.
    """
    if example_files.is_on_example(inputs):
        return example(proteome=bool(inputs.proteome))
    if inputs.proteome:
        holding = [project for project in listed() if project.has_proteome_of(inputs)]
        return holding[0] if holding else new_for_proteome(inputs.proteome)
    source = loaded.load(inputs)
    if source.taxa:
        return of_organism(source.taxa)
    for project in listed():
        if _holds_version_of(project, source.latest):
            return project
    return new(free_name(source.latest.name.partition(".")[0] or NO_ORGANISM))
