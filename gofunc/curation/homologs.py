"""The genes, in any loaded species, that a hit or an ortholog table links to each of a release's genes."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from gofunc.common.arrays import Array, Matrix, incidence, lookup
from gofunc.common.caching import once_per_object
from gofunc.curation.counterparts import NEAR_BEST, NO_RIVAL, rivals
from gofunc.data.annotations import Annotations
from gofunc.data.dataset import Dataset
from gofunc.data.homology import HIT_COLUMNS, Homology
from gofunc.data.namesakes import namesakes
from gofunc.data.orthologs import Pool, listed_orthologs

LEAST_IDENTITY = 40
"""Per cent, for a gene's closest match in another species. Below it, a shared fold says little of a shared function."""
LEAST_PARALOG_IDENTITY = 60
"""Per cent, for any other hit. Paralogs part ways in substrate and role long before they cease to look alike."""
LEAST_COVERAGE = 70
"""Per cent of each protein. With less, the two share a domain, and the function may lie in the rest."""
LEAST_ALIGNED = 100
"""Residues, where the protein's length is unknown. That is about one whole domain."""
NEAR_RECIPROCAL = 0.75
"""If another of our genes matches that protein so much better, it is the counterpart, and this gene is its paralog.
It is lower than `NEAR_BEST`, so that both copies of a duplicated gene count."""
SAME_PROTEIN_IDENTITY = 98
"""Per cent. An unnamed entry that is this like one of its own species is most likely the same gene again."""


class Link(NamedTuple):
    """A row of `Homologs.links`."""

    other: int
    identity: float
    aligned: float
    coverage: float
    other_coverage: float
    lengths_known: bool
    is_listed: bool
    is_own_species: bool
    is_best: bool
    is_closest: bool
    is_close: bool
    rival: int

    @property
    def kind(self) -> str:
        """What the other gene is to ours."""
        if self.is_listed:
            return "listed as this gene's ortholog"
        if self.is_own_species:
            return "a paralog"
        if self.rival != NO_RIVAL:
            return "similar, but likely a paralog"
        if self.is_best:
            return "this gene's best hit in that species"
        return "close to this gene's best hit in that species" if self.is_closest else "similar, but likely a paralog"

    @property
    def measures(self) -> str:
        """The identity and the coverage of our protein, or an empty string if there is no alignment."""
        if math.isnan(self.identity):
            return ""
        coverage = f"{int(self.coverage)}% coverage" if self.lengths_known else "coverage unknown"
        return f"{int(self.identity)}% identity, {coverage}"

    @property
    def shortfall(self) -> str:
        """Why a link that is not close cannot be cited, as the end of a sentence about the other gene."""
        if not self.measures:
            return "its hit gives no identity"
        if self.other_coverage < LEAST_COVERAGE <= self.coverage:
            return f"too little of it aligns ({self.measures} of this gene, {int(self.other_coverage)}% of that one)"
        if self.identity < LEAST_IDENTITY:
            return f"it is too distant to cite ({self.measures})"
        if self.identity < LEAST_PARALOG_IDENTITY and not self.is_closest:
            return f"it is too distant to cite for a likely paralog ({self.measures})"
        return f"the alignment is too short to cite ({self.measures})"


def _is_same_gene(links: pd.DataFrame, release: Annotations) -> Array:
    """Which links lead to the gene itself, or to another entry of it."""
    is_own_species = (links["other"] < len(release.ids)).to_numpy()
    genes = links["gene"].to_numpy()
    others = np.where(is_own_species, links["other"], genes)
    symbol_codes, _ = pd.factorize(release.symbols.str.lower())
    is_unnamed = (release.symbols == release.ids).to_numpy()
    is_copy = (links["identity"].to_numpy() >= SAME_PROTEIN_IDENTITY) & (is_unnamed[genes] | is_unnamed[others])
    return is_own_species & ((symbol_codes[genes] == symbol_codes[others]) | is_copy)


