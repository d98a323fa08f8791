"""The parts of the Export page that write a project's decisions and predictions.

Each file is made in the drawing that its click causes, so it holds what the form and the store hold at that moment.
"""

import textwrap

import numpy as np
import pandas as pd
import streamlit as st

from gofunc.common.errors import InputError
from gofunc.curation.export import StandIns, Submission, standard_group
from gofunc.formats.product_types import PRODUCT_TYPES
from gofunc.formats.scores import cafa_lines
from gofunc.formats.sheets import tsv, xlsx
from gofunc.ranking.prediction import Ranking
from gofunc.ui import progress, saving, shell, state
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
    "fault": "What to put right",
}
_PAST_TENSE = {"accept": "Accepted", "not": "NOT", "reject": "Rejected", "defer": "Deferred"}
_WIDTHS = {"term_name": 240, "caution": 380, "doubt": 480, "fault": 560}
"""In pixels, for the columns whose text is too long for one line."""
_LETTER_WIDTH = 6.6
"""In pixels. It is a little over the average, so that a text is never taken for shorter than it is."""
_LINE_HEIGHT = 20
_ROW_PADDING = 8
_FORMATS = {"gaf": "GAF 2.2", "gpad": "GPAD 2.0"}


def _row_height(rows: pd.DataFrame, widths: dict[str, int]) -> int | None:
    """What the longest text needs once it is wrapped, or None if each fits on a line."""
    wrapped = (
        textwrap.wrap(text, int(width / _LETTER_WIDTH)) for name, width in widths.items() for text in set(rows[name])
    )
    lines = max(map(len, wrapped), default=1)
    # Streamlit wraps text only in rows that are about three lines tall.
    return max(lines, 3) * _LINE_HEIGHT + _ROW_PADDING if lines > 1 else None


def _table(rows: pd.DataFrame, *columns: str) -> None:
    """A column that is empty in every row is left out. Rows are taller where sentences have to wrap."""
    shown = ["symbol", "term_name", *(name for name in columns if (rows[name] != "").any()), "gene", "term"]
    headings = {name: _HEADINGS.get(name, name.capitalize()) for name in shown}
    widths = {name: _WIDTHS[name] for name in shown if name in _WIDTHS}
    if len(widths) == 1:  # with no sentences beside it, the term's name has all the room that it needs
        widths = {}
    st.dataframe(
        rows[shown].rename(columns=headings),
        hide_index=True,
        column_config={headings[name]: st.column_config.TextColumn(width=width) for name, width in widths.items()},
        row_height=_row_height(rows, widths),
    )


def _annotations(title: str, rows: pd.DataFrame, first: str, about: str = "") -> None:
    """The rows with a doubt come first, and then those with anything in the column `first`."""
    st.subheader(f"{title}: {len(rows):,}", anchor=False)
    if about:
        st.caption(about)
    if len(rows):
        relation = rows["relation"].mask(rows["decision"] == "not", "NOT " + rows["relation"])
        order = np.lexsort((rows[first] == "", rows["doubt"] == ""))
        rows = rows.assign(relation=relation).iloc[order]
        _table(rows, first, "relation", "evidence", "with_from", "reference", "curator", "note")


def require_decisions(project: Project | None) -> ProjectDecisions:
    if project is None or project.decisions.current(["gene"]).empty:
        shell.stop_until("There are no decisions yet in this project.", "Review", "Review suggestions")
    with st.spinner(state.READING):
        return ProjectDecisions.of(project)


def _stand_in_fields(decisions: ProjectDecisions) -> StandIns:
    """The fields for what some row lacks."""
    about = "It stands in for the rows that cite nothing of their own. For RCA, give the PMID of your method."
    reference = st.text_input("Reference", placeholder="PMID, for rows with none", help=about, key="reference", **KEPT)
    db = ""
    taxon = ""
    kind = ""
    project_id = decisions.project.id
    if (decisions.table["db"] == "").any():
        db = st.text_input("Database of the gene ids", placeholder="Such as UniProtKB", key=f"db-{project_id}", **KEPT)
    if (decisions.table["taxon"] == "").any() and not decisions.own_taxon:
        taxon = st.text_input("Taxon", placeholder="Such as 9606", key=f"taxon-of-{project_id}", **KEPT)
    if decisions.has_untyped_genes:
        about = "For the genes whose file does not say what they make."
        kind = st.selectbox("Type of gene product", PRODUCT_TYPES, help=about, key=f"type-{project_id}", **KEPT)
    return StandIns(reference=reference, db=db, taxon=taxon, product_type=kind)


