"""Loading files from the Data page into the project that they belong to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from gofunc.common.errors import InputError
from gofunc.workspace import loaded, projects
from gofunc.workspace.inputs import Inputs, RoleFile
from gofunc.workspace.project import Project
from gofunc.workspace.sequence_roles import with_sequences_sorted

NOT_YET_NAMED = "new project"


@dataclass(frozen=True, kw_only=True)
class NewFiles:
    """Stored files to load, with the choices that go with them."""

    files: Sequence[RoleFile]
    taxon: tuple[str, ...] = ()
    """The taxa to keep from a release of several species."""
    afresh: bool = False
    """Whether they replace the project's other files. GO's tables stay, and so do its ontologies if none is given."""

    @property
    def has_release(self) -> bool:
        return any(file.role == "older" for file in self.files)

    def added_to(self, inputs: Inputs) -> Inputs:
        if self.afresh:
            has_ontology = any(file.role == "ontologies" for file in self.files)
            inputs = Inputs(ontologies=() if has_ontology else inputs.ontologies, go_tables=inputs.go_tables)
        if self.taxon or self.has_release:
            inputs = replace(inputs, taxon=self.taxon)
        inputs = with_sequences_sorted(inputs.adding(self.files))
        return replace(inputs, go_tables=loaded.last_of_each_table(inputs.go_tables))


def load_into(project: Project, new: NewFiles) -> Project:
    """Load files into one project. Another organism's release is refused."""
    project.change_inputs(new.added_to)
    project = Project.at(project.folder)
    if project.name.startswith(NOT_YET_NAMED) and project.record.organism:
        return projects.rename(project, projects.free_name(project.record.organism))
    return project


def load_by_organism(opened: Project | None, new: NewFiles) -> Project:
    """Load files into the open project, unless they bring a release that belongs to another. Returns where they went.

    They never replace the files of a project that is not open.
    """
    held = opened.inputs() if opened else Inputs()
    alone = replace(new, afresh=True).added_to(held)
    if opened and not new.has_release:
        return load_into(opened, new)
    if not alone.ready:
        return load_into(opened or projects.new(projects.free_name(NOT_YET_NAMED)), new)
    if opened and _belongs_to(opened, new.added_to(held)):
        return load_into(opened, new)
    own = projects.of_release(alone)
    if own.record.is_example:  # a copy of the example's release that the user loads is the user's own
        own = projects.of_organism(own.record.taxa)
    if opened and own.id == opened.id:
        return load_into(opened, new)
    if own.inputs().older:
        raise InputError(
            f"This release belongs to the project '{own.name}', which has files of its own, so nothing was changed. "
            "Open that project and load it there, or make a new project for it."
        )
    return load_into(own, NewFiles(files=list(alone.files()), taxon=new.taxon))


def _belongs_to(project: Project, inputs: Inputs) -> bool:
    if project.record.is_example:
        return False
    taxa = loaded.load(loaded.older_release_only(inputs)).taxa
    is_waiting_for_a_release = not project.inputs().older and not project.has_history
    return project.record.can_hold(taxa) if is_waiting_for_a_release else project.record.is_of(taxa)
