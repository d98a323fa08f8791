"""The row in hand, and the keys that decide it.

Every button is bound to the row that was on screen when it was drawn. A key that arrives once that row has been
left, or together with another key, is dropped and said to be: it never lands on a row that the curator did not see.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import streamlit as st

from gofunc.common.arrays import Array
from gofunc.common.errors import InputError
from gofunc.curation.checks import DEFAULT_EVIDENCE, EVIDENCE, catalytic, evidence_faults, standard_reference
from gofunc.curation.decisions import REASONS, decide
from gofunc.curation.queue import Filters
from gofunc.curation.store import Store
from gofunc.ui import shell
from gofunc.workspace.review import Review

REASON_KEYS = "1234567890"
TOO_FAST = "A key came before its row was on screen, so it was ignored."


@dataclass
class Cursor:
    """One session's place in the queue."""

    view: str
    row: int | None = None
    wanted: list[int] = field(default_factory=list)
    """After a move, where to go: the first of these that is still in the queue."""
    turn: int = 0
    """Counts moves. A button from an earlier turn is stale."""

    @classmethod
    def of(cls, review: Review, filters: Filters, rows: Array) -> "Cursor":
        """The row in hand stays, even if a colleague's decision takes it out of the filter, until this curator moves."""
        view, cursor = f"{review.run.id} {filters}", st.session_state.get("cursor")
        if cursor is None or cursor.view != view:
            cursor = st.session_state["cursor"] = cls(view, turn=cursor.turn + 1 if cursor else 0)
        if cursor.row is None and len(rows):
            left = np.array(cursor.wanted, int)[np.isin(cursor.wanted, rows, kind="table")] if cursor.wanted else []
            cursor.row = int(left[0] if len(left) else rows[0])
        return cursor

    def move(self, *wanted: int) -> None:
        self.row, self.wanted, self.turn = None, list(wanted), self.turn + 1


