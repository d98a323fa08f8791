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
PENALTY = 0.001
"""For each example, on standardised signals. It shares the weight among signals that say much the same."""

PENALTY_ON_WHOLE_GENES = 0.0003
"""Hiding whole genes is just like the task, so the best signal may take the weight."""

_INTERCEPT_PENALTY = 1e-3
"""Next to none, yet it keeps the Hessian positive definite."""
_SCALE_FLOOR = 0.01
"""Added to each standard deviation, so that a signal that hardly varies is not blown up."""
_MOST_NEWTON_STEPS = 30
"""Five or six usually do."""
_LEAST_GAIN = 1e-4
"""The fit ends when a step lowers the loss by less than this share of it."""
_MOST_HALVINGS = 12
"""Of a step that overshoots, as a whole one does when a rare signal has extreme values."""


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


class _Fit(NamedTuple):
    weights: Array
    log_odds: Array
    loss: float


def weigh(signals: Array, restored: Array, supporting: Array, penalty: float = PENALTY) -> Array:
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
    penalty
        See PENALTY.

    Returns
    -------
    A weight for each signal, on the signal's own scale, and the intercept last.
    """
    example_count, signal_count = signals.shape
    mean = signals.mean(axis=0)
    scale = signals.std(axis=0) + _SCALE_FLOOR
    x = np.column_stack([(signals - mean) / scale, np.ones(example_count)]).astype(np.float32)
    penalties = np.diag(np.append(np.full(signal_count, penalty * example_count), _INTERCEPT_PENALTY))
    is_free = np.append(~supporting, True)

    def fit_at(weights: Array) -> _Fit:
        log_odds = x @ weights.astype(np.float32)
        loss = np.logaddexp(0, np.where(restored, -log_odds, log_odds)).sum(dtype=float)
        return _Fit(weights, log_odds, loss + weights @ penalties @ weights / 2)

    fit = fit_at(np.zeros(signal_count + 1))
    for _ in range(_MOST_NEWTON_STEPS):
        chance = logistic(fit.log_odds)
        hessian = (x.T * (chance * (1 - chance))) @ x + penalties
        target = hessian @ fit.weights - x.T @ (chance - restored) - penalties @ fit.weights
        step = _bounded_minimum(hessian, target, is_free) - fit.weights
        trials = (fit_at(fit.weights + step / 2**halvings) for halvings in range(_MOST_HALVINGS))
        before = fit
        fit = next((trial for trial in trials if trial.loss < before.loss), before)
        if before.loss - fit.loss < _LEAST_GAIN * before.loss:
            break

    signal_weights = fit.weights[:-1]
    intercept = fit.weights[-1] - signal_weights @ (mean / scale)
    return np.append(signal_weights / scale, intercept)


def _bounded_minimum(hessian: Array, target: Array, is_free: Array) -> Array:
    """The w that minimises ½ w·hessian·w − target·w, among those that are negative only where `is_free`."""
    from scipy import linalg, optimize  # slow to import, and every job imports the ranker

    root = linalg.cholesky(hessian)
    right_side = linalg.solve_triangular(root, target, trans="T")
    least = np.where(is_free, -np.inf, 0)
    return optimize.lsq_linear(root, right_side, bounds=(least, np.inf), method="bvls").x
