"""Placing a file's scores on an ontology and a release."""

from pathlib import Path

import pandas as pd

from gofunc.common.arrays import per_value
from gofunc.common.errors import InputError
from gofunc.common.report import Report
from gofunc.data.annotations import Annotations
from gofunc.data.links import Links, match_proteins, no_pairs
from gofunc.data.ontology import Ontology
from gofunc.formats.columns import go_ids
from gofunc.formats.scores import read_score_table
from gofunc.formats.source import refuse


def read_scores(path: Path, ontology: Ontology, *, any_scale: bool = False) -> tuple[pd.DataFrame, Report]:
    """Read another method's predictions.

    Parameters
    ----------
    path
        CAFA's submission format, or a table with columns headed gene, term and score.
    ontology
        Terms that it lacks are skipped.
    any_scale
        Whether to take scores outside 0 to 1, which will do where only their order counts.

    Returns
    -------
    rows : DataFrame
        gene (an id, categorical), term (a position in the ontology), score and line.
    report : Report
        Which rows were skipped, and why.
    """
    table = read_score_table(path, any_scale=any_scale)
    term_positions = per_value(table.rows["term"], lambda cells: ontology.positions(go_ids(cells)))
    placed = term_positions >= 0
    is_retired = per_value(table.rows["term"], lambda cells: go_ids(cells).isin(ontology.retired.index))
    lines = table.rows["line"].to_numpy()
    report = table.report.adding("skipped", "term not in this ontology", lines[~placed])
    report = report.adding("remapped", "merged or replaced term", lines[placed & is_retired])
    if not report.used:
        raise refuse(path, "none of its rows has a known term and a score", "Check it and the ontology")
    return table.rows.assign(term=term_positions)[placed], report


def on_genes(rows: pd.DataFrame, report: Report, release: Annotations, links: Links) -> tuple[pd.DataFrame, Report]:
    """The result of `read_scores` with each gene as its position in a release. Genes that it lacks are skipped."""
    ids = pd.Index(rows["gene"].cat.categories, dtype=str)
    genes = match_proteins(ids, release, links, no_pairs())[rows["gene"].cat.codes]
    is_found = genes >= 0
    if not is_found.any():
        raise InputError(
            f"{report.file}: none of its genes is in {release.name}. It has ids like {ids[0]}, and the release has "
            f"ids like {release.ids[0]}. Add a GPI file or an id map that links the two."
        )
    report = report.adding("skipped", "gene not in the release", rows["line"].to_numpy()[~is_found])
    return rows.assign(gene=genes)[is_found], report