def _save_submission(submission: Submission, kind: str, group: str) -> None:
    if submission.fit.empty:
        raise InputError(submission.why_empty)
    name = f"accepted.{kind}"
    saving.save(name, submission.file(kind, assigned_by=group))
    saved = f"Saved {name}, with {shell.counted(len(submission.fit), 'annotation')}."
    if len(submission.held_back):
        shell.caution(f"{saved} It leaves out {shell.counted(len(submission.held_back), 'row')}, listed below.")
    else:
        st.success(saved, icon=":material/check:")


def _checked_against(decisions: ProjectDecisions, submission: Submission) -> None:
    source = decisions.source
    release = f" and {source.latest_known.name}" if source.inputs.ready else ""
    lines = [f"Checked against the ontology of {source.ontology.version}{release}", *submission.not_checked]
    st.caption(shell.plain("\n".join(f"{line}." for line in lines)))
    if submission.not_checked:
        shell.link("Data", "Download or upload GO's tables")


def submit(decisions: ProjectDecisions) -> None:
    if not decisions.source.inputs.ontologies:
        shell.stop_until("Decisions are checked against an ontology, and none is loaded.", "Data", "Load data")
    if decisions.caution:
        shell.caution(decisions.caution)
    form, about = st.columns([3, 2], gap="medium")
    with form.form("submission"):
        with st.container(horizontal=True):
            group = st.text_input("Assigned by", placeholder="Your group's name in GO", key="assigned-by", **KEPT)
            stand_ins = _stand_in_fields(decisions)
        with st.container(horizontal=True):
            st.form_submit_button("Check the rows")  # the first, so that Enter checks and saves nothing
            chosen = [
                kind
                for kind, label in _FORMATS.items()
                if st.form_submit_button(label, icon=saving.ICON, type="primary" if kind == "gaf" else "secondary")
            ]
    with form:
        try:
            stand_ins = stand_ins.standard()
        except InputError as problem:
            shell.error(problem)
            stand_ins = StandIns()
            chosen = []
        submission = decisions.submission(stand_ins)
        with shell.errors_shown():
            if group.strip():
                standard_group(group, submission.tables)
            for kind in chosen:
                _save_submission(submission, kind, group)
    with about:
        _checked_against(decisions, submission)

    _annotations("Fit to submit", submission.fit, "caution")
    is_waiting = submission.awaits_reference
    if is_waiting.any():
        hint = "These cite nothing of their own. Give a reference above, or give each its own on the Review page."
        _annotations("Waiting for a reference", submission.held_back[is_waiting], "doubt", hint)
    if not is_waiting.all():
        _annotations("Held back", submission.held_back[~is_waiting], "fault")


def all_decisions(decisions: ProjectDecisions) -> None:
    table = decisions.table
    counts = table["decision"].value_counts()
    for column, (decision, label) in zip(st.columns(len(_PAST_TENSE)), _PAST_TENSE.items(), strict=True):
        column.metric(label, f"{counts.get(decision, 0):,}", border=True)
    files = {
        "TSV": ("decisions.tsv", lambda: tsv(decisions.sheet())),
        "Excel": ("decisions.xlsx", lambda: xlsx(decisions.sheet())),
        "Full history": ("history.tsv", lambda: tsv(decisions.project.decisions.history())),
    }
    with st.container(horizontal=True):
        for name, make in [file for label, file in files.items() if st.button(label, icon=saving.ICON)]:
            saving.save(name, make())
    to_the_minute = table["at"].str[: len("2020-01-31T12:00")].str.replace("T", " ")
    table = table.assign(at=to_the_minute, decision=table["decision"].map(_PAST_TENSE))[::-1]
    _table(table, "decision", "relation", "evidence", "reason", "doubt", "status", "note", "curator", "at")
    st.caption("A rejection is not a NOT annotation, so rejections leave only as a table.")


def _cafa_file(ranking: Ranking, team: str) -> bytes:
    table = ranking.table()
    from_0_to_1 = table["score"] / ranking.settings.scorer.ceiling
    return "".join(cafa_lines(table.assign(score=from_0_to_1), team)).encode()


def cafa(project: Project | None) -> None:
    done = {run.id: run for run in running.finished(project, RankingJob)} if project else {}
    if project is None or not done:
        shell.stop_until("There are no predictions yet in this project.", "Predict", "Run a prediction")
    with st.form("cafa"):
        run_id = st.selectbox("Run", list(done), format_func=lambda key: progress.label(done[key]))
        team = st.text_input("Team name", "gofunc")
        is_wanted = st.form_submit_button("CAFA file", icon=saving.ICON)
    st.caption("The run's novel pairs, with scores from 0.01 to 1.00.")
    if is_wanted:
        with st.spinner("Writing the file…"):
            content = _cafa_file(state.review(done[run_id], project.inputs()).ranking, team)
        saving.save("predictions-cafa.txt", content)
