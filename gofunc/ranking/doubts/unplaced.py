"""A term that the gene may have already, under a newer term that the ontology lacks."""

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, as_csr
from gofunc.common.caching import once_per_object
from gofunc.data.ontology import ASPECTS
from gofunc.ranking.doubts.base import TIE_BREAKS, Doubt, Grounds, sources


class HeldUnderUnknownTerm(Doubt):
    title = "Under an unknown term"

    @property
    @once_per_object
    def _rows(self) -> pd.DataFrame:
        rows = self.release.unplaced
        rows = rows.assign(gene=self.release.ids.get_indexer(pd.Index(rows["gene"])))
        return rows[rows["gene"] >= 0].sort_values(TIE_BREAKS).drop_duplicates(["gene", "term"])

    def find_grounds(self) -> Grounds:
        aspects = pd.Index([*ASPECTS, ""])
        terms = np.array([(self.ontology.aspect == aspect) | (aspect == "") for aspect in aspects])
        return Grounds(
            self._rows["gene"].to_numpy(), aspects.get_indexer(pd.Index(self._rows["aspect"])), as_csr(terms)
        )

    def in_words(self, facts: Array, terms: Array) -> list[str]:
        rows = self._rows.iloc[facts]
        return [
            f"The gene has {term}{source}, which this ontology lacks and which may lie under this term."
            for term, source in zip(rows["term"].tolist(), sources(rows), strict=True)
        ]
