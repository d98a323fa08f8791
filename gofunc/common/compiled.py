"""What the numba kernels share: two decorators, and sparse matrices in a form that numba takes.

A kernel gets its inputs and its scratch space as named tuples of arrays, and allocates nothing. That lets it be
compiled with no reference counting, which would otherwise run for every array each time a loop calls a step.

numba's cache on disk watches only the kernel's own file. So keep a kernel's steps beside it, and after a change to this
file delete the `.nbi` files under `__pycache__`.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numba.extending import register_jitable

from gofunc.common.arrays import Array, Matrix

kernel = njit(cache=True, nogil=True, _nrt=False)  # type: ignore[call-overload]
"""Compiles a function that Python calls, and that allocates no array. Other threads run meanwhile."""

kernel_step = register_jitable(_nrt=False, forceinline=True, no_cfunc_wrapper=True)
"""Marks a function that only kernels call. It is compiled into its caller, and cached with it."""


class Pattern(NamedTuple):
    """Where a CSR matrix has entries, under scipy's names."""

    indptr: Array
    indices: Array


class Csr(NamedTuple):
    """A CSR matrix, under scipy's names."""

    indptr: Array
    indices: Array
    data: Array


def pattern_of(matrix: Matrix) -> Pattern:
    """The matrix's entries without their values. Nothing is copied."""
    return Pattern(matrix.indptr, matrix.indices)


def float32_csr(matrix: Matrix) -> Csr:
    """The matrix's arrays, with its values as float32."""
    return Csr(matrix.indptr, matrix.indices, matrix.data.astype(np.float32, copy=False))


@njit(inline="always")
def columns_of(matrix: Pattern | Csr, row: int) -> Array:
    """The columns that one row holds."""
    return matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]


@njit(inline="always")
def entries_of(matrix: Pattern | Csr, row: int) -> range:
    """The positions of one row's entries in `indices` and `data`.

    They are unsigned, which spares numba its check for negative indices. Use them only to index.
    """
    return range(np.uint64(matrix.indptr[row]), np.uint64(matrix.indptr[row + 1]))
