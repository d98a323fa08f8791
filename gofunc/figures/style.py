"""One look for every figure. Colours are Okabe and Ito's, and never the only cue.

Figures are put together from dictionaries in Plotly's schema, because its classes validate every value, and that
would take most of a redraw.
"""

import html
from collections.abc import Iterable
from typing import Any, TypeAlias

import plotly.graph_objects as go

Spec: TypeAlias = dict[str, Any]
"""A trace or a part of a layout, in Plotly's schema."""

BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
PINK = "#CC79A7"
SKY = "#56B4E9"
RED = "#D55E00"
GREY = "#8C8C8C"
COLOURS = (BLUE, ORANGE, GREEN, PINK, SKY, RED, GREY)
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "star", "cross", "triangle-down")
DASHES = ("dash", "dashdot", "longdash", "longdashdot", "dot")
LEGEND_BELOW: Spec = {"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom"}


def escaped(value: object) -> str:
    """Text that Plotly shows as it is, though it reads tags and `%{…}` in labels.

    >>> escaped("<b>%{x}")
    '&lt;b&gt;%&#123;x}'
    """
    return html.escape(str(value), quote=False).replace("%{", "%&#123;")


def series(number: int, name: str, x: Iterable[float], y: Iterable[float], **overrides: object) -> Spec:
    """Describe one line of a figure.

    Parameters
    ----------
    number
        It chooses the colour and the symbol.
    name
        The legend's text. It is escaped here.
    x, y
        The points.
    **overrides
        Attributes of a Plotly scatter trace, which replace ours.

    Returns
    -------
    Spec
        A trace for `figure`.
    """
    colour = COLOURS[number % len(COLOURS)]
    symbol = SYMBOLS[number % len(SYMBOLS)]
    trace = {
        "type": "scatter",
        "mode": "lines+markers",
        "name": escaped(name),
        "x": list(x),
        "y": list(y),
        "line": {"color": colour},
        "marker": {"color": colour, "symbol": symbol, "size": 7},
    }
    return trace | overrides


def figure(
    traces: list[Spec],
    *,
    x_title: str = "",
    y_title: str = "",
    title: str = "",
    height: int = 340,
    xaxis: Spec | None = None,
    yaxis: Spec | None = None,
    **overrides: object,
) -> go.Figure:
    """Lay traces out in our look.

    Parameters
    ----------
    traces
        What to draw.
    x_title, y_title, title
        Plain text, which is escaped here.
    height
        In pixels.
    xaxis, yaxis
        Attributes to add to each axis.
    **overrides
        Attributes of a Plotly layout, which replace ours.

    Returns
    -------
    Figure
    """
    layout = {
        "title": {"text": escaped(title), "font": {"size": 14}},
        "xaxis": {"title": {"text": escaped(x_title)}} | (xaxis or {}),
        "yaxis": {"title": {"text": escaped(y_title)}, "rangemode": "tozero"} | (yaxis or {}),
        "height": height,
        "margin": {"l": 10, "r": 10, "t": 40 if title else 10, "b": 10},
        "showlegend": True,
        "legend": dict(LEGEND_BELOW),
        "template": "none",
    }
    return go.Figure({"data": traces, "layout": layout | overrides}, _validate=False)
