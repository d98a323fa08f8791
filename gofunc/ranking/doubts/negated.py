"""A term above one of the gene's NOT rows.

A curator writes NOT where a gene looks as if it had the function. What makes it look so also suggests the broader
terms, which the NOT row does not formally rule out.
"""

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array
from gofunc.common.caching import once_per_object
from gofunc.ranking.doubts.base import Doubt, Grounds, cited, strongest_rows


class AboveNot(Doubt):
    @property
    @once_per_object
    def _rows(self) -> pd.DataFrame:
        return strongest_rows(self.release, self.release.rows["negated"].to_numpy())

    def find_grounds(self) -> Grounds:
        return Grounds(self._rows["gene"].to_numpy(), self._rows["term"].to_numpy(), self.ontology.closure)

    def in_words(self, facts: Array, terms: Array) -> list[str]:
        rows = self._rows.iloc[facts]
        places = np.where(rows["term"] == terms, "", ", which lies under this term")
        return [
            f"The gene has NOT {row}{place}." for row, place in zip(cited(self.ontology, rows), places, strict=True)
        ]
