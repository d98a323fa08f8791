"""Figures of an annotated proteome."""

import textwrap

import pandas as pd
import plotly.graph_objects as go

from gofunc.figures.style import BLUE, escaped, figure

BAR_HEIGHT = 24
"""In pixels."""
LONGEST_LABEL = 48
"""In characters. The whole name shows under the pointer."""


def slim_bars(counts: pd.DataFrame) -> go.Figure:
    """Draw the share of proteins under each term of a GO slim.

    Parameters
    ----------
    counts
        term, name, proteins and share, in the order in which to draw them.

    Returns
    -------
    Figure
    """
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": counts["share"].tolist(),
        "y": counts["term"].tolist(),
        "text": [f"{count:,}" for count in counts["proteins"]],
        "textposition": "outside",
        "cliponaxis": False,
        "hovertext": [escaped(f"{row.name} ({row.term}): {row.share:.1%}") for row in counts.itertuples()],
        "hoverinfo": "text",
        "marker": {"color": BLUE},
    }
    labels = [escaped(textwrap.shorten(name, LONGEST_LABEL, placeholder="…")) for name in counts["name"]]
    return figure(
        [bars],
        x_title="Share of all proteins",
        xaxis={"range": [0, 1.15 * counts["share"].max()], "tickformat": ".0%"},
        yaxis={"autorange": "reversed", "tickvals": bars["y"], "ticktext": labels, "automargin": True},
        height=70 + BAR_HEIGHT * len(counts),
        showlegend=False,
    )
