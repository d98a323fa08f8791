"""A term that the earlier release said the gene does not have.

A NOT row is often dropped because the term was never likely, or with its source. That does not make the term true.
"""

import numpy as np

from gofunc.common.arrays import Array, as_csr, lookup
from gofunc.data.annotations import Annotations
from gofunc.ranking.doubts.base import Grounds, RowDoubt, curated_terms


class EarlierNot(RowDoubt):
    """It argues against its term, the descendants, and the ancestors that the gene has no curated row for."""

    title = "An earlier NOT"

    @property
    def source(self) -> Annotations:
        return self.release if self.earlier is None else self.earlier

    def chosen_rows(self) -> Array:
        """The NOT rows that this release neither keeps nor overturns with a curated row."""
        rows = self.source.rows
        is_chosen = rows["negated"].to_numpy().copy()
        genes, terms = rows["gene"].to_numpy()[is_chosen], rows["term"].to_numpy()[is_chosen]
        is_kept = lookup(self.release.ruled_out, genes, terms)
        is_chosen[is_chosen] = ~is_kept & ~lookup(curated_terms(self.release), genes, terms)
        return is_chosen

    def find_grounds(self) -> Grounds:
        lineage = self.ontology.closure[self.terms] + self.ontology.below[self.terms]
        lacking = lineage > curated_terms(self.release)[self.genes]
        return Grounds(self.genes, np.arange(len(self.genes)), as_csr(lacking))

    def sentence(self, row: str, place: str) -> str:
        return f"In the earlier release the gene had NOT {row}{place}."
