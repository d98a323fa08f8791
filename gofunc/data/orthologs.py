"""The genes of other loaded species that an ortholog table names."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array
from gofunc.data.annotations import Annotations


class Pool(NamedTuple):
    """The genes of several releases, numbered one release after another. The first release is our own."""

    releases: Sequence[Annotations]
    starts: Array
    """The number of each release's first gene, and then the total."""

    @classmethod
    def of(cls, releases: Sequence[Annotations]) -> "Pool":
        return cls(releases, np.cumsum([0, *(len(release.ids) for release in releases)]))

    def species_of(self, numbers: Array) -> Array:
        """The position in `releases` of each gene's release."""
        return np.searchsorted(self.starts, numbers, side="right") - 1

    def located(self, number: int) -> tuple[Annotations, int]:
        """A gene's release, and its position there."""
        species = int(self.species_of(np.array(number)))
        return self.releases[species], number - int(self.starts[species])

    def numbers(self, ids: pd.Index) -> Array:
        """Each id's number, or -1. An id that several releases have is the first one's."""
        codes, distinct = ids.factorize()
        numbers = np.full(len(distinct), -1)
        for release, start in zip(self.releases, self.starts, strict=False):
            positions = release.ids.get_indexer(distinct)
            is_new = (numbers < 0) & (positions >= 0)
            numbers[is_new] = start + positions[is_new]
        return numbers[codes]


def _listed_in(other: Annotations, names: pd.Series) -> pd.DataFrame:
    """row and position, for each of an ortholog table's names that is a gene of another species.

    A symbol has to match in its letter case, or a table of human genes would pass for one of the mouse's.
    """
    positions = np.arange(len(other.ids))
    spellings = [other.ids.array, (other.genes["db"] + ":" + other.ids).array, other.genes["symbol"].array]
    known = pd.concat([pd.DataFrame({"name": spelling, "position": positions}) for spelling in spellings])
    listed = pd.DataFrame({"name": names.array, "row": np.arange(len(names))})
    return listed.merge(known[known["name"] != ""].drop_duplicates(), on="name")


def listed_orthologs(table: pd.DataFrame, pool: Pool) -> pd.DataFrame:
    """gene and other (numbers), for one of `Homology.orthologs`."""
    genes = pool.releases[0].ids.get_indexer(pd.Index(table["protein"]))
    found = []
    for other, start in zip(pool.releases[1:], pool.starts[1:], strict=False):
        listed = _listed_in(other, table["feature"])
        listed = listed[genes[listed["row"]] >= 0]
        is_reversed = listed["row"] >= len(table) // 2
        listed = listed[is_reversed == (is_reversed.mean() > 0.5)]
        found.append(listed.assign(gene=genes[listed["row"]], other=start + listed["position"], species=start))
    # Where species share a symbol, it belongs to the one that accounts for more of the table.
    pairs = pd.concat(sorted(found, key=len, reverse=True))
    return pairs.loc[pairs["species"] == pairs.groupby("row")["species"].transform("first"), ["gene", "other"]]
