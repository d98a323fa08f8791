"""Renaming or merging a project, and seeing and deleting old runs and files."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import streamlit as st

from gofunc.ui import progress, project_bar, shell
from gofunc.ui.loading import stored_file_label
from gofunc.workspace import merging, projects, storage
from gofunc.workspace.project import Project


def _rename(project: Project, key: str) -> None:
    renamed = projects.rename(project, st.session_state[key])
    shell.tell(f"The project is now called '{renamed.name}'.", shell.Tone.SUCCESS)


def _delete_project(project: Project) -> str:
    projects.delete(project)
    project_bar.close()
    return f"Deleted the project '{project.name}'. Its files are still stored."


def _project(project: Project) -> None:
    st.subheader("Rename or delete this project", anchor=False)
    key = f"name-of-{project.id}"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input("Project name", project.name, max_chars=projects.LONGEST_NAME, key=key, width=300)
        st.button("Rename", on_click=shell.action(_rename), args=(project, key))
        about = "A project that has ever had a decision cannot be deleted."
        if st.button("Delete the project", disabled=project.has_history, help=about):
            question = f"Delete the project '{project.name}' and its {shell.counted(len(project.runs()), 'run')}?"
            shell.ask(question, [], "Delete", partial(_delete_project, project))


def _merge_into(project: Project, target: Project) -> str:
    done = merging.merge(project, target)
    project_bar.switch_to(target)
    return done


def _merge(project: Project) -> None:
    targets = {target.id: target for target in merging.targets_for(project)}
    if not targets:
        return
    st.subheader("Merge this project into another", anchor=False)
    st.caption("For two projects of one organism. The other gains this one's decisions, their history and its runs.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.selectbox(
            "Project to merge into",
            list(targets),
            index=None,
            format_func=lambda key: targets[key].name,
            key=f"merge-{project.id}",
            width=300,
        )
        if st.button("Merge", disabled=chosen is None) and chosen:
            target = targets[chosen]
            question = f"Merge '{project.name}' into '{target.name}'? They cannot be parted again."
            if not project.record.taxa or not target.record.taxa:
                question += " One of them names no organism, so make sure that both are of the same one."
            shell.ask(question, [], "Merge them", partial(_merge_into, project, target))


def _runs(project: Project) -> None:
    st.subheader("This project's runs", anchor=False)
    runs = {run.id: run for run in project.runs()}
    if not runs:
        st.text("No runs yet.")
        return
    rows = []
    for run in runs.values():
        status = run.status()
        about = "" if status.is_active else status.message
        started = f"{run.created:%Y-%m-%d %H:%M}"
        rows.append({"Run": run.title, "Started": started, "State": status.state.capitalize(), "Why": about})
    has_reasons = any(row["Why"] for row in rows)
    st.dataframe(rows, hide_index=True, column_config=None if has_reasons else {"Why": None})
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.multiselect("Runs to delete", list(runs), format_func=lambda key: progress.label(runs[key]))
        if st.button("Delete runs", disabled=not chosen):
            progress.ask_to_delete([runs[run_id] for run_id in chosen])


def _delete_files(paths: Sequence[Path]) -> str:
    storage.delete_files(paths)
    return f"Deleted {shell.counted(len(paths), 'file')}."


def _files() -> None:
    st.subheader("Stored files, for all projects", anchor=False)
    files = storage.stored_files()
    if not files:
        st.text("No files yet.")
        return
    rows = [
        {
            "File": file.path.name,
            "MB": file.size / 1e6,
            "Loaded in": ", ".join(file.projects),
            "Runs that need it": file.runs,
        }
        for file in files
    ]
    st.dataframe(rows, hide_index=True, column_config={"MB": st.column_config.NumberColumn(format="%.2f")})
    with st.container(horizontal=True, vertical_alignment="bottom"):
        unused = [file.path for file in files if not file.is_used]
        hint = "Choose files" if unused else "Every file is loaded in a project or needed by a run"
        chosen = st.multiselect("Unused files to delete", unused, format_func=stored_file_label, placeholder=hint)
        if st.button("Delete files", disabled=not chosen):
            question = f"Delete {shell.counted(len(chosen), 'stored file')}? To use one again, you must upload it."
            shell.ask(question, [path.name for path in chosen], "Delete", partial(_delete_files, chosen))


def _clear_caches() -> str:
    storage.clear_caches()
    return "Emptied the caches."


def show(project: Project | None) -> None:
    st.caption("Deleting runs and files never touches decisions.")
    if project:
        _runs(project)
    _files()
    if st.button("Empty the caches"):
        question = "Empty the caches? Files will have to be parsed, searched or downloaded again, and sweeps run again."
        shell.ask(question, [], "Empty them", _clear_caches)
    if project:
        _project(project)
        _merge(project)
