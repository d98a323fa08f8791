"""All that a curator sees about one suggestion."""

from typing import Any

import pandas as pd
import streamlit as st

from gofunc.common.arrays import Array, row_of
from gofunc.curation.links import links_for, papers_link
from gofunc.curation.queue import RETIRED, STATES
from gofunc.data.ontology import ASPECTS
from gofunc.evaluation.backtest import MAX_TOP, Outcome, counts_near
from gofunc.figures.ancestry import ancestry
from gofunc.ui import shell
from gofunc.ui.shell import plain
from gofunc.workspace.organisms import organism_name
from gofunc.workspace.review import Review


def headline(review: Review, row: int, states: Array, earlier: list[dict[str, Any]]) -> None:
    release = review.ranking.annotations
    one = review.table(review.queue.pairs.index[[row]].to_numpy(), states).iloc[0]
    gene = release.genes.loc[one["gene"]]
    with st.container(key="suggestion", gap="xsmall"):
        st.subheader(f"{plain(one['symbol'])} → {plain(one['name'])}", anchor=False)
        st.text(" · ".join(filter(None, [one["gene"], gene["name"], one["term"], ASPECTS[one["aspect"]]])))
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        st.badge(one["label"], color="blue")
        if review.is_backtest:
            confirmed = review.outcome(row) >= Outcome.ELECTRONIC
            st.badge(
                f"Confirmed later: {one['later'][2:].lower()}" if confirmed else f"{one['later']} in the newer release",
                color="green" if confirmed else "gray",
            )
        for caution in filter(None, one["cautions"].split("; ")):
            st.badge(caution, color="orange", icon=":material/warning:")
        addresses = links_for(gene["db"], one["gene"], one["symbol"], one["term"], one["name"])
        st.markdown(" · ".join(f"[{name}]({address})" for name, address in addresses.items()), width="content")
    if states[row] == RETIRED:
        st.info("Retired by a decision on a broader or narrower term for this gene.")
    for old in earlier[-1:]:
        swapped = old["position"] != review.queue.term[row]
        what = f"Accepted as {review.vetting.label(old['term'])}" if swapped else STATES[states[row]]
        details = ", ".join(filter(None, (old[name] for name in ("reason", "evidence", "reference", "note"))))
        st.info(plain(f"{what} by {old['curator']} on {old['at'][:10]}. {details}"))


def _track_record(review: Review, tested: Review | None, row: int) -> str:
    aspect, rank = review.ranking.pairs["aspect"].iloc[row], review.counted_rank(row)
    if tested is None or aspect not in tested.counted:
        return "The score only ranks. Run a back-test with these settings to measure how often such rows are confirmed."
    if rank >= min(MAX_TOP, len(tested.counted[aspect])):
        return "This is below the ranks that the back-test measured."
    near = counts_near(tested.counted[aspect], rank)
    return (
        f"In the back-test, {near['confirmed']} of the {near['judged']} suggestions around this rank in this aspect "
        "were later confirmed."
    )


def reasons(review: Review, tested: Review | None, row: int) -> None:
    """`tested` is a back-test with the same settings, if there is one."""
    st.caption(plain(review.loaded.ontology.terms["definition"].iloc[review.queue.term[row]]))
    drivers = review.drivers(row)
    st.markdown((f"**Driven by** {drivers}. " if drivers else "") + _track_record(review, tested, row))


def _table(table: pd.DataFrame, empty: str, **config: Any) -> None:
    if len(table):
        st.dataframe(
            table,
            hide_index=True,
            row_height=30,
            height=min(len(table), 9) * 30 + 38,
            column_config=config,
            placeholder="",
        )
    else:
        st.caption(empty)


def support(review: Review, row: int) -> None:
    gene, term = review.queue.gene[row], int(review.queue.term[row])
    with st.spinner("Gathering the evidence…"):
        found = review.evidence.support(review.ranking.annotations.ids[gene], term)
    genes, alike = found.witnesses, found.companions
    st.markdown("**Related genes that have this term**")
    columns = {
        "Gene": genes["symbol"],
        "Species": genes["taxon"].map(organism_name),
        "Related by": genes["link"],
        "Evidence": genes["evidence"],
        "Papers": genes["references"].map(papers_link),
        "Annotated to": genes["term"],
        "References": genes["references"],
        "Gene id": genes["gene"],
    }
    config = {
        "Papers": st.column_config.LinkColumn(display_text="PubMed"),
        "Related by": st.column_config.TextColumn(width=230),
        **dict.fromkeys(["Gene", "Species", "Evidence"], st.column_config.TextColumn(width=80)),
    }
    _table(pd.DataFrame(columns), "No closely related gene has it.", **config)
    if len(genes):
        st.caption(plain(found.papers_in_words))
    st.markdown("**What this gene has that goes with the term**")
    share = alike["with_term"].astype(str) + " of " + alike["of_genes"].astype(str)
    what = (alike["name"] + " (" + alike["id"] + ")").where(alike["name"] != "", alike["id"]) if len(alike) else []
    columns = {"Kind": alike["kind"], "What": what, "Others with it that have the term": share}
    _table(pd.DataFrame(columns), "Nothing stands out.", What=st.column_config.TextColumn(width=340))


def known_terms(review: Review, row: int) -> None:
    st.markdown("**The gene's known terms**")
    known = review.evidence.known_terms(review.queue.gene[row])
    known["name"] = known["name"].mask(known["negated"], "NOT " + known["name"].astype(str))
    known = known[["name", "evidence", "aspect", "term", "references"]]
    known = known.rename(columns=str.capitalize).rename(columns={"Name": "Term", "Term": "GO id"})
    _table(known, "It has none yet.", Term=st.column_config.TextColumn(width=260))


def graph(review: Review, row: int) -> None:
    release, gene = review.ranking.annotations, review.queue.gene[row]
    st.markdown("**Where the term sits in GO**")
    known = set(row_of(release.unfolded, gene).tolist())
    shell.chart(
        ancestry(release.ontology, int(review.queue.term[row]), known, review.confirmed_terms(gene)), "ancestry"
    )
