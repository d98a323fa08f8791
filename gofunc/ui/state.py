"""The workspace, held in memory for all sessions. Keys are content-addressed paths and run ids, so never stale."""

from collections.abc import Callable
from typing import TypeVar

import streamlit as st
from cachetools import LRUCache

from gofunc.data.dataset import Dataset
from gofunc.evaluation.measures import AspectMeasures
from gofunc.ui import shell
from gofunc.workspace import jobs, library, results
from gofunc.workspace.inputs import Inputs, Loaded
from gofunc.workspace.review import Review
from gofunc.workspace.runs import Run

T = TypeVar("T")


@st.cache_resource(max_entries=3, show_spinner=False, hash_funcs={Inputs: repr})
def _held(inputs: Inputs) -> tuple[Loaded, LRUCache]:
    return Loaded(inputs), LRUCache(40)


def loaded(inputs: Inputs) -> Loaded:
    return _held(inputs)[0]


def derived(source: Loaded, key: object, compute: Callable[[], T]) -> T:
    """Something that follows from the loaded files, computed once."""
    with st.spinner("Reading the files…"):
        held = _held(source.inputs)[1]
        return held[key] if key in held else held.setdefault(key, compute())


def dataset(source: Loaded, use: jobs.Use) -> Dataset:
    """Datasets are large, so only the latest few are held."""
    return derived(source, use, lambda: use.dataset(source))


def require_data() -> Loaded:
    if not (inputs := library.current()).ready:
        shell.stop_until("Nothing is loaded yet. The example takes one click.", "Data", "Load data")
    return loaded(inputs)


def require_pair() -> Loaded:
    if not (source := require_data()).inputs.can_backtest:
        shell.stop_until("This needs two releases, or one that is split at a date.", "Data", "Add or split a release")
    return source


@st.cache_resource(max_entries=4, show_spinner="Opening the run…", hash_funcs={Run: lambda run: str(run.folder)})
def review(run: Run) -> Review:
    return Review.open(run, loaded(jobs.inputs_of(run)))


@st.cache_resource(max_entries=8, show_spinner="Opening the run…", hash_funcs={Run: lambda run: str(run.folder)})
def evaluation(run: Run) -> tuple[dict[str, AspectMeasures], str]:
    return results.load_evaluation(run)
