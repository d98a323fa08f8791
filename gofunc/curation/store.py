"""One project's decisions in SQLite: an append-only history, and the latest entry for each gene and term."""

import sqlite3
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, fields, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from filelock import FileLock

from gofunc.common.errors import DamagedError, InputError
from gofunc.common.files import replacing

SCHEMA_VERSION = 2
APPLICATION_ID = 0x474F666E  # "GOfn"
DECISIONS = ("accept", "reject", "defer", "not")
"""To decide "not" is to annotate that the gene does not have the term. A rejection only turns a suggestion down."""
ANNOTATING = ("accept", "not")
"""The decisions that make a row for GO, and so carry a relation and evidence."""
UNDECIDED = ""
WAIT_SECONDS = 60
"""How long to wait for another writer, which may be importing a large sheet."""


@dataclass(frozen=True, kw_only=True)
class Decision:
    """What a curator decided. It carries the gene's details, so that it exports with no release at hand."""

    gene: str
    term: str
    decision: str
    curator: str
    run: str = ""
    reason: str = ""
    note: str = ""
    suggested: str = ""
    """The term that was offered, if the curator swapped it for this one."""
    evidence: str = ""
    reference: str = ""
    with_from: str = ""
    db: str = ""
    symbol: str = ""
    name: str = ""
    synonyms: str = ""
    type: str = ""
    taxon: str = ""
    relation: str = ""
    """As in a GAF, such as contributes_to, and never with NOT. Empty means the default for the term."""
    doubt: str = ""
    """What argued against the suggestion when it was decided."""
    rank: str = ""
    """The suggestion's rank in the queue when it was decided, if it had one."""


FIELDS = [field.name for field in fields(Decision)]
STORED_COLUMNS = ["uid", "batch", "undoes", "at", *FIELDS]


class Entry(NamedTuple):
    """A decision's place in the history."""

    uid: str
    """Unique across all workspaces, so that a backup can be restored twice."""
    batch: str
    """Shared by the entries of one step, which are undone together."""
    undoes: str
    """The batch that this entry takes back, if any."""
    at: str
    decision: Decision

    @classmethod
    def from_row(cls, row: sqlite3.Row) -> "Entry":
        return cls(row["uid"], row["batch"], row["undoes"], row["at"], _decision(row))

    def as_row(self) -> list[str]:
        """The values of STORED_COLUMNS."""
        return [self.uid, self.batch, self.undoes, self.at, *(getattr(self.decision, name) for name in FIELDS)]


def _decision(row: sqlite3.Row) -> Decision:
    return Decision(**{name: row[name] for name in FIELDS})


_SCHEMA = f"""
    CREATE TABLE history (version INTEGER PRIMARY KEY, {", ".join(f"{name} TEXT NOT NULL" for name in STORED_COLUMNS)});
    CREATE UNIQUE INDEX by_uid ON history (uid);
    CREATE INDEX by_pair ON history (gene, term, at);
    CREATE INDEX by_batch ON history (batch);
    CREATE INDEX by_undone ON history (undoes);
    CREATE TABLE latest (gene TEXT, term TEXT, at TEXT, version INTEGER, PRIMARY KEY (gene, term)) WITHOUT ROWID;
    CREATE TRIGGER follow AFTER INSERT ON history BEGIN
        INSERT INTO latest VALUES (new.gene, new.term, new.at, new.version)
        ON CONFLICT DO UPDATE SET at = excluded.at, version = excluded.version WHERE excluded.at >= at; END;
    CREATE TRIGGER no_update BEFORE UPDATE ON history BEGIN SELECT RAISE(ABORT, 'history is append-only'); END;
    CREATE TRIGGER no_delete BEFORE DELETE ON history BEGIN SELECT RAISE(ABORT, 'history is append-only'); END;
    PRAGMA application_id = {APPLICATION_ID};
    PRAGMA user_version = {SCHEMA_VERSION};
"""
_FROM_SCHEMA_1 = [
    *(f"ALTER TABLE history ADD COLUMN {name} TEXT NOT NULL DEFAULT ''" for name in ("relation", "doubt", "rank")),
    "PRAGMA user_version = 2",
]
_INSERT = f"INSERT OR IGNORE INTO history ({', '.join(STORED_COLUMNS)}) VALUES ({', '.join('?' * len(STORED_COLUMNS))})"
_DECIDED_SINCE = """
    SELECT h.* FROM latest l JOIN history h USING (version) WHERE l.gene = :gene AND version > :seen
    AND (h.term IN (:term, :suggested) OR h.suggested IN (:term, nullif(:suggested, '')))
"""
_UNDOABLE = """
    SELECT * FROM history h WHERE curator = :curator AND undoes = ''
    AND NOT EXISTS (SELECT 1 FROM history WHERE undoes = h.batch)
    AND NOT EXISTS (
        SELECT 1 FROM history later WHERE gene = h.gene AND term = h.term AND at > h.at AND curator != h.curator
        AND undoes = '' AND NOT EXISTS (SELECT 1 FROM history WHERE undoes = later.batch)
    )
"""
"""A curator's entries that are not undone, and on whose pair no colleague's later decision stands."""
_ENTRY_BEFORE = "SELECT * FROM history WHERE gene = :gene AND term = :term AND at < :at ORDER BY at DESC LIMIT 1"


