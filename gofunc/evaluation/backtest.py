"""Counting the predictions that a later release confirms."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from typing import TypedDict

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, Matrix, lookup
from gofunc.common.enums import WordedEnum
from gofunc.common.errors import InputError
from gofunc.common.work import Progress, portion, silent
from gofunc.data.annotations import LEVELS, Annotations, Level
from gofunc.data.dataset import Dataset
from gofunc.data.links import Links
from gofunc.data.releases import align, check_not_later
from gofunc.formats.taxa import TaxonRules
from gofunc.ranking.doubts import Doubts
from gofunc.ranking.prediction import DEPTH, Ranking, rank, rank_aspect
from gofunc.ranking.protocols import is_held_by_gene, reproducibly
from gofunc.ranking.scoring import by_aspect
from gofunc.ranking.settings import Settings
from gofunc.ranking.symbols import symbols_of

TOP = 250
"""Domeniconi et al. count this many predictions in each aspect."""
MAX_TOP = 1000
"""How far down the dashboard's curves and sweeps count."""
PAIRS_PER_COUNTED = 20
"""A back-test ranks this many pairs for each that it counts, as it skips retired genes and a gene's lesser pairs."""
RANKING_SHARE = 0.95
"""The part of the progress bar that the model takes. The baseline takes the rest."""


class Outcome(WordedEnum):
    """What became of a pair: the strongest evidence that the newer release has for it."""

    GENE_RETIRED = -1, "Gene retired"
    UNCONFIRMED = 0, "Not yet"
    ELECTRONIC = 1, "✓ Electronic"
    CURATED = 2, "✓ Curated"
    EXPERIMENT = 3, "✓ Experiment"


OUTCOME: dict[Level, Outcome] = {
    "any": Outcome.ELECTRONIC,
    "curated": Outcome.CURATED,
    "experiment": Outcome.EXPERIMENT,
}
"""The weakest outcome that confirms a pair at each level of evidence."""


def under_protocol(outcomes: Array, settings: Settings) -> Array:
    """The outcomes as the protocol takes them. An upgrade began as an IEA row, so only curated evidence confirms it."""
    if not settings.upgrade:
        return outcomes
    return np.where(outcomes == Outcome.ELECTRONIC, np.int8(Outcome.UNCONFIRMED), outcomes)


@dataclass(frozen=True, eq=False)
class LaterRelease:
    """The newer release of a back-test, on the older one's genes. No model ever receives one."""

    is_shared: Array
    """A mask of the genes that both files hold."""
    unfolded: Mapping[Level, Matrix]
    """Gene × term, at each level of evidence."""
    until: date | None = None
    """Its date."""

    @classmethod
    def of(cls, dataset: Dataset, new: Annotations, links: Links | None = None) -> "LaterRelease":
        """Refuses releases that do not make a pair, and another species that is newer than the older release."""
        old = dataset.annotations.on_genes(dataset.ids[dataset.listed])
        for other in dataset.others:
            check_not_later(old, other)
        _, new = align(old, new, links, keep="old")
        is_shared = dataset.listed & (new.ids.get_indexer(dataset.ids) >= 0)
        on_older_genes = new.on_genes(dataset.ids)
        return cls(is_shared, {level: on_older_genes.at(level) for level in LEVELS}, new.date)

    def outcomes(self, pairs: pd.DataFrame, settings: Settings) -> Array:
        """Each pair's `Outcome`, in a back-test with these settings."""
        genes = pairs["gene"].to_numpy()
        terms = pairs["term"].to_numpy()
        outcomes = np.full(len(pairs), Outcome.UNCONFIRMED, np.int8)
        for level, outcome in OUTCOME.items():
            outcomes[lookup(self.unfolded[level], genes, terms)] = outcome
        outcomes[~self.is_shared[genes]] = Outcome.GENE_RETIRED
        return under_protocol(outcomes, settings)


def counted_rows(pairs: pd.DataFrame, outcomes: Array, settings: Settings, release: Annotations) -> dict[str, Array]:
    """For each aspect, the positions of the pairs that the protocol counts. All are in the main queue.

    Under "strict" that is each symbol's first pair. `release` is the one that the pairs were predicted from.
    """
    is_judged = (outcomes != Outcome.GENE_RETIRED) & (pairs["doubt"] == 0).to_numpy()
    entries = pairs["gene"].to_numpy()
    if settings.strict:  # a run that an earlier version stored may offer what another entry of the gene has
        is_judged &= ~is_held_by_gene(release, settings, entries, pairs["term"].to_numpy())
    found = {}
    for aspect in settings.aspects:
        rows = np.flatnonzero((pairs["aspect"] == aspect).to_numpy() & is_judged)
        if settings.strict:
            is_genes_best = ~pd.Index(symbols_of(release).of_entry[entries[rows]]).duplicated()
            rows = rows[is_genes_best]
        found[aspect] = rows
    return found


