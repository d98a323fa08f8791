"""What surrounds every page: messages, questions, empty states and the way on to the next step."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from enum import Enum, auto
from functools import wraps
from typing import Any, NoReturn, ParamSpec

import plotly.graph_objects as go
import streamlit as st
from streamlit.navigation.page import Page

from gofunc.common.errors import InputError
from gofunc.common.words import counted as counted
from gofunc.ranking.cautions import USE_ANNOTATE

Arguments = ParamSpec("Arguments")

_STYLE = """<style>
[data-testid="stMainBlockContainer"] { padding: 3.8rem 2rem 3rem }
[data-testid="stMainBlockContainer"] :is(h1, h2, h3) { padding: 0.2rem 0 !important }
</style>"""
_WORD_JOINER = "\u2060"
_LINK_STARTS = re.compile(r"(?i)(:(?=//|[a-z_+-][\w+-]*:)|www(?=\.)|@)")
"""Where Markdown would begin a link, an email address or an emoji, even after a backslash."""
_PUNCTUATION = re.compile(r"([!-/:-@\[-`{-~])")
MOST_LISTED = 10


def plain(text: object) -> str:
    """Text that Markdown shows as it is: no emphasis, image, link, emoji or colour."""
    unlinked = _LINK_STARTS.sub(rf"\1{_WORD_JOINER}", str(text))
    return _PUNCTUATION.sub(r"\\\1", unlinked).replace("\n", "  \n")


def _point_to_proteomes(message: str) -> None:
    if USE_ANNOTATE in message:
        link("Data", "Start from a FASTA file", start="proteome")


def error(message: object) -> None:
    st.error(plain(message), icon=":material/error:")
    _point_to_proteomes(str(message))


def caution(message: str) -> None:
    st.warning(plain(message), icon=":material/warning:")
    _point_to_proteomes(message)


@contextmanager
def errors_shown() -> Iterator[None]:
    try:
        yield
    except InputError as problem:
        error(problem)


class Tone(Enum):
    PASSING = auto()
    SUCCESS = auto()
    ERROR = auto()


def tell(message: str, tone: Tone = Tone.PASSING) -> None:
    """Leave a message for the next drawing of the page."""
    st.session_state.setdefault("messages", []).append((tone, message))


def _show_messages() -> None:
    with st.container():  # always there, so that a message does not shift the page's widgets
        for tone, message in st.session_state.pop("messages", []):
            if tone == Tone.ERROR:
                error(message)
            elif tone == Tone.SUCCESS:
                st.success(plain(message), icon=":material/check:")
            else:
                st.toast(plain(message))


def action(callback: Callable[Arguments, object]) -> Callable[Arguments, None]:
    """A widget's callback whose errors reach the user."""

    @wraps(callback)
    def guarded(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> None:
        try:
            callback(*arguments, **keywords)
        except InputError as problem:
            tell(str(problem), Tone.ERROR)

    return guarded


@st.dialog("Are you sure?")
def ask(question: str, items: Sequence[str], answer: str, act: Callable[[], str]) -> None:
    """Ask before something that cannot be undone. `act` does it, and says what it did."""
    st.markdown(plain(question))
    for item in items[:MOST_LISTED]:
        st.text(item)
    if len(items) > MOST_LISTED:
        st.text(f"and {len(items) - MOST_LISTED:,} more")
    with st.container(horizontal=True):
        if st.button(answer, type="primary", key="answer-yes"):
            action(lambda: tell(act(), Tone.SUCCESS))()
            st.rerun()
        if st.button("Cancel", key="answer-no"):
            st.rerun()


def prepare(pages: Mapping[str, Page]) -> None:
    st.session_state["pages"] = pages
    st.html(_STYLE)


def show(page: Page) -> None:
    _show_messages()
    page.run()


def go_to(page: str, **query: str) -> NoReturn:
    st.switch_page(st.session_state["pages"][page], query_params=query)


def link(page: str, label: str, **query: str) -> None:
    st.page_link(st.session_state["pages"][page], label=label, icon=":material/arrow_forward:", query_params=query)


def stop_until(message: str, page: str, label: str) -> NoReturn:
    """An empty state that says what to do first."""
    st.info(message, icon=":material/info:")
    link(page, label)
    st.stop()


def heading(title: str, question: str) -> None:
    st.title(title, anchor=False)
    st.caption(question)


def open_tab(names: Sequence[str], key: str, first: str | None = None) -> tuple[str, Any]:
    """Draw tabs, and give the name and the container of the open one, so that only it is filled."""
    tabs = st.tabs(names, default=first, on_change="rerun", key=key)
    return next((name, tab) for name, tab in zip(names, tabs, strict=True) if tab.open)


def chart(figure: go.Figure, key: str) -> None:
    st.plotly_chart(
        figure, key=key, config={"displaylogo": False, "toImageButtonOptions": {"filename": key, "scale": 2}}
    )


def download(label: str, make: Callable[[], bytes | str], name: str, **look: Any) -> None:
    """The content is made on the click, in another thread, so `make` cannot use the session's state."""
    st.download_button(label, make, name, icon=":material/download:", on_click="ignore", key=f"download-{name}", **look)
