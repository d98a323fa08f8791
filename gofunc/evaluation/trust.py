"""How far to trust a row: the share of the rows like it that a back-test confirmed."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from gofunc.common.arguments import expect
from gofunc.common.arrays import Array
from gofunc.common.enums import WordedEnum
from gofunc.common.errors import InputError
from gofunc.data.ontology import ASPECTS
from gofunc.evaluation.backtest import Backtest, Outcome, counted_rows
from gofunc.evaluation.shares import Curve, as_odds
from gofunc.models.registry import CLASSIFIERS
from gofunc.ranking.chains import suggestions
from gofunc.ranking.origin import Origin
from gofunc.ranking.prediction import Ranking
from gofunc.ranking.settings import Settings

FEWEST_ROWS = 10
"""With fewer rows of a kind in an aspect, a back-test gives them no share."""
FEW_ROWS = 30
"""A share is said to be rough if fewer rows than this lay near its rank."""
SHARE_DECIMALS = 2
NOT_WRONG = "A suggestion that was not confirmed is not thereby wrong."
FOCUSED = "This run ranked only some genes or terms, so its ranks are not those that a back-test measures."


class Kind(WordedEnum):
    """Rows that fare differently at the same rank. The words name those of one kind in a sentence."""

    FIRST = 0, "at this rank"
    """The chain with the pair that the protocol counts for a gene."""
    FURTHER = 1, "of genes' second and later rows at this rank"
    FOLDED = 2, "of the other terms of a chain at this rank"
    """A pair that is neither its chain's best nor the one that the queue shows for it."""
    DOUBTFUL = 3, "of the doubtful rows at this rank"


class _Places(NamedTuple):
    """Where each pair of a ranking stands."""

    kinds: Array
    ranks: Array
    """How many counted pairs of its aspect are above it or, in the doubtful lane, how many chains."""
    is_sample: Array
    """Whether its outcome speaks for its kind. For a chain, that is the outcome of the term that the queue shows."""

    @classmethod
    def of(cls, ranking: Ranking, outcomes: Array) -> Self:
        pairs = ranking.pairs
        if "head" not in pairs:
            pairs = suggestions(pairs, ranking.annotations, np.zeros(len(pairs), bool))
        rows = np.arange(len(pairs))
        best_rows = pairs["best"].to_numpy()
        is_head = pairs["head"].to_numpy() == rows
        is_doubtful = pairs["doubt"].to_numpy() != 0
        is_folded = ~is_head & (best_rows != rows)
        is_judged = outcomes != Outcome.GENE_RETIRED
        ranked_as = np.where(is_folded, rows, best_rows)

        ranks = np.zeros(len(pairs), int)
        is_counted = np.zeros(len(pairs), bool)
        for aspect, counted in counted_rows(pairs, outcomes, ranking.settings, ranking.annotations).items():
            is_counted[counted] = True
            in_aspect = (pairs["aspect"] == aspect).to_numpy()
            in_lane = in_aspect & is_doubtful
            doubtful_chains = np.flatnonzero(in_lane & is_judged & (best_rows == rows))
            ranks[in_aspect] = np.searchsorted(counted, ranked_as[in_aspect], side="right") - 1
            ranks[in_lane] = np.searchsorted(doubtful_chains, ranked_as[in_lane], side="right") - 1
        kinds = np.select(
            [is_doubtful, is_folded, is_counted[best_rows]], [Kind.DOUBTFUL, Kind.FOLDED, Kind.FIRST], Kind.FURTHER
        )
        return cls(kinds, np.maximum(ranks, 0), is_judged & (is_head | (kinds == Kind.FOLDED)))


def unlike(tested: Settings, tested_origin: Origin, settings: Settings, origin: Origin) -> str:
    """Why a back-test does not speak for a ranking, or an empty string if it does. Seeds and aspects may differ."""
    if origin.is_focused:
        return FOCUSED
    if replace(tested, seed=settings.seed, aspects=settings.aspects) != settings:
        return "The back-test is of another model, or of other settings."
    if differing := sorted(tested_origin.kinds_of_input ^ origin.kinds_of_input):
        return f"Only one of the back-test and this run was given {', '.join(differing)}."
    if settings.model in CLASSIFIERS and tested_origin.had_earlier_release != origin.had_earlier_release:
        return "Only one of the back-test and this run trained on an earlier release in place of p."
    return ""


def _span(start: date | None, end: date | None) -> str:
    if start is None or end is None:
        return "between the two releases"
    return f"during {end.year}" if start.year == end.year else f"from {start.year} to {end.year}"


