"""All that a model may see."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from scipy import sparse

from gofunc.common.arguments import as_tuple, expect
from gofunc.common.arrays import Array, Matrix, as_csr, column_sizes
from gofunc.common.caching import once_per_job, once_per_object
from gofunc.common.errors import InputError
from gofunc.data.annotations import Annotations
from gofunc.data.feature_kinds import FeatureKind, Role, kind_named
from gofunc.data.feature_kinds.interpro import INTERPRO
from gofunc.data.feature_sets import FeatureSet, cited_domains
from gofunc.data.features import FeatureFile
from gofunc.data.homology import Homology
from gofunc.data.ingredients import Ingredients
from gofunc.data.links import Links
from gofunc.data.ontology import Ontology
from gofunc.data.problem import Problem
from gofunc.data.reading.features import read_features
from gofunc.data.releases import align, check_other_species

A_RELEASE = "a release from gofunc.load_annotations(path, ontology)"


@dataclass(frozen=True, eq=False)
class Dataset:
    """A release with its features, an earlier release and other species: all that a model may see.

    Build one with `Dataset.of`. It never changes, and it goes wherever a release does.

    Attributes
    ----------
    annotations
        The release. Its table of genes also holds the `unlisted` proteins, and sets every gene's position.
    features
        A matrix over those genes for each kind of feature in use, by the kind's name.
    previous
        An earlier release on the same genes, or None.
    others
        Releases of other species, each on its own genes.
    feature_names
        A readable name for each feature that has one, by the feature's id.
    use_cited_domains
        Whether the interpro set was asked for with no file to give it, so that IEA rows supply it.
    leaves_out_interpro
        Whether feature sets were chosen without interpro. No model then reads the domains that rows cite.
    unlisted
        The ids of the proteins that only the feature files name.
    whole_previous
        The earlier release on its own genes, where doubts find those whose ids have changed. No model reads it.
    homology
        The files' hits, with their identity and coverage, and their orthologs. It is for evidence, not for models, so
        it holds them whichever feature sets were chosen.
    links
        Other ids for the genes, by which a person may name one.
    """

    annotations: Annotations
    features: Mapping[str, FeatureSet] = field(default_factory=dict)
    previous: Annotations | None = None
    others: tuple[Annotations, ...] = ()
    feature_names: Mapping[str, str] = field(default_factory=dict)
    use_cited_domains: bool = False
    unlisted: pd.Index = field(default_factory=lambda: pd.Index([], dtype=str))
    whole_previous: Annotations | None = None
    homology: Homology = field(default_factory=Homology)
    links: Links = field(default_factory=Links)
    leaves_out_interpro: bool = False

    @staticmethod
    def of(
        annotations: "Annotations | Dataset",
        *,
        features: Sequence[FeatureFile | str | Path] = (),
        feature_sets: Collection[str] | None = None,
        previous: Annotations | None = None,
        other_species: Sequence[Annotations] = (),
        links: Links | None = None,
    ) -> "Dataset":
        """Join a release and whatever else is known on the release's genes.

        Parameters
        ----------
        annotations
            The release to predict from, or a dataset to add to. Adding gives what building from the dataset's release
            with everything would: files, species and links join those that it has, and `feature_sets` replaces its
            choice. With nothing to add, the dataset itself is returned.
        features
            Files from `load_features`, or their paths, which are then read with no cache. If a file uses the
            release's own ids, its proteins that the release lacks become genes with no annotation.
        feature_sets
            The names of the kinds of feature to use. The default is every kind in the files. If "interpro" is named
            and no file holds it, the entries that the release's IEA rows cite stand in. The ranker reads those
            entries by default too, and no model does under a choice that leaves "interpro" out.
        previous
            An earlier release of the same organism. Models then learn from the real step between the two.
        other_species
            Releases of other organisms, read with the same ontology.
        links
            GPI files and id maps from `load_links`, for features or an earlier release that use other ids.

        Returns
        -------
        Dataset

        Raises
        ------
        InputError
            If a file joins to no gene, a chosen set is in no file, `previous` is not an earlier release of this
            organism, or another species is this one. When adding to a dataset: if it has another earlier release, if
            its feature sets leave out all of a new file, or if it did not come straight from `Dataset.of`.

        Examples
        --------
        >>> from gofunc import example
        >>> old, new = example.releases()
        >>> dataset = Dataset.of(new, feature_sets=["interpro"])
        >>> list(dataset.sets)
        ['interpro']
        >>> Dataset.of(dataset, previous=old).previous.name
        'zebrafish-2014-09.gaf.xz'
        """
        expect(annotations, (Annotations, Dataset), "annotations", f"{A_RELEASE}, or a Dataset")
        expect(links, Links, "links", "what gofunc.load_links returns", optional=True)
        given = Ingredients(
            release=annotations.annotations if isinstance(annotations, Dataset) else annotations,
            files=tuple(map(_feature_file, as_tuple(features))),
            feature_sets=None if feature_sets is None else as_tuple(feature_sets),
            previous=None if previous is None else bare_release(previous, "previous"),
            other_species=tuple(bare_release(other, "other_species") for other in as_tuple(other_species)),
            links=links or Links(),
        )
        if not isinstance(annotations, Dataset):
            return _build(given)
        if given.is_release_alone:
            return annotations
        if annotations not in _BUILT_FROM:
            raise InputError(
                "This dataset was derived from another, so nothing can be added to it. "
                "Give everything to Dataset.of(release, ...) first, and derive it from that."
            )
        return _build(_BUILT_FROM[annotations].adding(given))

    @property
    def ontology(self) -> Ontology:
        return self.annotations.ontology

    @property
    def ids(self) -> pd.Index:
        """The id of the gene at each position."""
        return self.annotations.ids

    @property
    @once_per_object
    def listed(self) -> Array:
        """A mask of the genes that the release itself names."""
        return self.unlisted.get_indexer(self.ids) < 0

    @property
    def targets(self) -> Array:
        """The positions of the genes that may be scored."""
        return np.arange(len(self.ids))

    def worth_scoring(self, has_inputs: Array) -> Array:
        """Which targets a classifier should score, given a mask of those that have any term or feature."""
        return has_inputs

    @property
    def cited_domains(self) -> FeatureSet:
        """The InterPro entries that each gene's IEA rows cite."""
        return cited_domains(self.annotations)

    @property
    def interpro_domains(self) -> FeatureSet | None:
        """Each gene's InterPro domains, from the files and from its IEA rows, unless the choice leaves them out."""
        if self.leaves_out_interpro:
            return None
        in_files = self.features.get(INTERPRO.name)
        return self.cited_domains if in_files is None else in_files.together_with(self.cited_domains)

    @property
    def stand_in_features(self) -> list[FeatureSet]:
        """What a model that needs features may use when no set that it takes was chosen."""
        return [] if self.leaves_out_interpro else [self.cited_domains]

    @property
    @once_per_object
    def sets(self) -> Mapping[str, FeatureSet]:
        """The feature sets that were chosen, by name."""
        chosen = {name: feature_set for name, feature_set in self.features.items() if kind_named(name).selectable}
        if self.use_cited_domains:
            chosen[INTERPRO.name] = self.cited_domains
        return chosen

    def features_for(self, role: Role) -> dict[FeatureKind, FeatureSet]:
        """The features from files whose kinds have a role."""
        by_kind = {kind_named(name): feature_set for name, feature_set in self.features.items()}
        return {kind: feature_set for kind, feature_set in by_kind.items() if kind.role is role}

    def links_to(self, release: Annotations, kind: FeatureKind) -> Matrix:
        """Our gene × that release's gene, holding the score of each link of one kind that the dataset has."""
        return as_csr(self.features[kind.name].on_columns(release.ids))

    def hits_in(self, release: Annotations) -> Matrix:
        """Our gene × that release's gene, holding the best bit score of each hit."""
        searches = [self.links_to(release, kind) for kind in self.features_for(Role.HITS)]
        if not searches:
            return sparse.csr_array((len(self.ids), len(release.ids)), dtype=np.float32)
        best = searches[0]
        for hits in searches[1:]:
            best = as_csr(best.maximum(hits))
        return best

    @property
    @once_per_object
    def curated(self) -> "Dataset":
        """What is left had no file held an IEA row: genes that have only those are gone as well."""
        release = _curated(self.annotations)
        kept_genes = self.ids.get_indexer(release.ids)
        return replace(
            self,
            annotations=release,
            features={name: feature_set.of_genes(kept_genes) for name, feature_set in self.features.items()},
            previous=None if self.previous is None else _curated(self.previous).on_genes(release.ids),
            others=tuple(_curated(other) for other in self.others),
            whole_previous=None,
        )

    def of_genes(self, genes: Array, others: tuple[Annotations, ...]) -> Self:
        """What is left had the files held only the genes at some positions, and these releases of other species."""
        if len(genes) == len(self.ids) and others == self.others:
            return self
        ids = self.ids[genes]
        return replace(
            self,
            annotations=self.annotations.on_genes(ids),
            features={name: feature_set.of_genes(genes) for name, feature_set in self.features.items()},
            previous=None if self.previous is None else self.previous.on_genes(ids),
            others=others,
        )

    def without_later_names(self) -> Self:
        """The dataset with blank symbols, names and synonyms, if its release has those of a later day."""
        if not self.annotations.has_later_names:
            return self
        return replace(self, annotations=self.annotations.without_later_names())

    def holding_out(self, genes: Array) -> "Fold":
        """Hide all that the releases say of some genes, to score them from their features alone.

        Parameters
        ----------
        genes
            Their positions, which stay the same.

        Returns
        -------
        Fold
            Without these genes' rows, symbols and names, and without the earlier release.
        """
        release = self.annotations.where(~np.isin(self.annotations.rows["gene"], genes))
        descriptions = release.genes.copy()
        descriptions.loc[self.ids[genes], descriptions.columns.difference(["db", "type"])] = ""  # they tell the kind
        return Fold(
            annotations=replace(release, genes=descriptions),
            features=self.features,
            others=self.others,
            feature_names=self.feature_names,
            use_cited_domains=self.use_cited_domains,
            leaves_out_interpro=self.leaves_out_interpro,
            unlisted=self.unlisted,
            held_out=genes,
        )

    @once_per_job()
    def problem(self, aspect: str, min_genes: int) -> Problem:
        """One aspect as a matrix, for a model to fit.

        Parameters
        ----------
        aspect
            "BP", "MF" or "CC".
        min_genes
            The fewest genes that a term needs, counting those of its descendants.

        Returns
        -------
        Problem
            With every one of those terms wanted, for all of `targets`.
        """
        unfolded = self.annotations.unfolded
        in_aspect = (self.ontology.aspect == aspect) & ~self.ontology.is_root
        terms = np.flatnonzero(in_aspect & (column_sizes(unfolded) >= min_genes))
        return Problem(self, aspect, terms, as_csr(unfolded[:, terms]), self.targets, np.ones(len(terms), bool))