@dataclass(frozen=True)
class Triage:
    """One drawing of the queue: what the curator sees, and the revision of the store that it shows."""

    review: Review
    store: Store
    curator: str
    seen: int
    cursor: Cursor
    rows: Array

    @property
    def place(self) -> int:
        """The position in `rows` of the row in hand, or of where it would be."""
        at = np.flatnonzero(self.rows == self.cursor.row)
        return (
            int(at[0])
            if len(at)
            else int(min(np.count_nonzero(self.rows < (self.cursor.row or 0)), max(len(self.rows) - 1, 0)))
        )

    def _onward(self) -> list[int]:
        at = self.place
        ahead = [*self.rows[at : at + 300].tolist(), *self.rows[max(at - 50, 0) : at][::-1].tolist()]
        return [row for row in ahead if row != self.cursor.row] + [self.cursor.row or 0]

    def _record(self, rows: list[int], decision: str, term: int | None = None, **details: str) -> None:
        queue, release, decisions = self.review.queue, self.review.ranking.annotations, []
        for row in rows:
            gene, own = int(queue.gene[row]), int(queue.term[row])
            if decision == "accept":
                self.review.vetting.require(gene, own if term is None else term)
            swap = {} if term in (None, own) else {"suggested": release.ontology.ids[own]}
            about = {"curator": self.curator, "run": self.review.run.id, **swap, **details}
            decisions.append(decide(release, gene, own if term is None else term, decision, **about))
        self.store.record(decisions, seen=self.seen)
        self.cursor.move(*self._onward())

    def decide(self, row: int, decision: str, reason: str = "") -> None:
        """Decide the row in hand, with the note, swap and evidence that were typed for it."""
        typed = {
            name: st.session_state.get(self._key(name)) for name in ("note", "swap", "other", "code", "paper", "with")
        }
        details, go, term = {"reason": reason, "note": typed["note"] or ""}, self.review.loaded.ontology, None
        if decision == "accept":
            term = int(self.review.queue.term[row]) if typed["swap"] is None else int(typed["swap"])
            if other := (typed["other"] or "").strip():
                if not go.named(other):
                    raise InputError(f"No term has the id or name '{other}'. Correct it, or empty the field.")
                term = go.position(go.named(other)[0])
            code, paper, cited = (
                typed["code"] or DEFAULT_EVIDENCE,
                standard_reference(typed["paper"] or ""),
                (typed["with"] or "").strip(),
            )
            for fault in evidence_faults(code, paper, cited, go.aspect[term], catalytic(go)[term]):
                raise InputError(f"{fault}. Nothing was saved.")
            details |= {"evidence": code, "reference": paper, "with_from": cited}
        self._record([row], decision, term, **details)

    def undo(self) -> None:
        undone, queue = self.store.undo(self.curator), self.review.queue
        shell.tell(f"Undid {len(undone)} decision{'s' * (len(undone) > 1)}." if undone else "Nothing of yours to undo.")
        for decision in undone[:1]:
            gene, term = (
                queue.release.ids.get_indexer([decision.gene])[0],
                queue.release.ontology.positions([decision.suggested or decision.term])[0],
            )
            own = queue.of_gene(gene) if gene >= 0 else self.rows[:0]
            self.cursor.move(*own[queue.term[own] == term].tolist(), self.cursor.row or 0)

    def _key(self, name: str) -> str:
        return f"{name}-{self.cursor.turn}"

    def _button(self, label: str, shortcut: str | None, act: Callable[[], None], **look: object) -> None:
        turn = self.cursor.turn

        @shell.action
        def pressed() -> None:
            keys = [key for key in st.session_state if str(key).startswith("key-") and str(key).endswith(f"-{turn}")]
            if turn != st.session_state["cursor"].turn or sum(bool(st.session_state[key]) for key in keys) > 1:
                shell.tell(TOO_FAST)
            else:
                act()

        st.button(label, key=self._key(f"key-{label}"), shortcut=shortcut, on_click=pressed, **look)  # type: ignore[arg-type]

    def undo_button(self) -> None:
        self._button("Undo", "U", self.undo, type="tertiary")

    def buttons(self, row: int) -> None:
        before = self.rows[max(self.place - 1, 0) : self.place].tolist()
        onward = [other for other in self.rows[self.place : self.place + 2].tolist() if other != row]
        with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
            self._button("Accept", "A", lambda: self.decide(row, "accept"), type="primary")
            self._button(
                "Reject", "X", lambda: self.decide(row, "reject", "Other"), help="For a reason not listed below."
            )
            self._button("Defer", "D", lambda: self.decide(row, "defer"))
            self._button("Next", "J", lambda: self.cursor.move(*onward, row), type="tertiary")
            self._button("Back", "K", lambda: self.cursor.move(*before, row), type="tertiary")
            self.undo_button()
        with st.container(horizontal=True, gap="xxsmall", vertical_alignment="center"):
            st.caption("Reject as:", width="content")
            for reason, shortcut in zip(REASONS, REASON_KEYS, strict=True):
                self._button(reason, shortcut, lambda reason=reason: self.decide(row, "reject", reason), size="small")  # type: ignore[misc]

    def fields(self, row: int) -> None:
        go, choices = self.review.loaded.ontology, self.review.queue.alternatives(row).head(60)
        names = {
            term: f"{'Broader' if broader else 'Narrower'}: {go.terms['name'].iloc[term]} ({go.ids[term]})"
            + ("" if np.isnan(score) else f", score {score:.3f}")
            for term, broader, score in choices.itertuples(index=False)
        }
        st.text_input(
            "Note", key=self._key("note"), placeholder="Note (optional)", label_visibility="collapsed", max_chars=2000
        )
        with st.expander("Accept another term, or with your own evidence"):
            st.selectbox("A broader or narrower term", list(names), None, names.__getitem__, key=self._key("swap"))
            st.text_input("Any other term", placeholder="An id or a term's full name", key=self._key("other"))
            with st.container(horizontal=True):
                st.selectbox("Evidence code", EVIDENCE, key=self._key("code"), width=110)
                st.text_input("PMID", key=self._key("paper"), width=130)
                st.text_input("With/from", key=self._key("with"))

    def bulk(self, rows: list[int]) -> None:
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            st.markdown(f"**{len(rows)} ticked**", width="content")
            self._button("Accept all", None, lambda: self._record(rows, "accept"))
            self._button("Defer all", None, lambda: self._record(rows, "defer"))
            reason = st.selectbox("Reason", [*REASONS, "Other"], label_visibility="collapsed", key="bulk-reason")
            self._button("Reject all", None, lambda: self._record(rows, "reject", reason=reason))
