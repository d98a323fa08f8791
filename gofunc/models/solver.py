"""Many ridge-penalised linear classifiers over one sparse matrix, solved side by side by Newton's method.

Each classifier is a *lane*: one column of every dense array here. So one pass over the matrix serves them all.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np
from numba import njit
from scipy import sparse

from gofunc.common.arrays import Array, Matrix, as_csr

LANES = 64
"""Classifiers solved together: few enough for their weights to stay in the processor's cache."""

_MOST_NEWTON_STEPS = 50
_MOST_CONJUGATE_STEPS = 40
_MOST_LINE_STEPS = 8
"""These three bound the time spent on lanes that do not converge."""
_STEP_RESIDUAL = 0.03
"""The share of the squared gradient that a Newton step may leave unsolved, as the next step makes up for it."""
_RESTING_FACTOR = 100
"""A lane that is this many times below its goal stops moving, so that rounding error cannot drive it away."""
_LONGEST_STEP = 4
"""In Newton steps: the far end of the line search's first bracket."""
_LENGTH_TOLERANCE = 0.2
"""The line search ends when no length changes by more than this share. A rough length is enough to converge."""
_FREE_PENALTY = 1e-6
"""Next to none, yet it keeps the Hessian invertible."""
_NEGLIGIBLE_GRADIENT = 1e-8
"""A squared gradient that counts as converged even if the lane started there."""
_TINY = 1e-30
"""Keeps a lane that has converged from dividing by zero."""
_WIDEST_MARGIN = 60
_LOWEST_LOG_ODDS = -80
"""Both keep `exp` within the range of float32."""


class Derivatives(NamedTuple):
    """Of a loss, by the margin."""

    slope: Array
    curvature: Array


Loss: TypeAlias = Callable[[Array], Derivatives]


def logistic_loss(margin: Array) -> Derivatives:
    """The derivatives of log(1 + exp(−margin))."""
    chance_wrong = 1 / (1 + np.exp(np.minimum(margin, _WIDEST_MARGIN)))
    return Derivatives(slope=-chance_wrong, curvature=chance_wrong * (1 - chance_wrong))


def squared_hinge_loss(margin: Array) -> Derivatives:
    """The derivatives of max(1 − margin, 0)²."""
    shortfall = np.maximum(1 - margin, 0)
    return Derivatives(slope=-2 * shortfall, curvature=2 * np.sign(shortfall))


def logistic(values: Array) -> Array:
    """From log-odds to probabilities. `scipy.special.expit` is slower on float32, and rounds differently."""
    return 1 / (1 + np.exp(-np.maximum(values, _LOWEST_LOG_ODDS)))


def product(matrix: Matrix, dense: Array) -> Array:
    """`matrix @ dense` in float32. scipy's own is slower, as it is not compiled for the processor that runs it."""
    values = matrix.data.astype(np.float32, copy=False)
    result = np.zeros((matrix.shape[0], dense.shape[1]), np.float32)
    _add_product(matrix.indptr, matrix.indices, values, np.ascontiguousarray(dense, np.float32), result)
    return result


@njit(cache=True, nogil=True, fastmath=True)
def _add_product(indptr: Array, indices: Array, values: Array, dense: Array, result: Array) -> None:
    for row in range(len(result)):
        totals = result[row]
        for entry in range(indptr[row], indptr[row + 1]):
            value = values[entry]
            dense_row = dense[indices[entry]]
            for lane in range(len(totals)):
                totals[lane] += value * dense_row[lane]


def with_intercept(matrix: Matrix) -> Matrix:
    """The matrix as float32, with a last column of ones."""
    ones = np.ones((matrix.shape[0], 1), bool)
    return as_csr(sparse.hstack([matrix, ones], format="csr")).astype(np.float32)


def _dot(left: Array, right: Array) -> Array:
    """One dot product for each lane."""
    return np.einsum("ij,ij->j", left, right)


