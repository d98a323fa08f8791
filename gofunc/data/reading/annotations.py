"""Placing a file's annotations on an ontology."""

from collections.abc import Collection, Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, per_value
from gofunc.common.report import Report
from gofunc.data.annotations import UNPLACED_COLUMNS, Annotations
from gofunc.data.ontology import Ontology
from gofunc.formats.annotations import no_usable_rows, read_annotation_table
from gofunc.formats.eco import ECO_OF

_UNKNOWN_TERM = "term not in this ontology"
_ASPECT_SIGNS = {
    "BP": r"^(?:p|process) |involved_in|acts_upstream|ro:000(?:226[34]|2331|403[2-5])",
    "MF": r"^(?:f|function) |enables|contributes_to|ro:000232[67]",
    "CC": r"^(?:c|component) |located_in|part_of|is_active_in|colocalizes|ro:000(?:1025|2325|2432)|bfo:0000050",
}
"""How a row's aspect cell, or else its relation, tells the aspect of a term that the ontology lacks."""


def read_annotations(
    path: Path,
    ontology: Ontology,
    *,
    taxa: Collection[str] = (),
    gene_info: pd.DataFrame | None = None,
    eco: Mapping[str, str] | None = None,
) -> Annotations:
    """Read GAF, GPAD, gene2go or a gene-term table.

    Parameters
    ----------
    path
        The file, plain or compressed. Its content tells its format.
    ontology
        Merged and replaced terms move to their successors in it, and terms that it lacks are skipped.
    taxa
        NCBI's numbers of the species to keep. A file of several species is refused without them.
    gene_info
        A GPI file's genes, which fill in the symbols and taxa that this file lacks.
    eco
        Evidence codes by ECO id, beyond those that GO itself uses.

    Returns
    -------
    Annotations
        Its `report` says which rows were skipped or changed, and why.
    """
    table = read_annotation_table(path, taxa=taxa, gene_info=gene_info, eco=eco)
    term_positions = per_value(table.rows["term"], ontology.positions)
    lines = table.rows["line"].to_numpy()

    report = table.report
    usable = np.ones(len(table.rows), bool)
    skipped = {}
    for cause, unusable in _reasons_to_skip(table.rows, term_positions, ontology).items():
        skipped[cause] = usable & unusable
        report = report.adding("skipped", cause, lines[skipped[cause]])
        usable &= ~unusable
    if not usable.any():
        raise no_usable_rows(path, report)
    report = _add_remarks(report, table.rows, usable, ontology)

    rows = table.rows[["negated", "qualifier", "evidence", "reference", "with_from", "source"]].assign(
        gene=table.rows["gene"].cat.codes.astype(np.int32), term=term_positions, date=table.rows["date"]
    )
    unplaced = _unplaced(table.rows[skipped[_UNKNOWN_TERM] & ~table.rows["negated"]])
    return Annotations(ontology, table.genes, rows[usable].reset_index(drop=True), report, unplaced)


def _unplaced(rows: pd.DataFrame) -> pd.DataFrame:
    signs = (rows["aspect"].astype(str) + " " + rows["qualifier"].astype(str)).str.lower()
    aspects = np.select([signs.str.contains(sign) for sign in _ASPECT_SIGNS.values()], list(_ASPECT_SIGNS), "")
    return rows.assign(aspect=aspects)[list(UNPLACED_COLUMNS)].astype(UNPLACED_COLUMNS).reset_index(drop=True)


def _reasons_to_skip(rows: pd.DataFrame, term_positions: Array, ontology: Ontology) -> dict[str, Array]:
    """A mask of the rows for each cause. A row is reported under the first that applies."""
    unplaced = term_positions < 0
    has_go_id = per_value(rows["term"], lambda term_ids: term_ids.str.startswith("GO:"))
    return {
        "ND, which marks that nothing is known": (rows["evidence"] == "ND").to_numpy(),
        "no GO id": unplaced & ~has_go_id,
        "obsolete term with no single replacement": unplaced & _is_among(rows["term"], ontology.retired.index),
        _UNKNOWN_TERM: unplaced,
    }


def _add_remarks(report: Report, rows: pd.DataFrame, usable: Array, ontology: Ontology) -> Report:
    """The report with the rows that are used, but not quite as they were written."""
    lines = rows["line"].to_numpy()
    is_live = _is_among(rows["term"], ontology.ids)
    is_eco_id = per_value(rows["evidence"], lambda codes: codes.str.startswith("ECO:"))
    is_known_code = per_value(rows["evidence"], lambda codes: codes.isin([*ECO_OF, ""]))
    report = report.adding("remapped", "merged or replaced term", lines[usable & ~is_live])
    report = report.adding(
        "noted", "unknown ECO id, not taken as curated; give ECO's mapping", lines[usable & is_eco_id]
    )
    report = report.adding("noted", "unknown evidence code", lines[usable & ~is_known_code & ~is_eco_id])
    return report.adding("noted", "unreadable date", lines[usable & rows["unreadable_date"].to_numpy()])


def _is_among(term_ids: pd.Series, known_ids: pd.Index) -> Array:
    return per_value(term_ids, lambda distinct: known_ids.get_indexer(distinct) >= 0)
