"""How does p change the number of confirmed predictions, for each classifier?"""

import streamlit as st

from gofunc.evaluation.backtest import MAX_TOP, TOP
from gofunc.evaluation.sweep import Grid, Sweep, has_p, steps
from gofunc.models.registry import BASELINES, CLASSIFIERS, DEFAULT_MODEL
from gofunc.ui import controls, progress, shell, state, sweep_results
from gofunc.ui.controls import KEPT
from gofunc.workspace import jobs

shell.heading("Sweep", "How does p change the number of confirmed predictions, for each classifier?")
source = state.require_pair()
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
    aspects, protocol = controls.aspects("sweep"), controls.protocol("sweep")
    with st.expander("More settings"):
        sets = controls.feature_sets("sweep", source, on=False)
        species = bool(source.inputs.other_species) and st.checkbox(
            "Use the other species", key="sweep-species", **KEPT
        )
        options = {}
        for model in (*models, *baselines):
            st.markdown(f"**{controls.model_title(model)}**")
            options[model] = controls.model_options("sweep", model)

grid = Grid((*models, *baselines), steps(low, high, step), repeats, {"protocol": protocol, "aspects": aspects}, options)
use = jobs.Use(backtest=True, feature_sets=sets, earlier=False, species=species)
points = state.derived(source, ("points", use), lambda: jobs.sweep_points(source.inputs, use))


def so_far() -> Sweep:
    return state.derived(source, (repr(grid), points, points.count()), lambda: Sweep.stored(grid, points))


with start, shell.errors_shown():
    todo = so_far().missing
    label = "Run the missing points" if todo and so_far().points else "Run the sweep"
    if st.button(label, type="primary", icon=":material/play_arrow:", disabled=not todo):
        jobs.start_sweep(source.inputs, use, grid)
    if todo:
        controls.expected_time(source, todo, use)

with results:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="large"):
        top = st.slider("Top P: predictions counted in each aspect", 10, MAX_TOP, TOP, 10, key="sweep-top", **KEPT)
        level = controls.level("sweep")
    progress.last_failure("sweep")
    chosen: dict[str, object] = {"predict-protocol": protocol, "predict-aspects": list(aspects)}
    chosen |= {
        f"predict-{model}-{name}": value for model in models if has_p(model) for name, value in options[model].items()
    }
    chosen |= {controls.sets_key("predict", source, on=protocol == "strict"): list(sets), "predict-species": species}
    progress.watch("sweep", lambda: sweep_results.show(so_far(), top, level, chosen))
