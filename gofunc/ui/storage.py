"""Seeing and deleting old runs and files."""

import streamlit as st

from gofunc.ui import progress, shell
from gofunc.workspace import library, runs


def _delete_runs(ids: list[str]) -> None:
    for run in filter(None, map(runs.find, ids)):
        run.delete()


def storage() -> None:
    st.caption("Deleting runs and files never touches decisions.")
    every = {run.id: run for run in runs.listed()}
    st.subheader("Runs", anchor=False)
    rows = [
        {"Run": r.title, "Started": f"{r.created:%Y-%m-%d %H:%M}", "State": r.status().state} for r in every.values()
    ]
    st.dataframe(rows, hide_index=True) if rows else st.text("No runs yet.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.multiselect("Runs to delete", list(every), format_func=lambda key: progress.label(every[key]))
        st.button("Delete runs", on_click=_delete_runs, args=(chosen,), disabled=not chosen)

    files = library.stored_files()
    st.subheader("Files", anchor=False)
    rows = [
        {"File": f.path.name, "MB": f"{f.size / 1e6:.1f}", "Loaded": "yes" * f.loaded, "Runs that need it": str(f.runs)}
        for f in files
    ]
    st.dataframe(rows, hide_index=True) if rows else st.text("No files yet.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        unused = [file.path for file in files if not file.loaded and not file.runs]
        paths = st.multiselect(
            "Unused files to delete", unused, format_func=lambda path: f"{path.name} ({path.parent.name[:6]})"
        )
        st.button(
            "Delete files", on_click=shell.action(lambda: list(map(library.delete_file, paths))), disabled=not paths
        )
    st.button(
        "Empty the caches",
        on_click=library.clear_cache,
        help="Parsed files, downloads and sweeps' points. All can be made again.",
    )
