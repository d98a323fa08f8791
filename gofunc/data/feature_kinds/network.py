"""A protein's partners in an interaction network."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from gofunc.common.arrays import Matrix, column_sizes, with_data
from gofunc.data.feature_kinds.base import ProteinLinks, terms_voted_for
from gofunc.formats.features.contents import FeatureContents

if TYPE_CHECKING:
    from gofunc.data.problem import Problem

LEAST_SHARE_OF_PARTNERS = 0.25
"""Proteins have dozens of partners, and nearly every term is carried by one of them, so one alone says little."""


class Network(ProteinLinks):
    name = "network"
    title = "Interaction network"
    explanation = "interaction partners"
    related_by = "interaction partner"

    def table_from(self, contents: FeatureContents, *, search: bool) -> pd.DataFrame | None:
        return contents.interactions

    def before_joining(self, table: pd.DataFrame) -> pd.DataFrame:
        """An interaction has no direction, so each protein is the other's partner."""
        pairs = table[["protein", "feature", "value"]]
        return pd.concat([pairs, pairs.rename(columns={"protein": "feature", "feature": "protein"})])

    def yes_or_no(self, problem: "Problem") -> Matrix:
        """Column i says that a good share of the annotated partners carry the problem's term i, hubs counting less."""
        partners = problem.dataset.links_to(problem.dataset.annotations, self)
        weights = with_data(partners, partners.data / np.sqrt(column_sizes(partners)[partners.indices]))
        return terms_voted_for(weights, problem, LEAST_SHARE_OF_PARTNERS)


NETWORK = Network()
