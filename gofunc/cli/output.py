"""What commands say and write."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gofunc.common.errors import InputError
from gofunc.common.files import replacing

if TYPE_CHECKING:
    import pandas as pd

    from gofunc.common.work import Progress

STANDARD_OUTPUT = Path("-")
SECONDS_BETWEEN_LINES = 5


def say(text: object) -> None:
    click.echo(text, err=True)


def check_outside_workspace(path: Path) -> None:
    from gofunc.workspace.home import home, is_in_workspace

    if is_in_workspace(path):
        raise InputError(
            f"{path} is in gofunc's workspace ({home()}), which holds your decisions and runs. "
            "Choose an --out outside it."
        )


def check_out(path: Path, inputs: Iterable[Path] = (), *, is_backup: bool = False) -> None:
    """Fail before the work rather than after it, and never write over an input, the workspace or a backup."""
    from gofunc.workspace.backups import holds_decisions

    if path == STANDARD_OUTPUT:
        return
    check_outside_workspace(path)
    if not path.absolute().parent.is_dir():
        raise InputError(f"The folder of {path} does not exist. Create it, or choose another --out.")
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise InputError(f"{path} is one of the inputs. Choose another --out.")
    if not is_backup and holds_decisions(path):
        raise InputError(f"{path} is a backup of decisions. Choose another --out.")


def write(path: Path, content: bytes, what: str) -> None:
    if path == STANDARD_OUTPUT:
        click.echo(content, nl=False)
        return
    with replacing(path) as scratch:
        scratch.write_bytes(content)
    say(f"Wrote {what} to {path}")


def write_table(path: Path, table: "pd.DataFrame", what: str) -> None:
    """As TSV, or as a workbook if the name ends in .xlsx."""
    from gofunc.formats.sheets import tsv, xlsx

    content = xlsx(table) if path.suffix.lower() == ".xlsx" else tsv(table)
    write(path, content, f"{len(table):,} {what}")


class _ProgressLines:
    def __init__(self) -> None:
        self._last = time.monotonic()

    def __call__(self, share: float, step: str) -> None:
        if time.monotonic() - self._last > SECONDS_BETWEEN_LINES:
            self._last = time.monotonic()
            say(f"{share:4.0%} {step}")


@contextmanager
def progress_bar() -> Iterator["Progress"]:
    """A bar on a terminal, and otherwise a line every few seconds. Both go to standard error."""
    if not sys.stderr.isatty():
        yield _ProgressLines()
        return
    from rich import progress as bars
    from rich.console import Console

    columns = bars.BarColumn(), bars.TaskProgressColumn(), bars.TextColumn("{task.description}", markup=False)
    with bars.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=1)
        yield lambda share, step: bar.update(task, completed=share, description=step)
