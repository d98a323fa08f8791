"""The review queue: a run's suggestions, as filtered and as decided so far."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pandas as pd
from numba import njit

from gofunc.common.arrays import Array, column_sizes, row_of
from gofunc.data.annotations import Annotations
from gofunc.data.links import Links, match_ids, match_proteins, no_pairs
from gofunc.ranking.blocks import BLOCKS
from gofunc.ranking.chains import CAUTIONS, LABELS, is_under

STATES = ("Undecided", "Accepted", "Rejected", "Deferred", "Retired", "Swapped")
UNDECIDED, ACCEPTED, REJECTED, DEFERRED, RETIRED, SWAPPED = range(len(STATES))
ORDERS = ("Rank", "Gene", "Term")
STATE_COLUMNS = ("gene", "term", "decision", "suggested")
_STATE_OF = {"accept": ACCEPTED, "reject": REJECTED, "defer": DEFERRED}


@dataclass(frozen=True, kw_only=True)
class Filters:
    """An empty field lets everything through."""

    aspects: Collection[str] = ()
    labels: Collection[str] = ()
    states: Collection[str] = ()
    most_carriers: int | None = None
    """Only terms that at most this many genes have."""
    branches: Collection[str] = ()
    """Only terms at or under these GO ids."""
    slim: str | None = None
    """Only terms at or under a term of this subset, other than a root."""
    genes: Sequence[str] = ()
    text: str = ""
    fold: bool = True
    order: str = "Rank"


@njit(cache=True, nogil=True)
def _states(order: Array, first: Array, terms: Array, decided: Array, starts: Array, ancestors: Array) -> Array:
    states = np.zeros(len(terms), np.int8)
    for row in range(len(decided)):
        gene, term, state = decided[row]
        for pair in order[first[gene] : first[gene + 1]]:
            if terms[pair] == term:
                states[pair] = state
            elif states[pair] in (UNDECIDED, DEFERRED) and (
                (state == ACCEPTED and is_under(starts, ancestors, term, terms[pair]))
                or (state == REJECTED and is_under(starts, ancestors, terms[pair], term))
            ):
                states[pair] = RETIRED
    return states


@dataclass(frozen=True, eq=False)
class Queue:
    """Rows are known by their position in `pairs`, which never changes."""

    release: Annotations
    pairs: pd.DataFrame
    links: Links

    @cached_property
    def gene(self) -> Array:
        return self.pairs["gene"].to_numpy()

    @cached_property
    def term(self) -> Array:
        return self.pairs["term"].to_numpy()

    @cached_property
    def carriers(self) -> Array:
        return column_sizes(self.release.unfolded)

    @cached_property
    def _by_gene(self) -> tuple[Array, Array]:
        first = np.append(0, np.bincount(self.gene, minlength=len(self.release.ids)).cumsum())
        return np.argsort(self.gene, kind="stable"), first

    @cached_property
    def _heads(self) -> Array:
        """The pairs that stand for chains, in the order of each chain's best."""
        head, best = self.pairs["head"].to_numpy(), self.pairs["best"].to_numpy()
        return head[best == np.arange(len(best))]

    @cached_property
    def rank(self) -> Array:
        """The place in the queue of each pair's chain, from 1."""
        best = self.pairs["best"].to_numpy()
        return np.cumsum(best == np.arange(len(best)), dtype=np.int32)[best]

    @cached_property
    def _searchable(self) -> pd.Series:
        genes = self.release.genes
        return (genes.index.to_series() + " " + genes["symbol"] + " " + genes["name"]).str.lower()

    def of_gene(self, gene: int) -> Array:
        order, first = self._by_gene
        return order[first[gene] : first[gene + 1]]

    def rows_of(self, gene: str, term: str) -> list[int]:
        """The row of a pair that is given by ids: a list of one or none."""
        found = match_ids(pd.Index([gene]), self.release.ids, self.links)[0]
        own = self.of_gene(found) if found >= 0 else np.zeros(0, int)
        return own[self.term[own] == self.release.ontology.positions([term])[0]].tolist()

    def states(self, decisions: pd.DataFrame) -> Array:
        """Each pair's state. Rejecting a term retires its descendants, and accepting one its ancestors."""
        go = self.release.ontology
        gene = match_ids(pd.Index(decisions["gene"]), self.release.ids, self.links)
        own = np.column_stack([gene, go.positions(decisions["term"]), decisions["decision"].map(_STATE_OF)])
        swapped = np.column_stack([gene, go.positions(decisions["suggested"]), np.full(len(gene), SWAPPED)])
        decided = np.stack([swapped, own], axis=1).reshape(-1, 3).astype(np.int32)
        return _states(
            *self._by_gene, self.term, decided[(decided >= 0).all(axis=1)], go.closure.indptr, go.closure.indices
        )

    def find_genes(self, names: Sequence[str]) -> tuple[Array, list[str]]:
        """A mask of the genes with these ids or symbols, and the names that match none."""
        wanted, symbols = pd.Index(list(dict.fromkeys(names)), dtype=str), self.release.symbols.str.lower()
        found = match_proteins(wanted, self.release, self.links, no_pairs())
        mask = symbols.isin(wanted.str.lower()).to_numpy(copy=True)
        mask[found[found >= 0]] = True
        return mask, list(wanted[(found < 0) & ~wanted.str.lower().isin(symbols[mask])])

    def _terms(self, filters: Filters) -> Array:
        go = self.release.ontology
        terms = self.carriers <= (np.inf if filters.most_carriers is None else filters.most_carriers)
        if filters.aspects:
            terms &= np.isin(go.aspect, list(filters.aspects))
        if filters.branches:
            terms &= go.under(go.positions(filters.branches))
        if filters.slim:
            slim = go.subsets[filters.slim]
            terms &= go.under(slim[~go.is_root[slim]])
        return terms

    def _matching(self, text: str, rows: Array) -> Array:
        """Each word must be in the gene's id, symbol or name, or in the term's id or name."""
        keep = np.ones(len(rows), bool)
        for word in text.lower().split():
            in_gene = self._searchable.str.contains(word, regex=False).to_numpy()
            keep &= in_gene[self.gene[rows]] | self.release.ontology.search(word)[self.term[rows]]
        return rows[keep]

    def select(self, filters: Filters, states: Array) -> Array:
        """The rows to show, in order. Text that is one term's id or name puts all that term's pairs first."""
        go, shown = self.release.ontology, [*filters.states, *["Swapped"] * ("Accepted" in filters.states)]
        rows = self._matching(filters.text, self._heads if filters.fold else np.arange(len(self.pairs)))
        for exact in go.positions(go.named(filters.text) if filters.text.strip() else []):
            rows = np.append(np.flatnonzero(self.term == exact), rows[self.term[rows] != exact])
        keep = self._terms(filters)[self.term[rows]]
        if filters.genes:
            keep &= self.find_genes(filters.genes)[0][self.gene[rows]]
        for chosen, names, values in (
            (filters.labels, LABELS, self.pairs["label"].to_numpy()),
            (shown, STATES, states),
        ):
            if chosen:
                keep &= np.isin(names, list(chosen))[values[rows]]
        rows = rows[keep]
        if filters.order == "Rank":
            return rows
        # Groups keep the place of their best row among all rows, so that deciding one does not move the rest.
        return rows[np.argsort(self._group_rank[filters.order][rows], kind="stable")]

    @cached_property
    def _group_rank(self) -> dict[str, Array]:
        return {
            "Gene": pd.factorize(self.gene)[0].astype(np.int32),
            "Term": pd.factorize(self.term)[0].astype(np.int32),
        }

    def cautions(self, rows: Array) -> list[str]:
        """Each row's cautions as one text, after any block that the paper's protocol lets through."""

        @cache
        def words(block: int, flags: int) -> str:
            blocked = [text for kind, text in BLOCKS.items() if kind == block]
            return "; ".join(blocked + [text for flag, text in CAUTIONS.items() if flags & flag])

        return list(map(words, *(self.pairs[name].to_numpy()[rows].tolist() for name in ("block", "caution"))))

    def alternatives(self, row: int) -> pd.DataFrame:
        """Broader and narrower terms for a row: the rest of its chain, with scores, then its parents and children."""
        go, term, others = self.release.ontology, self.term[row], self.of_gene(self.gene[row])
        scores = pd.Series(self.pairs["score"].to_numpy()[others], self.term[others])
        broader, narrower = row_of(go.closure, term), row_of(go.below, term)
        near = np.union1d(row_of(go.parents, term), row_of(go.children, term))
        terms = np.union1d(np.intersect1d(scores.index, np.union1d(broader, narrower)), near)
        terms = terms[
            (terms != term) & ~np.isin(terms, row_of(self.release.unfolded, self.gene[row])) & ~go.is_root[terms]
        ]
        table = pd.DataFrame({"term": terms, "broader": np.isin(terms, broader), "score": scores.reindex(terms).array})
        return table.sort_values("score", ascending=False, kind="stable")
