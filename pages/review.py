"""Which novel annotations are worth my time, why, and where do they sit in GO?"""

import streamlit as st

from gofunc.ui import backtest_results, lost_hits, next_release, progress, project_bar, shell, state, trust, ways_in
from gofunc.ui.desk import component
from gofunc.ui.desk.view import Desk
from gofunc.ui.filters import IN_BAR
from gofunc.workspace import backtests, running
from gofunc.workspace.jobs import RankingJob

project = project_bar.opened()
jobs = running.finished(project, RankingJob) if project else {}
if project and (awaited := backtests.awaited(project)):  # the page is to open on the queue that follows those
    jobs = {run: job for run, job in jobs.items() if run.id not in awaited or run.id == st.query_params.get("run")}
done = {run.id: run for run in jobs}
if project:
    progress.damaged_runs(project, RankingJob)
if project is None or not done:
    component.remind()
    shell.heading("Review", "Which novel annotations are worth my time, why, and where do they sit in GO?")
    shell.stop_until("There is nothing to review until a prediction has finished.", "Predict", "Run a prediction")

# The page opens on the latest run. That then stays in the URL, so a newer one never takes its place unasked.
run = done.get(st.query_params.get("run", ""), next(iter(jobs)))
st.session_state["run-choice"] = run.id
if st.query_params.get("run") != run.id:
    st.query_params["run"] = run.id
inputs = project.inputs()
review = state.review(run, inputs)
earlier = running.run_before(run, jobs)
record = backtests.trust_in(review, jobs, lambda other: state.review(other, inputs))

page = st.container(gap="xsmall")
with page, st.container(horizontal=True, vertical_alignment="center"):
    ways = ["Queue", "Gene", "Paper", "Grid", "Next release", *(["Back-test"] if record.tested else [])]
    if review.annotated:  # no paper or later release is about these proteins
        ways = ["Queue", "Gene", "Grid"]
    way = st.segmented_control("Way in", ways, default="Queue", required=True, key="view", **IN_BAR)
    st.selectbox(
        "Run",
        list(done),
        format_func=lambda key: progress.label(done[key]),
        key="run-choice",
        on_change=lambda: st.query_params.update(run=st.session_state["run-choice"]),
        label_visibility="collapsed",
    )
    shell.link("Export", "Next: export")

view = None
with page, shell.errors_shown(), st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    if way == "Queue":
        view = ways_in.queue(project, review, earlier)
    elif way in ways_in.PROMPTS:
        view = {"Gene": ways_in.gene, "Paper": ways_in.paper, "Grid": ways_in.grid}[way](review)
    if view:
        ways_in.downloads(project, review, view)

if view:
    lost_hits.require_hits(review.loaded.searches)
    with st.spinner("Gathering the evidence…"):
        _ = review.evidence
    caution = running.caution_on(review.ranking.annotations, inputs, backtest=review.is_backtest)
    with page:
        component.show(Desk(project, review, record.shares, view, trust.status(review, record), caution))
    st.caption(shell.plain(ways_in.small_print(review)))
    trust.table_notes(review, record)
else:
    component.remind()
    if way == "Back-test" and record.tested:
        backtest_results.show(record.tested)
        trust.table_notes(record.tested, record)
    elif way == "Next release":
        next_release.show(project, review, earlier)
    else:
        st.info(ways_in.PROMPTS[way], icon=":material/info:")
