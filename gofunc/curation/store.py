"""One project's decisions in SQLite: an append-only history, and the latest entry for each gene and term."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import pandas as pd
from filelock import FileLock

from gofunc.common.errors import DamagedError, InputError
from gofunc.common.files import replacing
from gofunc.curation.entries import FIELDS, STORED_COLUMNS, Decision, Entry
from gofunc.curation.ledger import INSERT, Ledger, new_step_id

SCHEMA_VERSION = 2
APPLICATION_ID = 0x474F666E  # "GOfn"
WAIT_SECONDS = 60
"""How long to wait for another writer, which may be importing a large sheet."""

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

    @contextmanager
    def reading(self) -> Iterator[Ledger]:
        """The store as it stands at one moment."""
        with self._transaction(write=False) as db:
            yield Ledger(db)

    @contextmanager
    def writing(self) -> Iterator[Ledger]:
        """The store, with no other writer. All that is written is saved at the end, or after an error none of it."""
        with self._transaction(write=True) as db:
            yield Ledger(db)

    def revision(self) -> int:
        """A number that grows with every entry."""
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
        with self.reading() as ledger:
            return ledger.entries()

    def add(self, entries: Iterable[Entry]) -> int:
        """Add another store's entries to those here, losing none of either. Returns how many were new."""
        with self._transaction(write=True) as db:
            return db.executemany(INSERT, (entry.as_row() for entry in entries)).rowcount

    def record(self, decisions: Sequence[Decision]) -> None:
        """Save decisions as one step, whatever stands on their pairs. Curators' decisions go through a `Clerk`."""
        with self.writing() as ledger:
            ledger.append(decisions, new_step_id())
