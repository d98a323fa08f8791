"""The commands that test models. Each describes a job, and writes its result."""

import json
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gofunc.cli import options
from gofunc.cli.options import FileOptions, ModelOptions, if_given
from gofunc.cli.output import say, write_table
from gofunc.common.errors import InputError
from gofunc.models.registry import DEFAULT_MODEL

if TYPE_CHECKING:
    from gofunc.data.annotations import Level
    from gofunc.workspace.jobs import Evaluation

_counting = options.together(
    click.option("--top", type=click.IntRange(1, 1_000_000), help="Rows to judge in each aspect.  [default: 250]"),
    click.option(
        "--confirmed-by",
        "level",
        type=click.Choice(["any", "curated", "experiment"]),
        default="any",
        help="The evidence that counts as confirmation.",
    ),
    options.split_at,
)


@click.command()
@options.two_releases
@_counting
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@options.scores
@options.one_model
def validate(
    files: FileOptions, model: ModelOptions, top: int | None, level: "Level", as_json: bool, scores: Path | None
) -> None:
    """Predict from the older release, and count what the newer confirms."""
    from gofunc.cli.working import done, inputs_of
    from gofunc.workspace.jobs import BacktestJob

    inputs = inputs_of(files)
    job = BacktestJob(
        inputs=inputs, selection=model.selection(), settings=model.settings(scores), scores=scores, **if_given(top=top)
    )
    with done(job, files) as backtest:
        if scores:
            say(backtest.ranking.origin.report)
        counts = backtest.counts(level)
        if as_json:
            click.echo(json.dumps(counts))
            return
        click.echo("\t".join(["aspect", *counts["total"]]))
        for aspect, row in counts.items():
            click.echo("\t".join([aspect, *map(str, row.values())]))


@click.command()
@options.two_releases
@click.option("--model", "models", type=options.MODEL, multiple=True, help=f"[default: {DEFAULT_MODEL}]")
@click.option("-p", "ps", type=options.P, multiple=True, help="[default: 0 to 0.3 by 0.05]")
@click.option("--repeats", type=click.IntRange(1), help="Seeds for each setting.  [default: 10]")
@_counting
@options.scheduler
@options.out
@options.modelling
def sweep(
    files: FileOptions,
    model: ModelOptions,
    models: tuple[str, ...],
    ps: tuple[float, ...],
    repeats: int | None,
    top: int | None,
    level: "Level",
    scheduler: str | None,
    out: Path,
) -> None:
    """Back-test each model at each p, over several seeds. Run again, an interrupted sweep resumes."""
    from gofunc.cli.working import done, inputs_of
    from gofunc.evaluation.backtest import MAX_TOP, TOP
    from gofunc.evaluation.sweep import Grid
    from gofunc.evaluation.sweep_tables import paper_table
    from gofunc.models.registry import share_options
    from gofunc.workspace.jobs import SweepJob

    top = top or TOP
    grid = Grid(**if_given(models=models, ps=ps, repeats=repeats), shared=model.shared())
    grid = replace(grid, options=share_options(grid.models, model.options()))
    job = SweepJob(inputs=inputs_of(files), selection=model.selection(), grid=grid, top=max(top, MAX_TOP))
    with done(job, files, out, scheduler) as swept:
        for name, summary in swept.summary(top, level).groupby("model"):
            say(f"\n{name}\n{paper_table(summary, 'p').to_string()}")
        write_table(out, swept.table(top, level), "rows")


def _headlines(evaluation: "Evaluation") -> str:
    import pandas as pd

    table = pd.DataFrame({aspect: measures.headline() for aspect, measures in evaluation.measures.items()}).T
    return table.to_csv(sep="\t", float_format="%.4f", index_label="aspect", lineterminator="\n").rstrip()


@click.command()
@options.release
@click.option("--folds", type=click.IntRange(2), help="[default: 10]")
@options.scheduler
@options.out
@options.one_model
def crossval(files: FileOptions, model: ModelOptions, folds: int | None, scheduler: str | None, out: Path) -> None:
    """Write out-of-fold scores for every gene with a curated annotation.

    Every pair is scored from features alone, so --protocol paper, --previous, --upgrade and --max-share are refused.
    """
    from gofunc.cli.working import done, inputs_of, note_unused_taxon_rules
    from gofunc.workspace.jobs import CrossValidationJob

    if model.earlier_release:
        raise InputError("Cross-validation cannot learn from an earlier release (--earlier-release).")
    selection = replace(model.selection(), earlier_release=files.previous is not None)
    inputs = inputs_of(files)
    job = CrossValidationJob(inputs=inputs, selection=selection, settings=model.settings(), **if_given(folds=folds))
    note_unused_taxon_rules(files)
    with done(job, files, out, scheduler) as evaluation:
        say(_headlines(evaluation))
        write_table(out, evaluation.scores.table(), "scores")


@click.command()
@click.argument("table", metavar="SCORES", type=options.FILE)
@options.two_releases
@options.no_save
@options.reading
def judge(files: FileOptions, table: Path) -> None:
    """Print CAFA's measures for a table of gene, term and score: against OLD, or against what NEW adds to it."""
    from gofunc.cli.working import done, inputs_of, note_unused_taxon_rules
    from gofunc.workspace.jobs import ScoreTableJob

    inputs = inputs_of(files)
    job = ScoreTableJob(inputs=inputs, table=table, by_newer_release=inputs.can_backtest)
    note_unused_taxon_rules(files)
    with done(job, files) as evaluation:
        say(evaluation.report)
        click.echo(_headlines(evaluation))
