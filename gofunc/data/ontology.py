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
IS_A = 1
PART_OF = 2
UNKNOWN = -1
"""The position of a term that an ontology lacks."""


@dataclass(frozen=True, eq=False)
class Ontology:
    """One release of the Gene Ontology, as `gofunc.load_ontology` returns it.

    A term has an *id*, such as ``GO:0005739``, and a *position*, which is its row in `terms` and in every matrix
    and mask. Parents come before their children. Only is_a and part_of links inside one aspect are followed.
    ``len(go)`` counts the live terms, and ``term_id in go`` also holds for a merged or replaced id.

    Attributes
    ----------
    terms : DataFrame
        The live terms, indexed by id: name, definition, aspect, and subsets (separated by spaces).
    retired : DataFrame
        Secondary and obsolete terms, indexed by id: name, and successor (a position, or -1 if there is none).
    parents : csr_array
        Term × parent, holding IS_A or PART_OF.
    closure : csr_array
        Term × ancestor, each term included.
    version : str
        The file's ``data-version``, or its date where that holds none. Empty if it has neither.
    checksum : str
        The SHA-256 of the file, where it is known.

    Examples
    --------
    >>> from gofunc import example
    >>> go = example.ontology()
    >>> go.label("GO:0005739")
    'mitochondrion (GO:0005739)'
    >>> "GO:0005737" in go.ancestors("GO:0005739")
    True
    """

    terms: pd.DataFrame
    retired: pd.DataFrame
    parents: Matrix
    closure: Matrix
    version: str
    checksum: str = ""

    def __len__(self) -> int:
        return len(self.terms)

    def __contains__(self, term: str) -> bool:
        return self.find(term) != UNKNOWN

    def __repr__(self) -> str:
        return f"<Ontology {self.version}: {len(self):,} terms>"

    @property
    def date(self) -> datetime.date | None:
        """The day of the release, or None if the file does not say."""
        return date_in_version(self.version)

    @property
    def ids(self) -> pd.Index:
        """The id at each position."""
        return self.terms.index

    @property
    @once_per_object
    def aspect(self) -> Array:
        """Each term's aspect: BP, MF or CC."""
        return self.terms["aspect"].to_numpy(str)

    @property
    @once_per_object
    def below(self) -> Matrix:
        """Term × descendant, each term included."""
        return as_csr(self.closure.T)

    @property
    @once_per_object
    def children(self) -> Matrix:
        """Term × child, holding IS_A or PART_OF."""
        return as_csr(self.parents.T)

    @property
    @once_per_object
    def is_root(self) -> Array:
        """A mask of the terms that have no parent."""
        return row_sizes(self.parents) == 0

    @property
    @once_per_object
    def subsets(self) -> Mapping[str, Array]:
        """The positions of the terms in each subset, slims included."""
        by_position = self.terms["subsets"].reset_index(drop=True)
        names = by_position[by_position != ""].str.split().explode()
        return {str(name): positions.to_numpy() for name, positions in names.groupby(names).groups.items()}

    def positions(self, ids: Iterable[str]) -> Array:
        """Find terms, following merges and replacements.

        Parameters
        ----------
        ids
            Term ids.

        Returns
        -------
        array of int
            Each one's position, or -1 if it is unknown, or obsolete with no single replacement.
        """
        if not isinstance(ids, pd.Series | pd.Index):
            ids = list(ids)
        wanted = pd.Index(ids, dtype=str)
        positions = self.ids.get_indexer(wanted)
        not_live = positions == UNKNOWN
        if not_live.any():
            retired_rows = self.retired.index.get_indexer(wanted[not_live])
            # An id that is not retired either has the row -1, which picks the value appended here.
            successors = np.append(self.retired["successor"].to_numpy(), UNKNOWN)
            positions[not_live] = successors[retired_rows]
        return positions.astype(np.int32)

    @property
    @once_per_object
    def _positions_by_id(self) -> dict[str, int]:
        retired = dict(zip(self.retired.index.tolist(), self.retired["successor"].tolist(), strict=True))
        return retired | dict(zip(self.ids.tolist(), range(len(self)), strict=True))

    def find(self, term: str) -> int:
        """Do what `positions` does for one id, many times faster.

        Parameters
        ----------
        term
            A term's id.

        Returns
        -------
        int
            Its position, or -1.
        """
        return self._positions_by_id.get(term, UNKNOWN)

    def position(self, term: str) -> int:
        """Find one term, following merges and replacements.

        Parameters
        ----------
        term
            A term's id.

        Returns
        -------
        int

        Raises
        ------
        KeyError
            If the term is not in the ontology.
        """
        position = self.find(term)
        if position == UNKNOWN:
            raise KeyError(term)
        return position

    def label(self, term: str) -> str:
        """Name a term for display.

        Parameters
        ----------
        term
            A term's id. One that is not in the ontology raises KeyError.

        Returns
        -------
        str
            Its current name and id, as in ``mitochondrion (GO:0005739)``.
        """
        position = self.position(term)
        return f"{self.terms['name'].iloc[position]} ({self.ids[position]})"

    def ancestors(self, term: str) -> set[str]:
        """List all that an annotation to a term implies.

        Parameters
        ----------
        term
            A term's id. One that is not in the ontology raises KeyError.

        Returns
        -------
        set of str
            The ids of the term and of all above it over is_a and part_of.
        """
        positions = row_of(self.closure, self.position(term))
        return set(self.ids[positions])

    def most_in_aspect(self, counts: Array) -> Array:
        """Find each aspect's largest count. For counts of genes, that is the count of its root.

        Parameters
        ----------
        counts
            A number for each term.

        Returns
        -------
        array
            For each term, the largest number of any term in its aspect.
        """
        return pd.Series(counts).groupby(self.aspect).transform("max").to_numpy()

    def under(self, positions: Array) -> Array:
        """Select branches of the ontology.

        Parameters
        ----------
        positions
            The terms at the top of the branches. Positions of -1 are ignored.

        Returns
        -------
        array of bool
            A mask of those terms and all their descendants.
        """
        descendants = self.below[positions[positions >= 0]].indices
        mask = np.zeros(len(self), bool)
        mask[descendants] = True
        return mask

    def named(self, text: str) -> list[str]:
        """Find the term that a person means.

        Parameters
        ----------
        text
            An id or a whole name, in any letter case.

        Returns
        -------
        list of str
            The term's current id, or nothing.

        Examples
        --------
        >>> from gofunc import example
        >>> example.ontology().named("Mitochondrion")
        ['GO:0005739']
        """
        text = text.strip()
        position = self.positions([text.upper()])[0]
        if position != UNKNOWN:
            return [self.ids[position]]
        has_name = self.terms["name"].str.lower() == text.lower()
        return list(self.ids[has_name][:1])

    def search(self, text: str) -> Array:
        """Search the terms' names and ids.

        Parameters
        ----------
        text
            Part of a name or an id, in any letter case.

        Returns
        -------
        array of bool
            A mask of the terms that hold it.
        """
        return np.asarray(self._searchable.str.contains(text.lower(), regex=False))

    @property
    @once_per_object
    def _searchable(self) -> pd.Series:
        return (self.terms["name"] + " " + self.ids.to_series()).str.lower()
