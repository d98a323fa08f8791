"""Kernel ridge regression from all features to terms: the main support for a protein that has no annotation.

It treats each term by itself, and shrinks a rare one towards nothing. So it also picks annotated proteins to vote,
whose terms are sharper and belong together.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse

from gofunc.common.arrays import (
    Array,
    Matrix,
    as_csr,
    chunks,
    column_sizes,
    incidence,
    ratio,
    row_sizes,
    uniform,
    with_data,
)
from gofunc.common.caching import once_per_object
from gofunc.data.feature_kinds import kind_named
from gofunc.data.ontology import ASPECTS
from gofunc.models.ranker.pairs import Measure, Pairs
from gofunc.models.ranker.signals.base import Signal
from gofunc.models.ranker.signals.from_kinds import Interactions, SimilarMeasurements
from gofunc.models.ranker.sources import Labels, Source, Stage, Trust, vote
from gofunc.models.ranker.views import NEIGHBOURS, View, unit_rows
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
TRUST_IN_VOTERS = 0.5
"""As in any other vote of related genes."""
STRONG_INFLUENCE = 0.25
"""About the weight that the regression gives to a close paralog. It counts as a likeness of 1."""
FEWEST_CARRIERS = 3
"""A rarer term is hardly ever predicted, so it would only count against the genes that have it."""
PROFILE_VOTERS = 50
"""More than NEIGHBOURS, as some have no term in the aspect at hand."""
PROFILE_SHARPNESS = 8
"""A vote goes by this power of the match. Broad terms make most genes match fairly well, so it is steep."""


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


def _chances(weights: Array, carriers_of_term: Matrix, is_annotated: Array) -> Array:
    """Term × the genes of `weights`: the chance of the term, given that the gene has some term in the aspect."""
    chance_of_aspect = np.maximum(is_annotated @ weights, LEAST_CHANCE_OF_ASPECT)
    return np.clip(product(carriers_of_term, weights) / chance_of_aspect, 0, 1)


def _predictions(influence: _Influence, labels: Labels) -> Matrix:
    """The view's genes × term: the chances that are not negligible."""
    carriers_of_term = as_csr(labels.matrix[influence.training_genes].T)
    is_annotated = labels.is_annotated[influence.training_genes]
    blocks = []
    for rows in chunks(influence.weights.shape[1], GENES_AT_A_TIME):
        chances = _chances(influence.weights[:, rows], carriers_of_term, is_annotated).T
        blocks.append(sparse.csr_array(chances * (chances >= LEAST_PREDICTION)))
    return as_csr(sparse.vstack(blocks, "csr"))


def _strongest(view: View, strengths: Array, most: int) -> Matrix:
    """From training gene × some genes, to those genes × gene: the largest strengths of each, where positive."""
    by_gene = np.maximum(strengths.T, 0, order="C")
    count = min(most, len(strengths))
    best = np.argpartition(-by_gene, count - 1, axis=1)[:, :count]
    rows = np.repeat(np.arange(len(by_gene)), count)
    voters = _influence(view).training_genes[best.ravel()]
    values = np.take_along_axis(by_gene, best, axis=1).ravel()
    return as_csr(incidence(rows, voters, (len(by_gene), len(view.dataset.ids)), values))


def _for_genes_with_features(view: View, blocks: list[Matrix]) -> Matrix:
    """Join the blocks of voters. A gene with no feature gets none, as any choice of them would be arbitrary."""
    has_feature = np.zeros(len(view.genes), bool)
    for feature_set in view.dataset.features.values():
        has_feature |= row_sizes(feature_set.matrix)[view.genes] > 0
    voters = as_csr(sparse.vstack(blocks, "csr"))
    return with_data(voters, voters.data * np.repeat(has_feature, row_sizes(voters)))


@once_per_object
def _most_influential(view: View) -> Matrix:
    """The view's genes × gene: the regression's largest weights, in units of STRONG_INFLUENCE."""
    weights = _influence(view).weights
    blocks = [
        _strongest(view, weights[:, rows] / STRONG_INFLUENCE, NEIGHBOURS)
        for rows in chunks(len(view.genes), GENES_AT_A_TIME)
    ]
    return _for_genes_with_features(view, blocks)


class _AspectProfiles(NamedTuple):
    """The training genes' terms in one aspect."""

    carriers_of_term: Matrix
    is_annotated: Array
    rarities: Matrix
    """Training gene × term: minus the log of the term's frequency, where the gene has the term."""

    @classmethod
    def of(cls, view: View, aspect: str) -> "_AspectProfiles":
        ontology = view.dataset.ontology
        known = view.unfolded[_influence(view).training_genes]
        is_used = (ontology.aspect == aspect) & ~ontology.is_root & (column_sizes(known) >= FEWEST_CARRIERS)
        terms = as_csr(known[:, np.flatnonzero(is_used)]).astype(np.float32)
        is_annotated = row_sizes(terms) > 0
        rarity = np.log(is_annotated.sum() / column_sizes(terms)).astype(np.float32)
        return cls(as_csr(terms.T), is_annotated, with_data(terms, rarity[terms.indices]))

    def overlaps(self, weights: Array) -> Array:
        """Training gene × the genes of `weights`: the rarity of the terms that the two are expected to share."""
        return product(self.rarities, _chances(weights, self.carriers_of_term, self.is_annotated))


@once_per_object
def _most_like_prediction(view: View) -> Matrix:
    """The view's genes × gene: how well a gene's real terms match the predicted ones, as a share of the best match.

    All three aspects are compared, so a likely complex also speaks for the process that its subunits take part in.
    """
    weights = _influence(view).weights
    aspects = [_AspectProfiles.of(view, aspect) for aspect in ASPECTS]
    lengths = np.sqrt(np.sum([aspect.rarities.sum(axis=1) for aspect in aspects], axis=0))
    scales = ratio(np.ones_like(lengths), lengths).astype(np.float32)
    blocks = []
    for rows in chunks(len(view.genes), GENES_AT_A_TIME):
        block = np.ascontiguousarray(weights[:, rows])
        matches = sum(aspect.overlaps(block) for aspect in aspects) * scales[:, None]
        blocks.append(_strongest(view, ratio(matches, matches.max(axis=0, initial=0)), PROFILE_VOTERS))
    return _for_genes_with_features(view, blocks)


def _vote_by_power(name: str, strengths: Matrix, power: float, labels: Labels) -> Source:
    likeness = with_data(strengths, strengths.data ** (power / 3))  # a vote goes by the cube
    return vote(name, likeness, labels.matrix, trust=TRUST_IN_VOTERS, may_vote=labels.is_annotated)


class Regression(Signal):
    """Only the plan for proteins known by their features alone has it. It draws on every feature set at once."""

    name = "features"
    explanation = "all the protein's features together"
    rests_on_sequence = True
    works_from_features_alone = True

    def sources(self, view: View, labels: Labels) -> list[Source]:
        each_gene_itself = sparse.eye_array(len(view.genes), format="csr")
        return [
            Source("ridge", each_gene_itself, _predictions(_influence(view), labels), TRUST, Stage.REGRESSION),
            _vote_by_power("influential", _most_influential(view), 1, labels),
            _vote_by_power("most influential", _most_influential(view), 2, labels),
            _vote_by_power("like the prediction", _most_like_prediction(view), PROFILE_SHARPNESS, labels),
        ]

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
