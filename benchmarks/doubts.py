"""What the doubts cost in back-tests: how many of the pairs that they set aside were later confirmed."""

from dataclasses import replace

import numpy as np
import pandas as pd

from benchmarks.harness import Data, Row, Tables
from benchmarks.ranker import FOUR_SETS
from gofunc.evaluation.backtest import TOP, count, counted_rows
from gofunc.ranking.doubts import DOUBTS
from gofunc.workspace.inputs import Inputs
from gofunc.workspace.jobs import BacktestJob


def _sets(data: Data) -> dict[str, Inputs]:
    def pair(ontology: str, older: str, newer: str) -> Inputs:
        return Inputs(ontologies=data.obo(ontology), older=data.gaf(older), newer=data.gaf(newer))

    yeast = data.inputs("yeast-sgd-2020")
    fly = pair("go-basic-2021-12", "fly-2023-09", "fly-2025-02")
    return {name: data.inputs(name, extras=name == "yeast") for name in FOUR_SETS} | {
        "fly 2017 → 2023": data.inputs("fly-2017"),
        "yeast-sgd 2020 → 2025, with 2017": replace(yeast, previous=data.gaf("yeast-sgd-2017-09")),
        "fly 2023 → 2025, with 2017": replace(fly, previous=data.gaf("fly-2017-10")),
    }


def _confirmed(pairs: pd.DataFrame) -> str:
    """By any evidence, by curated evidence and by experiment."""
    outcomes = pairs["outcome"].to_numpy()
    curated = count(outcomes, "curated")
    return f"{count(outcomes)['confirmed']:,} / {curated['confirmed']:,} / {curated['by_experiment']}"


def _counted(pairs: pd.DataFrame, job: BacktestJob) -> pd.DataFrame:
    """The pairs that a back-test would count if these were its main queue."""
    by_aspect = counted_rows(pairs.assign(doubt=0), pairs["outcome"].to_numpy(), job.settings, job.dataset.annotations)
    return pairs.iloc[np.concatenate([rows[:TOP] for rows in by_aspect.values()])]


def tables(data: Data) -> Tables:
    by_set: list[Row] = []
    undivided = []
    for name, inputs in _sets(data).items():
        job = BacktestJob(inputs=inputs)
        result = job.run()
        pairs = result.ranking.pairs.assign(outcome=result.outcomes)
        one_queue = _counted(pairs.sort_values("score", ascending=False, kind="stable"), job)
        main_queue = _counted(pairs[pairs["doubt"] == 0], job)
        by_set.append({"Set": name, "With no doubts": _confirmed(one_queue), "Main queue": _confirmed(main_queue)})
        undivided.append(one_queue)
    yield "Confirmed of 750 by any evidence / curated evidence / experiment, seed 0", by_set

    top = pd.concat(undivided)
    parts = {kind.title: top[top["doubt"] & (1 << place) != 0] for place, kind in enumerate(DOUBTS)}
    parts["No doubt"] = top[top["doubt"] == 0]
    rows = [{"Doubt": title, "Pairs": f"{len(part):,}", "Confirmed": _confirmed(part)} for title, part in parts.items()]
    yield "The pairs that would be counted with no doubts, in all the sets", rows
