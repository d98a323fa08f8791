"""What the signals may look at: a dataset with all of a release showing, or only part of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from gofunc.common.arrays import Array, Matrix, as_csr, column_sizes, entry_rows, incidence, ratio, row_sizes, with_data
from gofunc.common.caching import once_per_object
from gofunc.data.annotations import Annotations
from gofunc.data.dataset import Dataset
from gofunc.data.feature_sets import FeatureSet
from gofunc.models.ranker.kernels import nearest

if TYPE_CHECKING:
    from gofunc.models.ranker.signals.base import Signal

NEIGHBOURS = 30
"""How many similar genes vote for each gene. Votes fall off steeply with likeness, so the rest would add little."""


def unit_rows(tokens: Matrix, most_holders: int | None = None) -> Matrix:
    """Weigh each token by its inverse frequency, and scale each row to length 1.

    Parameters
    ----------
    tokens
        Gene × token. Only the places of its entries matter.
    most_holders
        If given, tokens that more genes have are dropped after the scaling.

    Returns
    -------
    Matrix
        Of float32. The dot product of two rows is their cosine.
    """
    tokens = as_csr(tokens).astype(bool)
    holders = column_sizes(tokens)
    genes_with_tokens = np.count_nonzero(row_sizes(tokens))
    rarity = np.log((genes_with_tokens + 1) / np.maximum(holders, 1))[tokens.indices]
    lengths = np.sqrt(np.bincount(entry_rows(tokens), rarity**2, tokens.shape[0]))
    weights = ratio(rarity, np.repeat(lengths, row_sizes(tokens))).astype(np.float32)
    if most_holders is not None:
        weights[(holders > most_holders)[tokens.indices]] = 0
    return with_data(tokens, weights)


@dataclass(frozen=True, eq=False)
class View:
    """A dataset with only some rows of a release showing. A gene is a position in `dataset.ids`.

    A signal must learn of annotations only through its view. In training, the rows that are not shown are the answers.
    """

    dataset: Dataset
    signals: Sequence["Signal"]
    release: Annotations
    """The dataset's release, or its earlier one."""
    shown: Array
    """A mask of the release's rows. No NOT row is shown."""
    genes: Array
    """The genes to find terms for."""

    @property
    @once_per_object
    def unfolded(self) -> Matrix:
        """Gene × term of the ontology, over the rows that are shown, with all ancestors."""
        return self.release.unfold(self.shown)

    @property
    @once_per_object
    def curated(self) -> Matrix:
        """As `unfolded`, over the curated rows alone."""
        return self.release.unfold(self.shown & self.release.counts_as("curated"))

    @property
    @once_per_object
    def terms(self) -> FeatureSet:
        """`unfolded`, with the ids of its terms."""
        return FeatureSet(self.unfolded, self.dataset.ontology.ids)

    def by_gene(self, by_row: FeatureSet) -> FeatureSet:
        """Turn the release's row × item into gene × item, over the rows that are shown."""
        return FeatureSet(as_csr(self._shown_rows @ by_row.matrix), by_row.columns)

    @property
    @once_per_object
    def _shown_rows(self) -> Matrix:
        rows = np.flatnonzero(self.shown)
        genes = self.release.rows["gene"].to_numpy()[rows]
        return incidence(genes, rows, (len(self.release.ids), len(self.release)))

    @property
    @once_per_object
    def tokens(self) -> Mapping["Signal", FeatureSet]:
        """Gene × token, for each signal that has tokens here."""
        found = {signal: signal.tokens(self) for signal in self.signals}
        return {signal: tokens for signal, tokens in found.items() if tokens is not None}

    @property
    @once_per_object
    def links(self) -> Mapping["Signal", Matrix]:
        """Gene × gene strengths, for each signal that states links here."""
        found = {signal: signal.links(self) for signal in self.signals}
        return {signal: links for signal, links in found.items() if links is not None}

    @property
    @once_per_object
    def vectors(self) -> Mapping["Signal", Matrix]:
        """The `tokens` as rows whose dot products say how alike two genes are."""
        return {signal: unit_rows(tokens.matrix, signal.most_holders) for signal, tokens in self.tokens.items()}

    @property
    @once_per_object
    def neighbours(self) -> Mapping["Signal", Matrix]:
        """The `nearest_annotated` genes by each of the `vectors`."""
        return {signal: self.nearest_annotated(vectors) for signal, vectors in self.vectors.items()}

    def nearest_annotated(self, vectors: Matrix) -> Matrix:
        """`genes` × gene: how alike each is to its NEIGHBOURS nearest among the other genes that have a term."""
        is_annotated = row_sizes(self.unfolded) > 0
        return nearest(vectors, as_csr(vectors * is_annotated[:, None]), self.genes, NEIGHBOURS, same=True)
