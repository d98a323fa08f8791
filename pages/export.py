"""What did we accept, and is it fit to submit?"""

import streamlit as st

from gofunc.curation.standing import described
from gofunc.ui import exports, shell, state
from gofunc.workspace import library

shell.heading("Export", "What did we accept, and is it fit to submit?")
store, inputs = library.decisions(), library.review_inputs()
source, decisions = state.loaded(inputs), store.current()
names = ["Submit to GO", "All decisions", "Predictions for CAFA", "Import a sheet", "Back up and restore"]
tabs = st.tabs(names, on_change="rerun", key="export-tab")
name, tab = next((name, tab) for name, tab in zip(names, tabs, strict=True) if tab.open)

with tab:
    if name == "Predictions for CAFA":
        exports.cafa()
    elif name == "Import a sheet":
        exports.import_form(store, state.require_data())
    elif name == "Back up and restore":
        exports.backups(store)
    elif decisions.empty:
        shell.stop_until("There are no decisions yet.", "Review", "Review suggestions")
    elif not inputs.ontology:
        shell.stop_until("Decisions are checked against an ontology, and none is loaded.", "Data", "Load data")
    else:
        table = described(decisions, source.ontology, source.latest if inputs.ready else None, source.links)
        if name == "Submit to GO":
            exports.submit(table, source)
        else:
            exports.all_decisions(table, store)
