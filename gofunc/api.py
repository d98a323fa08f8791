"""The four jobs as functions over data that is already in memory."""

import inspect
import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import fields
from functools import wraps
from os import PathLike
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from gofunc.common.arguments import expect
from gofunc.common.errors import InputError
from gofunc.common.work import Progress, silent
from gofunc.curation.focus import Focus
from gofunc.curation.suggestions import Suggestions
from gofunc.data.annotations import Annotations
from gofunc.data.dataset import A_RELEASE, Dataset, bare_release
from gofunc.data.links import Links
from gofunc.data.releases import align
from gofunc.data.scored import with_scores
from gofunc.evaluation.backtest import MAX_TOP, TOP, Backtest, LaterRelease, backtest
from gofunc.evaluation.crossval import FOLDS, cross_validate
from gofunc.evaluation.scores import Scores
from gofunc.evaluation.sweep import Grid, Sweep, run_sweep
from gofunc.formats.taxa import TaxonRules, shipped_rules
from gofunc.ranking.cautions import cautions_before
from gofunc.ranking.origin import MAY_HAVE_SEEN_THE_ANSWERS, for_score_table
from gofunc.ranking.prediction import DEPTH, rank
from gofunc.ranking.settings import Settings
from gofunc.workspace.points import PointCache

_log = logging.getLogger("gofunc")
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def _settings_or_keywords(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Refuse a call that gives `settings` and also one of its fields, even with that field's default value."""
    signature = inspect.signature(function)

    @wraps(function)
    def checked(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        settings = signature.bind(*arguments, **keywords).arguments.get("settings")
        expect(settings, Settings, "settings", "a gofunc.Settings", optional=True)
        repeated = [field.name for field in fields(Settings) if field.name in keywords]
        if settings is not None and repeated:
            raise InputError(f"Give either Settings or its fields as keywords ({', '.join(repeated)}), not both.")
        return function(*arguments, **keywords)

    return checked


def _dataset(data: Annotations | Dataset, name: str) -> Dataset:
    expect(data, (Annotations, Dataset), name, f"{A_RELEASE}, or a Dataset")
    return Dataset.of(data)


def _with_table(dataset: Dataset, settings: Settings, scores: str | Path | None) -> tuple[Dataset, Settings]:
    if scores is None:
        return dataset, settings
    expect(scores, (str, PathLike), "scores", "the path of a table")
    settings = for_score_table(settings)
    scored = with_scores(dataset, Path(scores))
    if scored.scores_report.findings:
        _log.warning("%s", scored.scores_report)
    return scored, settings


def _newer_release(new: Annotations | Dataset, links: Links | None) -> Annotations:
    expect(links, Links, "links", "what gofunc.load_links returns", optional=True)
    return bare_release(new, "new")


def _rules(given: TaxonRules | None) -> TaxonRules:
    expect(given, TaxonRules, "taxon_rules", "what gofunc.load_taxon_rules returns", optional=True)
    return given or shipped_rules()


def _log_cautions(dataset: Dataset, runs: Iterable[Settings], *, backtest: bool) -> None:
    for caution in cautions_before(dataset, runs, backtest=backtest):
        _log.warning("%s", caution)


@_settings_or_keywords
def predict(
    data: Annotations | Dataset,
    settings: Settings | None = None,
    *,
    model: str = Settings.model,
    p: float | None = Settings.p,
    seed: int = Settings.seed,
    protocol: str = Settings.protocol,
    aspects: Sequence[str] = Settings.aspects,
    options: Mapping[str, Any] | None = None,
    max_share: float = Settings.max_share,
    upgrade: bool = Settings.upgrade,
    scores: str | Path | None = None,
    genes: Sequence[str] = (),
    under: Sequence[str] = (),
    papers: Sequence[str | int] = (),
    taxon_rules: TaxonRules | None = None,
    depth: int = DEPTH,
    progress: Progress = silent,
) -> Suggestions:
    """Rank the annotations that a release lacks.

    Parameters
    ----------
    data
        A release, or a `Dataset` that adds features, an earlier release or other species to one.
    settings
        The next eight parameters as one object, in their place.
    model
        The model's name, such as "ranker", "knn" or "svd".
    p
        The share of the annotations to hide in training. None gives the model's own default.
    seed
        The same data and seed give the same ranking.
    protocol
        "strict" offers specific terms that a gene lacks under any evidence. "paper" hides IEA rows and offers any term.
    aspects
        Some of "BP", "MF" and "CC".
    options
        The model's own settings, such as ``{"k": 5}`` for "knn".
    max_share
        Under "strict", only terms that at most this share of the aspect's genes carry are offered.
    upgrade
        Under "strict", offer the pairs that exist only as IEA in place of new ones.
    scores
        The path of another tool's table of gene, term and score, to rank in the place of a model. Equal scores keep
        the file's order. The result's `origin.report` counts the rows that were left out.
    genes
        Rank only these genes, given by id, symbol or synonym. No filter changes a score.
    under
        Rank only these terms and their descendants, given by id or whole name.
    papers
        Rank only the genes that were annotated from these papers, given by PMID.
    taxon_rules
        From `load_taxon_rules`, to block the terms that the organism cannot have. The default is gofunc's copy of
        GO's constraints, and an empty `TaxonRules()` blocks none.
    depth
        The ranking is complete down to this many pairs of each aspect, counted after the filters. Below, it keeps each
        gene's and term's best.
    progress
        Told the share done and the current step. It cancels the work by raising.

    Returns
    -------
    Suggestions
        A `Ranking` of the novel pairs, best first, whose `table` proposes each one's relation and evidence.

    Examples
    --------
    >>> from gofunc import example
    >>> old, _ = example.releases()
    >>> predict(old, model="svd", aspects=["CC"]).table(top=2).columns.tolist()[:8]
    ['gene', 'symbol', 'term', 'name', 'aspect', 'score', 'flag', 'doubt']
    >>> table = predict(old, model="svd", genes=["tp53"], under=["nucleus"]).table()
    >>> set(table["symbol"]), set(table["evidence"])
    ({'tp53'}, {'RCA'})
    """
    settings = settings or Settings(
        model=model,
        p=p,
        seed=seed,
        protocol=protocol,
        aspects=aspects,
        options=options or {},
        max_share=max_share,
        upgrade=upgrade,
    )
    dataset, settings = _with_table(_dataset(data, "data"), settings, scores)
    focus = Focus(genes=genes, under=under, papers=papers)
    scope = focus.scope(dataset.annotations, dataset.links, settings.aspects)
    _log_cautions(dataset, [settings], backtest=False)
    rules = _rules(taxon_rules)
    ranking = rank(dataset, settings, taxon_rules=rules, depth=depth, scope=scope, progress=progress)
    return Suggestions.of(ranking, dataset)


@_settings_or_keywords
def validate(
    old: Annotations | Dataset,
    new: Annotations | Dataset,
    settings: Settings | None = None,
    *,
    model: str = Settings.model,
    p: float | None = Settings.p,
    seed: int = Settings.seed,
    protocol: str = Settings.protocol,
    aspects: Sequence[str] = Settings.aspects,
    options: Mapping[str, Any] | None = None,
    max_share: float = Settings.max_share,
    upgrade: bool = Settings.upgrade,
    scores: str | Path | None = None,
    top: int = TOP,
    links: Links | None = None,
    taxon_rules: TaxonRules | None = None,
    progress: Progress = silent,
) -> Backtest:
    """Predict from the older release, and mark what the newer one confirms. The model never sees the newer.

    Parameters
    ----------
    old
        The older release, or a `Dataset` of it.
    new
        The newer release, read with the same ontology.
    settings, model, p, seed, protocol, aspects, options, max_share, upgrade
        The model and the protocol, as for `predict`.
    scores
        Another tool's table, as for `predict`. One made after the older release may have seen the answers.
    top
        How many predictions to count in each aspect.
    links
        From `load_links`, if the two releases use different gene ids.
    taxon_rules
        From `load_taxon_rules`, to block the terms that the organism cannot have. The default is gofunc's copy of
        GO's constraints, and an empty `TaxonRules()` blocks none.
    progress
        Told the share done and the current step. It cancels the work by raising.

    Returns
    -------
    Backtest
        The ranking, and the `counts` of what was confirmed.

    Examples
    --------
    >>> from gofunc import example
    >>> old, new = example.releases()
    >>> validate(old, new, model="svd", aspects=["MF"]).counts()["MF"]["judged"]
    250
    """
    settings = settings or Settings(
        model=model,
        p=p,
        seed=seed,
        protocol=protocol,
        aspects=aspects,
        options=options or {},
        max_share=max_share,
        upgrade=upgrade,
    )
    dataset, settings = _with_table(_dataset(old, "old"), settings, scores)
    later = LaterRelease.of(dataset, _newer_release(new, links), links)
    _log_cautions(dataset, [settings], backtest=True)
    if scores is not None:
        _log.warning("%s", MAY_HAVE_SEEN_THE_ANSWERS)
    return backtest(dataset, later, settings, taxon_rules=_rules(taxon_rules), top=top, progress=progress)


def sweep(
    old: Annotations | Dataset,
    new: Annotations | Dataset,
    grid: Grid | None = None,
    *,
    top: int = MAX_TOP,
    links: Links | None = None,
    taxon_rules: TaxonRules | None = None,
    reuse: bool = True,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Sweep:
    """Back-test several models, values of p and seeds.

    Parameters
    ----------
    old
        The older release, or a `Dataset` of it.
    new
        The newer release, read with the same ontology.
    grid
        What to sweep. By default it is the ranker at seven values of p, with ten seeds.
    top
        The result can count down to this many predictions in each aspect.
    links
        From `load_links`, if the two releases use different gene ids.
    taxon_rules
        From `load_taxon_rules`, to block the terms that the organism cannot have. The default is gofunc's copy of
        GO's constraints, and an empty `TaxonRules()` blocks none.
    reuse
        Whether to keep points in the workspace, and take those that the dashboard, a command or an earlier call
        finished for the same data. An interrupted sweep then resumes.
    scheduler
        The address of a Dask scheduler to run on.
    progress
        Told the share done and the current step. It cancels the work by raising.

    Returns
    -------
    Sweep
        Every point, as a `table` or a `summary` over the seeds.

    Examples
    --------
    >>> from gofunc import example
    >>> old, new = example.releases()
    >>> grid = Grid(models=["knn"], ps=[0.1, 0.2], repeats=1, shared={"aspects": ["CC"]})
    >>> sweep(old, new, grid).table()["p"].tolist()
    [0.1, 0.2]
    """
    dataset = _dataset(old, "old")
    new = _newer_release(new, links)
    expect(grid, Grid, "grid", "a gofunc.Grid", optional=True)
    grid = grid or Grid()
    rules = _rules(taxon_rules)
    if links is not None:
        _, new = align(dataset.annotations, new, links, keep="old")
    later = LaterRelease.of(dataset, new)
    _log_cautions(dataset, grid.first_runs(), backtest=True)
    store = PointCache.of(dataset, new, rules, top) if reuse else None
    return run_sweep(
        dataset, later, grid, taxon_rules=rules, top=top, store=store, scheduler=scheduler, progress=progress
    )


@_settings_or_keywords
def crossval(
    data: Annotations | Dataset,
    settings: Settings | None = None,
    *,
    model: str = Settings.model,
    p: float | None = Settings.p,
    seed: int = Settings.seed,
    protocol: str = Settings.protocol,
    aspects: Sequence[str] = Settings.aspects,
    options: Mapping[str, Any] | None = None,
    max_share: float = Settings.max_share,
    upgrade: bool = Settings.upgrade,
    folds: int = FOLDS,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Scores:
    """Score every gene with a curated annotation out of fold. A test gene shows only its feature files.

    Parameters
    ----------
    data
        A `Dataset` with features, and with no earlier release. A bare release gives every gene the same scores.
    settings, model, p, seed, aspects, options
        The model, as for `predict`. The seed also deals the folds.
    protocol, max_share, upgrade
        These choose which pairs a ranking offers. Every pair is scored here, so any but the default is refused.
    folds
        How many parts the genes are dealt into.
    scheduler
        The address of a Dask scheduler to run on.
    progress
        Told the share done and the current step. It cancels the work by raising.

    Returns
    -------
    Scores
        From 0 to 1, ancestors included. `fold_truth` judges them.

    Examples
    --------
    >>> from gofunc import example
    >>> crossval(example.dataset(), model="layered", aspects=["CC"], folds=2).table().columns.tolist()
    ['gene', 'term', 'aspect', 'score']
    """
    settings = settings or Settings(
        model=model,
        p=p,
        seed=seed,
        protocol=protocol,
        aspects=aspects,
        options=options or {},
        max_share=max_share,
        upgrade=upgrade,
    )
    dataset = _dataset(data, "data")
    _log_cautions(dataset, [settings], backtest=False)
    return cross_validate(dataset, settings, folds=folds, scheduler=scheduler, progress=progress)
