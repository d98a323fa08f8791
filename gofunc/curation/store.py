"""Curators' decisions in SQLite: an append-only history, and the latest entry for each gene and term."""

import sqlite3
import uuid
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, fields, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pandas as pd

from gofunc.common.errors import InputError

SCHEMA_VERSION = 1
APPLICATION_ID = 0x474F666E  # "GOfn"
DECISIONS = ("accept", "reject", "defer")
UNDECIDED = ""


@dataclass(frozen=True, kw_only=True)
class Decision:
    """One entry of the history. It carries the gene's details, so that it exports with no release at hand."""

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


FIELDS = [field.name for field in fields(Decision)]
_STORED = ["uid", "batch", "undoes", "at", *FIELDS]
_SCHEMA = [
    f"CREATE TABLE history (version INTEGER PRIMARY KEY, {', '.join(f'{name} TEXT NOT NULL' for name in _STORED)})",
    "CREATE UNIQUE INDEX by_uid ON history (uid)",
    "CREATE INDEX by_pair ON history (gene, term, at)",
    "CREATE INDEX by_batch ON history (batch)",
    "CREATE INDEX by_undone ON history (undoes)",
    "CREATE TABLE latest (gene TEXT, term TEXT, at TEXT, version INTEGER, PRIMARY KEY (gene, term)) WITHOUT ROWID",
    """CREATE TRIGGER follow AFTER INSERT ON history BEGIN
        INSERT INTO latest VALUES (new.gene, new.term, new.at, new.version)
        ON CONFLICT DO UPDATE SET at = excluded.at, version = excluded.version WHERE excluded.at >= at; END""",
    "CREATE TRIGGER no_update BEFORE UPDATE ON history BEGIN SELECT RAISE(ABORT, 'history is append-only'); END",
    "CREATE TRIGGER no_delete BEFORE DELETE ON history BEGIN SELECT RAISE(ABORT, 'history is append-only'); END",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {SCHEMA_VERSION}",
]
_INSERT = f"INSERT OR IGNORE INTO history ({', '.join(_STORED)}) VALUES ({', '.join(f':{name}' for name in _STORED)})"


class ConflictError(InputError):
    """Someone decided a row after the curator last saw it. Nothing was written."""

    def __init__(self, theirs: sqlite3.Row) -> None:
        self.curator = theirs["curator"]
        super().__init__(
            f"{theirs['curator']} has just set {theirs['symbol'] or theirs['gene']} and {theirs['term']} to "
            f"'{theirs['decision'] or 'undecided'}', so nothing was saved. Look at that decision, then decide again."
        )


