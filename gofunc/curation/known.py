"""What the loaded releases say of one gene and one term, asked by their ids."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property

import pandas as pd

from gofunc.common.arrays import Matrix, row_of
from gofunc.curation.cited_ids import prefixed_id, prefixed_ids
from gofunc.curation.relations import is_weaker
from gofunc.data.annotations import Annotations
from gofunc.data.links import Links, match_ids

_UNIPROT_FORM = re.compile(r"(UniProtKB:\w+)(-\d+|[-:]PRO_\d+)")


def whole_gene(cited: str) -> str:
    """An id from a with/from cell under today's prefix, and without the number of an isoform or a chain.

    >>> whole_gene("UniProt:Q05933-2"), whole_gene("ZFIN:ZDB-GENE-1-2")
    ('UniProtKB:Q05933', 'ZFIN:ZDB-GENE-1-2')
    """
    db, _, local_id = cited.partition(":")
    standard = prefixed_id(db, local_id) or cited
    form = _UNIPROT_FORM.fullmatch(standard)
    return form[1] if form else standard


class _Placed:
    """A release, ready for questions about one pair at a time."""

    def __init__(self, release: Annotations, links: Links) -> None:
        self.release = release
        other_ids = pd.Index(pd.concat([links.pairs["id"], links.pairs["alias"]]).unique(), dtype=str)
        ids = release.ids.append(other_ids)
        positions = match_ids(ids, release.ids, links).tolist()
        self._genes = {one: position for position, one in enumerate(prefixed_ids(release)) if one}
        self._genes |= {one: position for one, position in zip(ids.tolist(), positions, strict=True) if position >= 0}

    def gene(self, gene_id: str) -> int | None:
        """A gene's position, by any of its ids. A mere number means nothing without its database's prefix."""
        if gene_id in self._genes:
            return self._genes[gene_id]
        local_id = gene_id.partition(":")[2]
        return None if local_id.isdigit() or not local_id else self._genes.get(local_id)

    @cached_property
    def curated(self) -> Matrix:
        return self.release.at("curated")

    @cached_property
    def shown(self) -> Matrix:
        return self.release.at("experiment")

    @cached_property
    def curated_in_full(self) -> Matrix:
        return self.release.unfold(self.release.counts_as("curated") & ~is_weaker(self.release))

    @cached_property
    def shown_in_full(self) -> Matrix:
        return self.release.unfold(self.release.counts_as("experiment") & ~is_weaker(self.release))


class KnownPairs:
    """What is known of a pair, by the ids of its gene and term. The first release that has the gene answers."""

    def __init__(self, releases: Iterable[Annotations], links: Links) -> None:
        self._releases = [_Placed(release, links) for release in releases]

    def _is_in(self, pairs_of: Callable[[_Placed], Matrix], gene_id: str, term_id: str) -> bool:
        for placed in self._releases:
            if (gene := placed.gene(gene_id)) is not None:
                return placed.release.ontology.find(term_id) in row_of(pairs_of(placed), gene)
        return False

    def are_one_gene(self, gene_id: str, other_id: str) -> bool:
        """Whether some release knows both ids as one gene's."""
        genes = [(placed.gene(gene_id), placed.gene(other_id)) for placed in self._releases]
        return any(gene is not None and gene == other for gene, other in genes)

    def has(self, gene_id: str, term_id: str) -> bool:
        """Whether the pair is stated or implied, on any evidence."""
        return self._is_in(lambda placed: placed.release.unfolded, gene_id, term_id)

    def holds(self, gene_id: str, term_id: str) -> bool:
        """Whether the pair is stated or implied, with curated evidence."""
        return self._is_in(lambda placed: placed.curated, gene_id, term_id)

    def shows(self, gene_id: str, term_id: str) -> bool:
        """Whether the pair is stated or implied, by experiment."""
        return self._is_in(lambda placed: placed.shown, gene_id, term_id)

    def holds_in_full(self, gene_id: str, term_id: str) -> bool:
        """Whether it is held by more than a weaker relation. Experiments decide that, where there are any."""
        if self.shows(gene_id, term_id):
            return self._is_in(lambda placed: placed.shown_in_full, gene_id, term_id)
        return self._is_in(lambda placed: placed.curated_in_full, gene_id, term_id)

    def denies(self, gene_id: str, term_id: str) -> bool:
        """Whether a NOT rules the pair out."""
        return self._is_in(lambda placed: placed.release.ruled_out, gene_id, term_id)
