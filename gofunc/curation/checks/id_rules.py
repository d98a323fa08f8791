"""The rules about ids: their form, and their standing in GO's tables."""

from gofunc.curation.checks.rule import Claim, rule
from gofunc.formats.go_tables import GoTables
from gofunc.formats.references import is_go_ref, is_prefixed_id, is_reference
from gofunc.formats.taxa import is_group

_KNOWN_OBSOLETE = "GO_REF:0000037"
"""UniProt's keyword mapping, which older releases cite throughout. It is refused without the table too."""


@rule(1)
def gene_has_database_and_taxon(claim: Claim) -> str | None:
    if claim.is_final and not (claim.db and claim.taxon):
        return "The gene's file gave no database or taxon, so name them for the export"
    if claim.is_final and is_group(claim.taxon):
        return f"Taxon {claim.taxon} is a group, so also name the species by NCBI's number, as the project's organism"
    return None


@rule(1)
def gene_id_is_well_formed(claim: Claim) -> str | None:
    if claim.db and not is_prefixed_id(claim.gene_id):
        return f"{claim.gene_id} holds more than letters, digits and . : _ -, so load a release with database ids"
    return None


@rule(1)
def with_from_is_well_formed(claim: Claim) -> str | None:
    for one in claim.with_from:
        if not is_prefixed_id(one):
            return f"With/from needs ids like UniProtKB:P12345, not '{one}'"
    return None


@rule(1)
def references_are_well_formed(claim: Claim) -> str | None:
    for one in claim.reference_ids:
        if not is_reference(one):
            return f"A reference must be an id like PMID:12345 or GO_REF:0000024, not '{one}'"
    return None


@rule(20)
def cited_terms_are_live(claim: Claim) -> str | None:
    for one in claim.with_from:
        if one.startswith("GO:") and claim.kinds.ontology.find(one) < 0:
            return f"{one} in with/from is obsolete or not in the ontology, so cite another term"
    return None


@rule(30)
def go_refs_are_not_obsolete(claim: Claim) -> str | None:
    listed = claim.tables.go_refs or {}
    for one in claim.reference_ids:
        if one == _KNOWN_OBSOLETE or (one in listed and listed[one].is_obsolete):
            return f"{one} is obsolete, so cite another reference"
    return None


@rule(30, needs="go_refs", subject="Unknown and obsolete GO_REFs")
def go_refs_exist(claim: Claim) -> str | None:
    for one in filter(is_go_ref, claim.reference_ids):
        if one not in (claim.tables.go_refs or {}) and one != _KNOWN_OBSOLETE:
            return f"{one} is not among GO's references, so correct it"
    return None


@rule(22, needs="retracted", subject="Retracted papers")
def papers_are_not_retracted(claim: Claim) -> str | None:
    for one in claim.reference_ids:
        if one in (claim.tables.retracted or ()):
            return f"{one} was retracted, so cite another paper"
    return None


def _fault_by_database(prefixed_id: str, tables: GoTables) -> str | None:
    prefix, _, local_id = prefixed_id.partition(":")
    database = tables.database(prefix)
    if database is None:
        return f"GO knows no database {prefix}, so give {prefixed_id} a prefix from db-xrefs.yaml"
    if database.prefix != prefix:
        return f"GO spells the prefix {prefix} as {database.prefix}, so write {database.prefix}:{local_id}"
    spellings = local_id, local_id.removeprefix(f"{prefix}:")  # MGI's own ids begin with its prefix
    if database.id_forms and not any(form.fullmatch(one) for form in database.id_forms for one in spellings):
        return f"{prefixed_id} does not have the form of {prefix}'s ids, so correct it"
    return None


@rule(27, needs="databases", subject="Database prefixes")
def ids_are_of_known_databases(claim: Claim) -> str | None:
    for one in filter(is_prefixed_id, [claim.gene_id, *claim.reference_ids, *claim.with_from]):
        if fault := _fault_by_database(one, claim.tables):
            return fault
    return None
