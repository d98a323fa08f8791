"""What changed between the two releases."""

from typing import NamedTuple

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from gofunc.common.caching import once_per_object
from gofunc.data.ontology import ASPECTS
from gofunc.evaluation.changes import KINDS, changes, matching, swings
from gofunc.figures.backtests import changes_by
from gofunc.formats.sheets import tsv
from gofunc.ui import shell, state
from gofunc.workspace.inputs import Inputs
from gofunc.workspace.loaded import LoadedInputs, load

MOST_SHOWN = 1000


class _Comparison(NamedTuple):
    rows: pd.DataFrame
    swings: list[str]
    figures: dict[str, go.Figure]


@once_per_object
def _compare(source: LoadedInputs) -> _Comparison:
    rows = changes(*source.pair)
    if rows.empty:
        return _Comparison(rows, [], {})
    figures = {
        "changes-by-aspect": changes_by(rows, "aspect", "aspect", ASPECTS),
        "changes-by-evidence": changes_by(rows, "evidence", "evidence code"),
        "changes-by-source": changes_by(rows, "source", "source"),
    }
    return _Comparison(rows, swings(rows), figures)


def _searchable(all_rows: pd.DataFrame) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        text = st.text_input("Search the changes", placeholder="Gene, term, evidence code or source")
        kinds = st.pills("Kind of change", list(KINDS), selection_mode="multi")
        of_kinds = all_rows[all_rows["change"].isin(kinds)] if kinds else all_rows
        rows = matching(of_kinds, text, ["gene", "symbol", "term", "name", "evidence", "source"])
        shell.download("Download", lambda: tsv(rows), "changes.tsv")
    shown = rows.head(MOST_SHOWN)
    st.dataframe(shown.drop(columns="group").rename(columns=str.capitalize), hide_index=True)
    st.caption(f"{len(shown):,} of {len(rows):,} changes, on the genes in both releases, after adding ancestors.")


def show(inputs: Inputs) -> None:
    """Both releases are read with the newest ontology, which has the terms of both."""
    if not inputs.can_backtest:
        st.info("Load a second release, or split this one at a date, to see what changed.")
        return
    with st.spinner(state.READING):
        comparison = _compare(load(inputs))
    if comparison.rows.empty:
        st.info("Nothing changed for the genes that both releases hold.")
        return
    counts = comparison.rows["change"].value_counts()
    for column, (kind, meaning) in zip(st.columns(len(KINDS)), KINDS.items(), strict=True):
        column.metric(kind, f"{counts.get(kind, 0):,}", help=f"{kind}: {meaning}.", border=True)
    for sentence in comparison.swings:
        st.warning(shell.plain(sentence), icon=":material/moving:")
    for column, (key, figure) in zip(st.columns(len(comparison.figures)), comparison.figures.items(), strict=True):
        with column:
            shell.chart(figure, key)
    _searchable(comparison.rows)
