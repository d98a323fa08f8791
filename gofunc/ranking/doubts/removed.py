"""A pair that the earlier release held, and that this one does not."""

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, as_csr, lookup
from gofunc.common.caching import once_per_object
from gofunc.ranking.doubts.base import Doubt, Grounds, cited, strongest_rows


class Removed(Doubt):
    """A removed row argues against its term, and against the ancestors that went with it."""

    @property
    @once_per_object
    def _rows(self) -> pd.DataFrame:
        if self.earlier is None:
            return self.release.rows.iloc[:0]
        rows = self.earlier.rows
        is_held = lookup(self.release.unfolded, rows["gene"].to_numpy(), rows["term"].to_numpy())
        return strongest_rows(self.earlier, ~is_held & ~rows["negated"].to_numpy())

    def find_grounds(self) -> Grounds:
        genes = self._rows["gene"].to_numpy()
        implied = self.ontology.closure[self._rows["term"].to_numpy()]
        lost = as_csr(implied > self.release.unfolded[genes])
        return Grounds(genes, np.arange(len(genes)), lost)

    def in_words(self, facts: Array, terms: Array) -> list[str]:
        rows = self._rows.iloc[facts]
        places = np.where(rows["term"] == terms, "", ", which lies under this term")
        return [
            f"Removed since the earlier release, where the gene had {row}{place}."
            for row, place in zip(cited(self.ontology, rows), places, strict=True)
        ]
