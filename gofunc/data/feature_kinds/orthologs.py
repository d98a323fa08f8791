"""Orthologs in other species, as a table lists them."""

import pandas as pd

from gofunc.data.feature_kinds.base import ProteinLinks, Role
from gofunc.formats.features.contents import FeatureContents


class Orthologs(ProteinLinks):
    name = "orthologs"
    title = "Orthologs"
    explanation = "the gene's listed orthologs in other species"
    role = Role.ORTHOLOGY
    selectable = False
    lists_other_species = True

    def table_from(self, contents: FeatureContents, *, search: bool) -> pd.DataFrame | None:
        return contents.orthologs

    def before_joining(self, table: pd.DataFrame) -> pd.DataFrame:
        """Either column may hold this organism, so each pair is tried both ways round."""
        return pd.concat([table, table.rename(columns={"protein": "feature", "feature": "protein"})])

    def renamed(self, table: pd.DataFrame, new_ids: pd.Series) -> pd.DataFrame:
        """The ortholog keeps its id or symbol, even where one of our genes has the same symbol."""
        return table.assign(protein=table["protein"].map(new_ids))


ORTHOLOGS = Orthologs()
