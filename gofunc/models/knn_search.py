"""Exact k nearest neighbours for every term at once.

For a query q, a training row r and a term t that q lacks, the Hamming distance outside t's lineage L is

    |q − L| + |r − L| − 2 |q ∩ r| + 2 |q ∩ r ∩ L|.

The first part is the same for every r, so it is dropped. The second is a table, made once. The third is made
once a query. The last is small, as q holds only ancestors of t, and is counted only for terms that
have a positive row within reach. Every other term scores 0.

A row stands for all the training genes that have the same columns. The terms are the first of the columns.
"""

from typing import NamedTuple

import numpy as np

from gofunc.common.arrays import Array, Matrix
from gofunc.common.compiled import Csr, Pattern, columns_of, entries_of, kernel, kernel_step, pattern_of

_ROWS_PER_SCAN = 256
"""Rows whose least distance is found at once, with vector instructions. Most such blocks need no closer look."""
_UNBOUNDED = 1 << 30
"""Above every distance."""
_SETTLED = -(1 << 30)
"""Below every distance, so that no row is within the bound of a term that needs no more work."""
_LARGEST_INT16 = np.iinfo(np.int16).max


class Rows(NamedTuple):
    """The training rows, and the parts of their distances that no query changes."""

    size: Array
    """By row: |r|."""
    copies: Array
    """By row: the genes that it stands for."""
    size_outside: Array
    """Term × row: |r − L|."""
    twice_held: Array
    """Term × row: 2 if the row holds the term, or else 0."""


class Index(NamedTuple):
    """The lists that lead from a query to the rows and terms that matter to it."""

    rows_with_column: Pattern
    descendants: Pattern
    """Of each term, itself included."""
    labels: Csr
    """Row × term, where some of the row's genes have the term: |r − L|. Each row's entries rise by that value."""
    positives: Csr
    """Term × row: how many of the row's genes have the term."""
    most_ancestors: int


class _Query(NamedTuple):
    """What is known of the query in hand."""

    twice_shared: Array
    """By row: 2 |q ∩ r|."""
    ancestors: Array
    """By term: starts with those of its ancestors that the query holds, which are q ∩ L."""
    ancestor_count: Array
    bound: Array
    """By term: a distance that its k-th neighbour cannot exceed, or _UNBOUNDED, or _SETTLED."""


class _Neighbours(NamedTuple):
    """Scratch space for one search."""

    least: Array
    """The k least distances so far, in rising order."""
    overall: Array
    """Starts with rows that stand for k genes, and are nearest when no lineage is left out."""
    distances: Array
    """By row, for the term in hand."""


def vote(queries: Matrix, rows: Rows, index: Index, k: int) -> Array:
    """Score every term that each query lacks.

    Parameters
    ----------
    queries
        Query × column, binary.
    rows, index
        The training genes.
    k
        The number of neighbours, at most that of the training genes. Genes that tie with the k-th vote too.

    Returns
    -------
    Query × term: the share of the neighbours that have the term.
    """
    term_count, row_count = rows.size_outside.shape
    query = _Query(
        twice_shared=np.empty(row_count, np.int16),
        ancestors=np.empty((term_count, index.most_ancestors), np.int32),
        ancestor_count=np.empty(term_count, np.int32),
        bound=np.empty(term_count, np.int32),
    )
    neighbours = _Neighbours(
        least=np.empty(k, np.int32), overall=np.empty(k, np.int32), distances=np.empty(row_count, np.int16)
    )
    scores = np.zeros((queries.shape[0], term_count), np.float32)
    _vote(pattern_of(queries), rows, index, query, neighbours, scores)
    return scores


@kernel
def _vote(queries: Pattern, rows: Rows, index: Index, query: _Query, neighbours: _Neighbours, scores: Array) -> None:
    labels = index.labels
    for number in range(len(scores)):
        most_ancestors = _take_query(query, columns_of(queries, number), index.rows_with_column, index.descendants)
        reach, overall_count = _find_nearest_overall(neighbours, rows, query.twice_shared)
        # Those rows bound every term's k-th distance: leaving a lineage out adds at most its terms in the query.
        for row in range(len(rows.size)):
            twice_shared = query.twice_shared[row]
            for entry in entries_of(labels, row):
                at_least = labels.data[entry] - twice_shared
                if at_least > reach + most_ancestors:
                    break
                term = labels.indices[entry]
                if at_least > min(query.bound[term], reach + query.ancestor_count[term]):  # one branch is faster
                    continue
                if query.bound[term] == _UNBOUNDED:
                    query.bound[term] = _farthest(rows, query, term, neighbours.overall[:overall_count])
                if at_least + _twice_shared_ancestors(rows, query, term, row) <= query.bound[term]:
                    _measure_all(neighbours.distances, rows, query, term)
                    radius = _kth_distance(neighbours, rows.copies, query.bound[term])
                    scores[number, term] = _share_within(radius, neighbours.distances, rows, index.positives, term)
                    query.bound[term] = _SETTLED


