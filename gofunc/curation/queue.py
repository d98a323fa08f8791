"""The review queue: a run's suggestions, as filtered and as decided so far."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, column_sizes, row_of
from gofunc.common.caching import once_per_object
from gofunc.common.enums import WordedEnum
from gofunc.curation.filters import Filters, Order
from gofunc.curation.lookup import FoundGenes, genes_named
from gofunc.curation.states import DecidedPairs, RowsByGene, State, row_states
from gofunc.data.annotations import Annotations
from gofunc.data.links import Links, match_ids
from gofunc.ranking.blocks import Block
from gofunc.ranking.chains import Ancestors, Caution, Label

STATES = State.all_words()
"""Each state's words, by its value."""
RETIRED = State.RETIRED
ORDERS = tuple(order.value for order in Order)
STATE_COLUMNS = ("gene", "term", "decision", "suggested")
"""The columns of the decisions that `Queue.states` reads."""
_STATE_AFTER = {
    "accept": State.ACCEPTED.value,
    "reject": State.REJECTED.value,
    "defer": State.DEFERRED.value,
    "not": State.REJECTED.value,
}


@cache
def _warning_text(block: int, caution_bits: int) -> str:
    warnings = [caution.words for caution in Caution if caution_bits & caution]
    if block != Block.NONE:
        warnings.insert(0, Block(block).words)
    return "; ".join(warnings)


def _is_among(values: Array, kind: type[WordedEnum], chosen_words: Collection[str]) -> Array:
    """A mask of the values whose member of `kind` has one of the chosen words."""
    is_chosen = np.array([member.words in chosen_words for member in kind])
    return is_chosen[values]


def _interleaved(first: Array, second: Array) -> Array:
    return np.column_stack([first, second]).ravel().astype(np.int32)


