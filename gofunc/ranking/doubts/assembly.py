"""A complex, for a gene that is known only to help build it.

An assembly factor shares its papers, partners and processes with the subunits, but leaves before the complex works.
"""

import numpy as np

from gofunc.common.arrays import Array, Matrix, as_csr, entry_rows, row_sizes, with_data
from gofunc.common.caching import once_per_object
from gofunc.ranking.doubts.base import Grounds, RowDoubt
from gofunc.ranking.doubts.complexes import close_complexes, named_after
from gofunc.ranking.doubts.groups import FEWEST_GIVEN, LEAST_SHARE


class AssemblyFactor(RowDoubt):
    """A row argues against the complex that is built, its parts and kinds, and the complexes that it goes into."""

    title = "Assembly factor"

    @property
    @once_per_object
    def _built(self) -> Matrix:
        """Process × the complex whose assembly it is."""
        return as_csr(named_after(self.ontology, "assembly", "BP").T)

    def chosen_rows(self) -> Array:
        """Subunits take part in assembly too, so a gene that any row puts in the complex is left out."""
        is_chosen = self.tested_among(row_sizes(self._built) > 0)
        rows = self.release.rows[is_chosen]
        is_member = self._built[rows["term"].to_numpy()].multiply(self.release.unfolded[rows["gene"].to_numpy()])
        is_chosen[is_chosen] = row_sizes(as_csr(is_member)) == 0
        return is_chosen

    def find_grounds(self) -> Grounds:
        ontology = self.ontology
        held = self.release.unfolded
        processes, of_fact = np.unique(self.terms, return_inverse=True)
        built = self._built[processes]
        subunits = as_csr(built @ held.T)
        shared = as_csr(subunits.astype(np.int32) @ held)
        needed = np.maximum(FEWEST_GIVEN, LEAST_SHARE * row_sizes(subunits))
        usual = with_data(shared, shared.data >= needed[entry_rows(shared)])
        around = as_csr((usual + built @ ontology.closure).multiply(close_complexes(ontology)))
        doubted = as_csr(around + built @ ontology.below)[of_fact] > held[self.genes]
        return Grounds(self.genes, np.arange(len(self.genes)), as_csr(doubted))

    def sentence(self, row: str, place: str) -> str:
        return f"The gene may help to build a complex without being part of it: it has {row}, but not that complex."
