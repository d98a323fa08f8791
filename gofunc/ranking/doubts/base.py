"""What every doubt has."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, Matrix, as_csr, entry_rows, incidence, lookup, per_value, with_data
from gofunc.common.caching import once_per_object
from gofunc.data.annotations import EXPERIMENTAL, Annotations
from gofunc.data.homology import Homology
from gofunc.data.ontology import IS_A, Ontology
from gofunc.ranking.blocks import catalytic

NO_GROUND = -1
TIE_BREAKS = ["term", "reference", "evidence"]
"""Rows are sorted by these, so that the row that is shown does not depend on the order of the file."""
INDIRECT = "contributes_to|colocalizes_with"
"""Rows with these relations give an activity or a place of the gene's partners, rather than its own."""


class Grounds(NamedTuple):
    """Facts about genes, each of which argues against some terms. A fact is often one row of a release."""

    genes: Array
    """By fact: its gene's position. Where several facts argue against one pair, the first is shown."""
    term_sets: Array
    """By fact: its row in `terms`. Facts that argue against the same terms can share one."""
    terms: Matrix
    """Set × term, boolean."""


@dataclass(frozen=True, eq=False)
class Doubt(ABC):
    """One kind of reason to think that a suggestion is wrong.

    Parameters
    ----------
    release
        The release that suggestions are made for.
    earlier
        An earlier release on the same genes, or None.
    others, homology
        Releases of other species, and the hits and orthologs that lead to them.
    """

    title: ClassVar[str]
    """Its name in the manual."""

    release: Annotations
    earlier: Annotations | None
    others: Sequence[Annotations]
    homology: Homology

    @abstractmethod
    def find_grounds(self) -> Grounds:
        """Find every fact of this kind. It is called once."""

    @abstractmethod
    def in_words(self, facts: Array, terms: Array) -> list[str]:
        """For each fact, by its place in the grounds, a sentence on why it argues against the term beside it."""

    @property
    def ontology(self) -> Ontology:
        return self.release.ontology

    @property
    @once_per_object
    def grounds(self) -> Grounds:
        return self.find_grounds()

    @property
    @once_per_object
    def _facts_by_gene(self) -> Matrix:
        genes = self.grounds.genes
        return incidence(genes, np.arange(len(genes)), (len(self.release.ids), len(genes)))

    def first_facts(self, genes: Array, terms: Array) -> Array:
        """For each pair of positions, the first fact that argues against it, or `NO_GROUND`."""
        of_gene = self._facts_by_gene[genes]
        pairs = entry_rows(of_gene)
        facts = of_gene.indices
        applies = lookup(self.grounds.terms, self.grounds.term_sets[facts], terms[pairs])
        doubted, first = np.unique(pairs[applies], return_index=True)
        found = np.full(len(genes), NO_GROUND)
        found[doubted] = facts[applies][first]
        return found


class RowDoubt(Doubt):
    """A doubt whose facts are rows of a release, one for each gene and term."""

    @property
    def source(self) -> Annotations:
        """The release that the rows are in."""
        return self.release

    @abstractmethod
    def chosen_rows(self) -> Array:
        """A mask of the rows that argue against something."""

    @abstractmethod
    def sentence(self, row: str, place: str) -> str:
        """The doubt in words, given the row's term, evidence and reference, and a clause on where that term lies."""

    @property
    @once_per_object
    def _rows(self) -> pd.DataFrame:
        return strongest_rows(self.source, self.chosen_rows())

    @property
    def genes(self) -> Array:
        """By fact: the position of its gene."""
        return self._rows["gene"].to_numpy()

    @property
    def terms(self) -> Array:
        """By fact: the position of its own term."""
        return self._rows["term"].to_numpy()

    def in_words(self, facts: Array, terms: Array) -> list[str]:
        clauses = places(self.ontology, self.terms[facts], terms)
        return list(map(self.sentence, cited(self.ontology, self._rows.iloc[facts]), clauses))

    def tested_among(self, is_chosen: Array) -> Array:
        """A mask of the experimental rows that say of the gene itself that it has a term in a mask."""
        rows = self.release.rows
        is_indirect = per_value(rows["qualifier"], lambda relations: relations.str.contains(INDIRECT))
        is_own = ~rows["negated"].to_numpy() & ~is_indirect
        return self.release.counts_as("experiment") & is_own & is_chosen[rows["term"]]

    def rivals_among(self, relatives: Matrix) -> Grounds:
        """Grounds against each fact's relatives, but for those that agree with one of the gene's facts.

        Those are the facts' ancestors, and the descendants of the gene's narrowest facts.
        """
        ontology = self.ontology
        stated = incidence(self.genes, self.terms, (len(self.release.ids), len(ontology)))
        above = stated @ (ontology.parents.astype(bool) @ ontology.closure)
        agreeing = above + (stated > above) @ ontology.below
        return Grounds(self.genes, np.arange(len(self.genes)), as_csr(relatives > agreeing[self.genes]))


