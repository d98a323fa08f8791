"""Taking the entries that share a symbol for one gene, as the strict protocol does.

A UniProt release lists a gene once for each of its accessions: isoforms, fragments and unreviewed copies.
"""

from dataclasses import dataclass

import numpy as np

from gofunc.common.arrays import Array, Matrix, as_csr, incidence
from gofunc.common.caching import once_per_object
from gofunc.common.compiled import kernel
from gofunc.data.annotations import Annotations

MAIN_ENTRY_SHARE = 0.5
"""A gene's main entry keeps a term that it scores at this share of the best entry's score.

Below it, the other entry has evidence of its own, such as a hit. Counts hardly move for any share from 0 to 1.
"""


@dataclass(frozen=True, eq=False)
class Symbols:
    """The entries of a release, grouped by symbol. Letter case matters, and an entry with no symbol goes by its id."""

    of_entry: Array
    """The number of each entry's symbol."""
    curated_rows: Array
    """How many rows of each entry are not electronic."""

    def among(self, entries: Array) -> "Symbols":
        """The same for some of the entries, at their new positions."""
        return Symbols(self.of_entry[entries], self.curated_rows[entries])

    def pooled(self, matrix: Matrix) -> Matrix:
        """Symbol × column: what any entry of the symbol has in a boolean matrix of entry × column."""
        count = len(self.of_entry)
        members = incidence(self.of_entry, np.arange(count), (self.of_entry.max(initial=0) + 1, count))
        return as_csr(members @ matrix)

    def whole_genes(self, entries: Array) -> Array:
        """A mask of the entries, widened to all that share a symbol with one of them."""
        return np.isin(self.of_entry, self.of_entry[entries])

    def side_by_side(self, entries: Array) -> Array:
        """The entries with each symbol's together, where its first was, and the most curated ahead of the others."""
        _, first_place, symbol = np.unique(self.of_entry[entries], return_index=True, return_inverse=True)
        return entries[np.lexsort((entries, -self.curated_rows[entries], first_place[symbol]))]

    def keep_one_entry(self, entries: Array, scores: Array) -> None:
        """Leave each term's score with one entry of each symbol, and set the others to zero.

        That is the main entry, which curators have annotated most, unless it scores far below another or there is
        none. Then it is the best scoring. The `entries`, one for each row of `scores`, must be `side_by_side`.
        """
        symbols = self.of_entry[entries]
        starts = np.flatnonzero(np.diff(symbols, prepend=-1, append=-1))
        shares = np.where(self.curated_rows[entries[starts[:-1]]] > 0, MAIN_ENTRY_SHARE, 1.0)
        _keep_one_row(scores, starts, shares, np.empty(scores.shape[1], np.int64))


@once_per_object
def symbols_of(release: Annotations) -> Symbols:
    """Group a release's entries."""
    numbers, _ = release.symbols.factorize()
    curated_entries = release.rows["gene"].to_numpy()[release.counts_as("curated")]
    return Symbols(numbers, np.bincount(curated_entries, minlength=len(numbers)))


@kernel
def _keep_one_row(scores: Array, starts: Array, shares: Array, best_row: Array) -> None:
    """In each group of rows and each column, keep the first score if it has its share of the best, or else the best.

    `best_row` is room for a number for each column.
    """
    width = scores.shape[1]
    for group in range(len(starts) - 1):
        first = starts[group]
        end = starts[group + 1]
        if end - first == 1:
            continue
        best_row[:] = first
        for row in range(first + 1, end):
            for column in range(width):
                score = scores[row, column]
                if score == 0:
                    continue
                rival = best_row[column]
                if score * (shares[group] if rival == first else 1.0) > scores[rival, column]:
                    scores[rival, column] = 0
                    best_row[column] = row
                else:
                    scores[row, column] = 0
