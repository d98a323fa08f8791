"""Bringing back a sheet that was triaged in a spreadsheet."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from gofunc.common.errors import InputError
from gofunc.common.report import Report
from gofunc.curation.decisions import Vetting, decide
from gofunc.curation.standing import Standing, superseding
from gofunc.curation.store import UNDECIDED, Decision, Store
from gofunc.data.annotations import Annotations
from gofunc.data.links import Links, match_proteins, no_pairs
from gofunc.formats.sheets import read_triage_sheet
from gofunc.formats.taxa import TaxonRules

_ORIGIN = "sheet "
_DETAILS = ["reason", "note", "suggested", "evidence", "reference", "with_from"]


def _placed(path: Path, release: Annotations, links: Links) -> tuple[pd.DataFrame, Report]:
    """The rows that decide something, each once, with the positions of their gene and term."""
    rows = read_triage_sheet(path)
    ids = pd.Index(rows["gene"], dtype=str).unique()
    genes = match_proteins(ids, release, links, no_pairs())[ids.get_indexer(pd.Index(rows["gene"]))]
    rows = rows.assign(gene=genes, term=release.ontology.positions(rows["term"]))
    report = Report(path.name, "triage sheet", len(rows))
    for cause, unusable in {
        "no decision": rows["decision"] == "",
        f"gene not in {release.name}": rows["gene"] < 0,
        "term obsolete or not in this ontology": rows["term"] < 0,
        "repeats an earlier row": rows.drop(columns="line").duplicated(),
    }.items():
        report = report.adding("skipped", cause, rows["line"][unusable[rows.index]].to_numpy())
        rows = rows[~unusable[rows.index]]
    if (twice := rows[rows.duplicated(["gene", "term"], keep=False)].sort_values(["gene", "term", "line"])).size:
        first, second = twice["line"].iloc[:2]
        raise InputError(f"{path.name}: lines {first} and {second} decide one gene and term differently. Keep one.")
    return rows, report


def _agrees(entry: Mapping[str, Any] | None, new: Decision, given: Iterable[str]) -> bool:
    return entry is not None and all(entry[name].strip() == getattr(new, name) for name in ("decision", *given))


def import_sheet(
    path: Path,
    store: Store,
    release: Annotations,
    curator: str,
    *,
    links: Links | None = None,
    taxon_rules: TaxonRules | None = None,
    overwrite: bool = False,
) -> tuple[int, Report]:
    """Save a sheet's decisions, all or none, and say how many changed. The same sheet again changes nothing.

    Another curator's decision stands, unless `overwrite` is set or the sheet was exported with that decision in it.
    """
    if not curator.strip():
        raise InputError("A curator's name is needed, to record who decided.")
    rows, report = _placed(path, release, links or Links())
    origin = _ORIGIN + hashlib.sha256(rows.drop(columns="line").to_csv(index=False).encode()).hexdigest()[:12]
    seen, history = store.revision(), store.history()
    standing, vetting = (
        Standing(store.current(), release, links or Links()),
        Vetting(release, taxon_rules or TaxonRules()),
    )
    from_sheets = history[history["run"].str.startswith(_ORIGIN) & (history["decision"] != UNDECIDED)].to_dict(
        "records"
    )
    # What a sheet said before is no news, so it never reverts a decision that was changed since.
    said = {(one["gene"], one["term"]): one for one in from_sheets}
    said |= {(one["gene"], one["term"]): one for one in from_sheets if one["run"] == origin}
    decisions, saved = [], 0
    for row in rows.to_dict("records"):
        given = {name: row[name] for name in _DETAILS if name in row}
        new = decide(release, row["gene"], row["term"], row["decision"], curator=curator.strip(), run=origin, **given)
        earlier = standing.on(row["gene"], row["term"], swaps=False)
        old = earlier[-1] if earlier else None
        if _agrees(old, new, given):
            report = report.adding("noted", "already recorded", [row["line"]])
        elif new.decision == "accept" and (objection := vetting.objection(row["gene"], row["term"])):
            report = report.adding("skipped", f"cannot be accepted. {objection}", [row["line"]])
        elif (
            old
            and old["at"] != row.get("at")
            and not overwrite
            and (old["curator"] != new.curator or _agrees(said.get((new.gene, new.term)), new, given))
        ):
            cause = f"{old['curator']} decided otherwise; choose to overwrite if the sheet should stand"
            report = report.adding("skipped", cause, [row["line"]])
        else:  # what the sheet has no column for is kept: the note, and all else if the decision is the same
            kept = (
                {name: old[name] for name in (_DETAILS if old["decision"] == new.decision else ["note"])} if old else {}
            )
            decisions += superseding(replace(new, **kept | given), earlier)
            saved += 1
    store.record(decisions, seen=seen)
    return saved, report
