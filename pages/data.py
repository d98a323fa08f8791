"""What did I load, and what changed between the two releases?"""

import streamlit as st

from gofunc.ui import changes, loading, overview, project_bar, shell, storage
from gofunc.ui.proteome import files as proteome
from gofunc.workspace.inputs import Inputs

project = project_bar.opened()
inputs = project.inputs() if project else Inputs()
tab_names = ["Your files", "Download from GO", proteome.TAB, "Storage"]
first_tab = proteome.TAB if st.query_params.get("start") == "proteome" else None
if inputs.proteome:
    heading = st.container(horizontal=True, vertical_alignment="bottom")
    with heading.container():
        shell.heading("Data", "Which proteins are to be annotated, and from which species?")
    tab_names = ["Your files", "Storage"]
    first_tab = "Your files" if proteome.needs(inputs) else None
    if inputs.ready:
        tab_names = ["Overview", "What changed", *tab_names]
    if first_tab is None:
        with heading:
            shell.link("Predict", "Next: annotate the proteins")
elif inputs.ready:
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
        "Find the Gene Ontology annotations that are missing",
        "Load a release, predict, then review and export. With only a FASTA file, begin under New proteome.",
    )
    for_curators, for_genomes = st.columns(2)
    with for_curators:
        loading.example_button(primary=project is None)
    with for_genomes:
        proteome.example_button()
if project and project.lost_its_inputs:
    shell.caution(
        "This project's list of loaded files was damaged. Its runs and decisions are safe, and its files are still "
        "stored: choose them again under Your files."
    )

key = f"data-tab-{loading.loads_so_far()}-{inputs.ready}-{bool(inputs.proteome)}-{first_tab}"
name, tab = shell.open_tab(tab_names, key=key, first=first_tab)
with tab:
    if inputs.proteome and name == "Overview":
        proteome.summary(inputs)
    elif project and name == "Overview":
        overview.summary(inputs)
        if not inputs.newer:
            loading.split_form(project, inputs)
        overview.features(inputs)
        overview.reports(inputs)
    elif inputs.proteome and name == "What changed":
        st.info("A new proteome has no releases to compare. Predict sums up the terms that each run gave it.")
        shell.link("Predict", "Annotate the proteins")
    elif name == "What changed":
        changes.show(inputs)
    elif name == "Your files":
        (proteome.form if inputs.proteome else loading.upload_form)(project, inputs)
        if project:
            loading.loaded_files(project, inputs)
        if inputs.ready:
            loading.example_button(primary=False)
    elif name == "Download from GO":
        loading.fetch_form()
    elif name == proteome.TAB:
        proteome.form(project, inputs)
        if inputs.ready:
            proteome.example_button()
    else:
        storage.show(project)
