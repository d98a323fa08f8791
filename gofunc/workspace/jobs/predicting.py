"""The jobs that rank novel annotations."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np

from gofunc.common.work import Progress, silent
from gofunc.curation.focus import Focus
from gofunc.curation.lookup import genes_named
from gofunc.data.dataset import Dataset
from gofunc.data.ontology import ASPECTS
from gofunc.data.scored import with_scores
from gofunc.evaluation.backtest import TOP, Backtest, LaterRelease, backtest
from gofunc.ranking.cautions import check_enough_to_learn_from
from gofunc.ranking.chains import suggestions
from gofunc.ranking.origin import MAY_HAVE_SEEN_THE_ANSWERS, Origin, for_score_table
from gofunc.ranking.prediction import DEPTH, Ranking, rank
from gofunc.ranking.settings import MAX_SHARE, Settings
from gofunc.workspace.doubts import doubts_of
from gofunc.workspace.jobs.base import Job, Result
from gofunc.workspace.results import StoredRanking, load_ranking, save_ranking
from gofunc.workspace.stored_files import checksum, known_checksum

# The proposals and the ranker are imported where they are used, so that the other jobs' commands start sooner.
if TYPE_CHECKING:
    from gofunc.curation.suggestions import Suggestions


@dataclass(frozen=True, kw_only=True)
class RankingJob(Job[Result]):
    """A job whose result fills a review queue."""

    purpose: ClassVar[str]

    settings: Settings = field(default_factory=Settings)
    scores: Path | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.scores is not None:
            object.__setattr__(self, "scores", Path(self.scores))
            object.__setattr__(self, "settings", for_score_table(self.settings))

    @property
    def ranked_by(self) -> str:
        """The model's title, or the name of the table that takes its place."""
        return self.scores.name if self.scores else self.settings.scorer.title

    @property
    def title(self) -> str:
        settings = self.settings
        facts = [self.ranked_by]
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

    def paths(self) -> list[Path]:
        return [*super().paths(), *filter(None, [self.scores])]

    def moved(self, move: Callable[[Path], Path]) -> Self:
        return replace(super().moved(move), scores=self.scores and move(self.scores))

    def _to_rank(self) -> Dataset:
        """The dataset, with any table of scores. Only a run reads that table."""
        if self.scores is None:
            return self.dataset
        checksum(self.scores)  # refuses a stored copy that is damaged
        return with_scores(self.dataset, self.scores)

    def _origin_by_files(self) -> Origin:
        """For a run that was saved with no origin. Its files stand for the kinds of input, so that none is read."""
        inputs = self.inputs
        selection = self.selection
        files = [*inputs.features, *(inputs.other_species if selection.other_species else ())]
        kinds = frozenset([*map(known_checksum, files), *(selection.feature_sets or ())])
        has_earlier = inputs.previous or (inputs.newer and not self.is_backtest)
        return Origin(kinds, had_earlier_release=bool(selection.earlier_release and has_earlier))

    def with_chains(self, ranking: Ranking) -> Ranking:
        """A ranking with what the queue adds to each pair: its chain, label and cautions."""
        from gofunc.models.ranker import rests_on_sequence

        from_features = rests_on_sequence(ranking.drivers) | self.settings.scorer.needs_features
        return replace(ranking, pairs=suggestions(ranking.pairs, ranking.annotations, from_features))

    def load(self, path: Path) -> StoredRanking:
        """Open what `save` wrote. Its lanes are those of today's doubts, whichever version saved it."""
        loaded = self.loaded
        source = loaded.source(backtest=self.is_backtest)
        doubts = doubts_of(loaded, source, backtest=self.is_backtest)
        stored = load_ranking(path, doubts, self.settings, self._origin_by_files())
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
    scores
        Another tool's table of gene, term and score, to rank in the place of a model.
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
        check_enough_to_learn_from(self.loaded.latest, self.settings)  # before any search of its sequences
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
            release = Dataset.of(release, features=loaded.features, links=loaded.links).annotations  # with more genes
        self.focus.scope(release, loaded.links, self.settings.aspects)

    def run(self, *, scheduler: str | None = None, progress: Progress = silent) -> "Suggestions":
        from gofunc.curation.suggestions import Suggestions

        self._refuse_scheduler(scheduler)
        progress = self.prepare(progress)
        dataset = self._to_rank()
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
    scores
        Another tool's table of gene, term and score, to rank in the place of a model.
    top
        How many predictions to count in each aspect.
    """

    kind: ClassVar[str] = "back-test"
    purpose: ClassVar[str] = "Back-test"

    top: int = TOP

    @property
    def is_backtest(self) -> bool:
        return True

    def cautions(self) -> list[str]:
        return [*super().cautions(), *([MAY_HAVE_SEEN_THE_ANSWERS] if self.scores else [])]

    def run(self, *, scheduler: str | None = None, progress: Progress = silent) -> Backtest:
        self._refuse_scheduler(scheduler)
        progress = self.prepare(progress)
        dataset = self._to_rank()
        later = LaterRelease.of(dataset, self.loaded.pair[1])
        rules = self.loaded.taxon_rules
        return backtest(
            dataset, later, self.settings, taxon_rules=rules, doubts=self.doubts, top=self.top, progress=progress
        )

    def save(self, result: Backtest, path: Path) -> None:
        marked = replace(result.ranking, pairs=result.ranking.pairs.assign(outcome=result.outcomes))
        save_ranking(path, StoredRanking(self.with_chains(marked), result.baseline))
