"""A project: one organism's files, runs and decisions, in a folder of its own."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from filelock import FileLock

from gofunc.common.errors import DamagedError, InputError
from gofunc.curation.store import Store
from gofunc.workspace import example_files, loaded, runs
from gofunc.workspace.home import folder, home
from gofunc.workspace.inputs import Inputs
from gofunc.workspace.organisms import organism_name
from gofunc.workspace.records import read_with_spare, write_with_spare
from gofunc.workspace.runs import Run
from gofunc.workspace.stored_files import keep_copy, known_checksum


@dataclass(frozen=True, kw_only=True)
class ProjectRecord:
    name: str
    taxa: tuple[str, ...] = ()
    """The organism's, as its releases give them. There are none until a release names one."""
    is_example: bool = False
    is_proteome: bool = False
    """Whether it starts from sequences. It is then not its organism's project, as each assembly has its own ids."""

    @property
    def organism(self) -> str:
        """Its name, or an empty string."""
        return organism_name(self.taxa[0]) if self.taxa else ""

    def is_of(self, taxa: Sequence[str]) -> bool:
        """Whether any of these taxa is the project's organism."""
        return not set(map(organism_name, taxa)).isdisjoint(map(organism_name, self.taxa))

    def can_hold(self, taxa: Sequence[str]) -> bool:
        """Whether nothing says that a release with these taxa is of another organism."""
        return not taxa or not self.taxa or self.is_of(taxa)


@dataclass(frozen=True)
class _InputsRecord:
    inputs: Inputs
    follows_commands: bool = False
    """Whether commands alone chose these files, so that a command with a later release may replace them."""


