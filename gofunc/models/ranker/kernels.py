"""The ranker's hot loops: finding similar genes, and tallying what they and other evidence say."""

import numpy as np
from numba import njit
from scipy import sparse

from gofunc.common.arrays import Array, Matrix, as_csr
from gofunc.common.work import map_in_threads

Parts = tuple[Array, Array, Array]


def _parts(matrix: Matrix) -> Parts:
    matrix = as_csr(matrix)
    return matrix.indptr, matrix.indices, matrix.data.astype(np.float32, copy=False)


@njit(cache=True, nogil=True)
def _keep_best(best: Array, values: Array, count: int, item: int, value: float) -> int:
    """Insert into a list that is sorted best first and no longer than its arrays. Returns its new length."""
    at = min(count, len(best) - 1)
    while at > 0 and values[at - 1] < value:
        best[at], values[at] = best[at - 1], values[at - 1]
        at -= 1
    best[at], values[at] = item, value
    return min(count + 1, len(best))


@njit(cache=True, nogil=True)
def _nearest(genes: Array, tokens: Parts, holders: Parts, own: Array, others: int, k: int) -> tuple[Array, Array]:
    best, values = np.zeros((len(genes), k), np.int32), np.zeros((len(genes), k), np.float32)
    total, touched = np.zeros(others, np.float32), np.empty(others + 1, np.int32)
    for row in range(len(genes)):
        seen, count = 0, 0
        for entry in range(tokens[0][genes[row]], tokens[0][genes[row] + 1]):
            token, weight = tokens[1][entry], tokens[2][entry]
            for at in range(holders[0][token], holders[0][token + 1]):
                other = holders[1][at]
                touched[seen] = other
                seen += total[other] == 0
                total[other] += weight * holders[2][at]
        floor = np.float32(0)
        for i in range(seen):
            other = touched[i]
            if total[other] > floor and other != own[row]:
                count = _keep_best(best[row], values[row], count, other, total[other])
                floor = values[row, k - 1]
            total[other] = 0
    return best, values


def nearest(ours: Matrix, theirs: Matrix, genes: Array, k: int, *, same: bool) -> Matrix:
    """For each of our `genes`, the k of theirs with the largest dot product. With `same`, never the gene itself."""
    tokens, holders = _parts(ours), _parts(theirs.T)
    own = genes if same else np.full_like(genes, -1)

    def search(part: Array) -> tuple[Array, Array]:
        return _nearest(genes[part], tokens, holders, own[part], theirs.shape[0], k)

    best, values = map(
        np.concatenate, zip(*map_in_threads(search, np.array_split(np.arange(len(genes)), 16)), strict=True)
    )
    starts = np.arange(len(genes) + 1) * k
    return as_csr(sparse.csr_array((values.ravel(), best.ravel(), starts), shape=(len(genes), theirs.shape[0])))


@njit(cache=True, nogil=True)
def _tally(
    rows: Array, links: Parts, says: Parts, source: Array, trust: Array, known: Parts, prior: Array, k: int
) -> tuple[Array, Array, Array]:
    width, sources = len(prior), len(trust)
    found = np.zeros((width, 2 * sources), np.float32)
    merit, touched, is_known = np.zeros(width, np.float32), np.empty(width + 1, np.int32), np.zeros(width, np.bool_)
    best, values = np.zeros(k, np.int32), np.zeros(k, np.float32)
    out_row, out_term = np.empty(len(rows) * k, np.int32), np.empty(len(rows) * k, np.int32)
    out, made = np.empty((len(rows) * k, 2 * sources), np.float32), 0
    for row in rows:
        seen, count = 0, 0
        for entry in range(known[0][row], known[0][row + 1]):
            is_known[known[1][entry]] = True
        for entry in range(links[0][row], links[0][row + 1]):
            witness, weight = links[1][entry], links[2][entry]
            at = 2 * source[witness]
            for said in range(says[0][witness], says[0][witness + 1]):
                term, value = says[1][said], weight * says[2][said]
                touched[seen] = term
                seen += merit[term] == 0
                merit[term] = 1
                found[term, at] += value
                found[term, at + 1] = max(found[term, at + 1], value)
        for i in range(seen):
            term = touched[i]
            value = prior[term]
            for one in range(sources):
                value += trust[one, 0] * found[term, 2 * one] + trust[one, 1] * found[term, 2 * one + 1]
            if not is_known[term] and (count < k or value > values[k - 1]):
                count = _keep_best(best, values, count, term, value)
        for i in range(count):
            out_row[made], out_term[made] = row, best[i]
            for j in range(2 * sources):
                out[made, j] = found[best[i], j]
            made += 1
        for i in range(seen):
            merit[touched[i]] = 0
            for j in range(2 * sources):
                found[touched[i], j] = 0
        for entry in range(known[0][row], known[0][row + 1]):
            is_known[known[1][entry]] = False
    return out_row[:made], out_term[:made], out[:made]


def tally(
    sources: list[tuple[Matrix, Matrix]], trust: Array, known: Matrix, prior: Array, k: int
) -> tuple[Array, Array, Array]:
    """Each row's k most promising novel terms, with the sum and the maximum of what each source says of them.

    A source is a row × witness matrix and a witness × term matrix. `trust` weighs those sums and maxima, and
    `prior` each term, only to choose the k.
    """
    links = _parts(sparse.hstack([link for link, _ in sources], format="csr"))
    says = _parts(sparse.vstack([said for _, said in sources], format="csr"))
    source = np.repeat(np.arange(len(sources), dtype=np.int32), [said.shape[0] for _, said in sources])
    arguments = links, says, source, trust.astype(np.float32), _parts(known), prior.astype(np.float32), k
    done = map_in_threads(lambda rows: _tally(rows, *arguments), np.array_split(np.arange(known.shape[0]), 8))
    rows, terms, found = map(np.concatenate, zip(*done, strict=True))
    return rows, terms, found


@njit(cache=True, nogil=True)
def _overlap(held: Parts, weights: Parts, rows: Array, terms: Array, width: int) -> Array:
    out, holder = np.zeros(len(rows), np.float32), np.full(width, -1)
    for pair in range(len(rows)):
        if pair == 0 or rows[pair] != rows[pair - 1]:
            for entry in range(held[0][rows[pair]], held[0][rows[pair] + 1]):
                holder[held[1][entry]] = rows[pair]
        for entry in range(weights[0][terms[pair]], weights[0][terms[pair] + 1]):
            out[pair] += weights[2][entry] * (holder[weights[1][entry]] == rows[pair])
    return out


def overlap(held: Matrix, weights: Matrix, rows: Array, terms: Array) -> Array:
    """For each (row, term), the sum of the term's weights on the columns that the row holds."""
    return _overlap(_parts(held), _parts(weights), rows.astype(np.int32), terms.astype(np.int32), held.shape[1])
