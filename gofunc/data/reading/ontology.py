"""Compiling the terms of an OBO file to an Ontology."""

from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from gofunc.common.arrays import Matrix, as_csr, incidence
from gofunc.data.ontology import Ontology
from gofunc.formats.obo import MAX_ANCESTOR_LINKS, MAX_DEPTH, NAMESPACES, parents_of, parse_terms, read_version
from gofunc.formats.source import refuse


def _depths(path: Path, parents: dict[str, dict[str, int]]) -> dict[str, int]:
    depth: dict[str, int] = {}
    try:
        for term in TopologicalSorter(parents).static_order():
            depth[term] = 1 + max((depth[parent] for parent in parents[term]), default=-1)
    except CycleError as error:
        cycle = " → ".join(error.args[1][:6])
        raise refuse(path, f"its is_a and part_of links form a cycle ({cycle})", "Use go-basic.obo") from error
    if max(depth.values()) > MAX_DEPTH:
        raise refuse(path, f"it is deeper than the limit of {MAX_DEPTH} levels", "Use go-basic.obo")
    return depth


def _closure(path: Path, parents: Matrix) -> Matrix:
    ancestors: list[set[int]] = []
    links, starts, above = 0, parents.indptr.tolist(), parents.indices.tolist()
    for term in range(parents.shape[0]):
        ancestors.append({term}.union(*(ancestors[parent] for parent in above[starts[term] : starts[term + 1]])))
        if (links := links + len(ancestors[-1])) > MAX_ANCESTOR_LINKS:
            raise refuse(path, f"it is past the limit of {MAX_ANCESTOR_LINKS:,} ancestor links", "Use go-basic.obo")
    rows = np.repeat(np.arange(len(ancestors)), [len(found) for found in ancestors])
    return as_csr(incidence(rows, [term for found in ancestors for term in found], parents.shape))


def _retired(terms: list[Any], position: dict[str, int]) -> pd.DataFrame:
    alias = {alt: term.id for term in terms for alt in term.alternate_ids}
    obsolete = [term for term in terms if term.obsolete]
    alias |= {term.id: next(iter(new)) for term in obsolete if len(new := term.replaced_by.ids) == 1}
    names = {term.id: term.name or "" for term in obsolete}

    def successor(term: str) -> int:
        seen = set()
        while term not in position and term in alias and term not in seen:
            seen.add(term)
            term = alias[term]
        return position.get(term, -1)

    ids = sorted((alias.keys() | names.keys()) - position.keys())
    return pd.DataFrame(
        {
            "name": pd.array([names.get(i, "") for i in ids], str),
            "successor": np.array([successor(i) for i in ids], np.int32),
        },
        index=pd.Index(ids, dtype=str, name="id"),
    )


def read_ontology(path: Path, checksum: str = "") -> Ontology:
    """Read an OBO file. Where it has GO's namespaces, terms of any other are left out."""
    terms = parse_terms(path)
    live = [term for term in terms if not term.obsolete]
    by_id = {term.id: term for term in [term for term in live if term.namespace in NAMESPACES] or live}
    if not by_id:
        raise refuse(path, "it holds no terms, so it may be truncated", "Download it again")
    aspect = {i: NAMESPACES.get(term.namespace, term.namespace or "") for i, term in by_id.items()}
    parents = {
        i: {parent: link for parent, link in parents_of(path, term).items() if aspect.get(parent) == aspect[i]}
        for i, term in by_id.items()
    }
    depth = _depths(path, parents)
    ids = sorted(by_id, key=lambda i: (aspect[i], depth[i], i))
    position = {i: number for number, i in enumerate(ids)}
    edges = np.array([(position[i], position[p], link) for i in ids for p, link in parents[i].items()]).reshape(-1, 3)
    graph = as_csr(incidence(edges[:, 0], edges[:, 1], (len(ids), len(ids)), edges[:, 2].astype(np.int8)))
    table = pd.DataFrame(
        [
            (t.name or "", str(t.definition or ""), aspect[t.id], " ".join(sorted(t.subsets)))
            for t in map(by_id.__getitem__, ids)
        ],
        columns=["name", "definition", "aspect", "subsets"],
        index=pd.Index(ids, dtype=str, name="id"),
    )
    return Ontology(table, _retired(terms, position), graph, _closure(path, graph), read_version(path), checksum)
