"""Which terms can be predicted well, by which model and feature sets?"""

import streamlit as st

from gofunc.evaluation.crossval import FOLDS
from gofunc.models.registry import DEFAULT_MODEL, MODELS
from gofunc.ranking.settings import Settings
from gofunc.ui import controls, evaluate_results, progress, shell, state
from gofunc.ui.controls import KEPT
from gofunc.workspace import running
from gofunc.workspace.inputs import Selection
from gofunc.workspace.jobs import CrossValidationJob, EvaluationJob, ReleaseTestJob, ScoreTableJob
from gofunc.workspace.loaded import load
from gofunc.workspace.stored_files import keep

BY_FOLDS = "Ten-fold cross-validation"
BY_NEWER_RELEASE = "The newer release"
JUDGES = {
    BY_FOLDS: "On curated terms. A test protein shows only its features.",
    BY_NEWER_RELEASE: "On the curated terms that it adds; known ones are left out.",
}
RUNS_PER_CROSS_VALIDATION = FOLDS // 2
"""For the estimate of time: a fold scores only a tenth of the genes."""

shell.heading("Evaluate", "Which terms can be predicted well, by which model and feature sets?")
project, inputs = state.require_data()
form, results = st.columns([1, 3], gap="large")

with form:
    offered = list(JUDGES) if inputs.can_backtest else [BY_FOLDS]
    judge = st.radio("Judge", offered, captions=[JUDGES[name] for name in offered], key="judge", **KEPT)
    is_backtest = judge == BY_NEWER_RELEASE
    sets = controls.feature_sets("evaluate", inputs, cited=False)
    embedder = controls.embedding_model("evaluate", inputs, sets)
    defaults = [DEFAULT_MODEL, "layered", "frequency"] if sets else [DEFAULT_MODEL, "frequency"]
    models = st.multiselect(
        "Models", list(MODELS), defaults, controls.model_title, key="evaluate-models", wrap=True, **KEPT
    )
    start = st.container()
    with st.expander("More settings"):
        seed = controls.seed("evaluate")
        species = controls.other_species("evaluate", inputs)
        options = controls.options_by_model("evaluate", models)
    selection = Selection(feature_sets=sets, earlier_release=False, other_species=species, embedding_model=embedder)
    chosen = [Settings(model=model, seed=seed, options=options[model]) for model in models]
    job_type = ReleaseTestJob if is_backtest else CrossValidationJob
    jobs = [job_type(inputs=inputs, selection=selection, settings=settings) for settings in chosen]
    with start:
        if st.button("Evaluate", type="primary", icon=":material/play_arrow:", disabled=not jobs):
            for job in jobs:
                running.start(project, job)
        if jobs:
            controls.ontology_caution(jobs[0])
            controls.expected_time(jobs[0], chosen if is_backtest else chosen * RUNS_PER_CROSS_VALIDATION)
        st.caption("To compare feature sets, evaluate again with others.")
    with st.expander("Another tool's scores"):
        upload = st.file_uploader("A table of gene, term and score")
        if st.button("Judge this table", disabled=not upload) and upload:
            table = keep(upload.name, upload.getvalue())
            running.start(project, ScoreTableJob(inputs=inputs, table=table, by_newer_release=is_backtest))

with results:
    progress.watch(project, EvaluationJob)
    progress.last_failure(project, EvaluationJob)
    progress.damaged_runs(project, EvaluationJob)
    done = running.evaluations(project, inputs, backtest=is_backtest)
    if not done:
        st.info("Nothing is evaluated yet with this judge. Choose models and press Evaluate.")
        st.stop()
    shown = st.multiselect("Side by side", list(done), list(done)[-4:], max_selections=7, wrap=True)
    if shown:
        ontology = load(inputs, backtest=is_backtest).ontology
        evaluate_results.show({title: state.measures(done[title]) for title in shown}, ontology)
    shell.link("Predict", "Next: predict with the model that did best")
