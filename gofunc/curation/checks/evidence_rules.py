"""The rules about evidence codes, and the with/from and references that go with each."""

from gofunc.curation.checks.codes import BY_SIMILARITY, CITING_A_GENE, EVIDENCE, FROM_A_PAPER, usage_of
from gofunc.curation.checks.rule import Claim, rule
from gofunc.formats.eco import ECO_OF
from gofunc.formats.go_tables import WithFrom
from gofunc.formats.references import is_go_ref, is_paper, is_prefixed_id, names_no_gene

NO_REFERENCE = "It has no reference, so give it one, or give the export one to stand in"
_WITH_FROM_RULE_OF_THEIR_OWN = BY_SIMILARITY | {"IC", "IDA", "IPI"}


@rule(1, ends_checking=True)
def code_is_open_to_curators(claim: Claim) -> str | None:
    if claim.code not in EVIDENCE:
        return f"{claim.code} is not an evidence code that a curator can give here, so use one of {', '.join(EVIDENCE)}"
    return None


@rule(None)
def key_residues_only_deny(claim: Claim) -> str | None:
    if claim.code == "IKR" and not claim.is_negated:
        return "IKR says that the gene has lost a function, so record a NOT or use another code"
    return None


@rule(None)
def denial_is_not_likened_to_a_holder(claim: Claim) -> str | None:
    if claim.contrary_sources:
        return (
            f"{claim.contrary_sources[0]} has this term, so likeness to it cannot support a NOT; "
            "cite a gene that lacks it, an experiment, or IKR for lost key residues"
        )
    return None


@rule(6)
def expression_is_only_for_processes(claim: Claim) -> str | None:
    if claim.code in ("IEP", "HEP") and claim.kinds.ontology.aspect[claim.term] != "BP":
        return f"{claim.code} is only for biological processes, so use another code"
    return None


@rule(7)
def interaction_does_not_show_catalysis(claim: Claim) -> str | None:
    if claim.code == "IPI" and claim.term in claim.kinds.catalytic:
        return "IPI cannot support a catalytic activity, so use another code"
    return None


@rule(16)
def ic_names_other_terms(claim: Claim) -> str | None:
    if claim.code != "IC":
        return None
    if not claim.with_from or not all(one.startswith("GO:") for one in claim.with_from):
        return "IC needs the GO ids of the gene's own terms in with/from"
    if claim.term in map(claim.kinds.ontology.find, claim.with_from):
        return "IC cannot infer a term from itself, so put another of the gene's terms in with/from"
    return None


@rule(17)
def ida_has_no_with_from(claim: Claim) -> str | None:
    if claim.code == "IDA" and claim.with_from:
        return "IDA takes no with/from, so empty it"
    return None


@rule(18)
def ipi_names_its_partner(claim: Claim) -> str | None:
    if claim.code == "IPI" and not claim.with_from:
        return "IPI needs the binding partner in with/from"
    return None


@rule(63)
def similarity_names_its_source(claim: Claim) -> str | None:
    if claim.code in BY_SIMILARITY and not claim.with_from:
        return f"{claim.code} needs the other gene in with/from"
    return None


@rule(43)
def with_from_fits_code(claim: Claim) -> str | None:
    if claim.code in _WITH_FROM_RULE_OF_THEIR_OWN:
        return None
    wanted = usage_of(claim.code, claim.tables).with_from
    if wanted is WithFrom.REQUIRED and not claim.with_from:
        return f"{claim.code} needs the other gene in with/from"
    if claim.code == "IKR" and not claim.with_from and any(map(is_go_ref, claim.reference_ids)):
        return "IKR under a GO_REF needs the protein or the rule that shows the key residues in with/from"
    if wanted is WithFrom.FORBIDDEN and claim.with_from:
        return f"{claim.code} takes no with/from, so empty it"
    return None


@rule(43)
def with_from_names_a_gene(claim: Claim) -> str | None:
    for one in claim.with_from:
        if claim.code in CITING_A_GENE and names_no_gene(one):
            return f"{claim.code} needs a gene or its product in with/from, which {one} is not"
    return None


def _cites_itself(claim: Claim) -> bool:
    """A gene whose database is still to be named matches under any prefix."""
    if not claim.db:
        return any(one.partition(":")[2] == claim.gene for one in claim.with_from)
    return claim.gene_id in claim.with_from


@rule(46)
def self_binding_cites_the_gene(claim: Claim) -> str | None:
    if claim.term in claim.kinds.self_binding and not _cites_itself(claim):
        itself = claim.gene_id if claim.db else claim.gene
        return f"A self-binding term needs the gene itself, {itself}, in with/from, under a code such as IPI"
    return None


@rule(50)
def similarity_is_to_another_gene(claim: Claim) -> str | None:
    if claim.is_likened_to_itself:
        return f"{claim.code} needs another gene in with/from, not the gene itself"
    return None


@rule(1)
def reference_is_given(claim: Claim) -> str | None:
    if claim.references:
        return None
    if claim.code in FROM_A_PAPER:
        return f"{claim.code} needs its paper's PMID"
    if claim.is_negated:
        return "A NOT needs evidence of its own, so give its code and reference"
    return NO_REFERENCE if claim.is_final else None


@rule(43)
def reference_fits_code(claim: Claim) -> str | None:
    allowed = usage_of(claim.code, claim.tables).go_refs
    wanted = " or ".join(["a PMID", *allowed])
    for go_ref in filter(is_go_ref, claim.reference_ids):
        listed = (claim.tables.go_refs or {}).get(go_ref)
        is_for_other_codes = listed and listed.eco_ids and ECO_OF[claim.code] not in listed.eco_ids
        if go_ref not in allowed or is_for_other_codes:
            return f"{claim.code} cannot cite {go_ref}, so give {wanted}"
    for ids in claim.references:
        if all(is_prefixed_id(one) and not is_paper(one) and not is_go_ref(one) for one in ids):
            return f"{claim.code} needs {wanted} beside {'|'.join(ids)}"
    return None
