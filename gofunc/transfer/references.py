"""The rows of a reference that may be transferred, and which species each protein of a file belongs to."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array
from gofunc.common.errors import InputError
from gofunc.data.annotations import Annotations, Level
from gofunc.data.links import NOT_FOUND, Links, match_ids, match_proteins
from gofunc.data.orthologs import Pool
from gofunc.ranking.blocks import BARE_BINDING

EVIDENCE: dict[Level, str] = {"experiment": "experimental", "curated": "curated"}
"""The levels of evidence that may be transferred. GO allows no transfer from IEA."""
LEAST_SHARE_BY_NAME = 0.3
"""A file's names are taken for a species' own if this share match. Distant species share about a tenth of theirs."""


def check_evidence(evidence: str) -> None:
    if evidence not in EVIDENCE:
        raise InputError(f"The evidence to transfer must be {' or '.join(EVIDENCE)}, not '{evidence}'.")


def states_evidence(release: Annotations) -> bool:
    """Whether any row has an evidence code. A plain table of genes and terms has none."""
    return bool((release.rows["evidence"] != "").any())


def transferable(release: Annotations, evidence: Level) -> Annotations:
    """The genes that have a term to pass on, with those rows and their NOT rows.

    Roots and bare protein binding say nothing, and are left out. A table that gives no evidence is taken as it is.
    """
    ontology = release.ontology
    says_nothing = ontology.is_root | ontology.ids.isin(BARE_BINDING)
    is_negated = release.rows["negated"].to_numpy()
    is_founded = release.counts_as(evidence if states_evidence(release) else "any")
    is_usable = is_founded & ~is_negated & ~says_nothing[release.rows["term"]]
    if not is_usable.any():
        remedy = "Give a species that has been curated"
        if evidence == "experiment" and release.counts_as("curated").any():
            remedy += ", or allow all curated rows (--evidence curated)"
        raise InputError(f"{release.name} has no {EVIDENCE[evidence]} annotation to transfer. {remedy}.")
    return release.where(is_usable | is_negated).on_genes(release.ids[np.unique(release.rows["gene"][is_usable])])


def place(ids: pd.Index, pool: Pool, links: Links, aliases: pd.DataFrame, among: Sequence[int]) -> Array:
    """Find the proteins of one file among the genes of several species.

    Species may share ids and symbols, so the one that accounts for most of the file takes its proteins first.

    Parameters
    ----------
    ids
        The file's distinct ids.
    pool
        The species.
    links, aliases
        Other names for the genes, and for the file's proteins.
    among
        The positions of the releases to try. Of two that fit equally well, the earlier wins.

    Returns
    -------
    array of int
        Each protein's number in the pool, or -1.
    """
    by_id = {species: match_ids(ids, pool.releases[species].ids, links) for species in among}
    has_id_somewhere = np.any([positions >= 0 for positions in by_id.values()], axis=0)
    by_name = dict(by_id)
    if not has_id_somewhere.all():
        for species, positions in by_id.items():
            named = match_proteins(ids, pool.releases[species], links, aliases)
            by_name[species] = np.where(has_id_somewhere, positions, named)

    numbers = np.full(len(ids), NOT_FOUND)
    waiting = list(among)
    while waiting:
        is_open = numbers < 0
        found = {species: int((is_open & (by_name[species] >= 0)).sum()) for species in waiting}
        species = max(waiting, key=lambda one: (found[one], -len(pool.releases[one].ids)))
        waiting.remove(species)
        most_possible = min(int(is_open.sum()), len(pool.releases[species].ids))
        positions = (by_name if found[species] >= LEAST_SHARE_BY_NAME * most_possible else by_id)[species]
        is_taken = is_open & (positions >= 0)
        numbers[is_taken] = pool.starts[species] + positions[is_taken]
    return numbers
