"""The steps that commands share: finding the project and its files, reporting on them, and doing a job."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from gofunc.cli.options import FileOptions
from gofunc.cli.output import check_out, progress_bar, say
from gofunc.common.errors import InputError
from gofunc.data.releases import SPLIT_CAVEAT
from gofunc.ranking.cautions import USE_ANNOTATE
from gofunc.workspace import example_files, migration, projects
from gofunc.workspace.inputs import Inputs
from gofunc.workspace.loaded import LoadedInputs, load
from gofunc.workspace.project import Project
from gofunc.workspace.sequence_roles import with_sequences_sorted

if TYPE_CHECKING:
    from gofunc.workspace.jobs.base import Job, Result

EXAMPLES_SHOWN = 3


def open_workspace() -> None:
    if migration.is_needed():
        say("Sorting the workspace into projects. This happens once.")
        migration.migrate()


def inputs_of(files: FileOptions) -> Inputs:
    """The files that a command names. A named project supplies the release and the ontology that it does not."""
    open_workspace()
    given = _given_or_of_project(files)
    inputs = with_sequences_sorted(given)
    for path in set(inputs.other_sequences) - set(given.other_sequences):
        say(f"Note: {path.name} holds another species' proteins, so it is taken as --other-sequences.")
    for path in set(inputs.other_species) - set(given.other_species):
        say(f"Note: {path.name} is not FASTA, so it is taken as --other-species.")
    return inputs


def _given_or_of_project(files: FileOptions) -> Inputs:
    given = files.inputs()
    if given.ready:
        return given
    if not files.project:
        lacking = "an ontology with --ontology" if given.latest else "a release of annotations"
        other_way = "" if given.latest else f" {USE_ANNOTATE}"
        raise InputError(f"Give {lacking}, or name a project that has one with --project.{other_way}")
    if files.project.casefold() == projects.EXAMPLE and not projects.example().inputs().ready:
        projects.with_example_files()
    if files.project.casefold() == example_files.PROTEOME_PROJECT_NAME and not projects.find(files.project):
        projects.with_example_files(proteome=True)
    own = projects.named(files.project).inputs()
    if given.older or given.proteome:
        inputs = replace(given, ontologies=own.ontologies)
    else:
        inputs = own.adding(given.files())
        inputs = replace(
            inputs,
            ontologies=given.ontologies or own.ontologies,
            taxon=given.taxon or own.taxon,
            split_at=given.split_at or own.split_at,
        )
    if not inputs.ready:
        raise InputError(f"The project '{files.project}' lacks a release or an ontology. Give them to this command.")
    return inputs


def _new_project(name: str, inputs: Inputs) -> Project:
    taxa = load(inputs).taxa if inputs.ready else ()
    if meant := projects.mistyped_as(name, taxa):
        raise InputError(
            f"There is no project '{name}'. Did you mean '{meant.name}'? "
            "If you do want another, make it first with 'gofunc projects new NAME'."
        )
    if others := projects.all_of_organism(taxa):
        say(
            f"Note: '{name}' is a new project, though '{others[0].name}' is of the same organism. "
            "'gofunc projects merge NAME --into OTHER' makes two into one."
        )
    return projects.new(name)


def project_of(files: FileOptions, inputs: Inputs) -> Project:
    """The named project, or else that of the release. It may be new, and is then not on the disk yet."""
    if not files.project:
        return projects.of_release(inputs)
    project = projects.find(files.project)
    if project is None:
        is_example = files.project.casefold() == projects.EXAMPLE
        project = projects.example() if is_example else _new_project(files.project, inputs)
    project.check_organism(inputs)
    return project


def in_words(project: Project) -> str:
    return f"the project '{project.name}'" if project.exists else f"the new project '{project.name}'"


def report_on(source: LoadedInputs) -> None:
    """Read the files, and say what became of their rows."""
    if source.inputs.split_at:
        say(SPLIT_CAVEAT)
    for report in source.reports():
        say(report)
    for file in source.features:
        if file.hint:
            say(file.hint)
    for note in source.searches.notes:
        say(note)
    for joined in source.joined:
        if len(joined.unjoined):
            name = joined.file.report.file
            examples = ", ".join(joined.unjoined[:EXAMPLES_SHOWN])
            say(f"{name}: {len(joined.unjoined):,} proteins are not in the release, such as {examples}")


def note_unused_taxon_rules(files: FileOptions) -> None:
    if files.taxon_rules:
        say("Note: this command offers no annotations, so --taxon-rules has no effect.")


@contextmanager
def done(
    job: "Job[Result]", files: FileOptions, out: Path | None = None, scheduler: str | None = None
) -> Iterator["Result"]:
    """A job's result, for the block to write. The run is then kept in its project."""
    from gofunc.workspace import running  # it imports the models, which the commands with no job need not wait for

    if out:
        check_out(out, job.paths())
    report_on(job.loaded)
    project = project_of(files, job.inputs)
    for caution in job.cautions():
        say(f"Note: {caution}")
    if note := job.loaded.embedder(job.selection).work_in_words():
        say(note)
    if job.selection.earlier_release and job.loaded.before_source(backtest=job.is_backtest) is None:
        say("Note: there is no earlier release to learn from, so --earlier-release has no effect.")
    start = time.monotonic()
    with progress_bar() as progress:
        result = job.run(scheduler=scheduler, progress=progress)
    seconds = time.monotonic() - start
    yield result
    if files.no_save:
        return
    place = in_words(project)
    try:
        running.keep(project, job, result, seconds)
    except OSError as error:
        say(f"The run could not be kept in {place} ({error}).")
    else:
        say(f"Kept the run in {place}.")
