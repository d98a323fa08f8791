"""The precision to expect of a proteome's terms, in words."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array
from gofunc.data.ontology import ASPECTS
from gofunc.evaluation.shares import as_odds
from gofunc.transfer.hits import BANDS, NO_HIT
from gofunc.transfer.precision import ALL, EVEN_ODDS
from gofunc.transfer.result import AnnotatedProteome


@dataclass(frozen=True, eq=False)
class ExpectedPrecision:
    """For each row: the share that was right of the calls like it, or NaN, and its protein's position in `BANDS`."""

    precision: Array
    bands: Array

    @classmethod
    def of(cls, annotated: AnnotatedProteome, pairs: pd.DataFrame) -> Self:
        genes = pairs["gene"].to_numpy()
        return cls(annotated.expected_precision(genes, pairs["term"].to_numpy()), annotated.similarity.codes[genes])

    def in_brief(self, row: int) -> str:
        """For a list, such as "7 in 10"."""
        return "" if np.isnan(self.precision[row]) else as_odds(self.precision[row]).replace("under ", "<")

    def in_words(self, row: int) -> str:
        """What the figure means, or why there is none."""
        if np.isnan(self.precision[row]):
            return "Too few calls like this one were tested to say what precision to expect."
        band = self.bands[row]
        proteins = "with no hit" if band == NO_HIT else f"whose best hit has {BANDS[band]} identity"
        return f"Expected precision {as_odds(self.precision[row])}, as measured on reference proteins {proteins}."


def advice_on_cutoff(annotated: AnnotatedProteome, cutoff: float) -> str:
    """For the aspects in which under half of the specific terms are right at a cut-off, the one that reaches a half."""
    table = annotated.precision.dropna(subset="specific_precision")
    sentences = []
    for aspect, rows in table[table["similarity"] == ALL].groupby("aspect", sort=False):
        precision = rows.set_index("cutoff")["specific_precision"]
        measured_below = precision[precision.index <= cutoff]
        if measured_below.empty or measured_below.iloc[-1] >= EVEN_ODDS:
            continue
        reaching = precision.index[(precision.index > cutoff) & (precision >= EVEN_ODDS)]
        remedy = f"A cut-off of {reaching[0]:g} reaches a half" if len(reaching) else "No higher cut-off reaches a half"
        name = ASPECTS[str(aspect)].lower()
        sentences.append(
            f"In {name}, under half of the specific terms were right at {measured_below.index[-1]:g}. {remedy}."
        )
    return " ".join(sentences)