def _with_closeness(links: pd.DataFrame, species: Array) -> pd.DataFrame:
    """The links with their flags, given the position in the pool of each one's other species."""
    bits = links["bits"]
    best_of_gene = bits.groupby([links["gene"], species]).transform("max")
    best_of_other = bits.groupby(links["other"]).transform("max")
    is_closest = (species > 0) & (bits >= NEAR_BEST * best_of_gene) & (bits >= NEAR_RECIPROCAL * best_of_other)
    is_alike = links["identity"] >= np.where(is_closest, LEAST_IDENTITY, LEAST_PARALOG_IDENTITY)
    is_whole = (links["coverage"] >= LEAST_COVERAGE) & (links["other_coverage"] >= LEAST_COVERAGE)
    is_long = links["lengths_known"] | (links["aligned"] >= LEAST_ALIGNED)
    return links.assign(
        is_own_species=species == 0,
        is_whole=is_whole,
        is_best=is_closest & (bits == best_of_gene),
        is_closest=is_closest,
        is_close=links["is_listed"] | (is_alike & is_whole & is_long),
    )


@dataclass(frozen=True, eq=False)
class Homologs:
    """Links from our genes to the genes of a pool. A gene is never linked to another entry of itself."""

    pool: Pool
    homology: Homology

    @classmethod
    def of(cls, seen: Dataset, release: Annotations) -> "Homologs":
        """The links of a release's genes, by the hits, orthologs and other species of a dataset."""
        return cls(Pool.of([release, *seen.others]), seen.homology)

    @property
    @once_per_object
    def links(self) -> pd.DataFrame:
        """A row for each pair, by gene and then from the closest.

        It has gene (a position), other (a number in the pool), the `HIT_COLUMNS` of the best alignment if there is
        one, and flags. is_listed: an ortholog table has the pair. is_closest: the two are about each other's best hits
        across two species, and is_best: no hit of our gene there is better at all. is_close: the pair is listed, or
        alike enough for an annotation to carry over. There are also is_own_species and is_whole. rival is the row of a
        relative that is more plainly the gene's counterpart, or `NO_RIVAL`.
        """
        release = self.pool.releases[0]
        hits = self.homology.hits
        links = hits[HIT_COLUMNS].assign(
            gene=release.ids.get_indexer(pd.Index(hits["protein"])), other=self.pool.numbers(pd.Index(hits["other"]))
        )
        links = links[(links["gene"] >= 0) & (links["other"] >= 0)]
        links = links.sort_values("bits", ascending=False, kind="stable").drop_duplicates(["gene", "other"])
        links = self._with_orthologs(links[~_is_same_gene(links, release)])
        links = _with_closeness(links, self.pool.species_of(links["other"].to_numpy()))
        by_priority = links["gene"], ~links["is_listed"], ~links["is_closest"], -links["bits"].fillna(0), links["other"]
        order = np.lexsort(by_priority[::-1])
        links = links.iloc[order].reset_index(drop=True)
        symbols = pd.concat([one.symbols for one in self.pool.releases]).str.lower()
        species = self.pool.species_of(links["other"].to_numpy())
        return links.assign(rival=rivals(self._with_namesakes(links), species, symbols))

    def _with_namesakes(self, links: pd.DataFrame) -> pd.DataFrame:
        release, *others = self.pool.releases
        none_at_home = sparse.csr_array((len(release.ids), len(release.ids)), dtype=bool)
        found = [namesakes(release, other, bits=self.homology.bits_between(release, other)) for other in others]
        same = sparse.hstack([none_at_home, *(one.same for one in found)], "csr")
        copies = sparse.hstack([none_at_home, *(one.copies for one in found)], "csr")
        pairs = links["gene"].to_numpy(), links["other"].to_numpy()
        return links.assign(is_namesake=lookup(same, *pairs), is_copy=lookup(copies, *pairs))

    def _with_orthologs(self, links: pd.DataFrame) -> pd.DataFrame:
        if not self.homology.orthologs or len(self.pool.releases) == 1:
            return links.assign(is_listed=False)
        listed = pd.concat([listed_orthologs(table, self.pool) for table in self.homology.orthologs]).drop_duplicates()
        links = links.merge(listed, on=["gene", "other"], how="outer", indicator="found_in")
        links = links.assign(is_listed=links["found_in"] != "left_only", lengths_known=links["lengths_known"].eq(True))
        return links.drop(columns="found_in")

    @property
    @once_per_object
    def of_genes(self) -> Matrix:
        """Gene × its rows of `links`."""
        count = len(self.links)
        return incidence(self.links["gene"], np.arange(count), (int(self.pool.starts[1]), count))

    def described(self, rows: Array) -> list[Link]:
        """Some rows of `links`."""
        return list(map(Link, *(self.links[name].to_numpy()[rows].tolist() for name in Link._fields)))