@dataclass(frozen=True, eq=False, kw_only=True)
class Fold(Dataset):
    """A dataset whose targets are proteins known by their features alone. Get one from `Dataset.holding_out`."""

    held_out: Array
    """The positions of those proteins. Nothing of their rows is left in `annotations`."""

    @property
    def targets(self) -> Array:
        return self.held_out

    def of_genes(self, genes: Array, others: tuple[Annotations, ...]) -> Self:
        narrowed = super().of_genes(genes, others)
        return self if narrowed is self else replace(narrowed, held_out=np.flatnonzero(np.isin(genes, self.held_out)))

    def worth_scoring(self, has_inputs: Array) -> Array:
        """Every one, since each will be judged, whatever is known of it."""
        return np.ones_like(has_inputs)

    @property
    def stand_in_features(self) -> list[FeatureSet]:
        """None, since the targets have no rows to cite a domain."""
        return []

    @property
    def curated(self) -> Dataset:
        raise InputError("Held-out genes have no curated rows to keep. Take `curated` first, and then hold genes out.")


_BUILT_FROM: WeakKeyDictionary[Dataset, Ingredients] = WeakKeyDictionary()
"""Kept apart from the datasets, so that a changed copy does not inherit them and a cluster is not sent them."""


def bare_release(given: Annotations | Dataset, name: str) -> Annotations:
    """An argument that must be a release. A dataset will do only if it holds nothing else, which would be ignored."""
    if isinstance(given, Dataset):
        if given not in _BUILT_FROM or not _BUILT_FROM[given].is_release_alone:
            raise InputError(f"{name} must be a release alone, as the rest of a Dataset would not be used.")
        return _BUILT_FROM[given].release
    expect(given, Annotations, name, A_RELEASE)
    return given


