"""Which classifier, which p, which feature sets? How far is the run?"""

from dataclasses import replace

import streamlit as st

from gofunc.models.registry import MODELS, model_type
from gofunc.ranking.protocols import MAX_SHARE, Settings
from gofunc.ui import controls, progress, shell, state
from gofunc.ui.controls import KEPT
from gofunc.workspace import jobs, runs

shell.heading("Predict", "Which classifier, which p, which feature sets?")
source = state.require_data()
inputs = source.inputs
st.session_state.update(st.session_state.pop("take-to-predict", {}))
form, history = st.columns([3, 2], gap="large")

with form:
    purposes = {
        "Back-test": "Predict from the older release, and see what the newer one confirms.",
        "Discover": "Predict from the latest release, and fill the review queue.",
    }
    if inputs.can_backtest:
        purpose = st.radio(
            "Purpose", list(purposes), captions=list(purposes.values()), horizontal=True, key="purpose", **KEPT
        )
    else:
        purpose = "Discover"
        st.markdown(f"**Discover.** {purposes[purpose]} A back-test needs a second release, or a split by date.")
    backtest = purpose == "Back-test"

    left, right = st.columns(2)
    model = left.selectbox("Classifier", list(MODELS), format_func=controls.model_title, key="predict-model", **KEPT)
    kind = model_type(model)
    st.session_state.setdefault(f"predict-p-{model}", kind.default_p or 0.0)
    p = right.slider(
        "Perturbation probability p",
        *(0.0, 0.9),
        step=0.01,
        key=f"predict-p-{model}",
        disabled=kind.default_p is None,
        help="The share of known annotations that is hidden in training, for the model to learn to restore.",
        **KEPT,
    )
    st.caption(kind.advice)
    aspects, protocol = controls.aspects("predict"), controls.protocol("predict")
    sets = controls.feature_sets("predict", source, on=protocol == "strict" or kind.needs_features)
    with st.container(horizontal=True):
        has_earlier = inputs.previous if backtest or not inputs.newer else inputs.older
        can_learn = bool(has_earlier) and kind.default_p is not None
        about = "The paper's classifiers then train on that release, in place of p."
        earlier = can_learn and st.checkbox("Learn from the earlier release", model == "ranker", help=about)
        species = bool(inputs.other_species) and st.checkbox(
            "Use the other species", True, key="predict-species", **KEPT
        )

    with st.expander("More settings"):
        seed, options = controls.seed("predict"), controls.model_options("predict", model)
        strict = protocol == "strict"
        share = st.slider(
            "Offer terms that up to this % of genes have", 1, 100, int(MAX_SHARE * 100), disabled=not strict
        )
        upgrade = st.checkbox("Offer electronic annotations to upgrade, in place of new ones", disabled=not strict)

    with shell.errors_shown():
        settings = Settings(model=model, p=p, seed=seed, protocol=protocol, aspects=aspects, options=options)
        settings = replace(settings, max_share=share / 100, upgrade=upgrade) if strict else settings
        use = jobs.Use(backtest=backtest, feature_sets=sets, earlier=earlier, species=species)
        with st.container(horizontal=True, vertical_alignment="center"):
            if st.button("Run", type="primary", icon=":material/play_arrow:"):
                jobs.start_prediction(inputs, use, settings)
            controls.expected_time(source, [settings], use)

with history:
    st.subheader("Runs", anchor=False)
    progress.watch("predict")
    progress.finished("predict")
    if not runs.listed("predict"):
        st.caption("None yet. The defaults are a good start: press Run.")
