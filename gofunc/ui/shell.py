"""What surrounds every page: messages, empty states and the way on to the next step."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from typing import Any, NoReturn

import streamlit as st

from gofunc.common.errors import InputError

_STYLE = """<style>
[data-testid="stMainBlockContainer"] { padding: 3.6rem 2rem 3rem }
h1, h2, h3 { padding: 0.2rem 0 !important }
</style>"""


def plain(text: object) -> str:
    """Text that Markdown shows as it is: no emphasis, image, link, emoji or colour."""
    unlinked = re.sub(r"(?i)(:(?=//|[a-z_+-][\w+-]*:)|www(?=\.)|@)", "\\1\u2060", str(text))
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", unlinked).replace("\n", "  \n")


@contextmanager
def errors_shown() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        st.error(plain(error), icon=":material/error:")


def tell(message: str, kind: str = "toast") -> None:
    """Leave a message for the next drawing of the page: a toast, success or error."""
    st.session_state.setdefault("messages", []).append((kind, message))


def action(callback: Callable[..., object]) -> Callable[..., None]:
    """A widget's callback whose errors reach the user."""

    @wraps(callback)
    def guarded(*args: Any, **kwargs: Any) -> None:
        try:
            callback(*args, **kwargs)
        except InputError as error:
            tell(str(error), "error")

    return guarded


def show(page: Any, pages: Mapping[str, Any]) -> None:
    st.session_state["pages"] = pages
    st.html(_STYLE)
    with st.container():  # always there, so that a message does not shift the page's widgets
        for kind, message in st.session_state.pop("messages", []):
            getattr(st, kind)(plain(message))
    with errors_shown():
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


def chart(figure: Any, key: str) -> None:
    st.plotly_chart(
        figure, key=key, config={"displaylogo": False, "toImageButtonOptions": {"filename": key, "scale": 2}}
    )


def download(label: str, make: Callable[[], bytes | str], name: str, **more: Any) -> None:
    """The content is made on the click, in another thread, so `make` cannot use the session's state."""
    st.download_button(label, make, name, icon=":material/download:", on_click="ignore", key=f"download-{name}", **more)
