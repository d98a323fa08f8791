"""Deciding the row in hand."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import streamlit as st

from gofunc.common.arrays import Array
from gofunc.curation.checks import DEFAULT_EVIDENCE, EVIDENCE
from gofunc.curation.decisions import REASONS, Draft, decide, vetted
from gofunc.curation.standing import Standing, superseding
from gofunc.curation.store import Store
from gofunc.ui import shell
from gofunc.ui.cursor import Cursor
from gofunc.ui.keys import Keys
from gofunc.workspace.review import Review

REASON_KEYS = "1234567890"
_FIELDS = ("note", "term", "other_term", "evidence", "reference", "with_from")


@dataclass(frozen=True, eq=False)
class Triage:
    """One drawing of the queue: what the curator sees, and the revision of the store that it shows."""

    review: Review
    store: Store
    curator: str
    seen: int
    cursor: Cursor
    rows: Array
    states: Array

    @cached_property
    def keys(self) -> Keys:
        return Keys(self.cursor)

    @cached_property
    def place(self) -> int:
        return self.cursor.place(self.rows)

    @cached_property
    def _standing(self) -> Standing:
        return Standing(self.store.current(), self.review.queue.release, self.review.queue.links)

    def earlier(self, row: int) -> list[dict[str, Any]]:
        """The standing decisions on a row, oldest first."""
        queue = self.review.queue
        return self._standing.on(queue.gene[row], queue.term[row]) if self.states[row] else []

    def _key(self, name: str) -> str:
        return f"{name}-{self.cursor.turn}"

    def _record(self, rows: list[int], draft: Draft) -> None:
        queue, about, decisions = self.review.queue, {"curator": self.curator, "run": self.review.run.id}, []
        for row in rows:
            made = decide(queue.release, queue.gene[row], queue.term[row], draft.decision, **about)
            new = vetted(self.review.vetting, made, draft)
            decisions += superseding(new, self.earlier(row))
        self.store.record(decisions, seen=self.seen)
        onward = [*self.rows[self.place :][:300].tolist(), *self.rows[: self.place][::-1][:50].tolist()]
        self.cursor.move(*(row for row in onward if row != self.cursor.row), *rows)

    def _decide(self, rows: list[int], decision: str, reason: str = "") -> None:
        """The note goes with any number of rows, and the other fields with one."""
        names = _FIELDS if len(rows) == 1 else ["note"]
        typed = {name: value for name in names if (value := st.session_state.get(self._key(name)))}
        self._record(rows, Draft(decision, reason, **typed))

    def _undo(self) -> None:
        if not (undone := self.store.undo(self.curator)):
            shell.tell("Nothing of yours to undo.")
            return
        first, go, more = undone[0], self.review.loaded.ontology, f", and {len(undone) - 1} more" * (len(undone) > 1)
        term = go.label(first.term) if first.term in go else first.term
        shell.tell(f"Undid '{first.decision}' for {first.symbol or first.gene} and {term}{more}.")
        rows = [row for one in undone[:1] for row in self.review.queue.rows_of(one.gene, one.suggested or one.term)]
        self.cursor.move(*rows, self.cursor.row or 0)

    def undo_alone(self) -> None:
        self.keys.button("Undo", "U", self._undo, type="tertiary")
        self.keys.listen()

    def buttons(self, row: int) -> None:
        button, before = self.keys.button, self.rows[: self.place][-1:].tolist()
        onward = [other for other in self.rows[self.place :][:2].tolist() if other != row]
        with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
            button("Accept", "A", partial(self._decide, [row], "accept"), type="primary")
            button(
                "Reject", "X", partial(self._decide, [row], "reject", "Other"), help="For a reason not listed below."
            )
            button("Defer", "D", partial(self._decide, [row], "defer"))
            button("Next", "J", partial(self.cursor.move, *onward, row), type="tertiary")
            button("Back", "K", partial(self.cursor.move, *before, row), type="tertiary")
            button("Undo", "U", self._undo, type="tertiary")
        with st.container(horizontal=True, gap="xxsmall", vertical_alignment="center"):
            st.caption("Reject as:", width="content")
            for reason, key in zip(REASONS, REASON_KEYS, strict=True):
                button(reason, key, partial(self._decide, [row], "reject", reason), size="small")
            self.keys.listen()

    def fields(self, row: int) -> None:
        go, choices = self.review.loaded.ontology, self.review.queue.alternatives(row).head(60)
        names = {
            go.ids[term]: f"{'Broader' if broader else 'Narrower'}: {go.terms['name'].iloc[term]} ({go.ids[term]})"
            + ("" if np.isnan(score) else f", score {score:.3f}")
            for term, broader, score in choices.itertuples(index=False)
        }
        for old in self.earlier(row)[-1:]:  # deciding again starts from what was recorded
            kept = {name: old[name] for name in ("note", "reference", "with_from") if old[name]}
            kept |= {"evidence": old["evidence"]} if old["evidence"] in EVIDENCE else {}
            kept |= {"other_term": old["term"]} if old["position"] != self.review.queue.term[row] else {}
            for name, value in kept.items():
                st.session_state.setdefault(self._key(name), value)
        hint = "Note: N to write one, Esc to return to the keys"
        st.text_input("Note", key=self._key("note"), placeholder=hint, label_visibility="collapsed", max_chars=2000)
        with st.expander("Accept another term, or with your own evidence"):
            st.selectbox("A broader or narrower term", list(names), None, names.__getitem__, key=self._key("term"))
            st.text_input("Any other term", placeholder="An id or a term's full name", key=self._key("other_term"))
            with st.container(horizontal=True):
                about = f"{DEFAULT_EVIDENCE} is a reviewed computational analysis."
                st.selectbox("Evidence code", EVIDENCE, key=self._key("evidence"), width=130, help=about)
                st.text_input("PMID", key=self._key("reference"), width=130)
                st.text_input("With/from", key=self._key("with_from"))

    def bulk(self, rows: list[int]) -> None:
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            st.markdown(f"**{len(rows)} ticked**", width="content")
            self.keys.button("Accept all", None, partial(self._decide, rows, "accept"))
            self.keys.button("Defer all", None, partial(self._decide, rows, "defer"))
            reason = st.selectbox("Reason", [*REASONS, "Other"], label_visibility="collapsed", key="bulk-reason")
            self.keys.button("Reject all", None, partial(self._decide, rows, "reject", reason))
