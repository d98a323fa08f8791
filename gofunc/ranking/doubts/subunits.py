"""A location that the other subunits of the gene's complex have only by inference.

Pipelines give a subunit the places of its relatives in other complexes and species. The suggestion would pass such a
guess on to the rest of a complex that has been studied, and never seen there.
"""

import numpy as np

from gofunc.common.arrays import Array, as_csr, incidence, row_sizes
from gofunc.ranking.doubts.base import Grounds, RowDoubt, tested_terms
from gofunc.ranking.doubts.complexes import complexes

FEWEST_SUBUNITS = 4
"""With fewer tested subunits, it says little that no experiment gives one of them a location."""


class InferredForSubunits(RowDoubt):
    title = "Inferred for subunits"

    def chosen_rows(self) -> Array:
        return self.tested_among(complexes(self.ontology))

    def find_grounds(self) -> Grounds:
        release = self.release
        subunits = incidence(self.terms, self.genes, (len(self.ontology), len(release.ids)))
        subunits = as_csr(subunits.multiply((row_sizes(subunits) >= FEWEST_SUBUNITS)[:, None]))
        inferred = (subunits @ release.unfolded) > (subunits @ tested_terms(release))
        locations = as_csr(inferred.multiply(self.ontology.aspect == "CC"))
        lacking = locations[self.terms] > release.unfolded[self.genes]
        return Grounds(self.genes, np.arange(len(self.genes)), as_csr(lacking))

    def sentence(self, row: str, place: str) -> str:
        return f"No experiment gives this term to any subunit of the gene's complex: {row}."
