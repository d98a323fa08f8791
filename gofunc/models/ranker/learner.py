"""Weighing the signals: logistic regression in which support can only count for a pair."""

import numpy as np
from scipy import linalg, optimize

from gofunc.common.arrays import Array
from gofunc.models.solver import logistic

MOST_EXAMPLES = 40_000
PENALTY = 0.005
"""For each example, on standardised signals."""


def balanced_sample(restored: Array, seed: int) -> tuple[Array, float]:
    """Examples with at most two negatives for each positive or few enough, and the log-odds that this adds."""
    random = np.random.default_rng(seed)
    yes, no = (random.permutation(np.flatnonzero(mask)) for mask in (restored, ~restored))
    kept_yes = yes[: MOST_EXAMPLES // 3]
    kept_no = no[: min(MOST_EXAMPLES - len(kept_yes), max(8000, 2 * len(kept_yes)))]
    return np.concatenate([kept_yes, kept_no]), np.log(len(kept_yes) / len(yes) * len(no) / len(kept_no))


def weigh(signals: Array, restored: Array, supporting: Array) -> Array:
    """A weight for each signal, never negative where `supporting`, and the intercept last.

    Many pairs that were never in the release are true all the same, so free weights would learn that strong
    support counts against a pair.
    """
    mean, scale = signals.mean(axis=0), signals.std(axis=0) + 0.01
    x = np.column_stack([(signals - mean) / scale, np.ones(len(signals))]).astype(np.float32)
    identity, weights = np.eye(x.shape[1]), np.zeros(x.shape[1])
    penalty = np.diag([*np.full(len(mean), PENALTY * len(x)), 1e-3])
    # A free weight is the difference of two that are not negative.
    spanning = np.hstack([identity, -identity[:, ~np.append(supporting, False)]])
    for _ in range(7):
        chance = logistic(x @ weights.astype(np.float32))
        hessian = (x.T * (chance * (1 - chance))) @ x + penalty
        target = hessian @ weights - x.T @ (chance - restored) - penalty @ weights
        root = linalg.cholesky(hessian)
        fitted = optimize.nnls(root @ spanning, linalg.solve_triangular(root, target, trans="T"), maxiter=10_000)
        weights = spanning @ fitted[0]
    return np.append(weights[:-1] / scale, weights[-1] - weights[:-1] @ (mean / scale))
