"""Accepted decisions as a file that GO takes."""

import re
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, Matrix, incidence, lookup
from gofunc.common.errors import InputError
from gofunc.curation.checks import DEFAULT_EVIDENCE, faults, is_reference
from gofunc.data.ontology import Ontology
from gofunc.formats import submission
from gofunc.formats.columns import standard_reference
from gofunc.formats.species import named_taxon
from gofunc.formats.taxa import TaxonRules
from gofunc.ranking.blocks import wrong_taxon

PROTEIN_COMPLEX = "GO:0032991"
"""The id of protein-containing complex. A gene product is part of a complex, and located in any other component."""
WRITERS = {"gaf": submission.gaf, "gpad": submission.gpad}
_GROUP_NAME = re.compile(r"[A-Za-z][\w.-]*")
_DAY_LENGTH = len("YYYY-MM-DD")


class Origin(NamedTuple):
    """Where a submission's annotations come from."""

    reference: str
    assigned_by: str


def _count_reaching(genes: Array, terms: Array, chosen: Array, reach: Matrix) -> Array:
    """For each decision, how many of the chosen decisions on its gene reach its term through a term × term matrix."""
    is_live = terms >= 0
    chosen = chosen & is_live
    chosen_pairs = incidence(genes[chosen], terms[chosen], (len(genes), reach.shape[0])).astype(np.int32)
    counts = np.zeros(len(genes), np.int32)
    counts[is_live] = lookup(chosen_pairs @ reach, genes[is_live], terms[is_live])
    return counts


def _tensions(described: pd.DataFrame, ontology: Ontology) -> pd.Series:
    """For each acceptance, what another decision on its gene should make a curator look at again."""
    genes, _ = pd.factorize(described["gene"])
    terms = described["position"].to_numpy()
    is_rejected = (described["decision"] == "reject").to_numpy()
    is_accepted = (described["decision"] == "accept").to_numpy()
    rejected_above = _count_reaching(genes, terms, is_rejected, ontology.below)
    accepted_below = _count_reaching(genes, terms, is_accepted, ontology.closure) - 1  # each reaches itself
    tensions = np.select(
        [rejected_above > 0, accepted_below > 0],
        ["A broader term was rejected", "A narrower term is accepted too"],
        default="",
    )
    return pd.Series(tensions, described.index)


def _relations(rows: pd.DataFrame, ontology: Ontology) -> Array:
    """The relation of each row's gene product to its term."""
    complexes = ontology.under(ontology.positions([PROTEIN_COMPLEX]))
    return np.select(
        [rows["aspect"] == "MF", rows["aspect"] == "BP", complexes[rows["position"]]],
        ["enables", "involved_in", "part_of"],
        default="located_in",
    )


@dataclass(frozen=True, eq=False)
class Submission:
    """The accepted rows, split by GO's rules into those that are fit and those held back."""

    fit: pd.DataFrame
    """With the `relation` and `day` of each, and a `caution` where another decision is at odds with it."""
    held_back: pd.DataFrame
    """With the `fault` of each."""
    taxon_checked: bool
    """Whether the taxon constraints could be checked for every row."""

    @classmethod
    def of(
        cls, described: pd.DataFrame, ontology: Ontology, rules: TaxonRules, *, db: str = "", taxon: str = ""
    ) -> Self:
        """Check the accepted decisions.

        Parameters
        ----------
        described
            All the standing decisions, from `gofunc.curation.standing.described`.
        ontology
            The ontology that they were described with.
        rules
            The taxon constraints and lineages. They may be empty.
        db, taxon
            These fill in for genes whose file gave none.

        Returns
        -------
        Submission
            Its rows are sorted by gene and term.
        """
        if taxon:
            taxon = named_taxon(taxon)
        accepted = described[described["decision"] == "accept"]
        accepted = accepted.replace({"db": {"": db}, "taxon": {"": taxon}})
        accepted = accepted.assign(fault=faults(accepted, ontology, rules)).sort_values(["gene", "term"])

        is_fit = accepted["fault"] == ""
        fit = accepted[is_fit]
        fit = fit.assign(
            relation=_relations(fit, ontology),
            evidence=fit["evidence"].replace("", DEFAULT_EVIDENCE),
            caution=_tensions(described, ontology)[fit.index],
            day=fit["at"].str[:_DAY_LENGTH],
        )
        taxon_checked = all(wrong_taxon(ontology, rules, one) is not None for one in accepted["taxon"].unique())
        return cls(fit, accepted[~is_fit], taxon_checked)

    @staticmethod
    def check_origin(reference: str, assigned_by: str) -> Origin:
        """Check what a curator typed for a whole submission.

        Parameters
        ----------
        reference
            A PMID, DOI or GO_REF.
        assigned_by
            The group's name in GO.

        Returns
        -------
        Origin
            Both in their standard spelling.

        Raises
        ------
        InputError
            If GO would refuse either.
        """
        reference = standard_reference(reference)
        if not is_reference(reference):
            raise InputError(f"The reference must be a PMID, DOI or GO_REF, such as PMID:12345, not '{reference}'.")
        assigned_by = assigned_by.strip()
        if not _GROUP_NAME.fullmatch(assigned_by):
            raise InputError(
                f"Assigned-by must be your group's one-word name in GO, such as ZFIN, not '{assigned_by}'."
            )
        return Origin(reference, assigned_by)

    def file(self, format: str, *, reference: str, assigned_by: str) -> bytes:
        """Write the fit rows.

        Parameters
        ----------
        format
            "gaf" for GAF 2.2, or "gpad" for GPAD 2.0.
        reference
            It stands for the rows that have none of their own.
        assigned_by
            The group's name in GO.

        Returns
        -------
        bytes
            The file's content.
        """
        origin = self.check_origin(reference, assigned_by)
        rows = self.fit.replace({"reference": {"": origin.reference}})
        return WRITERS[format](rows, origin.assigned_by)
