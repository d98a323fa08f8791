"""The Predict page of a project that starts from sequences."""

import streamlit as st

from gofunc.data.annotations import Level
from gofunc.ranking.settings import Settings
from gofunc.transfer.annotating import MODELS
from gofunc.ui import controls, progress, project_bar, shell, state
from gofunc.ui.controls import KEPT
from gofunc.ui.proteome import files, results
from gofunc.workspace import running
from gofunc.workspace.inputs import Inputs, Selection
from gofunc.workspace.jobs import AnnotateJob
from gofunc.workspace.project import Project

_EVIDENCE: dict[Level, str] = {"experiment": "Experiments only", "curated": "All that curators made"}


def _job(inputs: Inputs) -> AnnotateJob:
    left, right = st.columns(2)
    model = left.selectbox("Model", MODELS, format_func=controls.model_title, key="annotate-model", **KEPT)
    evidence = right.selectbox(
        "Annotations to transfer",
        list(_EVIDENCE),
        format_func=_EVIDENCE.__getitem__,
        help="Curators' inferences reach more proteins, but each is already a step away from an experiment.",
        key="annotate-evidence",
        **KEPT,
    )
    aspects = controls.aspects("annotate")
    sets = controls.feature_sets("annotate", inputs, cited=False)
    selection = Selection(feature_sets=sets, embedding_model=controls.embedding_model("annotate", inputs, sets))
    with st.expander("More settings"):
        seed = controls.seed("annotate")
    settings = Settings(model=model, seed=seed, aspects=aspects)
    return AnnotateJob(inputs=inputs, selection=selection, settings=settings, evidence=evidence)


def _form(project: Project, inputs: Inputs) -> None:
    if files.needs(inputs):
        shell.link("Data", "Add it")
        return
    job = _job(inputs)
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Annotate", type="primary", icon=":material/play_arrow:"):
            running.start(project, job)
        st.caption(
            "Searching a whole genome takes minutes, and embedding it longer. Later runs use that work again. "
            "A run goes on if you leave the page."
        )
    with st.spinner(state.READING):
        cautions = job.cautions()
    for caution in cautions:
        st.caption(shell.plain(caution))


def _page(project: Project, inputs: Inputs) -> None:
    shell.heading("Predict", "Which terms do the proteins get, and how far can you trust them?")
    form, history = st.columns([3, 2], gap="large")
    with form, shell.errors_shown():
        _form(project, inputs)
    with history:
        st.subheader("Runs", anchor=False)
        progress.watch(project, AnnotateJob)
        with st.container(height=230 if len(project.runs()) > 2 else "content", border=False):
            progress.ended(project, AnnotateJob, button="Annotate")
    if running.finished(project, AnnotateJob):
        st.divider()
        results.show(project)


def take_over() -> None:
    """If the open project starts from sequences, draw this page and stop."""
    project = project_bar.opened()
    if project and (inputs := project.inputs()).proteome:
        _page(project, inputs)
        st.stop()
