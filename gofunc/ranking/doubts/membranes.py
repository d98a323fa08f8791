"""A part of a membrane that the gene has only by IEA, when experiments found it in another.

Pipelines give a gene the membrane of its best-known relative, and the suggestion would add detail to that guess.
Other places are left out, since soluble proteins often move between them.
"""

import numpy as np

from gofunc.common.arrays import Array, as_csr
from gofunc.data.ontology import Ontology
from gofunc.ranking.doubts.base import Grounds, RowDoubt, curated_terms, overlapping
from gofunc.ranking.doubts.complexes import complexes

MEMBRANE = "GO:0016020"
"""The id of membrane."""
SCREENS = ["HTP", "HDA"]
"""A screen finds many proteins in a membrane that they only pass through."""


def _membranes(ontology: Ontology) -> Array:
    return ontology.under(ontology.positions([MEMBRANE])) & ~complexes(ontology)


def _whole_membranes(ontology: Ontology) -> Array:
    """Without the parts, since one such as "anchored component of membrane" may be in any."""
    names = ontology.terms["name"]
    return _membranes(ontology) & (names.str.endswith(" membrane") & ~names.str.endswith(" of membrane")).to_numpy()


class AnotherMembrane(RowDoubt):
    title = "Another membrane"

    def chosen_rows(self) -> Array:
        return self.tested_among(_membranes(self.ontology)) & ~self.release.rows["evidence"].isin(SCREENS).to_numpy()

    def find_grounds(self) -> Grounds:
        release = self.release
        ontology = self.ontology
        stated = release.direct(_whole_membranes(ontology)[release.rows["term"]] & ~release.rows["negated"].to_numpy())
        guessed = as_csr(stated > curated_terms(release))
        elsewhere = as_csr(guessed[self.genes] > overlapping(ontology, self.terms))
        return Grounds(self.genes, np.arange(len(self.genes)), as_csr((elsewhere @ ontology.below) > elsewhere))

    def sentence(self, row: str, place: str) -> str:
        return f"This term lies in a membrane that the gene has only by IEA. Experiments found it in another: {row}."