class Store:
    """Safe across threads and processes. A method that returns has committed to disk."""

    def __init__(self, path: Path, label: str = "The decision store") -> None:
        self.path, self._label = path, label

    def _connect(self) -> sqlite3.Connection:
        return sqlite3.connect(self.path, timeout=60, isolation_level=None)

    def _is_new(self, db: sqlite3.Connection) -> bool:
        query = "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version, pragma_application_id"
        version, application, tables = db.execute(query).fetchone()
        if version > SCHEMA_VERSION:
            raise InputError(f"{self._label} was written by a newer gofunc, and is left untouched. Upgrade gofunc.")
        if tables and application != APPLICATION_ID:
            raise InputError(f"{self._label} does not hold gofunc's decisions. Check that it is the right file.")
        return not tables

    @contextmanager
    def _transaction(self, *, write: bool) -> Iterator[sqlite3.Connection]:
        try:
            with closing(self._connect()) as db:  # closing without COMMIT rolls back
                db.row_factory = sqlite3.Row
                write |= self._is_new(db)
                db.execute("PRAGMA synchronous = EXTRA")
                db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                for statement in _SCHEMA if write and self._is_new(db) else ():
                    db.execute(statement)
                yield db
                db.execute("COMMIT")
        except sqlite3.OperationalError as error:
            raise InputError(
                f"{self._label} could not be used ({error}), so nothing was changed. "
                "Check that its disk has free space and can be written to, then try again."
            ) from error
        except sqlite3.DatabaseError as error:
            raise InputError(f"{self._label} is damaged or is another kind of file ({error}). Use a backup.") from error

    def _table(self, query: str, *values: object) -> pd.DataFrame:
        with self._transaction(write=False) as db:
            db.row_factory = None
            cursor = db.execute(query, values)
            names = [column[0] for column in cursor.description]
            table = pd.DataFrame(cursor.fetchall(), columns=names)
        return table.astype({name: int if name == "version" else str for name in names})

    def revision(self) -> int:
        """Grows with every entry. Passed back to `record`, it says what the curator has seen."""
        return int(self._table("SELECT coalesce(max(version), 0) AS version FROM history")["version"].iloc[0])

    def current(self, columns: Sequence[str] = (*FIELDS, "at")) -> pd.DataFrame:
        """The standing decisions, oldest first, with their versions."""
        listed = ", ".join(f"h.{name}" for name in ("version", *columns))
        return self._table(
            f"SELECT {listed} FROM latest JOIN history h USING (version) WHERE decision != '' ORDER BY h.at"
        )

    def history(self, gene: str | None = None) -> pd.DataFrame:
        where, values = ("", []) if gene is None else ("WHERE gene = ?", [gene])
        return self._table(f"SELECT version, at, {', '.join(FIELDS)} FROM history {where} ORDER BY at", *values)

    @staticmethod
    def _append(db: sqlite3.Connection, decisions: Sequence[Decision], undoes: str = "") -> None:
        batch = uuid.uuid4().hex
        for decision in decisions:
            before = db.execute("SELECT at FROM latest WHERE gene = ? AND term = ?", (decision.gene, decision.term))
            # Later than the entry that it replaces, even if a clock was wrong.
            at = max(
                [datetime.now(UTC), *(datetime.fromisoformat(row[0]) + timedelta(microseconds=1) for row in before)]
            )
            stamp = {
                "uid": uuid.uuid4().hex,
                "batch": batch,
                "undoes": undoes,
                "at": at.isoformat(timespec="microseconds"),
            }
            db.execute(_INSERT, asdict(decision) | stamp)

    def record(self, decisions: Sequence[Decision], *, seen: int) -> None:
        """Save all of the decisions or none. A row that was decided after revision `seen` is a ConflictError."""
        if not all(one.curator.strip() and one.decision in (*DECISIONS, UNDECIDED) for one in decisions):
            raise InputError("A decision needs a curator's name, and must be accept, reject or defer.")
        newer = """SELECT h.* FROM latest l JOIN history h USING (version) WHERE l.gene = :gene AND version > :seen
            AND (h.term IN (:term, :suggested) OR h.suggested IN (:term, nullif(:suggested, '')))"""
        with self._transaction(write=True) as db:
            for decision in decisions:
                pair = {"gene": decision.gene, "term": decision.term, "suggested": decision.suggested, "seen": seen}
                if theirs := db.execute(newer, pair).fetchone():
                    raise ConflictError(theirs)
            self._append(db, decisions)

    def undo(self, curator: str) -> list[Decision]:
        """Take back the curator's latest step that still stands, and return it. Others' later decisions stay."""
        own = """SELECT * FROM history h WHERE curator = :curator AND undoes = '' AND {} AND NOT EXISTS (
            SELECT 1 FROM history o WHERE gene = h.gene AND term = h.term AND at > h.at AND curator != h.curator
            AND undoes = '' AND NOT EXISTS (SELECT 1 FROM history WHERE undoes = o.batch)) ORDER BY at DESC"""
        before = "SELECT * FROM history WHERE gene = :gene AND term = :term AND at < :at ORDER BY at DESC LIMIT 1"
        with self._transaction(write=True) as db:
            not_undone = "NOT EXISTS (SELECT 1 FROM history WHERE undoes = h.batch)"
            if (last := db.execute(f"{own.format(not_undone)} LIMIT 1", {"curator": curator}).fetchone()) is None:
                return []
            step = db.execute(own.format("batch = :batch"), dict(last)).fetchall()
            earlier = [db.execute(before, dict(row)).fetchone() for row in step]
            undone = [_decision(row) for row in step]
            restored = [
                _decision(old) if old else replace(one, decision=UNDECIDED)
                for one, old in zip(undone, earlier, strict=True)
            ]
            self._append(db, restored, undoes=last["batch"])
        return [one for one in undone if one.decision != UNDECIDED]

    def backup(self) -> bytes:
        """The whole store as the content of one file."""
        with self._transaction(write=False) as db:
            db.execute("SELECT count(*) FROM latest").fetchone()  # takes the read lock
            return db.serialize()

    def restore(self, backup: Path) -> int:
        """Add a backup's entries to those here, losing none of either. Returns how many were new."""
        if not backup.is_file() or not backup.stat().st_size:
            raise InputError(f"{backup.name} is missing or empty. Give a backup that gofunc wrote.")
        with Store(backup, backup.name)._transaction(write=False) as source:
            entries = [dict(row) for row in source.execute("SELECT * FROM history ORDER BY version")]
        with self._transaction(write=True) as db:
            return sum(db.execute(_INSERT, entry).rowcount for entry in entries)


def _decision(row: sqlite3.Row) -> Decision:
    return Decision(**{name: row[name] for name in FIELDS})
