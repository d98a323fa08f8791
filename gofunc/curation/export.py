"""Accepted decisions as a file that GO takes."""

import re
from dataclasses import dataclass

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
WRITERS = {"gaf": submission.gaf, "gpad": submission.gpad}


def _tensions(described: pd.DataFrame, ontology: Ontology) -> pd.Series:
    """For each decision, what another decision on its gene should make a curator look at again."""
    gene, term = pd.factorize(described["gene"])[0], described["position"].to_numpy()

    def reached(decision: str, relatives: Matrix) -> Array:
        chosen = (described["decision"] == decision).to_numpy() & (term >= 0)
        marked = incidence(gene[chosen], term[chosen], (len(gene), len(ontology))).astype(np.int32)
        return lookup(marked @ relatives, gene, np.maximum(term, 0))

    kinds = [reached("reject", ontology.below) > 0, reached("accept", ontology.closure) > 1]
    return pd.Series(
        np.select(kinds, ["A broader term was rejected", "A narrower term is accepted too"], ""), described.index
    )


@dataclass(frozen=True, eq=False)
class Submission:
    """The accepted rows, split by GO's rules into those that are fit and those held back."""

    fit: pd.DataFrame
    held_back: pd.DataFrame
    """With the `fault` of each."""
    taxon_checked: bool

    @classmethod
    def of(
        cls, described: pd.DataFrame, ontology: Ontology, rules: TaxonRules, *, db: str = "", taxon: str = ""
    ) -> "Submission":
        """`db` and `taxon` fill in for genes whose file gave none."""
        taxon = taxon and named_taxon(taxon)
        rows = described[described["decision"] == "accept"].replace({"db": {"": db}, "taxon": {"": taxon}})
        rows = rows.assign(fault=faults(rows, ontology, rules)).sort_values(["gene", "term"])
        fit = rows[rows["fault"] == ""]
        in_complex = ontology.under(ontology.positions([PROTEIN_COMPLEX]))[fit["position"]]
        kinds = [fit["aspect"] == "MF", fit["aspect"] == "BP", in_complex]
        fit = fit.assign(
            relation=np.select(kinds, ["enables", "involved_in", "part_of"], "located_in"),
            evidence=fit["evidence"].replace("", DEFAULT_EVIDENCE),
            caution=_tensions(described, ontology)[fit.index],
            day=fit["at"].str[:10],
        )
        checked = all(wrong_taxon(ontology, rules, one) is not None for one in rows["taxon"].unique())
        return cls(fit, rows[rows["fault"] != ""], checked)

    @staticmethod
    def check_origin(reference: str, assigned_by: str) -> tuple[str, str]:
        """Both in their standard spelling."""
        reference, assigned_by = standard_reference(reference), assigned_by.strip()
        if not is_reference(reference):
            raise InputError(f"The reference must be a PMID, DOI or GO_REF, such as PMID:12345, not '{reference}'.")
        if not re.fullmatch(r"[A-Za-z][\w.-]*", assigned_by):
            raise InputError(
                f"Assigned-by must be your group's one-word name in GO, such as ZFIN, not '{assigned_by}'."
            )
        return reference, assigned_by

    def file(self, format: str, *, reference: str, assigned_by: str) -> bytes:
        """GAF 2.2 or GPAD 2.0. `reference` stands for the rows that have none of their own."""
        reference, assigned_by = self.check_origin(reference, assigned_by)
        return WRITERS[format](self.fit.replace({"reference": {"": reference}}), assigned_by)
