"""Evaluated models, side by side."""

from collections.abc import Mapping

import pandas as pd
import streamlit as st

from gofunc.data.ontology import ASPECTS, Ontology
from gofunc.evaluation.changes import matching
from gofunc.evaluation.measures import CUT_OFFS, AspectMeasures, on_shared_terms
from gofunc.figures import measures as figures
from gofunc.formats.sheets import tsv
from gofunc.ui import shell
from gofunc.ui.controls import KEPT

_NAMES = {"f": "F", "terms": "Terms", "proteins": "Proteins", "protein_f": "Their mean F"}


def _numbers(table: pd.DataFrame, **more: object) -> object:
    table = table.rename(columns=lambda name: _NAMES.get(name, name[:1].upper() + name[1:]))
    formats = {name: st.column_config.NumberColumn(format="%.3f") for name in table.select_dtypes(float)}
    return st.dataframe(table, column_config=formats, placeholder="", **more)  # type: ignore[call-overload]


def _cut_offs(models: dict[str, AspectMeasures], threshold: float) -> None:
    left, right = st.columns(2)
    cut_off = left.slider("Cut-off on a term's F-measure", 0.05, 1.0, 0.5, 0.05, key="cut-off", **KEPT)
    leave_out = right.slider("Most annotated terms to leave out", 0, 100, 2, key="leave-out", **KEPT)
    whole = {name: judged.cut_offs(threshold) for name, judged in models.items()}
    reduced = {name: judged.cut_offs(threshold, leave_out) for name, judged in models.items()}
    at = int(abs(CUT_OFFS - cut_off).argmin())
    _numbers(
        pd.concat({name: table.iloc[[at], 1:] for name, table in whole.items()})
        .droplevel(1)
        .rename_axis(f"At F ≥ {cut_off:g}")
    )
    without = f"without the top {leave_out} terms"
    plots = [
        (whole, "terms", "Terms that reach the cut-off"),
        (whole, "proteins", "Proteins that those terms annotate"),
        (reduced, "proteins", f"The same, {without}"),
        (whole, "protein_f", "Those proteins' mean F-measure"),
        (reduced, "protein_f", f"The same, {without}"),
    ]
    cells = [cell for _ in range(3) for cell in st.columns(2)]
    for number, (tables, measure, title) in enumerate(plots):
        with cells[number + bool(number)]:  # the first stands alone, so that each later one sits beside its twin
            shell.chart(figures.against_cut_off(tables, measure, cut_off, title), f"cut-off-{number}")
    cells[1].caption(
        "A term's F-measure weighs how many of its proteins are found against how many of its predictions are right. "
        "Raising the cut-off keeps only the terms that can be trusted. A few very common terms reach nearly every "
        "protein, so the plots on the right leave them out."
    )
    st.markdown("**Means on the terms that every model predicts**")
    _numbers(on_shared_terms(models, threshold).rename_axis("Model"))
    st.caption("The plots are the second paper's Figures 1 to 5.")


def _terms(models: dict[str, AspectMeasures], threshold: float, ontology: Ontology) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Model", list(models))
        table = models[name].per_term(threshold).sort_values(["f", "support"], ascending=False)
        table.insert(0, "name", ontology.terms["name"].reindex(table.index))
        table = matching(table.rename_axis("term").reset_index(), st.text_input("Search terms"), ["term", "name"])
        shell.download("Download", lambda: tsv(table), "terms.tsv")
    key = f"terms-{hash(tuple(table['term']))}"  # a selection is a position, so it must not outlive the rows
    picked = _numbers(table, hide_index=True, height=280, key=key, on_select="rerun", selection_mode="single-cell")
    cells = picked.selection.cells  # type: ignore[attr-defined]
    if len(table):
        term = table["term"].iloc[cells[0][0] if cells else 0]
        curves = {name: judged.term_curve(term) for name, judged in models.items() if term in judged.terms}
        st.caption("Click a term to see its F-measure at every score threshold.")
        shell.chart(figures.term_f(curves, threshold, ontology.label(term)), "term-f")


def _cafa(models: dict[str, AspectMeasures]) -> None:
    _numbers(pd.DataFrame({name: judged.headline() for name, judged in models.items()}).T.rename_axis("Model"))
    st.caption("Higher Fmax is better. Smin is in bits of missed and wrong information, so lower is better.")
    for column, weighted in zip(st.columns(2), (False, True), strict=True):
        with column:
            curves = {name: judged.curve for name, judged in models.items()}
            shell.chart(figures.trade_off(curves, weighted=weighted), f"precision-recall-{weighted}")


def show(evaluated: Mapping[str, tuple[dict[str, AspectMeasures], str]], ontology: Ontology) -> None:
    for _, report in evaluated.values():
        if report:
            st.text(report)
    aspects = [aspect for aspect in ASPECTS if all(aspect in judged for judged, _ in evaluated.values())]
    if not aspects:
        st.info("There are no curated annotations to judge these against.")
        return
    left, right = st.columns([3, 2])
    aspect = left.radio(
        "Aspect", aspects, format_func=ASPECTS.__getitem__, horizontal=True, key="evaluate-aspect", **KEPT
    )
    threshold = right.slider("Score that counts as a prediction", 0.01, 0.99, 0.3, 0.01, key="threshold", **KEPT)
    models = {name: judged[aspect] for name, (judged, _) in evaluated.items()}
    cut_offs, terms, cafa = st.tabs(
        ["Cut-off plots", "Each term", "CAFA measures"], on_change="rerun", key="evaluate-tab"
    )
    if cut_offs.open:
        with cut_offs:
            _cut_offs(models, threshold)
    elif terms.open:
        with terms:
            _terms(models, threshold, ontology)
    else:
        with cafa:
            _cafa(models)
