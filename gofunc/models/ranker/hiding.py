"""Training episodes: parts of the release are hidden, for the ranker to restore."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, uniform
from gofunc.common.caching import once_per_job
from gofunc.data.dataset import Dataset, Fold
from gofunc.models.ranker.views import Tokens, View, whole

MOST_GENES = 4000
"""Genes that one episode scores. A few dozen weights need no more."""
FEWEST_DATES = 10


@dataclass(frozen=True)
class Episode:
    view: View
    weight: float


def _recency(gene: Array, term: Array, date: Array, aspect: Array, seed: int) -> Array:
    """For each row, the share of its aspect's pairs that were first stated no later than its own pair."""
    first = pd.Series(date).groupby([gene, term], sort=False)
    pair, pairs = first.ngroup().to_numpy(), first.min()
    genes, terms = (pairs.index.get_level_values(level) for level in (0, 1))
    moment = pairs + uniform(seed, 4, genes)  # a pipeline may date thousands of rows alike
    return moment.groupby(aspect[terms]).rank(pct=True).to_numpy()[pair]


def _hidden(dataset: Dataset, p: float, seed: int) -> list[tuple[Array, float]]:
    """Masks of rows to hide, each with the weight of what is learnt from it."""
    rows, curated = dataset.annotations.rows, dataset.annotations.counts_as("curated")
    gene, term, date = (rows[name].to_numpy() for name in ("gene", "term", "date"))
    if isinstance(dataset, Fold):  # the genes to score have no rows, so neither may those that we learn from
        return [((uniform(seed, 0, gene) + turn * p / 2) % 1 < p / 2, 1) for turn in range(2)]
    cited, reference = (rows[name].cat.remove_unused_categories().cat.codes for name in ("with_from", "reference"))
    # One inference hidden from all the genes that share it, so that its twins cannot give it away.
    masks = [(uniform(seed, 1, term, cited, reference, np.where(rows["with_from"] == "", gene, 0)) < p, 1.0)]
    if curated.any() and not curated.all():  # what curation adds to electronic annotation
        masks.append((curated & (uniform(seed, 2, gene) < 2 * p), 3))
    if len(np.unique(date[dated := curated & (date > 0)])) >= FEWEST_DATES:  # the latest curation
        recency = np.zeros(len(rows))
        recency[dated] = _recency(gene[dated], term[dated], date[dated], dataset.ontology.aspect, seed)
        masks += [(recency > max(1 - k * p, 0.05), 1.5) for k in (0.5, 1, 1.5)]
    return masks


@once_per_job(latest=2)
def episodes(dataset: Dataset, p: float, seed: int) -> list[Episode]:
    """Shared by the aspects of one run."""

    def sample(genes: Array) -> Array:
        return np.sort(genes[np.argsort(uniform(seed, 3, genes))[:MOST_GENES]])

    def build() -> list[Episode]:
        everything, found = whole(dataset), []
        for hidden, weight in _hidden(dataset, p, seed):
            genes = np.unique(dataset.annotations.rows["gene"].to_numpy()[hidden])
            found.append(Episode(View(dataset, everything.source, everything.shown & ~hidden, sample(genes)), weight))
        if (previous := dataset.previous) is not None:
            genes = np.intersect1d(previous.rows["gene"], dataset.annotations.rows["gene"])
            found.append(
                Episode(View(dataset, Tokens(previous), ~previous.rows["negated"].to_numpy(), sample(genes)), 4)
            )
        return [episode for episode in found if len(episode.view.genes)]

    return build()
