"""The commands that list, make and merge projects."""

import click

from gofunc.cli.output import say
from gofunc.common.errors import DamagedError


def _list() -> None:
    import pandas as pd

    from gofunc.cli.working import open_workspace
    from gofunc.formats.sheets import tsv
    from gofunc.workspace import projects
    from gofunc.workspace.home import home

    open_workspace()
    say(f"The workspace is {home()}")
    rows = []
    for project in projects.listed():
        try:
            decisions = str(len(project.decisions.current(["gene"])))
        except DamagedError as error:
            say(error)
            decisions = "damaged"
        latest = project.inputs().latest
        rows.append(
            (project.name, project.record.organism, latest.name if latest else "", len(project.runs()), decisions)
        )
    if not rows:
        say("It has no projects yet. Load files on the Data page, or run a command on a release.")
        return
    click.echo(tsv(pd.DataFrame(rows, columns=["project", "organism", "release", "runs", "decisions"])), nl=False)


@click.group("projects", invoke_without_command=True)
def manage() -> None:
    """List the workspace's projects, or make or merge one."""
    if click.get_current_context().invoked_subcommand is None:
        _list()


@manage.command()
@click.argument("name")
def new(name: str) -> None:
    """Make an empty project."""
    from gofunc.cli.working import open_workspace
    from gofunc.workspace import projects

    open_workspace()
    say(f"Made the project '{projects.new(name).update().name}'.")


@manage.command()
@click.argument("name")
@click.option("--into", required=True, metavar="NAME", help="The project that stays.")
def merge(name: str, into: str) -> None:
    """Move a project's decisions, their history and its runs into another of the same organism."""
    from gofunc.cli.working import open_workspace
    from gofunc.workspace import merging, projects

    open_workspace()
    say(merging.merge(projects.named(name), projects.named(into)))
