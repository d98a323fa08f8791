"""Compiling the terms of an OBO file to a sparse graph."""

from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import numpy as np
import pandas as pd

from gofunc.common.arrays import Matrix, as_csr, incidence
from gofunc.data.ontology import IS_A, PART_OF, UNKNOWN, Ontology
from gofunc.formats.obo import OboFile, Term, read_obo
from gofunc.formats.source import refuse

MAX_DEPTH = 100
"""Far deeper than GO. A term's ancestors grow with its depth, so this bounds the work on a malformed file."""
MAX_ANCESTOR_LINKS = 20_000_000
"""The pairs of a term and an ancestor have to fit in memory."""
_CYCLE_TERMS_SHOWN = 6

ParentLinks = Mapping[str, Mapping[str, int]]
"""By a term's id, then its parent's id: IS_A or PART_OF."""


def read_ontology(path: Path, checksum: str = "") -> Ontology:
    """Read an OBO file. Where it has GO's namespaces, terms of any other are left out.

    Parameters
    ----------
    path
        The file, plain or compressed.
    checksum
        The file's checksum, for the ontology to carry.

    Returns
    -------
    Ontology
    """
    obo = read_obo(path)
    links = _links_within_aspects(obo.terms)
    depths = _depths(path, links)
    terms = sorted(obo.terms, key=lambda term: (term.aspect, depths[term.id], term.id))
    positions = {term.id: position for position, term in enumerate(terms)}
    parents = _parent_matrix(links, positions)
    return Ontology(
        terms=_term_table(terms),
        retired=_retired_table(obo, positions),
        parents=parents,
        closure=_closure(path, parents),
        version=obo.version,
        checksum=checksum,
    )


def _links_within_aspects(terms: Sequence[Term]) -> ParentLinks:
    """Each term's parents in its own aspect. A parent by both relations counts as is_a."""
    aspects = {term.id: term.aspect for term in terms}
    links = {}
    for term in terms:
        relations = dict.fromkeys(term.part_of, PART_OF) | dict.fromkeys(term.is_a, IS_A)
        links[term.id] = {
            parent_id: relation for parent_id, relation in relations.items() if aspects.get(parent_id) == term.aspect
        }
    return links


def _depths(path: Path, links: ParentLinks) -> dict[str, int]:
    """The length of the longest path from each term to a root."""
    depths: dict[str, int] = {}
    try:
        for term_id in TopologicalSorter(links).static_order():
            depths[term_id] = max((depths[parent_id] + 1 for parent_id in links[term_id]), default=0)
    except CycleError as error:
        cycle = " → ".join(error.args[1][:_CYCLE_TERMS_SHOWN])
        raise refuse(path, f"its is_a and part_of links form a cycle ({cycle})", "Use go-basic.obo") from error
    if max(depths.values()) > MAX_DEPTH:
        raise refuse(path, f"it is deeper than the limit of {MAX_DEPTH} levels", "Use go-basic.obo")
    return depths


def _term_table(terms: Sequence[Term]) -> pd.DataFrame:
    return pd.DataFrame(
        [(term.name, term.definition, term.aspect, " ".join(term.subsets)) for term in terms],
        columns=["name", "definition", "aspect", "subsets"],
        index=pd.Index([term.id for term in terms], dtype=str, name="id"),
    )


def _parent_matrix(links: ParentLinks, positions: Mapping[str, int]) -> Matrix:
    children = []
    parents = []
    relations = []
    for term_id, position in positions.items():
        for parent_id, relation in links[term_id].items():
            children.append(position)
            parents.append(positions[parent_id])
            relations.append(relation)
    shape = (len(positions), len(positions))
    return as_csr(incidence(children, parents, shape, np.array(relations, np.int8)))


def _closure(path: Path, parents: Matrix) -> Matrix:
    """Term × ancestor. One pass is enough, because parents come before their children."""
    starts = parents.indptr.tolist()
    parent_positions = parents.indices.tolist()
    ancestors: list[set[int]] = []
    link_count = 0
    for position in range(parents.shape[0]):
        found = {position}
        for parent in parent_positions[starts[position] : starts[position + 1]]:
            found |= ancestors[parent]
        ancestors.append(found)
        link_count += len(found)
        if link_count > MAX_ANCESTOR_LINKS:
            raise refuse(path, f"it is past the limit of {MAX_ANCESTOR_LINKS:,} ancestor links", "Use go-basic.obo")
    rows = np.repeat(np.arange(len(ancestors)), [len(found) for found in ancestors])
    columns = [ancestor for found in ancestors for ancestor in found]
    return as_csr(incidence(rows, columns, parents.shape))


def _retired_table(obo: OboFile, positions: Mapping[str, int]) -> pd.DataFrame:
    next_ids = dict(obo.primary_ids)
    names = {}
    for term in obo.obsolete:
        names[term.id] = term.name
        if len(term.replaced_by) == 1:
            next_ids[term.id] = term.replaced_by[0]
    retired_ids = sorted((next_ids.keys() | names.keys()) - positions.keys())
    successors = [_successor(term_id, next_ids, positions) for term_id in retired_ids]
    return pd.DataFrame(
        {
            "name": pd.array([names.get(term_id, "") for term_id in retired_ids], str),
            "successor": np.array(successors, np.int32),
        },
        index=pd.Index(retired_ids, dtype=str, name="id"),
    )


def _successor(term_id: str, next_ids: Mapping[str, str], positions: Mapping[str, int]) -> int:
    """The position of the live term that a chain of merges and replacements ends at."""
    seen = set()
    while term_id not in positions and term_id in next_ids and term_id not in seen:
        seen.add(term_id)
        term_id = next_ids[term_id]
    return positions.get(term_id, UNKNOWN)
