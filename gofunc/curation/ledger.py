"""The history of decisions, as one transaction of the store sees it."""

import json
import sqlite3
import uuid
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from gofunc.common.errors import InputError
from gofunc.curation.entries import DECISIONS, STORED_COLUMNS, UNDECIDED, Decision, Entry

INSERT = f"INSERT OR IGNORE INTO history ({', '.join(STORED_COLUMNS)}) VALUES ({', '.join('?' * len(STORED_COLUMNS))})"
_STANDING = """
    SELECT h.* FROM latest l JOIN history h USING (version)
    WHERE l.gene IN (SELECT value FROM json_each(?)) AND decision != '' ORDER BY h.at
"""
_ENTRY_BEFORE = "SELECT * FROM history WHERE gene = ? AND term = ? AND at < ? ORDER BY at DESC LIMIT 1"
_LATEST_STEPS = """
    SELECT * FROM history h WHERE curator = ? AND +undoes = ''
    AND version = (SELECT max(version) FROM history WHERE batch = h.batch)
    AND NOT EXISTS (SELECT 1 FROM history WHERE undoes = h.batch) ORDER BY version DESC LIMIT ?
"""
_LATER_ENTRY = """
    SELECT 1 FROM history later WHERE gene = ? AND ? IN (term, suggested) AND at > ? AND batch != ? AND undoes = ''
    AND NOT EXISTS (SELECT 1 FROM history WHERE undoes = later.batch AND gene = later.gene AND term = later.term)
"""
"""A decision on a pair after a given one, that has not been taken back."""


def new_step_id() -> str:
    return uuid.uuid4().hex


class Undoing(NamedTuple):
    """A step's entries, split by whether they can still be taken back."""

    free: list[Entry]
    overtaken: list[Entry]
    """Those on a gene that has a later decision on one of the step's terms."""


class Ledger:
    """Get one from `Store.reading` or `Store.writing`."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def _select(self, query: str, *values: str | int) -> list[Entry]:
        return [Entry.from_row(row) for row in self._db.execute(query, values)]

    def entries(self) -> list[Entry]:
        """Every entry, in the order of writing."""
        return self._select("SELECT * FROM history ORDER BY version")

    def decided_genes(self) -> list[str]:
        """Each gene id that has ever been decided under."""
        return [gene for (gene,) in self._db.execute("SELECT DISTINCT gene FROM latest")]

    def standing(self, genes: Collection[str]) -> list[Entry]:
        """The standing decisions under some gene ids, oldest first."""
        return self._select(_STANDING, json.dumps(list(genes)))

    def step(self, step_id: str) -> list[Entry]:
        """A step's entries, in the order of writing. There are none if it was never saved."""
        return self._select("SELECT * FROM history WHERE batch = ? ORDER BY version", step_id)

    def is_undone(self, step_id: str) -> bool:
        return self._db.execute("SELECT 1 FROM history WHERE undoes = ?", (step_id,)).fetchone() is not None

    def latest_steps(self, curator: str, most: int) -> list[Entry]:
        """The last entry of each of a curator's steps that is not undone, newest first."""
        return self._select(_LATEST_STEPS, curator, most)

    def append(self, decisions: Sequence[Decision], step_id: str, undoes: str = "") -> list[Entry]:
        """Write decisions as part of a step, each in place of the one on its pair."""
        entries = []
        for decision in decisions:
            if not decision.curator.strip() or decision.decision not in (*DECISIONS, UNDECIDED):
                raise InputError("A decision needs a curator's name, and must be accept, reject, defer or NOT.")
            entry = Entry(uuid.uuid4().hex, step_id, undoes, self._now(decision), decision)
            self._db.execute(INSERT, entry.as_row())
            entries.append(entry)
        return entries

    def _now(self, decision: Decision) -> str:
        """An entry is later than the one that it replaces, even if a clock was wrong."""
        now = datetime.now(UTC)
        pair = decision.gene, decision.term
        if replaced := self._db.execute("SELECT at FROM latest WHERE gene = ? AND term = ?", pair).fetchone():
            now = max(now, datetime.fromisoformat(replaced["at"]) + timedelta(microseconds=1))
        return now.isoformat(timespec="microseconds")

    def _is_overtaken(self, entry: Entry) -> bool:
        decision = entry.decision
        for term in filter(None, (decision.term, decision.suggested)):
            if self._db.execute(_LATER_ENTRY, (decision.gene, term, entry.at, entry.batch)).fetchone():
                return True
        return False

    def undoing(self, step_id: str) -> Undoing:
        """A gene's entries go together, since a swap withdraws one term and accepts another."""
        entries = self.step(step_id)
        overtaken_genes = {entry.decision.gene for entry in entries if self._is_overtaken(entry)}
        return Undoing(
            free=[entry for entry in entries if entry.decision.gene not in overtaken_genes],
            overtaken=[entry for entry in entries if entry.decision.gene in overtaken_genes],
        )

    def before(self, entry: Entry) -> Decision:
        """What stood on an entry's pair until then, which may be no decision."""
        decision = entry.decision
        earlier = self._select(_ENTRY_BEFORE, decision.gene, decision.term, entry.at)
        return earlier[0].decision if earlier else replace(decision, decision=UNDECIDED)
