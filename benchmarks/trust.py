"""How well one span's track record foretells the next span."""

from dataclasses import replace

import numpy as np

import gofunc
from benchmarks.harness import Data, ReleasePair, Rows, Tables
from gofunc.evaluation.backtest import Outcome, counted_rows

SPANS = [
    (ReleasePair("go-2012-01", "yeast-sgd-2011-12", "yeast-sgd-2017-09"), "go-2019-01", "yeast-sgd-2020-01"),
    (ReleasePair("go-2019-01", "yeast-sgd-2017-09", "yeast-sgd-2020-01"), "go-2019-01", "yeast-sgd-2025-01"),
    (ReleasePair("go-2019-01", "fly-2017-10", "fly-2023-09"), "go-basic-2021-12", "fly-2025-02"),
]
"""A back-test, and the ontology and the release that judge the queue that it speaks for."""
BANDS = [(0, 50), (50, 250), (250, 1000)]
"""Of the counted ranks in each aspect."""


def _compared(data: Data, pair: ReleasePair, ontology: str, last: str) -> Rows:
    older, newer = data.gaf(pair.older), data.gaf(pair.newer)
    first = gofunc.Inputs(ontologies=data.obo(pair.ontology), older=older, newer=newer)
    record = gofunc.TrackRecord.of(gofunc.BacktestJob(inputs=first).run())
    second = gofunc.Inputs(ontologies=data.obo(ontology), previous=older, older=newer, newer=data.gaf(last))
    judged = gofunc.BacktestJob(inputs=second).run()

    ranking = judged.ranking
    shares = record.shares(replace(ranking, pairs=ranking.pairs.assign(outcome=judged.outcomes)))
    counted = counted_rows(ranking.pairs, judged.outcomes, ranking.settings, ranking.annotations)
    table = []
    for start, end in BANDS:
        rows = np.concatenate([of_aspect[start:end] for of_aspect in counted.values()])
        outcomes = judged.outcomes[rows]
        table.append(
            {
                "Back-test": f"{pair.older} → {pair.newer}",
                "Judged by": last,
                "Ranks": f"{start + 1}–{end:,}",
                "Shown": f"{np.nanmean(shares.confirmed[rows]):.0%}",
                "Confirmed": f"{(outcomes >= Outcome.ELECTRONIC).mean():.0%}",
                "Shown, by experiment": f"{np.nanmean(shares.by_experiment[rows]):.1%}",
                "Confirmed by experiment": f"{(outcomes >= Outcome.EXPERIMENT).mean():.1%}",
            }
        )
    return table


def tables(data: Data) -> Tables:
    yield "The track record against the next span", [row for span in SPANS for row in _compared(data, *span)]
