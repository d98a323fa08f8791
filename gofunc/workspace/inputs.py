"""The files of one job, by role. The command line and the dashboard both start from here."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, fields
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any

from gofunc.common.errors import InputError
from gofunc.common.report import Report
from gofunc.data.annotations import Annotations
from gofunc.data.dataset import Dataset
from gofunc.data.features import FeatureFile, Joined, join
from gofunc.data.links import Links
from gofunc.data.ontology import ASPECTS, Ontology
from gofunc.data.releases import align, check_other_species, split
from gofunc.formats.eco import read_eco_mapping
from gofunc.formats.taxa import TaxonRules, read_taxon_rules
from gofunc.workspace import loading

SINGLE = ("ontology", "older", "newer", "previous", "eco_mapping")
SEVERAL = ("features", "other_species", "id_maps", "taxon_rules")


@dataclass(frozen=True, kw_only=True)
class Inputs:
    """With one release, `older` is that release."""

    ontology: Path | None = None
    older: Path | None = None
    newer: Path | None = None
    previous: Path | None = None
    """A release from before `older`, to learn from."""
    eco_mapping: Path | None = None
    features: tuple[Path, ...] = ()
    other_species: tuple[Path, ...] = ()
    id_maps: tuple[Path, ...] = ()
    taxon_rules: tuple[Path, ...] = ()
    taxon: tuple[str, ...] = ()
    split_at: date | None = None

    @property
    def ready(self) -> bool:
        return bool(self.ontology and self.older)

    @property
    def can_backtest(self) -> bool:
        return self.ready and bool(self.newer or self.split_at)

    def files(self) -> Iterator[tuple[str, Path]]:
        yield from ((role, path) for role in SINGLE if (path := getattr(self, role)))
        yield from ((role, path) for role in SEVERAL for path in getattr(self, role))

    def as_json(self, root: Path) -> dict[str, Any]:
        """With paths relative to the workspace, so that it can be moved."""

        def plain(value: Any) -> Any:
            if isinstance(value, tuple):
                return [plain(item) for item in value]
            return value.relative_to(root).as_posix() if isinstance(value, Path) else value and str(value)

        return {field.name: plain(getattr(self, field.name)) for field in fields(self)}

    @classmethod
    def from_json(cls, stored: dict[str, Any], root: Path) -> "Inputs":
        files: dict[str, Any] = {role: stored[role] and root / stored[role] for role in SINGLE}
        files |= {role: tuple(root / path for path in stored[role]) for role in SEVERAL}
        split_at = stored["split_at"] and date.fromisoformat(stored["split_at"])
        return cls(**files, taxon=tuple(stored["taxon"]), split_at=split_at)


@dataclass(frozen=True, eq=False)
class Loaded:
    """Inputs, each read when first needed."""

    inputs: Inputs

    @cached_property
    def ontology(self) -> Ontology:
        if self.inputs.ontology is None:
            raise InputError("No ontology is loaded. Give go-basic.obo (--ontology on the command line).")
        ontology = loading.load_ontology(self.inputs.ontology)
        if not set(ontology.terms["aspect"].unique()) <= set(ASPECTS):
            raise InputError(f"{self.inputs.ontology.name}: this is not the Gene Ontology. Give go-basic.obo.")
        return ontology

    @cached_property
    def links(self) -> Links:
        return loading.load_links(*self.inputs.id_maps)

    @cached_property
    def taxon_rules(self) -> TaxonRules:
        return sum(map(read_taxon_rules, self.inputs.taxon_rules), TaxonRules())

    @cached_property
    def features(self) -> list[FeatureFile]:
        """Sequences are searched with DIAMOND only if no file gives hits already."""
        files = [loading.load_features(path, search=False) for path in self.inputs.features]
        if any("blast" in file.tables for file in files):
            return files
        pairs = zip(self.inputs.features, files, strict=True)
        return [loading.load_features(path) if "properties" in file.tables else file for path, file in pairs]

    def _read(self, path: Path, taxon: tuple[str, ...] = ()) -> Annotations:
        eco = self.inputs.eco_mapping
        return loading.load_annotations(path, self.ontology, taxon=taxon, links=self.links, eco_mapping=eco)

    @cached_property
    def releases(self) -> dict[str, Annotations]:
        """The files as they are, by role."""
        paths = {role: getattr(self.inputs, role) for role in ("previous", "older", "newer")}
        return {role: self._read(path, self.inputs.taxon) for role, path in paths.items() if path}

    @cached_property
    def other_species(self) -> list[Annotations]:
        return [self._read(path) for path in self.inputs.other_species]

    @cached_property
    def latest(self) -> Annotations:
        if "older" not in self.releases and "newer" not in self.releases:
            raise InputError("No annotations are loaded. Give a release.")
        return self.releases["newer" if "newer" in self.releases else "older"]

    @cached_property
    def pair(self) -> tuple[Annotations, Annotations]:
        """The older and the newer release, under the older's gene ids."""
        if not self.inputs.can_backtest:
            raise InputError("A back-test needs two releases, or one and a date to split it at (--split-at).")
        if self.inputs.newer is None and self.inputs.split_at:
            return split(self.latest, self.inputs.split_at)
        return align(self.releases["older"], self.latest, self.links, keep="old")

    @cached_property
    def joined(self) -> list[Joined]:
        return [join(file, self.releases.get("older", self.latest), self.links) for file in self.features]

    def dataset(
        self, *, backtest: bool, feature_sets: Collection[str] | None = None, earlier: bool = True, species: bool = True
    ) -> Dataset:
        """What a model sees: the older release in a back-test, else the latest."""
        before = "older" if self.inputs.newer and not backtest else "previous"
        return Dataset.of(
            self.pair[0] if backtest else self.latest,
            features=self.features,
            feature_sets=feature_sets,
            previous=self.releases.get(before) if earlier else None,
            other_species=self.other_species if species else (),
            links=self.links,
        )

    def check(self) -> None:
        """Read everything, and raise what a run would."""
        _ = self.links, self.taxon_rules, self.features
        _ = self.inputs.ontology and self.ontology, self.releases, self.other_species
        if self.inputs.eco_mapping:
            read_eco_mapping(self.inputs.eco_mapping)
        if not self.inputs.ready:
            return
        _ = self.joined, self.inputs.can_backtest and self.pair
        for other in self.other_species:
            check_other_species(self.latest, other)
        if "previous" in self.releases:
            align(self.releases["previous"], self.releases["older"], self.links)

    def reports(self) -> list[Report]:
        files: list[Annotations | FeatureFile] = [*self.releases.values(), *self.other_species, *self.features]
        return [*(file.report for file in files), *self.links.reports]
