"""Bringing back a sheet that was triaged in a spreadsheet."""

import hashlib
from dataclasses import replace
from pathlib import Path

import pandas as pd

from gofunc.annotations import Annotations
from gofunc.common.errors import InputError
from gofunc.common.report import Report
from gofunc.curation.decisions import Vetting, decide, followed
from gofunc.curation.store import Store
from gofunc.features import Links, match_proteins, no_pairs
from gofunc.formats.columns import standard_reference
from gofunc.formats.sheets import read_triage_sheet
from gofunc.formats.taxa import TaxonRules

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
    origin = "sheet " + hashlib.sha256(rows.drop(columns="line").to_csv(index=False).encode()).hexdigest()[:12]
    seen, history = store.revision(), store.history()
    imported = set(history.loc[history["run"] == origin, ["gene", "term"]].itertuples(index=False, name=None))
    standing = {
        (row["gene"], row["position"]): row for row in followed(store.current(), release.ontology).to_dict("records")
    }
    vetting, decisions = Vetting(release, taxon_rules or TaxonRules()), []
    for row in rows.to_dict("records"):
        given = {name: row[name] for name in _DETAILS if name in row}
        given |= {"evidence": row["evidence"].upper()} if "evidence" in row else {}
        given |= {"reference": standard_reference(row["reference"])} if "reference" in row else {}
        new = decide(release, row["gene"], row["term"], row["decision"], curator=curator.strip(), run=origin, **given)
        old = standing.get((new.gene, row["term"]))
        same = old and all(old[name].strip() == getattr(new, name) for name in ("decision", *given))
        if same or ((new.gene, new.term) in imported and not overwrite):
            report = report.adding("noted", "already recorded", [row["line"]])
        elif new.decision == "accept" and (objection := vetting.objection(row["gene"], row["term"])):
            report = report.adding("skipped", f"cannot be accepted. {objection}", [row["line"]])
        elif old and old["curator"] != new.curator and old["at"] != row.get("at") and not overwrite:
            cause = f"{old['curator']} decided otherwise; choose to overwrite if yours should stand"
            report = report.adding("skipped", cause, [row["line"]])
        else:  # what the sheet has no column for is kept, as long as the decision is the same
            kept = [
                name
                for name in _DETAILS
                if name not in given and old and (old["decision"] == new.decision or name == "note")
            ]
            decisions.append(replace(new, **{name: old[name] for name in kept if old}))
    store.record(decisions, seen=seen)
    return len(decisions), report
