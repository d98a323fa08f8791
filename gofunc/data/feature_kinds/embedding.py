"""A protein language model's vector for each protein."""

from collections.abc import Sequence
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, Matrix, as_csr, ratio
from gofunc.common.errors import InputError
from gofunc.data.feature_kinds.base import Measurements, terms_voted_for
from gofunc.data.feature_sets import FeatureSet
from gofunc.formats.features.contents import FeatureContents

if TYPE_CHECKING:
    from gofunc.data.problem import Problem

VOTERS = 5
LEAST_SHARE_OF_VOTERS = 0.3
"""For the models that take no numbers, a term counts if about two of the five nearest proteins have it."""
LEAST_COMMON_PART = 0.5
"""One model's vectors all lean the same way: their mean direction is at least this long, whatever the proteins."""
LEAST_COSINE_OF_ONE_MODEL = 0.3
"""Between the mean directions of two sets of proteins. Two models' dimensions are unrelated, so theirs is near 0."""


def _mean_direction(table: pd.DataFrame) -> Array:
    vectors = table.drop(columns="protein").to_numpy()
    return ratio(vectors, np.linalg.norm(vectors, axis=1, keepdims=True)).mean(axis=0)


def _are_of_two_models(one: pd.DataFrame, other: pd.DataFrame) -> bool:
    """An HDF5 file does not name its model, so where the columns agree the numbers decide."""
    if not one.columns.equals(other.columns):
        return True
    directions = [_mean_direction(one), _mean_direction(other)]
    lengths = np.linalg.norm(directions, axis=1)
    if lengths.min() < LEAST_COMMON_PART:
        return False
    return bool(directions[0] @ directions[1] < LEAST_COSINE_OF_ONE_MODEL * lengths.prod())


class Embedding(Measurements):
    """Its tables are wide, with a row for each protein, since a row for each number would take ten times the memory."""

    name = "embedding"
    title = "Embeddings"
    explanation = "proteins that a language model finds alike"
    related_by = "similar embedding"
    rests_on_sequence = True
    is_telling_as_yes_or_no = True

    def table_from(self, contents: FeatureContents, *, search: bool) -> pd.DataFrame | None:
        return contents.embeddings

    def feature_set(self, tables: Sequence[pd.DataFrame], gene_ids: pd.Index) -> FeatureSet:
        if any(_are_of_two_models(one, other) for one, other in combinations(tables, 2)):
            raise InputError(
                "The embeddings come from two different models, so they cannot be compared. Use one model's alone."
            )
        vectors = pd.concat(tables).drop_duplicates("protein").set_index("protein")
        of_genes = vectors.reindex(gene_ids, fill_value=0).to_numpy(np.float32)
        return FeatureSet(as_csr(of_genes), pd.Index(vectors.columns, dtype=str))

    def yes_or_no(self, problem: "Problem") -> Matrix:
        """Column i says that several of the nearest annotated proteins carry the problem's term i."""
        nearest = problem.dataset.sets[self.name].nearest(problem.annotated, VOTERS)
        return terms_voted_for(nearest, problem, LEAST_SHARE_OF_VOTERS)


EMBEDDING = Embedding()
