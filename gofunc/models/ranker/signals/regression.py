"""Kernel ridge regression from all features to terms: the main support for a protein that has no annotation."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse

from gofunc.common.arrays import Array, Matrix, as_csr, chunks, row_sizes, uniform
from gofunc.common.caching import once_per_object
from gofunc.data.feature_kinds import kind_named
from gofunc.models.ranker.pairs import Measure, Pairs
from gofunc.models.ranker.signals.base import Signal
from gofunc.models.ranker.signals.from_kinds import Interactions, SimilarMeasurements
from gofunc.models.ranker.sources import Labels, Source, Stage, Trust
from gofunc.models.ranker.views import View, unit_rows
from gofunc.models.solver import product

MOST_GENES = 6000
"""Training genes at most, drawn at random: the kernel is square in them."""
PENALTY = 0.5
"""Added to the kernel's diagonal, so that genes with the same features share their say."""
INTERCEPT = 0.3
"""A constant in the kernel. It lets a gene with no features fall back on the terms' frequencies."""
NO_TOKENS_LENGTH = 0.5
"""The length of the vector that stands for having no token, since that says something too. Tokens have length 1."""
LINKS_LENGTH = 0.8
"""The length of a gene's vector of links."""
MEASUREMENTS_WEIGHT = 0.5
"""The kernel of two genes with the same measurements. That is weaker evidence than the same tokens."""
LARGEST_EXPONENT = 80
"""Keeps an exponential within float32."""
LEAST_CHANCE_OF_ASPECT = 0.1
"""Predictions are divided by the chance of having any term in the aspect. This keeps noise from being blown up."""
LEAST_PREDICTION = 0.01
"""Smaller predictions are dropped, which keeps the matrix sparse."""
LEAST_BEST_PREDICTION = 0.05
"""Where a gene's best prediction is less than this, being near the best says nothing."""
GENES_AT_A_TIME = 512
"""Bounds the dense block of predictions."""
TRUST = Trust(of_strongest=4)
"""It already combines all features, so it leads in choosing the candidates."""


class _Gaussian(NamedTuple):
    """exp(-|x - y|²) over measurements, as exp(2 x·y) times a factor for each gene. That is 0 for an unmeasured one."""

    values: Array
    factors: Array

    @classmethod
    def of(cls, values: Array) -> "_Gaussian":
        factors = np.exp(-(values**2).sum(axis=1)) * MEASUREMENTS_WEIGHT**0.5
        return cls(values, np.where(values.any(axis=1), factors, 0).astype(np.float32))

    def between(self, genes: Array, others: Array) -> Array:
        exponents = np.minimum(2 * self.values[genes] @ self.values[others].T, LARGEST_EXPONENT)
        return np.exp(exponents) * self.factors[genes, None] * self.factors[others]


def _link_vectors(links: Matrix) -> Matrix:
    """Each gene's links in either direction and to itself, so that genes with the same relatives are alike."""
    profiles = as_csr(links.maximum(links.T) + sparse.eye_array(links.shape[0], dtype=np.float32))
    scales = profiles.power(2).sum(axis=1) ** -0.5 * np.float32(LINKS_LENGTH)
    return as_csr(profiles * scales[:, None])


