"""Finding a network's proteins among the genes of a release, and the rows that are of its species."""

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array
from gofunc.common.errors import InputError
from gofunc.common.report import Report
from gofunc.data.annotations import Annotations
from gofunc.data.links import NOT_FOUND, Links, match_proteins, unambiguous
from gofunc.data.species import is_one_organism

TAXA_NAMED = 5


def of_own_species(edges: pd.DataFrame, report: Report, release: Annotations) -> tuple[pd.DataFrame, Report]:
    """Leave out the rows in which a protein is of another species, whose symbol could be that of one of our genes.

    Parameters
    ----------
    edges
        As `FeatureContents.interactions`.
    report
        Of their file.
    release
        If it names no taxon, the file's commonest is taken for its own.

    Returns
    -------
    The other rows, and the report with these counted.
    """
    taxa = pd.concat([edges["taxon"], edges["feature_taxon"]]).value_counts().index.drop("", errors="ignore")
    if taxa.empty:
        return edges, report
    own_taxa = ["", *(taxon for taxon in taxa if is_one_organism(taxon, release.taxon or taxa[0]))]
    is_own = (edges["taxon"].isin(own_taxa) & edges["feature_taxon"].isin(own_taxa)).to_numpy()
    if not is_own.any():
        raise InputError(
            f"{report.file}: none of its interactions is between two proteins of the organism of {release.name}, "
            f"taxon {release.taxon or taxa[0]}. Its taxa include {', '.join(taxa[:TAXA_NAMED])}. "
            "Give this organism's network."
        )
    return edges[is_own], report.adding("skipped", "a protein of another species", edges["line"][~is_own].to_numpy())


def match_interactors(ids: pd.Index, release: Annotations, links: Links, aliases: pd.DataFrame) -> Array:
    """As `match_proteins`, but the symbol of a gene that has several entries goes to the one with the most rows.

    Networks are of genes, and a release may list fragments beside the reviewed protein. The case must then agree.
    """
    positions = match_proteins(ids, release, links, aliases)
    linked = links.pairs[links.pairs["id"].isin(ids[positions < 0])]
    if len(linked):  # an id map may give a symbol where it gives none of the release's ids
        positions = np.where(positions >= 0, positions, match_proteins(ids, release, links, linked))
    rows_of_gene = np.bincount(release.rows["gene"], minlength=len(release.ids))
    by_rows = np.argsort(-rows_of_gene, kind="stable")
    main_entries = pd.Series(by_rows, index=release.genes["symbol"].to_numpy()[by_rows])
    main_entries = main_entries[~main_entries.index.duplicated() & (main_entries.index != "")]
    names = pd.concat([pd.DataFrame({"id": ids, "alias": ids}), aliases, linked])
    found = unambiguous(names["id"], main_entries.reindex(names["alias"], fill_value=NOT_FOUND).to_numpy())
    return np.where(positions >= 0, positions, found.reindex(ids, fill_value=NOT_FOUND).to_numpy())


def counting_unmatched(edges: pd.DataFrame, report: Report, genes: pd.Series) -> Report:
    """The report with what matching did to the rows. `genes` has each protein's position in the release, or -1."""
    one, other = (edges[side].map(genes).to_numpy() for side in ("protein", "feature"))
    lines = edges["line"].to_numpy()
    report = report.adding("skipped", "a protein with itself", lines[(one == other) & (one >= 0)])
    report = report.adding("noted", "neither protein is in the release", lines[(one < 0) & (other < 0)])
    return report.adding("noted", "one protein is not in the release", lines[(one < 0) != (other < 0)])
