"""A sweep's figures and tables."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import streamlit as st

from gofunc.data.annotations import Level
from gofunc.data.ontology import ASPECTS
from gofunc.evaluation.sweep import TOTAL, Sweep, best_setting, paper_table
from gofunc.figures.backtests import confirmed_against_p, removed_against_growth
from gofunc.formats.sheets import tsv
from gofunc.ui import controls, shell


def _table(title: str, table: pd.DataFrame, name: str) -> None:
    table = table.rename(index=ASPECTS).rename_axis("Aspect").reset_index()
    with st.container(horizontal=True, vertical_alignment="bottom", horizontal_alignment="distribute"):
        st.markdown(f"**{title}**")
        shell.download("Table", lambda: tsv(table), name, type="tertiary")
    st.dataframe(table, hide_index=True)


def show(sweep: Sweep, top: int, level: Level, for_predict: Mapping[str, Any]) -> None:
    """`for_predict` holds the values of Predict's controls that reproduce this sweep's runs."""
    if not sweep.points:
        st.info("No points yet for these settings. Run the sweep, and they appear here as they finish.")
        return
    summary = sweep.summary(top, level)
    aspects = [aspect for aspect in (TOTAL, *ASPECTS) if (summary["aspect"] == aspect).any()]
    if best := best_setting(summary):
        model, p = best
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(
                f"Best{' so far' * bool(sweep.missing)}: **{controls.model_title(model)}** at **p = {p:g}**.",
                width="content",
            )
            if st.button("Use it in Predict", icon=":material/arrow_forward:"):
                st.session_state["take-to-predict"] = {
                    **for_predict,
                    "predict-model": model,
                    f"predict-p-{model}": float(p),
                }
                shell.go_to("Predict")
    figures = {f"confirmed-{aspect}": confirmed_against_p(summary, aspect, top) for aspect in aspects}
    if best:
        figures["hidden-against-growth"] = removed_against_growth(summary, aspects[0])
    order, columns = sorted(figures, key=lambda key: key.split("-")[-1] in ASPECTS), st.columns(2)
    for number, key in enumerate(order):
        with columns[number % 2]:
            shell.chart(figures[key], key)
    st.caption(
        "Means over the seeds, with one standard deviation. "
        "The paper expects the best p where the share hidden meets the real growth."
    )
    if best:
        at_p = summary[summary["p"] == p].assign(model=lambda rows: rows["model"].map(controls.model_title))
        _table(
            f"Classifiers at p = {p:g} (the paper's Table 2); ★ marks the best",
            paper_table(at_p, "model"),
            "classifiers.tsv",
        )
        by_p = paper_table(summary[summary["model"] == model], "p")
        _table(f"{controls.model_title(model)} at each p (the paper's Table 3)", by_p, "values-of-p.tsv")
    with st.container(horizontal=True):
        shell.download("Every run", lambda: tsv(sweep.table(top, level)), "sweep.tsv")
        shell.download("Chart", lambda: figures[order[0]].to_html(), "sweep.html")
