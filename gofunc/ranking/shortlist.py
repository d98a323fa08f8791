"""Keeping the best pairs from a stream of score blocks, overall, for each gene and for each term."""

import numpy as np
from numba import njit

from gofunc.common.arrays import Array, uniform

# A pair's key is its score's float32 bits, which sort like the score, over 32 bits of a seeded shuffle.
_SHIFT = np.uint64(32)


@njit(cache=True, nogil=True)
def _replace_least(keys: Array, pairs: Array, key: int, pair: int) -> None:
    at = 0
    while 2 * at + 1 < len(keys):
        child = 2 * at + 1
        if child + 1 < len(keys) and keys[child + 1] < keys[child]:
            child += 1
        if keys[child] >= key:
            break
        keys[at], pairs[at], at = keys[child], pairs[child], child
    keys[at], pairs[at] = key, pair


@njit(cache=True, nogil=True)
def _offer(bits: Array, genes: Array, gene_salt: Array, term_salt: Array, keys: tuple, pairs: tuple) -> None:
    overall, by_gene, by_term = keys
    floor = (by_term[:, 0] >> _SHIFT).astype(np.int32)
    for row, gene in enumerate(genes):
        least = np.int32(max(min(overall[0], by_gene[gene, 0]) >> _SHIFT, np.uint64(1)))
        for term in range(bits.shape[1]):
            if bits[row, term] < min(least, floor[term]) or bits[row, term] <= 0:
                continue
            mixed = (gene_salt[gene] ^ term_salt[term]) * np.uint64(0xBF58476D1CE4E5B9)
            mixed = (mixed ^ (mixed >> np.uint64(29))) * np.uint64(0x94D049BB133111EB)
            key, pair = np.uint64(bits[row, term]) << _SHIFT | mixed >> _SHIFT, gene * bits.shape[1] + term
            if key > overall[0]:
                _replace_least(overall, pairs[0], key, pair)
            if key > by_gene[gene, 0]:
                _replace_least(by_gene[gene], pairs[1][gene], key, pair)
            if key > by_term[term, 0]:
                _replace_least(by_term[term], pairs[2][term], key, pair)
                floor[term] = by_term[term, 0] >> _SHIFT
            least = np.int32(min(overall[0], by_gene[gene, 0]) >> _SHIFT)


class Shortlist:
    """Pairs with positive scores. Ties fall by a seeded shuffle that ignores the order of the blocks."""

    def __init__(self, shape: tuple[int, int], *, overall: int, each: int, seed: int) -> None:
        self._width = shape[1]
        self._salts = [(uniform(seed, side, np.arange(n)) * 2**53).astype(np.uint64) for side, n in enumerate(shape)]
        sizes = (max(min(overall, shape[0] * shape[1]), 1),), (shape[0], each), (shape[1], each)
        self._keys = tuple(np.zeros(size, np.uint64) for size in sizes)
        self._pairs = tuple(np.zeros(size, np.int64) for size in sizes)

    def add(self, genes: Array, scores: Array) -> None:
        bits = np.ascontiguousarray(scores, np.float32).view(np.int32)
        _offer(bits, genes.astype(np.int64), self._salts[0], self._salts[1], self._keys, self._pairs)

    def best_first(self) -> tuple[Array, Array, Array]:
        """Genes, columns and scores."""
        keys, pairs = (np.concatenate([part.ravel() for part in parts]) for parts in (self._keys, self._pairs))
        pairs, first = np.unique(pairs[keys > 0], return_index=True)
        keys = keys[keys > 0][first]
        order = np.argsort(~keys, kind="stable")
        genes, columns = np.divmod(pairs[order], max(self._width, 1))
        return genes, columns, (keys[order] >> _SHIFT).astype(np.uint32).view(np.float32)
