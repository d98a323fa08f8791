"""A closely related complex, or its activity, for a subunit whose own complex experiments show.

Such complexes often share a core, which suggests each of them for the subunits that tell them apart.
"""

from gofunc.common.arrays import Array, Matrix, as_csr, incidence, row_sizes
from gofunc.data.ontology import Ontology
from gofunc.ranking.doubts.base import Grounds, RowDoubt, curated_terms

COMPLEX = "GO:0032991"
"""The id of protein-containing complex."""
LARGEST_FAMILY = 50
"""A term with more terms under it, such as "transferase complex", gathers complexes that have little in common."""


def complexes(ontology: Ontology) -> Array:
    """A mask of the terms under protein-containing complex."""
    return ontology.under(ontology.positions([COMPLEX])) & (ontology.ids != COMPLEX)


class RelatedComplex(RowDoubt):
    title = "Related complex"

    def chosen_rows(self) -> Array:
        return self.tested_among(complexes(self.ontology))

    def find_grounds(self) -> Grounds:
        ontology = self.ontology
        is_family = complexes(self.ontology) & (row_sizes(ontology.below) <= LARGEST_FAMILY)
        families = as_csr(ontology.closure[self.terms].multiply(is_family))
        rivals = self.rivals_among(families @ ontology.below)
        activities = (rivals.terms @ self._activities()) > curated_terms(self.release)[self.genes]
        return rivals._replace(terms=as_csr(rivals.terms + activities))

    def _activities(self) -> Matrix:
        """Complex × the activity of the same name, such as that of "ribonuclease P". go-basic.obo has no such link."""
        names = self.ontology.terms["name"].reset_index(drop=True)
        expected = names[complexes(self.ontology)].str.removesuffix(" complex") + " activity"
        functions = names[self.ontology.aspect == "MF"]
        pairs = expected.reset_index().merge(functions.reset_index(), on="name", suffixes=("_complex", "_function"))
        return incidence(pairs["index_complex"], pairs["index_function"], (len(names), len(names)))

    def sentence(self, row: str, place: str) -> str:
        return f"Experiments place the gene in a related but different complex: {row}."
