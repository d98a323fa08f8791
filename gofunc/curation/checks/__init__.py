"""GO's rules for an annotation that is to be submitted. To add one, write a `rule` and list it in `RULES`."""

from gofunc.curation.checks import evidence_rules, id_rules, term_rules
from gofunc.curation.checks.codes import DEFAULT_EVIDENCE, EVIDENCE, EVIDENCE_NAMES
from gofunc.curation.checks.rule import Claim, Rule
from gofunc.curation.checks.term_rules import DENIED, HELD
from gofunc.formats.go_tables import FILE_NAMES, GoTables

__all__ = ["DEFAULT_EVIDENCE", "DENIED", "EVIDENCE", "EVIDENCE_NAMES", "HELD", "RULES", "Claim", "Rule"]

RULES = [
    term_rules.term_is_live,
    term_rules.term_is_no_root,
    term_rules.binding_is_not_denied,
    term_rules.bare_binding_is_not_inferred,
    term_rules.term_is_open_to_annotation,
    term_rules.term_is_to_stay,
    term_rules.term_fits_taxon,
    term_rules.complex_is_not_part_of_a_complex,
    term_rules.relation_fits_term,
    term_rules.release_has_not_settled_it,
    id_rules.gene_has_database_and_taxon,
    id_rules.gene_id_is_well_formed,
    evidence_rules.code_is_open_to_curators,
    evidence_rules.key_residues_only_deny,
    evidence_rules.denial_is_not_likened_to_a_holder,
    evidence_rules.expression_is_only_for_processes,
    evidence_rules.interaction_does_not_show_catalysis,
    evidence_rules.ic_names_other_terms,
    evidence_rules.ida_has_no_with_from,
    evidence_rules.ipi_names_its_partner,
    evidence_rules.similarity_names_its_source,
    evidence_rules.with_from_fits_code,
    evidence_rules.with_from_names_a_gene,
    evidence_rules.self_binding_cites_the_gene,
    evidence_rules.similarity_is_to_another_gene,
    id_rules.with_from_is_well_formed,
    id_rules.cited_terms_are_live,
    evidence_rules.reference_is_given,
    id_rules.references_are_well_formed,
    id_rules.go_refs_are_not_obsolete,
    id_rules.go_refs_exist,
    evidence_rules.reference_fits_code,
    id_rules.papers_are_not_retracted,
    id_rules.ids_are_of_known_databases,
]
"""In the order in which their faults are reported."""


def _lacks_its_table(rule: Rule, tables: GoTables) -> bool:
    return bool(rule.needs) and getattr(tables, rule.needs) is None


def faults(claim: Claim) -> list[str]:
    """What to put right for each rule that is broken, with GO's number for the rule."""
    found = []
    for rule in RULES:
        if not _lacks_its_table(rule, claim.tables) and (fault := rule.check(claim)):
            found.append(rule.numbered(fault))
            if rule.ends_checking:
                break
    return found


def not_checked(tables: GoTables) -> list[str]:
    """A line for each rule that lacks its table.

    >>> not_checked(GoTables())[1]
    'Retracted papers (rule 22): not checked without retracted-publications.txt'
    """
    lacking = [rule for rule in RULES if _lacks_its_table(rule, tables)]
    return [f"{rule.numbered(rule.subject)}: not checked without {FILE_NAMES[rule.needs]}" for rule in lacking]
