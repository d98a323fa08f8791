"""The three kinds of run: how each is asked for, and what its process does."""

import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np

from gofunc.common.arrays import column_sizes, row_sizes
from gofunc.common.work import Progress, portion
from gofunc.data.dataset import Dataset
from gofunc.data.reading.scores import read_scores
from gofunc.evaluation.backtest import LaterRelease, validate
from gofunc.evaluation.crossval import crossval, fold_truth, place_scores, release_truth, score_release
from gofunc.evaluation.sweep import Grid, sweep
from gofunc.ranking.chains import suggestions
from gofunc.ranking.prediction import DRIVER, predict
from gofunc.ranking.protocols import Settings
from gofunc.workspace import results, runs
from gofunc.workspace.home import home
from gofunc.workspace.inputs import Inputs, Loaded
from gofunc.workspace.runs import Run

SCHEDULER = "GOFUNC_SCHEDULER"


@dataclass(frozen=True, kw_only=True)
class Use:
    """Which of the loaded files a run uses."""

    backtest: bool
    feature_sets: tuple[str, ...] | None = None
    earlier: bool = True
    species: bool = True

    def dataset(self, loaded: Loaded) -> Dataset:
        return loaded.dataset(**asdict(self))


def _submit(kind: str, title: str, inputs: Inputs, use: Use, *more: Path, **request: Any) -> Run:
    files = [*(path for _, path in inputs.files()), *more]
    return runs.submit(kind, title, inputs.as_json(home()), files, {"use": asdict(use), **request})


def inputs_of(run: Run) -> Inputs:
    return Inputs.from_json(run.record["inputs"], home())


def use_of(run: Run) -> Use:
    use = run.request["use"]
    return Use(
        **use | {"feature_sets": use["feature_sets"] if use["feature_sets"] is None else tuple(use["feature_sets"])}
    )


def start_prediction(inputs: Inputs, use: Use, settings: Settings) -> Run:
    source = inputs.newer if inputs.newer and not use.backtest else inputs.older
    facts = [
        settings.scorer.title,
        *([f"p = {settings.p:g}"] if settings.scorer.default_p is not None else []),
        "IEA to upgrade" if settings.upgrade else settings.protocol,
        *([f"terms up to {settings.max_share:.0%}"] if settings.max_share != Settings.max_share else []),
        *(settings.aspects if len(settings.aspects) < 3 else ()),
    ]
    title = f"{'Back-test' if use.backtest else 'Discover'}: {', '.join(facts)}, on {source.name if source else ''}"
    return _submit("predict", title, inputs, use, settings=settings.as_json())


def sweep_points(inputs: Inputs, use: Use) -> results.PointFolder:
    return results.PointFolder.of(inputs, asdict(use))


def start_sweep(inputs: Inputs, use: Use, grid: Grid) -> Run:
    title = f"Sweep: {', '.join(grid.models)}, {len(grid.ps)} values of p, {grid.repeats} seeds"
    return _submit("sweep", title, inputs, use, grid=asdict(grid))


def start_evaluation(inputs: Inputs, use: Use, settings: Settings, folds: int) -> Run:
    """AspectMeasures by the newer release if `use.backtest`, else over folds."""
    sets = [name for name in use.feature_sets or () if name in settings.scorer.feature_sets]
    facts = [" + ".join(sets), "other species" * bool(use.species and inputs.other_species)]
    facts += [
        f"{name} {value}"
        for name, value in asdict(settings.scorer).items()
        if value != getattr(type(settings.scorer), name)
    ]
    about = ", ".join(filter(None, [*facts, f"seed {settings.seed}" * bool(settings.seed)]))
    title = settings.scorer.title + (f" ({about})" if about else "")
    return _submit("evaluate", title, inputs, use, settings=settings.as_json(), folds=folds)


def evaluations(inputs: Inputs, *, backtest: bool) -> dict[str, Run]:
    """By title, oldest first: the finished evaluations that had the same releases as their judge."""
    judging = attrgetter("ontology", "older", "newer", "split_at", "taxon")
    return {
        run.title: run
        for run in reversed(runs.listed("evaluate"))
        if use_of(run).backtest == backtest
        and judging(inputs_of(run)) == judging(inputs)
        and run.status().state == "done"
    }


