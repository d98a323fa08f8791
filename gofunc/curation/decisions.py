"""Making a decision, and checking it first."""

from dataclasses import dataclass

from gofunc.common.errors import InputError
from gofunc.curation.checks import DEFAULT_EVIDENCE, evidence_faults
from gofunc.curation.store import Decision
from gofunc.data.annotations import GENE_COLUMNS, Annotations
from gofunc.formats.columns import standard_reference
from gofunc.formats.taxa import TaxonRules
from gofunc.ranking.blocks import BLOCKS, Block, blocked_terms, catalytic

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


def decide(release: Annotations, gene: int, term: int, decision: str, **details: str) -> Decision:
    """A decision on a gene and term, given by position, with the gene's details from the release."""
    about = {name: release.genes[name].array[gene] for name in GENE_COLUMNS}
    about |= {"db": about["db"] or release.db, "taxon": about["taxon"] or release.taxon}  # for a gene with no details
    return Decision(gene=release.ids[gene], term=release.ontology.ids[term], decision=decision, **about, **details)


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
    """Checks a decision before it is made."""

    def __init__(self, release: Annotations, rules: TaxonRules) -> None:
        self._release, self._blocks = release, blocked_terms(release.ontology, rules, release.taxon)
        self._catalytic = catalytic(release.ontology)

    def objection(self, gene: int, term: int) -> str:
        """Why a pair may not be accepted, if there is a reason."""
        block = Block.NOT if self._release.ruled_out[gene, term] else Block(self._blocks[term])
        return "A root says nothing" if self._release.ontology.is_root[term] else BLOCKS.get(block, "")

    def decision(self, gene: int, suggested: int, draft: Draft, **about: str) -> Decision:
        """The decision on a suggestion, or an error that says what to put right."""
        go, term, about = self._release.ontology, suggested, about | {"reason": draft.reason, "note": draft.note}
        if draft.decision == "accept":
            if wanted := draft.term or draft.other_term.strip():
                if not (named := go.named(wanted)):
                    raise InputError(f"No term has the id or name '{wanted}'. Correct it, or empty the field.")
                term = go.position(named[0])
            reference, with_from = standard_reference(draft.reference), draft.with_from.strip()
            faults = evidence_faults(draft.evidence, reference, with_from, go.aspect[term], self._catalytic[term])
            if fault := self.objection(gene, term) or next(faults, ""):
                raise InputError(f"{go.label(go.ids[term])} was not accepted. {fault}.")
            about |= {"evidence": draft.evidence, "reference": reference, "with_from": with_from}
            about |= {} if term == suggested else {"suggested": go.ids[suggested]}
        return decide(self._release, gene, term, draft.decision, **about)
