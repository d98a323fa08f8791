"""Structural superfamilies, from SUPERFAMILY and Gene3D."""

import pandas as pd

from gofunc.data.feature_kinds.base import Categories, Role
from gofunc.formats.features.contents import FeatureContents


class Structure(Categories):
    name = "structure"
    title = "Structural superfamilies"
    explanation = "the folds that SUPERFAMILY and Gene3D find in the protein"
    role = Role.DOMAINS
    rests_on_sequence = True

    def table_from(self, contents: FeatureContents, *, search: bool) -> pd.DataFrame | None:
        return contents.signatures.superfamilies


STRUCTURE = Structure()
