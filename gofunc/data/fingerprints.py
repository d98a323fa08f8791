"""Digests of all that a model could see, by which results that depend on it can be kept and found again."""

import hashlib
from collections.abc import Mapping

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, Matrix
from gofunc.common.caching import once_per_object
from gofunc.data.annotations import Annotations
from gofunc.data.dataset import Dataset
from gofunc.data.feature_sets import FeatureSet
from gofunc.data.ontology import Ontology


def fingerprint(item: Dataset | Annotations) -> str:
    """Identify a dataset or a release by its content.

    The ontology, the genes, the rows, the chosen feature sets, the earlier release and the other species all count.
    File names and load reports do not. The digest is computed once for each object.

    Parameters
    ----------
    item
        A dataset, or one release.

    Returns
    -------
    str
        A hexadecimal SHA-256 digest. It is equal for equal content, in any process.

    Examples
    --------
    >>> from gofunc import example
    >>> old, new = example.releases()
    >>> fingerprint(old) == fingerprint(new)
    False
    """
    if isinstance(item, Dataset):
        return _of_dataset(item)
    return _of_release(item)


class _Digest:
    """A running hash. Each part goes in after its length, so that no two sequences of parts read alike."""

    def __init__(self) -> None:
        self._hash = hashlib.sha256()

    def hex(self) -> str:
        return self._hash.hexdigest()

    def _add_bytes(self, content: bytes) -> None:
        self._hash.update(len(content).to_bytes(8, "little"))
        self._hash.update(content)

    def add_text(self, text: str) -> None:
        self._add_bytes(text.encode())

    def add_texts(self, texts: pd.Series | pd.Index) -> None:
        self.add_text(str(len(texts)))
        self.add_text("\0".join(texts.to_numpy(object, na_value="")))

    def add_integers(self, values: Array) -> None:
        """Positions, dates and flags all fit in 32 bits, whichever width they happen to be held in."""
        self._add_bytes(values.astype("<i4", copy=False).tobytes())

    def add_categories(self, column: pd.Series) -> None:
        """Categories that no row uses are left out. The order of the others counts, as it seeds random draws."""
        codes = column.cat.codes.to_numpy()
        is_used = np.zeros(len(column.cat.categories), bool)
        is_used[codes] = True
        self.add_texts(column.cat.categories[is_used])
        self.add_integers(np.cumsum(is_used, dtype=np.int32)[codes])

    def add_table(self, table: pd.DataFrame) -> None:
        for name in sorted(table.columns):
            column = table[name]
            self.add_text(name)
            if isinstance(column.dtype, pd.CategoricalDtype):
                self.add_categories(column)
            elif pd.api.types.is_numeric_dtype(column):
                self.add_integers(column.to_numpy())
            else:
                self.add_texts(column)

    def add_matrix(self, matrix: Matrix) -> None:
        if not matrix.has_sorted_indices:
            matrix = matrix.sorted_indices()
        self.add_integers(np.array(matrix.shape))
        self.add_integers(matrix.indptr)
        self.add_integers(matrix.indices)
        self._add_bytes(matrix.data.astype("<f8").tobytes())

    def add_feature_sets(self, feature_sets: Mapping[str, FeatureSet]) -> None:
        self.add_text(" ".join(feature_sets))
        for feature_set in feature_sets.values():
            self.add_texts(feature_set.columns)
            self.add_matrix(feature_set.matrix)


@once_per_object
def _of_ontology(ontology: Ontology) -> str:
    digest = _Digest()
    digest.add_texts(ontology.ids)
    digest.add_table(ontology.terms[["name", "aspect", "subsets"]])
    digest.add_matrix(ontology.parents)
    digest.add_texts(ontology.retired.index)
    digest.add_integers(ontology.retired["successor"].to_numpy())
    return digest.hex()


@once_per_object
def _of_release(release: Annotations) -> str:
    digest = _Digest()
    digest.add_text(_of_ontology(release.ontology))
    digest.add_texts(release.ids)
    digest.add_table(release.genes)
    digest.add_table(release.rows)
    digest.add_table(release.unplaced)
    digest.add_text(str(release.has_later_names))
    return digest.hex()


@once_per_object
def _of_dataset(dataset: Dataset) -> str:
    digest = _Digest()
    digest.add_text(_of_release(dataset.annotations))
    digest.add_integers(dataset.listed)
    digest.add_feature_sets(dataset.features)
    digest.add_text(f"{dataset.use_cited_domains} {dataset.leaves_out_interpro}")
    digest.add_text("" if dataset.previous is None else _of_release(dataset.previous))
    digest.add_text(" ".join(_of_release(other) for other in dataset.others))
    digest.add_text(type(dataset).__name__)
    digest.add_integers(dataset.targets)
    return digest.hex()
