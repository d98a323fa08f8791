"""From ranked pairs to suggestions: one for each chain of terms, with a label and cautions.

A model that scores a term highly for a gene scores its ancestors highly too. Such pairs form a chain, and a curator
needs to see only one of them, the chain's head.
"""

from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numba import njit

from gofunc.common.arrays import Array, column_sizes, lookup
from gofunc.common.enums import WordedEnum
from gofunc.data.annotations import Annotations
from gofunc.data.ontology import Ontology
from gofunc.ranking.blocks import catalytic
from gofunc.ranking.prediction import NEW_TO_ORGANISM

HEAD_SCORE_SHARE = 0.9
"""A narrower term heads a chain if it has this share of the chain's best score: it says more, at little more risk."""
_NO_CHAIN_YET = -1


class Label(WordedEnum):
    """How a suggestion stands to what the gene has. Runs store these values in their `label` column."""

    NEW_BRANCH = 0, "New branch"
    REFINES = 1, "Refines a known term"
    ELECTRONIC = 2, "Already electronic"


LABELS = Label.all_words()
"""Each label's words, by its value."""


class Caution(WordedEnum):
    """A reason to look twice. Each is one bit, and runs store a pair's bits together in their `caution` column.

    Stored runs may also have the bits 1 and 4, which are passed over.
    """

    DOMAIN_ONLY = 2, "Catalytic term that rests on sequence features"
    NEW_TO_ORGANISM = 8, NEW_TO_ORGANISM


class Ancestors(NamedTuple):
    """An ontology's closure, in a form that compiled code can read."""

    starts: Array
    """Where each term's ancestors begin in `terms`, and then where the last term's end."""
    terms: Array
    """The positions of each term's ancestors, sorted, with the term itself."""

    @classmethod
    def of(cls, ontology: Ontology) -> Self:
        """The closure of an ontology, without a copy."""
        return cls(ontology.closure.indptr, ontology.closure.indices)


@njit(cache=True, nogil=True, inline="always")
def is_under(ancestors: Ancestors, term: int, above: int) -> bool:
    """Whether the term at position `term` is the one at `above`, or one of its descendants."""
    low = ancestors.starts[term]
    end = ancestors.starts[term + 1]
    place = low + np.searchsorted(ancestors.terms[low:end], above)
    return place < end and ancestors.terms[place] == above


@njit(cache=True, nogil=True, inline="always")
def _count_ancestors(ancestors: Ancestors, term: int) -> int:
    return ancestors.starts[term + 1] - ancestors.starts[term]


@njit(cache=True, nogil=True)
def _find_chains(
    rows_by_gene: Array, genes: Array, terms: Array, scores: Array, ancestors: Ancestors
) -> tuple[Array, Array]:
    """For each row, the row that heads its chain and the row that scores best in it.

    `rows_by_gene` lists each gene's rows together, best first.
    """
    row_count = len(rows_by_gene)
    head_rows = np.full(row_count, _NO_CHAIN_YET, np.int32)
    best_rows = np.empty(row_count, np.int32)
    gene_end = 0
    for place, best in enumerate(rows_by_gene):
        while gene_end < row_count and genes[rows_by_gene[gene_end]] == genes[best]:
            gene_end += 1
        if head_rows[best] != _NO_CHAIN_YET:
            continue

        # The gene's best free row starts a chain. Its deepest descendant that scores nearly as well is the head.
        head = best
        head_depth = _count_ancestors(ancestors, terms[best])
        for row in rows_by_gene[place + 1 : gene_end]:
            if scores[row] < HEAD_SCORE_SHARE * scores[best]:
                break
            depth = _count_ancestors(ancestors, terms[row])
            is_free = head_rows[row] == _NO_CHAIN_YET
            if is_free and depth > head_depth and is_under(ancestors, terms[row], terms[best]):
                head = row
                head_depth = depth

        # The free rows above and below the head join the chain.
        for row in rows_by_gene[place:gene_end]:
            if head_rows[row] != _NO_CHAIN_YET:
                continue
            # Parents come before their children, so only the later term can be under the other.
            later_term = max(terms[row], terms[head])
            earlier_term = min(terms[row], terms[head])
            if is_under(ancestors, later_term, earlier_term):
                head_rows[row] = head
                best_rows[row] = best
    return head_rows, best_rows


def _labels(release: Annotations, genes: Array, terms: Array) -> Array:
    labels = np.full(len(genes), Label.NEW_BRANCH, np.int8)
    labels[release.refines(genes, terms)] = Label.REFINES
    # A run offers a pair that the release holds only if all its evidence is electronic.
    labels[lookup(release.unfolded, genes, terms)] = Label.ELECTRONIC
    return labels


def suggestions(pairs: pd.DataFrame, release: Annotations, from_features: Array) -> pd.DataFrame:
    """Group ranked pairs into chains, and give each pair its label and cautions.

    Parameters
    ----------
    pairs
        Each lane best first, with the positions `gene` and `term`, a `score` and a `doubt`. No chain mixes lanes.
    release
        The release that the pairs were predicted from.
    from_features
        A mask of the pairs whose score rests mainly on domains or hits.

    Returns
    -------
    DataFrame
        `pairs` with four more columns: `head`, the row that stands for the pair's chain; `best`, the chain's
        highest-scoring row; `label`, a `Label`; and `caution`, the bits of each `Caution` that applies.
    """
    genes = pairs["gene"].to_numpy()
    terms = pairs["term"].to_numpy()
    scores = pairs["score"].to_numpy()
    # In the doubtful lane, a gene counts as another gene.
    genes_by_lane = np.where(pairs["doubt"] != 0, genes + len(release.ids), genes)
    rows_by_gene = np.argsort(genes_by_lane, kind="stable")
    head_rows, best_rows = _find_chains(rows_by_gene, genes_by_lane, terms, scores, Ancestors.of(release.ontology))
    labels = _labels(release, genes, terms)
    is_domain_only = np.logical_and(catalytic(release.ontology)[terms], from_features)
    cautions = np.where(is_domain_only, Caution.DOMAIN_ONLY.value, 0).astype(np.int8)
    if len(release):  # to a proteome with no annotation, every term is new
        cautions[column_sizes(release.unfolded)[terms] == 0] |= Caution.NEW_TO_ORGANISM.value
    return pairs.assign(head=head_rows, best=best_rows, label=labels, caution=cautions)
