"""CAFA's protein-centred measures and the second paper's per-term ones, at every score threshold."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numba import njit

from gofunc.common.arrays import Array, Matrix, as_csr, column_sizes, entry_rows, incidence, ratio, row_sizes, with_data
from gofunc.data.ontology import Ontology
from gofunc.evaluation.scores import Scores
from gofunc.models.hierarchy import parents_held

THRESHOLDS = np.arange(0.01, 1, 0.01)
CUT_OFFS = np.arange(21) / 20
_STEPS = len(THRESHOLDS) + 1


def harmonic(precision: Array, recall: Array) -> Array:
    return ratio(2 * precision * recall, precision + recall)


def information_accretion(ontology: Ontology, corpus: Matrix) -> Array:
    """Each term's bits given its parents, −log₂ P(term | parents), with one pseudo-gene that has every term."""
    held = parents_held(corpus, ontology.parents.astype(bool))
    with_parents = column_sizes(with_data(held, held.data == 1))
    return np.where(ontology.is_root, 0, np.log2((with_parents + 1) / (column_sizes(corpus) + 1)))


@dataclass(frozen=True, eq=False)
class GroundTruth:
    """What counts as right: gene × term, on a mask of terms, less what was known."""

    ontology: Ontology
    genes: pd.Index
    labels: Matrix
    terms: Array
    known: Matrix | None
    bits: Array

    @classmethod
    def of(
        cls,
        ontology: Ontology,
        genes: pd.Index,
        labels: Matrix,
        terms: Array,
        *,
        known: Matrix | None = None,
        corpus: Matrix | None = None,
        bits: Array | None = None,
    ) -> "GroundTruth":
        """Terms weigh their `bits`, or else their information in `corpus`, or else in the labels."""
        bits = information_accretion(ontology, labels if corpus is None else corpus) if bits is None else bits
        labels = with_data(labels, terms[labels.indices])
        return cls(ontology, genes, labels if known is None else as_csr(labels > known), terms, known, bits)

    def judge(self, scores: Scores, aspect: str) -> "AspectMeasures":
        """One aspect's scores on the genes that have a label in it."""
        columns = np.flatnonzero((self.ontology.aspect == aspect) & self.terms)
        labels = self.labels[:, columns]
        genes = np.flatnonzero(row_sizes(labels))
        theirs = scores.genes.get_indexer(self.genes[genes])
        levels = with_data(scores.matrix, _levels(scores.matrix.data, THRESHOLDS))[np.maximum(theirs, 0)][:, columns]
        levels.data[np.repeat(theirs < 0, row_sizes(levels))] = 0
        if self.known is not None:
            levels = levels - levels.multiply(self.known[genes][:, columns])
        return AspectMeasures(self.ontology.ids[columns], as_csr(levels), as_csr(labels[genes]), self.bits[columns])


@njit(cache=True, nogil=True)
def _levels(scores: Array, thresholds: Array) -> Array:
    """How many of the evenly spaced thresholds each score reaches."""
    levels = np.empty(len(scores), np.uint8)
    for i, score in enumerate(scores):
        level = min(int(score * (len(thresholds) + 1)) + 1, len(thresholds))
        while level and score < thresholds[level - 1]:
            level -= 1
        levels[i] = level
    return levels


@njit(cache=True, nogil=True)
def _sums(starts: Array, terms: Array, levels: Array, right: Array, true_weight: Array, weight: Array) -> Array:
    """By threshold, summed over genes: coverage, precision, recall, wrong weight and right weight."""
    sums, claimed, correct = np.zeros((_STEPS, 5)), np.empty(_STEPS), np.empty(_STEPS)
    for gene in range(len(starts) - 1):
        claimed[:], correct[:] = 0, 0
        for entry in range(starts[gene], starts[gene + 1]):
            claimed[levels[entry]] += weight[terms[entry]]
            correct[levels[entry]] += weight[terms[entry]] * right[entry]
        total, hit = 0.0, 0.0
        for level in range(_STEPS - 1, 0, -1):
            total, hit = total + claimed[level], hit + correct[level]
            if total > 0:
                sums[level, 0] += 1
                sums[level, 1] += hit / total
                sums[level, 2] += hit / true_weight[gene] if hit else 0
                sums[level, 3] += total - hit
                sums[level, 4] += hit
    return sums[1:]


@njit(cache=True, nogil=True)
def _among(starts: Array, terms: Array, true_starts: Array, true_terms: Array, width: int) -> Array:
    found, owner = np.empty(len(terms), np.bool_), np.full(width, -1)
    for gene in range(len(starts) - 1):
        for entry in range(true_starts[gene], true_starts[gene + 1]):
            owner[true_terms[entry]] = gene
        for entry in range(starts[gene], starts[gene + 1]):
            found[entry] = owner[terms[entry]] == gene
    return found


def level_of(threshold: float) -> int:
    return int(np.clip(round(threshold * _STEPS), 1, _STEPS - 1))


