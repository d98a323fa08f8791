"""What makes two genes alike, or two terms, when a decision on one pair is carried over to another.

Each gene and each term has a few traits of each kind. The traits of one kind form a vector of length 1, or of none, so
the dot product of two such vectors is a likeness from 0 to 1.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from gofunc.common.arrays import Array, Matrix, as_csr, column_sizes, entry_rows, incidence, ratio, row_sizes, with_data
from gofunc.data.annotations import Annotations
from gofunc.data.dataset import Dataset
from gofunc.data.feature_kinds import Role
from gofunc.data.feature_sets import cited_domains, items_of
from gofunc.models.ranker.kernels import nearest
from gofunc.ranking.symbols import symbols_of

MOST_GENE_TRAITS = 4
"""Of one kind, a gene keeps only its rarest. The others say little, and each would slow every re-ranking."""
MOST_STATED_TERMS = 8
"""The same for the terms that a gene is stated to have, of which it has some in each aspect."""
MOST_TERM_TRAITS = 6
"""The same for a term's ancestors, and for the terms that go with it."""
STUDY_STEP = 4
"""Genes are studied to quite different degrees if one has this many times the other's rows."""


@dataclass(frozen=True, eq=False)
class Traits:
    """The traits of every gene, or of every term."""

    matrix: Matrix
    """Gene × trait or term × trait, with the kinds side by side."""
    widths: Mapping[str, int]
    """How many columns each kind takes, in their order."""

    @classmethod
    def of(cls, kinds: Mapping[str, Matrix]) -> Self:
        """Put the kinds side by side, with each row of each scaled to length 1."""
        matrix = sparse.hstack([_unit(traits) for traits in kinds.values()], format="csr")
        return cls(as_csr(matrix), {kind: traits.shape[1] for kind, traits in kinds.items()})

    def weighted(self, rows: Array, weights: Mapping[str, float]) -> Matrix:
        """Some rows, with each kind of trait multiplied by its weight. A kind with no weight is left out."""
        of_kind = np.array([weights.get(kind, 0) for kind in self.widths], np.float32)
        of_column = np.repeat(of_kind, list(self.widths.values()))
        chosen = self.matrix[rows]
        return with_data(chosen, chosen.data * of_column[chosen.indices])


def _unit(matrix: Matrix) -> Matrix:
    values = matrix.data.astype(np.float32)
    rows = entry_rows(matrix)
    lengths = np.sqrt(np.bincount(rows, values**2, matrix.shape[0]))
    return with_data(matrix, ratio(values, lengths[rows]).astype(np.float32))


def _largest(matrix: Matrix, most: int) -> Matrix:
    """Each row's `most` largest entries."""
    rows = entry_rows(matrix)
    in_order = np.lexsort((-matrix.data, rows))
    place_in_row = np.arange(matrix.nnz) - matrix.indptr[rows]
    values = matrix.data.copy()
    values[in_order[place_in_row >= most]] = 0
    return with_data(matrix, values)


def _rarest(items: Matrix, most: int = MOST_GENE_TRAITS) -> Matrix:
    """Each gene's rarest items among those that another gene has too, weighed by their inverse frequency."""
    items = as_csr(items)
    holders = column_sizes(items)[items.indices]
    rarity = np.log((np.count_nonzero(row_sizes(items)) + 1) / holders)
    return _largest(with_data(items, rarity * (holders > 1)), most)


def _groups(labels: Array) -> Matrix:
    """One trait for each distinct label."""
    numbers, distinct = pd.factorize(labels)
    return incidence(np.arange(len(labels)), numbers, (len(labels), len(distinct)))


def _domains(release: Annotations, dataset: Dataset) -> Matrix:
    """Those of the feature files, and those that the release's rows cite unless the feature sets leave them out."""
    positions = dataset.ids.get_indexer(release.ids)
    found = np.flatnonzero(positions >= 0)
    to_release = incidence(found, positions[found], (len(release.ids), len(dataset.ids)))
    from_files = [to_release @ domains.matrix for domains in dataset.features_for(Role.DOMAINS).values()]
    cited = cited_domains(release).matrix * (not dataset.leaves_out_interpro)
    return sparse.hstack([cited, *from_files], format="csr")


def _degrees_of_study(release: Annotations) -> Matrix:
    """How many rows a gene has of each sort. A count between two steps is partly of each, so near counts are alike."""
    rows = release.rows
    gene_count = len(release.ids)
    sorts = [
        release.counts_as("any"),
        release.counts_as("experiment"),
        ~release.counts_as("curated"),
        (rows["evidence"] == "IBA").to_numpy(),
    ]
    counts = [np.bincount(rows["gene"].to_numpy()[mask], minlength=gene_count) for mask in sorts]
    symbols = symbols_of(release).of_entry
    counts.append(np.bincount(symbols)[symbols] - 1)  # the gene's other entries
    memberships = []
    for count in counts:
        level = np.log1p(count) / np.log(STUDY_STEP)
        steps = np.arange(np.ceil(level.max(initial=0)) + 1)
        memberships.append(np.maximum(1 - np.abs(level[:, None] - steps), 0))
    return as_csr(np.hstack(memberships))


def _stated(release: Annotations) -> Matrix:
    return release.direct(~release.rows["negated"].to_numpy())


def gene_traits(release: Annotations, dataset: Dataset) -> Traits:
    """The traits of a release's genes. Of the dataset, only the domains are read."""
    rows = release.rows
    rows_of_gene = incidence(rows["gene"], np.arange(len(rows)), (len(release.ids), len(rows)))
    with_from = items_of(rows["with_from"].cat.remove_unused_categories(), r"[^|,\s]+")
    is_read = ~(with_from.columns.str.startswith("InterPro:") & dataset.leaves_out_interpro)
    described = release.without_later_names().genes
    kinds = {
        "any": _groups(np.zeros(len(release.ids))),
        "same": _groups(symbols_of(release).of_entry),
        "domains": _rarest(_domains(release, dataset)),
        "stem": items_of(described["symbol"].str.lower(), r"^[a-z]{2,}").matrix,
        "name": _rarest(items_of(described["name"].str.lower(), r"\w+").matrix),
        "with/from": _rarest(rows_of_gene @ with_from.matrix[:, is_read]),
        "annotations": _rarest(_stated(release), MOST_STATED_TERMS),
        "study": _degrees_of_study(release),
    }
    return Traits.of(kinds)


def _nearest_ancestors(release: Annotations) -> Matrix:
    """Of each term and its ancestors, those that the fewest genes have, weighed by their inverse frequency."""
    ontology = release.ontology
    carriers = column_sizes(release.unfolded)
    of_aspect = ontology.most_in_aspect(carriers)
    rarity = np.log((of_aspect + 1) / (carriers + 1))
    return _largest(with_data(ontology.closure, rarity[ontology.closure.indices]), MOST_TERM_TRAITS)


def _companions(release: Annotations) -> Matrix:
    """For each term, the terms of any aspect that are stated for most nearly the same genes, by their cosine."""
    carriers = _unit(as_csr(release.unfolded.T))
    stated_for = _unit(as_csr(_stated(release).T))
    return nearest(carriers, stated_for, np.arange(len(release.ontology)), MOST_TERM_TRAITS, same=False)


def term_traits(release: Annotations) -> Traits:
    """The traits of the terms of a release's ontology."""
    ontology = release.ontology
    kinds = {
        "any": _groups(np.zeros(len(ontology))),
        "aspect": _groups(ontology.aspect),
        "same": _groups(np.arange(len(ontology))),
        "ancestors": _nearest_ancestors(release),
        "companions": _companions(release),
    }
    return Traits.of(kinds)
