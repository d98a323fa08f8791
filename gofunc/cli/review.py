"""The commands over curators' decisions."""

from pathlib import Path

import click

from gofunc.cli import options
from gofunc.cli.export import export
from gofunc.cli.options import FILE, FileOptions
from gofunc.cli.output import check_out, say, write
from gofunc.common.errors import InputError
from gofunc.common.words import counted

TAXON_RULES_NOT_KEPT = (
    "Note: --taxon-rules checked only this sheet, and the project keeps its own rules. "
    "Give the file to 'review export' too, or load it on the Data page."
)


@click.group(commands=[export])
def review() -> None:
    """Import, export, back up and restore decisions."""


@review.command("import")
@click.argument("sheet", type=FILE)
@click.option("--annotations", "older", type=FILE, help="The release that the sheet's genes are from.")
@click.option("--curator", required=True, help="Who decided.")
@click.option("--overwrite", is_flag=True, help="Also replace the decisions that the sheet does not show.")
@options.reading
def import_(files: FileOptions, sheet: Path, curator: str, overwrite: bool) -> None:
    """Save the decisions of a sheet with the columns gene, term and decision."""
    from gofunc.cli.working import in_words, inputs_of, project_of, report_on
    from gofunc.workspace.loaded import load
    from gofunc.workspace.sheet_import import read_sheet
    from gofunc.workspace.stored_files import known_checksum

    inputs = inputs_of(files)
    source = load(inputs)
    report_on(source)
    project = project_of(files, inputs)
    place = in_words(project)
    rows = read_sheet(sheet, project, source, curator)
    project.take_from_command(inputs)
    imported = rows.save(overwrite=overwrite)
    kept_rules = set(map(known_checksum, project.inputs().taxon_rules))
    if not kept_rules.issuperset(map(known_checksum, files.taxon_rules)):
        say(TAXON_RULES_NOT_KEPT)
    say(f"{imported.report}\nSaved {counted(imported.changed, 'decision')} in {place}.")


@review.command()
@options.out
def backup(out: Path) -> None:
    """Write every project's decisions and their history to one file."""
    from gofunc.cli.working import open_workspace
    from gofunc.workspace.backups import Backup

    open_workspace()
    check_out(out, is_backup=True)
    made = Backup.of_workspace()
    made.check_can_replace(out)
    names = ", ".join(record.name for record in made.histories)
    write(out, made.content(), f"a backup of {made.size:,} entries ({names})")
    if made.damage:
        raise InputError(" ".join(["The backup is incomplete.", *map(str, made.damage)]))


@review.command()
@click.argument("file", type=FILE)
def restore(file: Path) -> None:
    """Add a backup's decisions to those here, each to its own project."""
    from gofunc.cli.working import open_workspace
    from gofunc.workspace import backups

    open_workspace()
    say(backups.restore(file).in_words())
