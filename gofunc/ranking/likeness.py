"""The likeness of two pairs: that of their genes, times that of their terms.

With thousands of decisions, a table of every likeness would be too large and too slow. But only sums of likenesses are
needed, and those can be gathered one trait of the terms at a time, in a time that grows with the number of pairs.
"""

from typing import NamedTuple, Self

import numpy as np

from gofunc.common.arrays import Array, Matrix, as_csr, entry_rows, incidence
from gofunc.common.compiled import Csr, entries_of, float32_csr, kernel

CLEARED_FOR_A_CELL = 500
"""To clear one cell's traits one by one takes about as long as to clear this many side by side."""


class PairTraits(NamedTuple):
    """The traits of some pairs. A *cell* is a trait of a term with a gene, and is worked out once for all its pairs."""

    of_gene: Csr
    """Gene × trait."""
    gene_trait_count: int
    starts: Array
    """Where the cells of each trait of a term begin, and then where the last ones end."""
    genes: Array
    """Each cell's row of `of_gene`."""
    cells: Matrix
    """Cell × pair: how much of the cell's trait the pair's term has."""

    @classmethod
    def of(cls, of_gene: Matrix, genes: Array, of_term: Matrix) -> Self:
        """`genes` gives each pair's row of `of_gene`, and `of_term` has a row for each pair."""
        pairs = entry_rows(of_term)
        gene_count = of_gene.shape[0]
        keys, cell_of_entry = np.unique(
            of_term.indices.astype(np.int64) * gene_count + genes[pairs], return_inverse=True
        )
        term_traits, cell_genes = np.divmod(keys, max(gene_count, 1))
        starts = np.searchsorted(term_traits, np.arange(of_term.shape[1] + 1))
        cells = as_csr(incidence(cell_of_entry, pairs, (len(keys), len(genes)), of_term.data.astype(float)))
        return cls(float32_csr(of_gene), of_gene.shape[1], starts, cell_genes.astype(np.int32), cells)

    @property
    def pair_count(self) -> int:
        return self.cells.shape[1]


def summed_likeness(targets: PairTraits, sources: PairTraits, amounts: Array) -> Array:
    """For each target, the sum over the sources of its likeness to the source times the source's amount."""
    by_source_cell = (sources.cells @ amounts).astype(np.float32)
    by_target_cell = np.zeros(len(targets.genes))
    _gather(
        _Cells(sources.of_gene, sources.starts, sources.genes),
        by_source_cell,
        _Cells(targets.of_gene, targets.starts, targets.genes),
        by_target_cell,
        np.zeros(sources.gene_trait_count, np.float32),
    )
    return targets.cells.T @ by_target_cell


class _Cells(NamedTuple):
    """What the kernel reads of a `PairTraits`."""

    of_gene: Csr
    starts: Array
    genes: Array


@kernel
def _gather(sources: _Cells, amounts: Array, targets: _Cells, sums: Array, gathered: Array) -> None:
    """`gathered` is scratch space: by trait of a gene, the sum over the sources that have one trait of a term."""
    for term_trait in range(len(sources.starts) - 1):
        first = sources.starts[term_trait]
        end = sources.starts[term_trait + 1]
        if first == end:
            continue
        for cell in range(first, end):
            amount = amounts[cell]
            for place in entries_of(sources.of_gene, sources.genes[cell]):
                gathered[np.uint32(sources.of_gene.indices[place])] += amount * sources.of_gene.data[place]

        for cell in range(targets.starts[term_trait], targets.starts[term_trait + 1]):
            total = np.float32(0)
            for place in entries_of(targets.of_gene, targets.genes[cell]):
                total += gathered[np.uint32(targets.of_gene.indices[place])] * targets.of_gene.data[place]
            sums[cell] = total

        if (end - first) * CLEARED_FOR_A_CELL > len(gathered):
            gathered[:] = 0
            continue
        for cell in range(first, end):
            for place in entries_of(sources.of_gene, sources.genes[cell]):
                gathered[np.uint32(sources.of_gene.indices[place])] = 0
