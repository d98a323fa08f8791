"""Accepted decisions and NOTs as a file that GO takes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, Matrix, incidence, lookup
from gofunc.common.errors import InputError
from gofunc.curation import checks
from gofunc.curation.checks.codes import BY_SIMILARITY, DEFAULT_EVIDENCE, FROM_A_PAPER
from gofunc.curation.checks.evidence_rules import NO_REFERENCE, reference_is_given
from gofunc.curation.entries import ANNOTATING, DAY_LENGTH, FIELDS, Decision
from gofunc.curation.known import KnownPairs, whole_gene
from gofunc.curation.relations import DEFAULTS, WEAKER, default_relations
from gofunc.curation.standing import FOLLOWS
from gofunc.curation.vetting import Vetting
from gofunc.data.ontology import Ontology
from gofunc.formats import submission
from gofunc.formats.go_tables import FILE_NAMES, GoTables
from gofunc.formats.product_types import PROTEIN, product_type
from gofunc.formats.references import ids_in, is_reference, sources_in, standard_with_from
from gofunc.formats.species import named_taxon

WRITERS = {"gaf": submission.gaf, "gpad": submission.gpad}
_GROUP_NAME = re.compile(r"[A-Za-z][\w.-]*", re.ASCII)


@dataclass(frozen=True, kw_only=True)
class StandIns:
    """What a user gives for the rows that lack their own.

    Parameters
    ----------
    reference
        The reference that describes the method. It does not stand in for a NOT, nor under a code that reports a paper,
        such as IDA.
    db, taxon
        For genes whose file gave none.
    product_type
        For genes whose file does not say whether they make a protein, an RNA or a complex.
    """

    reference: str = ""
    db: str = ""
    taxon: str = ""
    product_type: str = ""

    def standard(self) -> "StandIns":
        """Each in its standard spelling, or an `InputError` for one that GO would refuse."""
        ids = [one for source in sources_in(self.reference) for one in source]
        if not all(map(is_reference, ids)):
            raise InputError(
                f"The reference must be a PMID, DOI or GO_REF, such as PMID:12345, not '{self.reference.strip()}'."
            )
        kind = product_type(self.product_type, db="")
        if self.product_type and not kind:
            raise InputError(f"The type must be protein, complex, or an RNA such as ncRNA, not '{self.product_type}'.")
        taxon = self.taxon.strip() and named_taxon(self.taxon)
        return StandIns(reference="|".join(ids), db=self.db.strip(), taxon=taxon, product_type=kind)


def standard_group(assigned_by: str, tables: GoTables) -> str:
    """A name for the column Assigned By, or an `InputError` if GO would refuse it."""
    name = assigned_by.strip()
    if not _GROUP_NAME.fullmatch(name):
        instead = f", not '{name}'" if name else ""
        raise InputError(f"Assigned-by must be a one-word name for your group, such as ZFIN or SmithLab{instead}.")
    if tables.groups is not None and name not in tables.groups:
        alike = [group for group in tables.groups if group.lower() == name.lower()]
        remedy = f"Write {alike[0]}." if alike else "Give your group's name as that file has it."
        raise InputError(f"{name} is not a group in GO's {FILE_NAMES['groups']} (rule 27). {remedy}")
    return name


def _count_reaching(genes: Array, terms: Array, chosen: Array, reach: Matrix) -> Array:
    """For each decision, how many of the chosen decisions on its gene reach its term through a term × term matrix."""
    is_live = terms >= 0
    chosen = chosen & is_live
    chosen_pairs = incidence(genes[chosen], terms[chosen], (len(genes), reach.shape[0])).astype(np.int32)
    counts = np.zeros(len(genes), np.int32)
    counts[is_live] = lookup(chosen_pairs @ reach, genes[is_live], terms[is_live])
    return counts


def _tensions(described: pd.DataFrame, ontology: Ontology) -> pd.Series:
    """For each acceptance and NOT, what another decision on its gene should make a curator look at again."""
    genes, _ = pd.factorize(described["gene"])
    terms = described["position"].to_numpy()
    is_rejected = (described["decision"] == "reject").to_numpy()
    is_accepted = (described["decision"] == "accept").to_numpy()
    is_negated = (described["decision"] == "not").to_numpy()
    accepted_at_or_below = _count_reaching(genes, terms, is_accepted, ontology.closure)
    applies = {
        "A narrower term is accepted, against this NOT": is_negated & (accepted_at_or_below > 0),
        "A broader term has a NOT": is_accepted & (_count_reaching(genes, terms, is_negated, ontology.below) > 0),
        "A broader term was rejected": is_accepted & (_count_reaching(genes, terms, is_rejected, ontology.below) > 0),
        "A narrower term is accepted too": is_accepted & (accepted_at_or_below > 1),
    }
    return pd.Series(np.select(list(applies.values()), list(applies), default=""), described.index)


def _weak_premise(known: KnownPairs, gene: str, term_id: str) -> str:
    """What is amiss with a term that an IC cites, or else an empty string."""
    if known.denies(gene, term_id):
        return f"IC cites {term_id}, against which the gene has a NOT"
    if not known.has(gene, term_id):
        return f"IC cites {term_id}, which the gene does not have"
    return "" if known.holds(gene, term_id) else f"IC cites {term_id}, which the gene has only by IEA"


def _overstated(known: KnownPairs, with_from: str, term_id: str, relation: str) -> str:
    """That none of the cited genes has the term by as strong a relation as the row's, or else an empty string."""
    holders = [gene for gene in map(whole_gene, ids_in(with_from)) if known.holds(gene, term_id)]
    if not holders or any(known.holds_in_full(gene, term_id) for gene in holders):
        return ""
    weaker = "only contributes to this function" if relation == "enables" else "has this term only by a weaker relation"
    return f"The row says {relation}, but {holders[0]} {weaker}"


