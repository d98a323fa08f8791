"""Candidate pairs, and the numbers that describe them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gofunc.common.arrays import Array
from gofunc.models.ranker.sources import Labels
from gofunc.models.ranker.views import View


class Measure(NamedTuple):
    """The name of one number that every candidate has, and that gets a weight of its own."""

    signal: str | None
    """The signal that it is credited to. It then only ever supports. None marks context, which may count either way."""
    name: str


@dataclass(frozen=True, eq=False)
class Pairs:
    """The most promising novel terms of each of a view's genes. Each array has an entry for each pair."""

    view: View
    labels: Labels
    rows: Array
    """Positions in `view.genes`."""
    genes: Array
    """Positions in the dataset."""
    columns: Array
    """Columns of `labels`."""
    measures: dict[Measure, Array]
    """Those taken so far, in the order in which the learner gets them."""

    def measured(self, signal: str, name: str) -> Array:
        """One of the `measures`, or zeros if the dataset does not give it."""
        return self.measures.get(Measure(signal, name), np.zeros(len(self.genes), np.float32))

    @property
    def terms(self) -> Array:
        """Positions in the ontology."""
        return self.labels.terms[self.columns]

    @property
    def problem_columns(self) -> Array:
        """Columns of the problem's `known`."""
        return self.labels.problem.wanted.nonzero()[0][self.columns]