@once_per_object
def curated_terms(release: Annotations) -> Matrix:
    """Gene × term, unfolded, without IEA. Several doubts need it."""
    return release.at("curated")


@once_per_object
def tested_terms(release: Annotations) -> Matrix:
    """The same from experiments alone."""
    return release.at("experiment")


def sibling_reactions(ontology: Ontology, terms: Array) -> Matrix:
    """For each term, those that share a catalytic is_a parent with it."""
    parents = ontology.parents
    is_a = with_data(parents, (parents.data == IS_A) & catalytic(ontology)[parents.indices])
    return as_csr(is_a[terms] @ is_a.T)


def overlapping(ontology: Ontology, terms: Array) -> Matrix:
    """For each term, those that it lies above or under, or shares a descendant with."""
    distinct, of_term = np.unique(terms, return_inverse=True)
    return as_csr(ontology.below[distinct] @ ontology.closure)[of_term]


def places(ontology: Ontology, own_terms: Array, terms: Array) -> list[str]:
    """For each row's own term, a clause on where it lies from the suggested term beside it."""
    closure = ontology.closure
    clauses = np.select(
        [own_terms == terms, lookup(closure, own_terms, terms), lookup(closure, terms, own_terms)],
        ["", ", which lies under this term", ", which lies above this term"],
        ", which lies beside this term",
    )
    return list(clauses.tolist())


def strongest_rows(release: Annotations, mask: Array) -> pd.DataFrame:
    """One of the chosen rows for each gene and term. Experiments come first, then other curated rows, then IEA."""
    rows = release.rows[mask]
    weakness = np.select([rows["evidence"].isin(EXPERIMENTAL), rows["evidence"] != "IEA"], [0, 1], 2)
    return rows.assign(weakness=weakness).sort_values(["weakness", *TIE_BREAKS]).drop_duplicates(["gene", "term"])


def labels(ontology: Ontology, terms: Array) -> list[str]:
    """The name and the id of the term at each position."""
    names = ontology.terms["name"].array[terms].tolist()
    return [f"{name} ({term_id})" for name, term_id in zip(names, ontology.ids[terms].tolist(), strict=True)]


def sources(rows: pd.DataFrame) -> list[str]:
    """For each row, such as ", by IDA in PMID:1", with as much of that as the file gives."""
    found = []
    for evidence, reference in zip(rows["evidence"].tolist(), rows["reference"].tolist(), strict=True):
        parts = [f"by {evidence}"] if evidence else []
        if reference:
            parts.append(f"in {reference.replace('|', ' and ')}")
        found.append(f", {' '.join(parts)}" if parts else "")
    return found


def cited(ontology: Ontology, rows: pd.DataFrame) -> list[str]:
    """Each row's term, evidence and reference, such as "nucleus (GO:0005634), by IDA in PMID:1"."""
    terms = labels(ontology, rows["term"].to_numpy())
    return [term + source for term, source in zip(terms, sources(rows), strict=True)]
