"""One page of the queue."""

import numpy as np
import pandas as pd
import streamlit as st

from gofunc.common.arrays import Array
from gofunc.formats.sheets import tsv, xlsx
from gofunc.ui import shell
from gofunc.ui.triage import Triage

PAGE = 12
SHEET_ROWS = 20_000
_SHORT = {"Refines a known term": "Refines", "New branch": "New branch", "Already electronic": "Electronic"}


def _shown(triage: Triage, rows: Array, states: Array) -> pd.DataFrame:
    table = triage.review.table(rows, states)
    columns = {
        "Rank": np.where(rows == triage.cursor.row, "▶ ", "") + table["rank"].astype(str),
        "Gene": table["symbol"],
        "Term": np.where(table["cautions"] != "", "⚠ ", "") + table["name"],
        "Score": table["chain_score"],
        **({"Confirmed": table["later"]} if "later" in table else {}),
        **({"Decision": table["status"]} if states[rows].any() else {}),
        "Label": table["label"].map(_SHORT),
        "Aspect": table["aspect"],
        "GO id": table["term"],
        "Gene id": table["gene"],
        "Cautions": table["cautions"],
    }
    return pd.DataFrame(columns)


def show(triage: Triage) -> None:
    """Clicking a cell takes that row in hand, and ticking rows offers a decision on all of them."""
    start, cursor, states = triage.place // PAGE * PAGE, triage.cursor, triage.states
    rows = triage.rows[start : start + PAGE]
    key = f"queue-{hash(rows.tobytes())}"  # a selection is a position, so it must not outlive the rows

    def clicked() -> None:
        selection, before = st.session_state[key]["selection"], st.session_state.get("ticked", [])
        fresh = [at for at in selection["rows"] if at not in before] or [cell[0] for cell in selection["cells"]]
        st.session_state["ticked"] = list(selection["rows"])
        if fresh:
            cursor.move(int(rows[fresh[0]]))

    selection = st.session_state.get(key, {}).get("selection", {})
    if any(rows[at] != cursor.row for at, _ in selection.get("cells", ())):  # or a click on that cell would not count
        st.session_state[key] = {"selection": {"rows": list(selection["rows"]), "cells": []}}
    widths = {"Rank": 62, "Gene": 82, "Term": 270, "Confirmed": 98, "Label": 88, "Aspect": 55}
    config = {name: st.column_config.TextColumn(width=width) for name, width in widths.items()}
    config["Score"] = st.column_config.NumberColumn(
        format="%.3f", width=55, help="The best in this chain of terms. It ranks: it is no probability."
    )
    picked = st.dataframe(
        _shown(triage, rows, states),
        column_config=config,
        hide_index=True,
        height="content",
        row_height=32,
        key=key,
        on_select=clicked,
        selection_mode=["multi-row", "single-cell"],
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        for label, to in (("Previous page", start - PAGE), ("Next page", start + PAGE)):
            target = triage.rows[max(to, 0) : to + 1].tolist()
            st.button(label, on_click=cursor.move, args=target, disabled=not target, type="tertiary")
        st.caption(f"{start + 1:,} to {start + len(rows):,} of {len(triage.rows):,}")
        review, every = triage.review, triage.rows
        shell.download("All rows", lambda: tsv(review.table(every, states)), "predictions.tsv", type="tertiary")
        about = f"The first {SHEET_ROWS:,} rows with a decision column, to fill in and import on the Export page."
        sheet = lambda: xlsx(review.table(every[:SHEET_ROWS], states).assign(decision="", reason="", note=""))  # noqa: E731
        shell.download("Triage sheet", sheet, "triage.xlsx", type="tertiary", help=about)
    if len(picked.selection.rows) > 1:
        triage.bulk([int(rows[at]) for at in picked.selection.rows])
