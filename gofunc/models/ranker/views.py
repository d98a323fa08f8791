"""Ways in which genes resemble each other, as seen from all of a release or from part of it."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from gofunc.common.arrays import Array, Matrix, as_csr, column_sizes, entry_rows, incidence, ratio, row_sizes, with_data
from gofunc.common.caching import once_per_job, once_per_object
from gofunc.data.annotations import Annotations
from gofunc.data.dataset import Dataset, Fold
from gofunc.data.feature_sets import FeatureSet, items_of
from gofunc.models.ranker.kernels import nearest

SIGNALS = {
    "terms": "genes with similar annotations",
    "own": "the gene's own terms",
    "names": "genes with similar names",
    "cited": "shared with/from entries",
    "papers": "shared papers",
    "partners": "partners and other cited genes",
    "domains": "protein domains",
    "blast": "BLAST hits",
    "species": "other species",
    "common": "how common the term is",
}
NEIGHBOURS = 30
# A token that more genes share than this says little, and comparing all its holders would be quadratic.
COMMONEST = {"terms": 1500}
COMMONEST_OTHERWISE = 400
HALF_BITS = 150
"""The bit score at which a hit counts half."""


def unit_rows(tokens: Matrix, commonest: int | None = None) -> Matrix:
    """Rows weighted by inverse frequency and scaled to length 1, then without the commonest tokens."""
    tokens = as_csr(tokens).astype(bool)
    holders = column_sizes(tokens)
    idf = np.log((np.count_nonzero(row_sizes(tokens)) + 1) / np.maximum(holders, 1))[tokens.indices]
    lengths = np.sqrt(np.bincount(entry_rows(tokens), idf**2, tokens.shape[0]))
    weights = ratio(idf, np.repeat(lengths, row_sizes(tokens))).astype(np.float32)
    return with_data(tokens, weights if commonest is None else weights * (holders <= commonest)[tokens.indices])


@dataclass(frozen=True, eq=False)
class Tokens:
    """What each row of a release cites, and the words in each gene's name. Hiding rows changes none of it."""

    release: Annotations

    @property
    @once_per_object
    def cited(self) -> FeatureSet:
        return items_of(self.release.rows["with_from"].cat.remove_unused_categories(), r"[^|,\s]+")

    @property
    @once_per_object
    def papers(self) -> FeatureSet:
        return items_of(self.release.rows["reference"].cat.remove_unused_categories(), r"PMID:\d+")

    @property
    @once_per_object
    def names(self) -> FeatureSet:
        """Words of the name, the symbol, and the symbol's leading letters, which often name a family."""
        symbol = self.release.genes["symbol"].str.lower()
        stem = ("stem:" + symbol.str.extract(r"^([a-z]{2,})", expand=False)).fillna("")
        text = self.release.genes["name"].str.lower() + " " + stem + (" symbol:" + symbol).where(symbol != "", "")
        return items_of(text, r"symbol:.*|[\w:]+")

    @property
    @once_per_object
    def cited_genes(self) -> Matrix:
        """Cited entry × the gene of this release that it is, if any."""
        gene = self.release.ids.get_indexer(self.cited.columns.str.replace(r"^[^:]*:", "", regex=True))
        return incidence(np.flatnonzero(gene >= 0), gene[gene >= 0], (len(gene), len(self.release.ids)))


@dataclass(frozen=True, eq=False)
class View:
    """A dataset with only some rows of a release showing, and the neighbours of some of its genes."""

    dataset: Dataset
    source: Tokens
    shown: Array
    """A mask of the release's positive rows."""
    genes: Array

    @property
    @once_per_object
    def unfolded(self) -> Matrix:
        return self.source.release.unfold(self.shown)

    @property
    @once_per_object
    def curated(self) -> Matrix:
        return self.source.release.unfold(self.shown & self.source.release.counts_as("curated"))

    @property
    @once_per_object
    def tokens(self) -> Mapping[str, Matrix]:
        """Gene × token, for each kind of token. Held-out genes have nothing but their features."""
        release, found = self.source.release, {}
        if not isinstance(self.dataset, Fold):
            rows = np.flatnonzero(self.shown)
            owner = incidence(release.rows["gene"].to_numpy()[rows], rows, (len(release.ids), len(release)))
            found = {"terms": self.unfolded, "names": self.source.names.matrix}
            found |= {
                "cited": as_csr(owner @ self.source.cited.matrix),
                "papers": as_csr(owner @ self.source.papers.matrix),
            }
        if sets := [self.dataset.features[name] for name in ("interpro", "structure") if name in self.dataset.features]:
            found["domains"] = as_csr(sparse.hstack([one.matrix for one in sets], format="csr")).astype(bool)
        return found

    @property
    @once_per_object
    def vectors(self) -> Mapping[str, Matrix]:
        return {name: unit_rows(m, COMMONEST.get(name, COMMONEST_OTHERWISE)) for name, m in self.tokens.items()}

    @property
    @once_per_object
    def links(self) -> Mapping[str, Matrix]:
        """Gene × gene strengths that are stated rather than searched for."""
        hits = self.dataset.hits_in(self.dataset.annotations)
        found = {"blast": with_data(hits, hits.data / (hits.data + HALF_BITS))} if hits.nnz else {}
        if "cited" in self.tokens:
            named = as_csr(self.tokens["cited"] @ self.source.cited_genes)
            pairs = as_csr(named + named.T)
            pairs = with_data(pairs, pairs.indices != entry_rows(pairs))
            damping = np.maximum(row_sizes(pairs), 1).astype(np.float32) ** -0.25  # a hub says little of each partner
            found["partners"] = with_data(pairs, damping[pairs.indices] * damping[entry_rows(pairs)])
        return found

    @property
    @once_per_object
    def neighbours(self) -> Mapping[str, Matrix]:
        """Our genes × annotated genes, by each kind of likeness and by all kinds together."""
        vectors = dict(self.vectors)
        if len(vectors) > 1:
            shares = {name: (1.5 if name == "terms" else 1) / (len(vectors) + 0.5) for name in vectors}
            vectors["overall"] = sparse.hstack([v * np.float32(shares[n] ** 0.5) for n, v in vectors.items()], "csr")
        annotated = (row_sizes(self.unfolded) > 0)[:, None]
        found = {n: nearest(v, as_csr(v * annotated), self.genes, NEIGHBOURS, same=True) for n, v in vectors.items()}
        return found | {name: matrix[self.genes] for name, matrix in self.links.items()}


@once_per_job()
def whole(dataset: Dataset) -> View:
    """The view with nothing hidden, of every gene that may be scored."""
    release = dataset.annotations
    genes = dataset.targets
    return View(dataset, Tokens(release), ~release.rows["negated"].to_numpy(), genes)
