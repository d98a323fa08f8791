"""Bringing back a sheet that was triaged in a spreadsheet.

The rule is the desk's: a row never replaces a decision that its curator has not seen. A sheet of ours says in its `at`
column which decision each row showed, so a row that was not edited says nothing new.
"""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import pandas as pd

from gofunc.common.errors import InputError
from gofunc.common.report import Outcome, Report
from gofunc.curation.clerk import Clerk
from gofunc.curation.decisions import decide
from gofunc.curation.entries import ANNOTATING, UNDECIDED, Decision, Entry
from gofunc.curation.ledger import Ledger, new_step_id
from gofunc.curation.precedents import Precedents
from gofunc.curation.proposals import CURATED_SIMILARITY
from gofunc.curation.relations import usual_relations
from gofunc.data.annotations import Annotations
from gofunc.data.links import Links, match_proteins, no_pairs
from gofunc.formats.sheets import could_be_resaved

_ORIGIN = "sheet "
"""What a decision from a sheet has in place of a run, before the digest of the sheet's rows."""
_OF_ANY_DECISION = ("reason", "note")
_OF_AN_ANNOTATION = ("suggested", "relation", "evidence", "reference", "with_from")
_SIMILARITY = ("ISS", "ISO")
_PAPERS = ("PMID:", "DOI:")
Row = Mapping[str, Any]


class Imported(NamedTuple):
    changed: int
    """How many of the sheet's rows were saved."""
    report: Report


class _Fate(NamedTuple):
    """What became of a row, as its report says it."""

    outcome: Outcome
    cause: str


_SAVED = _Fate("noted", "saved")


def proposal_cell(evidence: str, with_from: str) -> str:
    """What a triage sheet's `proposed` column holds, so that an import can tell whether the evidence was edited."""
    return f"{evidence} with {with_from}" if with_from else ""


def usable_rows(rows: pd.DataFrame, report: Report, release: Annotations, links: Links) -> tuple[pd.DataFrame, Report]:
    """The rows that decide something, each once. `gene` and `position` are the positions of the pair."""
    ids = pd.Index(rows["gene"], dtype=str).unique()
    genes = match_proteins(ids, release, links, no_pairs())[ids.get_indexer(pd.Index(rows["gene"]))]
    terms = release.ontology.positions(rows["term"])
    names = release.ontology.terms["name"]
    rows = rows.assign(gene=genes, term=release.ontology.ids[terms], position=terms)
    is_undecided = rows["decision"] == ""
    cells = rows.reindex(columns=["reason", "note", "reference", "at", "name"], fill_value="").astype(str)
    has_text = (cells["reason"] != "") | (cells["note"] != "") | cells["reference"].str.startswith(_PAPERS)
    is_ours = "at" in rows or "basis" in rows
    is_renamed = cells["name"].isin(names) & (cells["name"] != names.array[terms]) & (terms >= 0) & is_ours
    causes = {
        "its decision was emptied, which withdraws nothing; reject or defer it": is_undecided & (cells["at"] != ""),
        "a note, a reason or a paper, but no decision to keep it with": is_undecided & has_text,
        "no decision": is_undecided,
        f"gene not in {release.name}": rows["gene"] < 0,
        "term obsolete or not in this ontology": rows["position"] < 0,
        "its name is that of another term than its id; to swap a term, change the id": is_renamed,
        "repeats an earlier row": rows.drop(columns=["line", "rank"], errors="ignore").duplicated(),
    }
    for cause, applies in causes.items():
        is_skipped = applies[rows.index]
        report = report.adding("skipped", cause, rows["line"][is_skipped].to_numpy())
        rows = rows[~is_skipped]
    twice = rows[rows.duplicated(["gene", "term"], keep=False)].sort_values(["gene", "term", "line"])
    if len(twice):
        first, second = twice["line"].iloc[:2]
        pair = f"{release.symbols.iloc[twice['gene'].iloc[0]]} and {release.ontology.label(twice['term'].iloc[0])}"
        raise InputError(
            f"{report.file}: lines {first} and {second} both decide {pair}, by these or by older ids, and they differ. "
            "Keep one."
        )
    return rows, report


def _stated(row: Row, precedents: Precedents) -> dict[str, str]:
    """The row's cells that say something. An empty cell says nothing, and so erases nothing."""
    names = _OF_ANY_DECISION + _OF_AN_ANNOTATION if row["decision"] in ANNOTATING else _OF_ANY_DECISION
    stated = {name: row[name] for name in names if row.get(name)}
    if precedents.is_same(stated.get("suggested", ""), row["term"]):
        del stated["suggested"]
    return stated


