"""What a rule is, and what it is shown."""

from collections.abc import Callable
from dataclasses import dataclass

from gofunc.curation.checks.terms_by_kind import TermKinds
from gofunc.formats.go_tables import GoTables


@dataclass(frozen=True, kw_only=True)
class Claim:
    """An annotation that a curator wants to make, with all that the rules need to know of it."""

    db: str
    gene: str
    product_type: str
    """As column 12 of a GAF would have it."""
    taxon: str
    term_id: str
    term: int
    """The term's position in the ontology, or -1."""
    is_negated: bool
    relation: str
    """Empty for the term's default."""
    code: str
    references: list[list[str]]
    """The ids of each source that it cites."""
    with_from: list[str]
    is_likened_to_itself: bool
    """Whether it rests on similarity to the gene itself, under any of its ids, or to one of its isoforms."""
    contrary_sources: list[str]
    """For a NOT by similarity: the genes in with/from that have the term in a loaded release, and no NOT against it."""
    is_final: bool
    """Whether it is being exported, so that nothing can fill in a missing reference, database or taxon any more."""
    is_outside_taxon: bool
    """Whether GO's taxon constraints deny the term to the gene's taxon."""
    is_held: bool
    """Whether the release has the pair with curated evidence."""
    is_shown: bool
    """Whether the release has the pair by experiment."""
    is_denied: bool
    """Whether a NOT in the release rules the pair out."""
    kinds: TermKinds
    tables: GoTables

    @property
    def gene_id(self) -> str:
        """The gene's id with its prefix."""
        return f"{self.db}:{self.gene}"

    @property
    def reference_ids(self) -> list[str]:
        return [one for source in self.references for one in source]


Check = Callable[[Claim], str | None]


@dataclass(frozen=True, kw_only=True)
class Rule:
    """One thing that GO requires of an annotation."""

    number: int | None
    """GO's number for it, as in GORULE:0000006, or None if it has none."""
    check: Check
    """It gives what the curator should put right, or None if the rule is kept."""
    needs: str = ""
    """The field of `GoTables` without which it is not checked."""
    subject: str = ""
    """What it is about, in words, for saying that it was not checked."""
    ends_checking: bool = False
    """Whether the later rules mean nothing once this one is broken."""

    def numbered(self, text: str) -> str:
        return text if self.number is None else f"{text} (rule {self.number})"


def rule(
    number: int | None, *, needs: str = "", subject: str = "", ends_checking: bool = False
) -> Callable[[Check], Rule]:
    """Make a `Rule` of a function."""
    return lambda check: Rule(number=number, check=check, needs=needs, subject=subject, ends_checking=ends_checking)
