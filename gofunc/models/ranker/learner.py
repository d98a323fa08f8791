"""Weighing the signals: logistic regression in which support can only count for a pair."""

from typing import NamedTuple

import numpy as np

from gofunc.common.arrays import Array
from gofunc.models.solver import logistic

MOST_EXAMPLES = 40_000
"""Plenty for a few dozen weights. It bounds the time of a fit on a large release."""
NEGATIVES_PER_POSITIVE = 2
"""Negatives far outnumber positives, and each further one tells little."""
FEWEST_NEGATIVES = 8000
"""Kept however few the positives are, since that many cost little."""
PENALTY = 0.005
"""For each example, on standardised signals. It shares the weight among signals that say much the same."""

_INTERCEPT_PENALTY = 1e-3
"""Next to none, yet it keeps the Hessian positive definite."""
_SCALE_FLOOR = 0.01
"""Added to each standard deviation, so that a signal that hardly varies is not blown up."""
_NEWTON_STEPS = 7
"""Newton's method needs few on so small a problem, and a fixed number takes a fixed time."""
_MOST_NNLS_STEPS = 10_000
"""Far above scipy's default, because scipy raises if it reaches the limit."""


class Sample(NamedTuple):
    """The examples to learn from."""

    positions: Array
    added_log_odds: float
    """How much likelier a positive is in the sample than among all examples. Take it off the fitted intercept."""


def balanced_sample(restored: Array, seed: int) -> Sample:
    """Draw a bounded number of examples, with a fair share of positives.

    Parameters
    ----------
    restored
        By example: whether it is a hidden annotation, and so a positive. Both kinds must occur.
    seed
        Decides the draw.

    Returns
    -------
    The examples drawn, positives first, and the bias that drawing them adds.
    """
    random = np.random.default_rng(seed)
    positives = random.permutation(np.flatnonzero(restored))
    negatives = random.permutation(np.flatnonzero(~restored))
    kept_positives = positives[: MOST_EXAMPLES // (1 + NEGATIVES_PER_POSITIVE)]
    negatives_wanted = max(FEWEST_NEGATIVES, NEGATIVES_PER_POSITIVE * len(kept_positives))
    kept_negatives = negatives[: min(negatives_wanted, MOST_EXAMPLES - len(kept_positives))]
    odds_ratio = len(kept_positives) / len(positives) * len(negatives) / len(kept_negatives)
    return Sample(np.concatenate([kept_positives, kept_negatives]), np.log(odds_ratio))


def weigh(signals: Array, restored: Array, supporting: Array) -> Array:
    """Fit a logistic regression in which some weights may not be negative.

    Many pairs that were never in the release are true all the same, so free weights would learn that strong
    support counts against a pair. scikit-learn's `LogisticRegression` cannot bound a weight.

    Parameters
    ----------
    signals
        Example × signal.
    restored
        By example: the label.
    supporting
        By signal: whether its weight must be at least 0.

    Returns
    -------
    A weight for each signal, on the signal's own scale, and the intercept last.
    """
    example_count, signal_count = signals.shape
    mean = signals.mean(axis=0)
    scale = signals.std(axis=0) + _SCALE_FLOOR
    x = np.column_stack([(signals - mean) / scale, np.ones(example_count)]).astype(np.float32)
    penalty = np.diag(np.append(np.full(signal_count, PENALTY * example_count), _INTERCEPT_PENALTY))
    is_free = np.append(~supporting, True)

    weights = np.zeros(signal_count + 1)
    for _ in range(_NEWTON_STEPS):
        chance = logistic(x @ weights.astype(np.float32))
        hessian = (x.T * (chance * (1 - chance))) @ x + penalty
        target = hessian @ weights - x.T @ (chance - restored) - penalty @ weights
        weights = _bounded_minimum(hessian, target, is_free)

    signal_weights = weights[:-1]
    intercept = weights[-1] - signal_weights @ (mean / scale)
    return np.append(signal_weights / scale, intercept)


def _bounded_minimum(hessian: Array, target: Array, is_free: Array) -> Array:
    """The w that minimises ½ w·hessian·w − target·w, among those that are negative only where `is_free`."""
    from scipy import linalg, optimize  # slow to import, and every job imports the ranker

    # A free weight is the difference of two parts that are not negative.
    identity = np.eye(len(target))
    weights_of_parts = np.hstack([identity, -identity[:, is_free]])
    root = linalg.cholesky(hessian)
    right_side = linalg.solve_triangular(root, target, trans="T")
    parts, _ = optimize.nnls(root @ weights_of_parts, right_side, maxiter=_MOST_NNLS_STEPS)
    return weights_of_parts @ parts
