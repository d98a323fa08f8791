"""The kinds of annotation that GO's curators would never make."""

from collections import defaultdict
from enum import IntEnum

import numpy as np

from gofunc.common.arrays import Array
from gofunc.data.ontology import Ontology
from gofunc.formats.taxa import TaxonRules

BARE_BINDING = ("GO:0005488", "GO:0005515")
CATALYTIC = "GO:0003824"
DO_NOT_ANNOTATE = ("gocheck_do_not_annotate", "gocheck_do_not_manually_annotate", "gocheck_obsoletion_candidate")


class Block(IntEnum):
    NONE = 0
    BINDING = 1
    SUBSET = 2
    TAXON = 3
    NOT = 4


BLOCKS = {
    Block.BINDING: "Bare binding or protein binding",
    Block.SUBSET: "GO says not to annotate to this term",
    Block.TAXON: "Not found in this taxon",
    Block.NOT: "Contradicts a NOT annotation",
}


def catalytic(ontology: Ontology) -> Array:
    return ontology.under(ontology.positions([CATALYTIC]))


def wrong_taxon(ontology: Ontology, rules: TaxonRules, taxon: str) -> Array | None:
    """A mask of the terms that the taxon cannot have, or None if that cannot be checked."""
    groups = defaultdict(set)
    for member, group in rules.lineage:
        groups[member].add(group)
    if not rules.constraints or taxon not in groups:
        return None
    lineage, todo = {taxon}, [taxon]
    while todo:
        above = groups.get(todo.pop(), set()) - lineage
        lineage |= above
        todo += above
    # A group that the loaded lineages never mention may yet hold the taxon, so it rules nothing out.
    placed = {group for _, group in rules.lineage} | groups.keys()
    broken = [
        term
        for term, kind, group in rules.constraints
        if (group in lineage if kind == "never" else group in placed and group not in lineage)
    ]
    return ontology.under(ontology.positions(broken))


def blocked_terms(ontology: Ontology, rules: TaxonRules, taxon: str) -> Array:
    """Each term's Block, for any gene of the taxon."""
    blocks = np.zeros(len(ontology), np.int8)
    if (impossible := wrong_taxon(ontology, rules, taxon)) is not None:
        blocks[impossible] = Block.TAXON
    for subset in DO_NOT_ANNOTATE:
        blocks[ontology.subsets.get(subset, [])] = Block.SUBSET
    blocks[ontology.ids.isin(BARE_BINDING)] = Block.BINDING
    return blocks
