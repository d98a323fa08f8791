"""All that a model may see, and one aspect of it as a matrix."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from scipy import sparse

from gofunc.common.arrays import Array, Matrix, as_csr, column_sizes, incidence, row_sizes
from gofunc.common.caching import once_per_job, once_per_object
from gofunc.common.errors import InputError
from gofunc.data.annotations import Annotations
from gofunc.data.features import FEATURE_SETS, ORTHOLOGS, FeatureFile, FeatureSet, cited_domains, feature_set, join
from gofunc.data.links import Links
from gofunc.data.ontology import Ontology
from gofunc.data.releases import align, check_other_species


@dataclass(frozen=True, eq=False)
class Dataset:
    """A release with its features, an earlier release and other species. Build one with `Dataset.of`."""

    annotations: Annotations
    features: Mapping[str, FeatureSet] = field(default_factory=dict)
    previous: Annotations | None = None
    """On the same genes as `annotations`."""
    others: tuple[Annotations, ...] = ()
    feature_names: Mapping[str, str] = field(default_factory=dict)
    use_cited_domains: bool = False
    """Whether the interpro set was asked for with no file to give it, so that IEA rows supply it."""
    unlisted: pd.Index = field(default_factory=lambda: pd.Index([], dtype=str))
    """Proteins that only the feature files name."""
    held_out: Array | None = None
    """In cross-validation, the genes to score. Nothing of their rows is left in `annotations`."""

    @classmethod
    def of(
        cls,
        annotations: "Annotations | Dataset",
        *,
        features: Sequence[FeatureFile] = (),
        feature_sets: Collection[str] | None = None,
        previous: Annotations | None = None,
        other_species: Sequence[Annotations] = (),
        links: Links | None = None,
    ) -> "Dataset":
        """Join the inputs on the release's genes. `feature_sets` defaults to every set in the files."""
        if isinstance(annotations, Dataset):
            return annotations
        links = links or Links()
        for other in other_species:
            check_other_species(annotations, other)
        joined = [join(file, annotations, links) for file in features]
        found = {name for one in joined for name in one.tables}
        if missing := sorted(set(feature_sets or ()) - found - {"interpro"}):
            raise InputError(f"No feature file holds the set '{missing[0]}'. Add one that does, or leave the set out.")
        wanted = found if feature_sets is None else found & {*feature_sets, ORTHOLOGS}
        genes = annotations.ids
        for one in joined:
            if one.same_ids and wanted & one.tables.keys():
                genes = genes.union(one.unjoined)
        for other in other_species:
            genes = genes.difference(other.ids.difference(annotations.ids))
        sets = {
            name: feature_set([one.tables[name] for one in joined if name in one.tables], genes)
            for name in (*FEATURE_SETS, ORTHOLOGS)
            if name in wanted
        }
        return cls(
            annotations.on_genes(genes),
            sets,
            None if previous is None else align(previous, annotations, links)[0].on_genes(genes),
            tuple(other_species),
            {key: name for file in features for key, name in file.names.items()},
            use_cited_domains="interpro" in (feature_sets or ()) and "interpro" not in found,
            unlisted=genes.difference(annotations.ids),
        )

    @property
    def ontology(self) -> Ontology:
        return self.annotations.ontology

    @property
    def ids(self) -> pd.Index:
        return self.annotations.ids

    @property
    @once_per_object
    def listed(self) -> Array:
        """A mask of the genes that the release itself names."""
        return self.unlisted.get_indexer(self.ids) < 0

    @property
    @once_per_object
    def cited_domains(self) -> FeatureSet:
        return cited_domains(self.annotations)

    @property
    @once_per_object
    def sets(self) -> Mapping[str, FeatureSet]:
        """The feature sets that were chosen."""
        chosen = {name: found for name, found in self.features.items() if name in FEATURE_SETS}
        return chosen | ({"interpro": self.cited_domains} if self.use_cited_domains else {})

    @property
    @once_per_object
    def curated(self) -> "Dataset":
        """What is left had no file held an IEA row: genes that have only those are gone as well."""

        def strip(release: Annotations) -> Annotations:
            return release.where(release.counts_as("curated")).present()

        release = strip(self.annotations)
        kept = self.ids.get_indexer(release.ids)
        return replace(
            self,
            annotations=release,
            features={name: FeatureSet(as_csr(s.matrix[kept]), s.columns) for name, s in self.features.items()},
            previous=None if self.previous is None else strip(self.previous).on_genes(release.ids),
            others=tuple(map(strip, self.others)),
        )

    def holding_out(self, genes: Array) -> "Dataset":
        """Without these genes' rows, symbols and names. Only their feature files still speak of them."""
        release = self.annotations.where(~np.isin(self.annotations.rows["gene"], genes))
        details = release.genes.copy()
        details.iloc[genes] = ""
        return replace(self, annotations=replace(release, genes=details), previous=None, held_out=genes)

    def hits_in(self, release: Annotations, name: str = "blast") -> Matrix:
        """Our gene × that release's gene, holding the score of each hit."""
        if (hits := self.features.get(name)) is None:
            return sparse.csr_array((len(self.ids), len(release.ids)), dtype=np.float32)
        subject = release.ids.get_indexer(hits.columns)
        found = np.flatnonzero(subject >= 0)
        return as_csr(hits.matrix @ incidence(found, subject[found], (len(subject), len(release.ids))))

    @once_per_job()
    def problem(self, aspect: str, min_genes: int) -> "Problem":
        def build() -> Problem:
            unfolded, go = self.annotations.unfolded, self.ontology
            terms = np.flatnonzero((go.aspect == aspect) & ~go.is_root & (column_sizes(unfolded) >= min_genes))
            targets = np.arange(len(self.ids)) if self.held_out is None else self.held_out
            return Problem(self, aspect, terms, as_csr(unfolded[:, terms]), targets, np.ones(len(terms), bool))

        return build()


