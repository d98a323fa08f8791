"""GO's rules for an annotation that is to be submitted. To add one, write a `Rule` and list it in `RULES`."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array
from gofunc.data.annotations import EXPERIMENTAL
from gofunc.data.ontology import Ontology
from gofunc.formats.taxa import TaxonRules
from gofunc.ranking.blocks import Block, blocked_terms, catalytic

DEFAULT_EVIDENCE = "RCA"
"""Reviewed computational analysis, which is what an accepted prediction is until the curator finds more."""
EVIDENCE = (DEFAULT_EVIDENCE, "ISS", "ISO", "ISA", "ISM", "IC", "TAS", "NAS", *sorted(EXPERIMENTAL))
"""The codes that a curator can give."""
HELD = "Now in the release"
"""The status of a decision on a pair that the release has with curated evidence."""
DENIED = "Contradicts a NOT in the release"
"""The status of a decision on a pair that the release rules out."""

_CODES_THAT_CITE_A_PAPER = EXPERIMENTAL | {"TAS"}
_REFERENCE = re.compile(r"PMID:\d+|GO_REF:\d{7}|DOI:10\.[^\s|]+")
_PREFIXED_ID = re.compile(r"[A-Za-z][\w.-]*:[^\s|,]+")
_WITH_FROM_SEPARATOR = re.compile(r"[|,]")
_SPACE_OR_BAR = re.compile(r"[\s|]")


class Proposal(NamedTuple):
    """An annotation that a curator wants to make, as the rules see it."""

    code: str
    """The evidence code."""
    reference: str
    with_from: list[str]
    """The ids in the with/from field."""
    aspect: str
    is_catalytic: bool
    """Whether the term is a catalytic activity."""
    is_live: bool = True
    """Whether the ontology has the term, or a successor of it."""
    block: int = Block.NONE
    """The term's `Block` in the gene's taxon."""
    status: str = ""
    """What has become of the pair since it was decided."""
    gene_id: str = ""
    db: str = ""
    taxon: str = ""


class Subject(Enum):
    """What a rule is about. The rules about evidence are checked as a curator decides, and all of them on export."""

    TERM = auto()
    GENE = auto()
    EVIDENCE = auto()


@dataclass(frozen=True, kw_only=True)
class Rule:
    """One thing that GO requires of an annotation."""

    number: int | None
    """GO's number for it, as in GORULE:0000006, or None if we cite none."""
    subject: Subject
    message: str
    """What to tell the curator. It may name fields of the `Proposal` in braces."""
    is_broken: Callable[[Proposal], bool]
    ends_checking: bool = False
    """Whether the later rules mean nothing once this one is broken."""

    def fault(self, proposal: Proposal) -> str:
        """The message for a proposal that breaks this rule, with GO's number."""
        message = self.message.format_map(proposal._asdict())
        return message if self.number is None else f"{message} (rule {self.number})"


def is_reference(text: str) -> bool:
    """Whether the text is one PMID, DOI or GO_REF, in its standard spelling."""
    return _REFERENCE.fullmatch(text) is not None


def _are_go_ids(ids: list[str]) -> bool:
    return bool(ids) and all(one.startswith("GO:") for one in ids)


LIVE_TERM = Rule(
    number=20,
    subject=Subject.TERM,
    message="{status}",
    is_broken=lambda proposal: not proposal.is_live,
    ends_checking=True,
)
NO_BARE_BINDING = Rule(
    number=5,
    subject=Subject.TERM,
    message=Block.BINDING.words,
    is_broken=lambda proposal: proposal.block == Block.BINDING,
)
TERM_OPEN_TO_ANNOTATION = Rule(
    number=8,
    subject=Subject.TERM,
    message=Block.SUBSET.words,
    is_broken=lambda proposal: proposal.block == Block.SUBSET,
)
TERM_FITS_TAXON = Rule(
    number=13,
    subject=Subject.TERM,
    message=Block.TAXON.words,
    is_broken=lambda proposal: proposal.block == Block.TAXON,
)
NOT_SETTLED_BY_RELEASE = Rule(
    number=None,
    subject=Subject.TERM,
    message="{status}",
    is_broken=lambda proposal: proposal.status in (HELD, DENIED),
)
GENE_HAS_DATABASE_AND_TAXON = Rule(
    number=1,
    subject=Subject.GENE,
    message="The gene's file gave no database or taxon: name them for the export",
    is_broken=lambda proposal: not proposal.db or not proposal.taxon,
)
GENE_ID_IS_ONE_WORD = Rule(
    number=1,
    subject=Subject.GENE,
    message="The gene's id holds a space or a bar",
    is_broken=lambda proposal: _SPACE_OR_BAR.search(proposal.gene_id + proposal.db) is not None,
)
CODE_OPEN_TO_CURATORS = Rule(
    number=1,
    subject=Subject.EVIDENCE,
    message="{code} is not an evidence code that a curator can give here",
    is_broken=lambda proposal: proposal.code not in EVIDENCE,
)
REFERENCE_IS_WELL_FORMED = Rule(
    number=30,
    subject=Subject.EVIDENCE,
    message="The reference is not a PMID, DOI or GO_REF",
    is_broken=lambda proposal: proposal.reference != "" and not is_reference(proposal.reference),
)
PAPER_IS_CITED = Rule(
    number=None,
    subject=Subject.EVIDENCE,
    message="{code} needs its paper's PMID",
    is_broken=lambda proposal: (
        proposal.code in _CODES_THAT_CITE_A_PAPER and not proposal.reference.startswith(("PMID:", "DOI:"))
    ),
)
WITH_FROM_IS_WELL_FORMED = Rule(
    number=1,
    subject=Subject.EVIDENCE,
    message="With/from needs ids like UniProtKB:P12345",
    is_broken=lambda proposal: not all(map(_PREFIXED_ID.fullmatch, proposal.with_from)),
)
EXPRESSION_ONLY_FOR_PROCESSES = Rule(
    number=6,
    subject=Subject.EVIDENCE,
    message="{code} is only for biological processes",
    is_broken=lambda proposal: proposal.code in ("IEP", "HEP") and proposal.aspect != "BP",
)
NO_IPI_FOR_CATALYSIS = Rule(
    number=7,
    subject=Subject.EVIDENCE,
    message="IPI cannot support a catalytic activity",
    is_broken=lambda proposal: proposal.code == "IPI" and proposal.is_catalytic,
)
IC_NAMES_ITS_TERMS = Rule(
    number=16,
    subject=Subject.EVIDENCE,
    message="IC needs GO ids in with/from",
    is_broken=lambda proposal: proposal.code == "IC" and not _are_go_ids(proposal.with_from),
)
WITH_FROM_IS_FORBIDDEN = Rule(
    number=17,
    subject=Subject.EVIDENCE,
    message="{code} takes no with/from",
    is_broken=lambda proposal: proposal.code in ("IDA", "HDA", "TAS", "NAS") and bool(proposal.with_from),
)
WITH_FROM_IS_REQUIRED = Rule(
    number=18,
    subject=Subject.EVIDENCE,
    message="{code} needs the other gene in with/from",
    is_broken=lambda proposal: proposal.code in ("IPI", "IGI", "ISS", "ISO", "ISA") and not proposal.with_from,
)

