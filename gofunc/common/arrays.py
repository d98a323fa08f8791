"""Helpers over numpy and scipy's sparse arrays."""

from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

Array: TypeAlias = NDArray[Any]
Matrix: TypeAlias = sparse.csr_array


def incidence(rows: Any, columns: Any, shape: tuple[int, int], values: Any = None) -> Matrix:
    """A matrix that is true at each (row, column), or holds the sum of the `values` given there."""
    rows, columns = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    data = np.ones(len(rows), bool) if values is None else np.asarray(values)
    return sparse.csr_array((data, (rows, columns)), shape=shape)


def as_csr(matrix: Any) -> Matrix:
    """The matrix as sorted CSR with no stored zeros and 32-bit indices, which is what the kernels expect."""
    matrix = sparse.csr_array(matrix)
    matrix.eliminate_zeros()
    matrix.sort_indices()
    matrix.indices = matrix.indices.astype(np.int32, copy=False)
    matrix.indptr = matrix.indptr.astype(np.int32, copy=False)
    return matrix


def row_of(matrix: Matrix, row: int) -> Array:
    """The columns that one row holds."""
    return matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]


def row_sizes(matrix: Matrix) -> Array:
    return np.diff(matrix.indptr)


def column_sizes(matrix: Matrix) -> Array:
    return np.bincount(matrix.indices, minlength=matrix.shape[1])


def entry_rows(matrix: Matrix) -> Array:
    """The row of each stored entry, beside `matrix.indices`."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), row_sizes(matrix))


def with_data(matrix: Matrix, data: Array) -> Matrix:
    """The same entries with other values; those that become zero are dropped."""
    return as_csr(sparse.csr_array((data, matrix.indices.copy(), matrix.indptr.copy()), shape=matrix.shape))


def lookup(matrix: Matrix, rows: Array, columns: Array) -> Array:
    """The value at each (row, column)."""
    return np.asarray(matrix[rows, columns]) if len(rows) else np.zeros(0, matrix.dtype)


def distinct_rows(matrix: Matrix) -> tuple[Array, Array]:
    """One representative of each set of rows with the same columns, and each row's set."""
    keys = np.array([part.tobytes() for part in np.split(matrix.indices, matrix.indptr[1:-1])], object)
    group = pd.factorize(keys[: matrix.shape[0]])[0]
    return np.unique(group, return_index=True)[1], group


def chunks(count: int, size: int) -> Iterator[Array]:
    """Consecutive positions below `count`, `size` at a time."""
    for start in range(0, count, size):
        yield np.arange(start, min(start + size, count))


def ratio(top: Any, bottom: Any) -> Array:
    """top / bottom, with 0 wherever bottom is 0."""
    top, bottom = np.broadcast_arrays(top, bottom)
    return np.divide(top, bottom, out=np.zeros(top.shape), where=bottom != 0)


def uniform(seed: int, *keys: Any) -> Array:
    """A number in [0, 1) that depends only on the seed and the integer keys, never on their order in an array.

    >>> bool(uniform(1, [5, 7])[1] == uniform(1, [7])[0])
    True
    """
    state = np.full(1, seed % 2**64, np.uint64)
    for key in (0, *keys):
        state = state + np.asarray(key).astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
        state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        state ^= state >> np.uint64(31)
    return (state >> np.uint64(11)) / 2.0**53


def per_value(column: pd.Series, function: Callable[[pd.Series], Any]) -> Array:
    """Apply a column-wise function to the distinct values only, and spread the result over the rows."""
    column = column.astype("category")
    return np.asarray(function(column.cat.categories.to_series().astype(str)))[column.cat.codes.to_numpy()]