@dataclass(frozen=True, eq=False)
class Problem:
    """One aspect's unfolded gene × term matrix, without the root. Columns follow `terms`, parents first."""

    dataset: Dataset
    aspect: str
    terms: Array
    known: Matrix
    targets: Array
    """The genes whose scores will be asked for."""
    wanted: Array
    """A mask of the terms whose scores will be read. A model may skip the others."""
    best_only: bool = False
    """Whether only each gene's best few pairs matter, so that a model may leave the rest at zero."""

    @property
    def width(self) -> int:
        return len(self.terms)

    def _among_terms(self, graph: Matrix) -> Matrix:
        return as_csr(graph[self.terms][:, self.terms].astype(bool))

    @property
    @once_per_object
    def closure(self) -> Matrix:
        return self._among_terms(self.dataset.ontology.closure)

    @property
    @once_per_object
    def parents(self) -> Matrix:
        return self._among_terms(self.dataset.ontology.parents)

    @property
    @once_per_object
    def lineage(self) -> Matrix:
        """Term × itself, its ancestors and its descendants."""
        return as_csr(self.closure + self.closure.T)

    @property
    @once_per_object
    def annotated(self) -> Array:
        """The genes that have a term here: those that a model learns from."""
        return np.flatnonzero(row_sizes(self.known))

    def binary(self, name: str) -> Matrix:
        """A feature set as yes or no. BLAST feature i says that one of the protein's hits carries term i."""
        data = self.dataset
        if name == "blast":
            carried = data.hits_in(data.annotations).astype(bool) @ self.known
            for other in data.others:
                carried = carried + data.hits_in(other).astype(bool) @ other.unfolded[:, self.terms]
            return as_csr(carried)
        if name == "properties":  # above the mean
            return as_csr(data.sets[name].standardised() > 0)
        return as_csr(data.sets[name].matrix.astype(bool))

    @property
    @once_per_object
    def further_columns(self) -> Matrix:
        """The chosen feature sets side by side, less features that fewer than two genes have."""
        columns = [self.binary(name) for name in self.dataset.sets]
        matrix = as_csr(sparse.hstack([self.known[:, :0], *columns], format="csr"))
        return as_csr(matrix[:, column_sizes(matrix) >= 2])
