"""What learning from decisions adds, in a simulation: the newer release plays the curator, and gives no reasons."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from statistics import median
from unittest.mock import patch

import numpy as np
import pandas as pd

from benchmarks.harness import EARLIER_SETS, RECENT_SETS, SIX_SETS, Data, Row, Rows, Tables, organism_of, seconds, timed
from gofunc.curation.decisions import REASONS
from gofunc.curation.queue import Queue
from gofunc.curation.reranking import Reranking
from gofunc.curation.suggestions import Suggestions
from gofunc.evaluation.backtest import LaterRelease, Outcome, counted_rows
from gofunc.ranking import learning
from gofunc.ranking.chains import suggestions
from gofunc.ranking.learning import Learner
from gofunc.ranking.symbols import symbols_of
from gofunc.workspace.jobs import BacktestJob

ROUNDS = 5
ROWS_A_ROUND = 50
"""Of each aspect, so that the rounds decide as many rows as a back-test counts."""
DECISIONS_TIMED = (100, 1_000, 10_000)
REPEATS = 5
SLOPES = (0.5, 0.75, 1.1)
NOISES = (1.2, 2.5, 5.0)
"""The values that the learner's two constants are chosen from."""


class Simulation:
    """A ranking from the older of two releases, and the newer to decide its pairs."""

    def __init__(self, ranking: Suggestions, later: LaterRelease) -> None:
        self.ranking = ranking
        self.later = later

    @classmethod
    def of(cls, data: Data, name: str) -> "Simulation":
        job = BacktestJob(inputs=data.inputs(name, extras=name == "yeast"))
        later = LaterRelease.of(job.dataset, job.loaded.pair[1])
        return cls(Suggestions.of(job.run().ranking, job.dataset), later)

    def _judged(self, pairs: pd.DataFrame) -> np.ndarray:
        return self.later.outcomes(pairs, self.ranking.settings)

    def decisions_on(self, pairs: pd.DataFrame) -> pd.DataFrame:
        release = self.ranking.annotations
        columns = {
            "gene": release.ids[pairs["gene"]],
            "term": release.ontology.ids[pairs["term"]],
            "decision": np.where(self._judged(pairs) >= Outcome.ELECTRONIC, "accept", "reject"),
        }
        return pd.DataFrame(columns).assign(suggested="", reason="")

    def _genes_in_aspects(self, pairs: pd.DataFrame) -> pd.MultiIndex:
        symbols = symbols_of(self.ranking.annotations).of_entry[pairs["gene"]]
        return pd.MultiIndex.from_arrays([symbols, pairs["aspect"]])

    def outcomes(self, rounds: int, rows_a_round: int) -> np.ndarray:
        """Each round takes the best rows that are left. As in a back-test, a symbol counts once in an aspect."""
        ranking = self.ranking
        decided = ranking.pairs[:0]
        for _ in range(rounds):
            pairs = ranking.reranked(self.decisions_on(decided)).pairs
            pairs = pairs[~self._genes_in_aspects(pairs).isin(self._genes_in_aspects(decided))]
            by_aspect = counted_rows(pairs, self._judged(pairs), ranking.settings, ranking.annotations)
            decided = pd.concat([decided, *(pairs.iloc[rows[:rows_a_round]] for rows in by_aspect.values())])
        return self._judged(decided)


def _counts(simulation: Simulation) -> pd.Series:
    without = simulation.outcomes(1, ROUNDS * ROWS_A_ROUND)
    in_rounds = simulation.outcomes(ROUNDS, ROWS_A_ROUND)
    counts = {
        "No learning": (without >= Outcome.ELECTRONIC).sum(),
        "By experiment": (without >= Outcome.EXPERIMENT).sum(),
        "Five rounds of 50": (in_rounds >= Outcome.ELECTRONIC).sum(),
        "By experiment, in rounds": (in_rounds >= Outcome.EXPERIMENT).sum(),
    }
    return pd.Series(counts)


def _row(title: str, counts: Sequence[pd.Series]) -> Row:
    return {"Set": title} | {column: f"{count:,}" for column, count in pd.DataFrame(counts).sum().items()}


def _chosen_without_each_organism(simulations: dict[str, Simulation]) -> Rows:
    confirmed = {}
    for slope, noise in product(SLOPES, NOISES):
        with patch.multiple(learning, RANK_SLOPE=slope, NOISE=noise):
            afresh = [Simulation(replace(one.ranking), one.later) for one in simulations.values()]
            outcomes = [one.outcomes(ROUNDS, ROWS_A_ROUND) for one in afresh]
        confirmed[slope, noise] = [(found >= Outcome.ELECTRONIC).sum() for found in outcomes]
    by_organism = pd.DataFrame(confirmed, index=list(simulations)).groupby(organism_of).sum()
    rows = []
    for organism, own in by_organism.iterrows():
        slope, noise = by_organism.drop(organism).sum().idxmax()
        rows.append({"Left out": organism, "Slope": slope, "Noise": noise, "Confirmed there": own[slope, noise]})
    return rows


def _timings(simulation: Simulation) -> Rows:
    """The desk's order is worked out anew with the top rows decided. With reasons, half the rejections have one."""
    ranking = simulation.ranking
    dataset = ranking.proposer.seen
    release = ranking.annotations
    queue = Queue(release, suggestions(ranking.pairs, release, np.zeros(len(ranking.pairs), bool)), dataset.links)
    learner = Learner(ranking, dataset)
    rows = [{"Decisions": "Once, when the run is opened", "No reasons": seconds(timed(learner.warm_up))}]
    for count in DECISIONS_TIMED:
        plain = simulation.decisions_on(ranking.pairs[:count])
        with_reasons = plain.assign(reason=np.resize([*REASONS, *[""] * len(REASONS)], len(plain)))
        row = {"Decisions": f"{count:,}"}
        for title, decisions in {"No reasons": plain, "With reasons": with_reasons}.items():
            row[title] = seconds(median(timed(Reranking.of, queue, learner, decisions) for _ in range(REPEATS)))
        rows.append(row)
    return rows


def tables(data: Data) -> Tables:
    simulations = {name: Simulation.of(data, name) for name in SIX_SETS}
    earlier = {name: _counts(simulations[name]) for name in EARLIER_SETS}
    recent = {name: _counts(simulations[name]) for name in RECENT_SETS}
    human = Simulation.of(data, "human")
    rows = [_row(name, [counts]) for name, counts in (earlier | recent).items()]
    rows.append(_row("**The three recent sets**", list(recent.values())))
    rows.append(_row("**The six together**", list((earlier | recent).values())))
    rows.append(_row("human, not tuned on", [_counts(human)]))
    yield "Confirmed of 750 in a simulation, with the newer release as the curator, seed 0", rows
    yield "The constants that the other organisms choose", _chosen_without_each_organism(simulations)
    yield "Re-ranking human's queue", _timings(human)