@dataclass(frozen=True, eq=False)
class TrackRecord:
    """The share that a back-test confirmed at each rank. Get one from `TrackRecord.of`.

    Attributes
    ----------
    settings, origin
        Those of the back-test's ranking. The record speaks only for rankings like it.
    span
        When the confirmations came, in words.
    curves
        By aspect and kind of row, where the back-test had enough of them.
    depths
        By aspect and kind, the last rank that was judged.
    doubt_bits
        The doubts that it met. It says nothing of a row with another, such as one that takes an earlier release.
    """

    settings: Settings
    origin: Origin
    span: str
    curves: Mapping[tuple[str, Kind], Curve]
    depths: Mapping[tuple[str, Kind], int]
    doubt_bits: int

    @classmethod
    def of(cls, backtest: Backtest) -> Self:
        """Measure a back-test.

        Parameters
        ----------
        backtest
            From `gofunc.validate` or a `BacktestJob`.

        Examples
        --------
        >>> import gofunc
        >>> old, new = gofunc.example.releases()
        >>> record = TrackRecord.of(gofunc.validate(old, new, model="svd", aspects=["CC"]))
        >>> ranking = gofunc.predict(new, model="svd", aspects=["CC"])
        >>> record.span, record.beside(ranking, ranking.table(top=5)).columns.tolist()[-3:]
        ('from 2014 to 2019', ['share_confirmed', 'share_by_experiment', 'track_record'])
        """
        expect(backtest, Backtest, "backtest", "what gofunc.validate returns")
        ranking = backtest.ranking
        places = _Places.of(ranking, backtest.outcomes)
        curves = {}
        depths = {}
        for aspect in ranking.settings.aspects:
            in_aspect = (ranking.pairs["aspect"] == aspect).to_numpy() & places.is_sample
            for kind in Kind:
                is_like = in_aspect & (places.kinds == kind)
                if is_like.sum() < FEWEST_ROWS:
                    continue
                ranks = places.ranks[is_like]
                outcomes = backtest.outcomes[is_like]
                depth = depths[aspect, kind] = int(ranks.max())
                is_confirmed = outcomes >= Outcome.ELECTRONIC
                curves[aspect, kind] = Curve.of(ranks, is_confirmed, outcomes >= Outcome.EXPERIMENT, depth)
        span = _span(ranking.annotations.date, backtest.until)
        doubt_bits = int(np.bitwise_or.reduce(ranking.pairs["doubt"].to_numpy()))
        return cls(ranking.settings, ranking.origin, span, curves, depths, doubt_bits)

    def shares(self, ranking: Ranking) -> "Shares":
        """The record at each of a ranking's pairs. One of other settings or inputs, or a filtered one, is refused."""
        expect(ranking, Ranking, "ranking", "what gofunc.predict returns")
        if reason := unlike(self.settings, self.origin, ranking.settings, ranking.origin):
            raise InputError(f"This track record does not apply. {reason}")
        pairs = ranking.pairs
        outcomes = pairs["outcome"].to_numpy() if "outcome" in pairs else np.zeros(len(pairs), np.int8)
        places = _Places.of(ranking, outcomes)
        values = np.full((len(pairs), 3), np.nan)
        has_new_doubt = (pairs["doubt"].to_numpy() & ~self.doubt_bits) != 0
        for (aspect, kind), curve in self.curves.items():
            is_like = (pairs["aspect"] == aspect).to_numpy() & (places.kinds == kind) & ~has_new_doubt
            is_like &= places.ranks <= self.depths[aspect, kind]
            values[is_like] = curve.at(places.ranks[is_like])
        confirmed, by_experiment, rows_near = values.T
        aspects = pairs["aspect"].to_numpy(object)
        return Shares(self, aspects, places.kinds, confirmed, by_experiment, rows_near < FEW_ROWS, has_new_doubt)

    def beside(self, ranking: Ranking, table: pd.DataFrame) -> pd.DataFrame:
        """Add the track record to some of a ranking's rows.

        Parameters
        ----------
        ranking
            Made with the back-test's model, settings and kinds of input, and with no filter. Any other is refused.
        table
            Its `table`, or any rows of that, in any order.

        Returns
        -------
        pandas.DataFrame
            The table with `share_confirmed` and `share_by_experiment`, from 0 to 1 and empty where the back-test
            measured nothing, and `track_record`, which says the same in a sentence.
        """
        release = ranking.annotations
        named = [release.ids.get_indexer(pd.Index(table["gene"])), release.ontology.positions(table["term"])]
        rows = pd.MultiIndex.from_frame(ranking.pairs[["gene", "term"]]).get_indexer(pd.MultiIndex.from_arrays(named))
        if (rows < 0).any():
            raise InputError("The table has rows that this ranking lacks. Give rows of its own table.")
        shares = self.shares(ranking)
        return table.assign(
            share_confirmed=shares.confirmed[rows].round(SHARE_DECIMALS),
            share_by_experiment=shares.by_experiment[rows].round(SHARE_DECIMALS),
            track_record=[shares.in_words(row) for row in rows],
        )


@dataclass(frozen=True, eq=False)
class Shares:
    """A track record at each row of one ranking's `pairs`. A share is NaN where the back-test measured none."""

    record: TrackRecord
    aspects: Array
    kinds: Array
    confirmed: Array
    by_experiment: Array
    is_rough: Array
    has_new_doubt: Array

    def in_brief(self, row: int) -> str:
        """For a list, such as "4 in 10". A rough share starts with a tilde."""
        if np.isnan(self.confirmed[row]):
            return ""
        odds = as_odds(self.confirmed[row]).replace("under ", "<")
        return f"~{odds}" if self.is_rough[row] else odds

    def in_words(self, row: int) -> str:
        """The shares and their years, or why there are none."""
        aspect = self.aspects[row]
        kind = Kind(self.kinds[row])
        if aspect not in self.record.settings.aspects:
            return f"The back-test left out {ASPECTS[aspect].lower()}."
        if self.has_new_doubt[row]:
            return "The back-test had no row with this doubt."
        if (aspect, kind) not in self.record.curves:
            return "The back-test had too few rows like this one to measure."
        if np.isnan(self.confirmed[row]):
            return "This is below the ranks that the back-test judged."
        odds = as_odds(self.confirmed[row])
        opening = odds.capitalize() if odds.startswith("under") else f"About {odds}"
        by_experiment = as_odds(self.by_experiment[row])
        rows = f"{kind.words} in {ASPECTS[aspect].lower()}"
        words = f"{opening} {rows} were confirmed {self.record.span}, {by_experiment} by experiment."
        return f"{words} That rests on few rows." if self.is_rough[row] else words