def _cautions(fit: pd.DataFrame, tensions: pd.Series, vetting: Vetting) -> list[str]:
    """For each row that GO would take, what the curator should still weigh: its doubt first."""
    is_accepted = fit["decision"] == "accept"
    accepted = set(zip(fit["gene"][is_accepted], fit["term"][is_accepted], strict=True))
    known = vetting.known
    cautions = []
    for row, tension in zip(fit.itertuples(), tensions[fit.index], strict=True):
        found = [row.doubt, tension]
        if known and row.decision == "not" and known.holds(row.gene, row.term):
            found.append("The release has this term for the gene, with curated evidence")
        if known and row.evidence == "IC":
            premises = [term_id for term_id in ids_in(row.with_from) if (row.gene, term_id) not in accepted]
            found += [_weak_premise(known, row.gene, term_id) for term_id in premises]
        if row.decision == "accept" and row.evidence in BY_SIMILARITY and row.relation not in WEAKER:
            found.append(_overstated(vetting.known_anywhere, row.with_from, row.term, row.relation))
        cautions.append("; ".join(filter(None, found)))
    return cautions


def _current_relations(rows: pd.DataFrame, ontology: Ontology) -> pd.Series:
    """A default relation follows its term, when GO moves that into or out of the complexes, or replaces it.

    A relation is checked when it is decided, so one of these that does not fit today did fit an earlier ontology.
    """
    relations = rows["relation"]
    is_of_component = (rows["aspect"] == "CC") & relations.isin(["part_of", "located_in"])
    is_replaced = rows["status"].str.startswith(FOLLOWS) & relations.isin(DEFAULTS)
    follows = (rows["position"] >= 0) & ((relations == "") | is_of_component | is_replaced)
    return relations.mask(follows, default_relations(ontology, rows["position"].clip(lower=0)))


def _completed(rows: pd.DataFrame, vetting: Vetting, given: StandIns) -> pd.DataFrame:
    """The rows as they would be written, but with an empty type where nothing tells it."""

    def current_ids(with_from: str) -> str:
        return re.sub(r"[^|,]+", lambda one: vetting.kinds.current_id(one[0]), standard_with_from(with_from))

    evidence = rows["evidence"].replace("", DEFAULT_EVIDENCE)
    takes_stand_in = (rows["reference"].str.strip() == "") & ~evidence.isin(FROM_A_PAPER) & (rows["decision"] != "not")
    db = [vetting.standard_db(own or given.db) for own in rows["db"]]
    return rows.assign(
        relation=_current_relations(rows, vetting.ontology),
        evidence=evidence,
        reference=rows["reference"].mask(takes_stand_in, given.reference),
        with_from=list(map(current_ids, rows["with_from"])),
        db=db,
        taxon=rows["taxon"].replace("", given.taxon),
        type=[kind or given.product_type for kind in map(product_type, rows["type"], db)],
    )


