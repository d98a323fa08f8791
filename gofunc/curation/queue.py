"""The review queue: a run's suggestions, and what the decisions so far make of them."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, column_sizes, row_of
from gofunc.common.caching import once_per_object
from gofunc.curation.entries import TOO_GENERAL
from gofunc.curation.states import STATE_AFTER, DecidedPairs, RowsByGene, State, row_states
from gofunc.data.annotations import Annotations
from gofunc.data.links import Links, match_ids
from gofunc.ranking.blocks import Block
from gofunc.ranking.chains import Ancestors, Caution
from gofunc.ranking.symbols import symbols_of

NO_ROW = -1
"""The row of a pair that the run did not suggest."""
STATE_COLUMNS = ("gene", "term", "decision", "suggested", "reason")
"""The columns of the decisions that `Queue.decided` reads."""
TAIL_SCORE = 0.1
"""A chain that scores under this share of the model's highest possible score is seldom worth a curator's time."""
FEWEST_BEFORE_TAIL = 100
"""A list keeps this many rows out of its tail, so that a search, or a model with low scores, still shows its best."""


class Pairs(NamedTuple):
    """Genes and terms by position, each pair with its row in the queue or `NO_ROW`."""

    genes: Array
    terms: Array
    rows: Array

    def take(self, index: Array | slice) -> "Pairs":
        """The pairs at some positions, or under a mask."""
        return Pairs(self.genes[index], self.terms[index], self.rows[index])

    def followed_by(self, others: "Pairs") -> "Pairs":
        """These pairs, and then some others."""
        return Pairs(*map(np.concatenate, zip(self, others, strict=True)))


class Decided(NamedTuple):
    """The standing decisions, as they fall on a queue."""

    row_states: Array
    """The `State` of each row of the queue."""
    pairs: Pairs
    """Each pair that was decided, whether or not the run suggested it."""
    states: Array
    """The `State` of each of those."""


@cache
def _warning_text(block: int, caution_bits: int) -> str:
    warnings = [caution.words for caution in Caution if caution_bits & caution]
    if block != Block.NONE:
        warnings.insert(0, Block(block).words)
    return "; ".join(warnings)


def is_in_front(pairs: pd.DataFrame, ceiling: float) -> Array:
    """A mask of a run's rows that are not in the tail of its whole queue. `ceiling` is the model's highest score."""
    best_rows = pairs["best"].to_numpy()
    among_first = np.isin(best_rows, np.unique(best_rows)[:FEWEST_BEFORE_TAIL])
    return among_first | (pairs["score"].to_numpy()[best_rows] >= TAIL_SCORE * ceiling)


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
        The result of `gofunc.ranking.chains.suggestions`, with the columns `block` and `doubt`.
    links
        Other ids of the release's genes.
    ceiling
        The highest score that the model can give.
    """

    release: Annotations
    pairs: pd.DataFrame
    links: Links
    ceiling: float = 1.0

    @property
    @once_per_object
    def every_pair(self) -> Pairs:
        """Each row's gene and term."""
        return Pairs(self.pairs["gene"].to_numpy(), self.pairs["term"].to_numpy(), np.arange(len(self.pairs)))

    @property
    @once_per_object
    def carriers(self) -> Array:
        """How many of the release's genes have each term."""
        return column_sizes(self.release.unfolded)

    @property
    @once_per_object
    def is_doubtful(self) -> Array:
        """A mask of the rows that are kept out of the main queue."""
        return self.pairs["doubt"].to_numpy() != 0

    @property
    @once_per_object
    def chain_score(self) -> Array:
        """The best score in each row's chain."""
        return self.pairs["score"].to_numpy()[self.pairs["best"].to_numpy()]

    @property
    @once_per_object
    def is_weak(self) -> Array:
        """A mask of the rows whose chain scores under `TAIL_SCORE`."""
        return self.chain_score < TAIL_SCORE * self.ceiling

    @property
    @once_per_object
    def rank(self) -> Array:
        """The place of each row's chain, from 1. The main queue and the doubtful rows are counted apart."""
        best_rows = self.pairs["best"].to_numpy()
        is_best_of_chain = best_rows == self.every_pair.rows
        main_so_far = np.cumsum(is_best_of_chain & ~self.is_doubtful, dtype=np.int32)
        doubtful_so_far = np.cumsum(is_best_of_chain & self.is_doubtful, dtype=np.int32)
        return np.where(self.is_doubtful, doubtful_so_far[best_rows], main_so_far[best_rows])

    @property
    @once_per_object
    def _by_gene(self) -> RowsByGene:
        return RowsByGene.of(self.every_pair.genes, len(self.release.ids))

    def keys(self, genes: Array, terms: Array) -> pd.Index:
        """A number of its own for each of some pairs, which are given by position."""
        return pd.Index(genes.astype(np.int64) * len(self.release.ontology) + terms)

    @property
    @once_per_object
    def _row_keys(self) -> pd.Index:
        return self.keys(self.every_pair.genes, self.every_pair.terms)

    def at(self, genes: Array, terms: Array) -> Pairs:
        """Find the rows of some pairs, which are given by position."""
        return Pairs(genes, terms, self._row_keys.get_indexer(self.keys(genes, terms)))

    def find(self, gene_ids: pd.Index, term_ids: pd.Index) -> Pairs:
        """Find pairs by their ids, which may be aliases. Those that the release or ontology lacks are left out."""
        genes = match_ids(gene_ids, self.release.ids, self.links)
        terms = self.release.ontology.positions(term_ids)
        is_known = (genes >= 0) & (terms >= 0)
        return self.at(genes[is_known], terms[is_known])

    def of_gene(self, gene: int) -> Array:
        """The rows of the gene at a position, best first."""
        by_gene = self._by_gene
        return by_gene.rows[by_gene.starts[gene] : by_gene.starts[gene + 1]]

    @property
    @once_per_object
    def _by_symbol(self) -> RowsByGene:
        symbols = symbols_of(self.release).of_entry
        return RowsByGene.of(symbols[self.every_pair.genes], len(symbols))

    def _is_settled_by_symbol(self, decided: DecidedPairs) -> Array:
        """A mask of the rows that a verdict settles, if all the entries that share a symbol are one gene."""
        symbols = symbols_of(self.release).of_entry
        is_verdict = (decided.genes >= 0) & (decided.states != State.DEFERRED)
        on_symbols = decided._replace(genes=np.where(is_verdict, symbols[decided.genes], -1).astype(np.int32))
        ancestors = Ancestors.of(self.release.ontology)
        return row_states(self._by_symbol, self.every_pair.terms, on_symbols, ancestors) != State.UNDECIDED

    def decided(self, decisions: pd.DataFrame) -> Decided:
        """Work out where each row stands. Accepting a term retires its ancestors, and ruling it out its descendants.

        A verdict on one entry also retires those rows, and the term's own, for the other entries with its symbol.

        Parameters
        ----------
        decisions
            The standing decisions, oldest first, with `STATE_COLUMNS`. Unknown genes and terms are passed over.

        Returns
        -------
        Decided
        """
        ontology = self.release.ontology
        genes = match_ids(pd.Index(decisions["gene"]), self.release.ids, self.links)
        terms = ontology.positions(decisions["term"])
        swapped_terms = ontology.positions(decisions["suggested"])
        states = decisions["decision"].map(STATE_AFTER).to_numpy(np.int8)
        is_too_general = (decisions["reason"] == TOO_GENERAL).to_numpy()
        rules_out = (states == State.NEGATED) | ((states == State.REJECTED) & ~is_too_general)
        # Each decision counts twice: on the term that it replaced, if there was one, and then on its own.
        in_turn = DecidedPairs(
            genes=_interleaved(genes, genes),
            terms=_interleaved(swapped_terms, terms),
            states=_interleaved(np.full(len(genes), State.SWAPPED.value), states),
            rules_out_narrower=_interleaved(np.zeros(len(genes)), rules_out),
        )
        of_rows = row_states(self._by_gene, self.every_pair.terms, in_turn, Ancestors.of(ontology))
        of_rows[(of_rows == State.UNDECIDED) & self._is_settled_by_symbol(in_turn)] = State.RETIRED

        # A term that is newer than this run's ontology is listed under the one that it replaced.
        terms = np.where(terms >= 0, terms, swapped_terms)
        is_listed = (genes >= 0) & (terms >= 0) & ~self.keys(genes, terms).duplicated(keep="last")
        return Decided(of_rows, self.at(genes[is_listed], terms[is_listed]), states[is_listed])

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

    def scores_of(self, gene: int) -> dict[int, float]:
        """The score of each term that the run suggests for the gene at a position, best first."""
        rows = self.of_gene(gene)
        scores = self.pairs["score"].to_numpy()[rows]
        return dict(zip(self.every_pair.terms[rows].tolist(), scores.tolist(), strict=True))

    def alternatives(self, gene: int, term: int) -> pd.DataFrame:
        """Find broader and narrower terms that a curator could accept in place of one.

        Parameters
        ----------
        gene, term
            Positions in the release and its ontology.

        Returns
        -------
        DataFrame
            `term` (a position), `broader` and `score`. The relatives that the run scored for this gene come first,
            and then the term's other parents and children. Roots, and terms that the gene has, are left out.
        """
        ontology = self.release.ontology
        scores = pd.Series(self.scores_of(gene), dtype=float)
        ancestors = row_of(ontology.closure, term)
        descendants = row_of(ontology.below, term)
        scored_relatives = np.intersect1d(scores.index.to_numpy(int), np.union1d(ancestors, descendants))
        neighbours = np.union1d(row_of(ontology.parents, term), row_of(ontology.children, term))
        terms = np.union1d(scored_relatives, neighbours)
        is_known = np.isin(terms, row_of(self.release.unfolded, gene))
        terms = terms[(terms != term) & ~is_known & ~ontology.is_root[terms]]

        columns = {"term": terms, "broader": np.isin(terms, ancestors), "score": scores.reindex(terms).array}
        return pd.DataFrame(columns).sort_values("score", ascending=False, kind="stable")
