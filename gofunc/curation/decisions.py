"""Making a decision, and checking it first."""

from dataclasses import dataclass, replace

from gofunc.common.errors import InputError
from gofunc.curation.checks import DEFAULT_EVIDENCE, evidence_faults
from gofunc.curation.store import Decision
from gofunc.data.annotations import Annotations
from gofunc.data.ontology import Ontology
from gofunc.formats.columns import standard_reference
from gofunc.formats.taxa import TaxonRules
from gofunc.ranking.blocks import Block, blocked_terms, catalytic

REASONS = (
    "Too general",
    "Origin unclear",
    "Redundant",
    "Deleted before",
    "Wrong taxon",
    "Pseudoenzyme",
    "Paralog differs",
    "Only regulates it",
    "Circular support",
    "Contradicts a NOT",
)


def decide(release: Annotations, gene: int, term: int, decision: str, *, curator: str, run: str = "") -> Decision:
    """A decision on a gene and term, given by position, with the gene's details from the release."""
    details = release.genes
    return Decision(
        gene=release.ids[gene],
        term=release.ontology.ids[term],
        decision=decision,
        curator=curator,
        run=run,
        db=details["db"].array[gene] or release.db,
        symbol=details["symbol"].array[gene],
        name=details["name"].array[gene],
        synonyms=details["synonyms"].array[gene],
        type=details["type"].array[gene],
        taxon=details["taxon"].array[gene] or release.taxon,
    )


@dataclass(frozen=True)
class Draft:
    """What a curator chose and typed. All but the reason and the note matter only to an acceptance."""

    decision: str
    reason: str = ""
    note: str = ""
    term: str = ""
    """Another term to accept, picked from a list."""
    other_term: str = ""
    """Another term to accept, typed as an id or a name."""
    evidence: str = DEFAULT_EVIDENCE
    reference: str = ""
    with_from: str = ""


class Vetting:
    """Checks a decision before it is made, by the newest ontology, which may be newer than the release's."""

    def __init__(self, release: Annotations, rules: TaxonRules, newest: Ontology | None = None) -> None:
        self._release = release
        self.ontology = release.ontology if newest is None else newest
        self._blocks = blocked_terms(self.ontology, rules, release.taxon)
        self._is_catalytic = catalytic(self.ontology)

    def _position(self, term_id: str) -> int:
        return int(self.ontology.positions([term_id])[0])

    def objection(self, gene: int, term_id: str) -> str:
        """Why a pair may not be accepted, or else an empty string."""
        term = self._position(term_id)
        if term < 0:
            return f"It is obsolete in the ontology of {self.ontology.version}, so swap it for another term"
        if self.ontology.is_root[term]:
            return "A root says nothing"
        in_release = term if self.ontology is self._release.ontology else self._release.ontology.positions([term_id])[0]
        if in_release >= 0 and self._release.ruled_out[gene, in_release]:
            return Block.NOT.words
        return Block(self._blocks[term]).words

    def _term_named(self, text: str) -> str:
        for ontology in (self.ontology, self._release.ontology):
            if found := ontology.named(text):
                return found[0]
        raise InputError(f"No term has the id or name '{text}'. Correct it, or empty the field.")

    def _fault(self, gene: int, accepted: Decision) -> str:
        if objection := self.objection(gene, accepted.term):
            return objection
        term = self._position(accepted.term)
        aspect = self.ontology.aspect[term]
        faults = evidence_faults(
            accepted.evidence, accepted.reference, accepted.with_from, aspect, self._is_catalytic[term]
        )
        return next(faults, "")

    def label(self, term_id: str) -> str:
        """A term's name and id, from whichever ontology has it."""
        for ontology in (self.ontology, self._release.ontology):
            if term_id in ontology:
                return ontology.label(term_id)
        return term_id

    def decision(self, gene: int, suggested: int, draft: Draft, *, curator: str, run: str = "") -> Decision:
        """The decision on a suggestion, or an error that says what to put right."""
        made = decide(self._release, gene, suggested, draft.decision, curator=curator, run=run)
        made = replace(made, reason=draft.reason, note=draft.note)
        if draft.decision != "accept":
            return made
        reference = standard_reference(draft.reference)
        made = replace(made, evidence=draft.evidence, reference=reference, with_from=draft.with_from.strip())
        if wanted := draft.term or draft.other_term.strip():
            term_id = self._term_named(wanted)
            if term_id != made.term:
                made = replace(made, term=term_id, suggested=made.term)
        if fault := self._fault(gene, made):
            raise InputError(f"{self.label(made.term)} was not accepted. {fault}.")
        return made
