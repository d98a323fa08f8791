"""Saving what a curator does at the desk.

A decision arrives whole: its pair, its note, its evidence, and the decisions that the curator was shown there. It is
saved as it is, or refused with the reason. It never replaces or contradicts a decision that was not shown.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array
from gofunc.common.errors import InputError
from gofunc.curation.decisions import Draft, decide
from gofunc.curation.entries import ANNOTATING, UNDECIDED, Decision, Entry
from gofunc.curation.ledger import Ledger
from gofunc.curation.precedents import Precedents
from gofunc.curation.store import Store
from gofunc.curation.vetting import Vetting
from gofunc.data.annotations import Annotations
from gofunc.data.links import Links, match_ids
from gofunc.formats.columns import standard_reference

DoubtsInWords = Callable[[Array, Array], list[str]]
"""From the positions of some pairs' genes and terms to what argues against each."""


@dataclass(frozen=True, kw_only=True)
class Step:
    """One thing that a curator did, which is saved whole or not at all. Sent twice, it is saved once."""

    id: str
    curator: str
    drafts: Sequence[Draft] = ()
    undoes: str = ""
    """The id of the step to take back, in place of any drafts."""


def mark(step_id: str, term: str) -> str:
    """How a draft names a decision that was on its row: by its step, and its term or the term that it stands for."""
    return f"{step_id} {term}"


def _was_seen(entry: Entry, draft: Draft) -> bool:
    return any(mark(entry.batch, term) in draft.seen for term in (entry.decision.term, entry.decision.suggested))


class UnseenError(InputError):
    """A step would replace or contradict decisions that its curator has not seen. Nothing was written."""

    def __init__(self, unseen: Sequence[Entry]) -> None:
        curators = " and ".join(dict.fromkeys(entry.decision.curator for entry in unseen))
        super().__init__(f"It would overrule what {curators} decided, which was not on your screen.")
        self.unseen = unseen


@dataclass(frozen=True, eq=False)
class Clerk:
    """Checks curators' steps on one release, and writes them to a store.

    Parameters
    ----------
    store
        The project's decisions.
    release, links
        The genes that are decided on, and their other ids.
    vetting
        GO's rules, on the newest ontology.
    doubts
        What argues against a pair. It is kept with an acceptance.
    run
        The id of the run that made the suggestions.
    """

    store: Store
    release: Annotations
    links: Links
    vetting: Vetting
    doubts: DoubtsInWords
    run: str = ""

    def precedents(self, ledger: Ledger, genes: Sequence[int]) -> Precedents:
        """The standing decisions on the genes at some positions."""
        return Precedents(ledger, genes, self.release, self.links, self.vetting.ontology)

    def gene_of(self, draft: Draft) -> int:
        """The position of a draft's gene."""
        gene = int(match_ids(pd.Index([draft.gene]), self.release.ids, self.links)[0])
        if gene < 0:
            raise InputError(f"{draft.gene} is not in {self.release.name}.")
        return gene

    def _doubt(self, gene: int, term: str) -> str:
        terms = self.release.ontology.positions([term])
        return self.doubts(np.array([gene]), terms)[0] if terms[0] >= 0 else ""

    def _term_meant(self, text: str) -> str:
        """A term may be given by its id, by its name, or by both as the desk lists it."""
        listed_id = re.search(r"\((GO:\d+)\)\s*$", text)
        return self.vetting.term_named(listed_id[1] if listed_id else text)

    def decision(self, draft: Draft, curator: str) -> Decision:
        """What a draft would be saved as. It is not checked against GO's rules."""
        gene = self.gene_of(draft)
        made = decide(self.release, gene, draft.term, draft.decision, curator=curator.strip(), run=self.run)
        made = replace(made, reason=draft.reason, note=draft.note, rank=draft.rank)
        if draft.decision not in ANNOTATING:
            return made
        term = self._term_meant(draft.swap) if draft.swap.strip() else draft.term
        return replace(
            made,
            term=term,
            suggested=draft.term if term != draft.term else "",
            relation=draft.relation,
            evidence=draft.evidence,
            reference=standard_reference(draft.reference),
            with_from=draft.with_from.strip(),
            doubt=self._doubt(gene, term) if draft.decision == "accept" else "",
        )

    def _vetted(self, draft: Draft, curator: str) -> Decision:
        made = self.decision(draft, curator)
        if made.decision in ANNOTATING and (faults := self.vetting.faults(made)):
            raise InputError(f"{made.symbol or made.gene} and {self.vetting.label(made.term)}: {'. '.join(faults)}.")
        return made

    def save(self, step: Step) -> str:
        """Save a step.

        Parameters
        ----------
        step
            Decisions, or the undoing of earlier ones.

        Returns
        -------
        str
            What the curator should be told, which is nothing if decisions were saved as they were sent.

        Raises
        ------
        InputError
            If nothing was saved. An `UnseenError` holds the decisions that stand in the way.
        """
        with self.store.writing() as ledger:
            if ledger.step(step.id):
                return ""
            if step.undoes:
                return self._undo(ledger, step)
            self._decide(ledger, step)
        return ""

    def _decide(self, ledger: Ledger, step: Step) -> None:
        genes = [self.gene_of(draft) for draft in step.drafts]
        precedents = self.precedents(ledger, genes)
        unseen: list[Entry] = []
        for gene, draft in zip(genes, step.drafts, strict=True):
            new = self._vetted(draft, step.curator)
            replaced = precedents.replaced_by(gene, new)
            if any(entry.batch == step.id for entry in replaced):
                raise InputError(f"Two of these rows decide {new.symbol} and {self.vetting.label(new.term)}.")
            overruled = [*replaced, *precedents.contradicted_by(gene, new)]
            unseen += [entry for entry in overruled if not _was_seen(entry, draft) and entry not in unseen]
            precedents.write(gene, _keeping_its_swap(new, replaced), step.id)
        if unseen:
            raise UnseenError(unseen)

    def _undo(self, ledger: Ledger, step: Step) -> str:
        free, overtaken = ledger.undoing(step.undoes)
        if not free and not overtaken:
            return "That decision was never saved, so there was nothing to undo."
        if ledger.is_undone(step.undoes):
            return "That decision was undone already."
        if (author := [*free, *overtaken][0].decision.curator) != step.curator.strip():
            raise InputError(f"That was decided by {author}, and only they can undo it.")
        if not free:
            raise InputError(f"{self._in_words(overtaken)} has been decided again since, so it cannot be undone.")
        ledger.append([ledger.before(entry) for entry in reversed(free)], step.id, undoes=step.undoes)
        left = f" {self._in_words(overtaken)} has been decided again since, and stays." if overtaken else ""
        return f"Undid the decision on {self._in_words(free)}.{left}"

    def _in_words(self, entries: Sequence[Entry]) -> str:
        first, *more = [entry.decision for entry in entries if entry.decision.decision != UNDECIDED]
        pair = f"{first.symbol or first.gene} and {self.vetting.label(first.term)}"
        return f"{pair} (with {len(more):,} more)" if more else pair


def _keeping_its_swap(new: Decision, replaced: Sequence[Entry]) -> Decision:
    """A term that was accepted in another's place still stands for it when its note or evidence is changed."""
    for old in (entry.decision for entry in replaced):
        if (old.term, old.decision) == (new.term, new.decision) and not new.suggested:
            return replace(new, suggested=old.suggested, rank=old.rank or new.rank)
    return new
