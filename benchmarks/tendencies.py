"""Fitting the ranker's fixed weights with each organism left out, and judging them on that organism."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from benchmarks.harness import SIX_SETS, Data, Tables, organism_of
from benchmarks.ranker import Backtests
from gofunc.data.dataset import Dataset
from gofunc.data.releases import is_later, split
from gofunc.evaluation.backtest import TOP, Outcome
from gofunc.formats.taxa import shipped_rules
from gofunc.models.ranker import model
from gofunc.models.ranker.tendencies import INTERCEPT, SLOPE, TENDENCIES
from gofunc.ranking.prediction import rank
from gofunc.ranking.settings import Settings
from gofunc.workspace.loaded import LoadedInputs

WITH_SPECIES = ("zebrafish", "chicken", "fly-2017")
"""These sets are also run with human and mouse beside them."""
NAMES = [tendency.measure.__name__ for tendency in TENDENCIES]
DEPTH = 15_000
"""Pairs of each aspect. None further down comes near the top at any of the weights."""
EXPERIMENT_WORTH = 1.5
"""Any other confirmation is worth 1."""
CUT_OFFS = {TOP: 0.5, 700: 0.35}
"""Each rank's say in the objective. The deeper one steadies the fit."""
SOFTNESS = 0.8
"""Of each cut-off, in log-odds."""
PENALTY = 12
STEPS = 25
STEP_SIZE = 0.0009
MOMENTUM = 0.6


class _Candidates(NamedTuple):
    """The best pairs of one aspect of one back-test."""

    learnt: np.ndarray
    """The log-odds from the learnt weights alone."""
    facts: np.ndarray
    """Pair × `NAMES`."""
    symbols: np.ndarray
    worth: np.ndarray


@contextmanager
def _weights(weights: pd.Series) -> Iterator[None]:
    """Give the ranker other fixed weights."""
    changed = [tendency._replace(weight=weight) for tendency, weight in zip(TENDENCIES, weights[NAMES], strict=True)]
    with patch.object(model, "TENDENCIES", changed):
        yield


def _candidates(backtests: Backtests) -> list[_Candidates]:
    """Each fact is credited to a driver of its own, from which its values are read back."""
    apart = [tendency._replace(signal=name) for tendency, name in zip(TENDENCIES, NAMES, strict=True)]
    with patch.object(model, "TENDENCIES", apart), backtests.job():
        ranking = rank(backtests.dataset, Settings(), taxon_rules=shipped_rules(), depth=DEPTH)
    pairs = ranking.pairs
    added = pd.DataFrame(ranking.drivers).reindex(columns=NAMES, fill_value=0) / SLOPE
    learnt = (logit(pairs["score"].to_numpy(float).clip(1e-12, 1 - 1e-7)) - INTERCEPT) / SLOPE - added.sum(axis=1)
    facts = added / [tendency.weight for tendency in TENDENCIES]
    outcomes = backtests.later.outcomes(pairs, ranking.settings)
    worth = np.where(outcomes == Outcome.EXPERIMENT, EXPERIMENT_WORTH, outcomes > Outcome.UNCONFIRMED)
    symbols = ranking.annotations.symbols.to_numpy()[pairs["gene"]]
    judged = pairs[(pairs["doubt"] == 0) & (outcomes != Outcome.GENE_RETIRED)]
    by_aspect = [part.index[:DEPTH] for _, part in judged.groupby("aspect", observed=True)]
    return [
        _Candidates(
            learnt[rows].to_numpy(), facts.loc[rows, NAMES].to_numpy(), pd.factorize(symbols[rows])[0], worth[rows]
        )
        for rows in by_aspect
    ]


def _best_of_symbols(candidates: _Candidates, scores: np.ndarray) -> np.ndarray:
    best = np.full(candidates.symbols.max() + 1, -np.inf)
    np.maximum.at(best, candidates.symbols, scores)
    return best


