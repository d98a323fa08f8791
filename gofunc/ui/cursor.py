"""One session's place in the review queue."""

from dataclasses import dataclass, field

import numpy as np
import streamlit as st

from gofunc.common.arrays import Array


@dataclass
class Cursor:
    view: str
    row: int | None = None
    wanted: list[int] = field(default_factory=list)
    """After a move, where to go: the first of these that is still in the queue."""
    turn: int = 0
    """Counts moves. A button or key from an earlier turn is stale."""
    answered: int = 0
    """Counts the keys that were dealt with, whatever came of them."""
    as_shown: bool = True
    """Whether the last key led to the row that the curator could expect."""

    @classmethod
    def of(cls, view: str, rows: Array) -> "Cursor":
        """The row in hand stays until this curator moves, even if a colleague's decision filters it out."""
        cursor = st.session_state.setdefault("cursor", cls(view))
        if cursor.view != view:
            cursor.view = view
            cursor.move()
        if cursor.row is None and len(rows):
            left = np.array(cursor.wanted, int)[np.isin(cursor.wanted, rows)]
            cursor.row = int(left[0] if len(left) else rows[0])
            cursor.as_shown = cursor.wanted[:1] == [cursor.row]
        return cursor

    def move(self, *wanted: int) -> None:
        self.row, self.wanted, self.turn = None, list(wanted), self.turn + 1

    def place(self, rows: Array) -> int:
        """The position in `rows` of the row in hand, or of about where it was."""
        at = np.flatnonzero(rows == self.row)
        return int(at[0]) if len(at) else min(int((rows < (self.row or 0)).sum()), max(len(rows) - 1, 0))
