"""Scores from 0 to 1 for many gene-term pairs, from our models or from another tool."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numba import njit
from scipy import sparse

from gofunc.common.arrays import Array, Matrix, as_csr, entry_rows
from gofunc.data.ontology import Ontology

LOWEST = 0.01


@njit(cache=True, nogil=True)
def _spread_up(starts: Array, terms: Array, values: Array, above_starts: Array, above: Array) -> tuple[Array, ...]:
    best, touched = np.zeros(len(above_starts) - 1), np.empty(len(above_starts), np.int32)
    out_starts, out_terms, out_values = np.zeros(len(starts), np.int64), terms.copy(), values.copy()
    for gene in range(len(starts) - 1):
        seen, first = 0, out_starts[gene]
        for entry in range(starts[gene], starts[gene + 1]):
            value = values[entry]
            if value > best[terms[entry]]:
                for ancestor in above[above_starts[terms[entry]] : above_starts[terms[entry] + 1]]:
                    touched[seen] = ancestor
                    seen += best[ancestor] == 0
                    best[ancestor] = max(best[ancestor], value)
        while first + seen > len(out_terms):
            out_terms, out_values = np.concatenate((out_terms, out_terms)), np.concatenate((out_values, out_values))
        for i in range(seen):
            out_terms[first + i], out_values[first + i] = touched[i], best[touched[i]]
            best[touched[i]] = 0
        out_starts[gene + 1] = first + seen
    return out_starts, out_terms[: out_starts[-1]], out_values[: out_starts[-1]]


@dataclass(frozen=True, eq=False)
class Scores:
    """Gene × term over the whole ontology. No ancestor scores below a descendant."""

    ontology: Ontology
    genes: pd.Index
    matrix: Matrix

    @classmethod
    def of(cls, ontology: Ontology, genes: pd.Index, gene: Array, term: Array, score: Array) -> "Scores":
        """From pairs in any order. A pair that is given twice keeps its higher score."""
        order = np.argsort(gene, kind="stable")
        starts, closure = np.searchsorted(gene[order], np.arange(len(genes) + 1)), ontology.closure
        pairs = term[order].astype(np.int32), score[order].astype(float)
        starts, terms, values = _spread_up(starts, *pairs, closure.indptr, closure.indices)
        return cls(
            ontology, genes, as_csr(sparse.csr_array((values, terms, starts), shape=(len(genes), len(ontology))))
        )

    def table(self) -> pd.DataFrame:
        """gene, term, aspect and score."""
        aspect, names = pd.factorize(self.ontology.aspect)
        return pd.DataFrame(
            {
                "gene": pd.Categorical.from_codes(entry_rows(self.matrix), self.genes),
                "term": pd.Categorical.from_codes(self.matrix.indices, self.ontology.ids),
                "aspect": pd.Categorical.from_codes(aspect[self.matrix.indices], names),
                "score": self.matrix.data,
            }
        )
