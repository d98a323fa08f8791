"""The controls that Predict, Sweep and Evaluate share."""

from collections.abc import Collection, Iterable
from dataclasses import fields
from typing import Any

import streamlit as st

from gofunc.common.errors import InputError
from gofunc.data.annotations import LEVELS, Level
from gofunc.data.feature_kinds import EMBEDDING, INTERPRO, selectable_kinds
from gofunc.data.feature_kinds.blast import BLAST
from gofunc.data.feature_kinds.properties import PROPERTIES
from gofunc.data.ontology import ASPECTS
from gofunc.models.registry import DEFAULT_MODEL, model_type
from gofunc.ranking import cautions
from gofunc.ranking.settings import MAX_SHARE, PROTOCOLS, Settings
from gofunc.ui import shell, state
from gofunc.workspace import backtests, estimate, model_names
from gofunc.workspace.embedding.vectors import GET_THE_EXTRA, can_embed
from gofunc.workspace.inputs import Inputs
from gofunc.workspace.jobs import Job, RankingJob
from gofunc.workspace.loaded import load
from gofunc.workspace.project import Project

KEPT: dict[str, Any] = {"persist_state": "session"}
"""The keyword that makes a control keep its value while another page is open."""


def model_title(name: str) -> str:
    return model_type(name).title


def aspects(page: str) -> tuple[str, ...]:
    chosen = st.pills(
        "Aspects",
        list(ASPECTS),
        selection_mode="multi",
        wrap=True,
        default=list(ASPECTS),
        format_func=ASPECTS.__getitem__,
        key=f"{page}-aspects",
        **KEPT,
    )
    return tuple(chosen)


def protocol(page: str) -> str:
    return st.radio("Protocol", list(PROTOCOLS), format_func=PROTOCOLS.__getitem__, key=f"{page}-protocol", **KEPT)


def seed(page: str) -> int:
    about = "The same seed gives the same result."
    return st.number_input("Seed", min_value=0, max_value=2**31, key=f"{page}-seed", help=about, **KEPT)


def level(page: str) -> Level:
    return st.selectbox("Count as confirmed", list(LEVELS), format_func=LEVELS.__getitem__, key=f"{page}-level", **KEPT)


def perturbation(model: str) -> float | None:
    """Predict's p, or None for a model that has none."""
    default = model_type(model).default_p
    st.session_state.setdefault(f"predict-p-{model}", default or 0.0)
    p = st.slider(
        "Perturbation probability p",
        min_value=0.0,
        max_value=0.9,
        step=0.01,
        key=f"predict-p-{model}",
        disabled=default is None,
        help="The share of known annotations that is hidden in training, for the model to learn to restore.",
        **KEPT,
    )
    return None if default is None else p


def max_share(value: float = MAX_SHARE, *, disabled: bool = False) -> float:
    label = "Offer terms that up to this % of genes have"
    return st.slider(label, min_value=1, max_value=100, value=max(round(value * 100), 1), disabled=disabled) / 100


def other_species(page: str, inputs: Inputs, *, on: bool = False) -> bool:
    if not inputs.other_species:
        return False
    return st.checkbox("Use the other species", on, key=f"{page}-species", **KEPT)


def _sets_in_files(inputs: Inputs) -> list[str]:
    with st.spinner(state.READING):
        source = load(inputs)
        found = {name for file in source.features for name in file.tables}
        found |= {BLAST.name} if source.searches.wanted else set()
    if inputs.proteome:  # it is always annotated with these
        found -= {BLAST.name, PROPERTIES.name}
    return [name for name in selectable_kinds() if name in found]


def has_feature_sets(inputs: Inputs) -> bool:
    return bool(_sets_in_files(inputs))


def uses_cited_domains(model: str, inputs: Inputs) -> bool:
    """Whether a model takes the domains that rows cite when no choice is made, as in a command or in Python."""
    scorer = model_type(model)()
    has_other_sets = any(scorer.uses(selectable_kinds()[name]) for name in _sets_in_files(inputs))
    return model == DEFAULT_MODEL or (scorer.needs_features and not has_other_sets)


def _has_sequences(inputs: Inputs) -> bool:
    return bool(inputs.proteome) or any(file.has_sequences for file in load(inputs).features)


def sets_key(page: str, inputs: Inputs, *, on: bool, cited_on: bool) -> str:
    """The choice starts again from its default whenever that default changes."""
    return f"{page}-sets-{on}-{cited_on}-{'-'.join(_sets_in_files(inputs))}"


