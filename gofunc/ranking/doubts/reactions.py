"""A sibling's reaction, for an enzyme whose own reaction experiments show."""

from gofunc.common.arrays import Array, as_csr
from gofunc.ranking.blocks import catalytic
from gofunc.ranking.doubts.base import Grounds, RowDoubt, overlapping, sibling_reactions


class SiblingReaction(RowDoubt):
    title = "Sibling reaction"

    def chosen_rows(self) -> Array:
        return self.tested_among(catalytic(self.ontology))

    def find_grounds(self) -> Grounds:
        # Siblings that share a descendant describe one reaction in two ways, such as by its donor and its acceptor.
        different = sibling_reactions(self.ontology, self.terms) > overlapping(self.ontology, self.terms)
        return self.rivals_among(as_csr(different))

    def sentence(self, row: str, place: str) -> str:
        return f"Experiments show a related but different reaction: {row}."
