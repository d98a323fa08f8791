"""A finished prediction run, opened for review."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, Matrix, row_of
from gofunc.common.caching import once_per_object
from gofunc.curation.evidence import Evidence, drivers_in_words
from gofunc.curation.queue import Queue
from gofunc.curation.states import State
from gofunc.curation.vetting import Vetting
from gofunc.evaluation.backtest import MAX_TOP, Outcome, counted, counted_rows
from gofunc.ranking.blocks import wrong_taxon
from gofunc.ranking.chains import Label
from gofunc.ranking.prediction import SCORE_DECIMALS, Ranking
from gofunc.ranking.protocols import visible
from gofunc.workspace import running
from gofunc.workspace.inputs import Inputs
from gofunc.workspace.jobs import RankingJob
from gofunc.workspace.loaded import LoadedInputs
from gofunc.workspace.runs import Run
from gofunc.workspace.vetting import vetting_for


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

    @classmethod
    def open(cls, run: Run, project_inputs: Inputs) -> "Review":
        job = running.job_of(run, RankingJob)
        loaded = job.loaded
        with running.damage_marked(run):
            ranking, baseline = job.load(run.result)
        return cls(run, job, loaded, project_inputs, ranking, baseline)

    @property
    def is_backtest(self) -> bool:
        return self.job.is_backtest

    @property
    @once_per_object
    def queue(self) -> Queue:
        return Queue(self.ranking.annotations, self.ranking.pairs, self.loaded.links)

    @property
    @once_per_object
    def vetting(self) -> Vetting:
        return vetting_for(self.ranking.annotations, self.loaded, self.project_inputs)

    @property
    @once_per_object
    def taxon_checked(self) -> bool:
        return wrong_taxon(self.loaded.ontology, self.loaded.taxon_rules, self.ranking.annotations.taxon) is not None

    @property
    @once_per_object
    def evidence(self) -> Evidence:
        dataset = self.loaded.dataset(self.job.selection, backtest=self.is_backtest)
        return Evidence(visible(dataset, self.ranking.settings), self.ranking.annotations)

    @property
    def _outcomes(self) -> Array:
        pairs = self.ranking.pairs
        return pairs["outcome"].to_numpy() if self.is_backtest else np.full(len(pairs), Outcome.UNCONFIRMED)

    def outcome(self, row: int) -> Outcome:
        return Outcome(self._outcomes[row])

    @property
    @once_per_object
    def counted(self) -> dict[str, Array]:
        """A back-test's outcomes, as the protocol counts them."""
        return counted(self.ranking.pairs, self._outcomes, self.ranking.settings, MAX_TOP)

    @property
    @once_per_object
    def _counted_rows(self) -> dict[str, Array]:
        return counted_rows(self.ranking.pairs, self._outcomes, self.ranking.settings)

    def counted_rank(self, row: int) -> int:
        """How many pairs of its aspect the protocol counts above a row."""
        aspect = self.ranking.pairs["aspect"].iloc[row]
        return int(np.searchsorted(self._counted_rows[aspect], row))

    @property
    @once_per_object
    def _newer_terms(self) -> Matrix:
        _, newer = self.loaded.pair
        return newer.on_genes(self.ranking.annotations.ids).unfolded

    def confirmed_terms(self, gene: int) -> set[int]:
        return set(row_of(self._newer_terms, gene).tolist()) if self.is_backtest else set()

    def drivers(self, row: int) -> str:
        return drivers_in_words({signal: added[row] for signal, added in self.ranking.drivers.items()})

    def table(self, rows: Array, states: Array) -> pd.DataFrame:
        """Rows as a curator reads or downloads them. The terms of a chain share its rank and its best score."""
        pairs = self.ranking.pairs.iloc[rows]
        table = self.ranking.named(pairs).drop(columns="flag", errors="ignore")
        table.insert(0, "rank", self.queue.rank[rows])
        chain_scores = self.ranking.pairs["score"].to_numpy()[pairs["best"]]
        table["chain_score"] = chain_scores.astype(float).round(SCORE_DECIMALS)
        table["label"] = np.array(Label.all_words())[pairs["label"]]
        table["cautions"] = self.queue.cautions(rows)
        if self.is_backtest:
            table["later"] = np.array(Outcome.all_words())[pairs["outcome"] - min(Outcome)]
        table["status"] = np.array(State.all_words())[states[rows]]
        return table
