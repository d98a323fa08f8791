"""A finished prediction run, opened for review."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, Matrix, row_of
from gofunc.curation.decisions import Vetting
from gofunc.curation.evidence import Evidence, drivers_in_words
from gofunc.curation.queue import STATES, Queue
from gofunc.evaluation.backtest import MAX_TOP, NOT_JUDGED, counted, counted_rows
from gofunc.ranking.blocks import wrong_taxon
from gofunc.ranking.chains import LABELS
from gofunc.ranking.prediction import DRIVER, Ranking
from gofunc.ranking.protocols import Settings, visible
from gofunc.workspace import jobs, results
from gofunc.workspace.inputs import Loaded
from gofunc.workspace.runs import Run

OUTCOMES = ("Gene retired", "Not yet", "✓ Electronic", "✓ Curated", "✓ Experiment")
"""In words, from NOT_JUDGED up."""


@dataclass(frozen=True, eq=False)
class Review:
    run: Run
    loaded: Loaded
    ranking: Ranking
    baseline: Mapping[str, Array]

    @classmethod
    def open(cls, run: Run, loaded: Loaded) -> "Review":
        release = loaded.pair[0] if jobs.use_of(run).backtest else loaded.latest
        release, pairs, held_back, baseline = results.load_prediction(run, release)
        return cls(run, loaded, Ranking(release, Settings(**run.request["settings"]), pairs, held_back), baseline)

    @property
    def is_backtest(self) -> bool:
        return "outcome" in self.ranking.pairs

    @cached_property
    def queue(self) -> Queue:
        return Queue(self.ranking.annotations, self.ranking.pairs, self.loaded.links)

    @cached_property
    def vetting(self) -> Vetting:
        return Vetting(self.ranking.annotations, self.loaded.taxon_rules)

    @cached_property
    def taxon_checked(self) -> bool:
        return wrong_taxon(self.loaded.ontology, self.loaded.taxon_rules, self.ranking.annotations.taxon) is not None

    @cached_property
    def evidence(self) -> Evidence:
        dataset = jobs.use_of(self.run).dataset(self.loaded)
        return Evidence(visible(dataset, self.ranking.settings), self.ranking.annotations)

    @cached_property
    def counted(self) -> dict[str, Array]:
        """A back-test's outcomes, as the protocol counts them."""
        pairs = self.ranking.pairs
        return counted(pairs, pairs["outcome"].to_numpy(), self.ranking.settings, MAX_TOP)

    @cached_property
    def _counted_rows(self) -> dict[str, Array]:
        pairs = self.ranking.pairs
        outcomes = pairs["outcome"].to_numpy() if self.is_backtest else np.zeros(len(pairs))
        return counted_rows(pairs, outcomes, self.ranking.settings)

    def counted_rank(self, row: int) -> int:
        """How many pairs of its aspect the protocol counts above a row."""
        return int(np.searchsorted(self._counted_rows[self.ranking.pairs["aspect"].iloc[row]], row))

    @cached_property
    def _later(self) -> Matrix:
        return self.loaded.pair[1].on_genes(self.ranking.annotations.ids).unfolded

    def confirmed_terms(self, gene: int) -> set[int]:
        return set(row_of(self._later, gene).tolist()) if self.is_backtest else set()

    def drivers(self, row: int) -> str:
        pairs = self.ranking.pairs
        return drivers_in_words({n.removeprefix(DRIVER): pairs[n].iloc[row] for n in pairs if n.startswith(DRIVER)})

    def table(self, rows: Array, states: Array) -> pd.DataFrame:
        """Rows as a curator reads or downloads them. The terms of a chain share its rank and its best score."""
        pairs = self.ranking.pairs.iloc[rows]
        table = self.ranking.named(pairs).drop(columns="flag", errors="ignore")
        table.insert(0, "rank", self.queue.rank[rows])
        table["chain_score"] = self.ranking.pairs["score"].to_numpy()[pairs["best"]].astype(float).round(7)
        table["label"] = np.array(LABELS)[pairs["label"]]
        table["cautions"] = self.queue.cautions(rows)
        if self.is_backtest:
            table["later"] = np.array(OUTCOMES)[pairs["outcome"] - NOT_JUDGED]
        return table.assign(status=np.array(STATES)[states[rows]])
