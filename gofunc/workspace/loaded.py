"""A job's inputs in memory, on the right ontology for the job."""

import threading
from collections.abc import Hashable, Sequence
from dataclasses import replace
from datetime import date
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import cachetools

from gofunc.common.caching import once_per_object
from gofunc.common.errors import InputError
from gofunc.common.report import Report
from gofunc.data.annotations import Annotations
from gofunc.data.dataset import Dataset
from gofunc.data.features import FeatureFile, Joined, join_all
from gofunc.data.links import Links
from gofunc.data.ontology import ASPECTS, Ontology
from gofunc.data.proteome import Proteome, SequenceFile
from gofunc.data.reading.proteome import read_proteome, read_sequence_file
from gofunc.data.releases import align, check_one_organism, check_other_species, split
from gofunc.formats.eco import read_eco_mapping
from gofunc.formats.go_tables import GoTables, read_go_table
from gofunc.formats.obo import release_date
from gofunc.formats.organisms import Placed, organism_named
from gofunc.formats.species import named_taxon
from gofunc.formats.taxa import TaxonRules
from gofunc.workspace import diamond, loading
from gofunc.workspace.embedding.embedder import Embedder
from gofunc.workspace.inputs import EVERYTHING, Inputs, Selection
from gofunc.workspace.searching import Searches
from gofunc.workspace.stored_files import checksum, is_stored

NEEDS_A_PAIR = "A back-test needs two releases, or one and a date to split it at (--split-at)."
INPUTS_HELD = 4
"""Two projects can then each hold their inputs on two ontologies."""
DATASETS_HELD = 3
"""One each for Predict, Sweep and Evaluate. A dataset is large."""


