"""What the second paper's two models share: a base model for each feature set, and a naive Bayes over their answers."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, TypeAlias

import numpy as np

from gofunc.common.arrays import Array, Matrix, chunks
from gofunc.common.errors import InputError
from gofunc.common.work import Progress, portion
from gofunc.data.feature_kinds import FeatureKind, kind_named
from gofunc.data.problem import Problem
from gofunc.models.base import Model, Scorer, setting
from gofunc.models.solver import product, with_intercept

GENES_AT_A_TIME = 512
"""Bounds the dense blocks of gene × term."""

BaseModel: TypeAlias = Callable[[Matrix], Array]
"""From proteins' features to each term's log-odds or margin. Positive means yes."""


@dataclass(frozen=True)
class LinearBase:
    """A base model that is linear in the features that its training genes have."""

    features_seen: Array
    weights: Array
    """Those features, and then the intercept, × term."""

    def __call__(self, features: Matrix) -> Array:
        return product(with_intercept(features[:, self.features_seen]), self.weights)


@dataclass
class _Answers:
    """By term: how many examples of one class a base model was asked about, and to how many it said yes."""

    asked: Array
    said_yes: Array

    @classmethod
    def none(cls, terms: int) -> "_Answers":
        return cls(np.zeros(terms), np.zeros(terms))

    def add(self, is_example: Array, says_yes: Array) -> None:
        self.asked += is_example.sum(axis=0, dtype=np.int32)
        self.said_yes += (is_example & says_yes).sum(axis=0, dtype=np.int32)

    @property
    def chance_of_yes(self) -> Array:
        """With Laplace's smoothing."""
        return (self.said_yes + 1) / (self.asked + 2)


class _TrackRecord(NamedTuple):
    on_positives: _Answers
    on_negatives: _Answers


@dataclass(frozen=True)
class _Voter:
    """One feature set's base model, with what its answers add to each term's log-odds."""

    features: Matrix
    base: BaseModel
    if_yes: Array
    if_no: Array

    @classmethod
    def of(cls, features: Matrix, base: BaseModel, record: _TrackRecord) -> "_Voter":
        when_true = record.on_positives.chance_of_yes
        when_false = record.on_negatives.chance_of_yes
        if_yes = np.log(when_true / when_false).astype(np.float32)
        if_no = np.log((1 - when_true) / (1 - when_false)).astype(np.float32)
        return cls(features, base, if_yes, if_no)

    def log_odds(self, genes: Array) -> Array:
        return np.where(self.base(self.features[genes]) > 0, self.if_yes, self.if_no)


@dataclass(frozen=True)
class _MetaLayer:
    prior: Array
    voters: list[_Voter]

    def __call__(self, genes: Array) -> Array:
        return self.prior + sum(voter.log_odds(genes) for voter in self.voters)


@dataclass(frozen=True, kw_only=True)
class Stacked(Model):
    """A model that reads features alone. A subclass says how to fit a base model, and which genes are its examples."""

    needs_features: ClassVar[bool] = True

    prior: str = setting("once", "Count the prior once, or once a set as the paper does", choices=("once", "each"))

    @abstractmethod
    def fit_base(self, problem: Problem, features: Matrix, genes: Array, seed: int, progress: Progress) -> BaseModel:
        """Fit one feature set's base model on some genes."""

    @abstractmethod
    def is_example(self, problem: Problem, genes: Array) -> Array:
        """Gene × term: whether the gene is an example, positive or negative, for the term."""

    def columns_of(self, kind: FeatureKind, problem: Problem) -> Matrix:
        """Gene × feature for one set, as the base model takes it."""
        return kind.columns(problem)

    def feature_matrices(self, problem: Problem) -> list[Matrix]:
        """Gene × feature for each chosen set that the model takes, the numeric ones last."""
        kinds = [kind_named(name) for name in problem.dataset.sets]
        taken = sorted(filter(self.uses, kinds), key=lambda kind: kind.is_numeric)  # numbers come last
        matrices = [self.columns_of(kind, problem) for kind in taken]
        if not matrices:
            matrices = [stand_in.matrix for stand_in in problem.dataset.stand_in_features]
        if not any(matrix.nnz for matrix in matrices):
            raise InputError(
                f"The model {self.name} needs protein features. Add InterPro domains or BLAST hits (--features), and "
                "choose at least one of those feature sets."
            )
        return [matrix.astype(np.float32) for matrix in matrices]

    def fit_meta_layer(self, problem: Problem, matrices: list[Matrix], seed: int, progress: Progress) -> Scorer:
        """Fit a base model on each of the `feature_matrices`. The scorer gives log-odds, from all their answers."""
        voters = []
        for number, features in enumerate(matrices):
            part = portion(progress, number / len(matrices), (number + 1) / len(matrices))
            record = self._track_record(problem, features, seed, portion(part, 0, 0.5))
            base = self.fit_base(problem, features, problem.annotated, seed, portion(part, 0.5, 1))
            voters.append(_Voter.of(features, base, record))
        # Every base model was asked about the same examples.
        prior = np.log((record.on_positives.asked + 1) / (record.on_negatives.asked + 1))
        if self.prior == "each":
            prior = prior * len(matrices)
        return _MetaLayer(prior.astype(np.float32), voters)

    def _track_record(self, problem: Problem, features: Matrix, seed: int, progress: Progress) -> _TrackRecord:
        """How a base model answers for genes that it has not seen: each half of the genes labels the other half."""
        shuffled = np.random.default_rng(seed).permutation(problem.annotated)
        first_half = np.sort(shuffled[::2])
        second_half = np.sort(shuffled[1::2])
        record = _TrackRecord(_Answers.none(problem.width), _Answers.none(problem.width))
        for turn, (training, tested) in enumerate([(first_half, second_half), (second_half, first_half)]):
            base = self.fit_base(problem, features, training, seed, portion(progress, turn / 2, (turn + 1) / 2))
            for block in chunks(len(tested), GENES_AT_A_TIME):
                genes = tested[block]
                has_term = problem.known[genes].toarray()
                says_yes = base(features[genes]) > 0
                record.on_positives.add(has_term, says_yes)
                record.on_negatives.add(self.is_example(problem, genes) & ~has_term, says_yes)
        return record