def _evidence(decision: Decision) -> tuple[str, str, str]:
    return decision.evidence, decision.reference, decision.with_from


def _is_as_proposed(row: Row, new: Decision) -> bool:
    """Whether a row still cites the other gene that we proposed. A table from `predict` tells only by its `basis`."""
    if "proposed" in row:
        return bool(new.with_from) and row["proposed"] == proposal_cell(new.evidence, new.with_from)
    return bool(row.get("basis")) and new.evidence in _SIMILARITY


def _remarks(row: Row, new: Decision, shown: Decision | None, replaced: Sequence[Entry]) -> list[_Fate]:
    """What a curator should know of a row that was saved."""
    remarks = []
    reference = row.get("reference", "")
    if (
        new.decision not in ANNOTATING
        and reference.startswith(_PAPERS)
        and not (shown and shown.reference == reference)
    ):
        remarks.append("saved without its paper, as only an acceptance or a NOT has evidence")
    for old in (entry.decision for entry in replaced):
        if old != shown:
            remarks.append(f"replaces an earlier decision by {old.curator}, which the sheet did not show")
    return [_Fate("noted", remark) for remark in dict.fromkeys(remarks)]


@dataclass(frozen=True, eq=False)
class _Merge:
    """One sheet's rows, set against the history inside one transaction."""

    clerk: Clerk
    precedents: Precedents
    history: Mapping[int, Sequence[Entry]]
    """By the position of the gene, oldest first."""
    pairs: Collection[tuple[int, str]]
    """The gene's position and the term's id of each of the sheet's rows."""
    curator: str
    origin: str
    step_id: str
    overwrite: bool

    def _repeats(self, row: Row, old: Decision) -> bool:
        """Whether a row says nothing that a decision does not."""
        if old.decision != row["decision"] or not self.precedents.is_same(old.term, row["term"]):
            return False
        stated = _stated(row, self.precedents)
        return all(could_be_resaved(value, getattr(old, name)) for name, value in stated.items())

    def _shown(self, row: Row) -> Decision | None:
        """The decision that the row held when the sheet was written, if it was written here."""
        at_the_time = [entry.decision for entry in self.history[row["gene"]] if entry.at == row.get("at")]
        on_term = [old for old in at_the_time if self.precedents.is_same(old.term, row["term"])]
        return next(iter(on_term or at_the_time), None)

    def _was_imported(self, row: Row) -> bool:
        """Whether this sheet, or else the latest one, has said the same of the pair before."""
        from_sheets = [
            entry.decision
            for entry in self.history[row["gene"]]
            if entry.decision.run.startswith(_ORIGIN)
            and entry.decision.decision != UNDECIDED
            and not entry.undoes
            and self.precedents.is_same(entry.decision.term, row["term"])
        ]
        from_this_sheet = [old for old in from_sheets if old.run == self.origin]
        return any(self._repeats(row, old) for old in (from_this_sheet or from_sheets)[-1:])

    def _has_seen(self, row: Row, standing: Decision, shown: Decision | None) -> bool:
        if standing == shown:
            return True
        if standing.curator != self.curator or self._was_imported(row):
            return False
        # A sheet with no `at` column has no age, so a curator's own word in it is taken as their latest.
        return "at" not in row or standing.run.startswith(_ORIGIN)

    def _decision(self, row: Row, old: Decision | None, shown: Decision | None) -> Decision:
        """The row's decision. What it does not state is kept: the note, and all else if the decision is the same."""
        stated = _stated(row, self.precedents)
        new = decide(self.clerk.release, row["gene"], row["term"], row["decision"], curator=self.curator)
        new = replace(new, run=self.origin, rank=row.get("rank", ""))
        if shown and new.decision in ANNOTATING and not self.precedents.is_same(shown.term, new.term):
            stated.setdefault("suggested", shown.suggested or shown.term)
        if old is not None:
            kept = ("rank", *_OF_ANY_DECISION, *_OF_AN_ANNOTATION) if old.decision == new.decision else ("rank", "note")
            new = replace(new, **{name: getattr(old, name) for name in kept})
            if stated.get("evidence", old.evidence) != old.evidence:
                new = replace(new, with_from="")
        new = replace(new, **stated)
        for earlier in filter(None, (shown, old)):
            if could_be_resaved(new.note, earlier.note):
                new = replace(new, note=earlier.note)
        if new.decision not in ANNOTATING:
            return new
        if new.evidence in _SIMILARITY and not new.reference:
            new = replace(new, reference=CURATED_SIMILARITY)
        if new.decision == "accept":
            new = replace(new, doubt=row["found_doubt"] or row.get("doubt", ""))
        return replace(new, relation=new.relation or row["usual_relation"])

    def _fault(self, row: Row, new: Decision, shown: Decision | None) -> str:
        if new.decision not in ANNOTATING:
            return ""
        has_acceptances_evidence = shown and shown.decision == "accept" and _evidence(shown) == _evidence(new)
        if new.decision == "not" and (has_acceptances_evidence or not new.reference):
            return "a NOT needs its own evidence code and reference"
        still_holds = new.decision == "accept" and self.precedents.is_under(new.suggested or new.term, new.term)
        if _is_as_proposed(row, new) and not still_holds:
            return "its evidence is still what was proposed for accepting the suggested term; give it its own"
        return ". ".join(self.clerk.vetting.faults(new))

    def take(self, row: Row) -> list[_Fate]:
        """Write a row's decision, or say why not."""
        gene = row["gene"]
        on_pair = [entry.decision for entry in self.precedents.on(gene, row["term"])]
        old = next((one for one in reversed(on_pair) if self.precedents.is_same(one.term, row["term"])), None)
        if old and self._repeats(row, old):
            return [_Fate("noted", "already recorded")]
        shown = self._shown(row)
        if shown and self._repeats(row, shown):
            return [_Fate("skipped", "not edited in the sheet, and changed here since the sheet was written")]
        new = self._decision(row, old, shown)
        if fault := self._fault(row, new, shown):
            return [_Fate("skipped", f"cannot be saved: {fault}")]
        if (gene, new.suggested) in self.pairs:  # a copy of a row, which adds a term and swaps none
            new = replace(new, suggested="")
        replaced = self.precedents.replaced_by(gene, new)
        if any(entry.batch == self.step_id for entry in replaced):
            return [_Fate("skipped", "an earlier row decides the same suggestion")]
        for entry in [*replaced, *self.precedents.contradicted_by(gene, new)]:
            if not self.overwrite and not self._has_seen(row, entry.decision, shown):
                cause = f"{entry.decision.curator} decided otherwise; choose to overwrite if the sheet should stand"
                return [_Fate("skipped", cause)]
        self.precedents.write(gene, new, self.step_id)
        return [_SAVED, *_remarks(row, new, shown, replaced)]


