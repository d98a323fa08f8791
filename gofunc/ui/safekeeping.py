"""The parts of the Export page that bring decisions in, and back them up."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from functools import partial
from pathlib import Path

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from gofunc.common.errors import DamagedError
from gofunc.ui import launch, shell, state
from gofunc.workspace import backups, projects
from gofunc.workspace.backups import Backup
from gofunc.workspace.loaded import load
from gofunc.workspace.project import Project
from gofunc.workspace.sheet_import import read_sheet
from gofunc.workspace.stored_files import safe_name


@contextmanager
def _on_disk(upload: UploadedFile) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, safe_name(upload.name))
        path.write_bytes(upload.getvalue())
        yield path


def import_form() -> None:
    project, inputs = state.require_genes()
    st.caption("CSV, TSV or Excel, with the columns gene, term and decision (accept, reject, defer, NOT or empty).")
    sheet = st.file_uploader("Triage sheet", key=f"sheet-{project.id}")
    curator = launch.curator()
    overwrite = st.checkbox("Overwrite decisions that the sheet does not show")
    if st.button("Import", type="primary", disabled=not sheet) and sheet:
        with shell.errors_shown(), _on_disk(sheet) as path, st.spinner("Importing…"):
            imported = read_sheet(path, project, load(inputs), curator).save(overwrite=overwrite)
            saved = shell.counted(imported.changed, "decision")
            st.success(shell.plain(f"Saved {saved} in the project '{project.name}'."))
            st.text(str(imported.report))


def _set_aside(project: Project) -> str:
    project.set_decisions_aside()
    return f"The project '{project.name}' has an empty store. The damaged file is kept in its folder."


def _offer_a_new_store(project: Project, error: DamagedError) -> None:
    shell.error(error)
    if st.button("Go on without its decisions", key=f"set-aside-{project.id}"):
        question = f"Begin an empty store for '{project.name}'? A backup can still be restored into it later."
        shell.ask(question, [], "Begin an empty store", partial(_set_aside, project))


def backups_form() -> None:
    st.caption(
        "One file holds the decisions of every project, with their history. "
        "Restoring adds each to its own project, and removes nothing."
    )
    with_decisions = []
    for project in projects.listed():
        try:
            if project.decisions.revision():
                with_decisions.append(project.name)
        except DamagedError as error:
            _offer_a_new_store(project, error)
    with st.container(horizontal=True, vertical_alignment="center"):
        name = f"gofunc-decisions-{date.today()}.sqlite"
        shell.download("Download a backup", lambda: Backup.of_workspace().content(), name, disabled=not with_decisions)
        st.text(f"It covers: {', '.join(with_decisions)}" if with_decisions else "There are no decisions to back up.")
    backup = st.file_uploader("A backup to restore")
    if st.button("Restore", disabled=not backup) and backup:
        with shell.errors_shown(), _on_disk(backup) as path:
            with st.spinner("Restoring…"):
                shell.tell(backups.restore(path).in_words(), shell.Tone.SUCCESS)
            st.rerun()
