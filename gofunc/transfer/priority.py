"""The order of a proteome's review queue. By score alone, it would open on one common term over and over."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, column_sizes
from gofunc.data.annotations import Annotations

UNMEASURED_TRUST = 0.5
"""A row with no measured precision is taken to have this share of its score, so measured rows come first."""


def _information(references: Sequence[Annotations]) -> Array:
    """For each term, in bits: how rare it is among the reference proteins that have a term in its aspect."""
    carriers = np.sum([column_sizes(reference.unfolded) for reference in references], axis=0)
    in_aspect = references[0].ontology.most_in_aspect(carriers)
    return np.log2((in_aspect + 1) / (carriers + 1))


def priorities(pairs: pd.DataFrame, precision: Array, references: Sequence[Annotations]) -> Array:
    """Each row's expected precision times its term's information, marked down for the better rows that are like it.

    Parameters
    ----------
    pairs
        The positions `gene` and `term`, and the `score`.
    precision
        That of each row, or NaN.
    references
        The species that the terms come from.
    """
    chances = np.where(np.isnan(precision), UNMEASURED_TRUST * pairs["score"], precision)
    worth = chances * _information(references)[pairs["term"]]
    best_first = pairs.iloc[np.lexsort((-pairs["score"], -worth))]
    repeats = best_first.groupby("term").cumcount() + best_first.groupby("gene").cumcount()
    return (worth / np.sqrt(1 + repeats.reindex(pairs.index).to_numpy())).astype(np.float32)
