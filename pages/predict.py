"""Which classifier, which p, which feature sets? How far is the run?"""

from dataclasses import replace

import streamlit as st

from gofunc.models.registry import MODELS, SCORE_TABLE, model_type
from gofunc.ranking.cautions import check_enough_to_learn_from
from gofunc.ranking.origin import MAY_HAVE_SEEN_THE_ANSWERS
from gofunc.ranking.settings import Settings
from gofunc.ui import controls, progress, shell, state
from gofunc.ui.controls import KEPT
from gofunc.ui.proteome import annotating
from gofunc.workspace import backtests, running
from gofunc.workspace.backtests import BOTH
from gofunc.workspace.inputs import Selection
from gofunc.workspace.jobs import BacktestJob, DiscoverJob, RankingJob
from gofunc.workspace.jobs.base import learns_from_earlier_release
from gofunc.workspace.stored_files import keep

PURPOSES = {
    BOTH: "Fill the queue, with a track record.",
    BacktestJob.purpose: "Judge by the newer release.",
    DiscoverJob.purpose: "Only fill the queue.",
}

annotating.take_over()
shell.heading("Predict", "Which classifier, which p, which feature sets?")
project, inputs = state.require_data()
st.session_state.update(st.session_state.pop("take-to-predict", {}))
form, history = st.columns([3, 2], gap="large")

with form, shell.errors_shown():
    if inputs.can_backtest:
        captions = list(PURPOSES.values())
        purpose = st.radio("Purpose", list(PURPOSES), captions=captions, horizontal=True, key="purpose", **KEPT)
    else:
        purpose = DiscoverJob.purpose
        st.markdown(f"**Discover** fills the review queue. {backtests.NEEDS_A_SECOND_RELEASE}")
    is_backtest = purpose == BacktestJob.purpose

    choice, other_tool = st.columns([3, 1], vertical_alignment="center")
    with other_tool, st.popover("Another tool's scores"):
        table = st.file_uploader("A table of gene, term and score, in place of a classifier", key="predict-table")
    with choice:
        if table:
            model, p = SCORE_TABLE, None
            st.markdown(f"**{shell.plain(table.name)}** will be ranked. Remove it to choose a classifier.")
        else:
            left, right = st.columns(2)
            model = left.selectbox(
                "Classifier", list(MODELS), format_func=controls.model_title, key="predict-model", **KEPT
            )
            with right:
                p = controls.perturbation(model)
    st.caption(model_type(model).advice)
    aspects = controls.aspects("predict")
    protocol = controls.protocol("predict")
    is_strict = protocol == "strict"
    sets_on = is_strict or model_type(model).needs_features
    sets = controls.feature_sets("predict", inputs, on=sets_on, cited_on=controls.uses_cited_domains(model, inputs))
    embedder = controls.embedding_model("predict", inputs, sets)
    with st.container(horizontal=True):
        earlier_file = inputs.older if inputs.newer and not is_backtest else inputs.previous
        learns_from_earlier = False
        if earlier_file and p is not None:
            about = "The paper's classifiers then train on that release, in place of p."
            by_default = learns_from_earlier_release(inputs, [model], backtest=is_backtest)
            learns_from_earlier = st.checkbox("Learn from the earlier release", by_default, help=about)
        species = controls.other_species("predict", inputs, on=True)

    with st.expander("More settings"):
        seed = controls.seed("predict")
        options = {} if table else controls.model_options("predict", model)
        max_share = controls.max_share(disabled=not is_strict)
        upgrade = st.checkbox("Offer electronic annotations to upgrade, in place of new ones", disabled=not is_strict)

    settings = Settings(model=model, p=p, seed=seed, protocol=protocol, aspects=aspects, options=options)
    if is_strict:
        settings = replace(settings, max_share=max_share, upgrade=upgrade)
    selection = Selection(
        feature_sets=sets, earlier_release=learns_from_earlier, other_species=species, embedding_model=embedder
    )
    job_type = BacktestJob if is_backtest else DiscoverJob
    job = job_type(inputs=inputs, selection=selection, settings=settings)
    check_enough_to_learn_from(job.loaded.source(backtest=is_backtest), settings)
    controls.ontology_caution(job)
    if table and purpose != DiscoverJob.purpose:
        shell.caution(MAY_HAVE_SEEN_THE_ANSWERS)
    will_test = purpose == BOTH and controls.backtest_ahead(project, job)
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Run", type="primary", icon=":material/play_arrow:"):
            job = replace(job, scores=keep(table.name, table.getvalue()) if table else None)
            start = backtests.start_tested if purpose == BOTH else running.start
            start(project, job)
        controls.expected_time(job, [settings, settings] if will_test else [settings])
    controls.unused_choices(job)

with history:
    st.subheader("Runs", anchor=False)
    progress.watch(project, RankingJob)
    progress.ended(project, RankingJob)
