"""Training episodes: parts of the release are hidden, for the ranker to restore.

An episode's weight is its say in the average of the learnt weights. The more it resembles what the next release will
really add, the greater that is.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import TypeAlias

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, uniform
from gofunc.models.ranker.views import View

MOST_GENES = 4000
"""Genes that one episode scores. A few dozen weights need no more."""
FEWEST_DATES = 10
"""With fewer distinct dates, they tell when files were made rather than when genes were curated."""
RECENT_SPANS = (0.5, 1, 1.5)
"""The shares of the latest curation to hide, as multiples of p. There are several so that no one cut-off decides."""
LEAST_SHARE_SHOWN = 0.05
"""The oldest share of the curation is never hidden, so that some is left to learn from at any p."""

PLAIN_WEIGHT = 1.0
"""For hiding at random, which is the least like real curation."""
RECENT_WEIGHT = 1.5
"""For each of the RECENT_SPANS, which overlap."""
CURATION_WEIGHT = 3.0
"""For going from IEA rows to curated ones, which is a curator's usual task."""
EARLIER_RELEASE_WEIGHT = 4.0
"""For a real step between releases, which is the very thing to predict."""


class _Draw(IntEnum):
    """Keeps the random numbers of one seed independent between their uses."""

    WHOLE_GENES = 0
    INFERENCES = 1
    CURATION = 2
    SAMPLE = 3
    TIED_DATES = 4


@dataclass(frozen=True)
class Episode:
    """A view whose genes lack some of their annotations, and the weight of what is learnt by restoring them."""

    view: View
    weight: float


WayOfHiding: TypeAlias = Callable[[View, float, int], list[Episode]]
"""From the view with nothing hidden, p and the seed, to episodes."""


def _sample(genes: Array, seed: int) -> Array:
    return np.sort(genes[np.argsort(uniform(seed, _Draw.SAMPLE, genes))[:MOST_GENES]])


def _gene_of_row(view: View) -> Array:
    return view.release.rows["gene"].to_numpy()


def _hide(whole: View, hidden_rows: Array, weight: float, seed: int) -> Episode:
    genes = _sample(np.unique(_gene_of_row(whole)[hidden_rows]), seed)
    return Episode(replace(whole, shown=whole.shown & ~hidden_rows, genes=genes), weight)


def whole_genes(whole: View, p: float, seed: int) -> list[Episode]:
    """Hide every row of a share p of the genes, half of them at a time."""
    draws = uniform(seed, _Draw.WHOLE_GENES, _gene_of_row(whole))
    halves = [(draws + turn * p / 2) % 1 < p / 2 for turn in range(2)]
    return [_hide(whole, hidden_rows, PLAIN_WEIGHT, seed) for hidden_rows in halves]


def inferences(whole: View, p: float, seed: int) -> list[Episode]:
    """Hide a share p of the inferences, each from all the genes that share it, so that no twin gives it away."""
    rows = whole.release.rows
    cited = rows["with_from"].cat.remove_unused_categories().cat.codes
    reference = rows["reference"].cat.remove_unused_categories().cat.codes
    gene_if_nothing_cited = np.where(rows["with_from"] == "", _gene_of_row(whole), 0)
    draws = uniform(seed, _Draw.INFERENCES, rows["term"].to_numpy(), cited, reference, gene_if_nothing_cited)
    return [_hide(whole, draws < p, PLAIN_WEIGHT, seed)]


def curation(whole: View, p: float, seed: int) -> list[Episode]:
    """Hide all curated rows of a share 2p of the genes, and leave their IEA rows."""
    is_curated = whole.release.counts_as("curated")
    if is_curated.all() or not is_curated.any():
        return []
    is_drawn = uniform(seed, _Draw.CURATION, _gene_of_row(whole)) < 2 * p
    return [_hide(whole, is_curated & is_drawn, CURATION_WEIGHT, seed)]


def recent_curation(whole: View, p: float, seed: int) -> list[Episode]:
    """Hide the latest of each aspect's curated pairs, once for each of the RECENT_SPANS."""
    rows = whole.release.rows
    dates = rows["date"].to_numpy()
    is_dated = whole.release.counts_as("curated") & (dates > 0)
    if len(np.unique(dates[is_dated])) < FEWEST_DATES:
        return []
    recency = np.zeros(len(rows))
    recency[is_dated] = _recency(rows.loc[is_dated, ["gene", "term", "date"]], whole.dataset.ontology.aspect, seed)
    cut_offs = [max(1 - span * p, LEAST_SHARE_SHOWN) for span in RECENT_SPANS]
    return [_hide(whole, recency > cut_off, RECENT_WEIGHT, seed) for cut_off in cut_offs]


def _recency(rows: pd.DataFrame, aspect_of_term: Array, seed: int) -> Array:
    """For each row, the share of its aspect's pairs that were first stated no later than its own pair."""
    dates_by_pair = rows.groupby(["gene", "term"], sort=False)["date"]
    pair_of_row = dates_by_pair.ngroup().to_numpy()
    first_dates = dates_by_pair.min()
    genes = first_dates.index.get_level_values("gene")
    terms = first_dates.index.get_level_values("term")
    moments = first_dates + uniform(seed, _Draw.TIED_DATES, genes)  # a pipeline may date thousands of rows alike
    return moments.groupby(aspect_of_term[terms]).rank(pct=True).to_numpy()[pair_of_row]


def since_earlier_release(whole: View, p: float, seed: int) -> list[Episode]:
    """Show the earlier release, if the dataset has one, in place of the present one."""
    previous = whole.dataset.previous
    if previous is None:
        return []
    genes = _sample(np.intersect1d(previous.rows["gene"], _gene_of_row(whole)), seed)
    view = replace(whole, release=previous, shown=~previous.rows["negated"].to_numpy(), genes=genes)
    return [Episode(view, EARLIER_RELEASE_WEIGHT)]
