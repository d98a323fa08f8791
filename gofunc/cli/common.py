"""Options and output that the commands share."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gofunc.common.errors import InputError
from gofunc.common.files import replacing
from gofunc.models.registry import MODELS

if TYPE_CHECKING:
    import pandas as pd

    from gofunc.common.work import Progress
    from gofunc.workspace.inputs import Loaded

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
OUT = click.Path(dir_okay=False, writable=True, allow_dash=True, path_type=Path)
ASPECT = click.Choice(["BP", "MF", "CC"], case_sensitive=False)
MODEL = click.Choice(list(MODELS))
P = click.FloatRange(0, 1, max_open=True)


def together(*decorators: Callable) -> Callable:
    def apply(command: Callable) -> Callable:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


taxon_rules = click.option("--taxon-rules", multiple=True, type=FILE, help="GO's taxon constraints, or NCBI lineages.")
reading = together(
    click.option("--ontology", required=True, type=FILE, help="The ontology, as OBO."),
    click.option("--taxon", multiple=True, help="The taxon to keep from a file of several species."),
    click.option("--id-map", "--gpi", "id_maps", multiple=True, type=FILE, help="A GPI file or a table of gene ids."),
    click.option("--eco-mapping", type=FILE, help="ECO's mapping to GO codes, for GPAD's finer ids."),
    taxon_rules,
)
features = click.option("--features", multiple=True, type=FILE, help="A feature file, FASTA or ortholog table.")
split_at = click.option(
    "--split-at", type=click.DateTime(["%Y-%m-%d"]), help="With one release: split it at this date."
)
scheduler = click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler.")
out = click.option("--out", required=True, type=OUT, help="The file to write, or - for standard output.")
modelling = together(
    click.option("--seed", type=click.IntRange(0), default=0),
    click.option("--protocol", type=click.Choice(["strict", "paper"]), default="strict"),
    click.option("--aspect", "aspects", type=ASPECT, multiple=True, help="[default: all three]"),
    click.option("--previous", type=FILE, help="An earlier release to learn from."),
    features,
    click.option(
        "--feature-set",
        "feature_sets",
        type=click.Choice(["interpro", "blast", "structure", "properties"]),
        multiple=True,
        help="[default: every set in the files]",
    ),
    click.option("--other-species", multiple=True, type=FILE, help="Another species' annotations."),
    click.option("--set", "options", multiple=True, metavar="NAME=VALUE", help="A setting of the model, such as k=5."),
    click.option("--max-share", type=float, default=0.02, help="Under strict: offer terms up to this share of genes."),
    click.option("--upgrade", is_flag=True, help="Under strict: offer the pairs that exist only as IEA."),
    reading,
)
one_model = together(
    click.option("--model", type=MODEL, default="ranker"),
    click.option("-p", type=P, help="The share hidden in training.  [default: 0.2; 0.3 for ranker]"),
    modelling,
)


def say(text: object) -> None:
    click.echo(text, err=True)


def load(given: dict[str, Any]) -> "Loaded":
    """Take the file options out of `given`, read the files, and report on each."""
    from gofunc.data.releases import SPLIT_CAVEAT
    from gofunc.workspace.inputs import Inputs, Loaded

    chosen = {name: given.pop(name) for name in Inputs.__dataclass_fields__ if name in given}
    if chosen.get("split_at"):
        if chosen.get("newer"):
            raise InputError("Give either a newer release or --split-at, not both.")
        chosen["split_at"] = chosen["split_at"].date()
        say(SPLIT_CAVEAT)
    loaded = Loaded(Inputs(**chosen))
    for text in (*loaded.reports(), *(file.hint for file in loaded.features if file.hint)):
        say(text)
    for file in loaded.joined:
        if len(file.unjoined):
            examples = ", ".join(file.unjoined[:3])
            say(f"{file.file.report.file}: {len(file.unjoined):,} proteins are not in the release, such as {examples}")
    return loaded


def named_values(pairs: Iterable[str]) -> dict[str, str]:
    if wrong := [pair for pair in pairs if "=" not in pair]:
        raise InputError(f"--set needs NAME=VALUE, not '{wrong[0]}'.")
    return {name.strip().replace("-", "_"): value.strip() for name, _, value in (p.partition("=") for p in pairs)}


def check_out(path: Path, *inputs: Path) -> None:
    """Fail before the work rather than after it, and never write over an input."""
    if not path.absolute().parent.is_dir():
        raise InputError(f"The folder of {path} does not exist. Create it, or choose another --out.")
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise InputError(f"{path} is one of the inputs. Choose another --out.")


def write(path: Path, content: bytes, what: str) -> None:
    if str(path) == "-":
        click.echo(content, nl=False)
        return
    with replacing(path) as scratch:
        scratch.write_bytes(content)
    say(f"Wrote {what} to {path}")


def write_table(path: Path, table: "pd.DataFrame", what: str) -> None:
    """As TSV, or as a workbook if the name ends in .xlsx."""
    from gofunc.formats.sheets import tsv, xlsx

    write(path, (xlsx if path.suffix.lower() == ".xlsx" else tsv)(table), f"{len(table):,} {what}")


@contextmanager
def progress_bar() -> Iterator["Progress"]:
    """A bar on a terminal, and otherwise a line every few seconds. Both go to standard error."""
    if sys.stderr.isatty():
        from rich import progress as bars
        from rich.console import Console

        columns = bars.BarColumn(), bars.TaskProgressColumn(), bars.TextColumn("{task.description}", markup=False)
        with bars.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task("", total=1)
            yield lambda share, step: bar.update(task, completed=share, description=step)
        return
    last = time.monotonic()

    def line(share: float, step: str) -> None:
        nonlocal last
        if time.monotonic() - last > 5:
            last = time.monotonic()
            say(f"{share:4.0%} {step}")

    yield line
