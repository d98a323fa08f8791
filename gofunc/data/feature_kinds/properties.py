"""Composition, length, hydropathy and charge, computed from each protein's sequence."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array
from gofunc.data.feature_kinds.base import Measurements, Role
from gofunc.formats.features.contents import FeatureContents

RESIDUES = "ACDEFGHIKLMNPQRSTVWY"
HYDROPATHY = np.array(
    [1.8, 2.5, -3.5, -3.5, 2.8, -0.4, -3.2, 4.5, -3.9, 3.8, 1.9, -3.5, -1.6, -3.5, -4.5, -0.8, -0.7, 4.2, -0.9, -1.3]
)
"""Kyte and Doolittle's scale, in the order of RESIDUES."""
CHARGE = np.array([{"K": 1, "R": 1, "D": -1, "E": -1}.get(residue, 0) for residue in RESIDUES], float)
MEMBRANE_SPAN = 19
"""About as many residues as a helix needs to cross a membrane."""
MEMBRANE_HYDROPATHY = 1.6
"""The mean hydropathy above which a span of that length is taken to lie in a membrane."""
N_TERMINUS = 30
"""The first residues, where signal and targeting peptides lie."""
PROPERTY_NAMES = [f"share of {residue}" for residue in RESIDUES] + [
    "log length",
    "hydropathy",
    "charge",
    "peak hydropathy",
    "membrane share",
    "N-terminal hydropathy",
    "N-terminal charge",
    "N-terminal acidic share",
    "peak charge",
]
_RESIDUE_OF_BYTE = np.array([RESIDUES.find(chr(byte)) for byte in range(256)])
_SPAN_AVERAGE = np.full(MEMBRANE_SPAN, 1 / MEMBRANE_SPAN)


def _measure(sequence: str) -> Array:
    """One protein's properties, in the order of PROPERTY_NAMES. Letters that are not in RESIDUES are passed over."""
    residues = _RESIDUE_OF_BYTE[np.frombuffer(sequence.encode("ascii", "ignore"), np.uint8)]
    residues = residues[residues >= 0]
    if not len(residues):
        return np.zeros(len(PROPERTY_NAMES))
    composition = np.bincount(residues, minlength=len(RESIDUES)) / len(residues)
    hydropathy = HYDROPATHY[residues]
    charge = CHARGE[residues]
    span_hydropathy = np.convolve(hydropathy, _SPAN_AVERAGE, "valid")
    span_charge = np.convolve(charge, _SPAN_AVERAGE, "valid")
    summaries = [
        np.log(len(residues)),
        hydropathy.mean(),
        charge.mean(),
        span_hydropathy.max(),
        (span_hydropathy > MEMBRANE_HYDROPATHY).mean(),
        hydropathy[:N_TERMINUS].mean(),
        charge[:N_TERMINUS].mean(),
        (charge[:N_TERMINUS] < 0).mean(),
        span_charge.max(),
    ]
    return np.concatenate([composition, summaries])


def sequence_properties(sequences: Mapping[str, str]) -> pd.DataFrame:
    """Each of PROPERTY_NAMES for each sequence, as protein, feature and value."""
    values = [_measure(sequence) for sequence in sequences.values()]
    wide = pd.DataFrame(values, index=list(sequences), columns=PROPERTY_NAMES)
    return wide.rename_axis("protein").reset_index().melt("protein", var_name="feature")


class Properties(Measurements):
    name = "properties"
    title = "Sequence properties"
    explanation = "the composition, length, hydropathy and charge of the sequence"
    role = Role.REGRESSION_ONLY
    rests_on_sequence = True
    computed_from_sequences = True

    def table_from(self, contents: FeatureContents, *, search: bool) -> pd.DataFrame | None:
        return sequence_properties(contents.sequences) if contents.sequences else None


PROPERTIES = Properties()
