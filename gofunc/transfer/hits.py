"""The hits of the new proteins in the references, and those of reference proteins, by which the method is measured."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, uniform
from gofunc.common.errors import InputError
from gofunc.common.work import Progress
from gofunc.data.feature_kinds import Role
from gofunc.data.feature_kinds.blast import HALF_BITS
from gofunc.data.search import GET_DIAMOND
from gofunc.formats.features.blast import ALIGNMENT_COLUMNS
from gofunc.transfer.panel import NEW, Panel

LEAST_BITS = 40
"""Shuffled sequences reach lower scores by chance, and BLAST reports such hits unless it is told not to."""
MOST_TESTED = 6000
"""Reference proteins that are left out and predicted. More would lengthen the search, and hardly change the figures."""
COLUMNS = {"protein": np.int32, "feature": np.int32, "value": np.float32} | dict.fromkeys(ALIGNMENT_COLUMNS, np.float32)
BANDS = ("60% or more", "40 to 60%", "under 40%", "no hit")
"""Levels of similarity, by the identity of a protein's best hit."""
NO_HIT = BANDS.index("no hit")
_BAND_FLOORS = (60, 40)

Sequences = Mapping[str, str]


class Searcher(Protocol):
    """`gofunc.workspace.diamond`, or a stand-in."""

    def is_installed(self) -> bool: ...

    def is_searched(self, queries: Sequences, subjects: Sequences) -> bool: ...

    def search_pairs(
        self, pairs: Sequence[tuple[Sequences, Sequences]], *, progress: Progress
    ) -> list[pd.DataFrame]: ...


class Hits(NamedTuple):
    table: pd.DataFrame
    """`COLUMNS`, with proteins by number: each protein's hits together, best first. None hits itself."""
    compared: Array
    """Species × species: whether the one was searched in the other."""


def no_hits() -> pd.DataFrame:
    return pd.DataFrame(columns=list(COLUMNS)).astype(COLUMNS)


def sample_of(panel: Panel, species: int) -> Array:
    """The proteins of a reference that are tested. No seed changes them, so that their search is made only once."""
    proteins = panel.proteins_of(species)
    most = MOST_TESTED // len(panel.references)
    return np.sort(proteins[np.argsort(uniform(0, np.arange(len(proteins))))[:most]])


def _with_role(panel: Panel, role: Role) -> pd.DataFrame:
    tables = [table.reindex(columns=list(COLUMNS)) for kind, table in panel.tables.items() if kind.role is role]
    return pd.concat([no_hits(), *tables]).astype(COLUMNS)


def _with_orthologs(hits: pd.DataFrame, panel: Panel) -> pd.DataFrame:
    """A listed ortholog counts as much as the protein's best hit, and no less than a fair one."""
    listed = _with_role(panel, Role.ORTHOLOGY)
    theirs = panel.species[listed["feature"]]
    listed = listed[(theirs != NEW) & (theirs != panel.species[listed["protein"]])]
    if listed.empty:
        return hits
    best_bits = listed["protein"].map(hits.groupby("protein")["value"].max())
    aligned = listed[["protein", "feature"]].merge(hits.drop_duplicates(["protein", "feature"]), how="left")
    return pd.concat([aligned.assign(value=np.fmax(best_bits.to_numpy(), HALF_BITS)), hits])


def find_hits(
    panel: Panel, searcher: Searcher, *, every_protein: bool, within_species: bool, progress: Progress
) -> Hits:
    """Compare the proteome with each reference, and the references with each other.

    Parameters
    ----------
    panel
        Hits in its feature files stand in for the search of each pair of species that they cover.
    searcher
        Searches the other pairs. Without it, the files must give the proteome's hits.
    every_protein
        Whether every reference protein is searched, rather than a sample.
    within_species
        Whether each reference is searched against itself too.
    progress
        Told the share done.
    """
    given = _with_role(panel, Role.HITS)
    compared = np.zeros((len(panel.pool.releases),) * 2, bool)
    compared[panel.species[given["protein"]], panel.species[given["feature"]]] = True
    subjects = {species: panel.sequences_of(panel.proteins_of(species)) for species in panel.reference_species}
    for species, reference in zip(panel.reference_species, panel.references, strict=True):
        if not subjects[species] and not compared[NEW, species]:
            raise InputError(
                f"{reference.name} has no sequences to compare with. Give that species' FASTA file "
                "(--other-sequences), or a BLAST table of the new proteins against it (--features)."
            )

    searches = {}
    for species in range(len(compared)):
        proteins = panel.proteins_of(species)
        queried = proteins if species == NEW or every_protein else sample_of(panel, species)
        queries = panel.sequences_of(queried)
        for other in panel.reference_species:
            pair = queries, subjects[other]
            if compared[species, other] or not all(pair) or (species == other and not within_species):
                continue
            if searcher.is_installed() or searcher.is_searched(*pair):
                searches[species, other] = pair
            elif species == NEW and not compared[NEW].any():
                raise InputError(f"{GET_DIAMOND} The table must be of the new proteins against the references'.")

    tables = [given]
    found = searcher.search_pairs(list(searches.values()), progress=progress)
    for (species, other), table in zip(searches, found, strict=True):
        compared[species, other] = True
        ends = {
            column: panel.pool.starts[whose] + panel.pool.releases[whose].ids.get_indexer(pd.Index(table[column]))
            for column, whose in (("protein", species), ("feature", other))
        }
        tables.append(table.assign(**ends)[list(COLUMNS)])
    hits = pd.concat(tables).astype(COLUMNS)
    hits = hits[(hits["value"] >= LEAST_BITS) & (hits["protein"] != hits["feature"])]
    hits = _with_orthologs(hits.sort_values("value", ascending=False, kind="stable"), panel).astype(COLUMNS)
    hits = hits.iloc[np.lexsort((hits["feature"], -hits["value"], hits["protein"]))]
    return Hits(hits.drop_duplicates(["protein", "feature"]).reset_index(drop=True), compared)


def bands_of(hits: pd.DataFrame, proteins: Array) -> Array:
    """Each protein's position in `BANDS`. A hit that gives no identity counts as a distant one."""
    best = hits.drop_duplicates("protein").set_index("protein")["identity"].fillna(0).reindex(proteins).to_numpy()
    return np.select([best >= floor for floor in (*_BAND_FLOORS, 0)], list(range(NO_HIT)), NO_HIT)
