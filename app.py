"""The dashboard: navigation and shared set-up."""

from pathlib import Path

import streamlit as st

from gofunc.ui import launch, project_bar, shell
from gofunc.ui.desk import component

PAGES = {
    "Data": ":material/database:",
    "Predict": ":material/play_circle:",
    "Review": ":material/checklist:",
    "Sweep": ":material/tune:",
    "Evaluate": ":material/monitoring:",
    "Export": ":material/upload_file:",
}


def main(first_page: str = "Data") -> None:
    st.set_page_config(page_title="gofunc", page_icon="🧬", layout="wide")
    folder = Path(__file__).parent / "pages"
    pages = {
        name: st.Page(folder / f"{name.lower()}.py", title=name, icon=icon, default=name == first_page)
        for name, icon in PAGES.items()
    }
    page = st.navigation(list(pages.values()), position="top")
    launch.require_login()
    shell.prepare(pages)
    with shell.errors_shown():
        project_bar.show()
        if page is not pages["Review"]:
            component.remind(exporting=page is pages["Export"])
        shell.show(page)


app = st.App(main)
