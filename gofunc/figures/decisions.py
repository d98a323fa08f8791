"""Figures of what curators decided."""

import pandas as pd
import plotly.graph_objects as go

from gofunc.figures.style import BLUE, figure


def share_accepted(by_rank: pd.DataFrame) -> go.Figure:
    """Draw the share of verdicts that were acceptances, in each band of ranks.

    Parameters
    ----------
    by_rank
        From `gofunc.curation.track_record.accepted_by_rank`.

    Returns
    -------
    Figure
        A bar for each band, with its counts.
    """
    bars = {
        "type": "bar",
        "x": by_rank["ranks"].tolist(),
        "y": (by_rank["accepted"] / by_rank["decided"]).tolist(),
        "text": [f"{band.accepted:,} of {band.decided:,}" for band in by_rank.itertuples()],
        "textposition": "outside",
        "cliponaxis": False,
        "marker": {"color": BLUE},
        "hoverinfo": "skip",
    }
    return figure(
        [bars],
        title="Share accepted, by rank",
        x_title="Rank in the queue when decided",
        y_title="Accepted",
        xaxis={"type": "category"},
        yaxis={"range": [0, 1.05], "tickformat": ".0%"},
        height=280,
        showlegend=False,
    )
