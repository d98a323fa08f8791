"""The ranker's hot loops: finding similar genes, and tallying what they and other witnesses say.

Each loop is one row of a sparse matrix product, of which only the best few columns are kept. scipy would build the
whole product first.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from gofunc.common.arrays import Array, Matrix, as_csr
from gofunc.common.compiled import Csr, Pattern, columns_of, entries_of, float32_csr, kernel, kernel_step, pattern_of
from gofunc.common.work import map_in_threads, run_in_threads

_SEARCH_TASKS = 16
"""Parts of a search for neighbours. Genes differ widely in cost, so there are more parts than most have cores."""
_TALLY_TASKS = 8
"""Parts of a tally. Each needs a table of its own over all terms, so there are fewer."""
_NOBODY = -1
_SUM = 0
_MAXIMUM = 1


class _Best(NamedTuple):
    """The k best items so far, best first. Of two equal items, the earlier stays ahead."""

    items: Array
    values: Array


@kernel_step
def _insert(best: _Best, count: int, item: int, value: float) -> int:
    """Add an item to the `count` that are there, in place of the last if there is no room. Returns the new count."""
    place = min(count, len(best.items) - 1)
    while place > 0 and best.values[place - 1] < value:
        best.items[place] = best.items[place - 1]
        best.values[place] = best.values[place - 1]
        place -= 1
    best.items[place] = item
    best.values[place] = value
    return min(count + 1, len(best.items))


class _DotProducts(NamedTuple):
    """One of our genes against all of theirs."""

    total: Array
    """By gene of theirs. It is all zero between searches."""
    touched: Array
    """Starts with the genes whose total is not zero."""


def nearest(ours: Matrix, theirs: Matrix, genes: Array, k: int, *, same: bool) -> Matrix:
    """Find each gene's k neighbours by dot product.

    Parameters
    ----------
    ours, theirs
        Gene × feature, over the same features, with no negative value.
    genes
        The rows of `ours` to search for.
    k
        The most neighbours of one gene.
    same
        Whether the two matrices hold the same genes. If so, no gene is its own neighbour.

    Returns
    -------
    `genes` × their genes: the dot product with each neighbour.

    Examples
    --------
    >>> profiles = sparse.csr_array([[1.0, 2.0], [1.0, 0.0], [0.0, 3.0]])
    >>> nearest(profiles, profiles, np.array([0]), 1, same=True).toarray().tolist()
    [[0.0, 0.0, 6.0]]
    """
    their_count = theirs.shape[0]
    our_features = float32_csr(as_csr(ours))
    holders = float32_csr(as_csr(theirs.T))
    barred = genes if same else np.full_like(genes, _NOBODY)
    neighbours = np.zeros((len(genes), k), np.int32)
    similarities = np.zeros((len(genes), k), np.float32)

    def search(rows: Array) -> None:
        products = _DotProducts(total=np.zeros(their_count, np.float32), touched=np.empty(their_count + 1, np.int32))
        _find_nearest(rows, genes, barred, our_features, holders, products, neighbours, similarities)

    run_in_threads(search, np.array_split(np.arange(len(genes)), _SEARCH_TASKS))
    indptr = np.arange(len(genes) + 1) * k
    return as_csr(sparse.csr_array((similarities.ravel(), neighbours.ravel(), indptr), shape=(len(genes), their_count)))


@kernel
def _find_nearest(
    rows: Array,
    genes: Array,
    barred: Array,
    our_features: Csr,
    holders: Csr,
    products: _DotProducts,
    neighbours: Array,
    similarities: Array,
) -> None:
    for row in rows:
        touched_count = _multiply(products, our_features, genes[row], holders)
        best = _Best(neighbours[row], similarities[row])
        best_count = 0
        to_beat = np.float32(0)
        for place in range(touched_count):
            other = products.touched[place]
            if products.total[other] > to_beat and other != barred[row]:
                best_count = _insert(best, best_count, other, products.total[other])
                to_beat = best.values[-1]
            products.total[other] = 0


@kernel_step
def _multiply(products: _DotProducts, our_features: Csr, gene: int, holders: Csr) -> int:
    """Fill `products` for one gene. Returns how many of their genes share a feature with it."""
    touched_count = 0
    for ours in entries_of(our_features, gene):
        weight = our_features.data[ours]
        for theirs in entries_of(holders, our_features.indices[ours]):
            other = holders.indices[theirs]
            # Always written, and kept only if new: a branch here would be hard for the processor to predict.
            products.touched[touched_count] = other
            touched_count += products.total[other] == 0
            products.total[other] += weight * holders.data[theirs]
    return touched_count


class Tally(NamedTuple):
    """Candidate pairs, by row and then best first, with their support."""

    rows: Array
    terms: Array
    support: Array
    """By pair: the sum and the maximum from the first source, then those from the second, and so on."""


class _Witnesses(NamedTuple):
    """The witnesses of all sources, numbered as one."""

    of_row: Csr
    """Row × witness: how much the witness counts for the row."""
    terms: Csr
    """Witness × term: how strongly it supports the term."""
    source: Array
    """By witness."""


class _RowSupport(NamedTuple):
    """What the witnesses of one row say. `amounts` and `is_touched` are all zero between rows."""

    amounts: Array
    """By term, with the columns of `Tally.support`."""
    is_touched: Array
    touched: Array
    """Starts with the terms that some witness supports."""


def tally(sources: list[tuple[Matrix, Matrix]], trust: Array, known: Matrix, prior: Array, k: int) -> Tally:
    """Find each row's k most promising novel terms, and what each source says of them.

    Parameters
    ----------
    sources
        For each, a row × witness matrix and a witness × term matrix. A witness supports a pair by the product of its
        two entries.
    trust
        Source × 2: the weights of the sum and of the maximum of that support. They serve only to choose the k.
    known
        Row × term: the pairs that are not novel.
    prior
        By term: its promise before any support.
    k
        The most terms for one row.

    Returns
    -------
    The chosen pairs. A pair that no witness supports is never among them.
    """
    witness_counts = [terms.shape[0] for _, terms in sources]
    witnesses = _Witnesses(
        of_row=float32_csr(as_csr(sparse.hstack([of_row for of_row, _ in sources], format="csr"))),
        terms=float32_csr(as_csr(sparse.vstack([terms for _, terms in sources], format="csr"))),
        source=np.repeat(np.arange(len(sources), dtype=np.int32), witness_counts),
    )
    known_terms = pattern_of(as_csr(known))
    trust = trust.astype(np.float32)
    prior = prior.astype(np.float32)
    term_count = len(prior)
    column_count = 2 * len(trust)

    def tally_part(rows: Array) -> Tally:
        support = _RowSupport(
            amounts=np.zeros((term_count, column_count), np.float32),
            is_touched=np.zeros(term_count, bool),
            touched=np.empty(term_count + 1, np.int32),
        )
        known_by = np.full(term_count, _NOBODY, np.int32)
        best = _Best(np.zeros(k, np.int32), np.zeros(k, np.float32))
        room = len(rows) * k
        out = Tally(np.empty(room, np.int32), np.empty(room, np.int32), np.empty((room, column_count), np.float32))
        count = _tally_rows(rows, witnesses, trust, known_terms, prior, support, known_by, best, out)
        return Tally(out.rows[:count], out.terms[:count], out.support[:count])

    parts = list(map_in_threads(tally_part, np.array_split(np.arange(known.shape[0]), _TALLY_TASKS)))
    return Tally(
        rows=np.concatenate([part.rows for part in parts]),
        terms=np.concatenate([part.terms for part in parts]),
        support=np.concatenate([part.support for part in parts]),
    )


@kernel
def _tally_rows(
    rows: Array,
    witnesses: _Witnesses,
    trust: Array,
    known: Pattern,
    prior: Array,
    support: _RowSupport,
    known_by: Array,
    best: _Best,
    out: Tally,
) -> int:
    """Fill the start of `out`, and return the number of pairs. `known_by` is the latest row to know each term."""
    column_count = support.amounts.shape[1]
    pair_count = 0
    for row in rows:
        for term in columns_of(known, row):
            known_by[term] = row
        touched_count = _hear_witnesses(support, witnesses, row)

        best_count = 0
        for place in range(touched_count):
            term = support.touched[place]
            if known_by[term] != row:
                promise = _promise(prior[term], support.amounts[term], trust)
                if best_count < len(best.items) or promise > best.values[-1]:
                    best_count = _insert(best, best_count, term, promise)

        for place in range(best_count):
            term = best.items[place]
            out.rows[pair_count] = row
            out.terms[pair_count] = term
            for column in range(column_count):
                out.support[pair_count, column] = support.amounts[term, column]
            pair_count += 1

        for place in range(touched_count):
            term = support.touched[place]
            support.is_touched[term] = False
            for column in range(column_count):
                support.amounts[term, column] = 0
    return pair_count


@kernel_step
def _hear_witnesses(support: _RowSupport, witnesses: _Witnesses, row: int) -> int:
    """Fill `support` for one row. Returns how many terms its witnesses support."""
    touched_count = 0
    for link in entries_of(witnesses.of_row, row):
        witness = witnesses.of_row.indices[link]
        weight = witnesses.of_row.data[link]
        sum_column = 2 * witnesses.source[witness] + _SUM
        maximum_column = 2 * witnesses.source[witness] + _MAXIMUM
        for entry in entries_of(witnesses.terms, witness):
            term = witnesses.terms.indices[entry]
            amount = weight * witnesses.terms.data[entry]
            support.touched[touched_count] = term  # kept only if new, as in `_multiply`
            touched_count += not support.is_touched[term]
            support.is_touched[term] = True
            support.amounts[term, sum_column] += amount
            support.amounts[term, maximum_column] = max(support.amounts[term, maximum_column], amount)
    return touched_count


@kernel_step
def _promise(prior: float, amounts: Array, trust: Array) -> float:
    promise = prior
    for source in range(len(trust)):
        from_sum = trust[source, _SUM] * amounts[2 * source + _SUM]
        from_maximum = trust[source, _MAXIMUM] * amounts[2 * source + _MAXIMUM]
        promise += from_sum + from_maximum
    return promise


def row_products(left: Matrix, right: Matrix, left_rows: Array, right_rows: Array) -> Array:
    """Take the dot products of some pairs of rows. scipy would copy every row first.

    Parameters
    ----------
    left, right
        Over the same columns.
    left_rows, right_rows
        The pairs, in any order.

    Returns
    -------
    By pair, as float32.
    """
    spread = np.zeros(left.shape[1], np.float32)
    products = np.zeros(len(left_rows), np.float32)
    order = np.argsort(left_rows, kind="stable")
    rows = left_rows[order].astype(np.int32), right_rows[order].astype(np.int32)
    _multiply_rows(float32_csr(as_csr(left)), float32_csr(as_csr(right)), *rows, spread, products)
    products[order] = products.copy()
    return products


@kernel
def _multiply_rows(left: Csr, right: Csr, left_rows: Array, right_rows: Array, spread: Array, products: Array) -> None:
    """`spread` holds the left row in hand, by column. Each left row's pairs are together."""
    for pair in range(len(left_rows)):
        row = left_rows[pair]
        if pair == 0 or row != left_rows[pair - 1]:
            for entry in entries_of(left, row):
                spread[left.indices[entry]] = left.data[entry]
        total = np.float32(0)
        for entry in entries_of(right, right_rows[pair]):
            total += right.data[entry] * spread[right.indices[entry]]
        products[pair] = total
        if pair + 1 == len(left_rows) or row != left_rows[pair + 1]:
            for column in columns_of(left, row):
                spread[column] = 0
