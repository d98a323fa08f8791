"""CAFA's protein-centred measures and the second paper's per-term ones, at every score threshold."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, Matrix, as_csr, column_sizes, entry_rows, incidence, ratio, row_sizes, with_data
from gofunc.common.caching import once_per_object
from gofunc.data.ontology import Ontology
from gofunc.evaluation.scores import Scores
from gofunc.evaluation.thresholds import (
    THRESHOLDS,
    TermCounts,
    are_labelled,
    count_by_term,
    level_of,
    levels_of,
    sum_over_genes,
)
from gofunc.models.hierarchy import parents_held

CUT_OFFS = np.arange(21) / 20
"""The values of per-term F, from 0 to 1, at which `AspectMeasures.cut_offs` reports."""
_ROUNDING_SLACK = 1e-12
"""Lets an F that equals a cut-off reach it, however each was rounded."""
_NO_F = -1
"""Below every cut-off."""


def harmonic(precision: Array, recall: Array) -> Array:
    """The F measure, which is 0 where both are 0."""
    return ratio(2 * precision * recall, precision + recall)


def information_accretion(ontology: Ontology, corpus: Matrix) -> Array:
    """Find each term's information given its parents, −log₂ P(term | parents).

    Parameters
    ----------
    ontology
        The terms and their parents.
    corpus
        Gene × term, with ancestors. One pseudo-gene that has every term is added, so that no chance is 0.

    Returns
    -------
    By term, in bits. A root has none.
    """
    share_held = parents_held(corpus, ontology.parents.astype(bool))
    genes_with_parents = column_sizes(with_data(share_held, share_held.data == 1))
    genes_with_term = column_sizes(corpus)
    return np.where(ontology.is_root, 0, np.log2((genes_with_parents + 1) / (genes_with_term + 1)))


@dataclass(frozen=True, eq=False)
class GroundTruth:
    """What counts as right. Build one with `GroundTruth.of`."""

    ontology: Ontology
    genes: pd.Index
    labels: Matrix
    """Gene × term: the pairs that are right."""
    terms: Array
    """By term: whether it is measured."""
    known: Matrix | None
    """Gene × term: the pairs that were known beforehand, which count neither way."""
    bits: Array
    """By term: its weight in the weighted measures."""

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
        """Make the truth from a set of annotations.

        Parameters
        ----------
        ontology
            Its terms are the columns of every matrix.
        genes
            The ids of the rows of `labels` and `known`.
        labels
            Gene × term, with ancestors.
        terms
            By term: whether to measure it.
        known
            Gene × term: pairs to leave out of both the labels and the predictions.
        corpus
            The annotations that give each term its information. By default, the labels.
        bits
            Each term's information, if it is not to come from a corpus.

        Returns
        -------
        The truth, whose labels are those on measured terms that were not known.
        """
        if bits is None:
            bits = information_accretion(ontology, labels if corpus is None else corpus)
        labels = with_data(labels, terms[labels.indices])
        if known is not None:
            labels = as_csr(labels > known)
        return cls(ontology, genes, labels, terms, known, bits)

    def judge(self, scores: Scores, aspect: str) -> "AspectMeasures":
        """Measure scores on the genes that have a label in one aspect.

        Parameters
        ----------
        scores
            Over the same ontology. A gene that they lack has no predictions.
        aspect
            BP, MF or CC.

        Returns
        -------
        The measures, at every threshold.
        """
        columns = np.flatnonzero((self.ontology.aspect == aspect) & self.terms)
        labels = self.labels[:, columns]
        rows = np.flatnonzero(row_sizes(labels))
        score_rows = scores.genes.get_indexer(self.genes[rows])
        is_unscored = score_rows < 0
        levels = with_data(scores.matrix, levels_of(scores.matrix.data))
        # A gene with no scores borrows the first row, and its copy is then emptied.
        levels = levels[np.where(is_unscored, 0, score_rows)][:, columns]
        levels.data[np.repeat(is_unscored, row_sizes(levels))] = 0
        if self.known is not None:
            levels = levels - levels.multiply(self.known[rows][:, columns])
        return AspectMeasures(self.ontology.ids[columns], as_csr(levels), as_csr(labels[rows]), self.bits[columns])


@dataclass(frozen=True, eq=False)
class AspectMeasures:
    """One model on one aspect. Every measure follows from this with no new run."""

    terms: pd.Index
    """The ids of the columns."""
    levels: Matrix
    """Gene × term: how many of THRESHOLDS the score reaches."""
    labels: Matrix
    """Gene × term: the pairs that are right."""
    bits: Array
    """By term: its weight in the weighted measures."""

    @property
    @once_per_object
    def curve(self) -> pd.DataFrame:
        """By threshold: coverage, precision, recall, f and s, and each again weighted by bits (`_w`)."""
        unweighted = self._curve(np.ones(len(self.terms)))
        weighted = self._curve(self.bits).add_suffix("_w")
        return unweighted.join(weighted).assign(threshold=THRESHOLDS.round(2))

    @property
    @once_per_object
    def support(self) -> Array:
        """By term: the genes that have it."""
        return column_sizes(self.labels)

    def headline(self) -> dict[str, float]:
        """Fmax with its threshold and coverage, weighted Fmax, and Smin, under the names that tables show."""
        best = self.curve.loc[self.curve["f"].idxmax()]
        return {
            "Fmax": best["f"],
            "At score": best["threshold"],
            "Coverage": best["coverage"],
            "Weighted Fmax": self.curve["f_w"].max(),
            "Smin": self.curve["s_w"].min(),
        }

    def per_term(self, threshold: float) -> pd.DataFrame:
        """Measure each term that some gene has.

        Parameters
        ----------
        threshold
            The least score that counts as a prediction.

        Returns
        -------
        By term id: sensitivity, precision, f, support, and the number of genes predicted.
        """
        columns = np.flatnonzero(self.support)
        return self._term_measures(columns, level_of(threshold)).set_axis(self.terms[columns])

    def term_curve(self, term: str) -> pd.DataFrame:
        """The columns of `per_term` for one term id, with a row for each threshold."""
        every_level = slice(1, None)
        return self._term_measures(self.terms.get_loc(term), every_level).assign(threshold=THRESHOLDS.round(2))

    def cut_offs(self, threshold: float, leave_out: int = 0) -> pd.DataFrame:
        """Show what is left if only the terms with a good F are trusted.

        Parameters
        ----------
        threshold
            The least score that counts as a prediction.
        leave_out
            How many of the most annotated terms to drop first.

        Returns
        -------
        For each `cut_off` on per-term F: the `terms` that reach it, the `proteins` that those terms are predicted
        for, and those proteins' mean F over all terms that are not dropped (`protein_f`).
        """
        dropped = np.argsort(-self.support, kind="stable")[:leave_out]
        term_f = self.per_term(threshold)["f"].reindex(self.terms, fill_value=_NO_F).to_numpy(copy=True)
        term_f[dropped] = _NO_F
        cut_offs_reached = np.searchsorted(CUT_OFFS, term_f + _ROUNDING_SLACK, side="right")
        term_counts = (cut_offs_reached[:, None] > np.arange(len(CUT_OFFS))).sum(axis=0)

        is_predicted = self.levels.data >= level_of(threshold)
        is_covered = self._covered_proteins(is_predicted, cut_offs_reached)
        protein_counts = is_covered.sum(axis=0)
        total_f = self._protein_f(is_predicted, dropped) @ is_covered
        mean_f = np.where(protein_counts > 0, ratio(total_f, protein_counts), np.nan)
        return pd.DataFrame(
            {"cut_off": CUT_OFFS, "terms": term_counts, "proteins": protein_counts, "protein_f": mean_f}
        )

    @property
    @once_per_object
    def _is_right(self) -> Array:
        """For each stored entry of `levels`."""
        return are_labelled(self.levels, self.labels)

    @property
    @once_per_object
    def _term_counts(self) -> TermCounts:
        return count_by_term(self.levels, self._is_right)

    def _curve(self, term_weights: Array) -> pd.DataFrame:
        gene_count = max(self.labels.shape[0], 1)
        true_weights = self.labels @ term_weights
        sums = sum_over_genes(self.levels, self._is_right, term_weights, true_weights)
        precision = ratio(sums.precision, sums.genes)
        recall = sums.recall / gene_count
        missed_weight = true_weights.sum() - sums.right_weight
        return pd.DataFrame(
            {
                "coverage": sums.genes / gene_count,
                "precision": precision,
                "recall": recall,
                "f": harmonic(precision, recall),
                "s": np.hypot(sums.wrong_weight, missed_weight) / gene_count,
            }
        )

    def _term_measures(self, columns: Array | int, levels: slice | int) -> pd.DataFrame:
        """For many terms at one level, or for one term at many."""
        predicted = self._term_counts.predicted[columns, levels]
        right = self._term_counts.right[columns, levels]
        support = self.support[columns]
        sensitivity = ratio(right, support)
        precision = ratio(right, predicted)
        return pd.DataFrame(
            {
                "sensitivity": sensitivity,
                "precision": precision,
                "f": harmonic(precision, sensitivity),
                "support": support,
                "predicted": predicted,
            }
        )

    def _covered_proteins(self, is_predicted: Array, cut_offs_reached: Array) -> Array:
        """Gene × cut-off: whether a term that reaches the cut-off is predicted for the gene."""
        genes = entry_rows(self.levels)[is_predicted]
        reached = cut_offs_reached[self.levels.indices[is_predicted]]
        by_number_reached = incidence(genes, reached, (self.labels.shape[0], len(CUT_OFFS) + 1)).toarray()
        stops_at_cut_off = by_number_reached[:, 1:]
        return np.fliplr(np.logical_or.accumulate(np.fliplr(stops_at_cut_off), axis=1))

    def _protein_f(self, is_predicted: Array, dropped: Array) -> Array:
        """Each gene's F, over all terms but the dropped."""
        term_weights = np.ones(len(self.terms))
        term_weights[dropped] = 0
        predicted = with_data(self.levels, is_predicted.copy()) @ term_weights
        right = with_data(self.levels, is_predicted & self._is_right) @ term_weights
        return ratio(2 * right, predicted + self.labels @ term_weights)


def on_shared_terms(models: dict[str, AspectMeasures], threshold: float) -> pd.DataFrame:
    """Compare models over the terms that every one of them predicts for some gene.

    Parameters
    ----------
    models
        Their measures on one aspect, by name.
    threshold
        The least score that counts as a prediction.

    Returns
    -------
    By name: the mean sensitivity, precision and f, and the number of shared terms.
    """
    tables = {name: measures.per_term(threshold).query("predicted > 0") for name, measures in models.items()}
    predicted_terms = [set(table.index) for table in tables.values()]
    shared = sorted(set.intersection(*predicted_terms))
    means = {name: table.loc[shared, ["sensitivity", "precision", "f"]].mean() for name, table in tables.items()}
    return pd.DataFrame(means).T.assign(terms=len(shared))
