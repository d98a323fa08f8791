"""Putting two releases on the same gene ids, and refusing pairs that would mislead."""

from dataclasses import replace
from datetime import date, timedelta
from typing import Literal

import numpy as np
import pandas as pd

from gofunc.common.errors import InputError
from gofunc.data.annotations import Annotations, date_of, day_number
from gofunc.data.links import Links, match_ids, unambiguous
from gofunc.data.species import are_of_two_organisms
from gofunc.formats.organisms import organism_name

MIN_OVERLAP = 0.05
"""Releases that share less of their gene ids have next to nothing to compare, and are taken to be unrelated."""
SAME_ORGANISM_OVERLAP = 0.5
"""Files that share most of their gene ids are of one organism, unless their taxa say otherwise."""
SAME_RELEASE = timedelta(days=31)
"""Files of one release cycle are dated up to this far apart."""


def overlap(one: Annotations, other: Annotations) -> float:
    """The share of the smaller release's gene ids that both hold."""
    shared = len(one.ids.intersection(other.ids))
    smaller = min(len(one.ids), len(other.ids))
    return shared / max(smaller, 1)


def _with_ids_of(release: Annotations, model: Annotations, links: Links) -> Annotations:
    """The release under the model's id for each gene that links to one."""
    if not len(links.pairs):
        return release
    positions = match_ids(release.ids, model.ids, links)
    ids = np.where(positions >= 0, model.ids[positions], release.ids)
    return release.renamed(pd.Index(ids, dtype=str))


def _row_hashes(release: Annotations) -> set[int]:
    facts = release.rows[["gene", "term", "negated", "evidence"]]
    return set(pd.util.hash_pandas_object(facts, index=False))


def _are_identical(old: Annotations, new: Annotations) -> bool:
    return len(old) == len(new) and old.ids.equals(new.ids) and _row_hashes(old) == _row_hashes(new)


def check_one_organism(old: Annotations, new: Annotations, links: Links | None = None) -> None:
    """Refuse two releases of different organisms, however many gene ids they share."""
    if old.taxon != new.taxon and are_of_two_organisms(_with_ids_of(old, new, links or Links()), new):
        species = f"{organism_name(old.taxon)} and {organism_name(new.taxon)}"
        raise InputError(
            f"{old.name} and {new.name} are of two species ({species}). Give two releases of one organism."
        )


def align(
    old: Annotations, new: Annotations, links: Links | None = None, *, keep: Literal["old", "new"] = "new"
) -> tuple[Annotations, Annotations]:
    """Put two releases on the same gene ids.

    Parameters
    ----------
    old, new
        Two releases of one organism, read with one ontology.
    links
        Other ids for the same genes, where the releases use different kinds of id.
    keep
        The release whose ids both get.

    Returns
    -------
    old, new : Annotations

    Raises
    ------
    InputError
        If the releases are swapped, identical, unrelated or of two organisms.
    """
    if old.ontology is not new.ontology and not old.ontology.ids.equals(new.ontology.ids):
        raise InputError("The two releases were read with different ontologies. Read both with the same one.")
    links = links or Links()
    check_one_organism(old, new, links)
    if keep == "new":
        old = _with_ids_of(old, new, links)
    else:
        new = _with_ids_of(new, old, links)
    both = f"{old.name} and {new.name}"
    if overlap(old, new) < MIN_OVERLAP:
        raise InputError(
            f"{both} use different gene ids ({old.ids[0]} against {new.ids[0]}). "
            "Add a GPI file or an id map that links them (--id-map on the command line)."
        )
    if _are_identical(old, new):
        raise InputError(f"{both} are identical: they hold the same annotations. Give two different releases.")
    if old.date and new.date and old.date > new.date:
        raise InputError(f"{both} look swapped: the first runs to {old.date}, the second to {new.date}. Swap them.")
    return old, new


def carried_over(earlier: Annotations, release: Annotations) -> Annotations:
    """An earlier release on a later one's genes. A retired id passes its rows to the one gene with its symbol."""
    by_symbol = unambiguous(release.genes["symbol"], np.arange(len(release.ids)))
    heirs = by_symbol.reindex(earlier.genes["symbol"], fill_value=-1).to_numpy()
    # A gene that the earlier release has under its present id already has a past of its own.
    is_new = earlier.ids.get_indexer(release.ids) < 0
    has_heir = (release.ids.get_indexer(earlier.ids) < 0) & (heirs >= 0) & is_new[heirs]
    if has_heir.any():
        earlier = earlier.renamed(earlier.ids.where(~has_heir, release.ids[heirs]))
    return earlier.on_genes(release.ids)


def check_other_species(release: Annotations, other: Annotations) -> None:
    """Refuse a release that is given as another species, but is of the same one."""
    same_taxon = bool(release.taxon) and organism_name(release.taxon) == organism_name(other.taxon)
    if same_taxon or (overlap(release, other) > SAME_ORGANISM_OVERLAP and not are_of_two_organisms(release, other)):
        raise InputError(f"{other.name} is the same species as {release.name}. Give another species' annotations.")


def is_later(other: Annotations, old: Annotations) -> bool:
    """Whether a release is known to be of a later cycle than another."""
    return bool(old.date and other.date and other.date > old.date + SAME_RELEASE)


def check_not_later(old: Annotations, other: Annotations) -> None:
    """A back-test must not see the future through another species."""
    if is_later(other, old):
        raise InputError(
            f"{other.name} runs to {other.date}, after {old.name} ({old.date}), so a back-test would see the future. "
            "Give a release of that species that is no newer, or leave it out."
        )


SPLIT_CAVEAT = (
    "A split by date is not a real older release. IEA rows carry the date of the release, so they all fall on the "
    "newer side, where they confirm predictions that they may have preceded. Rows deleted since are gone, and "
    "revised rows carry their latest date. The genes' names and symbols are the later ones, so no model sees them."
)


def split(release: Annotations, at: date) -> tuple[Annotations, Annotations]:
    """Make two releases out of one, by the dates of its rows. See SPLIT_CAVEAT.

    Parameters
    ----------
    release
        A release with dated rows on both sides of the day.
    at
        The first day that is not in the older release.

    Returns
    -------
    old, new : Annotations
        The rows dated before that day, and the whole release. The first `has_later_names`.
    """
    days = release.rows["date"].to_numpy()
    dated = days > 0
    if not dated.any():
        raise InputError(f"{release.name} has no dates, so it cannot be split. Give two releases instead.")
    before = dated & (days < day_number(at))
    if not before.any() or before[dated].all():
        span = f"{date_of(days[dated].min())} to {release.date}"
        raise InputError(f"{release.name} has no rows on one side of {at}. Pick a date within {span}.")
    unplaced = release.unplaced[release.unplaced["date"].between(1, day_number(at) - 1)]
    return replace(release.where(before), unplaced=unplaced, has_later_names=True).present(), release
