"""The `gofunc` command. Each command imports the core when it runs, so `--help` answers at once."""

import sys

import click
from click.core import ParameterSource

from gofunc import __version__
from gofunc.cli import annotate, files, jobs, predict, projects, review
from gofunc.cli.dashboard import ServerOptions, serve
from gofunc.cli.options import gathered
from gofunc.common.errors import InputError

COMMANDS = [
    predict.predict,
    annotate.annotate,
    jobs.validate,
    jobs.sweep,
    jobs.crossval,
    jobs.judge,
    review.review,
    files.fetch,
    files.inspect,
    files.example,
    projects.manage,
]


@click.group(
    commands=COMMANDS,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(__version__)
@click.option(
    "--port", type=click.IntRange(1, 65535), help="The dashboard's port.  [default: the first free from 8501]"
)
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@click.option("--project", metavar="NAME", help="The project that the dashboard opens.  [default: the last opened]")
@click.option("--host", default="127.0.0.1", help="The address to listen on. Beyond loopback, it needs a login.")
@click.option("--allowed-host", "names", multiple=True, help="A host name by which others reach the dashboard.")
@click.option("--no-login", is_flag=True, help="Serve others without a login: all who reach it can change everything.")
@click.option("--scheduler", metavar="ADDRESS", help="A Dask scheduler for the dashboard's sweeps and folds.")
@gathered("server", ServerOptions)
def gofunc(server: ServerOptions) -> None:
    """Rank novel Gene Ontology annotations. With no command, open the dashboard."""
    context = click.get_current_context()
    if context.invoked_subcommand is None:
        serve(server)
        return
    for option in context.command.params:
        if context.get_parameter_source(option.name or "") == ParameterSource.COMMANDLINE:
            raise InputError(
                f"Before a command, {option.opts[0]} would be for the dashboard. "
                f"Put the options of '{context.invoked_subcommand}' after it."
            )


def main() -> None:
    try:
        gofunc()
    except (InputError, OSError) as error:
        click.echo(f"Error: {error}", err=True)
        sys.exit(1)
