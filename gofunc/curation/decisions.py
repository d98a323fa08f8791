"""A decision as the curator sends it, and as it is stored."""

from dataclasses import dataclass

from gofunc.curation.entries import TOO_GENERAL, Decision
from gofunc.data.annotations import Annotations

REASONS = (
    TOO_GENERAL,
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


@dataclass(frozen=True, kw_only=True)
class Draft:
    """All that a curator saw, chose and typed on one row. The swap and the evidence matter only to an annotation."""

    gene: str
    term: str
    """The id of the term on the row."""
    decision: str
    seen: tuple[str, ...] = ()
    """The decisions that the row showed, each by its `gofunc.curation.clerk.mark`."""
    rank: str = ""
    reason: str = ""
    note: str = ""
    swap: str = ""
    """The id or name of a term to annotate in place of the row's."""
    relation: str = ""
    evidence: str = ""
    reference: str = ""
    with_from: str = ""


def decide(release: Annotations, gene: int, term: str, decision: str, *, curator: str, run: str = "") -> Decision:
    """A decision on the gene at a position and the term with an id, with the gene's details from the release."""
    details = release.genes
    return Decision(
        gene=release.ids[gene],
        term=term,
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
