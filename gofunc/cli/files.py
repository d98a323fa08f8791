"""The commands that get files and describe them."""

import filecmp
import shutil
from collections.abc import Iterable
from pathlib import Path

import click

from gofunc.cli import options
from gofunc.cli.options import FileOptions
from gofunc.cli.output import check_out, check_outside_workspace, progress_bar, say, write_table
from gofunc.common.errors import InputError
from gofunc.common.files import replacing
from gofunc.workspace.organisms import ORGANISMS

TABLES = "tables"
_folder = click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), default=".", help="The folder to put the files in."
)


def _would_replace(path: Path, target: Path) -> bool:
    return target.is_file() and not filecmp.cmp(path, target, shallow=False)


def _copy_to(path: Path, target: Path) -> None:
    check_outside_workspace(target)
    if _would_replace(path, target):
        say(f"Note: replacing {target}, which had other content.")
    with replacing(target) as scratch:
        shutil.copyfile(path, scratch)
    click.echo(target)


def _copy(paths: Iterable[Path], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for path in paths:
        _copy_to(path, folder / path.name)


def _fetch_tables(project: str | None, out: Path) -> None:
    from gofunc.cli.working import open_workspace
    from gofunc.workspace import fetch as downloads
    from gofunc.workspace import placing, projects
    from gofunc.workspace.inputs import RoleFile
    from gofunc.workspace.stored_files import keep_copy

    if project:
        open_workspace()
    chosen = projects.named(project) if project else None
    with progress_bar() as progress:
        tables = downloads.fetch_tables(progress)
    _copy((path for _, path in tables.files), out)
    if chosen and tables.files:
        kept = [RoleFile(role, keep_copy(path)) for role, path in tables.files]
        placing.load_into(chosen, placing.NewFiles(files=kept))
        say(f"Loaded them into the project '{chosen.name}'.")
    if tables.failures:
        raise InputError("\n".join(tables.failures))


@click.command()
@click.argument("organism", type=click.Choice([*ORGANISMS, TABLES], case_sensitive=False))
@click.option("--release", "releases", multiple=True, metavar="DATE", help="YYYY-MM-DD or current.  [default: current]")
@click.option("--features", is_flag=True, help="Also get UniProt's domains and sequences, as they are today.")
@click.option("--project", metavar="NAME", help="Also load the files into this project, in place of those that it has.")
@_folder
def fetch(organism: str, releases: tuple[str, ...], features: bool, project: str | None, out: Path) -> None:
    """Download an organism's annotations, their ontologies and GO's tables, and print where they are.

    `gofunc fetch tables` gets only the tables that GO's rules need, and leaves a project's other files alone.
    """
    from gofunc.cli.working import in_words, open_workspace, project_of
    from gofunc.workspace import fetch as downloads
    from gofunc.workspace.inputs import Inputs, RoleFile
    from gofunc.workspace.placing import NewFiles
    from gofunc.workspace.stored_files import keep_copy

    check_outside_workspace(out)
    if organism == TABLES:
        if releases or features:
            raise InputError("GO's tables are always today's. --release and --features go with an organism.")
        _fetch_tables(project, out)
        return
    with progress_bar() as progress:
        files = downloads.fetch(downloads.plan(organism, releases, features=features), progress)
        tables = downloads.fetch_tables(progress)
    for failure in tables.failures:
        say(f"Note: {failure}")
    files += tables.files
    _copy((path for _, path in files), out)
    if project:
        open_workspace()
        chosen = project_of(FileOptions(project=project), Inputs().adding(files))
        place = in_words(chosen)
        kept = [RoleFile(role, keep_copy(path)) for role, path in files]
        chosen.change_inputs(NewFiles(files=kept, afresh=True).added_to)
        say(f"Loaded them into {place}.")


@click.command()
@_folder
def example(out: Path) -> None:
    """Copy the bundled example's files to a folder."""
    from gofunc.workspace.example_files import FOLDER, INPUTS, PROTEOME

    check_outside_workspace(out)
    _copy(dict.fromkeys([*INPUTS.paths(), *PROTEOME.paths()]), out)
    source, target = FOLDER / "CREDITS.md", out / "CREDITS.md"
    if _would_replace(source, target):
        say(f"{target} is left as it is, and the example's credits go beside it.")
        target = out / "CREDITS-gofunc-example.md"
    _copy_to(source, target)


@click.command()
@options.two_releases
@options.features
@options.split_at
@click.option("--out", type=options.OUT, help="Write each change between the releases here.")
@options.reading
def inspect(files: FileOptions, out: Path | None) -> None:
    """Report on the files, count their annotations, and compare two releases."""
    from gofunc.cli.working import inputs_of, note_unused_taxon_rules, project_of, report_on
    from gofunc.evaluation.changes import changes, swings, table_one
    from gofunc.workspace.loaded import load

    inputs = inputs_of(files)
    if out:
        check_out(out, inputs.paths())
    source = load(inputs)
    report_on(source)
    note_unused_taxon_rules(files)
    if files.project:
        project_of(files, inputs)  # it refuses another organism's release
    compares = inputs.can_backtest or out is not None
    old, new = source.pair if compares else (source.latest, None)
    click.echo(table_one(old, new).to_string(float_format="{:.1%}".format))
    with progress_bar() as progress:
        source.searches.run(progress)
    for name, found in source.dataset(backtest=compares).features.items():
        click.echo(f"{name}: {found.covered:,} proteins, {len(found.columns):,} features")
    if new is None:
        return
    changed = changes(old, new)
    click.echo(f"\n{len(old.ids.intersection(new.ids)):,} genes are in both releases")
    click.echo(changed.value_counts(["change", "aspect"]).unstack().to_string())
    for sentence in swings(changed):
        click.echo(sentence)
    if out:
        write_table(out, changed, "changes")
