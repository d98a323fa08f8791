"""A decision tree or a random forest for every term."""

from dataclasses import dataclass
from statistics import NormalDist
from typing import ClassVar

import numpy as np

from gofunc.common.arrays import Array, as_csr, chunks, row_of
from gofunc.common.compiled import pattern_of
from gofunc.common.work import Progress, run_in_threads
from gofunc.models.base import Cost, setting
from gofunc.models.perturbation import Classifier, Design, Predictor
from gofunc.models.tree_builder import Criterion, Features, Sample, TreeBuilder

_FULL_SCORE = np.iinfo(np.uint16).max
"""Scores are kept as 16-bit shares of this, in half the memory of float32."""
_TERMS_PER_TASK = 8
"""Few, because terms differ widely in cost and the threads should finish together."""


@dataclass(frozen=True, eq=False)
class _StoredScores:
    """A predictor whose queries were all scored while the trees grew."""

    by_term: Array
    """Term × query, from 0 to _FULL_SCORE."""

    def __call__(self, queries: Array) -> Array:
        return (self.by_term[:, queries] / np.float32(_FULL_SCORE)).T


def _xlogx(design: Design) -> Array:
    counts = np.arange(design.train.shape[0] + 1)
    return counts * np.log(np.maximum(counts, 1))


def _grow_trees(design: Design, weights: Array, criterion: Criterion, seed: int, progress: Progress) -> Predictor:
    """Average, for each term, one tree for each row of the tree × gene `weights`."""
    term_count = design.labels.shape[1]
    query_count = design.queries.shape[0]
    genes_with_feature = as_csr(design.train.T)
    genes_with_term = as_csr(design.labels.T)
    features = Features(
        of_gene=pattern_of(design.train),
        genes_with=pattern_of(genes_with_feature),
        queries_with=pattern_of(as_csr(design.queries.T)),
    )
    having = np.ascontiguousarray((genes_with_feature.astype(np.int32) @ weights.T).T)
    samples = [Sample(weights[tree], having[tree]) for tree in range(len(weights))]
    seeds = np.random.default_rng(seed).integers(2**31, size=(term_count, len(samples))).tolist()
    scores = np.empty((term_count, query_count), np.uint16)

    def score_terms(terms: Array) -> None:
        builder = TreeBuilder(features, criterion, query_count)
        for term in terms:
            positive_genes = row_of(genes_with_term, term)
            lineage = row_of(design.lineage, term)
            votes = np.zeros(query_count, np.float32)
            for sample, tree_seed in zip(samples, seeds[term], strict=True):
                builder.add_votes(votes, sample, positive_genes, lineage, tree_seed)
            scores[term] = np.rint(votes * (_FULL_SCORE / len(samples)))

    run_in_threads(score_terms, chunks(term_count, _TERMS_PER_TASK), progress, "growing trees")
    return _StoredScores(scores)


@dataclass(frozen=True, kw_only=True)
class Tree(Classifier):
    """One tree for each term, split by entropy and pruned as in C4.5. The defaults are those of Weka's J48."""

    name: ClassVar[str] = "tree"
    title: ClassVar[str] = "Decision tree"
    advice: ClassVar[str] = "The paper's J48; pick it for a few firm rules of the kind 'has this term, so has that'."
    cost: ClassVar[Cost] = Cost(per_million_annotations=1, per_billion_annotation_terms=1.3)

    min_leaf: int = setting(2, "Fewest genes in a leaf", low=1, high=100)
    confidence: float = setting(0.25, "Pruning confidence (0.5 prunes nothing)", low=0.01, high=0.5)

    def learn(self, design: Design, *, seed: int, progress: Progress) -> Predictor:
        gene_count, feature_count = design.train.shape
        criterion = Criterion(
            min_leaf=self.min_leaf,
            features_tried=feature_count,
            pruning_z=NormalDist().inv_cdf(1 - self.confidence),
            xlogx=_xlogx(design),
        )
        every_gene_once = np.ones((1, gene_count), np.int32)
        return _grow_trees(design, every_gene_once, criterion, seed, progress)


@dataclass(frozen=True, kw_only=True)
class Forest(Classifier):
    """Unpruned trees on bootstrap samples. The square root of the number of features compete for each split."""

    name: ClassVar[str] = "forest"
    title: ClassVar[str] = "Random forest"
    advice: ClassVar[str] = "Steadier than one tree, and several times slower; pick it when you can wait."
    cost: ClassVar[Cost] = Cost(per_million_annotations=2, per_billion_annotation_terms=12)

    trees: int = setting(10, "Trees", low=1, high=200)

    def learn(self, design: Design, *, seed: int, progress: Progress) -> Predictor:
        gene_count, feature_count = design.train.shape
        features_tried = max(1, int(feature_count**0.5))
        criterion = Criterion(min_leaf=1, features_tried=features_tried, pruning_z=0.0, xlogx=_xlogx(design))
        random = np.random.default_rng([seed, 1])  # a stream apart from the one that seeds the trees
        times_drawn = random.multinomial(gene_count, np.full(gene_count, 1 / gene_count), self.trees)
        return _grow_trees(design, times_drawn.astype(np.int32), criterion, seed, progress)
