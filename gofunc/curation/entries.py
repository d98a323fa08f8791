"""What a curator decided, and its place in the history."""

import sqlite3
from dataclasses import dataclass, fields
from typing import NamedTuple

DECISIONS = ("accept", "reject", "defer", "not")
"""To decide "not" is to annotate that the gene does not have the term. A rejection only turns a suggestion down."""
ANNOTATING = ("accept", "not")
"""The decisions that make a row for GO, and so carry a relation and evidence."""
UNDECIDED = ""
DAY_LENGTH = len("YYYY-MM-DD")
"""An entry's time begins with its day."""
TOO_GENERAL = "Too general"
"""The one reason for a rejection that leaves the narrower terms open."""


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

    @property
    def rules_out_narrower(self) -> bool:
        """Whether it also speaks against every term under its own."""
        return self.decision == "not" or (self.decision == "reject" and self.reason != TOO_GENERAL)


FIELDS = [field.name for field in fields(Decision)]
STORED_COLUMNS = ["uid", "batch", "undoes", "at", *FIELDS]


class Entry(NamedTuple):
    """A decision's place in the history."""

    uid: str
    """Unique across all workspaces, so that a backup can be restored twice."""
    batch: str
    """The id of its step. The entries of one step are saved together, and undone together."""
    undoes: str
    """The step that this entry takes back, if any."""
    at: str
    decision: Decision

    @classmethod
    def from_row(cls, row: sqlite3.Row) -> "Entry":
        decision = Decision(**{name: row[name] for name in FIELDS})
        return cls(row["uid"], row["batch"], row["undoes"], row["at"], decision)

    def as_row(self) -> list[str]:
        """The values of STORED_COLUMNS."""
        return [self.uid, self.batch, self.undoes, self.at, *(getattr(self.decision, name) for name in FIELDS)]
