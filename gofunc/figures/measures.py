"""The second paper's figures and CAFA's curves."""

from collections.abc import Mapping

import pandas as pd
import plotly.graph_objects as go

from gofunc.figures.style import GREY, figure, series

_UNIT = {"range": [0, 1.02]}
CUT_OFF_MEASURES = {"terms": "GO terms", "proteins": "Proteins annotated", "protein_f": "Mean F of those proteins"}


def _mark(x: float) -> list[dict]:
    return [
        {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1, "line": {"color": GREY, "dash": "dot"}}
    ]


def against_cut_off(tables: Mapping[str, pd.DataFrame], measure: str, cut_off: float, title: str) -> go.Figure:
    traces = [series(n, name, t["cut_off"][1:], t[measure][1:]) for n, (name, t) in enumerate(tables.items())]
    return figure(
        traces, "Cut-off on a term's F-measure", CUT_OFF_MEASURES[measure], title=title, shapes=_mark(cut_off)
    )


def trade_off(curves: Mapping[str, pd.DataFrame], *, weighted: bool) -> go.Figure:
    """Precision against recall, with a marker at each model's Fmax."""
    traces, suffix = [], "_w" if weighted else ""
    for number, (name, curve) in enumerate(curves.items()):
        curve = curve[curve["coverage"] > 0]
        line = series(number, name, curve[f"recall{suffix}"], curve[f"precision{suffix}"])
        line["marker"]["size"] = [12 * (f == curve[f"f{suffix}"].max()) for f in curve[f"f{suffix}"]]
        traces.append(line | {"text": [f"score ≥ {threshold:.2f}" for threshold in curve["threshold"]]})
    title = "Weighted by each term's information" if weighted else "Precision and recall"
    return figure(traces, "Recall", "Precision", title=title, height=400, xaxis=_UNIT, yaxis=_UNIT)


def term_f(curves: Mapping[str, pd.DataFrame], threshold: float, title: str) -> go.Figure:
    traces = [series(n, name, c["threshold"], c["f"]) for n, (name, c) in enumerate(curves.items())]
    for trace in traces:
        trace["marker"]["maxdisplayed"] = 10
    return figure(traces, "Score threshold", "F-measure", title=title, height=400, yaxis=_UNIT, shapes=_mark(threshold))
