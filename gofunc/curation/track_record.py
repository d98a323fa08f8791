"""How a project's decisions have fared."""

import pandas as pd

from gofunc.curation.checks import HELD

RANK_BANDS = (25, 50, 100, 250, 500, 1000, 2500)
"""The last rank of each band. They widen, as curators decide fewer and fewer rows further down."""


def now_in_go(described: pd.DataFrame) -> pd.DataFrame:
    """The acceptances that the latest release holds with curated evidence, of `gofunc.curation.standing.described`."""
    return described[(described["decision"] == "accept") & (described["status"] == HELD)]


def accepted_by_rank(decisions: pd.DataFrame) -> pd.DataFrame:
    """Count verdicts by the rank at which they were made.

    Parameters
    ----------
    decisions
        With the columns `decision` and `rank`. Deferred rows, and those with no rank, are not counted.

    Returns
    -------
    DataFrame
        `ranks` (in words), `decided` and `accepted`, for each band that has a verdict.

    Examples
    --------
    >>> decisions = pd.DataFrame({"decision": ["accept", "reject", "defer", "not"], "rank": ["1", "25", "2", "9000"]})
    >>> accepted_by_rank(decisions).values.tolist()
    [['1–25', 2, 1], ['over 2,500', 1, 0]]
    """
    verdicts = decisions[decisions["decision"] != "defer"]
    starts = (0, *RANK_BANDS)
    names = [f"{start + 1:,}–{end:,}" for start, end in zip(starts, RANK_BANDS, strict=False)]
    ranks = pd.to_numeric(verdicts["rank"], errors="coerce")
    bands = pd.cut(ranks, [*starts, float("inf")], labels=[*names, f"over {RANK_BANDS[-1]:,}"])
    is_accepted = (verdicts["decision"] == "accept").groupby(bands.rename("ranks"), observed=True)
    return is_accepted.agg(decided="size", accepted="sum").reset_index()
