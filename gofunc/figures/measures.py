"""The second paper's figures and CAFA's curves."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from gofunc.figures.style import GREY, Spec, figure, series

CUT_OFF_MEASURES = {"terms": "GO terms", "proteins": "Proteins annotated", "protein_f": "Mean F of those proteins"}
"""The axis title of each column that can be drawn against the cut-off."""
_UNIT_AXIS: Spec = {"range": [0, 1.02]}
"""A little past 1, so that a line at 1 is not clipped."""
_FMAX_MARKER_SIZE = 12
_MARKERS_PER_CURVE = 10
"""Enough to tell curves apart without colour. One at every threshold would hide the line."""


def _vertical_line(x: float) -> Spec:
    return {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1, "line": {"color": GREY, "dash": "dot"}}


def against_cut_off(tables: Mapping[str, pd.DataFrame], measure: str, cut_off: float, title: str) -> go.Figure:
    """Draw what is left as the cut-off on a term's F-measure rises.

    Parameters
    ----------
    tables
        Each model's table of cut-offs, by its name.
    measure
        A key of `CUT_OFF_MEASURES`.
    cut_off
        The cut-off to mark.
    title
        The figure's title.

    Returns
    -------
    Figure
        A line for each model. The cut-off 0, which every term reaches, is left out.
    """
    traces = [
        series(number, name, table["cut_off"][1:], table[measure][1:])
        for number, (name, table) in enumerate(tables.items())
    ]
    return figure(
        traces,
        x_title="Cut-off on a term's F-measure",
        y_title=CUT_OFF_MEASURES[measure],
        title=title,
        shapes=[_vertical_line(cut_off)],
    )


def trade_off(curves: Mapping[str, pd.DataFrame], *, weighted: bool) -> go.Figure:
    """Draw precision against recall.

    Parameters
    ----------
    curves
        Each model's measures by threshold, by its name.
    weighted
        Whether to weigh each term by its information.

    Returns
    -------
    Figure
        A line for each model, with a marker at its Fmax.
    """
    suffix = "_w" if weighted else ""
    traces = []
    for number, (name, curve) in enumerate(curves.items()):
        covered = curve[curve["coverage"] > 0]
        f_measure = covered[f"f{suffix}"]
        hover_texts = [f"score ≥ {threshold:.2f}" for threshold in covered["threshold"]]
        trace = series(number, name, covered[f"recall{suffix}"], covered[f"precision{suffix}"], text=hover_texts)
        trace["marker"]["size"] = np.where(f_measure == f_measure.max(), _FMAX_MARKER_SIZE, 0).tolist()
        traces.append(trace)
    title = "Weighted by each term's information" if weighted else "Precision and recall"
    return figure(
        traces, x_title="Recall", y_title="Precision", title=title, height=400, xaxis=_UNIT_AXIS, yaxis=_UNIT_AXIS
    )


def term_f(curves: Mapping[str, pd.DataFrame], threshold: float, title: str) -> go.Figure:
    """Draw one term's F-measure at every score threshold.

    Parameters
    ----------
    curves
        Each model's curve for the term, by its name.
    threshold
        The threshold to mark.
    title
        The figure's title.

    Returns
    -------
    Figure
        A line for each model.
    """
    traces = []
    for number, (name, curve) in enumerate(curves.items()):
        trace = series(number, name, curve["threshold"], curve["f"])
        trace["marker"]["maxdisplayed"] = _MARKERS_PER_CURVE
        traces.append(trace)
    return figure(
        traces,
        x_title="Score threshold",
        y_title="F-measure",
        title=title,
        height=400,
        yaxis=_UNIT_AXIS,
        shapes=[_vertical_line(threshold)],
    )