@kernel_step
def _take_query(query: _Query, columns: Array, rows_with_column: Pattern, descendants: Pattern) -> int:
    """Fill `query` from its columns. Returns the most ancestors that it holds of any one term."""
    query.twice_shared[:] = 0
    query.ancestor_count[:] = 0
    query.bound[:] = _UNBOUNDED
    for column in columns:
        for row in columns_of(rows_with_column, column):
            query.twice_shared[row] += 2
        is_term = column < len(query.bound)
        if is_term:
            query.bound[column] = _SETTLED
            for term in columns_of(descendants, column):
                query.ancestors[term, query.ancestor_count[term]] = column
                query.ancestor_count[term] += 1
    most_ancestors = np.int32(0)
    for term in range(len(query.ancestor_count)):
        most_ancestors = max(most_ancestors, query.ancestor_count[term])
    return int(most_ancestors)


@kernel_step
def _find_nearest_overall(neighbours: _Neighbours, rows: Rows, twice_shared: Array) -> tuple[int, int]:
    """Fill `neighbours.overall`. Returns the k-th least distance over all columns, and the number of rows found."""
    neighbours.least[:] = _UNBOUNDED
    for row in range(len(rows.size)):
        distance = rows.size[row] - twice_shared[row]
        if distance < neighbours.least[-1]:
            _admit(neighbours.least, distance, rows.copies[row])
    reach = neighbours.least[-1]
    row_count = 0
    gene_count = 0
    for row in range(len(rows.size)):
        if rows.size[row] - twice_shared[row] <= reach:
            neighbours.overall[row_count] = row
            row_count += 1
            gene_count += rows.copies[row]
            if gene_count >= len(neighbours.least):
                break
    return reach, row_count


@kernel_step
def _admit(least: Array, distance: int, copies: int) -> None:
    """Put a distance among the least, once for each copy that there is room for."""
    for _ in range(copies):
        place = len(least) - 1
        if distance >= least[place]:
            return
        while place > 0 and least[place - 1] > distance:
            least[place] = least[place - 1]
            place -= 1
        least[place] = distance


@kernel_step
def _twice_shared_ancestors(rows: Rows, query: _Query, term: int, row: int) -> int:
    """2 |q ∩ r ∩ L|, the last part of the distance."""
    total = 0
    for place in range(query.ancestor_count[term]):
        total += rows.twice_held[query.ancestors[term, place], row]
    return total


@kernel_step
def _farthest(rows: Rows, query: _Query, term: int, among: Array) -> int:
    """The greatest distance from the query to some rows, outside the term's lineage."""
    farthest = _SETTLED
    for place in range(len(among)):
        row = among[place]
        at_least = rows.size_outside[term, row] - query.twice_shared[row]
        farthest = max(farthest, at_least + _twice_shared_ancestors(rows, query, term, row))
    return farthest


@kernel_step
def _measure_all(distances: Array, rows: Rows, query: _Query, term: int) -> None:
    """The distance to every row, outside the term's lineage, in loops that compile to vector instructions."""
    size_outside = rows.size_outside[term]
    for row in range(len(distances)):
        distances[row] = size_outside[row] - query.twice_shared[row]
    for place in range(query.ancestor_count[term]):
        twice_held = rows.twice_held[query.ancestors[term, place]]
        for row in range(len(distances)):
            distances[row] += twice_held[row]


@kernel_step
def _kth_distance(neighbours: _Neighbours, copies: Array, bound: int) -> int:
    """The distance of the k-th nearest gene, which is known to be at most `bound`."""
    least = neighbours.least
    least[:] = bound
    for start in range(0, len(neighbours.distances), _ROWS_PER_SCAN):
        block = neighbours.distances[start : start + _ROWS_PER_SCAN]
        lowest = np.int16(_LARGEST_INT16)
        for offset in range(len(block)):
            lowest = min(lowest, block[offset])
        if lowest < least[-1]:
            for offset in range(len(block)):
                if block[offset] < least[-1]:
                    _admit(least, block[offset], copies[start + offset])
    return least[-1]


@kernel_step
def _share_within(radius: int, distances: Array, rows: Rows, positives: Csr, term: int) -> float:
    """Of the genes within the radius, the share that have the term."""
    # Narrow integers and no branch let the loop over all rows use the widest vector instructions.
    limit = np.int16(radius)
    voters = np.int32(0)
    for row in range(len(distances)):
        is_within = np.int32(distances[row] <= limit)
        voters = np.int32(voters + is_within * rows.copies[row])
    in_favour = 0
    for entry in entries_of(positives, term):
        is_within = np.int32(distances[positives.indices[entry]] <= limit)
        in_favour += is_within * positives.data[entry]
    return in_favour / int(voters)