class LoadedInputs:
    """Inputs with at most one ontology. Each file is read when it is first needed. Get one from `load`."""

    def __init__(self, inputs: Inputs) -> None:
        self.inputs = inputs
        self._datasets: cachetools.LRUCache = cachetools.LRUCache(DATASETS_HELD)
        self._building = threading.Condition()

    @property
    def ontology_path(self) -> Path:
        if not self.inputs.ontologies:
            raise InputError("No ontology is loaded. Give go-basic.obo (--ontology on the command line).")
        return self.inputs.ontologies[0]

    @property
    @once_per_object
    def ontology(self) -> Ontology:
        ontology = loading.load_ontology(self.ontology_path)
        if not set(ontology.terms["aspect"].unique()) <= set(ASPECTS):
            raise InputError(f"{self.ontology_path.name}: this is not the Gene Ontology. Give go-basic.obo.")
        return ontology

    @property
    @once_per_object
    def links(self) -> Links:
        return loading.load_links(*map(_undamaged, self.inputs.id_maps))

    @property
    @once_per_object
    def taxon_rules(self) -> TaxonRules:
        return loading.load_taxon_rules(*map(_undamaged, self.inputs.taxon_rules)).placing(*self.organism)

    @property
    def organism(self) -> Placed:
        """What the user says a proteome is of. A release states its own taxon, so for one this is empty."""
        return organism_named(self.inputs.taxon) if self.inputs.proteome else Placed()

    @property
    @once_per_object
    def go_tables(self) -> GoTables:
        return sum(map(_go_table, self.inputs.go_tables), GoTables())

    @property
    @once_per_object
    def features(self) -> list[FeatureFile]:
        """As they were read, with no hits from a search of their sequences."""
        return [loading.load_features(path, search=False) for path in self.inputs.features]

    @property
    @once_per_object
    def searches(self) -> Searches:
        """What a run on a release has to search. A proteome's job plans its own."""
        if not self.inputs.older:
            return Searches()
        releases = [self.older, *(self.other_species if self.inputs.other_sequences else ())]
        return Searches.of(self.inputs.features, self.features, releases, self.other_sequences, self.links)

    def _read(self, path: Path, taxon: tuple[str, ...] = ()) -> Annotations:
        eco_mapping = self.inputs.eco_mapping and _undamaged(self.inputs.eco_mapping)
        return loading.load_annotations(path, self.ontology, taxon=taxon, links=self.links, eco_mapping=eco_mapping)

    @property
    @once_per_object
    def proteome(self) -> Proteome:
        """The proteins that have no release yet, with what other tools say of them."""
        if self.inputs.proteome is None:
            raise InputError("No proteome is loaded. Give its FASTA file.")
        proteome = read_proteome(_undamaged(self.inputs.proteome), self.ontology, *self.organism)
        return proteome.with_rows_of([self._read(path) for path in self.inputs.tool_annotations], self.links)

    @property
    @once_per_object
    def other_sequences(self) -> list[SequenceFile]:
        """The other species' FASTA files, which are not searched here."""
        return [read_sequence_file(_undamaged(path)) for path in self.inputs.other_sequences]

    @property
    @once_per_object
    def older(self) -> Annotations:
        """The release, or the older of two, as its file has it. A proteome is a release with few rows or none."""
        if self.inputs.proteome:
            return self.proteome.release
        if self.inputs.older is None:
            raise InputError("No annotations are loaded. Give a release.")
        return self._read(self.inputs.older, self.inputs.taxon)

    @property
    @once_per_object
    def latest(self) -> Annotations:
        """The newer release, or the only one."""
        return self._read(self.inputs.newer, self.inputs.taxon) if self.inputs.newer else self.older

    @property
    @once_per_object
    def latest_known(self) -> Annotations:
        """The release that decisions are checked against: the `later` one, unless `latest` has overtaken it."""
        if self.inputs.later is None:
            return self.latest
        try:
            later = self._read(self.inputs.later, self.inputs.taxon)
        except InputError:  # it may hold several species, where the other releases needed no taxon named
            later = self._read(self.inputs.later, self.taxa)
        check_one_organism(self.latest, later, self.links)
        return self.latest if is_older(later, self.latest) else later

    @property
    @once_per_object
    def previous(self) -> Annotations | None:
        """The release from before the older one."""
        return self._read(self.inputs.previous, self.inputs.taxon) if self.inputs.previous else None

    @property
    @once_per_object
    def other_species(self) -> list[Annotations]:
        return [self._read(path) for path in self.inputs.other_species]

    @property
    @once_per_object
    def taxa(self) -> tuple[str, ...]:
        """The organism's taxa: those of the releases, or else those that were named for them.

        Releases of two organisms are refused.
        """
        releases = (self.latest, self.older, self.previous)
        stating = [release for release in releases if release is not None and release.taxon]
        for later, earlier in pairwise(stating):
            check_one_organism(earlier, later, self.links)
        stated = [release.taxon for release in stating]
        return tuple(dict.fromkeys(stated or map(named_taxon, self.inputs.taxon)))

    @property
    @once_per_object
    def pair(self) -> tuple[Annotations, Annotations]:
        """The older and the newer release of a back-test, under the older's gene ids."""
        if self.inputs.split_at:
            return split(self.latest, self.inputs.split_at)
        if not self.inputs.newer:
            raise InputError(NEEDS_A_PAIR)
        return align(self.older, self.latest, self.links, keep="old")

    @property
    @once_per_object
    def joined(self) -> list[Joined]:
        if self.inputs.proteome:  # its files may as well be about the references
            return []
        return join_all(self.features, self.older, self.links)

    def source(self, *, backtest: bool) -> Annotations:
        """The release that is predicted from."""
        return self.pair[0] if backtest else self.latest

    def before_source(self, *, backtest: bool) -> Annotations | None:
        """The release before that one, if there is one."""
        return self.older if self.inputs.newer and not backtest else self.previous

    def embedder(self, selection: Selection) -> Embedder:
        """What there is to embed for a selection, which is nothing unless it names the set."""
        return Embedder.of(self.inputs.features, self.features, selection)

    def dataset(self, selection: Selection = EVERYTHING, *, backtest: bool) -> Dataset:
        """All that a model sees. Until a run has prepared them, sequences have blank embeddings and no hits."""
        return self._dataset(selection, backtest, (self.embedder(selection).state(), self.searches.found()))

    @cachetools.cachedmethod(lambda self: self._datasets, condition=lambda self: self._building)
    def _dataset(self, selection: Selection, backtest: bool, prepared: Hashable) -> Dataset:
        return Dataset.of(
            self.source(backtest=backtest),
            features=self.embedder(selection).added_to(self.searches.added_to(self.features)),
            feature_sets=selection.feature_sets,
            previous=None if selection.earlier_release is False else self.before_source(backtest=backtest),
            other_species=self.other_species if selection.other_species else (),
            links=self.links,
        )

    def reports(self) -> list[Report]:
        """Read the releases, features and id maps, and say what became of their rows."""
        releases = []
        if self.inputs.ready:
            in_order = [self.previous, self.older, self.latest, *self.other_species]
            releases = [release.report for release in dict.fromkeys(in_order) if release is not None]
        if self.inputs.ready and self.inputs.proteome:
            releases += self.proteome.tool_reports
        releases += [file.report for file in self.other_sequences]
        files = [joined.file for joined in self.joined] if self.inputs.older and self.inputs.ready else self.features
        return [*releases, *(file.report for file in files), *self.links.reports]

    def check(self) -> None:
        """Read everything, and raise what a run would."""
        if self.inputs.ontologies or self.inputs.older or self.inputs.other_species:
            _ = self.ontology
        _ = self.taxon_rules
        _ = self.go_tables
        _ = self.other_species
        self.reports()
        if self.inputs.eco_mapping:
            read_eco_mapping(self.inputs.eco_mapping)
        if not self.inputs.ready or self.inputs.proteome:
            return
        _ = self.joined
        _ = self.latest_known
        if self.inputs.can_backtest:
            _ = self.pair
        for other in self.other_species:
            check_other_species(self.latest, other)
        if self.previous is not None:
            align(self.previous, self.older, self.links)


