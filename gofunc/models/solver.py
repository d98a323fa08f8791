"""Many ridge-penalised linear classifiers over one sparse matrix, solved side by side by Newton's method."""

from collections.abc import Callable

import numpy as np
from numba import njit
from scipy import sparse

from gofunc.common.arrays import Array, Matrix, as_csr

LANES = 64
"""Classifiers solved together: few enough for their weights to stay in the processor's cache."""

Loss = Callable[[Array], tuple[Array, Array]]
"""From margins to the loss's first and second derivatives."""


def logistic_loss(margin: Array) -> tuple[Array, Array]:
    wrong = 1 / (1 + np.exp(np.minimum(margin, 60)))
    return -wrong, wrong * (1 - wrong)


def squared_hinge_loss(margin: Array) -> tuple[Array, Array]:
    short = np.maximum(1 - margin, 0)
    return -2 * short, 2 * np.sign(short)


def logistic(values: Array) -> Array:
    return 1 / (1 + np.exp(-np.maximum(values, -80)))


@njit(cache=True, nogil=True, fastmath=True)
def _product(starts: Array, columns: Array, values: Array, dense: Array) -> Array:
    out = np.zeros((len(starts) - 1, dense.shape[1]), np.float32)
    for row in range(len(out)):
        total = out[row]
        for entry in range(starts[row], starts[row + 1]):
            value, source = values[entry], dense[columns[entry]]
            for lane in range(len(total)):
                total[lane] += value * source[lane]
    return out


def product(matrix: Matrix, dense: Array) -> Array:
    """Sparse times dense in float32, with the processor's widest instructions."""
    values = matrix.data.astype(np.float32, copy=False)
    return _product(matrix.indptr, matrix.indices, values, np.ascontiguousarray(dense, np.float32))


def with_intercept(matrix: Matrix) -> Matrix:
    return as_csr(sparse.hstack([matrix, np.ones((matrix.shape[0], 1), bool)], format="csr")).astype(np.float32)


def _dot(a: Array, b: Array) -> Array:
    return np.einsum("ij,ij->j", a, b)


class Solver:
    """Minimises ½‖w‖² + Σ cost × loss(sign × x·w). The last column of `x` is the intercept's."""

    def __init__(self, x: Matrix, loss: Loss, *, free_intercept: bool, tolerance: float = 2e-3) -> None:
        self.x, self.transposed, self.loss, self.tolerance = x, as_csr(x.T), loss, tolerance
        self.squares = self.transposed.power(2)
        self.penalty = np.ones((x.shape[1], 1), np.float32)
        self.penalty[-1] = 1e-6 if free_intercept else 1

    def solve(self, positive: Array, cost: Array, allowed: Array, intercept: Array) -> Array:
        """Feature × lane weights, zero where not `allowed`. `positive` is row × lane, and `cost` broadcasts to it."""
        sign = np.where(positive, np.float32(1), np.float32(-1))
        weights = np.zeros(allowed.shape, np.float32)
        weights[-1] = intercept
        margin = sign * weights[-1]
        goal = None
        for _ in range(50):
            slope, curvature = self.loss(margin)
            gradient = (self.penalty * weights + product(self.transposed, cost * sign * slope)) * allowed
            curvature = cost * curvature
            inverse = allowed / (self.penalty + np.sqrt(product(self.squares, curvature)))
            size = _dot(gradient, gradient * inverse)
            goal = self.tolerance**2 * size + 1e-8 if goal is None else goal
            if (size <= goal).all():
                break
            step = self._newton_step(gradient, curvature, inverse, np.maximum(0.03 * size, goal / 2))
            along = sign * product(self.x, step)
            length = self._step_length(weights, step, margin, along, cost)
            weights += length * step
            margin += length * along
        return weights

    def _newton_step(self, gradient: Array, curvature: Array, inverse: Array, goal: Array) -> Array:
        """Preconditioned conjugate gradients. A zero in `inverse` pins that weight."""
        step, residual = np.zeros_like(gradient), -gradient
        direction = residual * inverse
        size = _dot(residual, direction)
        for _ in range(40):
            pushed = product(self.transposed, curvature * product(self.x, direction)) + self.penalty * direction
            length = np.where(size > goal / 100, size / (_dot(direction, pushed) + 1e-30), 0)
            step += length * direction
            residual -= length * pushed
            scaled = residual * inverse
            size, before = _dot(residual, scaled), size
            if (size <= goal).all():
                break
            direction = scaled + size / (before + 1e-30) * direction
        return step

    def _step_length(self, weights: Array, step: Array, margin: Array, along: Array, cost: Array) -> Array:
        """Near the least loss along each lane's step: Newton's method in one dimension, kept inside a bracket."""
        linear, square = _dot(self.penalty * weights, step), _dot(self.penalty * step, step)
        first, second = cost * along, cost * along * along
        length, low, high = np.ones_like(linear), np.zeros_like(linear), np.full_like(linear, 4)
        for _ in range(8):
            slope, curvature = self.loss(margin + length * along)
            rise = linear + length * square + _dot(first, slope)
            low, high = np.where(rise < 0, length, low), np.where(rise < 0, high, length)
            guess = length - rise / (square + _dot(second, curvature) + 1e-30)
            length, before = np.where((low <= guess) & (guess <= high), guess, (low + high) / 2), length
            if (abs(length - before) <= 0.2 * before).all():
                break
        return length
