"""A pair that the earlier release held, and that this one does not."""

import numpy as np

from gofunc.common.arrays import Array, as_csr, column_sizes, lookup
from gofunc.data.annotations import Annotations
from gofunc.formats.taxa import TaxonRules
from gofunc.ranking.blocks import Block, blocked_terms
from gofunc.ranking.doubts.base import Grounds, RowDoubt
from gofunc.ranking.protocols import SMALLEST_CAP
from gofunc.ranking.settings import MAX_SHARE


class Removed(RowDoubt):
    """A removed row argues against its term and the ancestors that went with it.

    A descendant would bring the term back, so it is in doubt too, unless the term is broad or GO says not to use
    it. Those are mostly removed for saying too little.
    """

    title = "Removed"

    @property
    def source(self) -> Annotations:
        return self.release if self.earlier is None else self.earlier

    def chosen_rows(self) -> Array:
        rows = self.source.rows
        if self.earlier is None:
            return np.zeros(len(rows), bool)
        is_held = lookup(self.release.unfolded, rows["gene"].to_numpy(), rows["term"].to_numpy())
        return ~is_held & ~rows["negated"].to_numpy()

    def find_grounds(self) -> Grounds:
        ontology = self.ontology
        lost = ontology.closure[self.terms] > self.release.unfolded[self.genes]
        carriers = column_sizes(self.source.unfolded)
        is_specific = (carriers <= max(SMALLEST_CAP, MAX_SHARE * len(self.release.ids))) & ~ontology.is_root
        is_specific &= blocked_terms(ontology, TaxonRules(), "") == Block.NONE
        narrower = as_csr(ontology.below.multiply(is_specific[:, None]))[self.terms]
        return Grounds(self.genes, np.arange(len(self.genes)), as_csr(lost + narrower))

    def sentence(self, row: str, place: str) -> str:
        return f"Removed since the earlier release, where the gene had {row}{place}."
