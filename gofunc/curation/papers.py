"""The papers that a release's rows cite, and the one to read first for a suggestion."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, Matrix, as_csr, column_sizes, incidence, per_value, row_of, with_data
from gofunc.common.caching import once_per_object
from gofunc.curation.lookup import references_of_rows, rows_of_references
from gofunc.curation.wording import gene_in_words, listed, method_in_words
from gofunc.data.annotations import EXPERIMENTAL, Annotations
from gofunc.data.orthologs import Pool

HIGH_THROUGHPUT_CODES = frozenset(["HTP", "HDA", "HMP", "HGI", "HEP"])
LARGE_STUDY = 50
"""A paper that annotates more genes is a screen, even in a release that is older than the high-throughput codes."""
_FROM_READING = EXPERIMENTAL | {"TAS", "NAS"}
"""The codes that say that a paper itself holds the finding. Other rows cite one only for their method."""


class PaperToRead(NamedTuple):
    """A paper that may let a curator annotate a gene by experiment."""

    reference: str
    """Such as PMID:123."""
    why: str
    """One plain sentence."""


@once_per_object
def rows_of_genes(release: Annotations) -> Matrix:
    """Gene × its rows."""
    return incidence(release.rows["gene"], np.arange(len(release)), (len(release.ids), len(release)))


@once_per_object
def paper_sizes(release: Annotations) -> Array:
    """For each column of `references_of_rows`, how many genes it annotates, or 0 if it is not a PMID."""
    references = references_of_rows(release)
    sizes = column_sizes(as_csr(rows_of_genes(release) @ references.matrix))
    return sizes * np.asarray(references.columns.str.startswith("PMID:"))


@once_per_object
def is_high_throughput(release: Annotations) -> Array:
    """A mask of the rows that have a high-throughput code, or that cite a large study."""
    in_large_study = references_of_rows(release).matrix @ (paper_sizes(release) > LARGE_STUDY)
    return in_large_study | per_value(release.rows["evidence"], lambda codes: codes.isin(HIGH_THROUGHPUT_CODES))


def first_paper(references: str) -> str:
    """The first PMID in a reference cell, or else an empty string.

    >>> first_paper("ZFIN:ZDB-PUB-1|PMID:2")
    'PMID:2'
    """
    return next((part for part in references.split("|") if part.startswith("PMID:")), "")


class _Lead(NamedTuple):
    """A row of another gene that has the term, from a paper that is also cited for our gene."""

    paper: str
    size: int
    other: int
    """A number in the pool."""
    evidence: str
    is_screen: bool
    is_relative: bool

    @property
    def order(self) -> tuple[bool, bool, bool, int, str]:
        return self.is_screen, self.evidence not in EXPERIMENTAL, not self.is_relative, self.size, self.paper


def _leads(release: Annotations, start: int, papers: pd.Index, term: int, relatives: Collection[int]) -> list[_Lead]:
    references = references_of_rows(release)
    columns = references.columns.get_indexer(papers)
    columns = columns[columns >= 0]
    citing = rows_of_references(release)[columns]
    rows = release.rows
    is_under = np.isin(rows["term"].to_numpy()[citing.indices], row_of(release.ontology.below, term))
    citing = with_data(citing, is_under & ~rows["negated"].to_numpy()[citing.indices]).tocoo()
    cited = columns[citing.row]
    found = zip(
        references.columns[cited],
        paper_sizes(release)[cited].tolist(),
        (start + rows["gene"].to_numpy()[citing.col]).tolist(),
        rows["evidence"].array[citing.col],
        is_high_throughput(release)[citing.col].tolist(),
        strict=True,
    )
    return [_Lead(paper, size, other, code, screen, other in relatives) for paper, size, other, code, screen in found]


def paper_to_read(pool: Pool, gene: int, term: int, relatives: Collection[int]) -> PaperToRead | None:
    """Find a paper that is cited for a gene, and that gave the term to another.

    Parameters
    ----------
    pool
        Our release, and those of other species.
    gene, term
        Positions in our release and its ontology.
    relatives
        The numbers in the pool of the gene's hits and orthologs.

    Returns
    -------
    PaperToRead or None
        Small studies come before screens, experiments before statements, and relatives before other genes. A screen
        counts only for a relative, since two genes of one screen need have nothing to do with each other.
    """
    release = pool.releases[0]
    references = references_of_rows(release)
    cited = np.unique(references.matrix[row_of(rows_of_genes(release), gene)].indices)
    papers = references.columns[cited[paper_sizes(release)[cited] > 0]]
    leads = []
    for other, start in zip(pool.releases, pool.starts, strict=False):
        leads += _leads(other, int(start), papers, term, relatives)
    leads = [lead for lead in leads if lead.other != gene and lead.evidence in _FROM_READING]
    leads = [lead for lead in leads if lead.is_relative or not lead.is_screen]
    if not leads:
        return None
    leads.sort(key=lambda lead: lead.order)
    best = leads[0]
    alike = [lead for lead in leads if (lead.paper, lead.evidence) == (best.paper, best.evidence)]
    others = list(dict.fromkeys(gene_in_words(*pool.located(lead.other), beside=release) for lead in alike))
    why = (
        f"It is cited for {release.symbols.array[gene]}, and supports this term for {listed(others)} "
        f"by {method_in_words(best.evidence)} ({best.evidence})"
    )
    return PaperToRead(best.paper, f"{why}, but it is a large-scale study." if best.is_screen else f"{why}.")
