"""The ways into a run's suggestions: the queue, a gene, a paper and a grid. Each draws its controls in a row."""

import numpy as np
import streamlit as st

from gofunc.common.errors import InputError
from gofunc.curation.filters import Filters, of_unknown_function
from gofunc.curation.grid import MOST_GENES, Grid
from gofunc.curation.lookup import genes_named, genes_of_paper
from gofunc.curation.stated import of_genes, of_paper
from gofunc.formats.columns import gene_list, standard_reference
from gofunc.formats.sheets import tsv, xlsx
from gofunc.ranking.prediction import NOTHING_FOUND
from gofunc.ui import shell
from gofunc.ui.desk.cards import annotation_lines
from gofunc.ui.desk.view import View
from gofunc.ui.filters import IN_BAR, filter_bar, unknown_genes, way_on
from gofunc.workspace.project import Project
from gofunc.workspace.review import Review
from gofunc.workspace.review_tables import SHEET_ROWS, listed_table, triage_sheet
from gofunc.workspace.runs import Run

PROMPTS = {
    "Gene": "Name a gene to see all its annotations and suggestions.",
    "Paper": "Give a PMID to see the genes that were annotated from that paper, and what they may lack.",
    "Grid": "Name a pathway or a complex, or paste a list of genes, to see them side by side and fill the gaps.",
}
MOST_ANNOTATIONS = 500
"""Of a paper. Only a high-throughput study has more, and nobody reads those one by one."""


def queue(project: Project, review: Review, earlier: Run | None) -> View:
    filters = filter_bar(project, review, earlier)
    unmatched = "No suggestion matches. Clear a filter, look at other decisions or another queue, or widen the run."
    about = ""
    if filters.unknown_function:
        count = of_unknown_function(review.queue.release).sum()
        about = f"These are for the {shell.counted(count, 'gene')} that the release gives no biological process."
    elif filters.doubtful:
        about = "The files themselves argue against these, so they are kept out of the main queue."
    return View(filters=filters, empty_words=unmatched if len(review.ranking) else NOTHING_FOUND, about=about)


def gene(review: Review) -> View | None:
    release = review.queue.release
    name = st.text_input("Gene", placeholder="A gene's symbol or id", key="gene", width=320, **IN_BAR).strip()
    if not name:
        return None
    genes = np.flatnonzero(genes_named(release, review.queue.links, [name]).mask)
    if not len(genes):
        raise InputError(f"No gene in {release.name} has the id, symbol or synonym '{name}'.")
    symbols = ", ".join(release.symbols.iloc[genes].unique())
    names = "; ".join(filter(None, release.genes["name"].iloc[genes].unique()))
    entries = f"{len(genes)} entries in the release" if len(genes) > 1 else release.ids[genes[0]]
    st.text(" · ".join(filter(None, [symbols, names, entries])), width="stretch")
    stated = of_genes(release, genes).drop(columns="symbol")
    return View(
        filters=Filters(genes=tuple(release.ids[genes]), doubtful=None, tail=True),
        empty_words=f"This run suggests nothing for {symbols}.",
        annotations={"title": f"Annotations of {symbols} ({len(stated):,})", "lines": annotation_lines(stated)},
    )


def paper(review: Review) -> View | None:
    release = review.queue.release
    typed = st.text_input("Paper", placeholder="A PMID", key="paper", width=320, **IN_BAR)
    reference = standard_reference(typed)
    if not reference:
        return None
    genes = genes_of_paper(release, reference)
    if not len(genes):
        raise InputError(f"No annotation in {release.name} cites {reference}.")
    stated = of_paper(release, reference)
    ids = tuple(release.ids[genes])
    st.text(f"Annotated from it: {shell.counted(len(genes), 'gene')}. Its own terms come first.", width="stretch")
    if len(genes) <= MOST_GENES:
        way_on("As a grid", view="Grid", under="", members=" ".join(ids))
    shown = f"the first {MOST_ANNOTATIONS} of " if len(stated) > MOST_ANNOTATIONS else ""
    title = f"Annotated from {reference} ({shown}{len(stated):,})"
    return View(
        filters=Filters(genes=ids, first_terms=tuple(stated["term"][~stated["negated"]].unique()), doubtful=None),
        empty_words=f"This run suggests nothing for the genes of {reference}.",
        annotations={"title": title, "lines": annotation_lines(stated[:MOST_ANNOTATIONS])},
    )


def grid(review: Review) -> View | None:
    release = review.queue.release
    ontology = release.ontology
    about = "A pathway or complex: its GO id or full name"
    under = st.text_input("Pathway or complex", placeholder=about, key="under", **IN_BAR).strip()
    members = gene_list(st.text_input("Gene list", placeholder="Or paste genes", key="members", **IN_BAR))
    if not under and not members:
        return None
    terms = ontology.named(under) if under else []
    if under and not terms:
        similar = sorted(ontology.terms["name"][ontology.search(under)], key=len)[:5]
        raise InputError(f"No term is called '{under}'." + (f" Perhaps: {'; '.join(similar)}." if similar else ""))
    found = genes_named(release, review.queue.links, members)
    unknown_genes(found.unknown)
    if members and not found.mask.any():
        return None
    shown = Grid.of(review.queue, np.flatnonzero(found.mask), ontology.position(terms[0]) if terms else None)
    if not len(shown.genes) or not len(shown.terms):
        raise InputError(f"{release.name} has nothing to show for these, and the run suggests nothing.")
    filters = Filters(
        genes=tuple(release.ids[shown.genes]), terms=tuple(ontology.ids[shown.terms]), fold=False, doubtful=None
    )
    return View(filters=filters, empty_words="Nothing is suggested here. Click a cell to decide it.", grid=shown)


def downloads(project: Project, review: Review, view: View) -> None:
    """The files are made at the click, from the decisions as they then stand."""
    listed = review, project.decisions, review.listing(view.filters)
    with st.popover("Download"):
        shell.download("All rows", lambda: tsv(listed_table(*listed)), "predictions.tsv")
        shell.download("Triage sheet", lambda: xlsx(triage_sheet(*listed)), "triage.xlsx")
        st.caption(f"The sheet has the first {SHEET_ROWS:,} rows of this list. Fill it in, and import it on Export.")


def small_print(review: Review) -> str:
    """What the run held back, and which of GO's rules cannot be checked."""
    if review.annotated:
        return " ".join(f"{sentence}." for sentence in review.vetting.not_checked)
    held = ", ".join(f"{kind} ({count:,})" for kind, count in review.ranking.held_back.items() if count) or "none"
    is_strict = review.ranking.settings.strict
    blocked = f"Held back from each aspect's top 1,000: {held}" if is_strict else "Blocked kinds are marked ⚠"
    return " ".join(f"{sentence}." for sentence in [blocked, *review.vetting.not_checked])
