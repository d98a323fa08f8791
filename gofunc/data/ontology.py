"""The Gene Ontology as a sparse graph."""

import datetime
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, Matrix, as_csr, row_of, row_sizes
from gofunc.common.caching import once_per_object
from gofunc.formats.obo import date_in_version

ASPECTS = {"BP": "Biological process", "MF": "Molecular function", "CC": "Cellular component"}
IS_A, PART_OF = 1, 2


@dataclass(frozen=True, eq=False)
class Ontology:
    """Live terms, ordered so that parents come before their children. Arrays refer to terms by position.

    >>> from gofunc import example
    >>> go = example.ontology()
    >>> go.label("GO:0005739")
    'mitochondrion (GO:0005739)'
    >>> "GO:0005737" in go.ancestors("GO:0005739")
    True
    """

    terms: pd.DataFrame
    """Indexed by id: name, definition, aspect, and subsets (separated by spaces)."""
    retired: pd.DataFrame
    """Secondary and obsolete ids: name, and the position of their successor (-1 if they have none)."""
    parents: Matrix
    """Term × parent, holding IS_A or PART_OF, inside one aspect."""
    closure: Matrix
    """Term × ancestor, each term included."""
    version: str
    checksum: str = ""

    def __len__(self) -> int:
        return len(self.terms)

    def __contains__(self, term: str) -> bool:
        return bool(self.positions([term])[0] >= 0)

    def __repr__(self) -> str:
        return f"<Ontology {self.version}: {len(self):,} terms>"

    @property
    def date(self) -> datetime.date | None:
        """The day of the release, or None if the file does not say."""
        return date_in_version(self.version)

    @property
    def ids(self) -> pd.Index:
        return self.terms.index

    @property
    @once_per_object
    def aspect(self) -> Array:
        return self.terms["aspect"].to_numpy(str)

    @property
    @once_per_object
    def below(self) -> Matrix:
        """Term × descendant, each term included."""
        return as_csr(self.closure.T)

    @property
    @once_per_object
    def children(self) -> Matrix:
        return as_csr(self.parents.T)

    @property
    @once_per_object
    def is_root(self) -> Array:
        return row_sizes(self.parents) == 0

    @property
    @once_per_object
    def subsets(self) -> Mapping[str, Array]:
        """The positions of the terms in each subset, slims included."""
        listed = self.terms["subsets"].reset_index(drop=True)
        tags = listed[listed != ""].str.split().explode()
        return {str(name): members.to_numpy() for name, members in tags.groupby(tags).groups.items()}

    def positions(self, ids: Iterable[str]) -> Array:
        """Each id's position, following merges and replacements; -1 for an unknown or obsolete id."""
        wanted = pd.Index(ids if isinstance(ids, pd.Series | pd.Index) else list(ids), dtype=str)
        successors = np.append(self.retired["successor"].to_numpy(), -1)
        direct = self.ids.get_indexer(wanted)
        if (missing := direct < 0).any():
            direct[missing] = successors[self.retired.index.get_indexer(wanted[missing])]
        return direct.astype(np.int32)

    def position(self, term: str) -> int:
        if (found := int(self.positions([term])[0])) < 0:
            raise KeyError(term)
        return found

    def label(self, term: str) -> str:
        position = self.position(term)
        return f"{self.terms['name'].iloc[position]} ({self.ids[position]})"

    def ancestors(self, term: str) -> set[str]:
        """The term and all above it over is_a and part_of."""
        return set(self.ids[row_of(self.closure, self.position(term))])

    def under(self, positions: Array) -> Array:
        """A mask of the given terms and all their descendants. Positions of -1 are ignored."""
        mask = np.zeros(len(self), bool)
        mask[self.below[positions[positions >= 0]].indices] = True
        return mask

    def named(self, text: str) -> list[str]:
        """The id of the term that has this id or exactly this name, in any letter case: a list of one or none."""
        if (position := self.positions([text.strip().upper()])[0]) >= 0:
            return [self.ids[position]]
        return list(self.ids[self.terms["name"].str.lower() == text.strip().lower()][:1])

    def search(self, text: str) -> Array:
        """A mask of the terms whose id or name holds the text, in any letter case."""
        return np.asarray(self._searchable.str.contains(text.lower(), regex=False))

    @property
    @once_per_object
    def _searchable(self) -> pd.Series:
        return (self.terms["name"] + " " + self.ids.to_series()).str.lower()
