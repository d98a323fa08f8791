"""A sibling's reaction, for an enzyme whose own reaction experiments show."""

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, as_csr, with_data
from gofunc.common.caching import once_per_object
from gofunc.data.ontology import IS_A
from gofunc.ranking.blocks import catalytic
from gofunc.ranking.doubts.base import Doubt, Grounds, cited, strongest_rows


class SiblingReaction(Doubt):
    @property
    @once_per_object
    def _rows(self) -> pd.DataFrame:
        rows = self.release.rows
        is_tested = self.release.counts_as("experiment") & ~rows["negated"].to_numpy()
        return strongest_rows(self.release, is_tested & catalytic(self.ontology)[rows["term"]])

    def find_grounds(self) -> Grounds:
        ontology = self.ontology
        genes = self._rows["gene"].to_numpy()
        terms = self._rows["term"].to_numpy()
        is_catalytic = catalytic(ontology)
        is_a = with_data(ontology.parents, (ontology.parents.data == IS_A) & is_catalytic[ontology.parents.indices])
        siblings = is_a[terms] @ is_a.T
        shown = self.release.direct(self.release.rows.index.isin(self._rows.index))
        own_lineage = shown @ ontology.closure + shown @ ontology.below
        return Grounds(genes, np.arange(len(genes)), as_csr(siblings > own_lineage[genes]))

    def in_words(self, facts: Array, terms: Array) -> list[str]:
        rows = cited(self.ontology, self._rows.iloc[facts])
        return [f"Experiments show a related but different reaction: {row}." for row in rows]
