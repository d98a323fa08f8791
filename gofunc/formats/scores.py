"""Tables of gene, term and score: CAFA's submission format, or any table with those columns."""

from collections.abc import Iterator

import pandas as pd


def cafa_lines(rows: pd.DataFrame, author: str) -> Iterator[str]:
    """CAFA's submission format, which allows two decimals and no score of zero."""
    yield from (f"AUTHOR {'_'.join(author.split()) or 'gofunc'}\n", "MODEL 1\n", "KEYWORDS machine learning.\n")
    for gene, term, score in zip(rows["gene"], rows["term"], rows["score"], strict=True):
        if score >= 0.005:
            yield f"{gene}\t{term}\t{max(score, 0.01):.2f}\n"
    yield "END\n"
