"""Every project's decisions and their history as one SQLite file, and adding such a file to a workspace."""

import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import msgspec

from gofunc.common.errors import DamagedError, InputError
from gofunc.curation.entries import STORED_COLUMNS, Entry
from gofunc.curation.store import APPLICATION_ID, Store
from gofunc.workspace import projects
from gofunc.workspace.home import home
from gofunc.workspace.project import Project, ProjectRecord
from gofunc.workspace.sorting import projects_by_uid, sort_into_projects

BACKUP_APPLICATION_ID = 0x474F6662  # "GOfb"
BACKUP_FORMAT = 2
"""Format 1 is a bare decision store, which names no projects."""
_SCHEMA = f"""
    CREATE TABLE projects (number INTEGER PRIMARY KEY, record TEXT NOT NULL);
    CREATE TABLE history (project INTEGER NOT NULL, {", ".join(f"{name} TEXT NOT NULL" for name in STORED_COLUMNS)});
    PRAGMA application_id = {BACKUP_APPLICATION_ID};
    PRAGMA user_version = {BACKUP_FORMAT};
"""
_INSERT = f"INSERT INTO history VALUES (?, {', '.join('?' * len(STORED_COLUMNS))})"
_APPLICATION_ID_BYTES = slice(68, 72)
"""Where SQLite's header keeps the id."""
MOST_NAMED = 20
_REMEDY = "Give a backup that gofunc wrote."


def _application_id(path: Path) -> int:
    if not path.is_file():
        return 0
    with path.open("rb") as file:
        header = file.read(100)
    return int.from_bytes(header[_APPLICATION_ID_BYTES]) if header.startswith(b"SQLite format 3") else 0


def holds_decisions(path: Path) -> bool:
    """Whether a file is a backup or a decision store."""
    return _application_id(path) in (APPLICATION_ID, BACKUP_APPLICATION_ID)


@dataclass(frozen=True)
class Backup:
    histories: Mapping[ProjectRecord, Sequence[Entry]]
    damage: Sequence[DamagedError] = ()
    """Why some projects are left out."""

    @classmethod
    def of_workspace(cls) -> "Backup":
        """A workspace with no decisions is refused: it is more likely the wrong one than one to back up."""
        histories = {}
        damage = []
        for project in projects.listed():
            try:
                if entries := project.decisions.entries():
                    histories[project.record] = entries
            except DamagedError as error:
                damage.append(error)
        if damage and not histories:
            raise damage[0]
        if not histories:
            raise InputError(
                f"The workspace {home()} has no decisions, so there is nothing to back up. "
                "If you expected some, check GOFUNC_HOME."
            )
        return cls(histories, damage)

    @property
    def size(self) -> int:
        """Its number of entries."""
        return sum(map(len, self.histories.values()))

    def content(self) -> bytes:
        with closing(sqlite3.connect(":memory:")) as db:
            db.executescript(_SCHEMA)
            for number, (record, entries) in enumerate(self.histories.items()):
                db.execute("INSERT INTO projects VALUES (?, ?)", (number, msgspec.json.encode(record).decode()))
                db.executemany(_INSERT, ([number, *entry.as_row()] for entry in entries))
            db.commit()
            return db.serialize()

    def check_can_replace(self, path: Path) -> None:
        """Refuse to write over a backup that has entries which this one lacks."""
        if not holds_decisions(path):
            return
        try:
            theirs = {entry.uid for entries in _read(path).values() for entry in entries}
        except DamagedError as error:
            raise InputError(f"{path} is a damaged backup, which may yet be mended. Choose another --out.") from error
        ours = {entry.uid for entries in self.histories.values() for entry in entries}
        if lost := len(theirs - ours):
            raise InputError(
                f"{path} is a backup with {lost:,} entries that the workspace {home()} lacks, so it was not replaced. "
                "Check GOFUNC_HOME, restore that backup first, or choose another --out."
            )


def _read(path: Path) -> dict[ProjectRecord | None, list[Entry]]:
    """A backup's entries by project. Those of format 1 stand under None."""
    if not path.is_file() or not path.stat().st_size:
        raise InputError(f"{path.name} is missing or empty. {_REMEDY}")
    if _application_id(path) != BACKUP_APPLICATION_ID:
        return {None: Store(path, path.name, _REMEDY).entries()}
    try:
        with closing(sqlite3.connect(":memory:")) as db:
            content = path.read_bytes()
            db.deserialize(content)
            db.row_factory = sqlite3.Row
            about = "SELECT * FROM pragma_user_version, pragma_page_count, pragma_page_size"
            version, pages, page_size = db.execute(about).fetchone()
            if version > BACKUP_FORMAT:
                raise InputError(f"{path.name} was written by a newer gofunc. Upgrade gofunc.")
            if pages * page_size != len(content):
                raise sqlite3.DatabaseError("the file is cut short")
            histories: dict[ProjectRecord | None, list[Entry]] = {}
            for number, record in db.execute("SELECT number, record FROM projects").fetchall():
                rows = db.execute("SELECT * FROM history WHERE project = ? ORDER BY rowid", (number,))
                histories[msgspec.json.decode(record, type=ProjectRecord)] = list(map(Entry.from_row, rows))
            return histories
    except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
        raise DamagedError(f"{path.name} is damaged ({error}). {_REMEDY}") from error