@dataclass(frozen=True)
class Project:
    """A new project reaches the disk only when something is put in it, so that a failed command leaves none."""

    folder: Path
    record: ProjectRecord

    @classmethod
    def at(cls, path: Path) -> "Project":
        record = read_with_spare(path / "project.json", ProjectRecord)
        return cls(path, record) if record else cls(path, ProjectRecord(name=path.name))._recovered()

    def _recovered(self) -> "Project":
        """With its lost record made again from its release or its decisions. Its folder gives it a name."""
        inputs = self.inputs()
        taxa: tuple[str, ...] = ()
        with suppress(InputError):
            taxa = loaded.load(inputs).taxa if inputs.ready else ()
        with suppress(InputError):
            decided = self.decisions.history()["taxon"] if self.decisions.path.exists() else []
            taxa = taxa or tuple(taxon for taxon, _ in Counter(filter(None, decided)).most_common(1))
        if not taxa:
            return self
        is_example = self.id.startswith(example_files.PROJECT_NAME) and example_files.is_on_example(inputs)
        record = replace(self.record, taxa=taxa, is_example=is_example, is_proteome=bool(inputs.proteome))
        with suppress(OSError):  # a read-only workspace can still be looked at
            write_with_spare(self.folder / "project.json", record)
        return Project(self.folder, record)

    @property
    def id(self) -> str:
        """It stays the same if the project is renamed."""
        return self.folder.name

    @property
    def name(self) -> str:
        return self.record.name

    @property
    def exists(self) -> bool:
        return any(self.folder.glob("[!.]*"))

    @contextmanager
    def _locked(self) -> Iterator[None]:
        with FileLock(folder("projects", self.id) / ".lock"):
            yield

    def update(self, edit: Callable[[ProjectRecord], ProjectRecord] = lambda record: record) -> "Project":
        """Write the project's record, as `edit` changes it."""
        with self._locked():
            return self._update(edit)

    def _update(self, edit: Callable[[ProjectRecord], ProjectRecord]) -> "Project":
        stored = read_with_spare(self.folder / "project.json", ProjectRecord)
        record = edit(stored or self.record)
        if record != stored:
            write_with_spare(self.folder / "project.json", record)
        return Project(self.folder, record)

    # Decisions

    @property
    def decisions(self) -> Store:
        path = self.folder / "decisions.sqlite"
        remedy = (
            "Restore a backup, on the Export page or with 'gofunc review restore'. "
            f"To go on without its decisions, move {path.relative_to(home()).as_posix()} out of the workspace."
        )
        return Store(path, f"The decision store of the project '{self.name}'", remedy)

    @property
    def has_history(self) -> bool:
        """Whether it has ever had a decision, as far as can be told."""
        try:
            return self.decisions.revision() > 0 or any(self.folder.glob("damaged-*"))
        except DamagedError:
            return True

    def set_decisions_aside(self) -> None:
        """Keep a damaged store under another name, and begin an empty one."""
        path = self.decisions.path
        aside = f"damaged-{datetime.now():%Y%m%d-%H%M%S-%f}-"
        for file in (path.with_name(f"{path.name}-journal"), path):
            if file.exists():
                file.rename(file.with_name(aside + file.name))

    # Runs

    @property
    def runs_folder(self) -> Path:
        return self.folder / "runs"

    def runs(self, *kinds: str) -> list[Run]:
        """Newest first. A run whose record is damaged may be of any kind, so it is always listed."""
        found = runs.newest_first(self.runs_folder.glob("[!.]*"))
        return [run for run in found if not kinds or run.kind in kinds or run.record is None]

    # Files

    def _inputs_record(self) -> _InputsRecord | None:
        return read_with_spare(self.folder / "inputs.json", _InputsRecord)

    def inputs(self) -> Inputs:
        record = self._inputs_record()
        return record.inputs if record else Inputs()

    @property
    def lost_its_inputs(self) -> bool:
        """Whether both copies of its list of files are damaged."""
        return (self.folder / "inputs.json").exists() and self._inputs_record() is None

    def has_proteome_of(self, inputs: Inputs) -> bool:
        """Whether it starts from the same FASTA file as some inputs, under any name."""
        own = self.inputs().proteome
        return bool(own and inputs.proteome and known_checksum(own) == known_checksum(inputs.proteome))

    def check_organism(self, inputs: Inputs) -> tuple[str, ...]:
        """The taxa of some inputs. Another organism's are refused."""
        own = self.inputs()
        if (inputs.proteome and own.older) or (inputs.older and own.proteome):
            held = "a release of annotations" if own.older else "a new proteome"
            raise InputError(f"The project '{self.name}' starts from {held}. Use another project for these files.")
        if not inputs.ready:
            return ()
        source = loaded.load(inputs)
        if self.has_proteome_of(inputs):  # the user names its organism, and may put that right
            return source.taxa
        if not self.record.can_hold(source.taxa):
            raise InputError(
                f"{source.latest.name} is of {organism_name(source.taxa[0])}, but the project '{self.name}' is of "
                f"{self.record.organism}. Use a project of its own."
            )
        later = source.latest_known
        if later.taxon and not source.latest.taxon and not self.record.can_hold([later.taxon]):
            raise InputError(f"{later.name} is of {organism_name(later.taxon)}, unlike the project '{self.name}'.")
        return source.taxa

    def _take_organism(self, inputs: Inputs) -> None:
        taxa = self._update(lambda record: record).check_organism(inputs)
        if inputs.proteome:
            self._update(lambda record: replace(record, taxa=taxa or record.taxa, is_proteome=True))
        else:
            is_proteome = self.record.is_proteome and not inputs.older
            self._update(
                lambda record: replace(
                    record, taxa=tuple(dict.fromkeys((*record.taxa, *taxa))), is_proteome=is_proteome
                )
            )

    def set_inputs(self, inputs: Inputs, *, follows_commands: bool = False) -> None:
        """Use stored files that are known to fit together."""
        write_with_spare(self.folder / "inputs.json", _InputsRecord(inputs, follows_commands))

    def change_inputs(self, edit: Callable[[Inputs], Inputs]) -> Inputs:
        """Switch to other stored files if they all read and fit together. If not, the project stays as it was."""
        with self._locked():
            inputs = edit(self.inputs())
            loaded.check(inputs)
            self._take_organism(inputs)
            self.set_inputs(inputs)
        return inputs

    def take_from_command(self, given: Inputs) -> None:
        """Keep what Review and Export will need of a command's files.

        Files that were chosen on the Data page stay. They gain only what decisions are checked against: a newer
        ontology, a later release and GO's tables. The example has its own files, whichever of them a command gave.
        """
        with self._locked():
            self._take_organism(given)
            record = self._inputs_record() or _InputsRecord(Inputs())
            own = record.inputs
            is_example = self.record.is_example
            if is_example and (not own.ready or record.follows_commands):
                record = _InputsRecord(example_files.completed(own, proteome=bool(given.proteome)))
                own = record.inputs
                self.set_inputs(own)
            tables = loaded.last_of_each_table([*own.go_tables, *map(keep_copy, given.go_tables)])
            if not own.ready or (record.follows_commands and _is_later(given, own)):
                kept = given.moved(keep_copy)
                ontologies = [*own.ontologies, *_not_among(kept.ontologies, own.ontologies)]
                later = None if own.later is None or _may_know_more(given, own) else own.later
                kept = replace(kept, ontologies=tuple(ontologies), later=later, go_tables=tables)
                self.set_inputs(kept, follows_commands=True)
                return
            updated = replace(own, go_tables=tables)
            newest = loaded.newest_ontology([*given.ontologies, *own.ontologies])
            if newest not in own.ontologies and not is_example:
                updated = updated.adding([("ontologies", keep_copy(newest))])
            if given.older and given.latest and _may_know_more(given, own):
                updated = replace(updated, later=keep_copy(given.latest))
            if updated != own:
                self.set_inputs(updated, follows_commands=record.follows_commands)


def _not_among(paths: Sequence[Path], others: Sequence[Path]) -> list[Path]:
    held = set(map(known_checksum, others))
    return [path for path in paths if known_checksum(path) not in held]


def _is_later(given: Inputs, own: Inputs) -> bool:
    """Whether a command's release comes after a project's own. Of two with no dates, the one given last does.

    So does a proteome, whose references may have changed.
    """
    if given.proteome:
        return True
    if given.latest is None or own.latest is None or known_checksum(given.latest) == known_checksum(own.latest):
        return False
    try:
        own_date = loaded.load(own).latest.date
    except InputError:  # its stored copy is damaged
        return True
    given_date = loaded.load(given).latest.date
    return given_date is None or own_date is None or given_date > own_date


def _may_know_more(given: Inputs, own: Inputs) -> bool:
    """Whether a command's release is new to a project, and no older than what its decisions are checked against."""
    if given.latest is None or not _not_among([given.latest], own.paths()):
        return False
    try:
        return not loaded.is_older(loaded.load(given).latest, loaded.load(own).latest_known)
    except InputError:  # a stored copy is damaged
        return True
