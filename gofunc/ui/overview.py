"""What is loaded."""

from pathlib import Path

import pandas as pd
import streamlit as st

from gofunc.common.caching import once_per_object
from gofunc.common.report import Report, name_lines
from gofunc.data.annotations import Annotations
from gofunc.data.feature_kinds import INTERPRO, kind_named
from gofunc.evaluation.changes import table_one
from gofunc.ranking.cautions import outdated_ontology
from gofunc.ui import shell, state
from gofunc.workspace.inputs import RELEASE_ALONE, Inputs
from gofunc.workspace.loaded import LoadedInputs, load
from gofunc.workspace.organisms import species_name

COUNT = st.column_config.NumberColumn(format="localized")
EXAMPLES_SHOWN = 4
LINES_SHOWN = 20


def card(title: str, name: str, *facts: str) -> None:
    with st.container(border=True, gap="xsmall", height="stretch"):
        st.caption(title)
        st.markdown(f"**{shell.plain(name)}**")
        st.text("\n".join(fact for fact in facts if fact))


def ontology_card(title: str, source: LoadedInputs) -> None:
    ontology = source.ontology
    card(title, source.ontology_path.name, f"{len(ontology):,} terms", f"version {ontology.version}")


def _release_card(title: str, release: Annotations) -> None:
    curated = release.counts_as("curated").mean()
    about = [species_name(release.taxon), f"to {release.date}" if release.date else ""]
    sizes = f"{len(release.ids):,} genes, {len(release):,} rows, {curated:.0%} curated"
    card(title, release.name, sizes, ", ".join(fact for fact in about if fact))


def _cards(newest: LoadedInputs, for_backtests: LoadedInputs) -> None:
    inputs = newest.inputs
    if not inputs.can_backtest:
        first, second, _ = st.columns(3)
        with first:
            ontology_card("Ontology", newest)
        with second:
            _release_card("Release", newest.latest)
        return
    has_two_ontologies = for_backtests.ontology_path != newest.ontology_path
    columns = iter(st.columns(4 if has_two_ontologies else 3))
    with next(columns):
        ontology_card("Ontology for back-tests" if has_two_ontologies else "Ontology", for_backtests)
    with next(columns):
        _release_card("Older release (split)" if inputs.split_at else "Older release", for_backtests.pair[0])
    if has_two_ontologies:
        with next(columns):
            ontology_card("Ontology for Discover, Review and Export", newest)
    with next(columns):
        _release_card("Newer release", newest.latest)


def _overlap(old: Annotations, new: Annotations) -> None:
    both = len(old.ids.intersection(new.ids))
    st.markdown(
        f"**{both:,}** gene ids are in both releases: {both / len(old.ids):.1%} of the older and "
        f"{both / len(new.ids):.1%} of the newer. Only those are judged: a retired gene is no wrong prediction."
    )


def _releases(source: LoadedInputs) -> tuple[Annotations, Annotations | None]:
    return source.pair if source.inputs.can_backtest else (source.latest, None)


@once_per_object
def _curated_counts(source: LoadedInputs) -> pd.DataFrame:
    return table_one(*_releases(source), level="curated")


@once_per_object
def _all_counts(source: LoadedInputs) -> pd.DataFrame:
    return table_one(*_releases(source), level="any")


def _counts(source: LoadedInputs) -> None:
    st.subheader("Genes, terms and annotations", anchor=False)
    with_iea = st.toggle("Count electronic (IEA) rows too")
    with st.spinner(state.READING):
        table = _all_counts(source) if with_iea else _curated_counts(source)
    formats = dict.fromkeys(table, COUNT) | {"Growth": st.column_config.NumberColumn(format="percent")}
    st.dataframe(table, column_config=formats, placeholder="")
    st.caption("The first paper's Table 1: counts include ancestors, on the terms that at least 3 genes carry.")


def _for_backtests(inputs: Inputs) -> LoadedInputs:
    return load(inputs, backtest=inputs.can_backtest)


def summary(inputs: Inputs) -> None:
    with st.spinner(state.READING):
        newest = load(inputs)
        for_backtests = _for_backtests(inputs)
        caution = outdated_ontology(newest.latest)
        old, new = _releases(for_backtests)
    _cards(newest, for_backtests)
    if caution:
        shell.caution(caution)
    if new is not None:
        _overlap(old, new)
    _counts(for_backtests)


@once_per_object
def _coverage(source: LoadedInputs) -> pd.DataFrame:
    genes = source.older.ids
    rows = []
    for joined in source.joined:
        examples = ", ".join(joined.unjoined[:EXAMPLES_SHOWN])
        for name, table in joined.tables.items():
            covered = len(genes.intersection(table["protein"].unique()))
            rows.append((kind_named(name).title, joined.file.report.file, covered, len(joined.unjoined), examples))
    cited = source.dataset(RELEASE_ALONE, backtest=source.inputs.can_backtest).cited_domains
    if cited.covered:
        rows.append((INTERPRO.title, "cited by the release's IEA rows", cited.covered, 0, ""))
    table = pd.DataFrame(rows, columns=["Set", "From", "Genes covered", "Not in the release", "For example"])
    table.insert(3, "Coverage", table["Genes covered"] / len(genes))
    return table


def features(inputs: Inputs) -> None:
    source = _for_backtests(inputs)
    with st.spinner(state.READING):
        table = _coverage(source)
    if len(table):
        st.subheader("Feature sets", anchor=False)
        share = st.column_config.ProgressColumn(format="percent", min_value=0, max_value=1, color="blue")
        st.dataframe(table, hide_index=True, column_config={"Coverage": share, "Genes covered": COUNT})
    for hint in dict.fromkeys(filter(None, [*(file.hint for file in source.features), *source.searches.notes])):
        st.info(shell.plain(hint))
    if source.searches.wanted:
        names = ", ".join(path.name for path in source.inputs.other_sequences)
        st.text("A run also finds BLAST hits with DIAMOND" + (f", and links genes through {names}." if names else "."))
    for other in source.other_species:
        st.text(f"Other species: {species_name(other.taxon)}, {len(other.ids):,} genes, from {other.name}")


def _report(report: Report, ontology: Path | None = None) -> None:
    headline = report.headline() if ontology is None else f"{report.headline()}, with {ontology.name}"
    with st.expander(shell.plain(headline)):
        if not report.findings:
            st.text("Every row was used as it stands.")
            return
        rows = [
            (found.outcome.capitalize(), found.cause, found.count, name_lines(found.lines, found.count, LINES_SHOWN))
            for found in report.findings
        ]
        st.dataframe(pd.DataFrame(rows, columns=["Outcome", "Cause", "Rows", "Where"]), hide_index=True)


def reports(inputs: Inputs) -> None:
    """A file that reads differently with the two ontologies is listed with each."""
    st.subheader("What was read", anchor=False)
    newest = load(inputs)
    for_backtests = _for_backtests(inputs)
    with st.spinner(state.READING):
        both = list(zip(for_backtests.reports(), newest.reports(), strict=True))
    for on_older, on_newest in both:
        if on_older == on_newest:
            _report(on_newest)
        else:
            _report(on_older, for_backtests.ontology_path)
            _report(on_newest, newest.ontology_path)
