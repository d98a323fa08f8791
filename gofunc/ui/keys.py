"""Buttons and keys that act on the row that was on screen when they were drawn, and on no other."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from gofunc.ui import shell
from gofunc.ui.cursor import Cursor


@cache
def _listener() -> Any:
    script = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    return st.components.v2.component("gofunc_keys", html="<span role='alert'></span>", js=script)


@dataclass(frozen=True)
class Keys:
    cursor: Cursor
    _acts: dict[str, Callable[[], None]] = field(default_factory=dict)

    def _run(self, act: Callable[[], None], turn: int) -> None:
        self.cursor.as_shown = False  # until a move shows otherwise
        if turn == self.cursor.turn:
            shell.action(act)()
        else:
            shell.tell("That came for a row that you had already left, so it was ignored.")

    def button(self, label: str, key: str | None, act: Callable[[], None], **look: Any) -> None:
        turn = self.cursor.turn
        st.button(label, key=f"act-{label}-{turn}", shortcut=key, on_click=self._run, args=(act, turn), **look)
        if key:
            self._acts[key] = act

    def listen(self) -> None:
        """Call once, after the buttons."""
        cursor = self.cursor

        def pressed() -> None:
            if press := st.session_state["keys"].get("press"):
                cursor.answered += 1
                self._run(self._acts.get(press["key"], lambda: None), press["turn"])

        data = {"keys": list(self._acts), "turn": cursor.turn, "answered": cursor.answered, "asShown": cursor.as_shown}
        _listener()(key="keys", data=data, on_press_change=pressed)
