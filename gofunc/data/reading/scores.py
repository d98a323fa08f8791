"""Placing a file's scores on an ontology."""

from pathlib import Path

import pandas as pd

from gofunc.common.arrays import per_value
from gofunc.common.report import Report
from gofunc.data.ontology import Ontology
from gofunc.formats.columns import go_ids
from gofunc.formats.scores import read_score_table
from gofunc.formats.source import refuse


def read_scores(path: Path, ontology: Ontology) -> tuple[pd.DataFrame, Report]:
    """Read another method's predictions.

    Parameters
    ----------
    path
        CAFA's submission format, or a table with columns headed gene, term and score.
    ontology
        Terms that it lacks are skipped.

    Returns
    -------
    rows : DataFrame
        gene (an id, categorical), term (a position in the ontology), score and line.
    report : Report
        Which rows were skipped, and why.
    """
    table = read_score_table(path)
    term_positions = per_value(table.rows["term"], lambda cells: ontology.positions(go_ids(cells)))
    placed = term_positions >= 0
    report = table.report.adding("skipped", "term not in this ontology", table.rows["line"].to_numpy()[~placed])
    if not report.used:
        raise refuse(path, "none of its rows has a known term and a score", "Check it and the ontology")
    return table.rows.assign(term=term_positions)[placed], report
