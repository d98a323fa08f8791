"""How a back-test fared."""

import streamlit as st

from gofunc.data.releases import SPLIT_CAVEAT
from gofunc.evaluation.backtest import MAX_TOP, TOP, tally
from gofunc.figures.backtests import confirmed_by_rank
from gofunc.ui import controls, shell
from gofunc.workspace.review import Review


def headline(review: Review) -> str:
    ours, baseline = tally(review.counted)["total"], tally(review.baseline)["total"]
    return (
        f"**Back-test:** the newer release confirms **{ours['confirmed']} of the top {ours['judged']}** "
        f"({ours['by_experiment']} by experiment). Term frequency gets {baseline['confirmed']}."
    )


def show(review: Review) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="large"):
        top = st.slider("Predictions counted in each aspect", 10, MAX_TOP, TOP, 10)
        level = controls.level("review")
    ours, baseline = tally(review.counted, top, level), tally(review.baseline, top, level)
    title = review.ranking.settings.scorer.title
    for column, (aspect, outcomes) in zip(st.columns(len(review.counted)), review.counted.items(), strict=True):
        with column:
            shell.chart(
                confirmed_by_rank(outcomes[:top], review.baseline[aspect][:top], title, level, aspect),
                f"confirmed-{aspect}",
            )
            count = ours[aspect]
            st.markdown(
                f"**{count['confirmed']}** of {count['judged']} confirmed, {count['by_experiment']} by experiment. "
                f"Term frequency: {baseline[aspect]['confirmed']}."
            )
    counted = "Each gene's best term counts once" if review.ranking.settings.strict else "Every pair counts"
    st.caption(
        f"{counted}, for genes that both releases hold. A prediction that is not confirmed is not thereby wrong."
    )
    if review.loaded.inputs.split_at:
        st.warning(SPLIT_CAVEAT)