@dataclass(frozen=True, eq=False)
class Queue:
    """A run's suggestions. A row is known by its position in `pairs`, which never changes.

    Parameters
    ----------
    release
        The release that the run predicted from.
    pairs
        The result of `gofunc.ranking.chains.suggestions`, with a `block` column.
    links
        Other ids of the release's genes.
    """

    release: Annotations
    pairs: pd.DataFrame
    links: Links

    @property
    @once_per_object
    def gene(self) -> Array:
        """The position of each row's gene in the release."""
        return self.pairs["gene"].to_numpy()

    @property
    @once_per_object
    def term(self) -> Array:
        """The position of each row's term in the ontology."""
        return self.pairs["term"].to_numpy()

    @property
    @once_per_object
    def carriers(self) -> Array:
        """How many of the release's genes have each term."""
        return column_sizes(self.release.unfolded)

    @property
    @once_per_object
    def rank(self) -> Array:
        """The place in the queue of each row's chain, from 1."""
        chains_so_far = np.cumsum(self._is_best_of_chain(), dtype=np.int32)
        return chains_so_far[self.pairs["best"].to_numpy()]

    def _is_best_of_chain(self) -> Array:
        return self.pairs["best"].to_numpy() == np.arange(len(self.pairs))

    @property
    @once_per_object
    def _head_rows(self) -> Array:
        """The rows that stand for chains, in the order of each chain's best."""
        return self.pairs["head"].to_numpy()[self._is_best_of_chain()]

    @property
    @once_per_object
    def _by_gene(self) -> RowsByGene:
        return RowsByGene.of(self.gene, len(self.release.ids))

    @property
    @once_per_object
    def _gene_text(self) -> pd.Series:
        genes = self.release.genes
        return (genes.index.to_series() + " " + genes["symbol"] + " " + genes["name"]).str.lower()

    @property
    @once_per_object
    def _group_ranks(self) -> dict[Order, Array]:
        """The rank of each row's gene, and of its term, by their best row.

        All rows count, decided or not, so that deciding one does not move the rest.
        """
        gene_ranks, _ = pd.factorize(self.gene)
        term_ranks, _ = pd.factorize(self.term)
        return {Order.GENE: gene_ranks.astype(np.int32), Order.TERM: term_ranks.astype(np.int32)}

    def of_gene(self, gene: int) -> Array:
        """The rows of the gene at a position, best first."""
        by_gene = self._by_gene
        return by_gene.rows[by_gene.starts[gene] : by_gene.starts[gene + 1]]

    def rows_of(self, gene: str, term: str) -> list[int]:
        """Find a pair by its ids.

        Parameters
        ----------
        gene, term
            Ids. They may be aliases, or unknown to the release and its ontology.

        Returns
        -------
        list of int
            The pair's row, or nothing.
        """
        gene_position = match_ids(pd.Index([gene]), self.release.ids, self.links)[0]
        if gene_position < 0:
            return []
        term_position = self.release.ontology.positions([term])[0]
        rows = self.of_gene(gene_position)
        return rows[self.term[rows] == term_position].tolist()

    def states(self, decisions: pd.DataFrame) -> Array:
        """Work out where each row stands. Rejecting a term retires its descendants, and accepting one its ancestors.

        Parameters
        ----------
        decisions
            The standing decisions, oldest first, with `STATE_COLUMNS`. Unknown genes and terms are passed over.

        Returns
        -------
        Array
            Each row's `State`.
        """
        ontology = self.release.ontology
        genes = match_ids(pd.Index(decisions["gene"]), self.release.ids, self.links)
        decided_states = decisions["decision"].map(_STATE_AFTER).to_numpy()
        swapped_states = np.full(len(genes), State.SWAPPED.value)
        # Each decision counts twice: on the term that it replaced, if there was one, and then on its own.
        decided = DecidedPairs(
            genes=_interleaved(genes, genes),
            terms=_interleaved(ontology.positions(decisions["suggested"]), ontology.positions(decisions["term"])),
            states=_interleaved(swapped_states, decided_states),
        )
        return row_states(self._by_gene, self.term, decided, Ancestors.of(ontology))

    def find_genes(self, names: Sequence[str]) -> FoundGenes:
        """Look genes up.

        Parameters
        ----------
        names
            Ids, or symbols in any letter case.

        Returns
        -------
        FoundGenes
            A mask of the release's genes, and the names that match none.
        """
        return genes_named(self.release, self.links, names)

    def _search(self, text: str, rows: Array) -> Array:
        """Those of the rows that hold every word of the text, after all the rows of a term that it names."""
        if not text.strip():
            return rows
        ontology = self.release.ontology
        keep = np.ones(len(rows), bool)
        for word in text.lower().split():
            matching_genes = self._gene_text.str.contains(word, regex=False).to_numpy()
            matching_terms = ontology.search(word)
            keep &= matching_genes[self.gene[rows]] | matching_terms[self.term[rows]]
        rows = rows[keep]
        for named_term in ontology.positions(ontology.named(text)):
            other_rows = rows[self.term[rows] != named_term]
            rows = np.append(np.flatnonzero(self.term == named_term), other_rows)
        return rows

    def select(self, filters: Filters, states: Array) -> Array:
        """Choose the rows to show. Text that is one term's id or name puts all that term's rows first.

        Parameters
        ----------
        filters
            What the curator asks to see.
        states
            The result of `states`.

        Returns
        -------
        Array
            The rows, in order.
        """
        rows = self._head_rows if filters.fold else np.arange(len(self.pairs))
        rows = self._search(filters.text, rows)
        keep = filters.allowed_terms(self.release.ontology, self.carriers)[self.term[rows]]
        keep &= self.pairs["doubt"].to_numpy()[rows] == 0
        if filters.genes:
            keep &= self.find_genes(filters.genes).mask[self.gene[rows]]
        if filters.labels:
            keep &= _is_among(self.pairs["label"].to_numpy()[rows], Label, filters.labels)
        if filters.states:
            chosen_states = set(filters.states)
            if State.ACCEPTED.words in chosen_states:
                chosen_states.add(State.SWAPPED.words)
            keep &= _is_among(states[rows], State, chosen_states)
        rows = rows[keep]
        if filters.order == Order.RANK:
            return rows
        group_ranks = self._group_ranks[Order(filters.order)]
        return rows[np.argsort(group_ranks[rows], kind="stable")]

    def cautions(self, rows: Array) -> list[str]:
        """Put the rows' cautions into words.

        Parameters
        ----------
        rows
            Positions in the queue.

        Returns
        -------
        list of str
            One text for each row. It starts with any block that the paper's protocol let through.
        """
        blocks = self.pairs["block"].to_numpy()[rows].tolist()
        caution_bits = self.pairs["caution"].to_numpy()[rows].tolist()
        return list(map(_warning_text, blocks, caution_bits))

    def alternatives(self, row: int) -> pd.DataFrame:
        """Find broader and narrower terms that a curator could accept in place of a row's.

        Parameters
        ----------
        row
            A position in the queue.

        Returns
        -------
        DataFrame
            `term` (a position), `broader` and `score`. The relatives that the run scored for this gene come first,
            and then the term's other parents and children. Roots, and terms that the gene has, are left out.
        """
        ontology = self.release.ontology
        gene = self.gene[row]
        term = self.term[row]
        gene_rows = self.of_gene(gene)
        scores = pd.Series(self.pairs["score"].to_numpy()[gene_rows], self.term[gene_rows])

        ancestors = row_of(ontology.closure, term)
        descendants = row_of(ontology.below, term)
        scored_relatives = np.intersect1d(scores.index, np.union1d(ancestors, descendants))
        neighbours = np.union1d(row_of(ontology.parents, term), row_of(ontology.children, term))
        terms = np.union1d(scored_relatives, neighbours)
        is_known = np.isin(terms, row_of(self.release.unfolded, gene))
        terms = terms[(terms != term) & ~is_known & ~ontology.is_root[terms]]

        columns = {"term": terms, "broader": np.isin(terms, ancestors), "score": scores.reindex(terms).array}
        return pd.DataFrame(columns).sort_values("score", ascending=False, kind="stable")
