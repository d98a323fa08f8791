"""A term above one of the gene's NOT rows, or a sibling of a reaction that it is said not to have.

A curator writes NOT where a gene looks as if it had the function. What makes it look so also suggests the terms
around it, which the NOT row does not formally rule out.
"""

import numpy as np

from gofunc.common.arrays import Array, as_csr
from gofunc.ranking.doubts.base import Grounds, RowDoubt, sibling_reactions, tested_terms


class NearNot(RowDoubt):
    title = "Near a NOT"

    def chosen_rows(self) -> Array:
        return self.release.rows["negated"].to_numpy()

    def find_grounds(self) -> Grounds:
        ontology = self.ontology
        # A NOT beside a reaction that the gene has tells which substrate it takes, and casts no doubt on that reaction.
        beside = sibling_reactions(ontology, self.terms) > tested_terms(self.release)[self.genes]
        near = as_csr(ontology.closure[self.terms] + beside)
        return Grounds(self.genes, np.arange(len(self.genes)), near)

    def sentence(self, row: str, place: str) -> str:
        return f"The gene has NOT {row}{place}."
