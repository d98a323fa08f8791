"""Which reference proteins speak for each target, and how loudly. Nothing here reads a hidden protein's rows."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, Matrix, as_csr, column_sizes, incidence, ratio, with_data
from gofunc.common.caching import once_per_object
from gofunc.data.dataset import Dataset
from gofunc.data.feature_kinds import Categories, ProteinLinks, kind_named
from gofunc.data.feature_kinds.blast import BLAST
from gofunc.data.feature_sets import items_of
from gofunc.models.ranker.kernels import nearest
from gofunc.models.ranker.views import unit_rows
from gofunc.transfer.panel import Panel
from gofunc.transfer.testimony import testimony
from gofunc.transfer.trials import Trial

NEIGHBOURS = 50
"""The proteins most alike in name, terms or domains that vote."""
MOST_HOLDERS = 500
"""A word or a term that more proteins have says little of any two of them, and is slow to compare by."""
LEAST_SAY = 0.03
"""A hit with a smaller share of the vote does not bring in the proteins that resemble it."""
SECOND_HAND_TRUST = 1.0
"""Those that resemble a hit weigh as much as the term's frequency does."""
DOMAINS_TRUST = 2.0
"""A domain is the protein's own."""
PARTNERS_TRUST = 0.5
"""A partner's hits are at two removes."""
UNSEEN_BEST_HITS = 10
"""Added to each reference's count of best hits, so that a handful of proteins does not decide which is the closest."""


class Electorate(NamedTuple):
    voters: Matrix
    """Target × protein: the weight of each vote."""
    trust: float
    """What the outcome weighs beside the term's frequency, if the turnout is high."""


def shares(weights: Matrix) -> Matrix:
    """Each row scaled to a sum of 1."""
    return as_csr(weights.multiply(ratio(1, weights.sum(axis=1)).astype(np.float32)[:, None]))


@once_per_object
def _words_of_names(panel: Panel) -> Matrix:
    """Protein × word, for the references. A new protein's description may have come from anywhere, and is not read."""
    names = pd.concat([release.genes["name"] for release in panel.pool.releases]).str.lower()
    return items_of(names.where(panel.species > 0, ""), "[a-z][a-z0-9]{2,}").matrix


@dataclass(frozen=True, eq=False)
class Votes:
    """The voters of one trial."""

    panel: Panel
    dataset: Dataset
    trial: Trial

    @property
    @once_per_object
    def is_shown(self) -> Array:
        return self.trial.is_shown(len(self.dataset.ids)) & (self.panel.species > 0)

    def _shown(self, rows: Matrix) -> Matrix:
        return as_csr(rows.multiply(self.is_shown[:, None]))

    @property
    @once_per_object
    def testimony(self) -> Matrix:
        """Protein × term, for the shown proteins."""
        return testimony(self.dataset.annotations, self.panel.species, self.is_shown)

    @property
    @once_per_object
    def _hits(self) -> pd.DataFrame:
        """Those of any protein in the shown ones."""
        bits = self.dataset.features[BLAST.name].matrix.tocoo()
        hits = pd.DataFrame({"protein": bits.row, "hit": bits.col, "bits": bits.data})
        return hits.assign(species=self.panel.species[bits.col])[self.is_shown[bits.col]]

    @property
    @once_per_object
    def hits(self) -> pd.DataFrame:
        """Those of the targets. protein is a position among them."""
        hits = self._hits[np.isin(self._hits["protein"], self.trial.targets)]
        return hits.assign(protein=np.searchsorted(self.trial.targets, hits["protein"]))

    @property
    @once_per_object
    def closeness(self) -> Array:
        """By species: its share of the targets' best hits."""
        best = self.hits.sort_values("bits", ascending=False, kind="stable").drop_duplicates("protein")
        count = len(self.panel.pool.releases)
        is_there = np.bincount(self.panel.species[self.is_shown], minlength=count) > 0
        best_hits = np.bincount(best["species"], minlength=count) + UNSEEN_BEST_HITS * is_there
        return best_hits / best_hits.sum()

    def say(self, hits: pd.DataFrame, sharpness: int) -> Array:
        """The weight of each hit: its bit score over the protein's best, to a power.

        A species has one voice however many paralogs it has, and a closer species has a louder one.
        """
        pairs = hits["protein"].to_numpy(np.int64) * len(self.closeness) + hits["species"].to_numpy()
        best_of_species = hits["bits"].groupby(pairs).transform("max")
        within_species = (hits["bits"] / best_of_species) ** sharpness
        of_species = (best_of_species / hits["bits"].groupby(hits["protein"]).transform("max")) ** sharpness
        weights = within_species / within_species.groupby(pairs).transform("sum") * of_species
        return (weights.to_numpy() * np.sqrt(self.closeness[hits["species"]])).astype(np.float32)

    def by_target(self, hits: pd.DataFrame, values: Array) -> Matrix:
        """Target × protein, with a value for each of some of `hits`."""
        return incidence(hits["protein"], hits["hit"], (len(self.trial.targets), len(self.dataset.ids)), values)

    def _alike(self, tokens: Matrix, proteins: Array, most_holders: int | None = None) -> Matrix:
        """Those proteins × the shown ones that share most with each. Votes go by the square of the cosine."""
        vectors = unit_rows(tokens, most_holders)
        cosines = nearest(vectors, self._shown(vectors), proteins, NEIGHBOURS, same=True)
        return with_data(cosines, cosines.data**2)

    def _second_hand(self) -> dict[str, Electorate]:
        """Few proteins have been tested for all that they do, so those that resemble a hit fill its gaps."""
        say = shares(self.by_target(self.hits, self.say(self.hits, sharpness=2)))
        say = with_data(say, say.data * (say.data >= LEAST_SAY))
        proteins = np.flatnonzero(column_sizes(say))
        ways = {"names of hits": self._shown(_words_of_names(self.panel)), "terms of hits": self.testimony}
        return {
            name: Electorate(as_csr(say[:, proteins] @ self._alike(tokens, proteins, MOST_HOLDERS)), SECOND_HAND_TRUST)
            for name, tokens in ways.items()
        }

    def _partners_hits(self, links: Matrix) -> Matrix:
        """A new protein's partners are new too, so their hits speak for them. Hubs count less."""
        hits = self._hits
        say = shares(incidence(hits["protein"], hits["hit"], links.shape, self.say(hits, sharpness=4)))
        partners = as_csr(links.multiply(ratio(1, np.sqrt(column_sizes(links)))[None, :]))[self.trial.targets]
        return as_csr(shares(partners) @ with_data(say, say.data * (say.data >= LEAST_SAY)))

    @property
    @once_per_object
    def electorates(self) -> dict[str, Electorate]:
        """By name, all who vote apart from the hits themselves."""
        electorates = self._second_hand()
        for name, feature_set in self.dataset.features.items():
            kind = kind_named(name)
            if isinstance(kind, Categories):
                electorates[name] = Electorate(self._alike(feature_set.matrix, self.trial.targets), DOMAINS_TRUST)
            elif isinstance(kind, ProteinLinks) and kind is not BLAST:
                electorates[name] = Electorate(self._partners_hits(feature_set.matrix), PARTNERS_TRUST)
        return electorates
