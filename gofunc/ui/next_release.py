"""What a new release or run has changed, and how the earlier decisions fared."""

import streamlit as st

from gofunc.curation.entries import DAY_LENGTH
from gofunc.curation.filters import Filters
from gofunc.curation.states import State
from gofunc.curation.track_record import accepted_by_rank, now_in_go
from gofunc.figures.decisions import share_accepted
from gofunc.ui import progress, shell, state
from gofunc.ui.filters import NEW, way_on
from gofunc.workspace.exporting import ProjectDecisions
from gofunc.workspace.project import Project
from gofunc.workspace.review import Review
from gofunc.workspace.review_tables import described_pairs
from gofunc.workspace.runs import Run

BEST_SHOWN = 200
_TABLE_HEIGHT = 420
_HEADINGS = {
    "rank": "Rank", "symbol": "Gene", "name": "Term", "term_name": "Term", "term": "GO id", "curator": "Accepted by",
    "day": "On",
}  # fmt: skip


def _new_rows(project: Project, review: Review, earlier: Run | None) -> None:
    st.subheader("New in the queue", anchor=False)
    if earlier is None:
        st.info("This is the project's first run. Load the next release and run again, and what is new shows here.")
        return
    decided = review.decided(project.decisions)
    new = review.listing(Filters(state=State.UNDECIDED, new_since=state.offered_by(earlier))).given(decided)
    every = review.listing(Filters(state=State.UNDECIDED)).given(decided)
    st.markdown(f"**{len(new.places):,}** of the {len(every.places):,} undecided suggestions are new.")
    st.caption(shell.plain(f"Compared with {progress.label(earlier)}"))
    if len(new.places):
        way_on("Review the new ones", view="Queue", queue=NEW)
        best = described_pairs(review, new.pairs.take(slice(BEST_SHOWN)))[["rank", "symbol", "name", "term"]]
        st.dataframe(best.rename(columns=_HEADINGS), hide_index=True, height=_TABLE_HEIGHT)


def _earlier_decisions(project: Project) -> None:
    st.subheader("How decisions fared", anchor=False)
    if project.decisions.current(["gene"]).empty:
        st.info("There are no decisions yet in this project.")
        return
    with st.spinner(state.READING):
        decisions = ProjectDecisions.of(project)
    table = decisions.table
    held = now_in_go(table)
    release = decisions.source.latest.name if decisions.source.inputs.ready else "the latest release"
    accepted = shell.counted((table["decision"] == "accept").sum(), "accepted row")
    st.markdown(f"GO now holds **{len(held):,}** of the {accepted}, by {shell.plain(release)}.")
    if not len(held):
        st.caption("Load the next release on the Data page, and the rows that reached GO are listed here.")
    else:
        shown = held.assign(day=held["at"].str[:DAY_LENGTH])[["symbol", "term_name", "term", "curator", "day"]]
        st.dataframe(shown.rename(columns=_HEADINGS), hide_index=True, height=min(36 * len(held) + 38, 220))
    by_rank = accepted_by_rank(table)
    if len(by_rank):
        shell.chart(share_accepted(by_rank), "accepted-by-rank")
    if unranked := (table["decision"] != "defer").sum() - by_rank["decided"].sum():
        st.caption(f"Not in the chart: {shell.counted(unranked, 'decision')} with no rank recorded.")


def show(project: Project, review: Review, earlier: Run | None) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        _new_rows(project, review, earlier)
    with right:
        _earlier_decisions(project)
