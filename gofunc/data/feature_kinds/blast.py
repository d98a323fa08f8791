"""Hits of a sequence search: read from a BLAST table, or found with DIAMOND."""

import pandas as pd

from gofunc.common.arrays import Array
from gofunc.data.feature_kinds.base import ProteinLinks, Role
from gofunc.data.search import GET_DIAMOND, diamond_hits, is_installed
from gofunc.formats.features.contents import FeatureContents

HALF_BITS = 150
"""The bit score at which a hit counts half. Strength levels off above it, so that length alone does not win."""


class Blast(ProteinLinks):
    name = "blast"
    title = "BLAST hits"
    explanation = "the terms of proteins with similar sequences"
    role = Role.HITS
    rests_on_sequence = True

    def table_from(self, contents: FeatureContents, *, search: bool) -> pd.DataFrame | None:
        if search and contents.sequences and is_installed():
            return diamond_hits(contents.sequences, contents.sequences)
        return contents.hits

    def hint_if_missing(self, contents: FeatureContents, *, search: bool) -> str:
        return GET_DIAMOND if search and contents.sequences else ""

    def strength(self, scores: Array) -> Array:
        return scores / (scores + HALF_BITS)


BLAST = Blast()
