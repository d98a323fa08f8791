"""How does p change the number of confirmed predictions, for each classifier?"""

import streamlit as st

from gofunc.data.feature_kinds.interpro import INTERPRO
from gofunc.evaluation.backtest import MAX_TOP, TOP
from gofunc.evaluation.sweep import Grid, has_p, steps
from gofunc.models.registry import BASELINES, CLASSIFIERS, DEFAULT_MODEL
from gofunc.ui import controls, progress, shell, state, sweep_results
from gofunc.ui.controls import KEPT
from gofunc.workspace import running
from gofunc.workspace.inputs import Selection
from gofunc.workspace.jobs import SweepJob

shell.heading("Sweep", "How does p change the number of confirmed predictions, for each classifier?")
project, inputs = state.require_pair()
form, results = st.columns([1, 3], gap="large")

with form:
    named = {"format_func": controls.model_title, "wrap": True, **KEPT}
    models = st.multiselect(
        "Classifiers", [DEFAULT_MODEL, *CLASSIFIERS], [DEFAULT_MODEL, "knn"], key="sweep-models", **named
    )
    baselines = st.multiselect("Baselines", BASELINES, ["svd", "frequency"], key="sweep-baselines", **named)
    low, high = st.slider("Range of p", 0.0, 0.9, (0.0, 0.3), 0.05, key="sweep-range", **KEPT)
    step = st.select_slider("Step of p", [0.01, 0.025, 0.05, 0.1, 0.15, 0.2], 0.1, key="sweep-step", **KEPT)
    repeats = st.slider("Repeats", 1, 20, 3, help="Each repeat has another seed.", key="sweep-repeats", **KEPT)
    start = st.container()
    aspects = controls.aspects("sweep")
    protocol = controls.protocol("sweep")
    with st.expander("More settings"):
        cited_on = DEFAULT_MODEL in models and not controls.has_feature_sets(inputs)
        sets = controls.feature_sets("sweep", inputs, on=False, cited_on=cited_on)
        embedder = controls.embedding_model("sweep", inputs, sets)
        is_default = cited_on and sets == (INTERPRO.name,)
        if is_default:
            st.caption("Only the ranker uses these domains. To give them to other classifiers, sweep those without it.")
        species = controls.other_species("sweep", inputs)
        earlier = bool(inputs.previous) and st.checkbox("Learn from the earlier release", key="sweep-earlier", **KEPT)
        options = controls.options_by_model("sweep", [*models, *baselines])

shared = {"protocol": protocol, "aspects": aspects}
grid = Grid([*models, *baselines], steps(low, high, step), repeats, shared, options)
selection = Selection(
    feature_sets=None if is_default else sets, earlier_release=earlier, other_species=species, embedding_model=embedder
)
job = SweepJob(inputs=inputs, selection=selection, grid=grid)

with start:
    so_far = state.sweep_so_far(job)
    label = "Run the missing points" if so_far.missing and so_far.points else "Run the sweep"
    if st.button(label, type="primary", icon=":material/play_arrow:", disabled=not so_far.missing):
        running.start(project, job)
    if so_far.missing:
        controls.ontology_caution(job)
        controls.expected_time(job, so_far.missing)

for_predict: dict[str, object] = {
    "predict-protocol": protocol,
    "predict-aspects": list(aspects),
    "predict-species": species,
    controls.sets_key("predict", inputs, on=protocol == "strict", cited_on=True): list(sets),
    controls.sets_key("predict", inputs, on=protocol == "strict", cited_on=False): [] if is_default else list(sets),
}
for model in filter(has_p, models):
    for_predict |= {f"predict-{model}-{name}": value for name, value in options[model].items()}

with results:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="large"):
        top = st.slider("Top P: predictions counted in each aspect", 10, MAX_TOP, TOP, 10, key="sweep-top", **KEPT)
        level = controls.level("sweep")
    progress.last_failure(project, SweepJob)
    progress.watch(project, SweepJob, lambda: sweep_results.show(state.sweep_so_far(job), top, level, for_predict))
