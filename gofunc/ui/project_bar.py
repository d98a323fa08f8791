"""The row at the top of every page that shows the open project and switches it.

Each browser tab has its own open project, which its address names, so that one curator's switch moves no other.
"""

import re
from functools import partial

import streamlit as st

from gofunc.ui import shell
from gofunc.workspace import migration, projects
from gofunc.workspace.project import Project

_OPEN = "open-project"
_TO_OPEN = "project-to-open"
_CHOICE = "project"
"""The key of the control, and its name in the address."""
_NOT_MARKDOWN = re.compile(r"[^\W\d_][^\W_]*(?:(?: & |[,.]? |[_'/-])[^\W_]+)*(?: \([^\W_]+\))?")
"""Words with the usual signs between them, which Markdown shows as they are."""


def opened() -> Project | None:
    """The project that this tab has open. There is none only in a workspace that has none."""
    return st.session_state.get(_OPEN)


def switch_to(project: Project) -> None:
    """Open a project at the next drawing of the page."""
    st.session_state[_TO_OPEN] = project.id
    projects.remember_opened(project)


def close() -> None:
    """Let go of the open project, which this tab has deleted."""
    st.session_state.pop(_OPEN, None)
    if following := projects.last_opened():
        switch_to(following)


def _holding_linked_run(listed: dict[str, Project]) -> str | None:
    run_id = st.query_params.get("run")
    for project in listed.values() if run_id else ():
        if any(path.name == run_id for path in project.runs_folder.glob("*")):
            return project.id
    return None


def _choose(listed: dict[str, Project]) -> Project | None:
    before = opened()
    by_label = {_label(listed, project_id): project_id for project_id in listed}
    by_label |= {project.name: project_id for project_id, project in listed.items()}
    in_address = st.query_params.get(_CHOICE, "")
    switched_to = st.session_state.pop(_TO_OPEN, None)
    for wanted in (switched_to, by_label.get(in_address, in_address), before and before.id):
        if wanted in listed:
            return listed[wanted]
    if holding := _holding_linked_run(listed):
        return listed[holding]
    instead = projects.last_opened()
    if instead and (before or in_address):
        gone = f"The project '{before.name}' was deleted or merged" if before else f"There is no project '{in_address}'"
        shell.tell(f"{gone}, so '{instead.name}' is open instead.", shell.Tone.ERROR)
    return instead


def _clicked(listed: dict[str, Project]) -> None:
    switch_to(listed[st.session_state[_CHOICE]])


def _create() -> None:
    project = projects.new(st.session_state["new-project-name"]).update()
    switch_to(project)
    st.session_state["go-to-data"] = True
    shell.tell(f"Made the project '{project.name}'. Load its files below.", shell.Tone.SUCCESS)


def _new_project_form() -> None:
    with st.popover("New project", icon=":material/add:", type="tertiary", key=f"new-project-{len(projects.listed())}"):
        with st.form("new-project", clear_on_submit=True, border=False):
            st.text_input("Name", placeholder="Such as mouse", max_chars=projects.LONGEST_NAME, key="new-project-name")
            st.form_submit_button("Make the project", type="primary", on_click=shell.action(_create))
        st.caption("A project is one organism's files, runs and decisions.")


def _label(listed: dict[str, Project], project_id: str) -> str:
    """It is also what the address shows, so it is escaped only if it must be."""
    name = listed[project_id].name
    return name if _NOT_MARKDOWN.fullmatch(name) else shell.plain(name)


def show() -> None:
    if st.session_state.pop("go-to-data", False):
        shell.go_to("Data")  # first, as it ends this drawing, and a switch of project holds for only one
    if migration.is_needed():
        with st.spinner("Sorting your files, runs and decisions into projects. This happens once…"):
            migration.migrate()
    listed = {project.id: project for project in projects.listed()}
    project = _choose(listed)
    if project and _CHOICE not in st.session_state and st.query_params.get(_CHOICE) != _label(listed, project.id):
        st.query_params[_CHOICE] = _label(listed, project.id)  # from here on, the control keeps the address up to date
    st.session_state[_OPEN] = project
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="project-bar"):
        if project is None:
            st.caption("No project yet. Loading files makes one.", width="content")
        else:
            st.caption("Project", width="content")
            st.session_state[_CHOICE] = project.id
            st.pills(
                "Project",
                list(listed),
                format_func=partial(_label, listed),
                required=True,
                wrap=True,
                key=_CHOICE,
                bind="query-params",
                on_change=_clicked,
                args=(listed,),
                label_visibility="collapsed",
            )
        _new_project_form()
