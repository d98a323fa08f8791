"""Mounting the desk, and passing its requests and replies through Streamlit."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import streamlit as st

from gofunc.common.arrays import row_of
from gofunc.figures.ancestry import ancestry
from gofunc.ui import launch, progress, project_bar, shell
from gofunc.ui.desk.messages import Json, Request, answers_to
from gofunc.ui.desk.rows import pairs_of
from gofunc.ui.desk.view import Desk
from gofunc.workspace import running
from gofunc.workspace.jobs import RankingJob

_SCRIPTS = (
    "elements", "memory", "courier", "trail", "rows", "drafts", "desk", "keys", "form", "notices", "list", "card",
    "main",
)  # fmt: skip
"""A component is one module, so these are joined in this order."""


class _Heard(NamedTuple):
    """A component's latest request, whose steps have been dealt with."""

    request: Request
    answers: list[Json]


@cache
def _sources() -> dict[str, str]:
    folder = Path(__file__).with_name("browser")
    script = "\n".join((folder / f"{name}.js").read_text(encoding="utf-8") for name in _SCRIPTS)
    return {"js": script, "css": (folder / "desk.css").read_text(encoding="utf-8")}


def _hear(key: str) -> None:
    """A callback runs before the page does, so steps are saved even if the curator has just left it."""
    if sent := st.session_state.get(key, {}).get("request"):
        request = msgspec.convert(sent, Request)
        st.session_state[f"{key}-heard"] = _Heard(replace(request, steps=()), answers_to(request.steps))
        if request.curator:
            st.session_state[launch.NAME_IN_BROWSER] = request.curator


def _mount(key: str, reply_to: Callable[[Request], Json]) -> Request:
    request, answers = st.session_state.get(f"{key}-heard", _Heard(Request(), []))
    data = {"answered": request.id, "answers": answers, **reply_to(request)}
    mount: Any = st.components.v2.component("gofunc_desk", js=_sources()["js"], css=_sources()["css"])
    mount(key=key, data=data, on_request_change=partial(_hear, key))
    return request


def remind(*, exporting: bool = False) -> None:
    """For the other pages: save the steps that the browser still holds, and say if any were refused.

    Before an export, it also points out what was typed on the desk and is in no decision.
    """
    project = project_bar.opened() if exporting else None
    _mount("reminder", lambda _: {"exportedProject": project and project.id})


def _newer_run(desk: Desk) -> Json | None:
    newest = next(iter(running.finished(desk.project, RankingJob)), desk.review.run)
    return None if newest.id == desk.review.run.id else {"id": newest.id, "label": progress.label(newest)}


def _graph(desk: Desk, key: str) -> None:
    review = desk.review
    release = review.queue.release
    for gene, term, _ in zip(*pairs_of(review.queue, [key]), strict=True):
        known = set(row_of(release.unfolded, gene).tolist())
        shell.chart(ancestry(release.ontology, int(term), known, review.confirmed_terms(gene)), "ancestry")


@st.fragment
def show(desk: Desk) -> None:
    """Draw the desk, and under it the whole ancestry of the row in hand. A request runs only this again."""

    def reply_to(request: Request) -> Json:
        about_page = {
            "login": launch.login_name(),
            "address": {"project": desk.project.id, "run": desk.review.run.id},
            "newerRun": _newer_run(desk),
            "followsHand": bool(st.session_state.get("graph")),
        }
        return desk.reply(request) | about_page

    with shell.errors_shown():
        request = _mount("desk", reply_to)
        graph = st.expander("Every ancestor of the term, as a graph", on_change="rerun", key="graph")
        if graph.open and request.anchor:
            with graph:
                _graph(desk, request.anchor)
