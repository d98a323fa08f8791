"""What did I load, and what changed between the two releases?"""

import streamlit as st

from gofunc.ui import loading, overview, shell, state
from gofunc.ui.storage import storage
from gofunc.workspace import library

inputs = library.current()
if inputs.ready:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container():
            shell.heading("Data", "What did I load, and what changed between the two releases?")
        shell.link("Predict", "Next: run a prediction")
else:
    shell.heading(
        "Find the Gene Ontology annotations that are missing", "Load a release, predict, then review and export."
    )
    loading.example_button(primary=True)

names = ["Overview", "What changed"] * inputs.ready + ["Your files", "Download from GO", "Storage"]
tabs = st.tabs(names, on_change="rerun", key=f"data-tab-{st.session_state.get('uploads', 0)}-{inputs.ready}")
name, tab = next((name, tab) for name, tab in zip(names, tabs, strict=True) if tab.open)
with tab:
    if name == "Overview":
        source = state.loaded(inputs)
        overview.summary(source)
        if not inputs.newer:
            loading.split_form(source)
        overview.features(source)
        overview.reports(source)
    elif name == "What changed":
        overview.what_changed(state.loaded(inputs))
    elif name == "Your files":
        loading.upload_form(inputs)
        loading.loaded_files(inputs)
        if inputs.ready:
            loading.example_button(primary=False)
    elif name == "Download from GO":
        loading.fetch_form()
    else:
        storage()
