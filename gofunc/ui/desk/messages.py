"""What the browser sends, and the answers to its steps."""

from dataclasses import dataclass
from typing import Any

from gofunc.common.errors import InputError
from gofunc.curation.clerk import Clerk, Step, UnseenError, mark
from gofunc.curation.decisions import Draft
from gofunc.curation.entries import DAY_LENGTH, Entry
from gofunc.curation.vetting import Vetting
from gofunc.ui import launch, state
from gofunc.workspace import projects, running
from gofunc.workspace.jobs import RankingJob

Json = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class AddressedStep(Step):
    """A step says where it was made, as it may arrive after the page has moved on."""

    project: str
    run: str


@dataclass(frozen=True)
class Preview:
    id: str
    draft: Draft


@dataclass(frozen=True, kw_only=True)
class Request:
    """All that the browser still needs. A row's key is its gene's id, a tab, and its term's id."""

    id: str = ""
    steps: tuple[AddressedStep, ...] = ()
    curator: str = ""
    view: str = ""
    """The list that the keys below belong to."""
    anchor: str | None = None
    """The row in hand."""
    held: tuple[str, ...] = ()
    """The rows that stay on the screen, even if they leave the list."""
    trail: tuple[str, ...] = ()
    """The rows that keep this order, ahead of all that decisions re-rank."""
    trail_version: int = 0
    """Sent back, so that the browser knows which of its trail the reply took into account."""
    cards: tuple[str, ...] = ()
    """The rows whose evidence is wanted."""
    preview: Preview | None = None


def row_key(gene: str, term: str) -> str:
    return f"{gene}\t{term}"


def decision_message(entry: Entry, vetting: Vetting, *, is_swap: bool = False) -> Json:
    """A standing decision, for a row. `is_swap` says that it is on another term, in place of the row's."""
    made = entry.decision
    return {
        **{name: getattr(made, name) for name in ("decision", "curator", "reason", "note")},
        **{name: getattr(made, name) for name in ("relation", "evidence", "reference", "with_from")},
        "step": entry.batch,
        "mark": mark(entry.batch, made.term),
        "day": entry.at[:DAY_LENGTH],
        "label": f"{made.symbol or made.gene} → {vetting.label(made.term)}",
        "swap": vetting.label(made.term) if is_swap else "",
        "inPlaceOf": vetting.label(made.suggested) if made.suggested and not is_swap else "",
    }


def _clerk(project_id: str, run_id: str) -> Clerk:
    for project in projects.listed():
        if project.id == project_id:
            for run in running.finished(project, RankingJob):
                if run.id == run_id:
                    return state.review(run, project.inputs()).clerk(project.decisions)
    raise InputError("The run that it was made on is no longer here.")


def answers_to(steps: tuple[AddressedStep, ...]) -> list[Json]:
    """Save steps in turn, and say of each whether it was saved."""
    clerks: dict[tuple[str, str], Clerk] = {}
    answers = []
    for step in steps:
        answer: Json = {"id": step.id, "saved": False, "unseen": []}
        place = step.project, step.run
        try:
            if launch.login_name() not in ("", step.curator):
                raise InputError(f"It was made as {step.curator}, and someone else is logged in now.")
            if place not in clerks:
                clerks[place] = _clerk(*place)
            answer |= {"message": clerks[place].save(step), "saved": True}
        except InputError as refusal:
            answer["message"] = str(refusal)
            if isinstance(refusal, UnseenError):
                answer["unseen"] = [decision_message(entry, clerks[place].vetting) for entry in refusal.unseen]
        answers.append(answer)
    return answers
