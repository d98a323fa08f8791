"""How firmly each reference protein has each of its terms.

A well-studied protein has many terms that rest on one screen or one mutant, and its relatives seldom share those.
"""

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, Matrix, as_csr, column_sizes, entry_rows, incidence, ratio, with_data
from gofunc.data.annotations import Annotations

MOST_GENES_OF_A_STUDY = 100
"""A paper that is cited for more proteins is a screen, whichever evidence code its rows have."""
WEIGHT_OF_A_SCREEN = 0.4
"""Screens have many false finds, and each species has had different ones. This is for a lone reference."""
LEAST_WEIGHT_OF_A_SCREEN = 0.2
"""For a term that the other references never use."""
INDIRECT_CODES = ("IPI", "IGI", "HGI", "IEP", "HEP")
WEIGHT_OF_INDIRECT = 0.4
"""A partner or a pattern of expression is less often conserved than what the protein itself does."""


def _weights_in_screens(release: Annotations, species: Array, is_shown: Array, rows: pd.DataFrame) -> Array:
    """By row. A screen's find counts in full if the term is as common in the other species as in its own."""
    shown = np.flatnonzero(is_shown)
    present, sizes = np.unique(species[shown], return_counts=True)
    if len(present) < 2:
        return np.full(len(rows), WEIGHT_OF_A_SCREEN)
    carriers = [column_sizes(as_csr(release.unfolded[shown[species[shown] == one]])) for one in present]
    frequencies = np.array(carriers) / sizes[:, None]
    own = frequencies[np.searchsorted(present, species[rows["gene"]]), rows["term"]]
    elsewhere = (frequencies.sum(axis=0)[rows["term"]] - own) / (len(present) - 1)
    return np.clip(ratio(elsewhere, own), LEAST_WEIGHT_OF_A_SCREEN, 1)


def testimony(release: Annotations, species: Array, is_shown: Array) -> Matrix:
    """Protein × term: the weight of the statements, each of one term in one paper, that lie at or under the term.

    Parameters
    ----------
    release
        The rows of all the proteins.
    species
        By protein. A species' best statements weigh 1, so a table that cites one source throughout loses nothing.
    is_shown
        By protein: whether its rows may be read.
    """
    rows = release.rows[~release.rows["negated"] & is_shown[release.rows["gene"]]]
    is_of_screen = rows.groupby("reference", observed=True)["gene"].transform("nunique") > MOST_GENES_OF_A_STUDY
    is_indirect = rows["evidence"].isin(INDIRECT_CODES)
    weights = WEIGHT_OF_INDIRECT**is_indirect
    weights *= np.where(is_of_screen, _weights_in_screens(release, species, is_shown, rows), 1)
    weights /= weights.groupby(species[rows["gene"]]).transform("max")
    rows = rows.assign(weight=weights).sort_values("weight", kind="stable")
    rows = rows.drop_duplicates(["gene", "term", "reference"], keep="last")
    stated = incidence(rows["gene"], rows["term"], release.unfolded.shape, rows["weight"].to_numpy(np.float32))
    return as_csr(stated @ release.ontology.closure)


def firmness(weights: Matrix) -> Matrix:
    """The `testimony` on the terms of one aspect, as a share of the protein's most. One weak statement stays weak."""
    if not weights.nnz:
        return weights
    most = np.maximum(weights.max(axis=1).toarray(), 1)
    return with_data(weights, weights.data / most[entry_rows(weights)])
