"""The rules about which terms a gene may be given, and by which relation."""

from gofunc.curation.checks.codes import BY_SIMILARITY
from gofunc.curation.checks.rule import Claim, rule
from gofunc.curation.relations import allowed_relations
from gofunc.data.annotations import EXPERIMENTAL
from gofunc.formats.product_types import COMPLEX
from gofunc.ranking.blocks import BARE_BINDING, Block

HELD = "Now in the release"
"""The status of a decision on a pair that the release has with curated evidence."""
DENIED = "Contradicts a NOT in the release"
"""The status of a decision on a pair that the release rules out."""
_COMPUTED = BY_SIMILARITY | {"ISM", "RCA"}


@rule(20, ends_checking=True)
def term_is_live(claim: Claim) -> str | None:
    if claim.term >= 0:
        return None
    ontology = claim.kinds.ontology
    what = "obsolete in" if claim.term_id in ontology.retired.index else "not in"
    which = f"the ontology of {ontology.version}" if ontology.version else "the ontology"
    return f"The term is {what} {which}, so swap it for another"


@rule(11, ends_checking=True)
def term_is_no_root(claim: Claim) -> str | None:
    if claim.kinds.ontology.is_root[claim.term]:
        return "A root term says nothing, so choose a narrower one"
    return None


@rule(2)
def binding_is_not_denied(claim: Claim) -> str | None:
    if claim.is_negated and claim.term_id in BARE_BINDING:
        return "A NOT cannot deny all binding, so choose a term that says what is not bound"
    return None


@rule(5)
def bare_binding_is_not_inferred(claim: Claim) -> str | None:
    if claim.term_id in BARE_BINDING and claim.code in _COMPUTED:
        return f"{Block.BINDING.words} cannot rest on {claim.code}, so choose a term that says what is bound"
    return None


@rule(8)
def term_is_open_to_annotation(claim: Claim) -> str | None:
    if claim.term in claim.kinds.not_for_annotation:
        return f"{Block.SUBSET.words}, so choose a narrower one"
    return None


@rule(65)
def term_is_to_stay(claim: Claim) -> str | None:
    if claim.term in claim.kinds.soon_obsolete:
        return "GO means to make this term obsolete, so choose another"
    return None


@rule(13)
def term_fits_taxon(claim: Claim) -> str | None:
    if claim.is_outside_taxon and not claim.is_negated:
        return f"{Block.TAXON.words}, by GO's constraints, so choose another term"
    return None


@rule(39)
def complex_is_not_part_of_a_complex(claim: Claim) -> str | None:
    if claim.product_type == COMPLEX and claim.term in claim.kinds.complexes:
        return "A complex cannot be annotated to a complex term, so annotate its subunits"
    return None


@rule(61)
def relation_fits_term(claim: Claim) -> str | None:
    allowed = allowed_relations(claim.kinds.ontology, claim.term)
    if claim.relation and claim.relation not in allowed:
        return f"The relation {claim.relation} does not fit this term, so use {' or '.join(allowed)}"
    return None


@rule(None)
def release_has_not_settled_it(claim: Claim) -> str | None:
    if claim.is_negated:
        return f"{HELD} as a NOT, so there is nothing to add" if claim.is_denied else None
    if claim.is_shown:
        return f"{HELD} by experiment, so there is nothing to add"
    if claim.is_held and claim.code not in EXPERIMENTAL:
        return f"{HELD} with curated evidence, so only an experiment would add to it"
    return f"{DENIED}, so take that up with its source first" if claim.is_denied else None
