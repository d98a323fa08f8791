"""Counting the predictions that a later release confirms."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, Matrix, lookup
from gofunc.common.work import Progress, portion, silent
from gofunc.data.annotations import LEVELS, Annotations, Level
from gofunc.data.dataset import Dataset
from gofunc.data.links import Links
from gofunc.data.releases import align, check_not_later
from gofunc.formats.taxa import TaxonRules
from gofunc.ranking.prediction import DEPTH, Ranking, by_aspect, predict, rank_aspect, settle
from gofunc.ranking.protocols import Settings, reproducibly

TOP = 250
MAX_TOP = 1000
"""How far down the dashboard's curves and sweeps count."""
NOT_JUDGED = -1
OUTCOME: dict[Level, int] = {"any": 1, "curated": 2, "experiment": 3}
"""A pair's outcome is that of the strongest evidence that confirms it, or 0."""


@dataclass(frozen=True, eq=False)
class LaterRelease:
    """The newer release on the older one's genes. No model ever receives one."""

    shared: Array
    """A mask of the genes that both files hold."""
    later: Mapping[Level, Matrix]

    @classmethod
    def of(cls, dataset: Dataset, new: Annotations, links: Links | None = None) -> "LaterRelease":
        old = dataset.annotations.on_genes(dataset.ids[dataset.listed])
        for other in dataset.others:
            check_not_later(old, other)
        new = align(old, new, links, keep="old")[1]
        placed = new.on_genes(dataset.ids)
        return cls(
            dataset.listed & (new.ids.get_indexer(dataset.ids) >= 0), {level: placed.at(level) for level in LEVELS}
        )

    def outcomes(self, pairs: pd.DataFrame) -> Array:
        gene, term = pairs["gene"].to_numpy(), pairs["term"].to_numpy()
        found = sum(lookup(matrix, gene, term).astype(np.int8) for matrix in self.later.values())
        return np.where(self.shared[gene], found, NOT_JUDGED).astype(np.int8)


def counted_rows(pairs: pd.DataFrame, outcomes: Array, settings: Settings) -> dict[str, Array]:
    """For each aspect, the positions of the pairs that the protocol counts."""
    found = {}
    for aspect in settings.aspects:
        rows = np.flatnonzero((pairs["aspect"] == aspect).to_numpy() & (outcomes != NOT_JUDGED))
        found[aspect] = rows[~pairs["gene"].iloc[rows].duplicated().to_numpy()] if settings.strict else rows
    return found


def counted(pairs: pd.DataFrame, outcomes: Array, settings: Settings, top: int) -> dict[str, Array]:
    """For each aspect, the outcomes of the first `top` of those."""
    return {aspect: outcomes[rows[:top]] for aspect, rows in counted_rows(pairs, outcomes, settings).items()}


def trial(
    dataset: Dataset, judge: LaterRelease, settings: Settings, rules: TaxonRules, top: int, progress: Progress = silent
) -> dict[str, Array]:
    """The counted outcomes alone, which is quicker than a whole ranking and gives the same."""
    found = {}
    for aspect, part in by_aspect(settings, progress):
        pairs, _ = rank_aspect(
            dataset, settings, aspect, taxon_rules=rules, depth=top, genes=judge.shared, progress=part
        )
        found[aspect] = counted(pairs, judge.outcomes(pairs), settings, top)[aspect]
    return found


def tally(outcomes: Mapping[str, Array], top: int = TOP, level: Level = "any") -> dict[str, dict[str, int]]:
    """AspectMeasures, confirmed at an evidence level, and confirmed by experiment, for each aspect and in total."""
    parts = {aspect: found[:top] for aspect, found in outcomes.items()}
    return {
        name: {
            "judged": len(found),
            "confirmed": int((found >= OUTCOME[level]).sum()),
            "by_experiment": int((found >= OUTCOME["experiment"]).sum()),
        }
        for name, found in (parts | {"total": np.concatenate(list(parts.values()))}).items()
    }


def share_confirmed_near(outcomes: Array, rank: int, level: Level = "any", window: int = 100) -> tuple[int, int]:
    """How many were confirmed, and of how many, among the counted pairs around a rank (from 0)."""
    near = outcomes[max(0, min(rank - window // 2, len(outcomes) - window)) :][:window]
    return int((near >= OUTCOME[level]).sum()), len(near)


@dataclass(frozen=True, eq=False)
class Backtest:
    """A ranking from the older release, marked by the newer, with term frequency beside it."""

    ranking: Ranking
    outcomes: Array
    """One for each pair of the ranking."""
    baseline: Mapping[str, Array]
    """The counted outcomes of `frequency`."""
    top: int = TOP

    def counted(self, top: int) -> dict[str, Array]:
        return counted(self.ranking.pairs, self.outcomes, self.ranking.settings, top)

    def counts(self, level: Level = "any") -> dict[str, dict[str, int]]:
        """AspectMeasures, confirmed and by_experiment among the top of each aspect, with frequency's count."""
        ours, theirs = tally(self.counted(self.top), self.top, level), tally(self.baseline, self.top, level)
        return {name: row | {"frequency_confirmed": theirs[name]["confirmed"]} for name, row in ours.items()}


def validate(
    old: Annotations | Dataset,
    new: Annotations,
    settings: Settings | None = None,
    *,
    top: int = TOP,
    links: Links | None = None,
    taxon_rules: TaxonRules | None = None,
    progress: Progress = silent,
    **choices: Any,
) -> Backtest:
    """Predict from the older release, and mark what the newer one confirms.

    >>> from gofunc import example
    >>> validate(*example.releases(), model="svd", aspects=["MF"]).counts()["MF"]["judged"]
    250
    """
    dataset, settings, rules = Dataset.of(old), settle(settings, choices), taxon_rules or TaxonRules()
    judge = LaterRelease.of(dataset, new, links)
    depth = max(DEPTH, 20 * top)
    ranking = predict(dataset, settings, taxon_rules=rules, depth=depth, progress=portion(progress, 0, 0.95))
    frequency = replace(settings, model="frequency", options={})
    with reproducibly():
        baseline = trial(dataset, judge, frequency, rules, max(top, MAX_TOP), portion(progress, 0.95, 1, "Baseline"))
    return Backtest(ranking, judge.outcomes(ranking.pairs), baseline, top)
