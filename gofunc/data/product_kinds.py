"""Proteins, RNAs and complexes: the kinds of gene product, which have little to teach one another."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, Matrix, column_sizes, row_sizes
from gofunc.common.caching import once_per_object
from gofunc.data.annotations import Annotations
from gofunc.formats.product_types import COMPLEX, PROTEIN, product_type


class ProductKind(IntEnum):
    PROTEIN = 0
    """With every entry whose kind the file does not tell, such as a "gene"."""
    RNA = 1
    COMPLEX = 2


_ID_PATTERNS = {ProductKind.RNA: r"(?:RNAcentral:)?URS[0-9A-F]{10}", ProductKind.COMPLEX: r"(?:ComplexPortal:)?CPX-\d"}
"""How RNAcentral's and the Complex Portal's ids begin. They tell the kind in a file that has no column for it."""


def _kind_of(stated: str, db: str) -> ProductKind:
    kinds = {"": ProductKind.PROTEIN, PROTEIN: ProductKind.PROTEIN, COMPLEX: ProductKind.COMPLEX}
    return kinds.get(product_type(stated, db), ProductKind.RNA)


@once_per_object
def product_kinds(release: Annotations) -> Array:
    """Each entry's `ProductKind`."""
    codes, distinct = pd.MultiIndex.from_frame(release.genes[["type", "db"]]).factorize()
    kinds = np.array([_kind_of(stated, db) for stated, db in distinct], np.int8)[codes]
    for kind, pattern in _ID_PATTERNS.items():
        kinds[release.ids.str.match(pattern)] = kind
    return kinds


def of_kind(release: Annotations, kind: ProductKind) -> Annotations:
    """A release with only the entries of one kind."""
    return release.on_genes(release.ids[product_kinds(release) == kind])


class KindCounts(NamedTuple):
    """How many entries of each `ProductKind` have each term, and how many have any."""

    carriers: Array
    """Kind × term."""
    annotated: Array
    """Kind × 1."""

    @classmethod
    def of(cls, matrix: Matrix, kinds: Array) -> "KindCounts":
        """Count in a matrix of entry × term, given each entry's kind."""
        by_kind = [matrix[kinds == kind] for kind in ProductKind]
        annotated = [[np.count_nonzero(row_sizes(rows))] for rows in by_kind]
        return cls(np.array([column_sizes(rows) for rows in by_kind]), np.array(annotated))

    @property
    def is_of_other_kinds(self) -> Array:
        """Kind × term: whether the term is in use, but not for that kind."""
        return (self.carriers == 0) & self.carriers.any(axis=0)