RULES = [
    LIVE_TERM,
    NO_BARE_BINDING,
    TERM_OPEN_TO_ANNOTATION,
    TERM_FITS_TAXON,
    NOT_SETTLED_BY_RELEASE,
    GENE_HAS_DATABASE_AND_TAXON,
    GENE_ID_IS_ONE_WORD,
    CODE_OPEN_TO_CURATORS,
    REFERENCE_IS_WELL_FORMED,
    PAPER_IS_CITED,
    WITH_FROM_IS_WELL_FORMED,
    EXPRESSION_ONLY_FOR_PROCESSES,
    NO_IPI_FOR_CATALYSIS,
    IC_NAMES_ITS_TERMS,
    WITH_FROM_IS_FORBIDDEN,
    WITH_FROM_IS_REQUIRED,
]
"""In the order in which their faults are reported."""


def _check(proposal: Proposal, rules: Iterable[Rule]) -> Iterator[str]:
    for rule in rules:
        if rule.is_broken(proposal):
            yield rule.fault(proposal)
            if rule.ends_checking:
                return


def _split_with_from(field: str) -> list[str]:
    return _WITH_FROM_SEPARATOR.split(field) if field else []


def evidence_faults(code: str, reference: str, with_from: str, aspect: str, is_catalytic: bool) -> Iterator[str]:
    """Check the evidence that a curator gives.

    Parameters
    ----------
    code, reference, with_from
        As they would stand in a GAF file. The last two may be empty.
    aspect
        The term's aspect: BP, MF or CC.
    is_catalytic
        Whether the term is a catalytic activity.

    Returns
    -------
    Iterator of str
        A message for each rule that is broken.

    Examples
    --------
    >>> list(evidence_faults("IEP", "PMID:1", "", "MF", False))
    ['IEP is only for biological processes (rule 6)']
    """
    proposal = Proposal(code, reference, _split_with_from(with_from), aspect, is_catalytic)
    return _check(proposal, [rule for rule in RULES if rule.subject is Subject.EVIDENCE])


def _proposals(rows: pd.DataFrame, ontology: Ontology, taxon_rules: TaxonRules) -> Iterator[Proposal]:
    catalytic_terms = catalytic(ontology)
    blocks_in = {taxon: blocked_terms(ontology, taxon_rules, taxon) for taxon in rows["taxon"].unique()}
    columns = ["gene", "db", "taxon", "position", "aspect", "status", "evidence", "reference", "with_from"]
    for row in rows[columns].astype(object).itertuples(index=False):
        is_live = row.position >= 0
        yield Proposal(
            code=row.evidence or DEFAULT_EVIDENCE,
            reference=row.reference,
            with_from=_split_with_from(row.with_from),
            aspect=row.aspect,
            is_catalytic=is_live and bool(catalytic_terms[row.position]),
            is_live=is_live,
            block=int(blocks_in[row.taxon][row.position]) if is_live else Block.NONE,
            status=row.status,
            gene_id=row.gene,
            db=row.db,
            taxon=row.taxon,
        )


def faults(rows: pd.DataFrame, ontology: Ontology, rules: TaxonRules) -> Array:
    """Check decisions against every rule.

    Parameters
    ----------
    rows
        Decisions from `gofunc.curation.standing.described`.
    ontology
        The ontology that they were described with.
    rules
        The taxon constraints and lineages. They may be empty.

    Returns
    -------
    Array
        For each decision, its faults as one text, which is empty if it is fit to submit.
    """
    return np.array(["; ".join(_check(proposal, RULES)) for proposal in _proposals(rows, ontology, rules)], object)
