"""Making a decision, and checking it first."""

from dataclasses import dataclass, replace

from gofunc.common.errors import InputError
from gofunc.curation.checks import DEFAULT_EVIDENCE
from gofunc.curation.store import Decision
from gofunc.curation.vetting import Vetting
from gofunc.data.annotations import Annotations
from gofunc.formats.columns import standard_reference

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


def vetted(vetting: Vetting, made: Decision, draft: Draft) -> Decision:
    """A decision from `decide` with what the curator typed, or an error that says what to put right."""
    made = replace(made, reason=draft.reason, note=draft.note)
    if draft.decision != "accept":
        return made
    reference = standard_reference(draft.reference)
    made = replace(made, evidence=draft.evidence, reference=reference, with_from=draft.with_from.strip())
    if wanted := draft.term or draft.other_term.strip():
        term_id = vetting.term_named(wanted)
        if term_id != made.term:
            made = replace(made, term=term_id, suggested=made.term)
    if faults := vetting.faults(made):
        raise InputError(f"{vetting.label(made.term)} was not accepted. {'. '.join(faults)}.")
    return made
