"""Runs as they wait, work and finish."""

from collections.abc import Callable

import streamlit as st

from gofunc.ui import shell
from gofunc.workspace import runs
from gofunc.workspace.runs import ACTIVE, Run


def _active(kind: str) -> list[Run]:
    return [run for run in runs.listed(kind) if run.status().state in ACTIVE][::-1]


def watch(kind: str, also: Callable[[], None] | None = None) -> None:
    """A live bar for each active run, and whatever `also` draws. The page is drawn again when one ends."""
    before = [run.id for run in _active(kind)]

    @st.fragment(run_every=1 if before else None)
    def live() -> None:
        active = _active(kind)
        if [run.id for run in active] != before:
            st.rerun()
        for run in active:
            status = run.status()
            with st.container(border=True, horizontal=True, vertical_alignment="center"):
                step = "Waiting for its turn" if status.state == "queued" else status.message
                st.progress(min(status.share, 1.0), shell.plain(f"{run.title} · {step}"))
                st.button("Cancel", key=f"cancel-{run.id}", on_click=run.cancel)
        if also:
            with shell.errors_shown():
                also()

    live()


def label(run: Run) -> str:
    return f"{run.title} · {run.created:%d %b %H:%M:%S}"


def finished(kind: str, most: int = 10) -> None:
    """Past runs, with what became of each."""
    ended = [(run, status) for run in runs.listed(kind) if (status := run.status()).state not in ACTIVE]
    for number, (run, status) in enumerate(ended[:most]):
        with st.container(border=True, gap="xsmall"):
            st.text(run.title)
            with st.container(horizontal=True, vertical_alignment="center"):
                took = f" · took {status.seconds:.0f} s" if status.state == "done" else ""
                st.badge(status.state.capitalize(), color="blue" if status.state == "done" else "orange")
                st.caption(f"{run.created:%d %b %Y, %H:%M}{took}")
                reviewable = kind == "predict" and status.state == "done"
                if reviewable and st.button("Review", key=f"open-{run.id}", type="secondary" if number else "primary"):
                    shell.go_to("Review", run=run.id)
                with st.popover("Details", type="tertiary"):
                    st.json({name: run.record[name] for name in ("request", "checksums", "version")}, expanded=2)
                    st.button("Delete this run", key=f"delete-{run.id}", on_click=run.delete, icon=":material/delete:")
            if status.state == "failed":
                st.error(shell.plain(status.message))
    if len(ended) > most:
        st.caption(f"{len(ended) - most} older runs are listed under Storage on the Data page.")


def last_failure(kind: str) -> None:
    for run in runs.listed(kind)[:1]:
        if (status := run.status()).state == "failed":
            st.error(shell.plain(f"{run.title} failed. {status.message}"))
