"""What pages need before they can show anything, and the runs that are held in memory for all sessions."""

from typing import NamedTuple

import streamlit as st

from gofunc.curation.filters import EarlierQueue
from gofunc.evaluation.sweep import Grid, Sweep
from gofunc.ui import project_bar, shell
from gofunc.workspace import running
from gofunc.workspace.inputs import Inputs
from gofunc.workspace.jobs import SweepJob
from gofunc.workspace.points import PointCache
from gofunc.workspace.project import Project
from gofunc.workspace.results import StoredMeasures
from gofunc.workspace.review import Review, earlier_queue
from gofunc.workspace.runs import Run

READING = "Reading the files…"


class OpenData(NamedTuple):
    project: Project
    inputs: Inputs


def require_genes() -> OpenData:
    """The open project, once it has an ontology and either a release or a proteome."""
    project = project_bar.opened()
    inputs = project.inputs() if project else Inputs()
    if inputs.proteome and not inputs.ready:
        shell.stop_until("The proteins are loaded, but no ontology is.", "Data", "Add one")
    if project is None or not inputs.ready:
        shell.stop_until("Nothing is loaded here yet. The example takes one click.", "Data", "Load data")
    return OpenData(project, inputs)


def require_data() -> OpenData:
    """The open project, once it has an ontology and a release."""
    project = project_bar.opened()
    if project and project.inputs().proteome:
        message = (
            "This page tests models on a release's own annotations, and a new proteome has none. Each run on Predict "
            "measures itself on the reference species, and shows the precision to expect."
        )
        shell.stop_until(message, "Predict", "See the precision")
    return require_genes()


def require_pair() -> OpenData:
    data = require_data()
    if not data.inputs.can_backtest:
        shell.stop_until("This needs two releases, or one that is split at a date.", "Data", "Add or split a release")
    return data


def _folder(run: Run) -> str:
    return str(run.folder)


@st.cache_resource(max_entries=4, show_spinner="Opening the run…", hash_funcs={Run: _folder, Inputs: repr})
def review(run: Run, project_inputs: Inputs) -> Review:
    return Review.open(run, project_inputs)


@st.cache_resource(max_entries=8, show_spinner="Opening the earlier run…", hash_funcs={Run: _folder})
def offered_by(run: Run) -> EarlierQueue:
    return earlier_queue(run)


@st.cache_resource(max_entries=8, show_spinner="Opening the run…", hash_funcs={Run: _folder})
def measures(run: Run) -> StoredMeasures:
    return running.measures_of(run)


@st.cache_resource(max_entries=8, show_spinner=False, hash_funcs={Grid: repr, PointCache: repr})
def _stored_sweep(grid: Grid, points: PointCache, written: tuple[int, int]) -> Sweep:
    return Sweep.stored(grid, points)


def sweep_so_far(job: SweepJob) -> Sweep:
    """The finished points of a sweep. They are read again only when there are more."""
    with st.spinner(READING):
        points = job.points
    return _stored_sweep(job.grid, points, points.written())
