"""What the doubts share that find the exception in a group of genes which were curated together."""

from abc import abstractmethod
from typing import NamedTuple

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, Matrix, as_csr, entry_rows, lookup, per_value, with_data
from gofunc.common.caching import once_per_object
from gofunc.ranking.doubts.base import Doubt, Grounds, curated_terms

FEWEST_GIVEN = 3
"""A term that fewer of a group's genes got is no rule, so lacking it is no exception."""
LEAST_SHARE = 2 / 3
"""The share of the group's other genes that must have got the term. A half would doubt many sound pairs."""


class Groups(NamedTuple):
    members: pd.DataFrame
    """A row of the release for each gene of each group, with the `group`'s number and its `size` in genes."""
    given: Matrix
    """Group × term: how many of its genes got the term, or one under it."""


def numbered(cells: pd.Series, pattern: str) -> Array:
    """For each cell, a number for its first match of a regular expression, or -1 if it has none."""
    used = cells.cat.remove_unused_categories()
    return per_value(used, lambda distinct: pd.factorize(distinct.str.extract(f"({pattern})")[0])[0])


class GroupDoubt(Doubt):
    """Argues against the terms that most of a group got, for a member that has no curated row for them."""

    @abstractmethod
    def find_groups(self) -> Groups:
        """Find the groups. It is called once."""

    @property
    @once_per_object
    def groups(self) -> Groups:
        return self.find_groups()

    def find_grounds(self) -> Grounds:
        members, given = self.groups
        needed = np.zeros(given.shape[0])
        needed[members["group"]] = np.maximum(FEWEST_GIVEN, LEAST_SHARE * (members["size"] - 1))
        usual = with_data(given, given.data >= needed[entry_rows(given)])
        genes = members["gene"].to_numpy()
        lacking = usual[members["group"].to_numpy()] > curated_terms(self.release)[genes]
        return Grounds(genes, np.arange(len(genes)), as_csr(lacking))

    def shares(self, facts: Array, terms: Array) -> list[str]:
        """For each fact, how many of its group got the term beside it, such as "8 of 9 genes"."""
        members = self.groups.members.iloc[facts]
        counts = lookup(self.groups.given, members["group"].to_numpy(), terms)
        return [f"{count} of {size} genes" for count, size in zip(counts, members["size"], strict=True)]
