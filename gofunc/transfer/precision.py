"""The precision to expect, from how the reference proteins fared when they were left out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, Matrix, as_csr, entry_rows, lookup, ratio, row_sizes
from gofunc.common.caching import once_per_object
from gofunc.data.ontology import ASPECTS, Ontology
from gofunc.transfer.hits import BANDS, NO_HIT

STEPS = 10
"""Scores are counted in tenths, and each tenth but the lowest begins at a cut-off."""
FEWEST_CALLS = 20
"""A share of fewer calls than this is mostly chance, and is not given."""
EVEN_ODDS = 0.5
"""From this score up, a model claims that a pair is more likely right than wrong."""
ALL = "all"
_SHAPE = (len(ASPECTS), len(BANDS), 2, STEPS)


def _aspect_numbers(ontology: Ontology) -> Array:
    return pd.Index(list(ASPECTS)).get_indexer(ontology.aspect)


def _steps(scores: Array) -> Array:
    return np.searchsorted(np.arange(1, STEPS) / STEPS, scores, side="right")


def _share(right: Array, calls: Array) -> Array:
    return np.where(calls >= FEWEST_CALLS, ratio(right, calls), np.nan)


@dataclass(frozen=True, eq=False)
class Tally:
    """What became of the scores of the proteins that were left out. Tallies add up with `+`.

    A protein is judged only in the aspects in which it has a term, and roots do not count.
    """

    calls: Array
    """Aspect × band of similarity × whether the term is broad × tenth of the score: the scored pairs."""
    right: Array
    """Those of them that the reference has."""
    truths: Array
    """Aspect × band: all the pairs that the reference has."""
    proteins: Array
    """Aspect × band."""

    @classmethod
    def none(cls) -> "Tally":
        return cls(np.zeros(_SHAPE, int), np.zeros(_SHAPE, int), np.zeros(_SHAPE[:2], int), np.zeros(_SHAPE[:2], int))

    @classmethod
    def of(cls, ontology: Ontology, scores: Matrix, truth: Matrix, bands: Array, is_broad: Array) -> "Tally":
        """Count protein × term `scores` against the unfolded `truth`, given each protein's band."""
        tally = cls.none()
        aspect_of_term = _aspect_numbers(ontology)
        is_judged = np.zeros((len(bands), len(ASPECTS)), bool)
        for number in range(len(ASPECTS)):
            sizes = row_sizes(as_csr(truth[:, (aspect_of_term == number) & ~ontology.is_root]))
            is_judged[:, number] = sizes > 0
            tally.truths[number] = np.bincount(bands, sizes, len(BANDS))
            tally.proteins[number] = np.bincount(bands[sizes > 0], minlength=len(BANDS))
        genes, terms = entry_rows(scores), scores.indices
        counts = is_judged[genes, aspect_of_term[terms]] & ~ontology.is_root[terms]
        places = aspect_of_term[terms], bands[genes], is_broad[terms].astype(int), _steps(scores.data)
        cells = np.ravel_multi_index(places, _SHAPE)
        tally.calls.flat[:] = np.bincount(cells[counts], minlength=tally.calls.size)
        tally.right.flat[:] = np.bincount(cells[counts & lookup(truth, genes, terms)], minlength=tally.right.size)
        return tally

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(mine + theirs for mine, theirs in zip(vars(self).values(), vars(other).values(), strict=True)))

    def table(self, aspects: Sequence[str]) -> pd.DataFrame:
        """A row for each aspect, similarity and cut-off, as `AnnotatedProteome.precision` describes it."""
        groups = {ALL: list(range(len(BANDS)))} | {name: [band] for band, name in enumerate(BANDS)}
        parts = []
        for aspect in aspects:
            number = list(ASPECTS).index(aspect)
            for similarity, bands in groups.items():
                calls, right = (_from_each_cutoff(one[number, bands].sum(axis=0)) for one in (self.calls, self.right))
                columns = {
                    "aspect": aspect,
                    "similarity": similarity,
                    "cutoff": np.arange(1, STEPS) / STEPS,
                    "precision": _share(right.sum(axis=0), calls.sum(axis=0)),
                    "specific_precision": _share(right[0], calls[0]),
                    "recall": _share(right.sum(axis=0), self.truths[number, bands].sum()),
                    "proteins": self.proteins[number, bands].sum(),
                    "calls": calls.sum(axis=0),
                }
                parts.append(pd.DataFrame(columns))
        table = pd.concat(parts, ignore_index=True).round(3)
        return table.astype({"similarity": pd.CategoricalDtype(list(groups), ordered=True)})

    @property
    @once_per_object
    def _by_cell(self) -> Array:
        """Each cell's share of right calls. A cell with too few borrows from those of lower scores, never of higher."""
        from sklearn.isotonic import isotonic_regression

        shares = np.full(_SHAPE, np.nan)
        for line in np.ndindex(_SHAPE[:-1]):
            steps = np.flatnonzero(self.calls[line] >= FEWEST_CALLS)
            if len(steps):
                calls = self.calls[line][steps]
                shares[line][steps] = isotonic_regression(self.right[line][steps] / calls, sample_weight=calls)
        return np.fmax.accumulate(shares, axis=-1)

    def ceilings_without_a_hit(self, ontology: Ontology) -> Array:
        """For each term, the share that was right of its aspect's confident broad calls on proteins with no hit.

        Those are the calls from even odds up, or from the highest lower cut-off that has enough. With too few at any
        cut-off, nothing warrants more than even odds.
        """
        calls, right = (_from_each_cutoff(one[:, NO_HIT, 1]) for one in (self.calls, self.right))
        shares = pd.DataFrame(_share(right, calls), columns=np.arange(1, STEPS) / STEPS)
        return shares.ffill(axis=1)[EVEN_ODDS].fillna(EVEN_ODDS).to_numpy()[_aspect_numbers(ontology)]

    def expected(self, ontology: Ontology, terms: Array, scores: Array, bands: Array, is_broad: Array) -> Array:
        """For each of some pairs, the share that was right of the calls most like it, or NaN if there were too few."""
        return self._by_cell[_aspect_numbers(ontology)[terms], bands, is_broad[terms].astype(int), _steps(scores)]


def _from_each_cutoff(by_step: Array) -> Array:
    return np.cumsum(by_step[..., ::-1], axis=-1)[..., -2::-1]
