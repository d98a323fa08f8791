"""Which of a gene's relatives in one species is its counterpart, and which are that counterpart's paralogs."""

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array
from gofunc.data.namesakes import NEAR_ENOUGH_FOR_A_NAMESAKE

NEAR_BEST = 0.95
"""A hit with this share of the gene's best bit score in a species is as close a match as the best."""
IDENTITY_GAP = 10
"""Percentage points. A hit that is so much less alike than another owes its equal score to its length alone."""
NO_RIVAL = -1


def rivals(links: pd.DataFrame, species: Array, symbols: pd.Series) -> Array:
    """Find, for each link, a relative that is more plainly the gene's counterpart.

    In another species the counterparts are the listed orthologs, or else the namesake, or else the best hits. A gene of
    our own species stands only if no hit in any species is clearly better. A gene that gives way in one species does so
    under that symbol in all, since the others may have been loaded only in part.

    Parameters
    ----------
    links
        gene, other, bits, identity, is_listed, is_namesake, is_copy, and is_whole: whether one alignment covers most of
        both proteins.
    species
        The position in the pool of each link's other species. Ours is 0.
    symbols
        Of every gene in the pool, in lower case.

    Returns
    -------
    array of int
        A position in `links`, or `NO_RIVAL` for a counterpart.
    """
    genes = links["gene"].to_numpy().astype(np.int64)
    is_own = species == 0
    contests = genes * (species.max(initial=0) + 1) + species
    bits, identity = links["bits"].fillna(0).to_numpy(), links["identity"].fillna(0).to_numpy()
    is_listed = links["is_listed"].to_numpy()

    def most(values: Array, groups: Array) -> Array:
        return pd.Series(values).groupby(groups).transform("max").to_numpy()

    stands = np.ones(len(links), bool)
    may_be_named = ~is_own & (bits >= NEAR_ENOUGH_FOR_A_NAMESAKE * most(bits, contests))
    for is_preferred in (is_listed, *(may_be_named & links[name].to_numpy() for name in ("is_namesake", "is_copy"))):
        stands &= is_preferred | is_listed | ~most(stands & is_preferred, contests)
    stands &= is_listed | (bits >= NEAR_BEST * np.where(is_own, most(bits, genes), most(bits * stands, contests)))
    stands &= is_listed | (identity > most(identity * (stands & links["is_whole"].to_numpy()), contests) - IDENTITY_GAP)

    merit = pd.Series(np.where(stands, bits, -1))
    leaders = np.where(is_own, merit.groupby(genes).transform("idxmax"), merit.groupby(contests).transform("idxmax"))
    found = np.where(stands, NO_RIVAL, leaders)

    names = pd.factorize(symbols)[0][links["other"].to_numpy()]
    elsewhere = most(np.where(is_own, NO_RIVAL, found), genes * len(symbols) + names)
    # Two species may disagree on which of two paralogs is the closer, and then neither overrules the other.
    gives_way = stands & ~is_listed & (elsewhere != NO_RIVAL) & (elsewhere[elsewhere] == NO_RIVAL)
    return np.where(gives_way, elsewhere, found)
