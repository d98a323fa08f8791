"""What Review says about how far a run can be trusted."""

import streamlit as st

from gofunc.evaluation.backtest import tally
from gofunc.evaluation.trust import NOT_WRONG
from gofunc.ranking.origin import MAY_HAVE_SEEN_THE_ANSWERS
from gofunc.ui import backtest_results, shell
from gofunc.workspace.backtests import Trust
from gofunc.workspace.review import Review

_SAME_TABLE = "The back-test judged this same table, and what it confirmed has left the queue, so expect less here."
_NEXT_YEARS = "The next years may confirm fewer."
_SPLIT = "The back-test split one release by date, which is rougher than a real pair."


def status(review: Review, trust: Trust) -> str:
    """What stands under the list: where its shares come from, or why it has none."""
    if review.annotated:
        return review.annotated.measured_by
    if trust.tested is None or trust.shares is None:
        return trust.why_none and f"No track record. {trust.why_none}"
    if review.is_backtest:
        return f"{backtest_results.headline(review)} {NOT_WRONG}"
    total = tally(trust.tested.counted)["total"]
    result = f"The back-test confirmed {total['confirmed']} of its top {total['judged']} {trust.shares.record.span}."
    outlook = _SAME_TABLE if review.job.scores else _SPLIT if trust.tested.job.inputs.split_at else _NEXT_YEARS
    return f"{result} {outlook} {NOT_WRONG}"


def table_notes(review: Review, trust: Trust) -> None:
    """For another tool's table: what became of its rows, and why its back-test may mislead."""
    if review.job.scores is None:
        return
    if trust.tested:
        shell.caution(MAY_HAVE_SEEN_THE_ANSWERS)
    st.text(review.ranking.origin.report)
