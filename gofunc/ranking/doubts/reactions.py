"""A sibling's reaction, for an enzyme whose own reaction experiments show."""

from gofunc.common.arrays import Array
from gofunc.ranking.blocks import catalytic
from gofunc.ranking.doubts.base import Grounds, RowDoubt, other_reactions


class SiblingReaction(RowDoubt):
    title = "Sibling reaction"

    def chosen_rows(self) -> Array:
        return self.tested_among(catalytic(self.ontology))

    def find_grounds(self) -> Grounds:
        return self.rivals_among(other_reactions(self.ontology, self.terms))

    def sentence(self, row: str, place: str) -> str:
        return f"Experiments show a related but different reaction: {row}."
