"""Figures of what a later release confirmed, and of what it changed."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from gofunc.common.arrays import Array
from gofunc.data.annotations import Level
from gofunc.data.ontology import ASPECTS
from gofunc.evaluation.backtest import OUTCOME
from gofunc.evaluation.changes import KINDS
from gofunc.evaluation.sweep import has_p
from gofunc.figures.style import COLOURS, DASHES, GREY, figure, series, text
from gofunc.models.registry import BASELINES, MODELS, model_type

_P = "Perturbation probability p"


def confirmed_by_rank(ours: Array, baseline: Array, model: str, level: Level, aspect: str) -> go.Figure:
    def line(number: int, name: str, hits: Array, **more: object) -> dict:
        return series(number, name, range(1, len(hits) + 1), np.cumsum(hits).tolist(), mode="lines", **more)

    traces = [line(0, model, ours >= OUTCOME[level])]
    if level != "experiment":
        by_experiment = {"color": COLOURS[2], "dash": "dot"}
        traces.append(line(2, "of those, by experiment", ours >= OUTCOME["experiment"], line=by_experiment))
    traces.append(line(1, "Term frequency", baseline >= OUTCOME[level], line={"color": GREY, "dash": "dash"}))
    return figure(traces, "Rank", "Confirmed so far", title=ASPECTS[aspect], hovermode="x unified")


def confirmed_against_p(summary: pd.DataFrame, aspect: str, top: int) -> go.Figure:
    """The first paper's Figure 4: mean and standard deviation, with the baselines as level lines."""
    traces, models = [], list(MODELS)
    for model, part in summary[summary["aspect"] == aspect].groupby("model"):
        number, title = models.index(model), model_type(model).title
        if has_p(model):
            spread = {"type": "data", "array": part["sd"].tolist(), "thickness": 1, "width": 3}
            traces.append(series(number, title, part["p"], part["mean"], error_y=spread))
        else:
            line = {"color": GREY, "dash": DASHES[BASELINES.index(model) if model in BASELINES else -1]}
            mode = "lines" if len(part) > 1 else "markers"
            traces.append(series(number, title, part["p"], part["mean"], mode=mode, line=line))
    y = f"Confirmed of the top {top}" + ("" if aspect in ASPECTS else " per aspect")
    return figure(traces, _P, y, title=ASPECTS.get(aspect, "All chosen aspects"), height=380)


def removed_against_growth(summary: pd.DataFrame, aspect: str) -> go.Figure:
    """The paper expects the best p where training hides as much as the next release adds."""
    rows = summary[(summary["aspect"] == aspect) & summary["model"].map(has_p).astype(bool)]
    kinds = rows.groupby(rows["model"].map(lambda model: "ranker" if model == "ranker" else "paper's classifiers"))
    means = {name: part.groupby("p")["share_removed"].mean() for name, part in kinds}
    traces = [series(int(name != "ranker"), f"Really hidden, {name}", mean.index, mean) for name, mean in means.items()]
    growth = rows.groupby("p")["growth"].mean()
    traces.append(series(0, "Real growth", growth.index, growth, mode="lines", line={"color": GREY, "dash": "dash"}))
    title = "Annotations hidden in training, against the releases' growth"
    return figure(traces, _P, "Share of annotations", title=title, height=380, yaxis={"tickformat": ".0%"})


def changes_by(changes: pd.DataFrame, column: str, label: str, names: Mapping[str, str] | None = None) -> go.Figure:
    """Each kind of change, for the commonest values of a column."""
    counts = changes.value_counts([column, "change"]).unstack(fill_value=0)
    counts = counts.loc[counts.sum(axis=1).nlargest(8).index[::-1]]
    labels = [text((names or {}).get(value, value) or "not given") for value in counts.index]
    traces = [
        {"type": "bar", "orientation": "h", "name": kind, "y": labels, "x": counts[kind].tolist(), "marker": marker}
        for kind, colour, shape in zip(KINDS, COLOURS, ("", "/", ".", "x"), strict=False)
        if kind in counts
        and (marker := {"color": colour, "pattern": {"shape": shape, "solidity": 0.15, "fillmode": "overlay"}})
    ]
    legend = {"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom", "traceorder": "normal"}
    return figure(
        traces, "Annotations", "", title=f"By {label}", barmode="stack", yaxis={"type": "category"}, legend=legend
    )