def counted(
    pairs: pd.DataFrame, outcomes: Array, settings: Settings, release: Annotations, top: int
) -> dict[str, Array]:
    """For each aspect, the outcomes of the first `top` pairs that the protocol counts."""
    rows_of_aspect = counted_rows(pairs, outcomes, settings, release)
    return {aspect: outcomes[rows[:top]] for aspect, rows in rows_of_aspect.items()}


def quick_backtest(
    dataset: Dataset,
    later: LaterRelease,
    settings: Settings,
    taxon_rules: TaxonRules,
    top: int,
    progress: Progress = silent,
    doubts: Doubts | None = None,
) -> dict[str, Array]:
    """The counted outcomes alone. They are those of a whole back-test, which takes longer."""
    doubts = doubts or Doubts.of(dataset)
    found = {}
    for aspect, part in by_aspect(settings, progress):
        pairs = rank_aspect(
            dataset,
            settings,
            aspect,
            taxon_rules=taxon_rules,
            doubts=doubts,
            depth=top,
            only_genes=later.is_shared,
            progress=part,
        ).pairs
        found[aspect] = counted(pairs, later.outcomes(pairs, settings), settings, dataset.annotations, top)[aspect]
    return found


class Counts(TypedDict):
    """How many pairs were judged, and how many of those were confirmed."""

    judged: int
    confirmed: int
    by_experiment: int


class CountsWithBaseline(Counts):
    """With the number that is confirmed for the model "frequency"."""

    frequency_confirmed: int


def count(outcomes: Array, level: Level = "any") -> Counts:
    """The counts of some outcomes, where evidence of at least `level` confirms."""
    if level not in OUTCOME:
        raise InputError(f"The evidence that confirms must be one of {', '.join(OUTCOME)}, not '{level}'.")
    return Counts(
        judged=len(outcomes),
        confirmed=int((outcomes >= OUTCOME[level]).sum()),
        by_experiment=int((outcomes >= Outcome.EXPERIMENT).sum()),
    )


def tally(outcomes: Mapping[str, Array], top: int = TOP, level: Level = "any") -> dict[str, Counts]:
    """The counts among the first `top` outcomes of each aspect, and their "total"."""
    parts = {aspect: found[:top] for aspect, found in outcomes.items()}
    parts["total"] = np.concatenate(list(parts.values()))
    return {name: count(found, level) for name, found in parts.items()}


@dataclass(frozen=True, eq=False)
class Backtest:
    """A ranking from the older release, marked by the newer, with term frequency beside it.

    Attributes
    ----------
    ranking
        What the model predicted from the older release.
    outcomes
        The `Outcome` of each of the ranking's `pairs`, in both lanes.
    baseline
        For each aspect, the counted outcomes of the model "frequency".
    top
        How many pairs of each aspect `counts` judges.
    until
        The date of the newer release, if it has one.
    """

    ranking: Ranking
    outcomes: Array
    baseline: Mapping[str, Array]
    top: int = TOP
    until: date | None = None

    def counted(self, top: int) -> dict[str, Array]:
        """For each aspect, the outcomes of the first `top` pairs that the protocol counts."""
        ranking = self.ranking
        return counted(ranking.pairs, self.outcomes, ranking.settings, ranking.annotations, top)

    def counts(self, level: Level = "any") -> dict[str, CountsWithBaseline]:
        """How many of the top predictions were confirmed.

        Parameters
        ----------
        level
            The evidence that confirms: "any", "curated" or "experiment".

        Returns
        -------
        dict
            For each aspect and for "total": `judged`, `confirmed`, `by_experiment` and `frequency_confirmed`.
        """
        ours = tally(self.counted(self.top), self.top, level)
        baseline = tally(self.baseline, self.top, level)
        return {name: {**ours[name], "frequency_confirmed": baseline[name]["confirmed"]} for name in ours}


def backtest(
    dataset: Dataset,
    later: LaterRelease,
    settings: Settings,
    *,
    taxon_rules: TaxonRules,
    doubts: Doubts | None = None,
    top: int = TOP,
    progress: Progress = silent,
) -> Backtest:
    """Predict from the dataset, and mark what the later release confirms."""
    if top < 1:
        raise InputError(f"top must be at least 1, not {top}.")
    depth = max(DEPTH, PAIRS_PER_COUNTED * top)
    frequency = replace(settings, model="frequency", options={})
    for_model = portion(progress, 0, RANKING_SHARE)
    for_baseline = portion(progress, RANKING_SHARE, 1, "Baseline")
    with reproducibly():
        ranking = rank(dataset, settings, taxon_rules=taxon_rules, doubts=doubts, depth=depth, progress=for_model)
        baseline = quick_backtest(
            dataset, later, frequency, taxon_rules, max(top, MAX_TOP), for_baseline, ranking.doubts
        )
    return Backtest(ranking, later.outcomes(ranking.pairs, settings), baseline, top, later.until)
