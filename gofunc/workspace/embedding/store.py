"""The vectors that one model has given, kept by sequence for all projects."""

import hashlib
import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path

import numpy as np

from gofunc.common.arrays import Array

SECONDS_TO_WAIT = 60
"""For another run that is writing to the same store."""
_NUMBERS = np.dtype("<f4")


def _key(sequence: str) -> bytes:
    return hashlib.sha256(sequence.encode()).digest()


class VectorStore:
    """A SQLite file of vectors. What `add` has returned from is there after a cancel or a crash."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def _connect(self) -> sqlite3.Connection:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        connection = sqlite3.connect(self.path, timeout=SECONDS_TO_WAIT)
        connection.execute("CREATE TABLE IF NOT EXISTS vectors (sequence BLOB PRIMARY KEY, vector BLOB NOT NULL)")
        return connection

    def find(self, sequences: Iterable[str]) -> dict[str, Array]:
        """The vector of each of these sequences that has one. A damaged store is thrown away."""
        try:
            return self._find(sequences)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise
            self.path.unlink(missing_ok=True)
            return {}

    def _find(self, sequences: Iterable[str]) -> dict[str, Array]:
        found = {}
        with closing(self._connect()) as connection:
            for sequence in sequences:
                row = connection.execute("SELECT vector FROM vectors WHERE sequence = ?", [_key(sequence)]).fetchone()
                if row:
                    found[sequence] = np.frombuffer(row[0], _NUMBERS)
        return found

    def add(self, vectors: Mapping[str, Array]) -> None:
        """Keep vectors, by their sequences."""
        rows = [(_key(sequence), vector.astype(_NUMBERS).tobytes()) for sequence, vector in vectors.items()]
        with closing(self._connect()) as connection, connection:
            connection.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
