"""The share of a back-test's rows that were confirmed, as a smooth curve over their rank, and in words."""

from typing import NamedTuple, Self

import numpy as np

from gofunc.common.arrays import Array

RANK_OFFSET = 50
"""Ranks are compared as log(rank + this), so that the first few are not each judged by themselves."""
SMOOTHING = 0.35
"""The width of the Gaussian window on that scale. At rank 250 it reaches from about 100 to 550."""
ROWS_IN_WINDOW = 50
"""A window widens until it holds this many rows, which tell a share to within about 1 in 10."""
KNOTS = 40
"""The ranks at which a curve is worked out. It runs straight between them."""
_ONE_IN = np.array([7, 8, 10, 12, 15, 20, 30, 50, 100])
_LEAST_IN_TENTHS = 0.155
_LEAST_NAMED = 0.007


def _scale(ranks: Array) -> Array:
    return np.log(ranks + RANK_OFFSET)


class Curve(NamedTuple):
    """Shares that never rise with the rank. Each array has a value for each knot."""

    knots: Array
    confirmed: Array
    by_experiment: Array
    rows_near: Array
    """How many rows lie in the window, before it is widened."""

    @classmethod
    def of(cls, ranks: Array, is_confirmed: Array, is_by_experiment: Array, depth: int) -> Self:
        """Smooth what became of at least one row, for the ranks from 0 to `depth`."""
        from scipy.optimize import isotonic_regression

        places = _scale(ranks)
        first, last = _scale(np.array([0, depth]))
        knots = np.linspace(first, last, KNOTS)
        distances = np.abs(knots[:, None] - places)
        furthest = min(ROWS_IN_WINDOW, len(ranks)) - 1
        widths = np.maximum(SMOOTHING, np.partition(distances, furthest, axis=1)[:, furthest] / 2)
        weights = np.exp(-((distances / widths[:, None]) ** 2) / 2)
        totals = weights.sum(axis=1)

        def falling(is_met: Array) -> Array:
            return isotonic_regression(weights @ is_met / totals, weights=totals, increasing=False).x

        return cls(knots, falling(is_confirmed), falling(is_by_experiment), (distances <= 2 * SMOOTHING).sum(axis=1))

    def at(self, ranks: Array) -> Array:
        """Rank × `confirmed`, `by_experiment` and `rows_near`."""
        values = self.confirmed, self.by_experiment, self.rows_near
        return np.column_stack([np.interp(_scale(ranks), self.knots, one) for one in values])


def as_odds(share: float) -> str:
    """A share in round figures, as a back-test supports no finer ones.

    >>> [as_odds(share) for share in (0.99, 0.42, 0.16, 0.13, 0.052, 0.001)]
    ['9 in 10', '4 in 10', '2 in 10', '1 in 8', '1 in 20', 'under 1 in 100']
    """
    if share >= _LEAST_IN_TENTHS:
        return f"{min(round(10 * share), 9)} in 10"
    if share < _LEAST_NAMED:
        return "under 1 in 100"
    return f"1 in {_ONE_IN[np.abs(np.log(_ONE_IN * share)).argmin()]}"