def _feature_file(given: FeatureFile | str | Path) -> FeatureFile:
    expect(given, (FeatureFile, str, PathLike), "features", "files from gofunc.load_features, or their paths")
    return given if isinstance(given, FeatureFile) else read_features(Path(given))


def _build(ingredients: Ingredients) -> Dataset:
    release = ingredients.release
    for other in ingredients.other_species:
        check_other_species(release, other)
    joined_files = ingredients.joined_files()
    gene_ids, features = ingredients.joined_features(joined_files)
    previous = None
    if ingredients.previous is not None:
        previous, _ = align(ingredients.previous, release, ingredients.links)
    dataset = Dataset(
        annotations=release.on_genes(gene_ids),
        features=features,
        previous=None if previous is None else previous.on_genes(gene_ids),
        others=tuple(ingredients.other_species),
        feature_names={feature: name for file in ingredients.files for feature, name in file.names.items()},
        use_cited_domains=ingredients.needs_cited_domains,
        leaves_out_interpro=ingredients.leaves_out_interpro,
        unlisted=gene_ids.difference(release.ids),
        whole_previous=previous,
        homology=Homology.of(joined_files),
        links=ingredients.links,
    )
    _BUILT_FROM[dataset] = ingredients
    return dataset


def _curated(release: Annotations) -> Annotations:
    return release.where(release.counts_as("curated")).present()
