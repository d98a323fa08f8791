"""One kind of feature as a matrix over the genes of a release."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from gofunc.common.arrays import Array, Matrix, as_csr, chunks, incidence, ratio, row_sizes
from gofunc.common.caching import once_per_object
from gofunc.data.annotations import Annotations

INTERPRO_ID = r"IPR\d{6}"
GENES_AT_A_TIME = 256
"""Bounds the dense block of cosines."""
LEAST_DEVIATION = 1e-6
"""Added to each standard deviation, so that a constant feature is not divided by zero."""


@dataclass(frozen=True, eq=False)
class FeatureSet:
    """Gene × feature values, with the id of each feature."""

    matrix: Matrix
    columns: pd.Index

    @classmethod
    def from_tables(cls, tables: Sequence[pd.DataFrame], gene_ids: pd.Index) -> "FeatureSet":
        """Gather tables into one matrix, which holds the largest value given for each gene and feature.

        Parameters
        ----------
        tables
            Each has protein, feature and value. Rows of other proteins, and links to the protein itself, are left out.
        gene_ids
            The genes, in the order of the matrix's rows.

        Returns
        -------
        FeatureSet
            With its features sorted by id.
        """
        table = pd.concat([table[["protein", "feature", "value"]] for table in tables], ignore_index=True)
        table = table.assign(gene=gene_ids.get_indexer(pd.Index(table["protein"])))
        table = table[(table["gene"] >= 0) & (table["protein"] != table["feature"])]
        features, feature_ids = pd.factorize(table["feature"], sort=True)
        largest = table["value"].groupby([table["gene"].to_numpy(), features]).max()
        matrix = incidence(
            largest.index.get_level_values(0),
            largest.index.get_level_values(1),
            (len(gene_ids), len(feature_ids)),
            largest.to_numpy(np.float32),
        )
        return cls(as_csr(matrix), pd.Index(feature_ids, dtype=str))

    @property
    def covered(self) -> int:
        """How many genes have at least one feature."""
        return int((row_sizes(self.matrix) > 0).sum())

    def of_genes(self, genes: Array) -> "FeatureSet":
        """The rows of the genes at these positions."""
        return FeatureSet(as_csr(self.matrix[genes]), self.columns)

    def on_columns(self, ids: pd.Index) -> Matrix:
        """The matrix with a column for each of `ids`. Other features are left out."""
        new_positions = ids.get_indexer(self.columns)
        kept = np.flatnonzero(new_positions >= 0)
        return self.matrix @ incidence(kept, new_positions[kept], (len(self.columns), len(ids)))

    def together_with(self, other: "FeatureSet") -> "FeatureSet":
        """What either set says of the same genes, as yes or no. A feature that both have is one column."""
        columns = self.columns.append(other.columns.difference(self.columns))
        either = self.on_columns(columns).astype(bool) + other.on_columns(columns).astype(bool)
        return FeatureSet(as_csr(either), columns)

    def standardised(self) -> Array:
        """Numeric features, centred and scaled so that a row's length is about 1. A gene with none stays at 0."""
        values = self.matrix.toarray()
        is_measured = values.any(axis=1, keepdims=True)
        measured = values[is_measured[:, 0]] if is_measured.any() else values
        z_scores = (values - measured.mean(axis=0)) / (measured.std(axis=0) + LEAST_DEVIATION)
        return z_scores / values.shape[1] ** 0.5 * is_measured

    def nearest(self, among: Array, most: int) -> Matrix:
        """Gene × gene: the cosine of each gene's numbers with those of its nearest `among` some others, if positive."""
        values = self.standardised()
        directions = ratio(values, np.linalg.norm(values, axis=1, keepdims=True)).astype(np.float32)
        if not len(among):
            return sparse.csr_array((len(values), len(values)), dtype=np.float32)
        of_candidates = directions[among].T
        count = min(most, len(among))
        neighbours = np.zeros((len(values), count), np.int32)
        likeness = np.zeros((len(values), count), np.float32)
        for genes in chunks(len(values), GENES_AT_A_TIME):
            cosines = np.clip(directions[genes] @ of_candidates, 0, 1)
            cosines[genes[:, None] == among] = 0
            best = np.argpartition(-cosines, count - 1, axis=1)[:, :count]
            neighbours[genes] = among[best]
            likeness[genes] = np.take_along_axis(cosines, best, axis=1)
        rows = np.repeat(np.arange(len(values)), count)
        return as_csr(incidence(rows, neighbours.ravel(), (len(values), len(values)), likeness.ravel()))


def items_of(cells: pd.Series, pattern: str) -> FeatureSet:
    """Row × item, for each match of a regular expression in a column of text.

    >>> items_of(pd.Series(["PMID:2|PMID:1", "GO_REF:1"]), "PMID:[0-9]+").matrix.toarray().tolist()
    [[True, True], [False, False]]
    """
    cells = cells.astype("category")
    distinct_cells = cells.cat.categories.to_series().reset_index(drop=True)
    matches = distinct_cells.str.findall(pattern).explode().dropna()
    items, item_ids = pd.factorize(matches.astype(str), sort=True)
    by_distinct_cell = incidence(matches.index, items, (len(distinct_cells), len(item_ids)))
    return FeatureSet(by_distinct_cell[cells.cat.codes.to_numpy()], pd.Index(item_ids, dtype=str))


@once_per_object
def cited_domains(release: Annotations) -> FeatureSet:
    """The InterPro entries that a release's own IEA rows cite, by gene."""
    rows = release.rows[(release.rows["evidence"] == "IEA") & ~release.rows["negated"]]
    cited = items_of(rows["with_from"].cat.remove_unused_categories(), INTERPRO_ID)
    rows_of_gene = incidence(rows["gene"], np.arange(len(rows)), (len(release.genes), len(rows)))
    return FeatureSet(as_csr(rows_of_gene @ cited.matrix).astype(np.float32), cited.columns)
