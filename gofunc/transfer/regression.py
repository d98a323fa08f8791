"""How a protein's properties or embedding shift the chance of each common term.

It is kernel ridge regression through a few landmark proteins (Nyström's method), so that its time grows only in step
with the proteins.
"""

from typing import NamedTuple

import numpy as np
from scipy import linalg

from gofunc.common.arrays import Array, Matrix, as_csr, chunks, ratio, uniform
from gofunc.data.dataset import Dataset
from gofunc.data.feature_kinds import kind_named
from gofunc.data.feature_kinds.properties import PROPERTIES
from gofunc.models.solver import product
from gofunc.transfer.panel import NEW

LANDMARKS_OF_PROPERTIES = 400
LANDMARKS = 1500
"""For a richer kind, such as embeddings."""
WIDTH_OF_PROPERTIES = 0.5
WIDTH = 1.5
"""The kernel is exp(-width × distance²), between vectors whose length is about 1."""
PENALTY = 2.0
"""Heavy, as what is learnt has to hold in another organism."""
UNSEEN_PROTEINS = 200
"""A species' own mean is taken off, as organisms differ in composition. So few proteins get half of that correction."""
_JITTER = 1e-3
"""Keeps the landmarks' kernel invertible."""
_ROWS_AT_A_TIME = 4096


def _centred(values: Array, species: Array) -> Array:
    """The scale is the references', and a protein with no values stays at 0."""
    is_measured = values.any(axis=1)
    known = values[is_measured & (species != NEW)]
    scaled = ratio(values - known.mean(axis=0), known.std(axis=0) * np.sqrt(values.shape[1])).astype(np.float32)
    scaled[~is_measured] = 0
    for one in np.unique(species):
        rows = is_measured & (species == one)
        scaled[rows] -= scaled[rows].sum(axis=0) / (rows.sum() + UNSEEN_PROTEINS)
    return scaled


def _through_landmarks(values: Array, species: Array, count: int, width: float) -> Array:
    """Vectors whose dot products come close to the kernel."""
    scaled = _centred(values, species)
    is_measured = values.any(axis=1)
    known = np.flatnonzero(is_measured & (species != NEW))
    landmarks = scaled[known[np.argsort(uniform(0, np.arange(len(known))))[:count]]]

    def kernel(rows: Array) -> Array:
        distances = (rows**2).sum(axis=1)[:, None] + (landmarks**2).sum(axis=1) - 2 * rows @ landmarks.T
        return np.exp(-width * distances)

    strengths, directions = linalg.eigh(kernel(landmarks))
    whitening = (directions / np.sqrt(np.maximum(strengths, 0) + _JITTER)).astype(np.float32)
    vectors = np.concatenate([kernel(scaled[rows]) @ whitening for rows in chunks(len(scaled), _ROWS_AT_A_TIME)])
    vectors[~is_measured] = 0
    return vectors


def vectors_of(dataset: Dataset, species: Array) -> Array:
    """Protein × dimension, from every numeric feature set. No annotation goes into them."""
    parts = [np.zeros((len(species), 0), np.float32)]
    for name, feature_set in dataset.features.items():
        if kind_named(name).is_numeric:
            shape = (LANDMARKS_OF_PROPERTIES, WIDTH_OF_PROPERTIES) if name == PROPERTIES.name else (LANDMARKS, WIDTH)
            parts.append(_through_landmarks(feature_set.matrix.toarray(), species, *shape))
    return np.hstack(parts)


class Ridge(NamedTuple):
    mean: Array
    weights: Array
    """Dimension × term."""

    @classmethod
    def fit(cls, vectors: Array, labels: Matrix, species: Array, weights: Array) -> "Ridge":
        """Learn what sets a protein apart within its own species, so that no species' habits of curation are learnt."""
        mean = weights @ vectors / weights.sum()
        centred = vectors.copy()
        for one in np.unique(species):
            centred[species == one] -= centred[species == one].mean(axis=0)
        scales = np.sqrt(weights / weights.mean()).astype(np.float32)[:, None]
        centred *= scales
        gram = centred.T @ centred + PENALTY * np.eye(centred.shape[1], dtype=np.float32)
        moments = product(as_csr(labels.T), centred * scales).T
        return cls(mean.astype(np.float32), linalg.solve(gram, moments, assume_a="pos") if len(gram) else moments)

    def shifts(self, vectors: Array) -> Array:
        """Protein × term: what to add to the term's frequency."""
        return (vectors - self.mean) @ self.weights
