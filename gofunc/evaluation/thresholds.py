"""Scores as levels, and the counts at every threshold from which the measures follow.

A score's *level* is the number of THRESHOLDS that it reaches. So level 0 is no prediction, and the pairs that are
predicted at the n-th threshold are those of level n or above.
"""

from typing import NamedTuple

import numpy as np

from gofunc.common.arrays import Array, Matrix
from gofunc.common.compiled import Csr, Pattern, columns_of, entries_of, kernel, pattern_of

THRESHOLDS = np.arange(0.01, 1, 0.01)
"""Those of CAFA's evaluator."""
LEVEL_COUNT = len(THRESHOLDS) + 1


def level_of(threshold: float) -> int:
    """The level of the nearest of THRESHOLDS.

    >>> level_of(0.5), level_of(0)
    (50, 1)
    """
    return int(np.clip(round(threshold * LEVEL_COUNT), 1, LEVEL_COUNT - 1))


def levels_of(scores: Array) -> Array:
    """The level of each score from 0 to 1. The thresholds are evenly spaced, so this needs no binary search."""
    levels = np.empty(len(scores), np.uint8)
    _find_levels(scores, THRESHOLDS, levels)
    return levels


@kernel
def _find_levels(scores: Array, thresholds: Array, levels: Array) -> None:
    for pair in range(len(scores)):
        # Start above the answer, and let the thresholds themselves settle the rounding.
        level = min(int(scores[pair] * LEVEL_COUNT) + 1, len(thresholds))
        while level > 0 and scores[pair] < thresholds[level - 1]:
            level -= 1
        levels[pair] = level


def are_labelled(levels: Matrix, labels: Matrix) -> Array:
    """For each stored entry of the gene × term `levels`, whether `labels` holds the same pair."""
    is_right = np.empty(len(levels.indices), bool)
    labelled_gene = np.full(labels.shape[1], -1)
    _mark_labelled(pattern_of(levels), pattern_of(labels), labelled_gene, is_right)
    return is_right


@kernel
def _mark_labelled(predicted: Pattern, labels: Pattern, labelled_gene: Array, is_right: Array) -> None:
    """`labelled_gene` is the latest gene to have each term as a label."""
    for gene in range(len(predicted.indptr) - 1):
        for term in columns_of(labels, gene):
            labelled_gene[term] = gene
        for entry in entries_of(predicted, gene):
            is_right[entry] = labelled_gene[predicted.indices[entry]] == gene


class GeneSums(NamedTuple):
    """By threshold: sums over the genes for which something is predicted."""

    genes: Array
    precision: Array
    recall: Array
    wrong_weight: Array
    right_weight: Array


def sum_over_genes(levels: Matrix, is_right: Array, term_weights: Array, true_weights: Array) -> GeneSums:
    """Measure each gene at every threshold, and add the genes up.

    Parameters
    ----------
    levels
        Gene × term.
    is_right
        For each stored entry of `levels`.
    term_weights
        By term: what predicting it counts for.
    true_weights
        By gene: the weight of all its labels.

    Returns
    -------
    The sums, each with a value for each of THRESHOLDS.
    """
    sums = GeneSums._make(np.zeros(len(THRESHOLDS)) for _ in GeneSums._fields)
    predicted_at = np.empty(LEVEL_COUNT)
    right_at = np.empty(LEVEL_COUNT)
    arrays = Csr(levels.indptr, levels.indices, levels.data)
    _add_genes(arrays, is_right, term_weights, true_weights, predicted_at, right_at, sums)
    return sums


@kernel
def _add_genes(
    levels: Csr,
    is_right: Array,
    term_weights: Array,
    true_weights: Array,
    predicted_at: Array,
    right_at: Array,
    sums: GeneSums,
) -> None:
    """`predicted_at` and `right_at` are scratch space for one gene's weight at each level."""
    for gene in range(len(true_weights)):
        predicted_at[:] = 0
        right_at[:] = 0
        for entry in entries_of(levels, gene):
            level = levels.data[entry]
            weight = term_weights[levels.indices[entry]]
            predicted_at[level] += weight
            right_at[level] += weight * is_right[entry]
        predicted = 0.0
        right = 0.0
        for level in range(LEVEL_COUNT - 1, 0, -1):
            predicted += predicted_at[level]
            right += right_at[level]
            if predicted > 0:
                threshold = level - 1
                sums.genes[threshold] += 1
                sums.precision[threshold] += right / predicted
                sums.wrong_weight[threshold] += predicted - right
                sums.right_weight[threshold] += right
                if right:
                    sums.recall[threshold] += right / true_weights[gene]


class TermCounts(NamedTuple):
    """Term × level: the genes that are predicted at that level or above, and those of them that are right."""

    predicted: Array
    right: Array


def count_by_term(levels: Matrix, is_right: Array) -> TermCounts:
    """Count each term's predictions at every level. `is_right` is for each stored entry of the gene × term `levels`."""
    term_count = levels.shape[1]
    cells = levels.indices.astype(np.int64) * LEVEL_COUNT + levels.data
    return TermCounts(predicted=_at_or_above(cells, term_count), right=_at_or_above(cells[is_right], term_count))


def _at_or_above(cells: Array, term_count: int) -> Array:
    at_level = np.bincount(cells, minlength=term_count * LEVEL_COUNT).reshape(-1, LEVEL_COUNT)
    return np.fliplr(np.fliplr(at_level).cumsum(axis=1, dtype=np.int32))
