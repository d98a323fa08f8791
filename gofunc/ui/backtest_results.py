"""How a back-test fared."""

import streamlit as st

from gofunc.data.releases import SPLIT_CAVEAT
from gofunc.evaluation.backtest import MAX_TOP, TOP, tally
from gofunc.evaluation.trust import NOT_WRONG
from gofunc.figures.backtests import confirmed_by_rank
from gofunc.ui import controls, shell
from gofunc.workspace.review import Review


def headline(review: Review) -> str:
    """Sum a back-test up.

    Parameters
    ----------
    review
        A run that is a back-test.

    Returns
    -------
    str
        It sets its confirmed predictions beside term frequency's.
    """
    ours = tally(review.counted)["total"]
    baseline = tally(review.baseline)["total"]
    return (
        f"Back-test: the newer release confirms {ours['confirmed']} of the top {ours['judged']} "
        f"({ours['by_experiment']} by experiment). Term frequency gets {baseline['confirmed']}."
    )


def show(review: Review) -> None:
    """Draw each aspect's confirmed predictions, to a depth and an evidence level that the curator chooses.

    Parameters
    ----------
    review
        A run that is a back-test.
    """
    settings = review.ranking.settings
    st.subheader(headline(review), anchor=False)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="large"):
        top = st.slider("Predictions counted in each aspect", min_value=10, max_value=MAX_TOP, value=TOP, step=10)
        level = controls.level("review")
    our_counts = tally(review.counted, top, level)
    baseline_counts = tally(review.baseline, top, level)

    for aspect, column in zip(review.counted, st.columns(len(review.counted)), strict=True):
        our_outcomes = review.counted[aspect][:top]
        baseline_outcomes = review.baseline[aspect][:top]
        figure = confirmed_by_rank(our_outcomes, baseline_outcomes, review.job.ranked_by, level, aspect)
        ours = our_counts[aspect]
        baseline = baseline_counts[aspect]
        with column:
            shell.chart(figure, f"confirmed-{aspect}")
            st.markdown(
                f"**{ours['confirmed']}** of {ours['judged']} confirmed, {ours['by_experiment']} by experiment. "
                f"Term frequency: {baseline['confirmed']}."
            )

    what_counts = "Each gene's best term counts once" if settings.strict else "Every pair counts"
    st.caption(f"{what_counts}, for genes that both releases hold. {NOT_WRONG}")
    if settings.upgrade:
        st.caption("These pairs began as electronic annotations, so only curated evidence confirms one.")
    if review.loaded.inputs.split_at:
        st.warning(SPLIT_CAVEAT)
