"""What a curator asks to see of the queue."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from gofunc.common.arrays import Array
from gofunc.data.ontology import Ontology


class Order(StrEnum):
    """How to work through the queue."""

    RANK = "Rank"
    GENE = "Gene"
    TERM = "Term"


@dataclass(frozen=True, kw_only=True)
class Filters:
    """Which rows to show, and in what order. An empty field lets everything through."""

    aspects: Collection[str] = ()
    """Of BP, MF and CC."""
    labels: Collection[str] = ()
    """The words of each `Label` to show."""
    states: Collection[str] = ()
    """The words of each `State` to show. Swapped rows count as accepted."""
    most_carriers: int | None = None
    """Only terms that at most this many genes have."""
    branches: Collection[str] = ()
    """Only terms at or under these GO ids. An id that the ontology lacks matches nothing."""
    slim: str | None = None
    """Only terms at or under a term of this subset, other than a root. One that the ontology lacks matches nothing."""
    genes: Sequence[str] = ()
    """Ids or symbols."""
    text: str = ""
    """Words that must each be in the gene's id, symbol or name, or in the term's id or name."""
    fold: bool = True
    """Whether to show only the head of each chain."""
    order: str = Order.RANK
    """An `Order`, or its value."""

    def allowed_terms(self, ontology: Ontology, carriers: Array) -> Array:
        """Apply the filters that depend on the term alone.

        Parameters
        ----------
        ontology
            The queue's ontology.
        carriers
            How many genes have each term.

        Returns
        -------
        Array
            A mask of the terms that pass.
        """
        allowed = np.ones(len(ontology), bool)
        if self.most_carriers is not None:
            allowed &= carriers <= self.most_carriers
        if self.aspects:
            allowed &= np.isin(ontology.aspect, list(self.aspects))
        if self.branches:
            allowed &= ontology.under(ontology.positions(self.branches))
        if self.slim:
            slim_terms = ontology.subsets.get(self.slim, np.zeros(0, int))
            allowed &= ontology.under(slim_terms[~ontology.is_root[slim_terms]])
        return allowed