def _project_for(
    record: ProjectRecord, entries: Sequence[Entry], of_uid: Mapping[str, Project], in_backup: Sequence[ProjectRecord]
) -> Project:
    """The project that has some of these entries, or one of the same name and organism, or the organism's only one.

    Otherwise it is a new one. Two projects that a backup keeps apart stay apart.
    """
    for entry in entries:
        if entry.uid in of_uid:
            return of_uid[entry.uid]
    if record.is_example:
        example = projects.example(proteome=record.is_proteome)
        return example if example.exists else projects.with_example_files(proteome=record.is_proteome)
    namesake = projects.find(record.name)
    if namesake and not namesake.record.is_example and namesake.record.is_proteome == record.is_proteome:
        neither_has_a_taxon = not namesake.record.taxa and not record.taxa
        if namesake.record.is_of(record.taxa) or neither_has_a_taxon:
            return namesake
    here = projects.all_of_organism(record.taxa)
    there = [other for other in in_backup if other.is_of(record.taxa) and not other.is_example]
    if len(here) == len(there) == 1 and not record.is_proteome:
        return here[0]
    return projects.new(projects.free_name(record.name), record.taxa, is_proteome=record.is_proteome).update()


def add_entries(project: Project, entries: Sequence[Entry]) -> int:
    """Add entries to a project's store. If that is damaged, it is set aside and they begin a new one."""
    try:
        project.decisions.entries()
    except DamagedError:
        project.set_decisions_aside()
    return project.decisions.add(entries)


def listed_briefly(pairs: Sequence[str]) -> str:
    named = "; ".join(pairs[:MOST_NAMED])
    return named if len(pairs) <= MOST_NAMED else f"{named}; and {len(pairs) - MOST_NAMED:,} more"


class Restored(NamedTuple):
    added: dict[str, int]
    """How many entries were new, by project."""
    decided_twice: list[str]
    """The pairs that the backup and this workspace each decided without knowing of the other."""

    def in_words(self) -> str:
        """
        >>> Restored({"mouse": 2, "rat": 0}, []).in_words()
        'Restored 2 entries (mouse: 2, rat: 0).'
        """
        by_project = ", ".join(f"{name}: {count:,}" for name, count in self.added.items()) or "the backup is empty"
        words = f"Restored {sum(self.added.values()):,} entries ({by_project})."
        if not self.decided_twice:
            return words
        return (
            f"{words} These were decided both here and in the backup: {listed_briefly(self.decided_twice)}. "
            "The later decision stands, and the full history has both."
        )


def decided_twice(here: Sequence[Entry], there: Sequence[Entry]) -> list[str]:
    """The pairs that two histories each decided without knowing of the other."""

    def pairs_only_in(entries: Sequence[Entry], others: Sequence[Entry]) -> dict[tuple[str, str], str]:
        shared_uids = {entry.uid for entry in others}
        own = [entry.decision for entry in entries if entry.uid not in shared_uids]
        return {(made.gene, made.term): f"{made.symbol or made.gene} and {made.term}" for made in own}

    only_here = pairs_only_in(here, there)
    return [name for pair, name in pairs_only_in(there, here).items() if pair in only_here]


def restore(path: Path) -> Restored:
    """Add a backup's entries to those here, losing none of either."""
    of_uid = projects_by_uid()
    restored = Restored({}, [])
    histories = _read(path)
    records = [record for record in histories if record]
    for record, entries in histories.items():
        if record:
            by_project = {_project_for(record, entries, of_uid, records): entries}
        else:
            by_project = sort_into_projects(entries)
        for project, own in by_project.items():
            absent = [entry for entry in own if entry.uid not in of_uid]
            restored.added[project.name] = restored.added.get(project.name, 0) + add_entries(project, absent)
            absent_uids = {entry.uid for entry in absent}
            here_before = [entry for entry in project.decisions.entries() if entry.uid not in absent_uids]
            restored.decided_twice.extend(decided_twice(here_before, own))
    return restored