def _schema_version(db: sqlite3.Connection) -> int:
    return db.execute("PRAGMA user_version").fetchone()[0]


def _upgrade(db: sqlite3.Connection) -> None:
    """Bring an older store up to date, inside the transaction that is open."""
    if _schema_version(db) == 1:
        for statement in _FROM_SCHEMA_1:
            db.execute(statement)


def _copy_in_memory(db: sqlite3.Connection) -> sqlite3.Connection:
    copy = sqlite3.connect(":memory:", isolation_level=None)
    db.backup(copy)
    return copy


class ConflictError(InputError):
    """Someone decided a row after the curator last saw it. Nothing was written."""

    def __init__(self, theirs: Decision) -> None:
        super().__init__(
            f"{theirs.curator} has just set {theirs.symbol or theirs.gene} and {theirs.term} to "
            f"'{theirs.decision or 'undecided'}', so nothing was saved. Look at that decision, then decide again."
        )


class Store:
    """Safe across threads and processes. A method that returns has committed to disk.

    The file appears whole with the first decision. So a missing file means no decisions, and an empty one is damaged.
    """

    def __init__(self, path: Path, label: str = "The decision store", remedy: str = "Restore a backup.") -> None:
        """`label` names the store in messages, and `remedy` says what to do if it is damaged."""
        self.path = path
        self._label = label
        self._remedy = remedy

    def _create(self) -> None:
        with FileLock(self.path.with_name(f".{self.path.name}.lock")):
            if not self.path.exists():
                with replacing(self.path) as scratch, closing(sqlite3.connect(scratch)) as db:
                    db.executescript(f"BEGIN; {_SCHEMA} COMMIT;")

    def _connect(self) -> sqlite3.Connection:
        if self.path.exists():
            return sqlite3.connect(self.path, timeout=WAIT_SECONDS, isolation_level=None)
        no_decisions = sqlite3.connect(":memory:", isolation_level=None)
        no_decisions.executescript(_SCHEMA)
        return no_decisions

    def _damaged(self, cause: object) -> DamagedError:
        return DamagedError(f"{self._label} is damaged or is another kind of file ({cause}). {self._remedy}")

    def _check(self, db: sqlite3.Connection) -> None:
        about = "SELECT * FROM pragma_user_version, pragma_application_id, pragma_page_count, pragma_page_size"
        version, application, pages, page_size = db.execute(about).fetchone()
        if not pages:
            raise self._damaged("the file is empty")
        if application != APPLICATION_ID:
            raise self._damaged("it does not hold gofunc's decisions")
        if version > SCHEMA_VERSION:
            raise InputError(f"{self._label} was written by a newer gofunc, and is left untouched. Upgrade gofunc.")
        if self.path.exists() and self.path.stat().st_size % page_size:  # SQLite would pad the last page with zeros
            raise self._damaged("the file is cut short")

    @contextmanager
    def _transaction(self, *, write: bool) -> Iterator[sqlite3.Connection]:
        try:
            if write and not self.path.exists():
                self._create()
            with ExitStack() as opened:  # closing without COMMIT rolls back
                db = opened.enter_context(closing(self._connect()))
                self._check(db)
                if not write and _schema_version(db) < SCHEMA_VERSION:  # reading never changes a file
                    db = opened.enter_context(closing(_copy_in_memory(db)))
                db.row_factory = sqlite3.Row
                db.execute("PRAGMA synchronous = EXTRA")
                db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                _upgrade(db)
                yield db
                db.execute("COMMIT")
        except (sqlite3.OperationalError, OSError) as error:
            raise InputError(
                f"{self._label} could not be used ({error}), so nothing was changed. "
                "Check that its disk has free space and can be written to, then try again."
            ) from error
        except sqlite3.DatabaseError as error:
            raise self._damaged(error) from error

    def _table(self, query: str, *values: object) -> pd.DataFrame:
        with self._transaction(write=False) as db:
            db.row_factory = None
            cursor = db.execute(query, values)
            names = [column[0] for column in cursor.description]
            table = pd.DataFrame(cursor.fetchall(), columns=names)
        return table.astype({name: int if name == "version" else str for name in names})

    def revision(self) -> int:
        """A number that grows with every entry. Passed back to `record`, it says what the curator has seen."""
        with self._transaction(write=False) as db:
            return db.execute("SELECT coalesce(max(version), 0) FROM history").fetchone()[0]

    def current(self, columns: Sequence[str] = (*FIELDS, "at")) -> pd.DataFrame:
        """The standing decisions, oldest first, with their versions."""
        listed = ", ".join(f"h.{name}" for name in ("version", *columns))
        return self._table(
            f"SELECT {listed} FROM latest JOIN history h USING (version) WHERE decision != '' ORDER BY h.at"
        )

    def history(self) -> pd.DataFrame:
        """Every entry as a table, oldest first."""
        return self._table(f"SELECT version, at, {', '.join(FIELDS)} FROM history ORDER BY at")

    def entries(self) -> list[Entry]:
        """Every entry as it is stored, in the order of writing."""
        with self._transaction(write=False) as db:
            return [Entry.from_row(row) for row in db.execute("SELECT * FROM history ORDER BY version")]

    def add(self, entries: Iterable[Entry]) -> int:
        """Add another store's entries to those here, losing none of either. Returns how many were new."""
        with self._transaction(write=True) as db:
            return db.executemany(_INSERT, (entry.as_row() for entry in entries)).rowcount

    def record(self, decisions: Sequence[Decision], *, seen: int) -> None:
        """Save all of the decisions or none. A row that was decided after revision `seen` is a ConflictError."""
        for decision in decisions:
            if not decision.curator.strip() or decision.decision not in (*DECISIONS, UNDECIDED):
                raise InputError("A decision needs a curator's name, and must be accept, reject or defer.")
        with self._transaction(write=True) as db:
            for decision in decisions:
                pair = {"gene": decision.gene, "term": decision.term, "suggested": decision.suggested, "seen": seen}
                if theirs := db.execute(_DECIDED_SINCE, pair).fetchone():
                    raise ConflictError(_decision(theirs))
            _append(db, decisions)

    def undo(self, curator: str) -> list[Decision]:
        """Take back the curator's latest step that still stands, and return it. Others' later decisions stay."""
        with self._transaction(write=True) as db:
            last = db.execute(f"{_UNDOABLE} ORDER BY at DESC LIMIT 1", {"curator": curator}).fetchone()
            if last is None:
                return []
            step = db.execute(f"{_UNDOABLE} AND batch = :batch ORDER BY at DESC", dict(last)).fetchall()
            restored = []
            for row in step:
                before = db.execute(_ENTRY_BEFORE, dict(row)).fetchone()
                restored.append(_decision(before) if before else replace(_decision(row), decision=UNDECIDED))
            _append(db, restored, undoes=last["batch"])
        return [_decision(row) for row in step if row["decision"] != UNDECIDED]


def _append(db: sqlite3.Connection, decisions: Sequence[Decision], undoes: str = "") -> None:
    batch = uuid.uuid4().hex
    for decision in decisions:
        at = datetime.now(UTC)
        pair = decision.gene, decision.term
        if replaced := db.execute("SELECT at FROM latest WHERE gene = ? AND term = ?", pair).fetchone():
            # An entry is later than the one that it replaces, even if a clock was wrong.
            at = max(at, datetime.fromisoformat(replaced["at"]) + timedelta(microseconds=1))
        entry = Entry(uuid.uuid4().hex, batch, undoes, at.isoformat(timespec="microseconds"), decision)
        db.execute(_INSERT, entry.as_row())
