"""Making decisions, and following them into other releases and ontologies."""

import numpy as np
import pandas as pd

from gofunc.annotations import GENE_COLUMNS, Annotations
from gofunc.common.arrays import lookup
from gofunc.common.errors import InputError
from gofunc.curation.rules import BLOCKS, Block, blocked_terms
from gofunc.curation.store import Decision
from gofunc.features import Links, match_ids
from gofunc.formats.taxa import TaxonRules
from gofunc.ontology import Ontology

REASONS = (
    "Too general",
    "Origin unclear",
    "Redundant",
    "Deleted before",
    "Wrong taxon",
    "Pseudoenzyme",
    "Paralog differs",
    "Only regulates it",
    "Circular support",
    "Contradicts a NOT",
)


def decide(release: Annotations, gene: int, term: int, decision: str, **details: str) -> Decision:
    """A decision on a gene and term, given by position, with the gene's details from the release."""
    about = {name: release.genes[name].iloc[gene] for name in GENE_COLUMNS}
    if not about["db"]:  # only a feature file names this protein
        about |= {"db": release.genes["db"].max(), "taxon": about["taxon"] or release.taxon}
    return Decision(gene=release.ids[gene], term=release.ontology.ids[term], decision=decision, **about, **details)


class Vetting:
    """Why a pair may not be accepted."""

    def __init__(self, release: Annotations, rules: TaxonRules) -> None:
        self._release, self._blocks = release, blocked_terms(release.ontology, rules, release.taxon)

    def objection(self, gene: int, term: int) -> str:
        block = Block.NOT if self._release.ruled_out[gene, term] else Block(self._blocks[term])
        return "A root says nothing" if self._release.ontology.is_root[term] else BLOCKS.get(block, "")

    def require(self, gene: int, term: int) -> None:
        if objection := self.objection(gene, term):
            go = self._release.ontology
            raise InputError(f"{go.label(go.ids[term])} cannot be accepted. {objection}.")


def followed(decisions: pd.DataFrame, ontology: Ontology) -> pd.DataFrame:
    """Decisions with their term's `position` in an ontology (-1 if it is gone). Of two that merged, the later stands."""
    position = ontology.positions(decisions["term"])
    placed = decisions.assign(position=position)
    return placed[~placed.duplicated(["gene", "position"], keep="last") | (position < 0)]


def described(
    decisions: pd.DataFrame, ontology: Ontology, release: Annotations | None = None, links: Links | None = None
) -> pd.DataFrame:
    """Decisions under today's term ids and names, with a `status` where the ontology or release has moved on."""
    table = followed(decisions, ontology)
    position = table["position"].to_numpy()
    live, is_held = position >= 0, np.zeros(len(table), bool)
    if release is not None:
        gene = match_ids(pd.Index(table["gene"]), release.ids, links or Links())
        both = live & (gene >= 0)
        is_held[both] = lookup(release.at("curated"), gene[both], position[both])
    moved = live & (ontology.ids[position] != table["term"].to_numpy())
    retired = ontology.retired["name"].reindex(table["term"])
    status = np.select(
        [~live & retired.notna(), ~live, is_held, moved],
        ["Term is obsolete", "Term is not in this ontology", "Now in the release", "Follows " + table["term"]],
        "",
    )
    return table.assign(
        term=np.where(live, ontology.ids[position], table["term"]),
        term_name=np.where(live, ontology.terms["name"].array[position], retired.fillna("")),
        aspect=np.where(live, ontology.aspect[position], ""),
        status=status,
    )


SHEET_COLUMNS = [
    *("gene", "symbol", "term", "term_name", "aspect", "decision", "reason", "note", "suggested", "evidence"),
    *("reference", "with_from", "curator", "at", "run", "status"),
]
