"""The files of a project or a job, by role."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from gofunc.common.arguments import as_tuple, expect
from gofunc.common.errors import InputError
from gofunc.workspace.model_names import model_name

SINGLE_ROLES = ("older", "newer", "previous", "later", "eco_mapping", "proteome")
SEVERAL_ROLES = (
    "ontologies",
    "features",
    "other_species",
    "other_sequences",
    "tool_annotations",
    "id_maps",
    "taxon_rules",
    "go_tables",
)
OnePath: TypeAlias = str | Path
SomePaths: TypeAlias = OnePath | Iterable[OnePath]


class RoleFile(NamedTuple):
    role: str
    """The name of a field of `Inputs`."""
    path: Path


def _as_path(path: OnePath, role: str) -> Path:
    expect(path, (str, PathLike), role, "the path of a file")
    return Path(path)


def _as_date(day: date | str) -> date:
    if isinstance(day, datetime):
        return day.date()
    try:
        return date.fromisoformat(str(day))
    except ValueError:
        raise InputError(f"split_at must be a date such as 2015-01-31, not '{day}'.") from None


@dataclass(frozen=True, kw_only=True)
class Inputs:
    """The paths of the files that a job may read.

    Parameters
    ----------
    ontologies
        One or more OBO files. A back-test uses the one nearest in date to the older release, and all else the newest.
    older
        The release, or the older of two.
    newer
        The newer release.
    previous
        A release from before `older`, to learn from.
    later
        A release from after the others. Decisions are checked against it, and no job reads it.
    eco_mapping
        ECO's mapping to GO's evidence codes, for GPAD files.
    proteome
        The FASTA file of proteins that have no release yet, in place of one.
    features
        Feature files, FASTA files and ortholog tables.
    other_species
        Other species' annotations. For a proteome, these are the references.
    other_sequences
        Those species' FASTA files, in any order.
    tool_annotations
        Another tool's annotations of the proteome.
    id_maps
        GPI files and tables of gene ids.
    taxon_rules
        GO's taxon constraints and NCBI's lineages, in place of the copy that comes with gofunc.
    go_tables
        GO's tables for checking decisions, such as gorefs.yaml. Of two of one kind, the later counts.
    taxon
        The taxon or taxa to keep from a release of several species. For a proteome it is the organism, by number or
        by name, and perhaps also a group that holds it.
    split_at
        With one release, the date at which a back-test splits it. Text must be YYYY-MM-DD.
    """

    ontologies: tuple[Path, ...] = ()
    older: Path | None = None
    newer: Path | None = None
    previous: Path | None = None
    later: Path | None = None
    eco_mapping: Path | None = None
    proteome: Path | None = None
    features: tuple[Path, ...] = ()
    other_species: tuple[Path, ...] = ()
    other_sequences: tuple[Path, ...] = ()
    tool_annotations: tuple[Path, ...] = ()
    id_maps: tuple[Path, ...] = ()
    taxon_rules: tuple[Path, ...] = ()
    go_tables: tuple[Path, ...] = ()
    taxon: tuple[str, ...] = ()
    split_at: date | None = None

    if TYPE_CHECKING:  # callers may give text and lists, which `__post_init__` makes into the fields' own types

        def __init__(
            self,
            *,
            ontologies: SomePaths = (),
            older: OnePath | None = None,
            newer: OnePath | None = None,
            previous: OnePath | None = None,
            later: OnePath | None = None,
            eco_mapping: OnePath | None = None,
            proteome: OnePath | None = None,
            features: SomePaths = (),
            other_species: SomePaths = (),
            other_sequences: SomePaths = (),
            tool_annotations: SomePaths = (),
            id_maps: SomePaths = (),
            taxon_rules: SomePaths = (),
            go_tables: SomePaths = (),
            taxon: str | int | Iterable[str | int] = (),
            split_at: date | str | None = None,
        ) -> None: ...

    def __post_init__(self) -> None:
        if self.newer and self.split_at:
            raise InputError("Give either a newer release or a date to split at (--split-at), not both.")
        if self.proteome and (self.older or self.newer or self.previous or self.later):
            raise InputError(
                "A project starts from a release of annotations or from a new proteome, not both. "
                "Give the proteome a project of its own."
            )
        for role in SINGLE_ROLES:
            path = getattr(self, role)
            object.__setattr__(self, role, _as_path(path, role) if path else None)
        for role in SEVERAL_ROLES:
            paths = [_as_path(path, role) for path in as_tuple(getattr(self, role))]
            object.__setattr__(self, role, tuple(dict.fromkeys(paths)))
        object.__setattr__(self, "taxon", tuple(map(str, as_tuple(self.taxon))))
        object.__setattr__(self, "split_at", _as_date(self.split_at) if self.split_at else None)

    @property
    def ready(self) -> bool:
        """Whether there is an ontology, and a release or a proteome."""
        return bool(self.ontologies and (self.older or self.proteome))

    @property
    def can_annotate(self) -> bool:
        """Whether there is an ontology, a proteome and a reference."""
        return bool(self.ontologies and self.proteome and self.other_species)

    @property
    def can_backtest(self) -> bool:
        """Whether there is also a newer release, or a date to split at."""
        return bool(self.ontologies and self.older and (self.newer or self.split_at))

    @property
    def latest(self) -> Path | None:
        """The newer release, or the only one, or the proteome."""
        return self.newer or self.older or self.proteome

    def files(self) -> Iterator[RoleFile]:
        """Every file, with its role."""
        for role in ("ontologies", *SINGLE_ROLES, *SEVERAL_ROLES[1:]):
            given = getattr(self, role)
            for path in given if role in SEVERAL_ROLES else filter(None, [given]):
                yield RoleFile(role, path)

    def paths(self) -> list[Path]:
        """Every file's path."""
        return [file.path for file in self.files()]

    def with_files(self, files: Iterable[tuple[str, Path]]) -> "Inputs":
        """The same settings with just these files, each under its role. A later file takes a single role's place."""
        roles: dict[str, Any] = dict.fromkeys(SINGLE_ROLES) | dict.fromkeys(SEVERAL_ROLES, ())
        for role, path in files:
            roles[role] = (*roles[role], path) if role in SEVERAL_ROLES else path
        if not roles["older"]:
            roles["older"] = roles.pop("newer")
        has_one_release = roles["older"] and not roles.get("newer")
        return Inputs(**roles, taxon=self.taxon, split_at=self.split_at if has_one_release else None)

    def adding(self, files: Iterable[tuple[str, Path]]) -> "Inputs":
        """With more files, each under its role."""
        return self.with_files([*self.files(), *files])

    def without(self, file: RoleFile) -> "Inputs":
        """With one file less."""
        return self.with_files(other for other in self.files() if other != file)

    def moved(self, move: Callable[[Path], Path]) -> "Inputs":
        """With each file at the path that `move` gives for it."""
        return self.with_files((role, move(path)) for role, path in self.files())

    def for_jobs(self) -> "Inputs":
        """Without the files that only check decisions."""
        return replace(self, later=None, go_tables=())

    def on_ontology(self, path: Path) -> "Inputs":
        """With just one ontology."""
        return replace(self, ontologies=(path,))


