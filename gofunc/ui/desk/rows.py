"""The rows around the one in hand, each with all that a decision on it needs."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from gofunc.curation.clerk import Clerk
from gofunc.curation.links import links_for
from gofunc.curation.listing import Listed
from gofunc.curation.precedents import Precedents
from gofunc.curation.proposals import PROPOSAL_COLUMNS
from gofunc.curation.queue import NO_ROW, Pairs, Queue
from gofunc.curation.reranking import RerankedListing
from gofunc.data.ontology import ASPECTS
from gofunc.evaluation.backtest import Outcome
from gofunc.evaluation.trust import Shares
from gofunc.ui.desk.messages import Json, Request, decision_message, row_key
from gofunc.workspace.review import Review
from gofunc.workspace.review_tables import described_pairs

ROWS_BEHIND = 30
ROWS_AHEAD = 150
"""The browser asks for more when it has 100 left, so it can follow the fastest typing while the server restarts."""
ROWS_EXPLAINED = 4
"""The row in hand and those after it say why decisions moved them. Each new hand brings a new reply."""
STEPS_TO_UNDO = 30
"""Of those that were made before the tab was opened. More follow as these are undone."""
_LATER = {
    Outcome.GENE_RETIRED: "The newer release lacks the gene",
    Outcome.UNCONFIRMED: "Not in the newer release",
}


def pairs_of(queue: Queue, keys: Sequence[str]) -> Pairs:
    """The rows that some keys name. Those that the run's release or ontology lacks are left out."""
    parts = [key.partition("\t") for key in keys]
    return queue.find(
        pd.Index([part[0] for part in parts], dtype=str), pd.Index([part[2] for part in parts], dtype=str)
    )


def _later(outcome: Outcome, *, upgrade: bool) -> str:
    if upgrade and outcome == Outcome.UNCONFIRMED:
        return "Not curated in the newer release"
    return _LATER.get(outcome) or f"Confirmed later: {outcome.words.removeprefix('✓ ').lower()}"


def _decisions_on(precedents: Precedents, clerk: Clerk, gene: int, term: str) -> Json:
    vetting = clerk.vetting
    return {
        "standing": [
            decision_message(entry, vetting, is_swap=not precedents.is_same(entry.decision.term, term))
            for entry in precedents.on(gene, term)
        ],
        "around": [decision_message(entry, vetting) for entry in precedents.around(gene, term)],
    }


def _rows(
    review: Review, clerk: Clerk, precedents: Precedents, listing: RerankedListing, pairs: Pairs, shares: Shares | None
) -> list[Json]:
    details = review.queue.release.genes.iloc[pairs.genes]
    table = described_pairs(review, pairs).assign(
        position=pairs.genes,
        row=pairs.rows,
        place=listing.places(pairs),
        moved=listing.directions(pairs),
        db=details["db"].array,
        gene_name=details["name"].array,
    )
    outcomes = review.outcomes if review.is_backtest else None
    rows = []
    for pair in table.to_dict("records"):
        is_suggested = pair["row"] != NO_ROW
        row = {name: pair[name] for name in ("gene", "symbol", "term", "name", "place", "doubt")}
        row |= _decisions_on(precedents, clerk, pair["position"], pair["term"])
        row |= {
            "geneName": pair["gene_name"],
            "aspect": ASPECTS[pair["aspect"]],
            "rank": str(pair["rank"]) if is_suggested else "",
            "label": pair["label"] if is_suggested else "Not suggested by this run",
            "cautions": list(filter(None, pair["cautions"].split("; "))),
            "moved": pair["moved"],
            "proposal": {name: pair[name] for name in PROPOSAL_COLUMNS},
            "links": links_for(pair["db"], pair["gene"], pair["symbol"], pair["term"], pair["name"]),
        }
        if is_suggested and (record := shares or review.expected_precision):
            row |= {"share": record.in_brief(pair["row"]), "trackRecord": record.in_words(pair["row"])}
        if outcomes is not None and is_suggested:
            outcome = Outcome(outcomes[pair["row"]])
            later = _later(outcome, upgrade=review.ranking.settings.upgrade)
            row |= {"later": later, "isConfirmed": outcome >= Outcome.ELECTRONIC}
        rows.append(row)
    return rows


def rows_message(
    review: Review, clerk: Clerk, listing: RerankedListing, listed: Listed, request: Request, shares: Shares | None
) -> Json:
    """The stretch of a list around the row in hand, the rows that the browser holds, and what its curator can undo."""
    anchor = pairs_of(review.queue, [request.anchor] if request.anchor else [])
    anchor_position = np.searchsorted(listed.places, listing.places(anchor)).max(initial=0)
    start = max(int(anchor_position) - ROWS_BEHIND, 0)
    stretch = listed.pairs.take(slice(start, start + ROWS_BEHIND + ROWS_AHEAD))
    held = pairs_of(review.queue, request.held)
    both = stretch.followed_by(held)
    with clerk.store.reading() as ledger:
        precedents = clerk.precedents(ledger, both.genes.tolist())
        steps = ledger.latest_steps(request.curator, STEPS_TO_UNDO)
    rows = _rows(review, clerk, precedents, listing, both, shares)
    if listing.reranking:
        for position in range(len(stretch.rows))[anchor_position - start :][:ROWS_EXPLAINED]:
            has_moved = rows[position]["moved"]
            rows[position]["whyMoved"] = listing.reranking.why(stretch.rows[position]) if has_moved else ""
    held_rows = rows[len(stretch.rows) :]
    found = {row_key(row["gene"], row["term"]) for row in held_rows}
    return {
        "rows": rows[: len(stretch.rows)],
        "start": start,
        "total": len(listed.places),
        "held": held_rows,
        "missing": [key for key in request.held if key not in found],
        "undoable": [
            {"id": step.batch, "keys": [row_key(step.decision.gene, step.decision.suggested or step.decision.term)]}
            for step in steps
        ],
    }
