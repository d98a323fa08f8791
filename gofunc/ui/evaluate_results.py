"""Evaluated models, side by side."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import pandas as pd
import streamlit as st

from gofunc.data.ontology import ASPECTS, Ontology
from gofunc.evaluation.changes import matching
from gofunc.evaluation.measures import CUT_OFFS, AspectMeasures, on_shared_terms
from gofunc.figures.measures import against_cut_off, term_f, trade_off
from gofunc.formats.sheets import tsv
from gofunc.ui import shell
from gofunc.ui.controls import KEPT
from gofunc.workspace.results import StoredMeasures

ByModel: TypeAlias = dict[str, AspectMeasures]
"""One aspect's measures, by the model's name."""


def _heading(column: str) -> str:
    if column == "protein_f":
        return "Their mean F"
    return column[:1].upper() + column[1:]


def _three_decimals(table: pd.DataFrame) -> dict[str, Any]:
    return {name: st.column_config.NumberColumn(format="%.3f") for name in table.select_dtypes(float)}


def _show_measures(table: pd.DataFrame) -> None:
    shown = table.rename(columns=_heading)
    st.dataframe(shown, column_config=_three_decimals(shown), placeholder="")


def _at_cut_off(tables: Mapping[str, pd.DataFrame], cut_off: float) -> pd.DataFrame:
    """Each model's row for the nearest cut-off."""
    nearest = int(abs(CUT_OFFS - cut_off).argmin())
    rows = pd.concat({name: table.iloc[[nearest]] for name, table in tables.items()})
    return rows.drop(columns="cut_off").droplevel(1).rename_axis(f"At F ≥ {cut_off:g}")


def _cut_off_tab(models: ByModel, threshold: float) -> None:
    left, right = st.columns(2)
    cut_off = left.slider(
        "Cut-off on a term's F-measure", min_value=0.05, max_value=1.0, value=0.5, step=0.05, key="cut-off", **KEPT
    )
    leave_out = right.slider(
        "Most annotated terms to leave out", min_value=0, max_value=100, value=2, key="leave-out", **KEPT
    )
    whole = {name: measures.cut_offs(threshold) for name, measures in models.items()}
    reduced = {name: measures.cut_offs(threshold, leave_out) for name, measures in models.items()}
    _show_measures(_at_cut_off(whole, cut_off))

    left, right = st.columns(2)
    with left:
        shell.chart(against_cut_off(whole, "terms", cut_off, "Terms that reach the cut-off"), "cut-off-0")
    right.caption(
        "A term's F-measure weighs how many of its proteins are found against how many of its predictions are right. "
        "Raising the cut-off keeps only the terms that can be trusted. A few very common terms reach nearly every "
        "protein, so the plots on the right leave them out."
    )
    reduced_title = f"The same, without the top {leave_out} terms"
    left, right = st.columns(2)
    with left:
        shell.chart(against_cut_off(whole, "proteins", cut_off, "Proteins that those terms annotate"), "cut-off-1")
    with right:
        shell.chart(against_cut_off(reduced, "proteins", cut_off, reduced_title), "cut-off-2")
    left, right = st.columns(2)
    with left:
        shell.chart(against_cut_off(whole, "protein_f", cut_off, "Those proteins' mean F-measure"), "cut-off-3")
    with right:
        shell.chart(against_cut_off(reduced, "protein_f", cut_off, reduced_title), "cut-off-4")

    st.markdown("**Means on the terms that every model predicts**")
    _show_measures(on_shared_terms(models, threshold).rename_axis("Model"))
    st.caption("The plots are the second paper's Figures 1 to 5.")


def _term_table(measures: AspectMeasures, threshold: float, ontology: Ontology) -> pd.DataFrame:
    """Each term's measures, best first. A term that the ontology lacks has no name."""
    table = measures.per_term(threshold).sort_values(["f", "support"], ascending=False)
    table.insert(0, "name", ontology.terms["name"].reindex(table.index, fill_value=""))
    return table.rename_axis("term").reset_index()


def _pick_term(table: pd.DataFrame) -> str | None:
    """Show the terms, and give the id of the one that was clicked, or else of the first, if there is any."""
    shown = table.rename(columns=_heading)
    event = st.dataframe(
        shown,
        column_config=_three_decimals(shown),
        placeholder="",
        hide_index=True,
        height=280,
        key=f"terms-{hash(tuple(table['term']))}",  # a selection is a position, so it must not outlive the rows
        on_select="rerun",
        selection_mode="single-cell",
    )
    if table.empty:
        return None
    clicked_rows = [row for row, _ in event.selection.cells]
    return table["term"].iloc[clicked_rows[0] if clicked_rows else 0]


def _term_tab(models: ByModel, threshold: float, ontology: Ontology) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        model = st.selectbox("Model", list(models))
        search = st.text_input("Search terms")
        table = matching(_term_table(models[model], threshold, ontology), search, ["term", "name"])
        shell.download("Download", lambda: tsv(table), "terms.tsv")
    term_id = _pick_term(table)
    if term_id is None:
        return
    curves = {name: measures.term_curve(term_id) for name, measures in models.items() if term_id in measures.terms}
    title = ontology.label(term_id) if term_id in ontology else term_id
    st.caption("Click a term to see its F-measure at every score threshold.")
    shell.chart(term_f(curves, threshold, title), "term-f")


def _cafa_tab(models: ByModel) -> None:
    headlines = pd.DataFrame({name: measures.headline() for name, measures in models.items()})
    _show_measures(headlines.T.rename_axis("Model"))
    st.caption("Higher Fmax is better. Smin is in bits of missed and wrong information, so lower is better.")
    curves = {name: measures.curve for name, measures in models.items()}
    for column, weighted in zip(st.columns(2), (False, True), strict=True):
        with column:
            shell.chart(trade_off(curves, weighted=weighted), f"precision-recall-{weighted}")


def show(evaluated: Mapping[str, StoredMeasures], ontology: Ontology) -> None:
    """Draw the measures of some models, for an aspect and a score threshold that the curator chooses.

    Parameters
    ----------
    evaluated
        By each model's name: its measures by aspect, and a report on its scores, which may be empty.
    ontology
        It names the terms. It need not hold them all.
    """
    measures_of = {}
    for name, (by_aspect, report) in evaluated.items():
        measures_of[name] = by_aspect
        if report:
            st.text(report)
    aspects = [aspect for aspect in ASPECTS if all(aspect in by_aspect for by_aspect in measures_of.values())]
    if not aspects:
        st.info("There are no curated annotations to judge these against.")
        return

    left, right = st.columns([3, 2])
    aspect = left.radio(
        "Aspect", aspects, format_func=ASPECTS.__getitem__, horizontal=True, key="evaluate-aspect", **KEPT
    )
    threshold = right.slider(
        "Score that counts as a prediction",
        min_value=0.01,
        max_value=0.99,
        value=0.3,
        step=0.01,
        key="threshold",
        **KEPT,
    )
    models = {name: by_aspect[aspect] for name, by_aspect in measures_of.items()}
    cut_offs, terms, cafa = st.tabs(
        ["Cut-off plots", "Each term", "CAFA measures"], on_change="rerun", key="evaluate-tab"
    )
    if cut_offs.open:
        with cut_offs:
            _cut_off_tab(models, threshold)
    elif terms.open:
        with terms:
            _term_tab(models, threshold, ontology)
    else:
        with cafa:
            _cafa_tab(models)
