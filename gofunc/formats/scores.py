"""Tables of gene, term and score: CAFA's submission format, or any table with those columns."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from gofunc.common.report import Report
from gofunc.formats.cells import Cells, read_cells
from gofunc.formats.columns import GENE, TERM, Table, find_table, numbers
from gofunc.formats.source import refuse

LOWEST_CAFA_SCORE = 0.01
"""CAFA allows two decimals, and no score of zero."""

_HEADERS = {"gene": GENE, "term": TERM, "score": ("score", "confidence", "probability", "prob", "likelihood")}
_MACHINE_WRITTEN = r"^[^\t\n\"]+\t\w+:\d+\t(\w\w\t)?[\d.]+$"
_CAFA_POSITIONS = {"gene": 0, "term": 1, "score": 2}
_CAFA_KEYWORDS = ["AUTHOR", "MODEL", "KEYWORDS", "ACCURACY", "END"]


class ScoreTable(NamedTuple):
    """The rows of a file that have a score."""

    rows: pd.DataFrame
    """gene and term (categorical, as they were written), score and line."""
    report: Report


def read_score_table(path: Path, *, any_scale: bool = False) -> ScoreTable:
    """Read CAFA's format or a table of scores. A score outside 0 to 1 is refused, except with `any_scale`."""
    blocks = read_cells(path, _MACHINE_WRITTEN)
    first = _find_scores(path, next(blocks))
    gene_chunks = []
    term_chunks = []
    score_chunks = []
    line_chunks = []
    for block in chain([first.cells], blocks):
        cells = _without_cafa_keywords(block)
        gene_chunks.append(cells.arrow(first.positions["gene"]).dictionary_encode())
        term_chunks.append(cells.arrow(first.positions["term"]).dictionary_encode())
        score_chunks.append(numbers(cells.column(first.positions["score"])))
        line_chunks.append(cells.lines)
    scores = np.concatenate(score_chunks)
    lines = np.concatenate(line_chunks)

    outside = (scores < 0) | (scores > 1)
    if outside.any() and not any_scale:
        cause = f"line {lines[outside][0]} has the score {scores[outside][0]:g}"
        raise refuse(path, cause, "Scale the scores from 0 to 1")
    genes = pa.chunked_array(gene_chunks).to_pandas()
    terms = pa.chunked_array(term_chunks).to_pandas()
    rows = pd.DataFrame({"gene": genes, "term": terms, "score": scores, "line": lines}, copy=False)
    unreadable = np.isnan(scores)
    report = Report(path.name, "score table", len(rows)).adding("skipped", "no score", lines[unreadable])
    return ScoreTable(rows[~unreadable], report)


def _find_scores(path: Path, cells: Cells) -> Table:
    table = find_table(path, cells, _HEADERS, ["gene", "term", "score"])
    if table is not None:
        return table
    if any(len(row) == len(_CAFA_POSITIONS) and re.fullmatch(r"\w+:\d+", row[1]) for row in cells.head()):
        return Table(cells, _CAFA_POSITIONS)
    raise refuse(path, "this is not a table of scores", "Give columns headed 'gene', 'term' and 'score'")


def _without_cafa_keywords(cells: Cells) -> Cells:
    """The rows other than CAFA's header and footer."""
    narrow_rows = np.flatnonzero(cells.widths < len(_CAFA_POSITIONS))
    first_words = cells[narrow_rows].column(0).str.split().str[0]
    keyword_rows = narrow_rows[first_words.isin(_CAFA_KEYWORDS)]
    if not len(keyword_rows):
        return cells
    return cells[np.delete(np.arange(len(cells)), keyword_rows)]


def cafa_lines(rows: pd.DataFrame, author: str) -> Iterator[str]:
    """Write CAFA's submission format.

    Parameters
    ----------
    rows
        gene and term (ids), and score. A score that would round to zero is left out.
    author
        The team's name.

    Yields
    ------
    str
        Each line, with its line break.
    """
    team = "_".join(author.split()) or "gofunc"
    yield f"AUTHOR {team}\n"
    yield "MODEL 1\n"
    yield "KEYWORDS machine learning.\n"
    rounds_to_zero = LOWEST_CAFA_SCORE / 2
    for gene_id, term_id, score in zip(rows["gene"], rows["term"], rows["score"], strict=True):
        if score >= rounds_to_zero:
            yield f"{gene_id}\t{term_id}\t{max(score, LOWEST_CAFA_SCORE):.2f}\n"
    yield "END\n"
