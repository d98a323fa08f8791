"""The likeness of two pairs: that of their genes, times that of their terms.

With thousands of decisions, a table of every likeness would be too large and too slow. But only sums of likenesses are
needed, and those can be gathered one trait of the terms at a time, in a time that grows with the number of pairs.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from gofunc.common.arrays import Array, Matrix, as_csr
from gofunc.common.compiled import Csr, entries_of, float32_csr, kernel


@dataclass(frozen=True, eq=False)
class PairTraits:
    """The traits of some pairs of a gene and a term."""

    of_gene: Matrix
    """Gene × trait."""
    genes: Array
    """Each pair's row of `of_gene`."""
    by_term_trait: Matrix
    """Trait of a term × pair."""

    @classmethod
    def of(cls, of_gene: Matrix, genes: Array, of_term: Matrix) -> Self:
        """`of_term` has a row for each pair."""
        return cls(of_gene, genes.astype(np.int32), as_csr(of_term.T))


def summed_likeness(targets: PairTraits, sources: PairTraits, amounts: Array) -> Array:
    """For each target, the sum over the sources of its likeness to the source times the source's amount."""
    sums = np.zeros(len(targets.genes))
    _add_likenesses(
        float32_csr(targets.of_gene),
        targets.genes,
        float32_csr(targets.by_term_trait),
        float32_csr(sources.of_gene),
        sources.genes,
        float32_csr(sources.by_term_trait),
        amounts,
        np.zeros(sources.of_gene.shape[1]),
        sums,
    )
    return sums


@kernel
def _add_likenesses(
    target_gene_traits: Csr,
    target_genes: Array,
    targets: Csr,
    source_gene_traits: Csr,
    source_genes: Array,
    sources: Csr,
    amounts: Array,
    gathered: Array,
    sums: Array,
) -> None:
    """`gathered` is scratch space: by trait of a gene, the sum over the sources that have one trait of a term."""
    for term_trait in range(len(sources.indptr) - 1):
        if sources.indptr[term_trait] == sources.indptr[term_trait + 1]:
            continue
        for entry in entries_of(sources, term_trait):
            source = sources.indices[entry]
            amount = amounts[source] * sources.data[entry]
            for place in entries_of(source_gene_traits, source_genes[source]):
                gathered[np.uint32(source_gene_traits.indices[place])] += amount * source_gene_traits.data[place]

        for entry in entries_of(targets, term_trait):
            target = targets.indices[entry]
            total = 0.0
            for place in entries_of(target_gene_traits, target_genes[target]):
                total += gathered[np.uint32(target_gene_traits.indices[place])] * target_gene_traits.data[place]
            sums[target] += total * targets.data[entry]

        for entry in entries_of(sources, term_trait):
            for place in entries_of(source_gene_traits, source_genes[sources.indices[entry]]):
                gathered[np.uint32(source_gene_traits.indices[place])] = 0
