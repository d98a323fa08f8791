"""The kinds of annotation that GO's curators would never make.

An ontology of any release may be given. An id or a subset that it lacks blocks nothing.
"""

import numpy as np

from gofunc.common.arrays import Array
from gofunc.common.enums import WordedEnum
from gofunc.data.ontology import Ontology
from gofunc.formats.taxa import TaxonRules

BARE_BINDING = ("GO:0005488", "GO:0005515")
"""The ids of binding and protein binding, which do not say what is bound. Their descendants do."""
CATALYTIC = "GO:0003824"
"""The id of catalytic activity."""
DO_NOT_ANNOTATE = ("gocheck_do_not_annotate", "gocheck_do_not_manually_annotate", "gocheck_obsoletion_candidate")
"""The subsets in which GO lists the terms that a curator must not use."""


class Block(WordedEnum):
    """Why a pair must not be annotated. Runs store these values in their `block` column."""

    NONE = 0, ""
    BINDING = 1, "Bare binding or protein binding"
    SUBSET = 2, "GO says not to annotate to this term"
    TAXON = 3, "Not found in this taxon"
    NOT = 4, "Contradicts a NOT annotation"


BLOCKS: dict[Block, str] = {block: block.words for block in Block if block is not Block.NONE}
"""The real blocks, with their words."""


def catalytic(ontology: Ontology) -> Array:
    """Find catalytic activity and its descendants.

    Parameters
    ----------
    ontology
        Any release of GO.

    Returns
    -------
    Array
        A mask of the terms.
    """
    return ontology.under(ontology.positions([CATALYTIC]))


def wrong_taxon(ontology: Ontology, rules: TaxonRules, taxon: str) -> Array | None:
    """Find the terms that GO's taxon constraints deny to a taxon.

    Parameters
    ----------
    ontology
        Any release of GO.
    rules
        The constraints, and the lineages that place the taxon.
    taxon
        NCBI's number, such as "7955".

    Returns
    -------
    Array or None
        A mask of the terms, or None if `rules` has no constraints or does not place the taxon.
    """
    lineage = rules.lineage_of(taxon)
    if not rules.constraints or lineage == {taxon}:
        return None

    # A group that the loaded lineages never mention may yet hold the taxon, so it rules nothing out.
    mentioned = {one for membership in rules.lineage for one in membership}
    outside = mentioned - lineage
    denied_ids = []
    for term_id, kind, group in rules.constraints:
        breaking_groups = lineage if kind == "never" else outside
        if group in breaking_groups:
            denied_ids.append(term_id)
    return ontology.under(ontology.positions(denied_ids))


def blocked_terms(ontology: Ontology, rules: TaxonRules, taxon: str) -> Array:
    """Find the terms that no gene of a taxon may be given.

    Parameters
    ----------
    ontology
        Any release of GO.
    rules
        The taxon constraints and lineages. They may be empty.
    taxon
        NCBI's number, such as "7955".

    Returns
    -------
    Array
        Each term's `Block`, as int8. Where several apply, the lowest stands. `Block.NOT` depends on the gene, and so
        is never among them.

    Examples
    --------
    >>> from gofunc import example
    >>> go = example.ontology()
    >>> blocks = blocked_terms(go, TaxonRules(), "7955")
    >>> Block(blocks[go.position("GO:0005515")]).words
    'Bare binding or protein binding'
    """
    blocks = np.zeros(len(ontology), np.int8)
    denied = wrong_taxon(ontology, rules, taxon)
    if denied is not None:
        blocks[denied] = Block.TAXON
    for subset in DO_NOT_ANNOTATE:
        blocks[ontology.subsets.get(subset, [])] = Block.SUBSET
    blocks[ontology.ids.isin(BARE_BINDING)] = Block.BINDING
    return blocks
