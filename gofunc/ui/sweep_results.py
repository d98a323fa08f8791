"""A sweep's figures and tables."""

from collections.abc import Mapping

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from gofunc.data.annotations import Level
from gofunc.data.ontology import ASPECTS
from gofunc.evaluation.sweep import TOTAL, Sweep
from gofunc.evaluation.sweep_tables import best_setting, paper_table
from gofunc.figures.backtests import confirmed_against_p, removed_against_growth
from gofunc.formats.sheets import tsv
from gofunc.ui import controls, shell


def _offer_best(model: str, p: float, for_predict: Mapping[str, object], *, is_finished: bool) -> None:
    lead = "Best" if is_finished else "Best so far"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"{lead}: **{controls.model_title(model)}** at **p = {p:g}**.", width="content")
        if st.button("Use it in Predict", icon=":material/arrow_forward:"):
            st.session_state["take-to-predict"] = {
                **for_predict,
                "predict-model": model,
                f"predict-p-{model}": float(p),
            }
            shell.go_to("Predict")


def _figures(summary: pd.DataFrame, top: int, *, has_best: bool) -> dict[str, go.Figure]:
    """The figures by their keys, in the order to show them: those on the whole sweep, and then each aspect's."""
    finished = set(summary["aspect"])
    figures = {}
    if TOTAL in finished:
        figures[f"confirmed-{TOTAL}"] = confirmed_against_p(summary, TOTAL, top)
    if has_best:
        figures["hidden-against-growth"] = removed_against_growth(summary, TOTAL)
    for aspect in ASPECTS:
        if aspect in finished:
            figures[f"confirmed-{aspect}"] = confirmed_against_p(summary, aspect, top)
    return figures


def _show_table(title: str, table: pd.DataFrame, file_name: str) -> None:
    table = table.rename(index=ASPECTS).rename_axis("Aspect").reset_index()
    with st.container(horizontal=True, vertical_alignment="bottom", horizontal_alignment="distribute"):
        st.markdown(f"**{title}**")
        shell.download("Table", lambda: tsv(table), file_name, type="tertiary")
    st.dataframe(table, hide_index=True)


def _show_paper_tables(summary: pd.DataFrame, best_model: str, best_p: float) -> None:
    at_best_p = summary[summary["p"] == best_p]
    at_best_p = at_best_p.assign(model=at_best_p["model"].map(controls.model_title))
    _show_table(
        f"Classifiers at p = {best_p:g} (the paper's Table 2); ★ marks the best",
        paper_table(at_best_p, "model"),
        "classifiers.tsv",
    )
    _show_table(
        f"{controls.model_title(best_model)} at each p (the paper's Table 3)",
        paper_table(summary[summary["model"] == best_model], "p"),
        "values-of-p.tsv",
    )


def show(sweep: Sweep, top: int, level: Level, for_predict: Mapping[str, object]) -> None:
    """Draw the points of a sweep that are finished.

    Parameters
    ----------
    sweep
        It may still be running.
    top
        How many predictions of each aspect to count.
    level
        The evidence that confirms a prediction.
    for_predict
        The values of Predict's controls that reproduce this sweep's runs.
    """
    if not sweep.points:
        st.info("No points yet for these settings. Run the sweep, and they appear here as they finish.")
        return
    summary = sweep.summary(top, level)
    best = best_setting(summary)
    if best is not None:
        best_model, best_p = best
        _offer_best(best_model, best_p, for_predict, is_finished=not sweep.missing)

    figures = _figures(summary, top, has_best=best is not None)
    columns = st.columns(2)
    for number, (key, figure) in enumerate(figures.items()):
        with columns[number % len(columns)]:
            shell.chart(figure, key)
    st.caption(
        "Means over the seeds, with one standard deviation. "
        "The paper expects the best p where the share hidden meets the real growth."
    )
    if best is not None:
        _show_paper_tables(summary, best_model, best_p)

    first_figure = next(iter(figures.values()))
    with st.container(horizontal=True):
        shell.download("Every run", lambda: tsv(sweep.table(top, level)), "sweep.tsv")
        shell.download("Chart", first_figure.to_html, "sweep.html")
