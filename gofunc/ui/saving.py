"""Handing the browser a file that was made after the click.

Streamlit's download button cannot see text that is still being typed, and does not redraw the page to match its file.
"""

import base64
import uuid
from pathlib import Path

import streamlit as st

ICON = ":material/download:"
_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


def save(name: str, content: bytes) -> None:
    """Call it only in the drawing that a click caused."""
    file = {"name": name, "base64": base64.b64encode(content).decode(), "click": uuid.uuid4().hex}
    st.components.v2.component("gofunc_save", js=_SCRIPT)(data=file, height=0)
