"""The standing decisions, followed into another release and ontology."""

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, Matrix, lookup
from gofunc.curation.checks import DENIED, HELD
from gofunc.data.annotations import EXPERIMENTAL, Annotations
from gofunc.data.links import Links, match_ids
from gofunc.data.ontology import Ontology

SHEET_COLUMNS = [
    "gene", "symbol", "term", "term_name", "aspect", "decision", "reason", "note", "suggested", "relation",
    "evidence", "reference", "with_from", "doubt", "curator", "at", "run", "status",
]  # fmt: skip
"""The columns of described decisions that a curator's sheet shows."""
OBSOLETE = "Term is obsolete"
FOLLOWS = "Follows "
UNKNOWN = "Term is not in this ontology"


def _with_positions(
    decisions: pd.DataFrame, ontology: Ontology, release: Annotations | None, links: Links
) -> pd.DataFrame:
    """Add the `position` of each term in the ontology and the `place` of each gene in the release, or -1."""
    term_positions = ontology.positions(decisions["term"])
    if release is None:
        return decisions.assign(position=term_positions, place=-1)
    gene_positions = match_ids(pd.Index(decisions["gene"]), release.ids, links)
    return decisions.assign(position=term_positions, place=gene_positions)


def _latest_on_each_pair(placed: pd.DataFrame) -> pd.DataFrame:
    """Drop each decision whose gene and term a later one has too, perhaps under other ids."""
    # A gene that the release holds is known by its place, and any other by its id.
    unplaced_ids = placed["gene"].where(placed["place"] < 0, "")
    pairs = pd.DataFrame({"id": unplaced_ids, "place": placed["place"], "position": placed["position"]})
    is_superseded = pairs.duplicated(keep="last") & (placed["position"] >= 0)
    return placed[~is_superseded]


def _holds(matrix: Matrix, genes: Array, terms: Array) -> Array:
    """Whether a gene × term matrix holds each pair. It holds none with a position of -1."""
    is_placed = (genes >= 0) & (terms >= 0)
    holds = np.zeros(len(genes), bool)
    holds[is_placed] = lookup(matrix, genes[is_placed], terms[is_placed])
    return holds


def described(
    decisions: pd.DataFrame, ontology: Ontology, release: Annotations | None = None, links: Links | None = None
) -> pd.DataFrame:
    """Put decisions under today's terms, and say where the ontology or the release has moved on.

    Parameters
    ----------
    decisions
        The standing decisions, oldest first. Of two that have come to be on one pair, the later stands.
    ontology
        Any release of GO. It need not hold the decisions' terms.
    release
        Annotations that may since have gained or denied some of the pairs.
    links
        Other ids of the release's genes.

    Returns
    -------
    DataFrame
        The decisions with `term` as the ontology now has it, and these columns more: `term_name`, `aspect`, `status`
        (empty if nothing has changed), the term's `position` and the gene's `place` in the release (-1 for none).
    """
    table = _latest_on_each_pair(_with_positions(decisions, ontology, release, links or Links()))
    terms = table["position"].to_numpy()
    is_live = terms >= 0
    current_ids = np.where(is_live, ontology.ids[terms], table["term"])
    retired_names = ontology.retired["name"].reindex(table["term"])

    is_held = np.zeros(len(table), bool)
    is_denied = np.zeros(len(table), bool)
    if release is not None:
        genes = table["place"].to_numpy()
        release_terms = terms if release.ontology is ontology else release.ontology.positions(current_ids)
        is_held = _holds(release.at("curated"), genes, release_terms)
        # An experiment is news to a release that has the pair only by inference.
        is_experiment = table["evidence"].isin(EXPERIMENTAL).to_numpy()
        if (is_held & is_experiment).any():
            is_held &= ~is_experiment | _holds(release.at("experiment"), genes, release_terms)
        is_denied = _holds(release.ruled_out, genes, release_terms)

    is_obsolete = ~is_live & retired_names.notna()
    has_new_id = current_ids != table["term"].to_numpy()
    status = np.select(
        [is_obsolete, ~is_live, is_held, is_denied, has_new_id],
        [OBSOLETE, UNKNOWN, HELD, DENIED, FOLLOWS + table["term"]],
        default="",
    )
    return table.assign(
        term=current_ids,
        term_name=np.where(is_live, ontology.terms["name"].array[terms], retired_names.fillna("")),
        aspect=np.where(is_live, ontology.aspect[terms], ""),
        status=status,
    )
