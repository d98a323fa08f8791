"""One way into a run's suggestions, and all that the browser is told about it."""

import hashlib
from collections import Counter
from dataclasses import dataclass, replace

from gofunc.curation.checks import EVIDENCE_NAMES
from gofunc.curation.decisions import REASONS
from gofunc.curation.filters import Filters
from gofunc.curation.grid import Grid
from gofunc.curation.listing import Listed
from gofunc.curation.queue import Decided
from gofunc.curation.reranking import RerankedListing
from gofunc.curation.states import State
from gofunc.evaluation.trust import Shares
from gofunc.ui import shell
from gofunc.ui.desk.cards import card, preview_message
from gofunc.ui.desk.messages import Json, Request
from gofunc.ui.desk.rows import pairs_of, rows_message
from gofunc.workspace.project import Project
from gofunc.workspace.review import Review

SECONDS_FOR_LEARNING = 0.05
"""A reply waits this long for the new order. Otherwise it goes with the last one, and the browser asks again."""


@dataclass(frozen=True, kw_only=True)
class View:
    """What the desk lists."""

    filters: Filters
    empty_words: str
    """What to say if that is nothing."""
    about: str = ""
    """What to say under a list that needs explaining."""
    annotations: Json | None = None
    """The `title` and `lines` of the annotations to show above the list."""
    grid: Grid | None = None
    """Shown in place of the list."""


def _summary(view: View, listed: Listed) -> str:
    count = len(listed.places)
    wanted = view.filters.state
    if wanted is None:
        words = f"{(listed.states == State.UNDECIDED).sum():,} undecided of {count:,}"
    else:
        words = f"{count:,} {wanted.words.lower()}"
    return f"{words}, and {listed.in_tail:,} in the tail" if listed.in_tail else words


def _grid_message(grid: Grid, decided: Decided) -> Json:
    grid = grid.with_decided_terms(decided)
    release = grid.queue.release
    genes = release.genes[["name"]].assign(symbol=release.symbols).iloc[grid.genes]
    terms = release.ontology.terms[["name", "aspect"]].iloc[grid.terms]
    return {
        "genes": genes.rename_axis("id").reset_index().to_dict("records"),
        "terms": terms.rename_axis("id").reset_index().to_dict("records"),
        "cells": grid.cells(decided).tolist(),
    }


@dataclass(frozen=True)
class Desk:
    """A view of one run in one project."""

    project: Project
    review: Review
    shares: Shares | None
    """The run's track record, if it has a back-test."""
    view: View
    status: str
    """What stands under the list while there is nothing else to say."""
    caution: str
    """About the run as a whole."""

    @property
    def key(self) -> str:
        """Differs between any two lists. A list stays the same one when its tail is shown."""
        listed = self.project.id, self.review.run.id, replace(self.view.filters, tail=False)
        return hashlib.sha256(repr(listed).encode()).hexdigest()

    def _empty_words(self, listed: Listed, decided: Decided) -> str:
        if len(listed.places):
            return ""
        if listed.in_tail:
            return f"This list is done. Its tail holds {shell.counted(listed.in_tail, 'weak suggestion')}."
        elsewhere = self.review.listing(replace(self.view.filters, state=None)).given(decided)
        if not len(elsewhere.places):
            return self.view.empty_words
        counts = Counter(State(state).words.lower() for state in elsewhere.states.tolist())
        matches = ", ".join(f"{count:,} {state}" for state, count in counts.items())
        return f"No row with this decision matches, but others do: {matches}. Choose All to see them."

    def reply(self, request: Request) -> Json:
        """What the browser asked for, as the store stands now."""
        is_new_list = request.view != self.key
        if is_new_list:
            request = Request(curator=request.curator)
        review = self.review
        view = self.view
        clerk = review.clerk(self.project.decisions)
        listing = RerankedListing(review.listing(view.filters))
        is_current = True
        if view.filters.is_reranked:
            reranking, is_current = review.reranking(clerk.store, None if is_new_list else SECONDS_FOR_LEARNING)
            listing = replace(listing, reranking=reranking, trail=pairs_of(review.queue, request.trail))
        decided = review.decided(clerk.store)
        listed = listing.given(decided)
        wanted = pairs_of(review.queue, request.cards)
        return {
            "view": self.key,
            "project": self.project.id,
            "run": review.run.id,
            "curator": request.curator,
            "anchor": request.anchor,
            "learns": view.filters.is_reranked,
            "isLearning": not is_current,
            "trailVersion": request.trail_version,
            "reasons": REASONS,
            "codes": EVIDENCE_NAMES,
            "status": view.about or self.status,
            "hasTrackRecord": self.shares is not None or review.annotated is not None,
            "recordHeading": "Confirmed" if review.annotated is None else "Precision",
            "caution": self.caution,
            "summary": _summary(view, listed),
            "emptyWords": self._empty_words(listed, decided),
            "annotations": view.annotations,
            "grid": view.grid and _grid_message(view.grid, decided),
            **rows_message(review, clerk, listing, listed, request, self.shares),
            "cards": [card(review, *map(int, pair)) for pair in zip(*wanted, strict=True)],
            "preview": request.preview and preview_message(review, clerk, request.preview),
        }
