"""The parts of the Export page."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from gofunc.common.errors import InputError
from gofunc.curation.export import Submission
from gofunc.curation.importing import import_sheet
from gofunc.curation.standing import SHEET_COLUMNS
from gofunc.curation.store import DECISIONS, Store
from gofunc.formats.scores import cafa_lines
from gofunc.formats.sheets import tsv, xlsx
from gofunc.ui import launch, progress, shell, state
from gofunc.ui.controls import KEPT
from gofunc.workspace import jobs, library
from gofunc.workspace.inputs import Loaded
from gofunc.workspace.organisms import organism_name

_HEADINGS = {
    "gene": "Gene id",
    "symbol": "Gene",
    "term": "GO id",
    "term_name": "Term",
    "at": "When (UTC)",
    "with_from": "With/from",
}


def _table(rows: pd.DataFrame, *columns: str) -> None:
    rows = rows[["symbol", "term_name", *columns, "gene", "term"]]
    st.dataframe(rows.rename(columns=lambda name: _HEADINGS.get(name, name.capitalize())), hide_index=True)


@contextmanager
def _on_disk(upload: Any) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, library.safe_name(upload.name))).write_bytes(upload.getvalue())
        yield path


def submit(table: pd.DataFrame, source: Loaded) -> None:
    with st.container(horizontal=True):
        if len(taxa := list(table["taxon"][::-1].unique())) > 1:  # the latest decision's comes first
            table = table[
                table["taxon"] == st.selectbox("Organism", taxa, format_func=lambda t: organism_name(t) or "not given")
            ]
        about = "GO has none for machine-learning predictions, so give the one that describes your method."
        reference = st.text_input("Reference", placeholder="PMID, DOI or GO_REF", help=about, key="reference", **KEPT)
        group = st.text_input("Assigned by", placeholder="Your group's name in GO", key="assigned-by", **KEPT)
        db = (
            st.text_input("Database of the gene ids", placeholder="Such as UniProtKB").strip()
            if (table["db"] == "").any()
            else ""
        )
        taxon = st.text_input("Taxon", placeholder="Such as 9606").strip() if (table["taxon"] == "").any() else ""
    submission = Submission.of(table, source.ontology, source.taxon_rules, db=db, taxon=taxon)
    with st.container(horizontal=True, vertical_alignment="center"):
        try:
            make = partial(submission.file, reference=reference, assigned_by=group)
            Submission.check_origin(reference, group)
            problem = "" if len(submission.fit) else "No accepted row is fit to submit yet."
        except InputError as error:
            problem = str(error) if reference and group else "Give a reference and your group's name to download."
        shell.download("GAF 2.2", partial(make, "gaf"), "accepted.gaf", type="primary", disabled=bool(problem))
        shell.download("GPAD 2.0", partial(make, "gpad"), "accepted.gpad", disabled=bool(problem))
        st.text(problem)
    st.subheader(f"Fit to submit: {len(submission.fit):,}", anchor=False)
    if not submission.taxon_checked:
        st.caption("Taxon constraints: not checked. Add GO's constraints and NCBI's lineages on the Data page.")
    if len(submission.fit):
        _table(submission.fit, "caution", "relation", "evidence", "reference", "curator", "note")
    if len(submission.held_back):
        st.subheader(f"Held back: {len(submission.held_back):,}", anchor=False)
        _table(submission.held_back, "fault", "curator")


def all_decisions(table: pd.DataFrame, store: Store) -> None:
    counts = table["decision"].value_counts()
    for column, (decision, label) in zip(
        st.columns(3), zip(DECISIONS, ("Accepted", "Rejected", "Deferred"), strict=True), strict=True
    ):
        column.metric(label, f"{counts.get(decision, 0):,}", border=True)
    with st.container(horizontal=True):
        shell.download("TSV", lambda: tsv(table[SHEET_COLUMNS]), "decisions.tsv")
        shell.download("Excel", lambda: xlsx(table[SHEET_COLUMNS]), "decisions.xlsx")
        shell.download("Full history", lambda: tsv(store.history()), "history.tsv")
    latest_first = table[::-1].assign(at=lambda rows: rows["at"].str[:16].str.replace("T", " "))
    _table(latest_first, "decision", "reason", "status", "note", "curator", "at")
    st.caption("A rejection is not a NOT annotation, so rejections leave only as a table.")


def cafa() -> None:
    if not (done := jobs.finished_predictions()):
        shell.stop_until("There are no predictions yet.", "Predict", "Run a prediction")
    ranking = state.review(
        done[st.selectbox("Run", list(done), format_func=lambda key: progress.label(done[key]))]
    ).ranking
    team = st.text_input("Team name", "gofunc")

    def content() -> str:
        table = ranking.table()
        return "".join(cafa_lines(table.assign(score=table["score"] / ranking.settings.scorer.ceiling), team))

    shell.download("CAFA file", content, "predictions-cafa.txt")
    st.caption("The run's novel pairs, with scores from 0.01 to 1.00.")


def import_form(store: Store, source: Loaded) -> None:
    st.caption("CSV, TSV or Excel, with the columns gene, term and decision (accept, reject, defer or empty).")
    sheet, curator = st.file_uploader("Triage sheet"), launch.curator()
    overwrite = st.checkbox("Overwrite other curators' decisions")
    if st.button("Import", type="primary", disabled=not sheet):
        with shell.errors_shown(), _on_disk(sheet) as path:
            options: dict[str, Any] = {"links": source.links, "taxon_rules": source.taxon_rules, "overwrite": overwrite}
            saved, report = import_sheet(path, store, source.latest, curator, **options)
            st.success(f"Saved {saved:,} decisions.")
            st.text(str(report))


def backups(store: Store) -> None:
    st.caption("One file holds every decision and its history. Restoring adds to what is here, and removes nothing.")
    shell.download("Download a backup", store.backup, f"gofunc-decisions-{date.today()}.sqlite")
    backup = st.file_uploader("A backup to restore")
    if st.button("Restore", disabled=not backup):
        with shell.errors_shown(), _on_disk(backup) as path:
            st.success(f"Restored {store.restore(path):,} entries.")
