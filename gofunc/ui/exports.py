"""The parts of the Export page that write a project's decisions and predictions."""

from functools import partial

import pandas as pd
import streamlit as st

from gofunc.common.errors import InputError
from gofunc.curation.export import StandIns, Submission, standard_group
from gofunc.formats.scores import cafa_lines
from gofunc.formats.sheets import tsv, xlsx
from gofunc.ranking.prediction import Ranking
from gofunc.ui import progress, shell, state
from gofunc.ui.controls import KEPT
from gofunc.workspace import running
from gofunc.workspace.exporting import ProjectDecisions
from gofunc.workspace.jobs import RankingJob
from gofunc.workspace.project import Project

_HEADINGS = {
    "gene": "Gene id",
    "symbol": "Gene",
    "term": "GO id",
    "term_name": "Term",
    "at": "When (UTC)",
    "with_from": "With/from",
}
_PAST_TENSE = {"accept": "Accepted", "reject": "Rejected", "defer": "Deferred"}


def _table(rows: pd.DataFrame, *columns: str) -> None:
    rows = rows[["symbol", "term_name", *columns, "gene", "term"]]
    st.dataframe(rows.rename(columns=lambda name: _HEADINGS.get(name, name.capitalize())), hide_index=True)


def require_decisions(project: Project | None) -> ProjectDecisions:
    if project is None or project.decisions.current(["gene"]).empty:
        shell.stop_until("There are no decisions yet in this project.", "Review", "Review suggestions")
    with st.spinner(state.READING):
        return ProjectDecisions.of(project)


def _why_no_download(submission: Submission, group: str) -> str:
    if not group:
        return "Give your group's name to download."
    try:
        standard_group(group, submission.tables)
    except InputError as error:
        return str(error)
    return "" if len(submission.fit) else "No accepted row is fit to submit yet."


def _checked_against(decisions: ProjectDecisions) -> None:
    source = decisions.source
    if decisions.caution:
        shell.caution(decisions.caution)
    release = f" and {source.latest.name}" if source.inputs.ready else ""
    st.caption(shell.plain(f"Checked against the ontology of {source.ontology.version}{release}."))


def submit(decisions: ProjectDecisions) -> None:
    if not decisions.source.inputs.ontologies:
        shell.stop_until("Decisions are checked against an ontology, and none is loaded.", "Data", "Load data")
    _checked_against(decisions)
    db = ""
    taxon = ""
    with st.container(horizontal=True):
        about = "GO has none for machine-learning predictions, so give the one that describes your method."
        reference = st.text_input("Reference", placeholder="PMID, DOI or GO_REF", help=about, key="reference", **KEPT)
        group = st.text_input("Assigned by", placeholder="Your group's name in GO", key="assigned-by", **KEPT)
        project_id = decisions.project.id
        if (decisions.table["db"] == "").any():
            db = st.text_input("Database of the gene ids", placeholder="Such as UniProtKB", key=f"db-{project_id}")
        if (decisions.table["taxon"] == "").any() and not decisions.own_taxon:
            taxon = st.text_input("Taxon", placeholder="Such as 9606", key=f"taxon-of-{project_id}")
    submission = decisions.submission(StandIns(reference=reference, db=db, taxon=taxon))
    problem = _why_no_download(submission, group)
    make = partial(submission.file, assigned_by=group)
    with st.container(horizontal=True, vertical_alignment="center"):
        shell.download("GAF 2.2", partial(make, "gaf"), "accepted.gaf", type="primary", disabled=bool(problem))
        shell.download("GPAD 2.0", partial(make, "gpad"), "accepted.gpad", disabled=bool(problem))
        st.text(problem)
    st.subheader(f"Fit to submit: {len(submission.fit):,}", anchor=False)
    for line in submission.not_checked:
        st.caption(shell.plain(line))
    if len(submission.fit):
        _table(submission.fit, "caution", "relation", "evidence", "reference", "curator", "note")
    if len(submission.held_back):
        st.subheader(f"Held back: {len(submission.held_back):,}", anchor=False)
        _table(submission.held_back, "fault", "curator")


def all_decisions(decisions: ProjectDecisions) -> None:
    table = decisions.table
    counts = table["decision"].value_counts()
    for column, (decision, label) in zip(st.columns(len(_PAST_TENSE)), _PAST_TENSE.items(), strict=True):
        column.metric(label, f"{counts.get(decision, 0):,}", border=True)
    with st.container(horizontal=True):
        shell.download("TSV", lambda: tsv(decisions.sheet()), "decisions.tsv")
        shell.download("Excel", lambda: xlsx(decisions.sheet()), "decisions.xlsx")
        shell.download("Full history", lambda: tsv(decisions.project.decisions.history()), "history.tsv")
    to_the_minute = table["at"].str[: len("2020-01-31T12:00")].str.replace("T", " ")
    _table(table.assign(at=to_the_minute)[::-1], "decision", "reason", "status", "note", "curator", "at")
    st.caption("A rejection is not a NOT annotation, so rejections leave only as a table.")


def _cafa_file(ranking: Ranking, team: str) -> str:
    table = ranking.table()
    from_0_to_1 = table["score"] / ranking.settings.scorer.ceiling
    return "".join(cafa_lines(table.assign(score=from_0_to_1), team))


def cafa(project: Project | None) -> None:
    done = {run.id: run for run in running.finished(project, RankingJob)} if project else {}
    if project is None or not done:
        shell.stop_until("There are no predictions yet in this project.", "Predict", "Run a prediction")
    run_id = st.selectbox("Run", list(done), format_func=lambda key: progress.label(done[key]))
    ranking = state.review(done[run_id], project.inputs()).ranking
    team = st.text_input("Team name", "gofunc")
    shell.download("CAFA file", partial(_cafa_file, ranking, team), "predictions-cafa.txt")
    st.caption("The run's novel pairs, with scores from 0.01 to 1.00.")
