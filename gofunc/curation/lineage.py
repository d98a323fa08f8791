"""The terms around a suggestion, as a short outline."""

from collections.abc import Collection, Mapping
from enum import StrEnum
from typing import NamedTuple

from gofunc.common.arrays import row_of
from gofunc.data.ontology import PART_OF, Ontology

MOST_STEPS_UP = 3
MOST_CHILDREN = 4
"""With the steps up and the other parents, this many fit beside the evidence on a laptop's screen."""


class Role(StrEnum):
    KNOWN = "known"
    """The gene has it."""
    SUGGESTED = "suggested"
    OPEN = "open"
    """It could be accepted in place of the suggestion."""


class Line(NamedTuple):
    term: int
    depth: int
    role: Role
    hint: str


def _is_part_of(ontology: Ontology, child: int, parent: int) -> bool:
    return bool(ontology.parents[child, parent] == PART_OF)


def _way_up(ontology: Ontology, term: int, known: Collection[int]) -> list[int]:
    """The ancestors on a shortest way from a term to one that is known, or to the root. The nearest comes first."""
    ways: list[list[int]] = [[term]]
    reached = {term}
    for way in ways:
        if way[-1] != term and (way[-1] in known or ontology.is_root[way[-1]]):
            return way[1:]
        # Later positions lie deeper, so of two known parents the more telling is found first.
        for parent in row_of(ontology.parents, way[-1])[::-1].tolist():
            if parent not in reached:
                reached.add(parent)
                ways.append([*way, parent])
    return []


def outline(ontology: Ontology, term: int, known: Collection[int], scores: Mapping[int, float]) -> list[Line]:
    """Place a term between what the gene has and what could be said instead.

    Parameters
    ----------
    ontology
        The ontology that the positions refer to.
    term
        The suggested term.
    known
        The gene's terms, with their ancestors.
    scores
        Those of the terms that are suggested for the gene.

    Returns
    -------
    list of Line
        From the nearest known ancestor down: the way to the term, its other parents, the term and its best children.
    """

    def line(shown: int, depth: int, *hints: str) -> Line:
        if shown in known or ontology.is_root[shown]:
            return Line(shown, depth, Role.KNOWN, ", ".join([*hints, "the gene has it" if shown in known else "root"]))
        suggested = ["also suggested"] if shown in scores else []
        return Line(shown, depth, Role.OPEN, ", ".join([*hints, *suggested]))

    way = _way_up(ontology, term, known)
    skipped = len(way) - MOST_STEPS_UP
    lines = [line(way.pop(), 0, f"{len(way) + 1} steps up")] if skipped > 0 else []
    further = way[1 : MOST_STEPS_UP - len(lines)]
    for ancestor in reversed(further):
        lines.append(line(ancestor, len(lines)))

    depth = len(lines)
    other_parents = [parent for parent in row_of(ontology.parents, term).tolist() if parent not in way[:1]]
    for parent in [*way[:1], *other_parents]:
        lines.append(line(parent, depth, "parent by part_of" if _is_part_of(ontology, term, parent) else "parent"))
    lines.append(Line(term, depth + 1, Role.SUGGESTED, ""))
    children = sorted(row_of(ontology.children, term).tolist(), key=lambda child: -scores.get(child, 0))
    for child in children[:MOST_CHILDREN]:
        lines.append(line(child, depth + 2, "child by part_of" if _is_part_of(ontology, child, term) else "child"))
    return lines
