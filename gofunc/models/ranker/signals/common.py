"""How many genes have the term."""

import numpy as np

from gofunc.common.arrays import Array
from gofunc.models.ranker.signals.base import Signal
from gofunc.models.ranker.sources import Labels


class Commonness(Signal):
    name = "common"
    explanation = "how common the term is"
    shown_as_driver = False
    """It is the same for every gene, so it is no reason to annotate this one."""
    works_from_features_alone = True

    def measure_terms(self, labels: Labels) -> dict[str, Array]:
        return {"carriers": np.log1p(labels.carriers)}


COMMON = Commonness()
