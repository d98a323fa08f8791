"""Kernel ridge regression from features to terms: the main signal for a protein that has no annotation."""

import numpy as np
from scipy import linalg, sparse

from gofunc.common.arrays import Array, Matrix, as_csr, chunks, row_sizes, uniform
from gofunc.common.caching import once_per_object
from gofunc.models.ranker.views import View, unit_rows
from gofunc.models.solver import product

MOST_GENES = 6000
"""Training genes at most, drawn at random: the kernel is square in them."""
PENALTY = 0.5
PROPERTY_WEIGHT = 0.5


def _kernel(view: View, rows: Array, columns: Array) -> Array:
    kernel = np.full((len(rows), len(columns)), 0.3, np.float32)  # the constant is the intercept
    parts = []
    if (domains := view.tokens.get("domains")) is not None:  # having none says something too
        parts += [unit_rows(domains), sparse.csr_array(np.float32(0.5) * (row_sizes(domains) == 0)[:, None])]
    if (hits := view.links.get("blast")) is not None:
        profile = as_csr(hits.maximum(hits.T) + sparse.eye_array(hits.shape[0], dtype=np.float32))
        parts.append(as_csr(profile * (profile.power(2).sum(axis=1) ** -0.5 * np.float32(0.8))[:, None]))
    if parts:
        vectors = as_csr(sparse.hstack(parts, "csr"))
        kernel += (vectors[rows] @ vectors[columns].T).toarray()
    if (properties := view.dataset.features.get("properties")) is not None:
        scaled = properties.standardised()
        height = np.where(scaled.any(axis=1), np.exp(-(scaled**2).sum(axis=1)) * PROPERTY_WEIGHT**0.5, 0).astype(
            np.float32
        )
        kernel += np.exp(np.minimum(2 * scaled[rows] @ scaled[columns].T, 80)) * height[rows, None] * height[columns]
    return kernel


@once_per_object
def influence(view: View) -> tuple[Array, Array]:
    """The training genes, and training gene × view's gene: how much each one's terms count for each."""
    annotated = np.flatnonzero(row_sizes(view.unfolded))
    train = np.sort(annotated[np.argsort(uniform(0, annotated))[:MOST_GENES]])
    kernel = _kernel(view, train, train)
    kernel[np.diag_indices(len(train))] += PENALTY
    factor = linalg.cho_factor(kernel.T, overwrite_a=True, check_finite=False)
    return train, linalg.cho_solve(factor, _kernel(view, train, view.genes), check_finite=False)


def predictions(train: Array, weights: Array, labels: Matrix, annotated: Array) -> Matrix:
    """View's gene × term, given that the gene has some term in the aspect. Small values are dropped."""
    by_term, parts = as_csr(labels[train].T), []
    for part in chunks(weights.shape[1], 512):
        some = np.maximum(annotated[train] @ weights[:, part], 0.1)
        values = np.minimum(product(by_term, weights[:, part]) / some, 1).T
        parts.append(sparse.csr_array(values * (values >= 0.01)))
    return as_csr(sparse.vstack(parts, "csr"))
