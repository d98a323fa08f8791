"""The review queue's filters. Each lives in the URL."""

from dataclasses import replace
from typing import Any

import streamlit as st

from gofunc.curation.queue import ORDERS, STATES, Filters
from gofunc.data.ontology import ASPECTS
from gofunc.formats.columns import gene_list
from gofunc.ranking.chains import LABELS
from gofunc.ui import controls, shell
from gofunc.workspace import running
from gofunc.workspace.project import Project
from gofunc.workspace.review import Review

IN_URL: dict[str, Any] = {"bind": "query-params"}
EVERY = "All"


def _more(review: Review) -> dict[str, Any]:
    go = review.loaded.ontology
    labels = st.multiselect("Label", LABELS, key="label", **IN_URL)
    most = st.number_input("Specific terms: at most this many genes have them", 0, value=None, key="most", **IN_URL)
    branch = st.text_input("GO branch", placeholder="An id or a term's full name", key="branch", **IN_URL).strip()
    branches = go.named(branch) if branch else []
    if branch and not branches:
        st.warning(shell.plain(f"No term is called {branch}, so this filter is off."))
    slim = st.selectbox(
        "GO slim", [name for name in go.subsets if name.startswith("goslim")], None, key="slim", **IN_URL
    )
    genes = gene_list(st.text_area("Genes", placeholder="Paste ids or symbols", key="genes", **IN_URL))
    if genes and (unknown := review.queue.find_genes(genes)[1]):
        st.warning(shell.plain(f"{len(unknown):,} not in the release: {', '.join(unknown[:10])}"))
    fold = st.toggle("One row for each chain of terms", True, key="fold", **IN_URL)
    return {"labels": labels, "most_carriers": most, "branches": branches, "slim": slim, "genes": genes, "fold": fold}


def _widen(project: Project, review: Review) -> None:
    settings = review.ranking.settings
    st.caption("These change what the model is asked, so each starts a run. Decisions carry over.")
    share = controls.max_share(settings.max_share)
    upgrade = st.checkbox("Electronic annotations that other evidence supports, to upgrade", settings.upgrade)
    if st.button("Run with these", disabled=not settings.strict):
        widened = replace(settings, max_share=share, upgrade=upgrade)
        running.start(project, replace(review.job, settings=widened))
        shell.go_to("Predict")


def filter_bar(project: Project, review: Review) -> Filters:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        text = st.text_input("Search", placeholder="A gene or a term", key="search", **IN_URL)
        names = {EVERY: EVERY} | ASPECTS
        aspect = st.selectbox("Aspect", list(names), format_func=names.__getitem__, key="aspect", width=185, **IN_URL)
        state = st.selectbox("Decision", [*STATES, EVERY], key="decision", width=140, **IN_URL)
        order = st.selectbox("Work by", ORDERS, key="by", width=110, **IN_URL)
        active = sum(name in st.query_params for name in ("label", "most", "branch", "slim", "genes", "fold"))
        with st.popover(
            f"More filters{f' ({active})' * bool(active)}", icon=":material/filter_list:", key="more-filters"
        ):
            more = _more(review)
        with st.popover("Widen", icon=":material/open_in_full:"):
            _widen(project, review)
    return Filters(
        text=text, aspects=[aspect] * (aspect != EVERY), states=[state] * (state != EVERY), order=order, **more
    )
