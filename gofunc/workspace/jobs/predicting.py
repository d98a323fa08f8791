"""The jobs that rank novel annotations."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from gofunc.common.work import Progress, silent
from gofunc.curation.focus import Focus
from gofunc.curation.lookup import genes_named
from gofunc.data.dataset import Dataset
from gofunc.data.ontology import ASPECTS
from gofunc.evaluation.backtest import TOP, Backtest, LaterRelease, backtest
from gofunc.ranking.chains import suggestions
from gofunc.ranking.prediction import DEPTH, Ranking, rank
from gofunc.ranking.settings import MAX_SHARE, Settings
from gofunc.workspace.doubts import doubts_of
from gofunc.workspace.jobs.base import Job, Result
from gofunc.workspace.loading import load_features
from gofunc.workspace.results import StoredRanking, load_ranking, save_ranking

# The proposals and the ranker are imported where they are used, so that the other jobs' commands start sooner.
if TYPE_CHECKING:
    from gofunc.curation.suggestions import Suggestions


@dataclass(frozen=True, kw_only=True)
class RankingJob(Job[Result]):
    """A job whose result fills a review queue."""

    purpose: ClassVar[str]

    settings: Settings = field(default_factory=Settings)

    @property
    def title(self) -> str:
        settings = self.settings
        facts = [settings.scorer.title]
        if settings.scorer.default_p is not None:
            facts.append(f"p = {settings.p:g}")
        facts.append("IEA to upgrade" if settings.upgrade else settings.protocol)
        if settings.max_share != MAX_SHARE:
            facts.append(f"terms up to {settings.max_share:.0%}")
        if len(settings.aspects) < len(ASPECTS):
            facts += settings.aspects
        source = self.inputs.older if self.is_backtest else self.inputs.latest
        return f"{self.purpose}: {', '.join(facts)}, on {source.name if source else ''}"

    def model_runs(self) -> list[Settings]:
        return [self.settings]

    def with_chains(self, ranking: Ranking) -> Ranking:
        """A ranking with what the queue adds to each pair: its chain, label and cautions."""
        from gofunc.models.ranker import rests_on_sequence

        from_features = rests_on_sequence(ranking.drivers) | self.settings.scorer.needs_features
        return replace(ranking, pairs=suggestions(ranking.pairs, ranking.annotations, from_features))

    def load(self, path: Path) -> StoredRanking:
        """Open what `save` wrote. Its lanes are those of today's doubts, whichever version saved it."""
        loaded = self.loaded
        source = loaded.source(backtest=self.is_backtest)
        stored = load_ranking(path, doubts_of(loaded, source, backtest=self.is_backtest), self.settings)
        ranking = stored.ranking
        pairs = ranking.pairs
        if not self.settings.strict:
            return stored
        bits = ranking.doubts.bits(pairs["gene"].to_numpy(), pairs["term"].to_numpy())
        if np.array_equal(bits, pairs["doubt"]):
            return stored
        in_lanes = pairs.assign(doubt=bits).iloc[np.lexsort((-pairs["score"], bits != 0))].reset_index(drop=True)
        return StoredRanking(self.with_chains(replace(ranking, pairs=in_lanes)), stored.baseline)


@dataclass(frozen=True, kw_only=True)
class DiscoverJob(RankingJob["Suggestions"]):
    """Rank the annotations that the latest release lacks, on the newest ontology.

    Parameters
    ----------
    inputs
        The files. With two releases, the model may learn from the step between them, and `previous` is not used.
    selection
        Which of them the model may see, beside the release.
    settings
        The model and the protocol.
    depth
        The ranking is complete down to this many pairs of each aspect.
    focus
        The genes, papers or branches of GO to rank alone. The depth then counts only their pairs.
    """

    kind: ClassVar[str] = "discover"
    purpose: ClassVar[str] = "Discover"

    depth: int = DEPTH
    focus: Focus = field(default_factory=Focus)

    @property
    def is_backtest(self) -> bool:
        return False

    def cautions(self) -> list[str]:
        cautions = super().cautions()
        older, previous = self.inputs.older, self.inputs.previous
        if self.inputs.newer and older and previous:
            cautions.append(f"{previous.name} is not used, as the release before the newer one is {older.name}.")
        return cautions

    def check_focus(self) -> None:
        """Refuse an unknown gene, term or paper without waiting for a search of the sequences."""
        loaded = self.loaded
        release = loaded.latest
        if self.focus.genes and genes_named(release, loaded.links, self.focus.genes).unknown:
            files = [load_features(path, search=False) for path in self.inputs.features]  # they may add genes
            release = Dataset.of(release, features=files, links=loaded.links).annotations
        self.focus.scope(release, loaded.links, self.settings.aspects)

    def run(self, *, scheduler: str | None = None, progress: Progress = silent) -> "Suggestions":
        from gofunc.curation.suggestions import Suggestions

        self._refuse_scheduler(scheduler)
        dataset = self.dataset
        scope = self.focus.scope(dataset.annotations, dataset.links, self.settings.aspects)
        ranking = rank(
            dataset,
            self.settings,
            taxon_rules=self.loaded.taxon_rules,
            doubts=self.doubts,
            depth=self.depth,
            scope=scope,
            progress=progress,
        )
        return Suggestions.of(ranking, dataset)

    def save(self, result: Ranking, path: Path) -> None:
        save_ranking(path, StoredRanking(self.with_chains(result), baseline={}))


@dataclass(frozen=True, kw_only=True)
class BacktestJob(RankingJob[Backtest]):
    """Predict from the older release, on its own ontology, and mark what the newer one confirms.

    Parameters
    ----------
    inputs
        The files, with two releases or a date to split one at.
    selection
        Which of them the model may see, beside the older release.
    settings
        The model and the protocol.
    top
        How many predictions to count in each aspect.
    """

    kind: ClassVar[str] = "back-test"
    purpose: ClassVar[str] = "Back-test"

    top: int = TOP

    @property
    def is_backtest(self) -> bool:
        return True

    def run(self, *, scheduler: str | None = None, progress: Progress = silent) -> Backtest:
        self._refuse_scheduler(scheduler)
        dataset = self.dataset
        later = LaterRelease.of(dataset, self.loaded.pair[1])
        rules = self.loaded.taxon_rules
        return backtest(
            dataset, later, self.settings, taxon_rules=rules, doubts=self.doubts, top=self.top, progress=progress
        )

    def save(self, result: Backtest, path: Path) -> None:
        marked = replace(result.ranking, pairs=result.ranking.pairs.assign(outcome=result.outcomes))
        save_ranking(path, StoredRanking(self.with_chains(marked), result.baseline))
