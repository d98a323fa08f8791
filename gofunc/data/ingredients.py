"""What a dataset is built from, and how the parts come to share one table of genes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TypeVar

import pandas as pd

from gofunc.common.errors import InputError
from gofunc.data.annotations import Annotations
from gofunc.data.feature_kinds import FEATURE_KINDS, FeatureKind
from gofunc.data.feature_kinds.embedding import EMBEDDING
from gofunc.data.feature_kinds.interpro import INTERPRO
from gofunc.data.feature_sets import FeatureSet
from gofunc.data.features import FeatureFile, Joined, join_all
from gofunc.data.links import Links

Item = TypeVar("Item")


def _extended(held: Sequence[Item], added: Sequence[Item]) -> tuple[Item, ...]:
    return tuple(held) + tuple(item for item in added if item not in held)


@dataclass(frozen=True, eq=False)
class Ingredients:
    """The arguments of `Dataset.of`, which describes them."""

    release: Annotations
    files: Sequence[FeatureFile]
    feature_sets: Collection[str] | None
    previous: Annotations | None
    other_species: Sequence[Annotations]
    links: Links

    @property
    def is_release_alone(self) -> bool:
        has_links = len(self.links.pairs) or len(self.links.genes)
        has_choices = self.feature_sets is not None or self.previous is not None
        return not (self.files or self.other_species or has_links or has_choices)

    def adding(self, more: "Ingredients") -> "Ingredients":
        """These with more files, species and links, and with the feature sets or earlier release that `more` gives."""
        if self.previous is not None and more.previous is not None and more.previous is not self.previous:
            raise InputError(
                f"The dataset already has an earlier release, {self.previous.name}, and can hold only one. "
                "Build another from the release itself: Dataset.of(release, previous=...)."
            )
        if more.feature_sets is None:
            for file in more.files:
                self._check_would_use(file)
        return Ingredients(
            release=self.release,
            files=_extended(self.files, more.files),
            feature_sets=self.feature_sets if more.feature_sets is None else more.feature_sets,
            previous=self.previous if more.previous is None else more.previous,
            other_species=_extended(self.other_species, more.other_species),
            links=self.links + more.links,
        )

    def _check_would_use(self, file: FeatureFile) -> None:
        if file.kinds and not any(self._wants(kind) for kind in file.kinds):
            raise InputError(
                f"{file.report.file} holds {', '.join(file.tables)}, which the dataset's choice of feature sets leaves "
                "out. Give feature_sets as well, with every set that you want."
            )

    def _wants(self, kind: FeatureKind) -> bool:
        return self.feature_sets is None or not kind.selectable or kind.name in self.feature_sets

    @property
    def _names_in_files(self) -> set[str]:
        return {name for file in self.files for name in file.tables}

    @property
    def needs_cited_domains(self) -> bool:
        """Whether InterPro domains are asked for by name, with no file to give them."""
        return INTERPRO.name in (self.feature_sets or ()) and INTERPRO.name not in self._names_in_files

    @property
    def leaves_out_interpro(self) -> bool:
        """Whether a choice of feature sets was made, and InterPro domains are not in it."""
        return self.feature_sets is not None and INTERPRO.name not in self.feature_sets

    def joined_files(self) -> list[Joined]:
        """The feature files under the release's gene ids."""
        return join_all(self.files, self.release, self.links)

    def joined_features(self, joined_files: Sequence[Joined]) -> tuple[pd.Index, dict[str, FeatureSet]]:
        """The dataset's gene ids, and a matrix over them for each kind of feature that is wanted and in a file."""
        missing = set(self.feature_sets or ()) - self._names_in_files - {INTERPRO.name}
        if EMBEDDING.name in missing:
            raise InputError(
                "No feature file holds the set 'embedding'. Add a FASTA file or UniProt's HDF5 embeddings, or leave "
                "the set out. For Dataset.of, gofunc.load_embeddings makes the set from a FASTA file."
            )
        if missing:
            raise InputError(
                f"No feature file holds the set '{min(missing)}'. Add one that does, or leave the set out."
            )
        gene_ids = self._gene_ids(joined_files)
        features = {}
        for kind in FEATURE_KINDS:
            tables = [joined.tables[kind.name] for joined in joined_files if kind.name in joined.tables]
            if tables and self._wants(kind):
                features[kind.name] = kind.feature_set(tables, gene_ids)
        return gene_ids, features

    def _gene_ids(self, joined_files: Sequence[Joined]) -> pd.Index:
        """The release's genes, and the proteins of its organism that only the feature files name."""
        gene_ids = self.release.ids
        for joined in joined_files:
            if joined.same_ids and any(self._wants(kind) for kind in joined.file.kinds):
                gene_ids = gene_ids.union(joined.unjoined)
        for other in self.other_species:
            gene_ids = gene_ids.difference(other.ids.difference(self.release.ids))
        return gene_ids
