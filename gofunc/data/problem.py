"""One aspect of a dataset as a matrix: what a model is fitted to."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from gofunc.common.arrays import Array, Matrix, as_csr, column_sizes, row_sizes
from gofunc.common.caching import once_per_object
from gofunc.data.feature_kinds import kind_named

if TYPE_CHECKING:
    from gofunc.data.dataset import Dataset

FEWEST_GENES_OF_A_FEATURE = 2
"""A feature that only one gene has can carry nothing over to another."""


@dataclass(frozen=True, eq=False)
class Problem:
    """One aspect's annotations as a gene × term matrix, without the root. Get one from `Dataset.problem`.

    A gene is a position in `dataset.ids`. A term is a column of `known`, and parents come before their children.
    """

    dataset: "Dataset"
    aspect: str
    terms: Array
    """Each column's position in the ontology."""
    known: Matrix
    """Gene × term: the annotations, with all their ancestors."""
    targets: Array
    """The genes whose scores will be asked for."""
    wanted: Array
    """A mask of the terms whose scores will be read. A model may skip the others."""
    best_only: bool = False
    """Whether only each gene's best few pairs matter, so that a model may leave the rest at zero."""
    lacks_iea: bool = False
    """Whether the IEA rows were taken out, so that many of the gaps are ones that the release has filled already."""

    @property
    def width(self) -> int:
        """The number of terms."""
        return len(self.terms)

    @property
    def is_unused(self) -> Array:
        """A mask of the terms that no gene has."""
        return column_sizes(self.known) == 0

    def with_terms(self, terms: Array) -> "Problem":
        """With further terms, given by their positions in the ontology, and with every term wanted."""
        together = np.union1d(self.terms, terms)
        if len(together) == self.width:
            return self
        known = as_csr(self.dataset.annotations.unfolded[:, together])
        return replace(self, terms=together, known=known, wanted=np.ones(len(together), bool))

    def _among_terms(self, graph: Matrix) -> Matrix:
        return as_csr(graph[self.terms][:, self.terms].astype(bool))

    @property
    @once_per_object
    def closure(self) -> Matrix:
        """Term × itself and its ancestors."""
        return self._among_terms(self.dataset.ontology.closure)

    @property
    @once_per_object
    def parents(self) -> Matrix:
        """Term × its parents. A child of the root has none."""
        return self._among_terms(self.dataset.ontology.parents)

    @property
    @once_per_object
    def lineage(self) -> Matrix:
        """Term × itself, its ancestors and its descendants."""
        return as_csr(self.closure + self.closure.T)

    @property
    @once_per_object
    def annotated(self) -> Array:
        """The genes that have a term here: those that a model learns from."""
        return np.flatnonzero(row_sizes(self.known))

    def binary(self, name: str) -> Matrix:
        """The feature set with this name as gene × column, yes or no. Its kind says what the columns are."""
        return kind_named(name).yes_or_no(self)

    @property
    @once_per_object
    def further_columns(self) -> Matrix:
        """The chosen feature sets side by side, as yes or no, less the features that too few genes have."""
        no_columns = self.known[:, :0]
        feature_sets = [self.binary(name) for name in self.dataset.sets]
        matrix = as_csr(sparse.hstack([no_columns, *feature_sets], format="csr"))
        return as_csr(matrix[:, column_sizes(matrix) >= FEWEST_GENES_OF_A_FEATURE])
