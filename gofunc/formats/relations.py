"""The relations between a gene product and a term, as GAF and GPAD spell them."""

import re

RELATION_IDS = {
    "enables": "RO:0002327",
    "contributes_to": "RO:0002326",
    "involved_in": "RO:0002331",
    "acts_upstream_of": "RO:0002263",
    "acts_upstream_of_positive_effect": "RO:0004034",
    "acts_upstream_of_negative_effect": "RO:0004035",
    "acts_upstream_of_or_within": "RO:0002264",
    "acts_upstream_of_or_within_positive_effect": "RO:0004032",
    "acts_upstream_of_or_within_negative_effect": "RO:0004033",
    "part_of": "BFO:0000050",
    "located_in": "RO:0001025",
    "is_active_in": "RO:0002432",
    "colocalizes_with": "RO:0002325",
}
"""GPAD 2.0's id for each of GAF 2.2's relations."""


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())


_BY_SPELLING = {_letters(spelling): name for name, id_ in RELATION_IDS.items() for spelling in (name, id_)}
_BY_SPELLING["colocaliseswith"] = "colocalizes_with"


def relation_in(qualifier: str) -> str:
    """Find the relation that a qualifier cell names.

    Parameters
    ----------
    qualifier
        A name or an id, in any letter case, with or without NOT.

    Returns
    -------
    str
        GAF 2.2's name for it, or an empty string if the cell names none.

    Examples
    --------
    >>> relation_in("NOT|Contributes to"), relation_in("RO:0002326"), relation_in("NOT")
    ('contributes_to', 'contributes_to', '')
    """
    for part in qualifier.split("|"):
        if relation := _BY_SPELLING.get(_letters(part).removeprefix("not")):
            return relation
    return ""


def standard_qualifier(qualifier: str) -> str:
    """A qualifier cell with a relation's id replaced by its name, so that GPAD 2.0 reads as GAF does.

    >>> standard_qualifier("RO:0002326"), standard_qualifier("NOT|enables")
    ('contributes_to', 'NOT|enables')
    """
    return "|".join(relation_in(part) or part if ":" in part else part for part in qualifier.split("|"))