@dataclass(frozen=True, eq=False)
class Submission:
    """The accepted rows and the NOTs, split by GO's rules into those that are fit and those held back."""

    fit: pd.DataFrame
    """With the `relation` and `day` of each, and a `caution`: its doubt, or that something else is at odds with it."""
    held_back: pd.DataFrame
    """With the `fault` of each."""
    not_checked: list[str]
    """A line for each rule that lacks its table."""
    untyped: int
    """How many fit rows are written as proteins only because nothing says what their genes make."""
    tables: GoTables

    @classmethod
    def of(cls, described: pd.DataFrame, vetting: Vetting, stand_ins: StandIns | None = None) -> Self:
        """Check the decisions that make annotations.

        Parameters
        ----------
        described
            All the standing decisions, from `gofunc.curation.standing.described`, on the ontology of `vetting`.
        vetting
            The rules.
        stand_ins
            What the rows that lack it take. They are checked with it in place.

        Returns
        -------
        Submission
            Its rows are sorted by gene and term.
        """
        rows = described[described["decision"].isin(ANNOTATING)].sort_values(["gene", "term"])
        rows = _completed(rows, vetting, (stand_ins or StandIns()).standard())
        decisions = (Decision(**fields) for fields in rows[FIELDS].astype(object).to_dict("records"))
        faults = ["; ".join(vetting.faults(decision, final=True)) for decision in decisions]
        rows = rows.assign(fault=pd.Series(faults, rows.index, str))

        is_fit = rows["fault"] == ""
        fit = rows[is_fit]
        untyped = int((fit["type"] == "").sum())
        fit = fit.assign(
            type=fit["type"].replace("", PROTEIN),
            caution=_cautions(fit, _tensions(described, vetting.ontology), vetting),
            day=fit["at"].str[:DAY_LENGTH],
        )
        not_checked = [*vetting.taxa_not_checked(list(rows["taxon"].unique())), *checks.not_checked(vetting.tables)]
        if vetting.tables.groups is None:
            not_checked.append(f"Assigned-by (rule 27): not checked without {FILE_NAMES['groups']}")
        return cls(fit, rows[~is_fit], not_checked, untyped, vetting.tables)

    @classmethod
    def joined(cls, parts: Sequence["Submission"]) -> Self:
        """Several projects' rows as one submission."""
        return cls(
            pd.concat([part.fit for part in parts], ignore_index=True),
            pd.concat([part.held_back for part in parts], ignore_index=True),
            list(dict.fromkeys(line for part in parts for line in part.not_checked)),
            sum(part.untyped for part in parts),
            sum((part.tables for part in parts), GoTables()),
        )

    @property
    def awaits_reference(self) -> pd.Series:
        """A mask of the held-back rows that lack nothing but a reference, which one for the export would supply."""
        return self.held_back["fault"] == reference_is_given.numbered(NO_REFERENCE)

    @property
    def why_empty(self) -> str:
        """What to tell a user who asks for a file when no row is fit."""
        if self.held_back.empty:
            return "No row is accepted yet, so there is nothing to submit."
        if self.awaits_reference.any():
            return (
                "No row is fit to submit yet. Give a reference (--reference on the command line) for those with none."
            )
        return "None of the accepted rows is fit to submit."

    def file(self, format: str, *, assigned_by: str) -> bytes:
        """Write the fit rows.

        Parameters
        ----------
        format
            "gaf" for GAF 2.2, or "gpad" for GPAD 2.0.
        assigned_by
            The group's name in GO.

        Returns
        -------
        bytes
            The file's content. A row that cites several papers takes a line for each, as GO's rule 55 asks.
        """
        group = standard_group(assigned_by, self.tables)
        sources = [["|".join(ids) for ids in sources_in(cell)] for cell in self.fit["reference"]]
        lines = self.fit.assign(reference=pd.Series(sources, self.fit.index, object)).explode("reference")
        return WRITERS[format](lines.assign(negated=lines["decision"] == "not"), group)
