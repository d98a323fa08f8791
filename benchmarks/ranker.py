"""How many of the ranker's predictions are confirmed, and what each signal adds."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from benchmarks.harness import RECENT_SETS, SIX_SETS, Data, Row, Rows, Tables, mean_and_deviation
from gofunc.common.caching import JobCache, job_cache
from gofunc.evaluation.backtest import TOP, Counts, LaterRelease, quick_backtest, tally
from gofunc.formats.taxa import shipped_rules
from gofunc.models.ranker.signals import SIGNALS
from gofunc.ranking.protocols import reproducibly
from gofunc.ranking.settings import Settings
from gofunc.workspace.inputs import Inputs
from gofunc.workspace.loaded import LoadedInputs

FOUR_SETS = ("chicken", "zebrafish", "yeast-sgd", "yeast")
SEEDS = (0, 1, 2)
BASELINES = ("svd", "frequency")


class _SeedCounts(NamedTuple):
    """Each has one number for each seed."""

    confirmed: np.ndarray
    by_experiment: np.ndarray


class Backtests:
    """Back-tests on one data set, which share all that does not depend on their settings."""

    def __init__(self, inputs: Inputs) -> None:
        loaded = LoadedInputs(inputs)
        _, newer = loaded.pair
        self.dataset = loaded.dataset(backtest=True)
        self.later = LaterRelease.of(self.dataset, newer)
        self.cache = JobCache()

    @contextmanager
    def job(self) -> Iterator[None]:
        with job_cache(self.cache), reproducibly():
            yield

    def total(self, settings: Settings) -> Counts:
        with self.job():
            outcomes = quick_backtest(self.dataset, self.later, settings, shipped_rules(), TOP)
        return tally(outcomes)["total"]

    def over_seeds(self, settings: Settings) -> _SeedCounts:
        totals = [self.total(replace(settings, seed=seed)) for seed in SEEDS]
        return _SeedCounts(
            confirmed=np.array([total["confirmed"] for total in totals]),
            by_experiment=np.array([total["by_experiment"] for total in totals]),
        )


def _inputs(data: Data, name: str, protocol: str = "strict") -> Inputs:
    """Only yeast has features, and only under `strict`."""
    return data.inputs(name, extras=name == "yeast" and protocol == "strict")


def _other_organisms(data: Data) -> dict[str, Inputs]:
    """Those on which none of the ranker's constants was chosen."""
    pombe = [data.folder / "formats" / f"pombe-{month}.gaf.gz" for month in ("2006-05", "2018-02")]
    return {
        "human": data.inputs("human"),
        "fission yeast": Inputs(ontologies=data.obo("go-2012-01"), older=pombe[0], newer=pombe[1]),
        "cow": Inputs(ontologies=data.obo("go-2013-07"), older=data.gaf("cow-2018-02"), split_at="2014-01-01"),
    }


class _Comparison(NamedTuple):
    ranker: _SeedCounts
    baselines: dict[str, float]
    """Each one's mean number confirmed."""

    def row(self, title: str) -> Row:
        row = {
            "Set": title,
            "`ranker`": mean_and_deviation(self.ranker.confirmed),
            "By experiment": mean_and_deviation(self.ranker.by_experiment),
        }
        return row | {f"`{model}`": f"{confirmed:,.0f}" for model, confirmed in self.baselines.items()}


def _compare(inputs: Inputs, protocol: str) -> _Comparison:
    """The baselines see the release alone."""
    ranker = Backtests(inputs).over_seeds(Settings(protocol=protocol))
    on_release = Backtests(replace(inputs, features=(), other_species=()))
    means = {}
    for model in BASELINES:
        counts = on_release.over_seeds(Settings(model=model, protocol=protocol))
        means[model] = counts.confirmed.mean()
    return _Comparison(ranker, means)


def _together(comparisons: Sequence[_Comparison]) -> _Comparison:
    ranker = _SeedCounts(
        confirmed=np.sum([one.ranker.confirmed for one in comparisons], axis=0),
        by_experiment=np.sum([one.ranker.by_experiment for one in comparisons], axis=0),
    )
    baselines = {model: sum(one.baselines[model] for one in comparisons) for model in BASELINES}
    return _Comparison(ranker, baselines)


def _strict_rows(data: Data) -> Rows:
    six = {name: _compare(_inputs(data, name), "strict") for name in SIX_SETS}
    others = {name: _compare(inputs, "strict") for name, inputs in _other_organisms(data).items()}
    comparisons = six | {
        "**The three recent sets**": _together([six[name] for name in RECENT_SETS]),
        "**The six together**": _together(list(six.values())),
        "zebrafish with human and mouse": _compare(data.inputs("zebrafish", extras=True), "strict"),
    }
    comparisons |= {f"{name}, not tuned on": comparison for name, comparison in others.items()}
    return [comparison.row(title) for title, comparison in comparisons.items()]


def _paper_rows(data: Data) -> Rows:
    comparisons = {name: _compare(_inputs(data, name, "paper"), "paper") for name in FOUR_SETS}
    comparisons["**The four together**"] = _together(list(comparisons.values()))
    return [comparison.row(title) for title, comparison in comparisons.items()]


def _earlier_release_row(data: Data, *, previous: str, older: str, newer: str) -> Row:
    inputs = Inputs(
        ontologies=data.obo("go-2019-01"),
        older=data.gaf(older),
        newer=data.gaf(newer),
        id_maps=data.features("yeast-2019.gpi.gz"),
    )
    alone = Backtests(inputs).over_seeds(Settings())
    with_previous = Backtests(replace(inputs, previous=data.gaf(previous))).over_seeds(Settings())
    return {
        "Back-test": f"{older} → {newer}",
        "Alone": mean_and_deviation(alone.confirmed),
        "Earlier release": previous,
        "With it": mean_and_deviation(with_previous.confirmed),
    }


def targets(data: Data) -> Tables:
    yield "Confirmed of 750, strict", _strict_rows(data)
    yield "Confirmed of 750, paper", _paper_rows(data)
    rows = [
        _earlier_release_row(data, previous="yeast-sgd-2011-12", older="yeast-sgd-2017-09", newer="yeast-2020-03"),
        _earlier_release_row(data, previous="yeast-sgd-2017-09", older="yeast-2020-03", newer="yeast-2025-12"),
    ]
    yield "Learning from a real earlier release, strict", rows


def _confirmed_without(data_sets: Sequence[Inputs]) -> Counter[str]:
    """By the signal that is left out, or "nothing": the number confirmed in all the data sets."""
    confirmed: Counter[str] = Counter()
    for backtests in map(Backtests, data_sets):
        for left_out in ("nothing", *(signal.name for signal in SIGNALS)):
            confirmed[left_out] += backtests.total(Settings(options={"without": left_out}))["confirmed"]
    return confirmed


def signals(data: Data) -> Tables:
    columns = {
        "The three recent sets": _confirmed_without([_inputs(data, name) for name in RECENT_SETS]),
        "Zebrafish with human and mouse": _confirmed_without([data.inputs("zebrafish", extras=True)]),
    }
    with_all = {column: f"{without['nothing']:,}" for column, without in columns.items()}
    rows = [{"Signal": "All together"} | with_all]
    for signal in SIGNALS:
        title = signal.explanation[0].upper() + signal.explanation[1:]
        gains = {column: f"{without['nothing'] - without[signal.name]:+}" for column, without in columns.items()}
        rows.append({"Signal": title} | gains)
    yield "What each signal adds to all the others, seed 0", rows
