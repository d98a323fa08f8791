"""Figures of what a later release confirmed, and of what it changed."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from gofunc.common.arrays import Array
from gofunc.data.annotations import Level
from gofunc.data.ontology import ASPECTS
from gofunc.evaluation.backtest import OUTCOME
from gofunc.evaluation.changes import Change
from gofunc.evaluation.sweep import has_p
from gofunc.figures.style import BLUE, DASHES, GREEN, GREY, LEGEND_BELOW, ORANGE, PINK, Spec, escaped, figure, series
from gofunc.models.registry import BASELINES, MODELS, model_type

_P_TITLE = "Perturbation probability p"
_SWEEP_HEIGHT = 380
_MOST_BARS = 8
"""More would crowd their labels at the figure's height."""
_CHANGE_COLOURS = {Change.GAINED: BLUE, Change.REFINED: ORANGE, Change.UPGRADED: GREEN, Change.LOST: PINK}
_CHANGE_PATTERNS = {Change.GAINED: "", Change.REFINED: "/", Change.UPGRADED: ".", Change.LOST: "x"}


def _running_count(number: int, name: str, is_confirmed: Array, **overrides: object) -> Spec:
    ranks = range(1, len(is_confirmed) + 1)
    return series(number, name, ranks, np.cumsum(is_confirmed).tolist(), mode="lines", **overrides)


def confirmed_by_rank(ours: Array, baseline: Array, model: str, level: Level, aspect: str) -> go.Figure:
    """Draw how the confirmed predictions add up, going down a ranking.

    Parameters
    ----------
    ours, baseline
        The outcomes of the model's ranking, and of term frequency's, best first.
    model
        The model's title.
    level
        The evidence that confirms a prediction.
    aspect
        BP, MF or CC.

    Returns
    -------
    Figure
        Lines for the model, for its share confirmed by experiment, and for term frequency.
    """
    traces = [_running_count(0, model, ours >= OUTCOME[level])]
    if level != "experiment":
        by_experiment = ours >= OUTCOME["experiment"]
        traces.append(_running_count(2, "of those, by experiment", by_experiment, line={"color": GREEN, "dash": "dot"}))
    by_frequency = baseline >= OUTCOME[level]
    traces.append(_running_count(1, "Term frequency", by_frequency, line={"color": GREY, "dash": "dash"}))
    return figure(traces, x_title="Rank", y_title="Confirmed so far", title=ASPECTS[aspect], hovermode="x unified")


def _mean_against_p(model: str, rows: pd.DataFrame) -> Spec:
    """A model's line. Its look follows its place in the registry, and so is the same in every figure."""
    number = list(MODELS).index(model)
    title = model_type(model).title
    if has_p(model):
        error_bars = {"type": "data", "array": rows["sd"].tolist(), "thickness": 1, "width": 3}
        return series(number, title, rows["p"], rows["mean"], error_y=error_bars)
    dash = DASHES[BASELINES.index(model)] if model in BASELINES else DASHES[-1]
    mode = "lines" if len(rows) > 1 else "markers"
    return series(number, title, rows["p"], rows["mean"], mode=mode, line={"color": GREY, "dash": dash})


def confirmed_against_p(summary: pd.DataFrame, aspect: str, top: int) -> go.Figure:
    """Draw the first paper's Figure 4: confirmed predictions against p.

    Parameters
    ----------
    summary
        A sweep's summary.
    aspect
        BP, MF, CC, or the summary's name for their total.
    top
        How many predictions of each aspect the summary counts.

    Returns
    -------
    Figure
        Each model's mean and standard deviation. A model with no p is a level line.
    """
    rows = summary[summary["aspect"] == aspect]
    traces = [_mean_against_p(model, model_rows) for model, model_rows in rows.groupby("model")]
    y_title = f"Confirmed of the top {top}"
    if aspect not in ASPECTS:
        y_title += " per aspect"
    title = ASPECTS.get(aspect, "All chosen aspects")
    return figure(traces, x_title=_P_TITLE, y_title=y_title, title=title, height=_SWEEP_HEIGHT)


def removed_against_growth(summary: pd.DataFrame, aspect: str) -> go.Figure:
    """Draw how much training hides at each p. The paper expects the best p where that meets the releases' growth.

    Parameters
    ----------
    summary
        A sweep's summary.
    aspect
        BP, MF, CC, or the summary's name for their total.

    Returns
    -------
    Figure
        A line for the paper's classifiers and one for the ranker, which hides in its own way, and one for the growth.
    """
    rows = summary[(summary["aspect"] == aspect) & summary["model"].map(has_p).astype(bool)]
    is_ranker = rows["model"] == "ranker"
    traces = []
    for number, name, is_member in [(1, "paper's classifiers", ~is_ranker), (0, "ranker", is_ranker)]:
        if is_member.any():
            hidden = rows["share_removed"][is_member].groupby(rows["p"][is_member]).mean()
            traces.append(series(number, f"Really hidden, {name}", hidden.index, hidden))
    growth = rows.groupby("p")["growth"].mean()
    traces.append(series(0, "Real growth", growth.index, growth, mode="lines", line={"color": GREY, "dash": "dash"}))
    return figure(
        traces,
        x_title=_P_TITLE,
        y_title="Share of annotations",
        title="Annotations hidden in training, against the releases' growth",
        height=_SWEEP_HEIGHT,
        yaxis={"tickformat": ".0%"},
    )


def _bars(change: Change, labels: list[str], counts: list[int]) -> Spec:
    pattern = {"shape": _CHANGE_PATTERNS[change], "solidity": 0.15, "fillmode": "overlay"}
    marker = {"color": _CHANGE_COLOURS[change], "pattern": pattern}
    return {"type": "bar", "orientation": "h", "name": change.value, "y": labels, "x": counts, "marker": marker}


def changes_by(changes: pd.DataFrame, column: str, label: str, names: Mapping[str, str] | None = None) -> go.Figure:
    """Draw each kind of change, for the commonest values of a column.

    Parameters
    ----------
    changes
        The result of `gofunc.evaluation.changes.changes`.
    column
        The column to group by.
    label
        What the title calls that column.
    names
        What to show in place of some of its values.

    Returns
    -------
    Figure
        Stacked bars, with the longest on top.
    """
    names = names or {}
    counts = changes.value_counts([column, "change"]).unstack(fill_value=0)
    commonest = counts.sum(axis=1).nlargest(_MOST_BARS).index
    counts = counts.loc[commonest[::-1]]  # Plotly draws the first bar at the bottom
    labels = [escaped(names.get(value, value) or "not given") for value in counts.index]
    traces = [_bars(change, labels, counts[change.value].tolist()) for change in Change if change.value in counts]
    return figure(
        traces,
        x_title="Annotations",
        title=f"By {label}",
        barmode="stack",
        yaxis={"type": "category"},
        legend=LEGEND_BELOW | {"traceorder": "normal"},
    )
