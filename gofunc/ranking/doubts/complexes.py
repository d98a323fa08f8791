"""A closely related complex, or its work, for a subunit whose own complex experiments show.

Such complexes often share a core, which suggests each of them for the subunits that tell them apart.
"""

import numpy as np

from gofunc.common.arrays import Array, Matrix, as_csr, column_sizes, entry_rows, incidence, row_sizes, with_data
from gofunc.data.ontology import Ontology
from gofunc.ranking.doubts.base import Grounds, RowDoubt, curated_terms
from gofunc.ranking.doubts.groups import FEWEST_GIVEN, LEAST_SHARE

COMPLEX = "GO:0032991"
"""The id of protein-containing complex."""
LARGEST_FAMILY = 50
"""A term with more terms under it, such as "transferase complex", gathers complexes that have little in common."""
LEAST_OF_CARRIERS = 0.5
"""A term is typical of a complex only if its subunits are this share of the genes that have the term."""


def complexes(ontology: Ontology) -> Array:
    """A mask of the terms under protein-containing complex."""
    return ontology.under(ontology.positions([COMPLEX])) & (ontology.ids != COMPLEX)


def close_complexes(ontology: Ontology) -> Array:
    """The same without the broad ones."""
    return complexes(ontology) & (row_sizes(ontology.below) <= LARGEST_FAMILY)


def named_after(ontology: Ontology, ending: str, aspect: str) -> Matrix:
    """Complex × the terms with its name and an ending, such as "activity". go-basic.obo has no such links."""
    names = ontology.terms["name"].reset_index(drop=True)
    endings = names[(ontology.aspect == aspect) & names.str.endswith(f" {ending}")].str.removesuffix(f" {ending}")
    wholes, named = (part.str.removesuffix(" complex").reset_index() for part in (names[complexes(ontology)], endings))
    pairs = wholes.merge(named, on="name", suffixes=("_complex", "_named"))
    return incidence(pairs["index_complex"], pairs["index_named"], (len(names), len(names)))


class RelatedComplex(RowDoubt):
    title = "Related complex"

    def chosen_rows(self) -> Array:
        return self.tested_among(complexes(self.ontology))

    def find_grounds(self) -> Grounds:
        ontology = self.ontology
        families = as_csr(ontology.closure[self.terms].multiply(close_complexes(ontology)))
        rivals = self.rivals_among(families @ ontology.below)
        work = rivals.terms @ named_after(ontology, "activity", "MF") + self._work_of(rivals.terms)
        return rivals._replace(terms=as_csr(rivals.terms + (work > curated_terms(self.release)[self.genes])))

    def _work_of(self, rivals: Matrix) -> Matrix:
        """Fact × the functions and processes that the shared core owes to a rival complex.

        They are typical of the rival. A subunit that only the rival has carries them, and none that only the gene's
        own complex has.
        """
        subunits = incidence(self.terms, self.genes, (len(self.ontology), len(self.release.ids)))
        held = as_csr(curated_terms(self.release).multiply(self.ontology.aspect != "CC"))
        counts = as_csr(subunits.astype(np.int32) @ held)
        of_subunits = np.maximum(FEWEST_GIVEN, LEAST_SHARE * row_sizes(subunits))[entry_rows(counts)]
        of_carriers = LEAST_OF_CARRIERS * column_sizes(held)[counts.indices]
        typical = with_data(counts, counts.data >= np.maximum(of_subunits, of_carriers))

        sharing = as_csr(rivals.multiply((subunits @ subunits.T)[self.terms]))
        facts, rival = entry_rows(sharing), sharing.indices
        ours, theirs = subunits[self.terms[facts]], subunits[rival]
        owed = typical[rival].multiply((theirs > ours) @ held) > (ours > theirs) @ held
        return as_csr(incidence(facts, np.arange(len(facts)), (len(self.genes), len(facts))) @ owed)

    def sentence(self, row: str, place: str) -> str:
        return f"Experiments place the gene in a related but different complex: {row}."
