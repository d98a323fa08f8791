"""The commands that run models."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gofunc.cli import common
from gofunc.cli.common import FILE, progress_bar, say
from gofunc.common.errors import InputError

if TYPE_CHECKING:
    from gofunc.data.dataset import Dataset
    from gofunc.evaluation.measures import GroundTruth
    from gofunc.evaluation.scores import Scores
    from gofunc.ranking.protocols import Settings
    from gofunc.workspace.inputs import Loaded

_older = click.argument("older", metavar="OLD", type=FILE)
_newer = click.argument("newer", metavar="[NEW]", type=FILE, required=False)
_release = click.argument("older", metavar="ANNOTATIONS", type=FILE)
_counting = common.together(
    click.option("--top", type=click.IntRange(1, 1_000_000), default=250, help="Rows to judge in each aspect."),
    click.option(
        "--confirmed-by",
        "level",
        type=click.Choice(["any", "curated", "experiment"]),
        default="any",
        help="The evidence that counts as confirmation.",
    ),
    common.split_at,
)


def _prepare(given: dict[str, Any], *, backtest: bool, out: Path | None = None) -> tuple["Loaded", "Dataset"]:
    """Read the files. What is left in `given` is then the fields of Settings."""
    loaded = common.load(given)
    if out:
        common.check_out(out, *(path for _, path in loaded.inputs.files()))
    given["options"] = common.named_values(given["options"])
    given["aspects"] = tuple(aspect.upper() for aspect in given["aspects"]) or ("BP", "MF", "CC")
    return loaded, loaded.dataset(backtest=backtest, feature_sets=given.pop("feature_sets") or None)


def _settings(given: dict[str, Any]) -> "Settings":
    from gofunc.ranking.protocols import Settings

    return Settings(**given)


@click.command()
@_release
@common.one_model
@click.option("--top", type=click.IntRange(1), default=10_000, help="Rows to write for each aspect.")
@common.out
def predict(top: int, out: Path, **given: Any) -> None:
    """Rank the annotations that a release lacks, best first."""
    from gofunc.ranking import prediction

    loaded, dataset = _prepare(given, backtest=False, out=out)
    with progress_bar() as progress:
        depth, rules = max(top, prediction.DEPTH), loaded.taxon_rules
        ranking = prediction.predict(dataset, _settings(given), taxon_rules=rules, depth=depth, progress=progress)
    for kind, count in ranking.held_back.items():
        if count:
            say(f"Held back {count:,}: {kind}")
    if not len(ranking):
        say(prediction.NOTHING_FOUND)
    common.write_table(out, ranking.table(top), "predictions")


@click.command()
@_older
@_newer
@common.one_model
@_counting
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def validate(top: int, level: Any, as_json: bool, **given: Any) -> None:
    """Predict from the older release, and count what the newer confirms."""
    from gofunc.evaluation import backtest

    loaded, dataset = _prepare(given, backtest=True)
    with progress_bar() as progress:
        options: dict[str, Any] = {"top": top, "taxon_rules": loaded.taxon_rules, "progress": progress}
        counts = backtest.validate(dataset, loaded.pair[1], _settings(given), **options).counts(level)
    if as_json:
        click.echo(json.dumps(counts))
        return
    click.echo("aspect\tjudged\tconfirmed\tby_experiment\tfrequency_confirmed")
    for aspect, row in counts.items():
        click.echo("\t".join(map(str, [aspect, *row.values()])))


@click.command()
@_older
@_newer
@click.option("--model", "models", type=common.MODEL, multiple=True, default=["ranker"])
@click.option("-p", "ps", type=common.P, multiple=True, help="[default: 0 to 0.3 by 0.05]")
@common.modelling
@_counting
@click.option("--repeats", type=click.IntRange(1), default=10, help="Seeds for each setting.")
@common.scheduler
@common.out
def sweep(
    models: tuple[str, ...], ps: tuple[float, ...], repeats: int, top: int, level: Any, out: Path, **given: Any
) -> None:
    """Back-test each model at each p, over several seeds. Run again, an interrupted sweep resumes."""
    from gofunc.evaluation import sweep as sweeps
    from gofunc.models.registry import share_options
    from gofunc.workspace.results import PointFolder

    scheduler, sets, depth = given.pop("scheduler"), sorted(given["feature_sets"]), max(top, sweeps.MAX_TOP)
    loaded, dataset = _prepare(given, backtest=True, out=out)
    options = share_options(models, given.pop("options"))
    grid = sweeps.Grid(models, ps or sweeps.PAPER_PS, repeats, given, options)
    with progress_bar() as progress:
        store = PointFolder.of(loaded.inputs, [sets, depth])
        where: dict[str, Any] = {"store": store, "scheduler": scheduler, "progress": progress}
        done = sweeps.sweep(dataset, loaded.pair[1], grid, top=depth, taxon_rules=loaded.taxon_rules, **where)
    summary = done.summary(top, level)
    for model, part in summary.groupby("model"):
        say(f"\n{model}\n{sweeps.paper_table(part, 'p').to_string()}")
    common.write_table(out, done.table(top, level), "rows")


def _measures(truth: "GroundTruth", scores: "Scores", aspects: tuple[str, ...]) -> str:
    import pandas as pd

    table = pd.DataFrame({aspect: truth.judge(scores, aspect).headline() for aspect in aspects}).T
    return table.to_csv(sep="\t", float_format="%.4f", index_label="aspect", lineterminator="\n").rstrip()


@click.command()
@_release
@common.one_model
@click.option("--folds", type=click.IntRange(2), default=10)
@common.scheduler
@common.out
def crossval(folds: int, scheduler: str | None, out: Path, **given: Any) -> None:
    """Write out-of-fold scores for every gene with a curated annotation."""
    from gofunc.evaluation import crossval as folding

    _, dataset = _prepare(given, backtest=False, out=out)
    settings = _settings(given)
    with progress_bar() as progress:
        scores = folding.crossval(dataset, settings, folds=folds, scheduler=scheduler, progress=progress)
    say(_measures(folding.fold_truth(dataset), scores, settings.aspects))
    common.write_table(out, scores.table(), "scores")


@click.command()
@click.argument("table", metavar="SCORES", type=FILE)
@_older
@_newer
@common.reading
def judge(table: Path, **given: Any) -> None:
    """Print CAFA's measures for a table of gene, term and score: against OLD, or against what NEW adds to it."""
    from gofunc.data.reading.scores import read_scores
    from gofunc.evaluation.backtest import LaterRelease
    from gofunc.evaluation.crossval import fold_truth, place_scores, release_truth

    loaded = common.load(given)
    dataset = loaded.dataset(backtest=loaded.inputs.can_backtest)
    truth = (
        release_truth(dataset, LaterRelease.of(dataset, loaded.pair[1])) if loaded.inputs.newer else fold_truth(dataset)
    )
    if not truth.labels.nnz:
        raise InputError("There are no curated annotations to judge against. Give a release that has some.")
    scores, report = place_scores(*read_scores(table, loaded.ontology), dataset.annotations, loaded.links)
    say(report)
    click.echo(_measures(truth, scores, ("BP", "MF", "CC")))
