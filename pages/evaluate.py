"""Which terms can be predicted well, by which model and feature sets?"""

import streamlit as st

from gofunc.evaluation.crossval import FOLDS
from gofunc.models.registry import DEFAULT_MODEL, MODELS
from gofunc.ranking.protocols import Settings
from gofunc.ui import controls, evaluate_results, progress, shell, state
from gofunc.ui.controls import KEPT
from gofunc.workspace import jobs, library

shell.heading("Evaluate", "Which terms can be predicted well, by which model and feature sets?")
source = state.require_data()
inputs = source.inputs
form, results = st.columns([1, 3], gap="large")

with form:
    judges = {
        "Ten-fold cross-validation": "On curated terms. A test protein shows only its features.",
        "The newer release": "On the curated terms that it adds; known ones are left out.",
    }
    offered = list(judges)[: 1 + inputs.can_backtest]
    backtest = (
        st.radio("Judge", offered, captions=[judges[name] for name in offered], key="judge", **KEPT) != offered[0]
    )
    sets = controls.feature_sets("evaluate", source, cited=False)
    defaults = [DEFAULT_MODEL, "layered", "frequency"] if sets else [DEFAULT_MODEL, "frequency"]
    models = st.multiselect(
        "Models", list(MODELS), defaults, controls.model_title, key="evaluate-models", wrap=True, **KEPT
    )
    start = st.container()
    with st.expander("More settings"):
        seed, chosen = controls.seed("evaluate"), []
        species = bool(inputs.other_species) and st.checkbox("Use the other species", key="evaluate-species", **KEPT)
        for model in models:
            st.markdown(f"**{controls.model_title(model)}**")
            chosen.append(Settings(model=model, seed=seed, options=controls.model_options("evaluate", model)))
    use = jobs.Use(backtest=backtest, feature_sets=sets, earlier=False, species=species)
    with start:
        if st.button("Evaluate", type="primary", icon=":material/play_arrow:", disabled=not models):
            for settings in chosen:
                jobs.start_evaluation(inputs, use, settings, FOLDS)
        controls.expected_time(source, chosen * (1 if backtest else FOLDS // 2), use)
        st.caption("To compare feature sets, evaluate again with others.")
    with st.expander("Another tool's scores"):
        table = st.file_uploader("A table of gene, term and score")
        if st.button("Judge this table", disabled=not table) and table:
            jobs.start_judging(
                inputs, jobs.Use(backtest=backtest, feature_sets=()), library.keep(table.name, table.getvalue())
            )

with results:
    progress.watch("evaluate")
    progress.last_failure("evaluate")
    done = jobs.evaluations(inputs, backtest=backtest)
    if not done:
        st.info("Nothing is evaluated yet with this judge. Choose models and press Evaluate.")
        st.stop()
    shown = st.multiselect("Side by side", list(done), list(done)[-4:], max_selections=7, wrap=True)
    if shown:
        evaluate_results.show({name: state.evaluation(done[name]) for name in shown}, source.ontology)
    shell.link("Predict", "Next: predict with the model that did best")