def is_older(release: Annotations, other: Annotations) -> bool:
    """Whether both are dated, and the first is the older."""
    return release.date is not None and other.date is not None and release.date < other.date


def _undamaged(path: Path) -> Path:
    if is_stored(path):
        checksum(path)
    return path


class _Stamp(NamedTuple):
    """Changes whenever a file does."""

    path: Path
    size: int = 0
    changed: int = 0

    @classmethod
    def of(cls, path: Path) -> "_Stamp":
        if not path.exists():
            return cls(path)
        facts = path.stat()
        return cls(path.absolute(), facts.st_size, facts.st_mtime_ns)


@cachetools.cached(cachetools.LRUCache(64), key=_Stamp.of, lock=threading.Lock())
def ontology_date(path: Path) -> date | None:
    return release_date(_undamaged(path))


@cachetools.cached(cachetools.LRUCache(16), key=_Stamp.of, lock=threading.Lock())
def _go_table(path: Path) -> GoTables:
    return read_go_table(_undamaged(path))


def last_of_each_table(paths: Sequence[Path]) -> tuple[Path, ...]:
    """GO's tables, without those that a later one of the same kind replaces."""
    return tuple({_go_table(path).present[0]: path for path in paths}.values())


def newest_ontology(paths: Sequence[Path]) -> Path:
    """The latest by date. Among those with the same date, or with none, it is the last one given."""
    if len(paths) == 1:
        return paths[0]
    return max(reversed(paths), key=lambda path: ontology_date(path) or date.min)


def _nearest_ontology(paths: Sequence[Path], day: date | None) -> Path:
    """The one nearest in date to a release. For a release with no date, it is the oldest."""
    return min(paths, key=lambda path: abs((ontology_date(path) or date.min) - (day or date.min)))


def ontology_for(paths: Sequence[Path], release: Annotations, *, backtest: bool) -> Path:
    """The one that a job takes to predict from a release."""
    return _nearest_ontology(paths, release.date) if backtest else newest_ontology(paths)


def _what_was_read(inputs: Inputs) -> tuple[object, ...]:
    return inputs, diamond.is_installed(), *map(_Stamp.of, inputs.paths())


@cachetools.cached(cachetools.LRUCache(INPUTS_HELD), key=_what_was_read, condition=threading.Condition())
def _held(inputs: Inputs) -> LoadedInputs:
    return LoadedInputs(inputs)


def load(inputs: Inputs, *, backtest: bool = False) -> LoadedInputs:
    """Inputs on the newest ontology or, for a back-test, on that of the older release. The latest few are held."""
    if len(inputs.ontologies) <= 1:
        return _held(inputs)
    on_newest = _held(inputs.on_ontology(newest_ontology(inputs.ontologies)))
    if not backtest:
        return on_newest
    return _held(inputs.on_ontology(_nearest_ontology(inputs.ontologies, inputs.split_at or on_newest.older.date)))


def check(inputs: Inputs) -> None:
    """Read every file, and raise what any run on them would."""
    for path in inputs.ontologies:
        _ = LoadedInputs(Inputs(ontologies=(path,))).ontology
    load(inputs).check()
    if inputs.can_backtest:
        load(inputs, backtest=True).check()


def older_release_only(inputs: Inputs) -> Inputs:
    """Just what it takes to read the older release, or the only one."""
    alone = replace(inputs, newer=None, previous=None, later=None, split_at=None)
    return replace(alone, features=(), other_species=(), other_sequences=())
