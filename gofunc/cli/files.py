"""The commands that get files and describe them."""

import shutil
from pathlib import Path
from typing import Any

import click

from gofunc.cli import common
from gofunc.cli.common import FILE
from gofunc.common.files import replacing
from gofunc.workspace.organisms import ORGANISMS

_folder = click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), default=".", help="The folder to put the files in."
)


def _copy(files: list[tuple[str, Path]], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for _, path in files:
        with replacing(folder / path.name) as scratch:
            shutil.copyfile(path, scratch)
        click.echo(folder / path.name)


@click.command()
@click.argument("organism", type=click.Choice(list(ORGANISMS), case_sensitive=False))
@click.option("--release", "releases", multiple=True, metavar="DATE", help="YYYY-MM-DD or current.  [default: current]")
@click.option("--features", is_flag=True, help="Also get UniProt's domains and sequences, as they are today.")
@_folder
def fetch(organism: str, releases: tuple[str, ...], features: bool, out: Path) -> None:
    """Download an organism's annotations and the ontology, and print where they are."""
    from gofunc.workspace import fetch as downloads

    with common.progress_bar() as progress:
        files = downloads.fetch(downloads.plan(organism, releases, features=features), progress)
    _copy(files, out)


@click.command()
@_folder
def example(out: Path) -> None:
    """Copy the bundled example's files to a folder."""
    from gofunc import example as bundled

    _copy([*bundled.FILES, ("", bundled.FOLDER / "CREDITS.md")], out)


@click.command()
@click.argument("older", metavar="OLD", type=FILE)
@click.argument("newer", metavar="[NEW]", type=FILE, required=False)
@common.reading
@common.features
@common.split_at
@click.option("--out", type=common.OUT, help="Write each change between the releases here.")
def inspect(out: Path | None, **given: Any) -> None:
    """Report on the files, count their annotations, and compare two releases."""
    from gofunc.evaluation.changes import changes, swings, table_one

    loaded = common.load(given)
    old, new = loaded.pair if loaded.inputs.can_backtest or out else (loaded.latest, None)
    click.echo(table_one(old, new).to_string(float_format="{:.1%}".format))
    for name, found in loaded.dataset(backtest=new is not None).features.items():
        click.echo(f"{name}: {found.covered:,} proteins, {len(found.columns):,} features")
    if new is not None:
        changed = changes(old, new)
        click.echo(f"\n{len(old.ids.intersection(new.ids)):,} genes are in both releases")
        click.echo("\n".join([changed.value_counts(["change", "aspect"]).unstack().to_string(), *swings(changed)]))
        if out:
            common.check_out(out, *(path for _, path in loaded.inputs.files()))
            common.write_table(out, changed, "changes")