@dataclass(frozen=True, kw_only=True)
class Selection:
    """Which of the inputs a model may see, beside the release.

    Parameters
    ----------
    feature_sets
        The names of the feature sets. None takes every set in the files.
    earlier_release
        Whether to learn from the release before, if there is one. With None the job decides: every model learns from
        `Inputs.previous`, and only the ranker from the older of two releases.
    other_species
        Whether to use the other species, if there are any.
    embedding_model
        For the set "embedding": the name of an ESM-2 model on Hugging Face, or a folder that holds one. With None, the
        embeddings in HDF5 files are used, or else those of the smallest ESM-2 model.
    """

    feature_sets: tuple[str, ...] | None = None
    earlier_release: bool | None = None
    other_species: bool = True
    embedding_model: str | None = None

    def __post_init__(self) -> None:
        if self.embedding_model is not None:
            if "embedding" not in as_tuple(self.feature_sets or ()):
                raise InputError("An embedding model is named, but not the set. Add --feature-set embedding.")
            object.__setattr__(self, "embedding_model", model_name(self.embedding_model))
        if self.feature_sets is not None:
            object.__setattr__(self, "feature_sets", as_tuple(self.feature_sets))


EVERYTHING = Selection()
RELEASE_ALONE = Selection(feature_sets=(), earlier_release=False, other_species=False)
