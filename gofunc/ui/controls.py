"""The controls that Predict, Sweep and Evaluate share."""

from collections.abc import Iterable
from dataclasses import fields
from typing import Any

import streamlit as st

from gofunc.data.annotations import LEVELS, Level
from gofunc.data.features import FEATURE_SETS
from gofunc.data.ontology import ASPECTS
from gofunc.models.registry import model_type
from gofunc.ranking.protocols import PROTOCOLS, Settings
from gofunc.ui import state
from gofunc.workspace import estimate
from gofunc.workspace.inputs import Loaded
from gofunc.workspace.jobs import Use

KEPT: dict[str, Any] = {"persist_state": "session"}


def model_title(name: str) -> str:
    return model_type(name).title


def aspects(page: str) -> tuple[str, ...]:
    names = list(ASPECTS)
    chosen = st.pills(
        "Aspects",
        names,
        selection_mode="multi",
        wrap=True,
        default=names,
        format_func=ASPECTS.__getitem__,
        key=f"{page}-aspects",
        **KEPT,
    )
    return tuple(chosen)


def protocol(page: str) -> str:
    return st.radio("Protocol", list(PROTOCOLS), format_func=PROTOCOLS.__getitem__, key=f"{page}-protocol", **KEPT)


def seed(page: str) -> int:
    return st.number_input("Seed", 0, 2**31, key=f"{page}-seed", help="The same seed gives the same result.", **KEPT)


def level(page: str) -> Level:
    return st.selectbox("Count as confirmed", list(LEVELS), format_func=LEVELS.__getitem__, key=f"{page}-level", **KEPT)


def sets_in_files(source: Loaded) -> list[str]:
    found = state.derived(source, "sets", lambda: {name for file in source.features for name in file.tables})
    return [name for name in FEATURE_SETS if name in found]


def sets_key(page: str, source: Loaded, *, on: bool) -> str:
    """The choice starts again from its default whenever that default changes."""
    return f"{page}-sets-{on}-{'-'.join(sets_in_files(source))}"


def feature_sets(page: str, source: Loaded, *, on: bool = True, cited: bool = True) -> tuple[str, ...]:
    """With `cited`, the InterPro entries that IEA rows cite are on offer where no file gives any."""
    in_files = sets_in_files(source)
    names = FEATURE_SETS | ({} if "interpro" in in_files else {"interpro": "InterPro domains that IEA rows cite"})
    options = [name for name in FEATURE_SETS if name in in_files or (cited and name == "interpro")]
    key = sets_key(page, source, on=on)
    chosen = st.pills(
        "Feature sets",
        options,
        selection_mode="multi",
        wrap=True,
        default=in_files if on else [],
        format_func=names.__getitem__,
        key=key,
        **KEPT,
    )
    if not in_files:
        st.caption("Feature files, such as domains or BLAST hits, can be added on the Data page.")
    return tuple(name for name in options if name in chosen)


def model_options(page: str, model: str) -> dict[str, Any]:
    """A control for each of the model's own settings."""
    chosen = {}
    for spec in fields(model_type(model)):
        default: Any = spec.default
        rule, key = spec.metadata, f"{page}-{model}-{spec.name}"
        if rule["choices"]:
            chosen[spec.name] = st.selectbox(rule["label"], rule["choices"], key=key, **KEPT)
        else:
            chosen[spec.name] = st.number_input(
                rule["label"],
                rule["low"],
                rule["high"],
                default,
                key=key,
                format=None if isinstance(default, int) else "%g",
                **KEPT,
            )
    return chosen


def expected_time(source: Loaded, runs: Iterable[Settings], use: Use) -> None:
    duration = estimate.in_words(estimate.seconds(state.dataset(source, use), runs))
    st.caption(f"This should take {duration}; a model's first run takes longer. It goes on if you leave the page.")
