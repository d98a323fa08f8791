"""Scores from 0 to 1 for many gene-term pairs, from our models or from another tool."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from gofunc.common.arrays import Array, Matrix, as_csr, entry_rows
from gofunc.common.compiled import Csr, Pattern, columns_of, entries_of, kernel, pattern_of
from gofunc.data.ontology import Ontology

LOWEST = 0.01
"""The least score that is worth keeping: a lower one reaches no threshold of the measures."""


@dataclass(frozen=True, eq=False)
class Scores:
    """Gene × term over the whole ontology. No ancestor scores below a descendant."""

    ontology: Ontology
    genes: pd.Index
    """The ids of the rows."""
    matrix: Matrix

    @classmethod
    def of(cls, ontology: Ontology, genes: pd.Index, gene: Array, term: Array, score: Array) -> "Scores":
        """Collect scored pairs, and give every ancestor the best score below it.

        Parameters
        ----------
        ontology
            The terms and their ancestors.
        genes
            The ids of all genes.
        gene, term, score
            By pair, in any order: a position in `genes`, a position in the ontology, and the score. A pair that is
            given twice keeps its higher score.

        Returns
        -------
        The scores, ancestors included.
        """
        by_gene = np.argsort(gene, kind="stable")
        given = Csr(
            indptr=np.searchsorted(gene[by_gene], np.arange(len(genes) + 1)),
            indices=term[by_gene].astype(np.int32),
            data=score[by_gene].astype(float),
        )
        return cls(ontology, genes, _with_ancestors(given, ontology.closure))

    def table(self) -> pd.DataFrame:
        """A row for each scored pair, with the columns gene, term, aspect and score."""
        aspect_of_term, aspects = pd.factorize(self.ontology.aspect)
        return pd.DataFrame(
            {
                "gene": pd.Categorical.from_codes(entry_rows(self.matrix), self.genes),
                "term": pd.Categorical.from_codes(self.matrix.indices, self.ontology.ids),
                "aspect": pd.Categorical.from_codes(aspect_of_term[self.matrix.indices], aspects),
                "score": self.matrix.data,
            }
        )


def _with_ancestors(given: Csr, closure: Matrix) -> Matrix:
    """The size of the result is not known ahead, so its arrays double whenever they fill."""
    gene_count = len(given.indptr) - 1
    term_count = closure.shape[0]
    best_of_term = np.zeros(term_count)
    room = len(given.data) + term_count + 1
    out = Csr(np.zeros(gene_count + 1, np.int64), np.empty(room, np.int32), np.empty(room))
    genes_done = _propagate(given, pattern_of(closure), 0, best_of_term, out)
    while genes_done < gene_count:
        out = Csr(out.indptr, _doubled(out.indices), _doubled(out.data))
        genes_done = _propagate(given, pattern_of(closure), genes_done, best_of_term, out)
    used = out.indptr[-1]
    return as_csr(sparse.csr_array((out.data[:used], out.indices[:used], out.indptr), shape=(gene_count, term_count)))


def _doubled(values: Array) -> Array:
    longer = np.empty(2 * len(values), values.dtype)
    longer[: len(values)] = values
    return longer


@kernel
def _propagate(given: Csr, closure: Pattern, first_gene: int, best_of_term: Array, out: Csr) -> int:
    """Fill rows of `out` while it has room for a gene with every term. Returns the first gene that is not done.

    `best_of_term` is scratch space, which is all zero between genes.
    """
    gene_count = len(given.indptr) - 1
    for gene in range(first_gene, gene_count):
        start = out.indptr[gene]
        if start + len(best_of_term) >= len(out.indices):
            return gene
        end = start
        for entry in entries_of(given, gene):
            term = given.indices[entry]
            score = given.data[entry]
            if score > best_of_term[term]:
                for ancestor in columns_of(closure, term):
                    # Always written, and kept only if new: a branch here would be hard for the processor to predict.
                    out.indices[end] = ancestor
                    end += best_of_term[ancestor] == 0
                    best_of_term[ancestor] = max(best_of_term[ancestor], score)
        for entry in range(start, end):
            term = out.indices[entry]
            out.data[entry] = best_of_term[term]
            best_of_term[term] = 0
        out.indptr[gene + 1] = end
    return gene_count
