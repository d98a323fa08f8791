"""The command that ranks what a release lacks."""

from dataclasses import replace
from pathlib import Path

import click

from gofunc.cli import options
from gofunc.cli.options import FileOptions, ModelOptions
from gofunc.cli.output import check_out, say, write_table
from gofunc.common.errors import InputError

NOTHING_IN_FOCUS = (
    "No suggestion passes these filters. The genes may have the terms already, or the terms may be too common to be "
    "offered (--max-share)."
)


@click.command()
@options.release
@click.option("--top", type=click.IntRange(1), default=10_000, help="Rows to write for each aspect, after the filters.")
@click.option("--doubtful", is_flag=True, help="Write the pairs that the files argue against, in place of the others.")
@click.option("--gene", "genes", metavar="NAME", multiple=True, help="Only this gene, by id, symbol or synonym.")
@click.option("--under", metavar="GO:ID", multiple=True, help="Only this term and those under it, by id or name.")
@click.option("--paper", "papers", metavar="PMID:N", multiple=True, help="Only the genes annotated from this paper.")
@click.option(
    "--track-record",
    is_flag=True,
    help="Back-test first, and add the share confirmed at each row's rank. It needs two releases, or --split-at.",
)
@options.split_at
@options.scores
@click.option("--decisions", "sheet", type=options.FILE, help="A triage sheet: learn from these, and leave them out.")
@options.out
@options.one_model
def predict(
    files: FileOptions,
    model: ModelOptions,
    top: int,
    doubtful: bool,
    genes: tuple[str, ...],
    under: tuple[str, ...],
    papers: tuple[str, ...],
    track_record: bool,
    scores: Path | None,
    sheet: Path | None,
    out: Path,
) -> None:
    """Rank the annotations that a release lacks, best first, each with the relation and evidence to give it."""
    from gofunc.cli.trust import track_record_for
    from gofunc.cli.working import done, inputs_of
    from gofunc.curation.decided_sheet import read_decisions
    from gofunc.curation.focus import Focus
    from gofunc.ranking.prediction import DEPTH, NOTHING_FOUND
    from gofunc.workspace.jobs import DiscoverJob

    settings = model.settings(scores)
    if doubtful and not settings.strict:
        raise InputError("--doubtful needs the strict protocol. The paper's keeps doubtful pairs among the others.")
    focus = Focus(genes=genes, under=under, papers=papers)
    inputs = inputs_of(files)
    if files.previous and inputs.newer:  # it takes the place of the project's older release
        inputs = replace(inputs, older=inputs.newer, newer=None)
    job = DiscoverJob(
        inputs=inputs, selection=model.selection(), settings=settings, scores=scores, depth=max(top, DEPTH), focus=focus
    )
    job.check_focus()
    check_out(out, [*job.paths(), *filter(None, [sheet])])
    if sheet:
        decided = read_decisions(sheet, job.dataset.annotations, job.dataset.links)
        say(decided.report)
        job = replace(job, focus=Focus())  # learning goes by ranks, which no filter may change
    record = track_record_for(job, files) if track_record else None
    # Review opens a project's latest run, and would take a filtered one for the whole queue.
    with done(job, replace(files, no_save=files.no_save or bool(focus)), out) as ranking:
        if scores:
            say(ranking.origin.report)
        for kind, count in ranking.held_back.items():
            if count:
                say(f"Held back {count:,}: {kind}")
        listed = ranking
        if sheet:
            scope = focus.scope(ranking.annotations, job.dataset.links, settings.aspects)
            listed = ranking.reranked(decided.decisions).within(scope)
        table = listed.table(top, doubtful=doubtful)
        set_aside = len(listed.pairs) - len(listed)
        if doubtful and table.empty:
            say("No pair is doubtful.")
        elif table.empty:
            say(NOTHING_IN_FOCUS if focus else NOTHING_FOUND)
        if set_aside and not doubtful:
            say(f"Set aside {set_aside:,} as doubtful: --doubtful lists them.")
        if record:
            table = record.beside(ranking, table)
        write_table(out, table, "doubtful predictions" if doubtful else "predictions")
    if focus and not files.no_save:
        say("A filtered run is not kept in the project.")
