"""A finished prediction run, opened for review."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass, field

import cachetools
import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, Matrix, row_of
from gofunc.common.caching import once_per_object
from gofunc.curation.clerk import Clerk
from gofunc.curation.evidence import Evidence, drivers_in_words
from gofunc.curation.filters import EarlierQueue, Filters
from gofunc.curation.listing import Listed, Listing
from gofunc.curation.queue import STATE_COLUMNS, Decided, Queue, is_in_front
from gofunc.curation.reranking import RerankedListing, Reranking
from gofunc.curation.store import Store
from gofunc.curation.vetting import Vetting
from gofunc.evaluation.backtest import MAX_TOP, Backtest, Outcome, counted
from gofunc.evaluation.trust import Shares, TrackRecord
from gofunc.ranking.learning import Learner
from gofunc.ranking.prediction import Ranking
from gofunc.ranking.protocols import visible
from gofunc.transfer.expected import ExpectedPrecision
from gofunc.transfer.result import AnnotatedProteome
from gofunc.workspace import running
from gofunc.workspace.bundle import read_bundle
from gofunc.workspace.inputs import Inputs
from gofunc.workspace.jobs import AnnotateJob, RankingJob
from gofunc.workspace.loaded import LoadedInputs
from gofunc.workspace.proposing import evidence_for
from gofunc.workspace.relearning import Latest, Relearning
from gofunc.workspace.runs import Run
from gofunc.workspace.vetting import vetting_for

LISTINGS_HELD = 16
"""A few for each of the curators who share a run."""


def _state_of(store: Store) -> tuple[object, ...]:
    """Changes with every decision, and when the store is replaced."""
    changed = store.path.stat().st_mtime_ns if store.path.exists() else 0
    return store.path, changed, store.revision()


@dataclass(frozen=True, eq=False)
class Review:
    """A ranking is shown on the ontology that it was made with. Decisions on it are checked by the newest."""

    run: Run
    job: RankingJob
    loaded: LoadedInputs
    """The run's own inputs."""
    project_inputs: Inputs
    ranking: Ranking
    baseline: Mapping[str, Array]
    _listings: cachetools.LRUCache = field(default_factory=lambda: cachetools.LRUCache(LISTINGS_HELD))
    _decided: cachetools.LRUCache = field(default_factory=lambda: cachetools.LRUCache(1))
    _shares: cachetools.LRUCache = field(default_factory=lambda: cachetools.LRUCache(1))
    _relearning: Relearning[Reranking | None] = field(default_factory=Relearning)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @classmethod
    def open(cls, run: Run, project_inputs: Inputs) -> "Review":
        job = running.job_of(run, RankingJob)
        with running.damage_marked(run):
            ranking, baseline = job.load(run.result)
        return cls(run, job, job.loaded, project_inputs, ranking, baseline)

    @property
    def is_backtest(self) -> bool:
        return self.job.is_backtest

    @property
    @once_per_object
    def annotated(self) -> AnnotatedProteome | None:
        """The whole result, if the run annotated a proteome."""
        if not isinstance(self.job, AnnotateJob):
            return None
        with running.damage_marked(self.run):
            return self.job.open(self.run.result)

    @property
    @once_per_object
    def expected_precision(self) -> ExpectedPrecision | None:
        """That of each row, if the run annotated a proteome."""
        return ExpectedPrecision.of(self.annotated, self.ranking.pairs) if self.annotated else None

    @property
    @once_per_object
    def queue(self) -> Queue:
        ranking = self.ranking
        return Queue(ranking.annotations, ranking.pairs, self.loaded.links, ranking.settings.scorer.ceiling)

    @cachetools.cachedmethod(lambda self: self._listings, lock=lambda self: self._lock)
    def listing(self, filters: Filters) -> Listing:
        return Listing(self.queue, filters)

    @cachetools.cachedmethod(
        lambda self: self._decided, key=lambda _, store: _state_of(store), lock=lambda self: self._lock
    )
    def decided(self, store: Store) -> Decided:
        """A store's decisions as they now fall on the queue."""
        return self.queue.decided(store.current(STATE_COLUMNS))

    @property
    @once_per_object
    def _learner(self) -> Learner:
        return Learner(self.ranking, visible(self.job.dataset, self.job.settings))

    def reranking(self, store: Store, patience: float | None = None) -> Latest[Reranking | None]:
        """The order that a store's decisions give the queue. After `patience` seconds, an earlier order will do."""

        def rerank() -> Reranking | None:
            return Reranking.of(self.queue, self._learner, store.current(STATE_COLUMNS))

        latest = self._relearning.latest(_state_of(store), rerank, patience)
        self._relearning.prepare(self._learner.warm_up)
        return latest

    def in_order(self, listing: Listing, store: Store) -> Listed:
        """A list as it now stands, re-ranked if its filters ask for that."""
        reranking = self.reranking(store).result if listing.filters.is_reranked else None
        return RerankedListing(listing, reranking).given(self.decided(store))

    @property
    @once_per_object
    def vetting(self) -> Vetting:
        return vetting_for(self.ranking.annotations, self.loaded, self.project_inputs)

    def clerk(self, store: Store) -> Clerk:
        """What saves the decisions on this run."""
        ranking = self.ranking
        return Clerk(store, ranking.annotations, self.loaded.links, self.vetting, ranking.doubts.in_words, self.run.id)

    @property
    @once_per_object
    def evidence(self) -> Evidence:
        """Getting it first takes a second or two, after which any pair is quick."""
        annotated = self.annotated
        evidence = evidence_for(self.job) if annotated is None else Evidence(annotated.dataset, annotated.release)
        evidence.warm_up()
        return evidence

    def proposals(self, genes: Array, terms: Array) -> pd.DataFrame:
        """The relation and evidence that Accept offers for each of some pairs."""
        return self.evidence.proposer.propose(genes, terms)

    @property
    def outcomes(self) -> Array:
        """Each row's `Outcome` in the newer release."""
        pairs = self.ranking.pairs
        return pairs["outcome"].to_numpy() if self.is_backtest else np.full(len(pairs), Outcome.UNCONFIRMED)

    @property
    @once_per_object
    def counted(self) -> dict[str, Array]:
        """A back-test's outcomes, as the protocol counts them."""
        return counted(self.ranking.pairs, self.outcomes, self.ranking.settings, self.ranking.annotations, MAX_TOP)

    @property
    @once_per_object
    def track_record(self) -> TrackRecord:
        """A back-test's share of confirmed rows at each rank."""
        _, newer = self.loaded.pair
        return TrackRecord.of(Backtest(self.ranking, self.outcomes, self.baseline, until=newer.date))

    @cachetools.cachedmethod(
        lambda self: self._shares, key=lambda _, tested: tested.run.id, lock=lambda self: self._lock
    )
    def shares_by(self, tested: "Review") -> Shares:
        """A back-test's track record at each of this run's rows."""
        return tested.track_record.shares(self.ranking)

    @property
    @once_per_object
    def _newer_terms(self) -> Matrix:
        _, newer = self.loaded.pair
        return newer.on_genes(self.ranking.annotations.ids).at("curated" if self.ranking.settings.upgrade else "any")

    def confirmed_terms(self, gene: int) -> set[int]:
        return set(row_of(self._newer_terms, gene).tolist()) if self.is_backtest else set()

    def drivers(self, row: int) -> str:
        return drivers_in_words({signal: added[row] for signal, added in self.ranking.drivers.items()})


def earlier_queue(run: Run) -> EarlierQueue:
    """What a finished run offered. Its release is not read."""
    ceiling = running.job_of(run, RankingJob).settings.scorer.ceiling
    with running.damage_marked(run):
        pairs = read_bundle(run.result).tables["pairs"]
    offered = pairs[is_in_front(pairs, ceiling)]
    return EarlierQueue(run.id, pd.Index(offered["gene"].astype(str)), pd.Index(offered["term"].astype(str)))
