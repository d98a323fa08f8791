"""The k nearest neighbours by Hamming distance, with each term's own lineage left out of the distance."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from gofunc.common.arrays import Array, Matrix, as_csr, distinct_rows, entry_rows, incidence, row_sizes
from gofunc.common.compiled import Csr, pattern_of
from gofunc.common.work import Progress
from gofunc.models.base import Cost, setting
from gofunc.models.knn_search import Index, Rows, vote
from gofunc.models.perturbation import Classifier, Design, Predictor

_ROWS_PER_BLOCK = 2048
"""Training rows that are made dense at a time, which bounds the memory that indexing needs beyond its tables."""


@dataclass(frozen=True, eq=False)
class _Voter:
    """A predictor that searches the training genes for each query that it is asked about."""

    queries: Matrix
    rows: Rows
    index: Index
    k: int

    def __call__(self, chosen: Array) -> Array:
        return vote(as_csr(self.queries[chosen]), self.rows, self.index, self.k)


def _tabulate(distinct: Matrix, copies: Array, lineage: Matrix, term_count: int, progress: Progress) -> Rows:
    row_count = distinct.shape[0]
    size = row_sizes(distinct)
    terms_held = distinct[:, :term_count].astype(np.int16)
    lineage = lineage.astype(np.int16)
    size_outside = np.empty((term_count, row_count), np.int16)
    twice_held = np.empty((term_count, row_count), np.int8)
    for start in range(0, row_count, _ROWS_PER_BLOCK):
        block = slice(start, min(start + _ROWS_PER_BLOCK, row_count))
        held = terms_held[block].T.toarray(order="C")
        size_outside[:, block] = size[block] - lineage @ held
        twice_held[:, block] = 2 * held
        progress(block.stop / row_count, "indexing genes")
    return Rows(size, copies, size_outside, twice_held)


def _labels_nearest_first(labels: Matrix, rows: Rows) -> Csr:
    """Each row's labels by its size outside their lineage, so that a search can stop at the first that is too far."""
    row = entry_rows(labels)
    size_outside = rows.size_outside[labels.indices, row]
    by_row_then_size = (row.astype(np.int64) << 16) + size_outside  # the sizes are 16-bit
    order = np.argsort(by_row_then_size)
    terms = labels.indices[order].astype(np.uint32)  # unsigned, so the search need not check for negative indices
    return Csr(labels.indptr, terms, size_outside[order])


@dataclass(frozen=True, kw_only=True)
class NearestNeighbours(Classifier):
    """Scores a term by the share of a gene's k nearest training genes that have it. Ties with the k-th vote too."""

    name: ClassVar[str] = "knn"
    title: ClassVar[str] = "Nearest neighbours"
    advice: ClassVar[str] = "The first paper's best classifier; pick it to reproduce that paper."
    cost: ClassVar[Cost] = Cost(per_million_annotations=2, per_billion_annotation_terms=1.9)

    k: int = setting(3, "Neighbours", low=1, high=50)

    def learn(self, design: Design, *, seed: int, progress: Progress) -> Predictor:
        gene_count, term_count = design.labels.shape
        representatives, row_of_gene = distinct_rows(design.train)
        distinct = as_csr(design.train[representatives])
        copies = np.bincount(row_of_gene).astype(np.int32)
        rows = _tabulate(distinct, copies, design.lineage, term_count, progress)

        genes_of_row = incidence(row_of_gene, np.arange(gene_count), (len(representatives), gene_count))
        labels = as_csr(genes_of_row.astype(np.int32) @ design.labels)
        positives = as_csr(labels.T)
        index = Index(
            rows_with_column=pattern_of(as_csr(distinct.T)),
            descendants=pattern_of(as_csr(design.closure.T)),
            labels=_labels_nearest_first(labels, rows),
            positives=Csr(positives.indptr, positives.indices, positives.data),
            most_ancestors=int(row_sizes(design.closure).max()),
        )
        return _Voter(design.queries, rows, index, k=min(self.k, gene_count))
