"""Helpers over numpy and scipy's sparse arrays."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

Array: TypeAlias = NDArray[Any]
Matrix: TypeAlias = sparse.csr_array


def incidence(rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int], values: ArrayLike | None = None) -> Matrix:
    """Build a matrix from the positions of its entries.

    Parameters
    ----------
    rows, columns
        By entry. A place may be given more than once.
    shape
        That of the matrix.
    values
        By entry. Those at one place are summed.

    Returns
    -------
    The sums, or with no `values` a boolean matrix that is true at each place.

    Examples
    --------
    >>> incidence([0, 0], [1, 1], (1, 2), [2, 3]).toarray().tolist()
    [[0, 5]]
    """
    rows = np.asarray(rows, np.int32)
    columns = np.asarray(columns, np.int32)
    data = np.ones(len(rows), bool) if values is None else np.asarray(values)
    return sparse.csr_array((data, (rows, columns)), shape=shape)


def as_csr(matrix: sparse.sparray | Array) -> Matrix:
    """The matrix as sorted CSR with no stored zeros and 32-bit indices, which is what the kernels expect.

    A matrix that is already CSR is not copied, so its own arrays are tidied in place.
    """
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
    """The number of stored entries in each row."""
    return np.diff(matrix.indptr)


def column_sizes(matrix: Matrix) -> Array:
    """The number of stored entries in each column."""
    return np.bincount(matrix.indices, minlength=matrix.shape[1])


def entry_rows(matrix: Matrix) -> Array:
    """The row of each stored entry, beside `matrix.indices`."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), row_sizes(matrix))


def with_data(matrix: Matrix, data: Array) -> Matrix:
    """The same entries with other values; those that become zero are dropped.

    The result takes `data` over and compacts it in place, so pass a copy of an array that is needed again.
    """
    return as_csr(sparse.csr_array((data, matrix.indices.copy(), matrix.indptr.copy()), shape=matrix.shape))


def lookup(matrix: Matrix, rows: Array, columns: Array) -> Array:
    """The value at each (row, column). scipy's indexing does this, but answers with a sparse array if given none."""
    if len(rows) == 0:
        return np.zeros(0, matrix.dtype)
    return np.asarray(matrix[rows, columns])


class DistinctRows(NamedTuple):
    """Groups of equal rows, numbered in the order in which they first appear."""

    representatives: Array
    """By group: its first row."""
    group_of_row: Array


def distinct_rows(matrix: Matrix) -> DistinctRows:
    """Group the rows that hold the same columns, whatever their values. The indices must be sorted.

    >>> distinct_rows(incidence([0, 1, 2], [1, 0, 1], (3, 2))).group_of_row.tolist()
    [0, 1, 0]
    """
    keys = [matrix.indices[start:end].tobytes() for start, end in pairwise(matrix.indptr.tolist())]
    group_of_row, _ = pd.factorize(np.array(keys, object))
    _, representatives = np.unique(group_of_row, return_index=True)
    return DistinctRows(representatives, group_of_row)


def chunks(count: int, size: int) -> Iterator[Array]:
    """Consecutive positions below `count`, `size` at a time.

    This is not `sklearn.utils.gen_batches`, which would make every command wait for scikit-learn to be imported.
    """
    for start in range(0, count, size):
        yield np.arange(start, min(start + size, count))


def ratio(top: ArrayLike, bottom: ArrayLike) -> Array:
    """top / bottom, with 0 wherever bottom is 0, which neither numpy nor scipy does in one call."""
    top, bottom = np.broadcast_arrays(top, bottom)
    return np.divide(top, bottom, out=np.zeros(top.shape), where=bottom != 0)


def uniform(seed: int, *keys: ArrayLike) -> Array:
    """Hash integers to random numbers, by SplitMix64. numpy's generators would tie each number to its place in a draw.

    Parameters
    ----------
    seed
        Another seed gives unrelated numbers.
    *keys
        Integers, or arrays of them that broadcast together.

    Returns
    -------
    For each combination of keys, a number in [0, 1) that depends only on it and on the seed.

    Examples
    --------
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


def per_value(column: pd.Series, function: Callable[[pd.Series], ArrayLike]) -> Array:
    """Compute `function(column)` from the distinct values only.

    Parameters
    ----------
    column
        With no missing value.
    function
        From a series of text to one result for each of its values.

    Returns
    -------
    By row of the column.

    Examples
    --------
    >>> per_value(pd.Series(["ab", "c", "ab"]), lambda values: values.str.len()).tolist()
    [2, 1, 2]
    """
    categorical = column.astype("category").cat
    distinct_values = categorical.categories.to_series().astype(str)
    results = np.asarray(function(distinct_values))
    return results[categorical.codes.to_numpy()]
