"""The `gofunc` command. Each command imports the core when it runs, so `--help` answers at once."""

import sys

import click

from gofunc import __version__
from gofunc.cli import files, jobs, review
from gofunc.cli.dashboard import serve
from gofunc.common.errors import InputError


@click.group(
    invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"], "show_default": True}
)
@click.version_option(__version__)
@click.option(
    "--port", type=click.IntRange(1, 65535), help="The dashboard's port.  [default: the first free from 8501]"
)
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@click.option("--host", default="127.0.0.1", help="The address to listen on. Beyond loopback, it needs a login.")
@click.option("--allowed-host", "names", multiple=True, help="A host name by which others reach the dashboard.")
@click.option("--no-login", is_flag=True, help="Serve others without a login: all who reach it can change everything.")
@click.option("--scheduler", metavar="ADDRESS", help="A Dask scheduler for the dashboard's sweeps and folds.")
@click.pass_context
def gofunc(context: click.Context, /, **options: object) -> None:
    """Rank novel Gene Ontology annotations. With no command, open the dashboard."""
    if context.invoked_subcommand is None:
        serve(**options)  # type: ignore[arg-type]


for command in (jobs.predict, jobs.validate, jobs.sweep, jobs.crossval, jobs.judge, review.review):
    gofunc.add_command(command)
for command in (files.fetch, files.inspect, files.example):
    gofunc.add_command(command)


def main() -> None:
    try:
        gofunc()
    except (InputError, OSError) as error:
        click.echo(f"Error: {error}", err=True)
        sys.exit(1)
