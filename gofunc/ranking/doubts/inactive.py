"""A molecular function for a gene whose name says that it has lost its family's."""

import numpy as np

from gofunc.common.arrays import Array, as_csr
from gofunc.ranking.blocks import catalytic
from gofunc.ranking.doubts.base import Doubt, Grounds

DEAD = r"\binactive\b|\bnon-?functional\b|(?:^|[^/])\bpseudogene\b"
"""HGNC's "gene/pseudogene" is left out, as it names a gene that works in some people."""
NO_ENZYME = r"\bnon-?catalytic\b|\bpseudo-?[a-z]+ase\b"
"""Such as "pseudokinase". These proteins bind and regulate, so only catalytic terms are in doubt."""
_ANY_FUNCTION = 0
_CATALYSIS = 1


class InactiveByName(Doubt):
    title = "Inactive by name"

    def find_grounds(self) -> Grounds:
        names = self.release.genes["name"].str.lower()
        # A name of one word, such as the fly's "inactive", describes the mutant and not the protein.
        is_dead = (names.str.contains(DEAD) & (names != "inactive")).to_numpy()
        genes = np.flatnonzero(is_dead | names.str.contains(NO_ENZYME).to_numpy())
        terms = np.array([self.ontology.aspect == "MF", catalytic(self.ontology)])
        return Grounds(genes, np.where(is_dead[genes], _ANY_FUNCTION, _CATALYSIS), as_csr(terms))

    def in_words(self, facts: Array, terms: Array) -> list[str]:
        names = self.release.genes["name"].array[self.grounds.genes[facts]].tolist()
        return [f"The gene's name says that it lacks its family's activity: \"{name}\"." for name in names]
