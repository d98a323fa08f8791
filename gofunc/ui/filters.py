"""The review queue's filters. Each lives in the URL."""

from dataclasses import replace
from typing import Any

import streamlit as st

from gofunc.curation.filters import Filters, Order
from gofunc.curation.lookup import genes_named
from gofunc.curation.queue import FEWEST_BEFORE_TAIL, TAIL_SCORE
from gofunc.curation.states import State
from gofunc.data.ontology import ASPECTS
from gofunc.formats.columns import gene_list
from gofunc.ranking.chains import LABELS
from gofunc.ui import controls, shell, state
from gofunc.workspace import backtests, running
from gofunc.workspace.project import Project
from gofunc.workspace.review import Review
from gofunc.workspace.runs import Run

IN_URL: dict[str, Any] = {"bind": "query-params"}
IN_BAR: dict[str, Any] = IN_URL | {"label_visibility": "collapsed"}
MAIN_QUEUE = "Main queue"
UNKNOWN_FUNCTION = "Genes of unknown function"
DOUBTFUL = "Doubtful"
NEW = "New since the last run"
_ASPECTS = {"All aspects": (), **{name: (aspect,) for aspect, name in ASPECTS.items()}}
_STATES = {**{state.words: state for state in State if state != State.SWAPPED}, "All": None}
_UNDER_MORE = ("by", "label", "most", "branch", "slim", "genes", "fold")


def way_on(label: str, **controls: str) -> None:
    """A button that sets some of the Review page's controls, which are named by their keys."""
    st.button(
        label, icon=":material/arrow_forward:", type="tertiary", on_click=st.session_state.update, args=[controls]
    )


def unknown_genes(names: list[str]) -> None:
    """Say which of some names match no gene."""
    if names:
        shell.caution(f"{len(names):,} not in the release: {', '.join(names[: shell.MOST_LISTED])}")


def _more(review: Review) -> Filters:
    release = review.queue.release
    ontology = release.ontology
    order = st.selectbox("Work by", [order.value for order in Order], key="by", **IN_URL)
    labels = st.multiselect("How it stands to what the gene has", LABELS, key="label", **IN_URL)
    most = st.number_input("Specific terms: at most this many genes have them", 0, value=None, key="most", **IN_URL)
    branch = st.text_input("GO branch", placeholder="An id or a term's full name", key="branch", **IN_URL).strip()
    branches = ontology.named(branch) if branch else []
    if branch and not branches:
        shell.caution(f"No term is called {branch}, so this filter is off.")
    slims = [name for name in ontology.subsets if name.startswith("goslim")]
    slim = st.selectbox("GO slim", slims, None, key="slim", **IN_URL)
    genes = gene_list(st.text_area("Genes", placeholder="Paste ids or symbols", key="genes", **IN_URL))
    if genes:
        unknown_genes(genes_named(release, review.queue.links, genes).unknown)
    fold = st.toggle("One row for each chain of terms", True, key="fold", **IN_URL)
    return Filters(
        order=Order(order),
        labels=tuple(labels),
        most_carriers=most,
        branches=tuple(branches),
        slim=slim,
        genes=tuple(genes),
        fold=fold,
    )


def _widen(project: Project, review: Review) -> None:
    settings = review.ranking.settings
    st.caption("These change what the model is asked, so each starts a run. Decisions carry over.")
    share = controls.max_share(settings.max_share)
    upgrade = st.checkbox("Electronic annotations that other evidence supports, to upgrade", settings.upgrade)
    if st.button("Run with these", disabled=not settings.strict):
        widened = replace(settings, max_share=share, upgrade=upgrade)
        start = running.start if review.is_backtest else backtests.start_tested
        start(project, replace(review.job, settings=widened))
        shell.go_to("Predict")


def filter_bar(project: Project, review: Review, earlier: Run | None) -> Filters:
    """Draw the filters, side by side in the open container. `earlier` is the run that "new" is measured against."""
    text = st.text_input("Search", placeholder="Search genes and terms", key="search", **IN_BAR)
    queues = [MAIN_QUEUE, UNKNOWN_FUNCTION, DOUBTFUL, *([NEW] if earlier else [])]
    queue = st.selectbox("Queue", queues, key="queue", width=225, **IN_BAR)
    aspect = st.selectbox("Aspect", list(_ASPECTS), key="aspect", width=180, **IN_BAR)
    decision = st.selectbox("Decision", list(_STATES), key="decision", width=130, **IN_BAR)
    about_tail = f"Also list the weak suggestions, which score under {TAIL_SCORE * review.queue.ceiling:g}."
    about_tail += f" The first {FEWEST_BEFORE_TAIL} rows of any list are always shown."
    tail = st.toggle("Tail", key="tail", help=about_tail, **IN_URL)
    about_learning = "Let each decision re-rank the undecided rows. The row in hand and the next few stay in place."
    about_learning += " Working by gene or by term keeps the run's order."
    learn = st.toggle("Learn", True, key="learn", help=about_learning, **IN_URL)
    active = sum(name in st.query_params for name in _UNDER_MORE)
    with st.popover(f"More filters ({active})" if active else "More filters", key="more-filters"):
        filters = _more(review)
    if review.annotated is None:
        with st.popover("Widen", help="Run again, to be offered broader terms or electronic annotations."):
            _widen(project, review)
    return replace(
        filters,
        text=text,
        aspects=_ASPECTS[aspect],
        state=_STATES[decision],
        tail=tail,
        learn=learn,
        doubtful=queue == DOUBTFUL,
        unknown_function=queue == UNKNOWN_FUNCTION,
        new_since=state.offered_by(earlier) if earlier and queue == NEW else None,
    )
