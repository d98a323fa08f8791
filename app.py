"""The dashboard: navigation and shared set-up."""

from pathlib import Path

import streamlit as st

from gofunc.ui import launch, shell

PAGES = {
    "Data": ":material/database:",
    "Predict": ":material/play_circle:",
    "Review": ":material/checklist:",
    "Sweep": ":material/tune:",
    "Evaluate": ":material/monitoring:",
    "Export": ":material/upload_file:",
}


def main() -> None:
    st.set_page_config(page_title="gofunc", page_icon="🧬", layout="wide")
    folder = Path(__file__).parent / "pages"
    pages = {name: st.Page(folder / f"{name.lower()}.py", title=name, icon=icon) for name, icon in PAGES.items()}
    page = st.navigation(list(pages.values()), position="top")
    launch.require_login()
    shell.show(page, pages)


app = st.App(main)
