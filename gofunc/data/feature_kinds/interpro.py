"""InterPro entries, and any other categories that a table gives its genes."""

import pandas as pd

from gofunc.data.feature_kinds.base import Categories, Role
from gofunc.formats.features.contents import FeatureContents


class InterPro(Categories):
    name = "interpro"
    title = "InterPro domains"
    explanation = "the domains and families that InterPro finds in the protein"
    role = Role.DOMAINS
    rests_on_sequence = True

    def table_from(self, contents: FeatureContents, *, search: bool) -> pd.DataFrame | None:
        return contents.signatures.domains


INTERPRO = InterPro()
