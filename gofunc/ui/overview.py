"""What is loaded, and what changed between the releases."""

import pandas as pd
import streamlit as st

from gofunc.common.report import name_lines
from gofunc.data.annotations import Annotations
from gofunc.data.features import FEATURE_SETS
from gofunc.data.ontology import ASPECTS
from gofunc.evaluation import changes as comparing
from gofunc.figures.backtests import changes_by
from gofunc.formats.sheets import tsv
from gofunc.ui import shell, state
from gofunc.workspace.inputs import Loaded
from gofunc.workspace.organisms import organism_name

COUNT = st.column_config.NumberColumn(format="localized")
SHOWN = 1000


def _releases(source: Loaded) -> tuple[Annotations, Annotations | None]:
    return state.derived(source, "pair", lambda: source.pair if source.inputs.can_backtest else (source.latest, None))


def _card(title: str, name: str, facts: str) -> None:
    with st.container(border=True, gap="xsmall", height="stretch"):
        st.caption(title)
        st.markdown(f"**{shell.plain(name)}**")
        st.text(facts)


def _release_card(title: str, release: Annotations) -> None:
    about = ", ".join(filter(None, [organism_name(release.taxon), f"to {release.date}" if release.date else ""]))
    curated = release.counts_as("curated").mean()
    _card(
        title,
        release.name,
        f"{len(release.ids):,} genes, {len(release):,} rows, {curated:.0%} curated\n{about}".strip(),
    )


def summary(source: Loaded) -> None:
    (old, new), go = _releases(source), source.ontology
    first, second, third = st.columns(3)
    with first:
        _card(
            "Ontology",
            source.inputs.ontology.name if source.inputs.ontology else "",
            f"{len(go):,} terms\nversion {go.version}",
        )
    with second:
        _release_card("Release" if new is None else f"Older release{' (split)' * bool(source.inputs.split_at)}", old)
    if new is not None:
        with third:
            _release_card("Newer release", new)
        both = len(old.ids.intersection(new.ids))
        st.markdown(
            f"**{both:,}** gene ids are in both releases: {both / len(old.ids):.0%} of the older and "
            f"{both / len(new.ids):.0%} of the newer. Only those are judged: a retired gene is no wrong prediction."
        )
    st.subheader("Genes, terms and annotations", anchor=False)
    level = "any" if st.toggle("Count electronic (IEA) rows too") else "curated"
    table = state.derived(source, ("table one", level), lambda: comparing.table_one(old, new, level=level))  # type: ignore[arg-type]
    formats = dict.fromkeys(table, COUNT) | {"Growth": st.column_config.NumberColumn(format="percent")}
    st.dataframe(table, column_config=formats, placeholder="")
    st.caption("The first paper's Table 1: counts include ancestors, on the terms that at least 3 genes carry.")


def features(source: Loaded) -> None:
    def coverage() -> pd.DataFrame:
        release = source.releases["older"]
        sets = [
            (f.file.report.file, name, t["protein"], f.unjoined) for f in source.joined for name, t in f.tables.items()
        ]
        cited = source.dataset(
            backtest=source.inputs.can_backtest, feature_sets=(), earlier=False, species=False
        ).cited_domains
        rows = [
            (
                FEATURE_SETS.get(name, "Orthologs"),
                file,
                len(release.ids.intersection(ids.unique())),
                len(left),
                ", ".join(left[:4]),
            )
            for file, name, ids, left in sets
        ] + [("InterPro domains", "cited by the release's IEA rows", cited.covered, 0, "")] * bool(cited.covered)
        table = pd.DataFrame(rows, columns=["Set", "From", "Genes covered", "Not in the release", "For example"])
        table.insert(3, "Coverage", table["Genes covered"] / len(release.ids))
        return table

    if len(table := state.derived(source, "coverage", coverage)):
        st.subheader("Feature sets", anchor=False)
        share = st.column_config.ProgressColumn(format="percent", min_value=0, max_value=1, color="blue")
        st.dataframe(table, hide_index=True, column_config={"Coverage": share, "Genes covered": COUNT})
    for hint in {file.hint for file in source.features} - {""}:
        st.info(hint)
    for other in source.other_species:
        st.text(f"Other species: {organism_name(other.taxon)}, {len(other.ids):,} genes, from {other.name}")


def reports(source: Loaded) -> None:
    st.subheader("What was read", anchor=False)
    for report in source.reports():
        with st.expander(shell.plain(report.headline())):
            rows = [
                (f.outcome.capitalize(), f.cause, f.count, name_lines(f.lines, f.count, 20)) for f in report.findings
            ]
            if rows:
                st.dataframe(pd.DataFrame(rows, columns=["Outcome", "Cause", "Rows", "Where"]), hide_index=True)
            else:
                st.text("Every row was used as it stands.")


def what_changed(source: Loaded) -> None:
    old, new = _releases(source)
    if new is None:
        st.info("Load a second release, or split this one at a date, to see what changed.")
        return
    found = state.derived(source, "changes", lambda: comparing.changes(old, new))
    if found.empty:
        st.info("Nothing changed for the genes that both releases hold.")
        return
    counts = found["change"].value_counts()
    for column, (kind, meaning) in zip(st.columns(4), comparing.KINDS.items(), strict=True):
        column.metric(kind, f"{counts.get(kind, 0):,}", help=f"{kind}: {meaning}.", border=True)
    for sentence in state.derived(source, "swings", lambda: comparing.swings(found)):
        st.warning(shell.plain(sentence), icon=":material/moving:")
    views = ("aspect", "aspect", ASPECTS), ("evidence", "evidence code", None), ("source", "source", None)
    figures = state.derived(source, "change figures", lambda: [changes_by(found, *view) for view in views])
    for column, view, figure in zip(st.columns(3), views, figures, strict=True):
        with column:
            shell.chart(figure, f"changes-by-{view[0]}")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        text = st.text_input("Search the changes", placeholder="Gene, term, evidence code or source")
        kinds = st.pills("Kind of change", list(comparing.KINDS), selection_mode="multi")
        rows = found[found["change"].isin(kinds)] if kinds else found
        rows = comparing.matching(rows, text, ["gene", "symbol", "term", "name", "evidence", "source"])
        shell.download("Download", lambda: tsv(rows), "changes.tsv")
    st.dataframe(rows.head(SHOWN).drop(columns="group").rename(columns=str.capitalize), hide_index=True)
    st.caption(
        f"{min(len(rows), SHOWN):,} of {len(rows):,} changes, on the genes in both releases, after adding ancestors."
    )
