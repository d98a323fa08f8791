"""Which novel annotations are worth my time, why, and where do they sit in GO?"""

import streamlit as st

from gofunc.curation.queue import STATE_COLUMNS
from gofunc.ranking.cautions import outdated_ontology
from gofunc.ranking.prediction import NOTHING_FOUND
from gofunc.ui import backtest_results, launch, progress, project_bar, queue_table, shell, state, suggestion
from gofunc.ui.cursor import Cursor
from gofunc.ui.filters import filter_bar
from gofunc.ui.triage import Triage
from gofunc.workspace import running
from gofunc.workspace.jobs import RankingJob

project = project_bar.opened()
jobs = running.finished(project, RankingJob) if project else {}
done = {run.id: run for run in jobs}
if project:
    progress.damaged_runs(project, RankingJob)
if project is None or not done:
    shell.heading("Review", "Which novel annotations are worth my time, why, and where do they sit in GO?")
    shell.stop_until("There is nothing to review until a prediction has finished.", "Predict", "Run a prediction")

# The run stays in the URL, so that a newer one never takes its place under the curator's hands.
wanted = [st.query_params.get("run"), st.session_state.get("reviewing"), next(iter(done))]
run = done[next(key for key in wanted if key in done)]
st.session_state["reviewing"] = st.session_state["run-choice"] = run.id
if st.query_params.get("run") != run.id:
    st.query_params["run"] = run.id
with st.container(horizontal=True, vertical_alignment="bottom"):
    st.title("Review", anchor=False, width="content")
    st.selectbox(
        "Run",
        list(done),
        format_func=lambda key: progress.label(done[key]),
        key="run-choice",
        on_change=lambda: st.query_params.update(run=st.session_state["run-choice"]),
    )
    with st.container(width=160):
        curator = launch.curator()
    shell.link("Export", "Next: export")

inputs = project.inputs()
review = state.review(run, inputs)
if caution := outdated_ontology(review.ranking.annotations):
    shell.caution(caution)
if review.is_backtest:
    with st.expander(
        backtest_results.headline(review), on_change="rerun", key="backtest", icon=":material/show_chart:"
    ) as panel:
        if panel.open:
            backtest_results.show(review)

store = project.decisions
seen = store.revision()
filters = filter_bar(project, review)
states = review.queue.states(store.current(STATE_COLUMNS))
rows = review.queue.select(filters, states)
triage = Triage(review, store, curator, seen, Cursor.of(f"{run.id} {filters}", rows), rows, states)
if (row := triage.cursor.row) is None:
    unmatched = "No suggestion matches. Clear a filter, look at other decisions, or widen the run."
    st.info(unmatched if len(review.ranking) else NOTHING_FOUND)
    triage.undo_alone()
    st.stop()

listing, detail = st.columns([7, 6], gap="medium")
with detail, st.container(border=True, gap="small"):
    suggestion.headline(review, row, states, triage.earlier(row))
    triage.buttons(row)
    triage.fields(row)
    tested = run if review.is_backtest else running.backtest_like(review.job, jobs.items())
    suggestion.reasons(review, state.review(tested, inputs) if tested else None, row)
with listing:
    queue_table.show(triage)
    held = ", ".join(f"{kind} ({count:,})" for kind, count in review.ranking.held_back.items() if count) or "none"
    blocked = (
        f"Held back from each aspect's top 1,000: {held}."
        if review.ranking.settings.strict
        else "Blocked kinds are marked ⚠."
    )
    st.caption(blocked + ("" if review.taxon_checked else " Taxon constraints: not checked."))
    suggestion.support(review, row)
    suggestion.known_terms(review, row)
with detail:
    suggestion.graph(review, row)
