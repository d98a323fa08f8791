"""Tables of gene, term and score: CAFA's submission format, or any table with those columns."""

import re
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from gofunc.common.arrays import per_value
from gofunc.common.report import Report
from gofunc.data.ontology import Ontology
from gofunc.formats.cells import read_cells
from gofunc.formats.columns import GENE, TERM, find_table, go_ids, numbers
from gofunc.formats.source import refuse

_SCORE = ("score", "confidence", "probability", "prob", "likelihood")
_MACHINE_WRITTEN = r"^[^\t\n\"]+\t\w+:\d+\t(\w\w\t)?[\d.]+$"
_KEYWORDS = ["AUTHOR", "MODEL", "KEYWORDS", "ACCURACY", "END"]


def read_scores(path: Path, ontology: Ontology) -> tuple[pd.DataFrame, Report]:
    """Rows of gene (an id), term (a position), score and line."""
    blocks = read_cells(path, _MACHINE_WRITTEN)
    first = next(blocks)
    if table := find_table(path, first, {"gene": GENE, "term": TERM, "score": _SCORE}, ["gene", "term", "score"]):
        first, at = table.cells, table.positions
    elif any(len(row) == 3 and re.fullmatch(r"\w+:\d+", row[1]) for row in first.head()):
        at = {"gene": 0, "term": 1, "score": 2}
    else:
        raise refuse(path, "this is not a table of scores", "Give columns headed 'gene', 'term' and 'score'")
    columns: dict[str, list] = {"gene": [], "term": [], "score": [], "line": []}
    for block in chain([first], blocks):
        narrow = np.flatnonzero(block.widths < 3)  # CAFA's header and footer lines
        framing = narrow[block[narrow].column(0).str.split().str[0].isin(_KEYWORDS)]
        cells = block[np.delete(np.arange(len(block)), framing)] if len(framing) else block
        for name in ("gene", "term"):
            columns[name].append(cells.arrow(at[name]).dictionary_encode())
        columns["score"].append(numbers(cells.column(at["score"])))
        columns["line"].append(cells.lines)
    gene, term = (pa.chunked_array(columns[name]).to_pandas() for name in ("gene", "term"))
    score, line = np.concatenate(columns["score"]), np.concatenate(columns["line"])
    position = per_value(term, lambda ids: ontology.positions(go_ids(ids)))
    unreadable = np.isnan(score)
    if (outside := (score < 0) | (score > 1)).any():
        raise refuse(
            path, f"line {line[outside][0]} has the score {score[outside][0]:g}", "Scale the scores from 0 to 1"
        )
    report = Report(path.name, "score table", len(line)).adding("skipped", "no score", line[unreadable])
    report = report.adding("skipped", "term not in this ontology", line[~unreadable & (position < 0)])
    if not report.used:
        raise refuse(path, "none of its rows has a known term and a score", "Check it and the ontology")
    rows = pd.DataFrame({"gene": gene, "term": position, "score": score, "line": line})
    return rows[~unreadable & (position >= 0)], report
