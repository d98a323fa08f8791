"""Bringing back a sheet that was triaged in a spreadsheet."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from gofunc.common.errors import InputError
from gofunc.common.report import Report
from gofunc.curation.decisions import decide
from gofunc.curation.standing import Standing, superseding
from gofunc.curation.store import UNDECIDED, Decision, Store
from gofunc.curation.vetting import Vetting
from gofunc.data.annotations import Annotations
from gofunc.data.links import Links, match_proteins, no_pairs
from gofunc.formats.taxa import TaxonRules

_ORIGIN = "sheet "
"""What a decision from a sheet has in place of a run, before the digest of the sheet's rows."""
_DETAILS = ["reason", "note", "suggested", "evidence", "reference", "with_from"]
Columns = Mapping[str, Any]


@dataclass(frozen=True)
class SheetImport:
    """What a sheet would change. Nothing is written until `save`."""

    decisions: list[Decision]
    changed: int
    """How many of the sheet's rows change something."""
    seen: int
    """The revision of the store that this was worked out from."""
    report: Report

    def save(self, store: Store) -> None:
        """All of the decisions, or none."""
        store.record(self.decisions, seen=self.seen)


def _usable_rows(rows: pd.DataFrame, report: Report, release: Annotations, links: Links) -> tuple[pd.DataFrame, Report]:
    """The rows that decide something, each once, with the positions of their gene and term."""
    ids = pd.Index(rows["gene"], dtype=str).unique()
    genes = match_proteins(ids, release, links, no_pairs())[ids.get_indexer(pd.Index(rows["gene"]))]
    rows = rows.assign(gene=genes, term=release.ontology.positions(rows["term"]))
    causes = {
        "no decision": rows["decision"] == "",
        f"gene not in {release.name}": rows["gene"] < 0,
        "term obsolete or not in this ontology": rows["term"] < 0,
        "repeats an earlier row": rows.drop(columns="line").duplicated(),
    }
    for cause, applies in causes.items():
        is_skipped = applies[rows.index]
        report = report.adding("skipped", cause, rows["line"][is_skipped].to_numpy())
        rows = rows[~is_skipped]
    twice = rows[rows.duplicated(["gene", "term"], keep=False)].sort_values(["gene", "term", "line"])
    if len(twice):
        first, second = twice["line"].iloc[:2]
        raise InputError(f"{report.file}: lines {first} and {second} decide one gene and term differently. Keep one.")
    return rows, report


def _agrees(entry: Columns | None, new: Decision, given: Iterable[str]) -> bool:
    return entry is not None and all(entry[name].strip() == getattr(new, name) for name in ("decision", *given))


def _said_by_sheets(history: pd.DataFrame, origin: str) -> dict[tuple[str, str], Columns]:
    """What this sheet, or else the latest one, said of each pair before. That is no news, so it reverts nothing."""
    from_sheets = history[history["run"].str.startswith(_ORIGIN) & (history["decision"] != UNDECIDED)]
    this_sheet_last = pd.concat([from_sheets, from_sheets[from_sheets["run"] == origin]])
    return {(entry["gene"], entry["term"]): entry for entry in this_sheet_last.to_dict("records")}


def _filled_in(new: Decision, old: Columns | None, given: Columns) -> Decision:
    """What the sheet has no column for is kept: the note, and all else too if the decision is the same."""
    if old is None:
        return new
    names = _DETAILS if old["decision"] == new.decision else ["note"]
    return replace(new, **{name: old[name] for name in names if name not in given})


def plan_import(
    rows: pd.DataFrame,
    report: Report,
    store: Store,
    release: Annotations,
    curator: str,
    *,
    links: Links,
    taxon_rules: TaxonRules,
    overwrite: bool = False,
) -> SheetImport:
    """Work out what a sheet's rows change. The same sheet again changes nothing.

    Another curator's decision stands, unless `overwrite` is set or the sheet was exported with that decision in it.
    """
    curator = curator.strip()
    if not curator:
        raise InputError("A curator's name is needed, to record who decided.")
    rows, report = _usable_rows(rows, report, release, links)
    content = rows.drop(columns="line").to_csv(index=False)
    origin = _ORIGIN + hashlib.sha256(content.encode()).hexdigest()[:12]
    seen = store.revision()
    said_before = _said_by_sheets(store.history(), origin)
    standing = Standing(store.current(), release, links)
    vetting = Vetting(release.ontology, taxon_rules, release=release)

    decisions = []
    changed = 0
    for row in rows.to_dict("records"):
        given = {name: row[name] for name in _DETAILS if name in row}
        new = replace(decide(release, row["gene"], row["term"], row["decision"], curator=curator, run=origin), **given)
        earlier = standing.on(row["gene"], row["term"], swaps=False)
        old = earlier[-1] if earlier else None
        if _agrees(old, new, given):
            report = report.adding("noted", "already recorded", [row["line"]])
            continue
        if faults := vetting.faults(_filled_in(new, old, given)):
            report = report.adding("skipped", f"cannot be accepted. {faults[0]}", [row["line"]])
            continue
        if old is not None and old["at"] != row.get("at") and not overwrite:
            is_old_news = _agrees(said_before.get((new.gene, new.term)), new, given)
            if old["curator"] != curator or is_old_news:
                cause = f"{old['curator']} decided otherwise; choose to overwrite if the sheet should stand"
                report = report.adding("skipped", cause, [row["line"]])
                continue
        decisions += superseding(_filled_in(new, old, given), earlier)
        changed += 1
    return SheetImport(decisions, changed, seen, report)
