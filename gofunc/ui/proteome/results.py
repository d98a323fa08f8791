"""What a run gave a proteome: the share of proteins annotated, and the precision to expect."""

from typing import NamedTuple

import pandas as pd
import streamlit as st

from gofunc.common.caching import once_per_object
from gofunc.data.ontology import ASPECTS
from gofunc.figures.proteome import slim_bars
from gofunc.formats.sheets import tsv
from gofunc.transfer.expected import advice_on_cutoff
from gofunc.transfer.precision import ALL
from gofunc.transfer.result import DEFAULT_CUTOFF, AnnotatedProteome
from gofunc.transfer.summary import GENERIC_SLIM, ProteomeSummary, slims_of
from gofunc.ui import progress, shell, state
from gofunc.workspace import running
from gofunc.workspace.jobs import AnnotateJob
from gofunc.workspace.project import Project
from gofunc.workspace.runs import Run

SLIM_TERMS_SHOWN = 15
_PERCENT = st.column_config.ProgressColumn(format="%.0f%%", min_value=0, max_value=100, color="blue")
_MEANING = (
    "Precision is the share of the kept terms that were right. A term that a reference protein has not been tested "
    "for counts as wrong, so the true share is higher. A blank means too few cases to tell."
)
_BANDS = {ALL: "Any", "no hit": "No hit"}


class Chosen(NamedTuple):
    run: Run
    annotated: AnnotatedProteome


def chosen_run(project: Project) -> Chosen:
    """The latest run that annotated the proteome, or the one that the user picks."""
    done = {run.id: run for run in running.finished(project, AnnotateJob)}
    if not done:
        shell.stop_until("The proteins are not annotated yet.", "Predict", "Annotate them")
    run_id = next(iter(done))
    if len(done) > 1:
        key = f"proteome-run-{run_id}"
        run_id = st.selectbox(
            "Run", list(done), format_func=lambda one: progress.label(done[one]), key=key, persist_state="session"
        )
    annotated = state.review(done[run_id], project.inputs()).annotated
    assert annotated is not None
    return Chosen(done[run_id], annotated)


def cutoff_slider() -> float:
    """Predict and Export share its value."""
    about = "A higher cut-off keeps fewer terms, and more of them are right."
    label = "Keep the terms that score at least"
    chosen = st.slider(label, 0.1, 0.9, DEFAULT_CUTOFF, 0.1, "%.1f", "cutoff", about, persist_state="session")
    return round(chosen, 1)


@once_per_object
def summary_of(annotated: AnnotatedProteome) -> ProteomeSummary:
    return ProteomeSummary.of(annotated)


def _in_percent(annotated: AnnotatedProteome, *, with_broad_terms: bool = False) -> pd.DataFrame:
    """The measured table. Broad terms are easy to get right, so they would flatter those that are exported."""
    table = annotated.precision.astype({"similarity": str, "aspect": str})
    share = table["precision" if with_broad_terms else "specific_precision"]
    return table.assign(precision=(100 * share).round(), cutoff=table["cutoff"].round(1))


def shares(annotated: AnnotatedProteome, cutoff: float) -> None:
    counts = summary_of(annotated).by_aspect(cutoff)
    precision = _in_percent(annotated)
    overall = precision[(precision["similarity"] == ALL) & (precision["cutoff"] == cutoff)]
    expected = overall.set_index("aspect")["precision"].dropna()
    for column, row in zip(st.columns(len(counts)), counts.itertuples(), strict=True):
        with column.container(border=True, gap=None, height="stretch"):
            st.metric(ASPECTS.get(row.aspect, "Proteins with any term"), f"{row.share:.0%}")
            words = f"{row.proteins:,} of {shell.counted(len(annotated.release.ids), 'protein')}"
            if row.aspect in expected:
                words += f". Expect {expected[row.aspect]:.0f}% of the specific terms to be right."
            st.caption(words)
    if advice := advice_on_cutoff(annotated, cutoff):
        st.caption(advice)


def _precision(annotated: AnnotatedProteome, cutoff: float) -> None:
    st.subheader("The precision to expect", anchor=False)
    if not annotated.precision["calls"].any():
        st.info(shell.plain(annotated.measured_by))
        return
    about = "General terms that many reference proteins have, such as cytoplasm. They are easy to get right."
    measured = _in_percent(annotated, with_broad_terms=st.toggle("Count broad terms too", help=about))
    at_cutoff = measured[measured["cutoff"] == cutoff]
    table = at_cutoff.pivot_table("precision", "similarity", "aspect", dropna=False)
    table = table.reindex(index=measured["similarity"].unique(), columns=annotated.settings.aspects)
    ours = pd.Series(annotated.similarity).astype(str).value_counts()
    ours[ALL] = ours.sum()
    table.insert(0, "Your proteins", ours.reindex(table.index, fill_value=0))
    table = table.rename(index=_BANDS, columns=ASPECTS).rename_axis("Identity to the nearest reference protein")
    formats = dict.fromkeys(ASPECTS.values(), _PERCENT)
    formats["Your proteins"] = st.column_config.NumberColumn(format="localized")
    st.dataframe(table, column_config=formats, placeholder="")
    st.caption(shell.plain(f"{_MEANING} {annotated.measured_by}"))
    with st.expander("At every cut-off"):
        for aspect in annotated.settings.aspects:
            rows = measured[measured["aspect"] == aspect].pivot_table("precision", "similarity", "cutoff", dropna=False)
            rows = rows.reindex(measured["similarity"].unique()).rename(index=_BANDS, columns=str)
            in_percent = dict.fromkeys(rows.columns, st.column_config.NumberColumn(format="%.0f%%"))
            st.dataframe(rows.rename_axis(ASPECTS[aspect]), column_config=in_percent, placeholder="")
        shell.download("Precision and recall", lambda: tsv(annotated.precision), "precision.tsv")


def _slim(annotated: AnnotatedProteome, cutoff: float) -> None:
    st.subheader("Proteins by GO slim", anchor=False)
    slims = slims_of(annotated.release.ontology)
    if not slims:
        st.info("This ontology defines no GO slim. go-basic.obo has several.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        slim = st.selectbox("GO slim", slims, slims.index(GENERIC_SLIM) if GENERIC_SLIM in slims else 0, width=260)
        counts = summary_of(annotated).by_slim(cutoff, slim)
        shell.download("All its terms", lambda: tsv(counts), "slim.tsv")
    aspects = annotated.settings.aspects
    for column, aspect in zip(st.columns(len(aspects)), aspects, strict=True):
        first = counts[(counts["aspect"] == aspect) & (counts["proteins"] > 0)].head(SLIM_TERMS_SHOWN)
        with column:
            st.markdown(f"**{ASPECTS[aspect]}**")
            if first.empty:
                st.caption("No protein has a term of this slim.")
                continue
            shell.chart(slim_bars(first), f"slim-{aspect}")
    st.caption(f"The {SLIM_TERMS_SHOWN} commonest of each aspect. A protein counts under every term that covers it.")


@st.fragment
def _at_cutoff(annotated: AnnotatedProteome) -> None:
    cutoff = cutoff_slider()
    shares(annotated, cutoff)
    _precision(annotated, cutoff)
    _slim(annotated, cutoff)


def show(project: Project) -> None:
    heading = st.container(horizontal=True, vertical_alignment="center")
    run, annotated = chosen_run(project)
    with heading:
        st.subheader("Proteins annotated", anchor=False)
        shell.link("Review", "Review the terms", run=run.id)
        shell.link("Export", "Export them")
    _at_cutoff(annotated)
