"""Telling two organisms from one organism under two taxon numbers.

Shared gene ids do not settle it, since related species share their gene symbols.
"""

import pandas as pd

from gofunc.data.annotations import Annotations
from gofunc.formats.organisms import ORGANISMS, organism_name
from gofunc.formats.taxa import scientific_names, shipped_rules

MOST = 0.5
"""Two releases of one organism share more than this of their synonyms or papers, and two species far less."""
_SERIAL_NUMBER = r"\d{4}"
"""Accessions and locus tags have one, and few symbols do."""


def _binomial(taxon: str) -> str:
    """The genus and species of a taxon, or an empty string if our tables lack it."""
    listed = ORGANISMS.get(organism_name(taxon))
    name = scientific_names().get(str(listed.taxon) if listed else taxon, "")
    return " ".join(name.split()[:2])


def _is_within(taxon: str, wider: str) -> bool:
    return wider in shipped_rules().lineage_of(taxon)


def is_one_organism(taxon: str, other: str) -> bool:
    """Whether two taxa are known to be the same, or a species and one of its strains.

    >>> is_one_organism("4932", "559292"), is_one_organism("224308", "1423"), is_one_organism("10090", "10116")
    (True, True, False)
    """
    if organism_name(taxon) == organism_name(other):
        return True
    return (_is_within(taxon, other) or _is_within(other, taxon)) and _binomial(taxon) == _binomial(other)


def are_two_species(taxon: str, other: str) -> bool:
    """Whether two taxa are known to be of different species.

    >>> are_two_species("10090", "10116"), are_two_species("10090", "999999999")
    (True, False)
    """
    if is_one_organism(taxon, other):
        return False
    return bool(_binomial(taxon) and _binomial(other)) and _binomial(taxon) != _binomial(other)


def _share_accessions(one: Annotations, other: Annotations) -> bool:
    """Whether the ids that both hold are mostly accessions, each of which belongs to one organism."""
    shared = one.ids.intersection(other.ids)
    if shared.empty:
        return False
    symbols = one.genes["symbol"].iloc[one.ids.get_indexer(shared)].str.casefold().to_numpy()
    has_another_symbol = (symbols != "") & (symbols != shared.str.casefold())
    return bool((has_another_symbol | shared.str.contains(_SERIAL_NUMBER)).mean() > MOST)


def _items(cells: pd.Series) -> set[str]:
    return set("|".join(cells.unique()).split("|")) - {""}


def _papers(release: Annotations) -> set[str]:
    return {reference for reference in _items(release.rows["reference"]) if reference.startswith("PMID:")}


def _mostly_shared(one: set[str], other: set[str]) -> bool:
    return len(one & other) > MOST * min(len(one), len(other))


def are_of_two_organisms(one: Annotations, other: Annotations) -> bool:
    """Whether two releases are of different organisms. One that names no taxon may be of any.

    The taxa decide if our tables know them. If not, a taxon may have been renumbered, and the content decides.
    """
    if not one.taxon or not other.taxon or is_one_organism(one.taxon, other.taxon):
        return False
    if are_two_species(one.taxon, other.taxon):
        return True
    if _share_accessions(one, other):
        return False
    share_synonyms = _mostly_shared(_items(one.genes["synonyms"]), _items(other.genes["synonyms"]))
    if one.db == other.db:
        return not (share_synonyms or _mostly_shared(_papers(one), _papers(other)))
    # Two databases' files of one organism have different ids, and the same systematic names among their synonyms.
    return not (share_synonyms and one.ids.intersection(other.ids).empty)
