"""What did I load, and what changed between the two releases?"""

import streamlit as st

from gofunc.ui import changes, loading, overview, project_bar, shell, storage
from gofunc.workspace.inputs import Inputs

project = project_bar.opened()
inputs = project.inputs() if project else Inputs()
tab_names = ["Your files", "Download from GO", "Storage"]
if inputs.ready:
    tab_names = ["Overview", "What changed", *tab_names]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container():
            shell.heading("Data", "What did I load, and what changed between the two releases?")
        shell.link("Predict", "Next: run a prediction")
elif project and project.has_history:
    shell.heading("Data", "What did I load, and what changed between the two releases?")
    st.info(
        "This project has decisions, but no release yet. You can export them now. To predict and review, load its "
        "release and an ontology below.",
        icon=":material/info:",
    )
    shell.link("Export", "See its decisions")
else:
    shell.heading(
        "Find the Gene Ontology annotations that are missing", "Load a release, predict, then review and export."
    )
    loading.example_button(primary=project is None)
if project and project.lost_its_inputs:
    shell.caution(
        "This project's list of loaded files was damaged. Its runs and decisions are safe, and its files are still "
        "stored: choose them again under Your files."
    )

name, tab = shell.open_tab(tab_names, key=f"data-tab-{loading.loads_so_far()}-{inputs.ready}")
with tab:
    if project and name == "Overview":
        overview.summary(inputs)
        if not inputs.newer:
            loading.split_form(project, inputs)
        overview.features(inputs)
        overview.reports(inputs)
    elif name == "What changed":
        changes.show(inputs)
    elif name == "Your files":
        loading.upload_form(project, inputs)
        if project:
            loading.loaded_files(project, inputs)
        if inputs.ready:
            loading.example_button(primary=False)
    elif name == "Download from GO":
        loading.fetch_form()
    else:
        storage.show(project)
