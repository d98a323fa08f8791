"""Keeping the best pairs from a stream of score blocks, overall, for each gene and for each term.

Pairs are compared by one 64-bit key. Its upper half is the bits of the float32 score, which sort as a positive score
does. Its lower half is a seeded hash of the gene and the term, which breaks ties. Genes and terms are positions.
"""

from typing import NamedTuple

import numpy as np

from gofunc.common.arrays import Array, uniform
from gofunc.common.compiled import kernel, kernel_step

_HALF = np.uint64(32)
_EMPTY = 0
"""The key of a place that holds no pair yet. Every positive score beats it."""


class ScoredPairs(NamedTuple):
    """Pairs of a gene and a term, by position in the score blocks."""

    genes: Array
    columns: Array
    scores: Array


class _Heaps(NamedTuple):
    """One min-heap to a row, so the worst pair that a heap keeps is in column 0."""

    keys: Array
    pairs: Array
    """gene × number of terms + term."""


class _Salts(NamedTuple):
    """A random integer for each gene and for each term."""

    of_gene: Array
    of_term: Array


def _empty_heaps(count: int, size: int) -> _Heaps:
    return _Heaps(keys=np.zeros((count, size), np.uint64), pairs=np.zeros((count, size), np.int64))


def _salts(seed: int, axis: int, count: int) -> Array:
    return (uniform(seed, axis, np.arange(count)) * 2**53).astype(np.uint64)


class Shortlist:
    """The best pairs with positive scores. Ties fall by a seeded shuffle that ignores the order of the blocks.

    Parameters
    ----------
    shape
        The numbers of genes and of terms.
    overall
        How many of the best pairs to keep.
    each
        How many of each gene's best, and of each term's best, to keep as well. At least 1.
    seed
        Decides the order of ties.

    Examples
    --------
    >>> shortlist = Shortlist((2, 2), overall=1, each=1, seed=0)
    >>> shortlist.add(np.array([0, 1]), np.array([[1.0, 0.5], [0.25, 0.75]]))
    >>> shortlist.best_first().scores.tolist()
    [1.0, 0.75]
    """

    def __init__(self, shape: tuple[int, int], *, overall: int, each: int, seed: int) -> None:
        gene_count, term_count = shape
        self._term_count = term_count
        self._salts = _Salts(of_gene=_salts(seed, 0, gene_count), of_term=_salts(seed, 1, term_count))
        self._overall = _empty_heaps(1, max(min(overall, gene_count * term_count), 1))
        self._by_gene = _empty_heaps(gene_count, each)
        self._by_term = _empty_heaps(term_count, each)
        # The score bits of each term's worst pair, side by side so that scanning them stays in the processor's cache.
        self._term_floors = np.zeros(term_count, np.int32)

    def add(self, genes: Array, scores: Array) -> None:
        """Offer a block of scores, with a row for each of the `genes` and a column for every term."""
        score_bits = np.ascontiguousarray(scores, np.float32).view(np.int32)
        genes = genes.astype(np.int64)
        _offer(score_bits, genes, self._salts, self._overall, self._by_gene, self._by_term, self._term_floors)

    def add_pairs(self, pairs: ScoredPairs) -> None:
        """Offer single pairs, each at most once."""
        score_bits = np.ascontiguousarray(pairs.scores, np.float32).view(np.int32)
        genes = pairs.genes.astype(np.int64)
        columns = pairs.columns.astype(np.int64)
        _offer_pairs(score_bits, genes, columns, self._salts, self._overall, self._by_gene, self._by_term)

    def best_first(self) -> ScoredPairs:
        """Every pair that is kept, once."""
        all_heaps = self._overall, self._by_gene, self._by_term
        keys = np.concatenate([heaps.keys.ravel() for heaps in all_heaps])
        pairs = np.concatenate([heaps.pairs.ravel() for heaps in all_heaps])
        is_filled = keys != _EMPTY
        pairs, first_places = np.unique(pairs[is_filled], return_index=True)
        keys = keys[is_filled][first_places]
        falling = np.argsort(~keys, kind="stable")
        genes, columns = np.divmod(pairs[falling], max(self._term_count, 1))
        scores = (keys[falling] >> _HALF).astype(np.uint32).view(np.float32)
        return ScoredPairs(genes, columns, scores)


@kernel
def _offer(
    score_bits: Array,
    genes: Array,
    salts: _Salts,
    overall: _Heaps,
    by_gene: _Heaps,
    by_term: _Heaps,
    term_floors: Array,
) -> None:
    term_count = score_bits.shape[1]
    for row in range(len(genes)):
        gene = genes[row]
        gene_floor = _score_bits(min(overall.keys[0, 0], by_gene.keys[gene, 0]))
        for term in range(term_count):
            bits = score_bits[row, term]
            if bits <= 0 or bits < min(gene_floor, term_floors[term]):
                continue
            _keep(bits, gene, term, salts, overall, by_gene, by_term)
            term_floors[term] = _score_bits(by_term.keys[term, 0])
            gene_floor = _score_bits(min(overall.keys[0, 0], by_gene.keys[gene, 0]))


@kernel
def _offer_pairs(
    score_bits: Array, genes: Array, terms: Array, salts: _Salts, overall: _Heaps, by_gene: _Heaps, by_term: _Heaps
) -> None:
    for place in range(len(genes)):
        if score_bits[place] > 0:
            _keep(score_bits[place], genes[place], terms[place], salts, overall, by_gene, by_term)


@kernel_step
def _keep(bits: int, gene: int, term: int, salts: _Salts, overall: _Heaps, by_gene: _Heaps, by_term: _Heaps) -> None:
    """Put a pair into each heap whose worst it beats."""
    key = _key(bits, salts.of_gene[gene], salts.of_term[term])
    pair = gene * len(salts.of_term) + term
    if key > overall.keys[0, 0]:
        _replace_worst(overall.keys[0], overall.pairs[0], key, pair)
    if key > by_gene.keys[gene, 0]:
        _replace_worst(by_gene.keys[gene], by_gene.pairs[gene], key, pair)
    if key > by_term.keys[term, 0]:
        _replace_worst(by_term.keys[term], by_term.pairs[term], key, pair)


@kernel_step
def _key(score_bits: int, gene_salt: np.uint64, term_salt: np.uint64) -> np.uint64:
    """The score above a hash of the salts, whose multipliers are those of SplitMix64."""
    mixed = (gene_salt ^ term_salt) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(29))) * np.uint64(0x94D049BB133111EB)
    return (np.uint64(score_bits) << _HALF) | (mixed >> _HALF)


@kernel_step
def _score_bits(key: np.uint64) -> np.int32:
    return np.int32(key >> _HALF)


@kernel_step
def _replace_worst(keys: Array, pairs: Array, key: np.uint64, pair: int) -> None:
    """Put a pair at the top of one heap, and let it sink to its place."""
    place = 0
    while 2 * place + 1 < len(keys):
        child = 2 * place + 1
        if child + 1 < len(keys):
            # The lesser child, with no branch: either is as likely, so the processor could not predict one.
            child += keys[child + 1] < keys[child]
        if keys[child] >= key:
            break
        keys[place] = keys[child]
        pairs[place] = pairs[child]
        place = child
    keys[place] = key
    pairs[place] = pair