@dataclass(frozen=True, eq=False)
class Sheet:
    """A sheet's usable rows. Nothing is written until `save`."""

    clerk: Clerk
    curator: str
    rows: pd.DataFrame
    report: Report

    @classmethod
    def of(cls, rows: pd.DataFrame, report: Report, clerk: Clerk, curator: str) -> "Sheet":
        """Check the rows of `gofunc.formats.sheets.read_triage_sheet`. A sheet that contradicts itself is refused."""
        if not curator.strip():
            raise InputError("A curator's name is needed, to record who decided.")
        return cls(clerk, curator.strip(), *usable_rows(rows, report, clerk.release, clerk.links))

    def _merge(self, ledger: Ledger, overwrite: bool) -> _Merge:
        precedents = self.clerk.precedents(ledger, self.rows["gene"].unique().tolist())
        history = defaultdict(list)
        for entry in ledger.entries():
            if entry.decision.gene in precedents.gene_positions:
                history[precedents.gene_positions[entry.decision.gene]].append(entry)
        content = self.rows.drop(columns=["line", "position"]).to_csv(index=False)
        origin = _ORIGIN + hashlib.sha256(content.encode()).hexdigest()[:12]
        pairs = set(zip(self.rows["gene"].tolist(), self.rows["term"], strict=True))
        return _Merge(self.clerk, precedents, history, pairs, self.curator, origin, new_step_id(), overwrite)

    def save(self, *, overwrite: bool = False) -> Imported:
        """Save the rows that change something, as one step. The same sheet again changes nothing.

        Parameters
        ----------
        overwrite
            Whether an edited row replaces a decision that the sheet did not show.

        Returns
        -------
        Imported
            The number of rows that were saved, and why each of the others was not.
        """
        genes = self.rows["gene"].to_numpy()
        terms = self.rows["position"].to_numpy()
        rows = self.rows.assign(
            usual_relation=usual_relations(self.clerk.release, genes, terms),
            found_doubt=self.clerk.doubts(genes, terms),
        )
        lines_by_fate = defaultdict(list)
        with self.clerk.store.writing() as ledger:
            merge = self._merge(ledger, overwrite)
            for row in rows.to_dict("records"):
                for fate in merge.take(row):
                    lines_by_fate[fate].append(row["line"])
        saved_lines = lines_by_fate.pop(_SAVED, [])
        report = self.report
        for fate, lines in lines_by_fate.items():
            report = report.adding(fate.outcome, fate.cause, lines)
        return Imported(len(saved_lines), report)
