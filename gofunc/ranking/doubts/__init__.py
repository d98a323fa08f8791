"""Reasons, found in the files themselves, to think that a suggestion is wrong. Each kind is one file."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from gofunc.common.arrays import Array, Matrix, as_csr, incidence
from gofunc.common.caching import once_per_object
from gofunc.data.annotations import Annotations
from gofunc.data.dataset import Dataset
from gofunc.data.homology import Homology
from gofunc.data.releases import carried_over
from gofunc.ranking.doubts.assembly import AssemblyFactor
from gofunc.ranking.doubts.base import NO_GROUND, Doubt, Grounds, RowDoubt
from gofunc.ranking.doubts.complexes import RelatedComplex
from gofunc.ranking.doubts.counterparts import CounterpartsNot
from gofunc.ranking.doubts.earlier_not import EarlierNot
from gofunc.ranking.doubts.family_tree import OutsideBranch
from gofunc.ranking.doubts.inactive import InactiveByName
from gofunc.ranking.doubts.membranes import AnotherMembrane
from gofunc.ranking.doubts.negated import NearNot
from gofunc.ranking.doubts.passed_over import PassedOver
from gofunc.ranking.doubts.reactions import SiblingReaction
from gofunc.ranking.doubts.regulators import RegulatorOnly
from gofunc.ranking.doubts.removed import Removed
from gofunc.ranking.doubts.subunits import InferredForSubunits
from gofunc.ranking.doubts.unplaced import HeldUnderUnknownTerm

DOUBTS: list[type[Doubt]] = [
    NearNot,
    EarlierNot,
    CounterpartsNot,
    Removed,
    InactiveByName,
    SiblingReaction,
    RelatedComplex,
    AssemblyFactor,
    InferredForSubunits,
    AnotherMembrane,
    RegulatorOnly,
    PassedOver,
    OutsideBranch,
    HeldUnderUnknownTerm,
]
"""In the order shown. The first has the bit 1 in a ranking's `doubt` column, the next 2, and so on."""

__all__ = ["DOUBTS", "Doubt", "Doubted", "Doubts", "Grounds", "RowDoubt"]

Positions = Array | Sequence[int]


class Doubted(NamedTuple):
    """The doubtful pairs among some terms. They are kept as two factors, as there can be very many."""

    term_sets: Matrix
    """Gene × set of terms."""
    terms: Matrix
    """Set × term."""

    def of_genes(self, genes: Array) -> Matrix:
        """Gene × term, for some of the genes."""
        return self.term_sets[genes] @ self.terms


@dataclass(frozen=True, eq=False)
class Doubts:
    """Every doubt about the pairs of one release. Keep one, as the first question does most of the work.

    Parameters
    ----------
    release
        The release that suggestions are made for. Genes and terms are asked about by their positions in it.
    earlier
        An earlier release of the organism, under the same kind of ids, or None.
    others
        Releases of other species, whose NOT rows count against a listed ortholog or a gene with the same symbol.
    homology
        The listed orthologs, and the hits that may contradict a shared symbol.

    Examples
    --------
    >>> from gofunc import example
    >>> old, new = example.releases()
    >>> tp53 = new.ids.get_loc("P79734")
    >>> Doubts(new, old).in_words([tp53], [new.ontology.position("GO:0005634")])
    ['']
    """

    release: Annotations
    earlier: Annotations | None = None
    others: Sequence[Annotations] = ()
    homology: Homology = field(default_factory=Homology)

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        """The doubts that a dataset's own releases give."""
        return cls(dataset.annotations, dataset.whole_previous, dataset.others, dataset.homology)

    @property
    @once_per_object
    def _kinds(self) -> list[Doubt]:
        earlier = None if self.earlier is None else carried_over(self.earlier, self.release)
        release = self.release.without_later_names()
        return [kind(release, earlier, self.others, self.homology) for kind in DOUBTS]

    def among(self, genes: Array, terms: Array) -> Doubted:
        """Mark pairs in bulk: those of the genes at some positions with the terms at others."""
        term_sets = []
        set_terms = []
        for doubt in self._kinds:
            grounds = doubt.grounds
            used, renumbered = np.unique(grounds.term_sets, return_inverse=True)
            term_sets.append(incidence(grounds.genes, renumbered, (len(self.release.ids), len(used))))
            set_terms.append(grounds.terms[used][:, terms])
        return Doubted(as_csr(sparse.hstack(term_sets))[genes], as_csr(sparse.vstack(set_terms)))

    def bits(self, genes: Positions, terms: Positions) -> Array:
        """Tell which doubts apply to some pairs.

        Parameters
        ----------
        genes, terms
            The positions of each pair's gene and term.

        Returns
        -------
        array of int
            For each pair, a bit for each of `DOUBTS` that applies, and so 0 if none does.
        """
        bits = np.zeros(len(genes), np.int16)
        for place, facts in enumerate(self._first_facts(genes, terms)):
            bits[facts != NO_GROUND] |= 1 << place
        return bits

    def in_words(self, genes: Positions, terms: Positions) -> list[str]:
        """Say what argues against some pairs.

        Parameters
        ----------
        genes, terms
            The positions of each pair's gene and term. A pair with a position of -1 has no doubt.

        Returns
        -------
        list of str
            For each pair, a sentence for each doubt, or an empty string.
        """
        texts = [""] * len(genes)
        for doubt, facts in zip(self._kinds, self._first_facts(genes, terms), strict=True):
            pairs = np.flatnonzero(facts != NO_GROUND)
            if len(pairs):
                sentences = doubt.in_words(facts[pairs], np.asarray(terms)[pairs])
                for pair, sentence in zip(pairs.tolist(), sentences, strict=True):
                    texts[pair] = f"{texts[pair]} {sentence}".lstrip()
        return texts

    def _first_facts(self, genes: Positions, terms: Positions) -> Array:
        """Doubt × pair."""
        genes = np.asarray(genes, np.int32)
        terms = np.asarray(terms, np.int32)
        is_placed = (genes >= 0) & (terms >= 0)
        facts = np.full((len(self._kinds), len(genes)), NO_GROUND)
        for place, doubt in enumerate(self._kinds):
            facts[place, is_placed] = doubt.first_facts(genes[is_placed], terms[is_placed])
        return facts