def feature_sets(
    page: str, inputs: Inputs, *, on: bool = True, cited: bool = True, cited_on: bool = False
) -> tuple[str, ...]:
    """With `cited`, the InterPro entries that IEA rows cite are on offer where no file gives any.

    The files' sets start `on` or not, and those entries `cited_on` or not.
    """
    in_files = _sets_in_files(inputs)
    titles = {name: selectable_kinds()[name].title for name in in_files}
    default = list(in_files) if on else []
    if cited and INTERPRO.name not in titles:
        default += [INTERPRO.name] if cited_on else []
        titles = {INTERPRO.name: "InterPro domains that IEA rows cite"} | titles
    could_embed = EMBEDDING.name not in in_files and _has_sequences(inputs)
    if could_embed and can_embed():
        titles[EMBEDDING.name] = EMBEDDING.title
    chosen = st.pills(
        "Feature sets, beside the hits" if inputs.proteome else "Feature sets",
        list(titles),
        selection_mode="multi",
        wrap=True,
        default=default,
        format_func=titles.__getitem__,
        key=sets_key(page, inputs, on=on, cited_on=cited_on),
        **KEPT,
    )
    if not in_files and not inputs.proteome:
        st.caption("Feature files, such as domains or BLAST hits, can be added on the Data page.")
    if could_embed and not can_embed():
        st.caption(GET_THE_EXTRA)
    return tuple(name for name in titles if name in chosen)


def embedding_model(page: str, inputs: Inputs, sets: Collection[str]) -> str | None:
    """The language model for the chosen sets, if they need one. Only the server's owner can add a name or a folder."""
    if EMBEDDING.name not in sets or EMBEDDING.name in _sets_in_files(inputs):
        return None
    titles = model_names.offered_models()
    about = "A larger model knows a little more, and takes far longer. It is downloaded from Hugging Face on first use."
    chosen = st.selectbox(
        "Language model", list(titles), format_func=titles.__getitem__, key=f"{page}-embedder", help=about, **KEPT
    )
    return None if chosen == model_names.DEFAULT_MODEL else chosen


def model_options(page: str, model: str) -> dict[str, Any]:
    """A control for each of the model's own settings."""
    chosen = {}
    for spec in fields(model_type(model)):
        default: Any = spec.default
        rule = spec.metadata
        key = f"{page}-{model}-{spec.name}"
        if rule["choices"]:
            chosen[spec.name] = st.selectbox(rule["label"], rule["choices"], key=key, **KEPT)
            continue
        chosen[spec.name] = st.number_input(
            rule["label"],
            min_value=rule["low"],
            max_value=rule["high"],
            value=default,
            key=key,
            format=None if isinstance(default, int) else "%g",
            **KEPT,
        )
    return chosen


def options_by_model(page: str, models: Iterable[str]) -> dict[str, dict[str, Any]]:
    options = {}
    for model in models:
        st.markdown(f"**{model_title(model)}**")
        options[model] = model_options(page, model)
    return options


def ontology_caution(job: Job) -> None:
    """Say which ontology a job will use, and warn if that is of the wrong age for its release."""
    with st.spinner(state.READING):
        release = job.loaded.source(backtest=job.is_backtest)
    if caution := cautions.ontology_caution(release, backtest=job.is_backtest):
        shell.caution(caution)
    else:
        st.caption(shell.plain(f"It will use {release.name} with the ontology of {release.ontology.version}."))


def backtest_ahead(project: Project, job: RankingJob) -> bool:
    """Whether a back-test has to run before a Discover job. If none does, say why."""
    try:
        with st.spinner(state.READING):
            test = backtests.backtest_for(job)
    except InputError as obstacle:
        shell.caution(f"The queue will come with no track record. {obstacle}")
        return False
    if backtests.existing(project, test):
        st.caption("The back-test of these settings and files is not run again.")
        return False
    if caution := cautions.ontology_from_the_future(test.loaded.pair[0]):
        shell.caution(caution)
    return True


def unused_choices(job: Job) -> None:
    for settings in job.model_runs():
        for note in cautions.unused_arguments(job.dataset, settings):
            st.caption(shell.plain(note))


def expected_time(job: Job, runs: Iterable[Settings]) -> None:
    with st.spinner(state.READING):
        duration = estimate.in_words(estimate.seconds(job.dataset, runs))
    st.caption(f"This should take {duration}; a model's first run takes longer. It goes on if you leave the page.")
    if not job.loaded.searches.is_done():
        st.caption("First, DIAMOND searches the sequences, which can take minutes. That is kept for later runs.")
    if note := job.loaded.embedder(job.selection).work_in_words():
        st.caption(shell.plain(note))