@dataclass(frozen=True)
class _Kernel:
    """How alike two genes are: a constant, dot products over tokens, links and partners, and Gaussians over numbers."""

    vectors: Matrix | None
    neighbourhoods: list[Matrix]
    """Kept apart from the vectors, as hubs make their products dense."""
    gaussians: list[_Gaussian]

    @classmethod
    def of(cls, view: View) -> "_Kernel":
        parts = []
        for tokens in view.tokens.values():
            has_none = row_sizes(tokens.matrix) == 0
            parts.append(unit_rows(tokens.matrix))
            parts.append(sparse.csr_array(np.float32(NO_TOKENS_LENGTH) * has_none[:, None]))
        neighbourhoods = []
        for signal, links in view.links.items():
            if isinstance(signal, Interactions):
                neighbourhoods.append(signal.neighbourhoods(view))
            elif not isinstance(signal, SimilarMeasurements):
                parts.append(_link_vectors(links))
        measured = [values for name, values in view.dataset.features.items() if kind_named(name).is_numeric]
        return cls(
            vectors=as_csr(sparse.hstack(parts, "csr")) if parts else None,
            neighbourhoods=neighbourhoods,
            gaussians=[_Gaussian.of(feature_set.standardised()) for feature_set in measured],
        )

    def between(self, genes: Array, others: Array) -> Array:
        kernel = np.full((len(genes), len(others)), INTERCEPT, np.float32)
        if self.vectors is not None:
            kernel += (self.vectors[genes] @ self.vectors[others].T).toarray()
        for members in self.neighbourhoods:
            of_genes = as_csr(members[genes])
            for block in chunks(len(others), GENES_AT_A_TIME):
                kernel[:, block[0] : block[-1] + 1] += product(of_genes, members[others[block]].T.toarray(order="C"))
        for gaussian in self.gaussians:
            kernel += gaussian.between(genes, others)
        return kernel


class _Influence(NamedTuple):
    training_genes: Array
    weights: Array
    """Training gene × the view's genes: how much the terms of the one count for the other."""


@once_per_object
def _influence(view: View) -> _Influence:
    """The costly part of the fit, which is the same for every term and aspect."""
    annotated = np.flatnonzero(row_sizes(view.unfolded))
    training_genes = np.sort(annotated[np.argsort(uniform(0, annotated))[:MOST_GENES]])
    kernel = _Kernel.of(view)
    gram = kernel.between(training_genes, training_genes)
    gram[np.diag_indices(len(training_genes))] += PENALTY
    factor = linalg.cho_factor(gram.T, overwrite_a=True, check_finite=False)
    weights = linalg.cho_solve(factor, kernel.between(training_genes, view.genes), check_finite=False)
    return _Influence(training_genes, weights)


def _predictions(influence: _Influence, labels: Labels) -> Matrix:
    """The view's genes × term: the chance of the term, given that the gene has some term in the aspect."""
    carriers_of_term = as_csr(labels.matrix[influence.training_genes].T)
    is_annotated = labels.is_annotated[influence.training_genes]
    blocks = []
    for rows in chunks(influence.weights.shape[1], GENES_AT_A_TIME):
        weights = influence.weights[:, rows]
        chance_of_aspect = np.maximum(is_annotated @ weights, LEAST_CHANCE_OF_ASPECT)
        chances = np.minimum(product(carriers_of_term, weights) / chance_of_aspect, 1).T
        blocks.append(sparse.csr_array(chances * (chances >= LEAST_PREDICTION)))
    return as_csr(sparse.vstack(blocks, "csr"))


class Regression(Signal):
    """Only the plan for proteins known by their features alone has it. It draws on every feature set at once."""

    name = "features"
    explanation = "all the protein's features together"
    rests_on_sequence = True
    works_from_features_alone = True

    def sources(self, view: View, labels: Labels) -> list[Source]:
        each_gene_itself = sparse.eye_array(len(view.genes), format="csr")
        return [Source("ridge", each_gene_itself, _predictions(_influence(view), labels), TRUST, Stage.REGRESSION)]

    def measure_pairs(self, pairs: Pairs) -> dict[str, Array]:
        """The prediction as log-odds, with 0.01 added to both sides to stay finite, and beside the gene's best."""
        chance = pairs.measures[Measure(self.name, "ridge best")]
        best_of_gene = np.full(len(pairs.view.genes), LEAST_BEST_PREDICTION, np.float32)
        np.maximum.at(best_of_gene, pairs.rows, chance)
        return {
            "ridge odds": np.log((100 * chance + 1) / (1.01 - chance)),
            "ridge share of best": chance / best_of_gene[pairs.rows],
        }


REGRESSION = Regression()
