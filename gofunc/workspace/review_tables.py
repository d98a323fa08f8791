"""A list of suggestions as tables to take away."""

import numpy as np
import pandas as pd

from gofunc.curation.entries import ANNOTATING
from gofunc.curation.importing import proposal_cell
from gofunc.curation.listing import Listing
from gofunc.curation.queue import NO_ROW, Pairs
from gofunc.curation.states import State
from gofunc.curation.store import Store
from gofunc.evaluation.backtest import Outcome
from gofunc.ranking.chains import Label
from gofunc.ranking.prediction import SCORE_DECIMALS
from gofunc.workspace.review import Review

SHEET_ROWS = 20_000
"""More than a group could triage, and few enough for a spreadsheet to open at once."""
_PROPOSED = ["relation", "evidence", "reference", "with_from"]
_DECIDED = ["decision", "reason", "note", "curator", "at"]


def described_pairs(review: Review, pairs: Pairs) -> pd.DataFrame:
    """Pairs as a curator reads them. One that the run did not suggest has no rank, score or label."""
    queue = review.queue
    release = queue.release
    ontology = release.ontology
    is_suggested = pairs.rows != NO_ROW
    rows = pairs.rows[is_suggested]
    of_run = {
        "rank": pd.array(queue.rank[rows], "Int64"),
        "score": queue.pairs["score"].to_numpy()[rows].astype(float).round(SCORE_DECIMALS),
        "chain_score": queue.chain_score[rows].astype(float).round(SCORE_DECIMALS),
    }
    if expected := review.expected_precision:
        of_run["precision"] = expected.precision[rows]
    in_words = {
        "label": np.array(Label.all_words())[queue.pairs["label"].to_numpy()[rows]],
        "cautions": queue.cautions(rows),
    }
    if review.is_backtest:
        in_words["later"] = np.array(Outcome.all_words())[review.outcomes[rows] - min(Outcome)]
    named = {
        "gene": release.ids[pairs.genes],
        "symbol": release.symbols.array[pairs.genes],
        "term": ontology.ids[pairs.terms],
        "name": ontology.terms["name"].array[pairs.terms],
        "aspect": ontology.aspect[pairs.terms],
    }
    table = pd.DataFrame(named).join(pd.DataFrame(of_run | in_words, np.flatnonzero(is_suggested)))
    table[list(in_words)] = table[list(in_words)].astype(str).fillna("")
    table.insert(0, "rank", table.pop("rank"))
    table["doubt"] = review.ranking.doubts.in_words(pairs.genes, pairs.terms)
    return table.join(review.proposals(pairs.genes, pairs.terms))


def listed_table(review: Review, store: Store, listing: Listing) -> pd.DataFrame:
    """Every row of a list as it now stands, with its status."""
    listed = review.in_order(listing, store)
    return described_pairs(review, listed.pairs).assign(status=np.array(State.all_words())[listed.states])


def triage_sheet(review: Review, store: Store, listing: Listing) -> pd.DataFrame:
    """The top of a list, to decide in a spreadsheet. A row that is decided shows its decision, note and evidence."""
    pairs = review.in_order(listing, store).pairs.take(slice(SHEET_ROWS))
    table = described_pairs(review, pairs).drop(columns="chain_score")
    rows = table.to_dict("records")
    with store.reading() as ledger:
        precedents = review.clerk(store).precedents(ledger, pairs.genes.tolist())
    for gene, row in zip(pairs.genes.tolist(), rows, strict=True):
        row.update(dict.fromkeys(_DECIDED, ""), suggested=row["term"])
        row["proposed"] = proposal_cell(row["evidence"], row["with_from"])
        for entry in precedents.on(gene, row["term"])[-1:]:
            made = entry.decision
            row.update(decision=made.decision, reason=made.reason, note=made.note, curator=made.curator, at=entry.at)
            if made.decision in ANNOTATING:
                row.update({name: getattr(made, name) for name in _PROPOSED}, term=made.term, proposed="", basis="")
                row["suggested"] = made.suggested or made.term
    first = ["rank", "gene", "symbol", "term", "name", "decision", "reason", "note", *_PROPOSED, "doubt", "basis"]
    rest = [name for name in table if name not in first]
    return pd.DataFrame(rows, columns=[*first, *rest, "curator", "at", "suggested", "proposed"])
