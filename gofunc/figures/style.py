"""One look for every figure. Colours are Okabe and Ito's, and never the only cue."""

import html
from typing import Any

import plotly.graph_objects as go

BLUE, ORANGE, GREEN, PINK, SKY, RED, GREY = "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#8C8C8C"
COLOURS = (BLUE, ORANGE, GREEN, PINK, SKY, RED, GREY)
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "star", "cross", "triangle-down")
DASHES = ("dash", "dashdot", "longdash", "longdashdot", "dot")


def text(value: object) -> str:
    """Plotly reads tags and `%{…}` in labels, so users' text is escaped."""
    return html.escape(str(value), quote=False).replace("%{", "%&#123;")


def series(number: int, name: str, x: Any, y: Any, **more: Any) -> dict[str, Any]:
    """The n-th line of a figure."""
    colour, symbol = COLOURS[number % len(COLOURS)], SYMBOLS[number % len(SYMBOLS)]
    look = {"line": {"color": colour}, "marker": {"color": colour, "symbol": symbol, "size": 7}}
    return {"type": "scatter", "mode": "lines+markers", "name": text(name), "x": list(x), "y": list(y)} | look | more


def figure(
    traces: list[dict[str, Any]], x: str, y: str, *, title: str = "", height: int = 340, **more: Any
) -> go.Figure:
    layout = {
        "title": {"text": text(title), "font": {"size": 14}},
        "xaxis": {"title": {"text": x}} | more.pop("xaxis", {}),
        "yaxis": {"title": {"text": y}, "rangemode": "tozero"} | more.pop("yaxis", {}),
        "height": height,
        "margin": {"l": 10, "r": 10, "t": 40 if title else 10, "b": 10},
        "showlegend": True,
        "legend": {"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom"},
        "template": "none",
    }
    # Our own dictionaries need no validation, which would take most of a redraw.
    return go.Figure({"data": traces, "layout": layout | more}, _validate=False)
