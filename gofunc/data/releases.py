"""Putting two releases on the same gene ids, and refusing pairs that would mislead."""

from datetime import date, timedelta

import numpy as np
import pandas as pd

from gofunc.common.errors import InputError
from gofunc.data.annotations import Annotations
from gofunc.data.links import Links, match_ids

MIN_OVERLAP = 0.05
SAME_RELEASE = timedelta(days=31)
"""Files of one release cycle are dated up to this far apart."""


def overlap(one: Annotations, other: Annotations) -> float:
    """The share of the smaller release's gene ids that both hold."""
    return len(one.ids.intersection(other.ids)) / max(min(len(one.ids), len(other.ids)), 1)


def _renamed(release: Annotations, like: Annotations, links: Links) -> Annotations:
    if not len(links.pairs):
        return release
    found = match_ids(release.ids, like.ids, links)
    return release.renamed(pd.Index(np.where(found >= 0, like.ids[found], release.ids), dtype=str))


def _same_rows(old: Annotations, new: Annotations) -> bool:
    def rows(release: Annotations) -> set[int]:
        facts = release.rows[["gene", "term", "negated", "evidence"]]
        return set(pd.util.hash_pandas_object(facts, index=False))

    return len(old) == len(new) and old.ids.equals(new.ids) and rows(old) == rows(new)


def _no_overlap(old: Annotations, new: Annotations) -> str:
    def synonyms(release: Annotations) -> set[str]:
        return set("|".join(release.genes["synonyms"]).split("|")) - {""}

    # A strain and its species have two taxa. Unlike two species, they share their genes' systematic names.
    ours, theirs = synonyms(old), synonyms(new)
    one_organism = len(ours & theirs) > 0.5 * max(min(len(ours), len(theirs)), 1)
    if old.taxon and new.taxon and old.taxon != new.taxon and not one_organism:
        return f"are of two species (taxa {old.taxon} and {new.taxon}). Give two releases of one organism."
    return (
        f"use different gene ids ({old.ids[0]} against {new.ids[0]}). "
        "Add a GPI file or an id map that links them (--id-map on the command line)."
    )


def align(
    old: Annotations, new: Annotations, links: Links | None = None, *, keep: str = "new"
) -> tuple[Annotations, Annotations]:
    """Both releases under the gene ids of the one to `keep`. Swapped, identical or unrelated releases are refused."""
    if old.ontology is not new.ontology and not old.ontology.ids.equals(new.ontology.ids):
        raise InputError("The two releases were read with different ontologies. Read both with the same one.")
    links = links or Links()
    old, new = (_renamed(old, new, links), new) if keep == "new" else (old, _renamed(new, old, links))
    both = f"{old.name} and {new.name}"
    if overlap(old, new) < MIN_OVERLAP:
        raise InputError(f"{both} {_no_overlap(old, new)}")
    if _same_rows(old, new):
        raise InputError(f"{both} are identical: they hold the same annotations. Give two different releases.")
    if old.date and new.date and old.date > new.date:
        raise InputError(f"{both} look swapped: the first runs to {old.date}, the second to {new.date}. Swap them.")
    return old, new


def check_other_species(release: Annotations, other: Annotations) -> None:
    if overlap(release, other) > 0.5 or (release.taxon and release.taxon == other.taxon):
        raise InputError(f"{other.name} is the same species as {release.name}. Give another species' annotations.")


def check_not_later(old: Annotations, other: Annotations) -> None:
    """A back-test must not see the future through another species."""
    if old.date and other.date and other.date > old.date + SAME_RELEASE:
        raise InputError(
            f"{other.name} runs to {other.date}, after {old.name} ({old.date}), so a back-test would see the future. "
            "Give a release of that species that is no newer, or leave it out."
        )


SPLIT_CAVEAT = (
    "A split by date is not a real older release. IEA rows carry the date of the release, so they all fall on the "
    "newer side, where they confirm predictions that they may have preceded. Rows deleted since are gone, and "
    "revised rows carry their latest date."
)


def split(release: Annotations, at: date) -> tuple[Annotations, Annotations]:
    """The rows dated before a day as an older release, and the whole as the newer. See SPLIT_CAVEAT."""
    days = release.rows["date"].to_numpy()
    before = (days > 0) & (days < int(f"{at:%Y%m%d}"))
    if not days.any():
        raise InputError(f"{release.name} has no dates, so it cannot be split. Give two releases instead.")
    if not before.any() or before[days > 0].all():
        span = f"{date.fromisoformat(str(days[days > 0].min()))} to {release.date}"
        raise InputError(f"{release.name} has no rows on one side of {at}. Pick a date within {span}.")
    return release.where(before).present(), release