def _gradient(candidates: _Candidates, weights: np.ndarray) -> np.ndarray:
    """Of a smooth count of the confirmed: a softmax picks each symbol's pair, and a sigmoid stands for the cut-off."""
    symbols = candidates.symbols
    scores = candidates.learnt + candidates.facts @ weights
    best = _best_of_symbols(candidates, scores)
    picked = np.exp((scores - best[symbols]) * 2 / SOFTNESS)
    picked /= np.bincount(symbols, picked)[symbols]
    worth_of_symbol = np.bincount(symbols, picked * candidates.worth)
    by_pair = np.zeros(len(scores))
    for cut_off, say in CUT_OFFS.items():
        is_counted = expit((best - np.sort(best)[-cut_off]) / SOFTNESS)
        at_the_edge = is_counted * (1 - is_counted) / SOFTNESS
        from_entering = at_the_edge * (worth_of_symbol - np.average(worth_of_symbol, weights=at_the_edge))
        from_picking = is_counted[symbols] * (candidates.worth - worth_of_symbol[symbols]) * 2 / SOFTNESS
        by_pair += say * picked * (from_entering[symbols] + from_picking)
    return by_pair @ candidates.facts


def _fit(aspects: Sequence[_Candidates]) -> pd.Series:
    """Gradient ascent from zero, on standardised facts."""
    spreads = np.array([candidates.facts.std(axis=0) for candidates in aspects])
    scale = np.average(spreads, axis=0, weights=spreads > 0)  # not every set has other species
    weights = np.zeros(len(NAMES))
    velocity = np.zeros(len(NAMES))
    for _ in range(STEPS):
        gradient = sum(_gradient(candidates, weights / scale) for candidates in aspects) / scale
        velocity = MOMENTUM * velocity + gradient - 2 * PENALTY * weights
        weights += STEP_SIZE * velocity
    return pd.Series(weights / scale, NAMES)


def _calibration(aspects: Sequence[_Candidates], weights: pd.Series) -> pd.Series:
    sums = np.concatenate([candidates.learnt + candidates.facts @ weights.to_numpy() for candidates in aspects])
    is_confirmed = np.concatenate([candidates.worth > 0 for candidates in aspects])
    line = LogisticRegression().fit(sums[:, None], is_confirmed)
    return pd.Series({"slope": line.coef_[0, 0], "intercept": line.intercept_[0]})


def _with_species(data: Data, name: str) -> Backtests:
    """Human and mouse lose any rows that are later than the set's older release."""
    inputs = data.inputs(name, extras=True)
    backtests = Backtests(replace(inputs, other_species=()))
    older = backtests.dataset.annotations
    others = LoadedInputs(replace(inputs, other_species=data.inputs("zebrafish", extras=True).other_species))
    until_then = [
        split(other, older.date)[0] if older.date and is_later(other, older) else other
        for other in others.other_species
    ]
    backtests.dataset = Dataset.of(backtests.dataset, other_species=until_then)
    return backtests


def left_out(data: Data) -> Tables:
    backtests = {name: Backtests(data.inputs(name, extras=name == "yeast")) for name in SIX_SETS}
    backtests |= {f"{name} with human and mouse": _with_species(data, name) for name in WITH_SPECIES}
    candidates = {name: _candidates(one) for name, one in backtests.items()}
    fits = {}
    for organism in dict.fromkeys(map(organism_of, backtests)):
        aspects = [one for name in backtests if organism_of(name) != organism for one in candidates[name]]
        weights = _fit(aspects)
        fits[f"Without {organism}"] = pd.concat([weights, _calibration(aspects, weights)])
    table = pd.DataFrame(fits)
    yield (
        "Fixed weights",
        table.assign(Median=table.median(axis=1)).round(2).reset_index(names="Fact").to_dict("records"),
    )

    rows = []
    for name, one in backtests.items():
        row = {"Set": name}
        own = fits[f"Without {organism_of(name)}"]
        for title, weights in {"No fixed weights": own * 0, "Fitted without this organism": own}.items():
            with _weights(weights):
                counts = one.total(Settings())
            row[title] = f"{counts['confirmed']} ({counts['by_experiment']})"
        rows.append(row)
    yield "Confirmed of 750 (by experiment), seed 0", rows
