"""Another tool's table of scores, in the place of a model."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, Matrix, incidence
from gofunc.common.errors import InputError
from gofunc.common.work import Progress
from gofunc.data.problem import Problem
from gofunc.data.scored import UNUSED_TOO, ScoredDataset
from gofunc.models.base import Cost, Model, Scorer, setting
from gofunc.models.registry import SCORE_TABLE

_BITS_OF_ONE = np.float32(1).view(np.int32)


@dataclass(frozen=True)
class TableScorer:
    """Scores each pair by its place in the table, so that it keeps the table's exact order.

    The table's own scores would not: they may be zero, tied, or closer than 32 bits tell apart. The first place scores
    1, and each further one the next float32 below.
    """

    by_place: Matrix
    """Gene × term."""
    table_scores: Array
    """What the table says at each place."""

    def __call__(self, genes: Array) -> Array:
        return self.by_place[genes].toarray()

    def stated(self, scores: Array) -> Array:
        """The table's own scores in place of some that this scorer gave."""
        return self.table_scores[_BITS_OF_ONE - scores.view(np.int32)]


@dataclass(frozen=True, kw_only=True)
class OutsideScores(Model):
    """Learns nothing, and gives the scores that its dataset carries. Ancestors get none that the table lacks."""

    name = SCORE_TABLE
    title = "Another tool's scores"
    advice = "A table of gene, term and score goes through the same protocol, back-test and queue as a model."
    cost = Cost(per_million_annotations=1, per_billion_annotation_terms=0)

    min_genes: int = setting(UNUSED_TOO, "Fewest genes that a term needs", low=UNUSED_TOO, high=UNUSED_TOO)

    def fit(self, problem: Problem, *, p: float, seed: int, progress: Progress) -> Scorer:
        dataset = problem.dataset
        if not isinstance(dataset, ScoredDataset):
            raise InputError(f"The model {self.name} needs a table of scores. Give one to predict or validate.")
        pairs = dataset.scored_pairs
        genes = dataset.scored_genes()
        columns = pd.Index(problem.terms).get_indexer(pairs["term"])
        places = np.flatnonzero((genes >= 0) & (columns >= 0))
        scores = (_BITS_OF_ONE - places.astype(np.int32)).view(np.float32)
        return TableScorer(
            incidence(genes[places], columns[places], problem.known.shape, scores), pairs["score"].to_numpy()
        )