def start_judging(inputs: Inputs, use: Use, table: Path) -> Run:
    """Judge another tool's table of scores."""
    return _submit("evaluate", table.name, inputs, use, table, table=table.relative_to(home()).as_posix())


def _predict(run: Run, loaded: Loaded, dataset: Dataset, progress: Progress) -> None:
    settings, working, baseline = Settings(**run.request["settings"]), portion(progress, 0.03, 0.95), {}
    if use_of(run).backtest:
        tested = validate(dataset, loaded.pair[1], settings, taxon_rules=loaded.taxon_rules, progress=working)
        ranking, baseline = tested.ranking, dict(tested.baseline)
        pairs = ranking.pairs.assign(outcome=tested.outcomes)
    else:
        ranking = predict(dataset, settings, taxon_rules=loaded.taxon_rules, progress=working)
        pairs = ranking.pairs
    progress(0.95, "Preparing the queue")
    previous = (dataset if use_of(run).earlier else replace(use_of(run), earlier=True).dataset(loaded)).previous
    drivers = pairs.filter(like=DRIVER).drop(columns=f"{DRIVER}common", errors="ignore")
    by_features = drivers.filter(regex="domains|blast").sum(axis=1) > 0.5 * drivers.sum(axis=1)
    pairs = suggestions(pairs, dataset.annotations, previous, by_features.to_numpy() | settings.scorer.needs_features)
    results.save_prediction(run, dataset.annotations, pairs, ranking.held_back, baseline)


def _sweep(run: Run, loaded: Loaded, dataset: Dataset, progress: Progress) -> None:
    sweep(
        dataset,
        loaded.pair[1],
        Grid(**run.request["grid"]),
        taxon_rules=loaded.taxon_rules,
        store=sweep_points(loaded.inputs, use_of(run)),
        scheduler=os.environ.get(SCHEDULER),
        progress=progress,
    )


def _evaluate(run: Run, loaded: Loaded, dataset: Dataset, progress: Progress) -> None:
    request, backtest, report = run.request, use_of(run).backtest, ""
    truth = release_truth(dataset, LaterRelease.of(dataset, loaded.pair[1])) if backtest else fold_truth(dataset)
    if "table" in request:
        rows = read_scores(home() / request["table"], loaded.ontology)
        scores, placed = place_scores(*rows, dataset.annotations, loaded.links)
        report = str(placed)
    elif backtest:
        genes = np.flatnonzero(row_sizes(truth.labels))
        scores = score_release(dataset, Settings(**request["settings"]), genes, progress)
    else:
        options = {"folds": request["folds"], "scheduler": os.environ.get(SCHEDULER), "progress": progress}
        scores = crossval(dataset, Settings(**request["settings"]), **options)
    aspects = np.unique(loaded.ontology.aspect[column_sizes(truth.labels) > 0])
    results.save_evaluation(run, {str(aspect): truth.judge(scores, aspect) for aspect in aspects}, report)


def perform(run: Run, progress: Progress) -> None:
    loaded = Loaded(inputs_of(run))
    work = {"predict": _predict, "sweep": _sweep, "evaluate": _evaluate}[run.kind]
    work(run, loaded, use_of(run).dataset(loaded), progress)


def finished_predictions() -> dict[str, Run]:
    return {run.id: run for run in runs.listed("predict") if run.status().state == "done"}


def backtest_like(run: Run, among: Iterable[Run]) -> Run | None:
    """A back-test that measures this run's settings on the same releases: the run itself, if it is one."""

    def facts(one: Run) -> tuple:
        settings = one.request["settings"] | {"seed": 0, "aspects": ()}
        return settings, one.record["inputs"], one.request["use"] | {"backtest": True, "earlier": True}

    return next((other for other in (run, *among) if use_of(other).backtest and facts(other) == facts(run)), None)