@dataclass(frozen=True, eq=False)
class AspectMeasures:
    """One model on one aspect. Every measure follows from this with no new run."""

    terms: pd.Index
    levels: Matrix
    """Gene × term: how many of THRESHOLDS the score reaches."""
    labels: Matrix
    bits: Array

    @cached_property
    def _right(self) -> Array:
        return _among(self.levels.indptr, self.levels.indices, self.labels.indptr, self.labels.indices, len(self.terms))

    def _curve(self, weight: Array) -> pd.DataFrame:
        true_weight, genes = self.labels @ weight, max(self.labels.shape[0], 1)
        sums = _sums(self.levels.indptr, self.levels.indices, self.levels.data, self._right, true_weight, weight)
        covered, precision, recall, wrong, right = sums.T
        precision, recall, missed = ratio(precision, covered), recall / genes, true_weight.sum() - right
        measures = {"coverage": covered / genes, "precision": precision, "recall": recall}
        return pd.DataFrame(measures | {"f": harmonic(precision, recall), "s": np.hypot(wrong, missed) / genes})

    @cached_property
    def curve(self) -> pd.DataFrame:
        """By threshold: coverage, precision, recall, f and s, and each again weighted by bits (`_w`)."""
        weighted = self._curve(self.bits).add_suffix("_w")
        return self._curve(np.ones(len(self.terms))).join(weighted).assign(threshold=THRESHOLDS.round(2))

    def headline(self) -> dict[str, float]:
        best = self.curve.loc[self.curve["f"].idxmax()]
        return {
            "Fmax": best["f"],
            "At score": best["threshold"],
            "Coverage": best["coverage"],
            "Weighted Fmax": self.curve["f_w"].max(),
            "Smin": self.curve["s_w"].min(),
        }

    @cached_property
    def support(self) -> Array:
        return column_sizes(self.labels)

    @cached_property
    def _by_term(self) -> list[Array]:
        """Term × level: how many genes are predicted, and how many rightly, at that level or above."""
        cell = self.levels.indices.astype(np.int64) * _STEPS + self.levels.data
        counts = (np.bincount(cells, minlength=len(self.terms) * _STEPS) for cells in (cell, cell[self._right]))
        return [count.reshape(-1, _STEPS)[:, ::-1].cumsum(axis=1, dtype=np.int32)[:, ::-1] for count in counts]

    def _term_measures(self, rows: Array | int, levels: slice | int) -> pd.DataFrame:
        predicted, right = (count[rows, levels] for count in self._by_term)
        sensitivity, precision = ratio(right, self.support[rows]), ratio(right, predicted)
        measures = {"sensitivity": sensitivity, "precision": precision, "f": harmonic(precision, sensitivity)}
        return pd.DataFrame(measures | {"support": self.support[rows], "predicted": predicted})

    def per_term(self, threshold: float) -> pd.DataFrame:
        """Sensitivity, precision, F, support and predictions of each term that some gene has."""
        rows = np.flatnonzero(self.support)
        return self._term_measures(rows, level_of(threshold)).set_axis(self.terms[rows])

    def term_curve(self, term: str) -> pd.DataFrame:
        return self._term_measures(self.terms.get_loc(term), slice(1, None)).assign(threshold=THRESHOLDS.round(2))

    def cut_offs(self, threshold: float, leave_out: int = 0) -> pd.DataFrame:
        """By cut-off on per-term F: the terms that reach it, the proteins that those terms are predicted for, and
        those proteins' mean F. `leave_out` drops the most annotated terms first."""
        f = self.per_term(threshold)["f"].reindex(self.terms, fill_value=-1).to_numpy(copy=True)
        dropped = np.argsort(-self.support, kind="stable")[:leave_out]
        f[dropped] = -1
        band = np.searchsorted(CUT_OFFS, f + 1e-12, side="right")  # 0: reaches no cut-off
        shape, made = (self.labels.shape[0], len(CUT_OFFS) + 1), self.levels.data >= level_of(threshold)

        rows, bands = entry_rows(self.levels)[made], band[self.levels.indices[made]]
        in_band = incidence(rows, bands, shape).toarray()
        predicted, kept = np.logical_or.accumulate(in_band[:, :0:-1], axis=1)[:, ::-1], np.ones(len(self.terms))
        kept[dropped] = 0
        claimed, right = (with_data(self.levels, entries) @ kept for entries in (made, made & self._right))
        protein_f, proteins = ratio(2 * right, claimed + self.labels @ kept) @ predicted, predicted.sum(axis=0)
        terms = (band[:, None] > np.arange(len(CUT_OFFS))).sum(axis=0)
        mean_f = np.where(proteins > 0, ratio(protein_f, proteins), np.nan)
        return pd.DataFrame({"cut_off": CUT_OFFS, "terms": terms, "proteins": proteins, "protein_f": mean_f})


def on_shared_terms(models: dict[str, AspectMeasures], threshold: float) -> pd.DataFrame:
    """Mean sensitivity, precision and F over the terms that every model predicts for some gene."""
    tables = {name: judged.per_term(threshold).query("predicted > 0") for name, judged in models.items()}
    shared = sorted(set.intersection(*(set(table.index) for table in tables.values())))
    means = {name: table.loc[shared, ["sensitivity", "precision", "f"]].mean() for name, table in tables.items()}
    return pd.DataFrame(means).T.assign(terms=len(shared))
