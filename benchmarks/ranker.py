"""How many of the ranker's predictions are confirmed, and what each signal adds."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from benchmarks.harness import Data, Tables, spread_of
from gofunc.common.caching import JobCache, job_cache
from gofunc.data.dataset import Dataset
from gofunc.evaluation.backtest import TOP, LaterRelease, quick_backtest, tally
from gofunc.formats.taxa import TaxonRules
from gofunc.models.ranker.signals import all_signals
from gofunc.ranking.protocols import reproducibly
from gofunc.ranking.settings import Settings
from gofunc.workspace.inputs import Inputs
from gofunc.workspace.loaded import LoadedInputs

FOUR = ("chicken", "zebrafish", "yeast-sgd", "yeast")
SEEDS = range(3)


@cache
def _task(inputs: Inputs) -> tuple[Dataset, LaterRelease]:
    dataset = (loaded := LoadedInputs(inputs)).dataset(backtest=True)
    return dataset, LaterRelease.of(dataset, loaded.pair[1])


@cache
def _shared(inputs: Inputs) -> JobCache:
    """What the seeds and settings of one data set have in common."""
    return JobCache()


def _count(inputs: Inputs, **choices: Any) -> np.ndarray:
    """Confirmed, and confirmed by experiment."""
    with job_cache(_shared(inputs)), reproducibly():
        total = tally(quick_backtest(*_task(inputs), Settings(**choices), TaxonRules(), TOP))["total"]
    return np.array([total["confirmed"], total["by_experiment"]])


def _sets(data: Data, protocol: str) -> dict[str, Inputs]:
    return {name: data.inputs(name, extras=name == "yeast" and protocol == "strict") for name in FOUR}


def _over_seeds(inputs: Inputs, **choices: Any) -> np.ndarray:
    return np.array([_count(inputs, seed=seed, **choices) for seed in SEEDS])


def _cells(counts: np.ndarray) -> dict[str, str]:
    return {"`ranker`": spread_of(counts[:, 0].tolist()), "By experiment": spread_of(counts[:, 1].tolist())}


def targets(data: Data) -> Tables:
    for protocol in ("strict", "paper"):
        more = {"human, not tuned on": data.inputs("human")}
        more |= (
            {"zebrafish with human and mouse": data.inputs("zebrafish", extras=True)} if protocol == "strict" else {}
        )
        rows, found = [], []
        for name, inputs in (_sets(data, protocol) | more).items():
            plain = replace(inputs, features=(), other_species=())
            baselines = {m: _over_seeds(plain, model=m, protocol=protocol)[:, 0].mean() for m in ("svd", "frequency")}
            if "human," not in name:
                baselines["knn"] = _over_seeds(plain, model="knn", protocol=protocol)[:, 0].mean()
            found.append((_over_seeds(inputs, protocol=protocol), baselines))
            rows.append({"Set": name} | _cells(found[-1][0]) | {f"`{m}`": f"{n:.0f}" for m, n in baselines.items()})
        sums = {f"`{m}`": f"{sum(others[m] for _, others in found[:4]):,.0f}" for m in found[0][1]}
        rows.insert(
            4, {"Set": "**The four together**"} | _cells(np.sum([counts for counts, _ in found[:4]], axis=0)) | sums
        )
        yield f"Confirmed of 750, {protocol}", rows
        _task.cache_clear()
        _shared.cache_clear()
    gpi, rows = data.features("yeast-2019.gpi.gz"), []
    for older, newer, previous in (
        ("yeast-sgd-2017-09", "yeast-2020-03", "yeast-sgd-2011-12"),
        ("yeast-2020-03", "yeast-2025-12", "yeast-sgd-2017-09"),
    ):
        inputs = Inputs(ontologies=(data.obo("go-2019-01"),), older=data.gaf(older), newer=data.gaf(newer), id_maps=gpi)
        alone, taught = (
            _over_seeds(one)[:, 0].tolist() for one in (inputs, replace(inputs, previous=data.gaf(previous)))
        )
        rows.append(
            {
                "Back-test": f"{older} → {newer}",
                "Alone": spread_of(alone),
                "Earlier release": previous,
                "With it": spread_of(taught),
            }
        )
    yield "Learning from a real earlier release, strict", rows


def signals(data: Data) -> Tables:
    columns = {
        "Strict, four sets": (list(_sets(data, "strict").values()), "strict"),
        "Zebrafish with human and mouse": ([data.inputs("zebrafish", extras=True)], "strict"),
        "Paper, four sets": (list(_sets(data, "paper").values()), "paper"),
    }
    counts = {
        column: np.sum(
            [
                [_count(one, protocol=protocol, options={"without": s})[0] for s in ("nothing", *all_signals())]
                for one in sets
            ],
            axis=0,
        )
        for column, (sets, protocol) in columns.items()
    }
    rows = [{"Signal": "All together"} | {column: f"{found[0]:,}" for column, found in counts.items()}]
    for number, signal in enumerate(all_signals().values(), 1):
        words = signal.explanation
        rows.append({"Signal": words[0].upper() + words[1:]} | {c: f"{n[0] - n[number]:+}" for c, n in counts.items()})
    yield "What each signal adds to all the others, seed 0", rows
