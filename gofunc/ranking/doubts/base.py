"""What every doubt has."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, Matrix, entry_rows, incidence, lookup
from gofunc.common.caching import once_per_object
from gofunc.data.annotations import EXPERIMENTAL, Annotations
from gofunc.data.ontology import Ontology

NO_GROUND = -1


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
    """

    release: Annotations
    earlier: Annotations | None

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


def strongest_rows(release: Annotations, mask: Array) -> pd.DataFrame:
    """One of the chosen rows for each gene and term. Experiments come first, then other curated rows, then IEA."""
    rows = release.rows[mask]
    weakness = np.select([rows["evidence"].isin(EXPERIMENTAL), rows["evidence"] != "IEA"], [0, 1], 2)
    return rows.iloc[np.argsort(weakness, kind="stable")].drop_duplicates(["gene", "term"])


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
