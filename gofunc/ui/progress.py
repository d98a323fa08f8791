"""Runs as they wait, work and finish."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from gofunc.ui import shell
from gofunc.workspace import backtests
from gofunc.workspace.jobs import Job
from gofunc.workspace.project import Project
from gofunc.workspace.records import as_plain
from gofunc.workspace.running import kinds_of
from gofunc.workspace.runs import Run, State, Status

MOST_SHOWN = 10


def label(run: Run) -> str:
    return f"{run.title} · {run.created:%d %b %H:%M:%S}"


def _active(project: Project, job_type: type[Job]) -> list[Run]:
    """In the order in which they will work. A back-test is left to the run that waits for it."""
    awaited = backtests.awaited(project)
    return [
        run for run in reversed(project.runs(*kinds_of(job_type))) if run.status().is_active and run.id not in awaited
    ]


def _bar(project: Project, run: Run) -> None:
    """One bar, which also covers the back-test that a run was queued behind."""
    first = backtests.first_step(run)
    statuses = [step.status() for step in ([first, run] if first else [run])]
    share = sum(min(status.share, 1.0) if status.is_active else 1.0 for status in statuses) / len(statuses)
    is_at_first = statuses[0].is_active
    status = statuses[0] if is_at_first else statuses[-1]
    step = "Waiting for its turn" if status.state == State.QUEUED else status.message
    if first:
        step = f"Step 1 of 2, the back-test · {step}" if is_at_first else f"Step 2 of 2, the queue · {step}"
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.progress(share, shell.plain(f"{run.title} · {step}"))
        st.button("Cancel", key=f"cancel-{run.id}", on_click=backtests.cancel, args=(project, run))


def watch(project: Project, job_type: type[Job], also: Callable[[], None] | None = None) -> None:
    """A live bar for each active run, and whatever `also` draws. The page is drawn again when one ends."""
    before = [run.id for run in _active(project, job_type)]

    @st.fragment(run_every=1 if before else None)
    def live() -> None:
        active = _active(project, job_type)
        if [run.id for run in active] != before:
            st.rerun()
        for run in active:
            _bar(project, run)
        if also:
            with shell.errors_shown():
                also()

    live()


def _delete(runs: Sequence[Run]) -> str:
    for run in runs:
        run.delete()
    return f"Deleted {shell.counted(len(runs), 'run')}. Decisions were not touched."


def ask_to_delete(runs: Sequence[Run]) -> None:
    question = f"Delete {shell.counted(len(runs), 'run')}? A deleted result cannot be brought back. Decisions stay."
    shell.ask(question, [label(run) for run in runs], "Delete", partial(_delete, runs))


def _card(run: Run, status: Status, *, is_first: bool, is_step: bool) -> None:
    is_done = status.state == State.DONE
    when = f"{run.created:%d %b %Y, %H:%M}"
    with st.container(border=True, gap="xsmall"):
        st.text(run.title)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.badge(status.state.capitalize(), color="blue" if is_done else "orange")
            st.caption(f"{when} · took {status.seconds:.0f} s" if is_done else when)
            if is_done and is_step and st.button("Results", key=f"open-{run.id}"):
                shell.go_to("Review", run=run.id, view="Back-test")
            if (
                is_done
                and not is_step
                and st.button("Review", key=f"open-{run.id}", type="primary" if is_first else "secondary")
            ):
                shell.go_to("Review", run=run.id)
            if run.record:
                with st.popover("Details", type="tertiary"):
                    record = as_plain(run.record)
                    st.json({name: record[name] for name in ("job", "checksums", "version")}, expanded=2)
            if st.button("Delete", key=f"delete-{run.id}", type="tertiary"):
                ask_to_delete([run])
        if status.state in (State.FAILED, State.DAMAGED):
            shell.error(status.message)


def ended(project: Project, job_type: type[Job], button: str = "Run") -> None:
    """Past prediction runs, with what became of each."""
    statuses = {run: run.status() for run in project.runs(*kinds_of(job_type))}
    awaited = backtests.awaited(project)
    steps = {run.record.after for run in statuses if run.record}
    past = [run for run, status in statuses.items() if not status.is_active and run.id not in awaited]
    for run in past[:MOST_SHOWN]:
        _card(run, statuses[run], is_first=run is past[0], is_step=run.id in steps)
    if len(past) > MOST_SHOWN:
        st.caption(f"{shell.counted(len(past) - MOST_SHOWN, 'more run')}: see Storage on the Data page.")
    if not statuses:
        st.caption(f"None yet. The defaults are a good start: press {button}.")


def last_failure(project: Project, job_type: type[Job]) -> None:
    sound = [run for run in project.runs(*kinds_of(job_type)) if run.record]
    for run in sound[:1]:
        status = run.status()
        if status.state == State.FAILED:
            shell.error(f"{run.title} failed. {status.message}")


def damaged_runs(project: Project, job_type: type[Job]) -> None:
    """Say that some runs are missing from a page's list, and why."""
    count = sum(run.status().state == State.DAMAGED for run in project.runs(*kinds_of(job_type)))
    if count:
        shell.caution(f"{shell.counted(count, 'damaged run')} cannot be opened. See Storage on the Data page.")