class Solver:
    """Minimises ½‖w‖² + Σ cost × loss(margin), where a row's margin is x·w if it is positive, and −x·w if not.

    Parameters
    ----------
    x
        Row × feature. The last column is the intercept's.
    loss
        `logistic_loss` or `squared_hinge_loss`.
    free_intercept
        Whether the intercept escapes the penalty.
    tolerance
        A lane has converged when its gradient has shrunk to this share of its first length.
    """

    def __init__(self, x: Matrix, loss: Loss, *, free_intercept: bool, tolerance: float = 2e-3) -> None:
        self._x = x
        self._transposed = as_csr(x.T)
        self._transposed_squares = self._transposed.power(2)
        self._loss = loss
        self._tolerance = tolerance
        self._penalty = np.ones((x.shape[1], 1), np.float32)
        if free_intercept:
            self._penalty[-1] = _FREE_PENALTY

    def solve(self, positive: Array, cost: Array, allowed: Array, intercept: Array) -> Array:
        """Fit one classifier in each lane. Several threads may call this at once.

        Parameters
        ----------
        positive
            Row × lane: the labels.
        cost
            The weight of each row's loss. It broadcasts to row × lane.
        allowed
            Feature × lane: false where the weight must stay zero.
        intercept
            By lane: the intercept to start from.

        Returns
        -------
        Feature × lane: the weights.
        """
        sign = np.where(positive, np.float32(1), np.float32(-1))
        weights = np.zeros(allowed.shape, np.float32)
        weights[-1] = intercept
        margin = sign * weights[-1]
        goal = None
        for _ in range(_MOST_NEWTON_STEPS):
            slope, curvature = self._loss(margin)
            gradient = (self._penalty * weights + product(self._transposed, cost * sign * slope)) * allowed
            curvature = cost * curvature
            preconditioner = allowed / (self._penalty + np.sqrt(product(self._transposed_squares, curvature)))
            squared_gradient = _dot(gradient, gradient * preconditioner)
            if goal is None:
                goal = self._tolerance**2 * squared_gradient + _NEGLIGIBLE_GRADIENT
            if (squared_gradient <= goal).all():
                break
            step_goal = np.maximum(_STEP_RESIDUAL * squared_gradient, goal / 2)
            step = self._newton_step(gradient, curvature, preconditioner, step_goal)
            margin_step = sign * product(self._x, step)
            length = self._step_length(weights, step, margin, margin_step, cost)
            weights += length * step
            margin += length * margin_step
        return weights

    def _newton_step(self, gradient: Array, curvature: Array, preconditioner: Array, goal: Array) -> Array:
        """Solve Hessian × step = −gradient by conjugate gradients. A zero in the preconditioner pins that weight."""
        step = np.zeros_like(gradient)
        residual = -gradient
        direction = residual * preconditioner
        squared_residual = _dot(residual, direction)
        for _ in range(_MOST_CONJUGATE_STEPS):
            curved = self._hessian_times(direction, curvature)
            best_length = squared_residual / (_dot(direction, curved) + _TINY)
            length = np.where(squared_residual > goal / _RESTING_FACTOR, best_length, 0)
            step += length * direction
            residual -= length * curved
            scaled_residual = residual * preconditioner
            previous = squared_residual
            squared_residual = _dot(residual, scaled_residual)
            if (squared_residual <= goal).all():
                break
            direction = scaled_residual + squared_residual / (previous + _TINY) * direction
        return step

    def _hessian_times(self, direction: Array, curvature: Array) -> Array:
        return product(self._transposed, curvature * product(self._x, direction)) + self._penalty * direction

    def _step_length(self, weights: Array, step: Array, margin: Array, margin_step: Array, cost: Array) -> Array:
        """Near the least loss along each lane's step: Newton's method in one dimension, kept inside a bracket."""
        penalty_slope = _dot(self._penalty * weights, step)
        penalty_curvature = _dot(self._penalty * step, step)
        slope_weights = cost * margin_step
        curvature_weights = slope_weights * margin_step
        length = np.ones_like(penalty_slope)
        low = np.zeros_like(length)
        high = np.full_like(length, _LONGEST_STEP)
        for _ in range(_MOST_LINE_STEPS):
            loss = self._loss(margin + length * margin_step)
            slope = penalty_slope + length * penalty_curvature + _dot(slope_weights, loss.slope)
            curvature = penalty_curvature + _dot(curvature_weights, loss.curvature)
            is_falling = slope < 0
            low = np.where(is_falling, length, low)
            high = np.where(is_falling, high, length)
            guess = length - slope / (curvature + _TINY)
            previous = length
            length = np.where((low <= guess) & (guess <= high), guess, (low + high) / 2)
            if (abs(length - previous) <= _LENGTH_TOLERANCE * previous).all():
                break
        return length
