"""The standing decisions, followed into another release and ontology."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from gofunc.common.arrays import lookup
from gofunc.curation.checks import DENIED, HELD
from gofunc.curation.store import FIELDS, UNDECIDED, Decision
from gofunc.data.annotations import Annotations
from gofunc.data.links import Links, match_ids
from gofunc.data.ontology import Ontology

SHEET_COLUMNS = [
    *("gene", "symbol", "term", "term_name", "aspect", "decision", "reason", "note", "suggested", "evidence"),
    *("reference", "with_from", "curator", "at", "run", "status"),
]


def _placed(decisions: pd.DataFrame, ontology: Ontology, release: Annotations | None, links: Links) -> pd.DataFrame:
    """With the `position` of each term and the `place` of each gene, or -1."""
    place = -1 if release is None else match_ids(pd.Index(decisions["gene"]), release.ids, links)
    return decisions.assign(position=ontology.positions(decisions["term"]), place=place)


class Standing:
    """Finds the decisions on a pair, whichever of its ids they were made under."""

    def __init__(self, decisions: pd.DataFrame, release: Annotations, links: Links) -> None:
        placed = _placed(decisions, release.ontology, release, links)
        self._columns = {name: column.to_numpy(object) for name, column in placed.items()}
        self._offered = release.ontology.positions(decisions["suggested"])
        self._by_gene = placed.groupby("place").indices

    def on(self, gene: int, term: int, *, swaps: bool = True) -> list[dict[str, Any]]:
        """Oldest first. With `swaps`, also another term that was accepted in this one's place."""
        own = self._by_gene.get(gene, np.zeros(0, int))
        own = own[(self._columns["position"][own] == term) | (swaps & (self._offered[own] == term))]
        return [{name: values[row] for name, values in self._columns.items()} for row in own]


def superseding(new: Decision, earlier: list[dict[str, Any]]) -> list[Decision]:
    """A decision, after withdrawals of the earlier ones on its pair that stand under other ids."""
    others = [Decision(**{name: old[name] for name in FIELDS}) for old in earlier]
    about = {"decision": UNDECIDED, "curator": new.curator, "run": new.run}
    return [*(replace(old, **about) for old in others if (old.gene, old.term) != (new.gene, new.term)), new]


def described(
    decisions: pd.DataFrame, ontology: Ontology, release: Annotations | None = None, links: Links | None = None
) -> pd.DataFrame:
    """Decisions under today's terms, with a `status` where the ontology or release has moved on.

    Of two decisions that have come to be on one pair, the later stands.
    """
    table = _placed(decisions, ontology, release, links or Links())
    identity = table.assign(gene=table["gene"].where(table["place"] < 0, ""))
    table = table[~identity.duplicated(["gene", "place", "position"], keep="last") | (table["position"] < 0)]
    gene, position = table["place"].to_numpy(), table["position"].to_numpy()
    live, (is_held, is_denied) = position >= 0, np.zeros((2, len(table)), bool)
    if release is not None:
        both = live & (gene >= 0)
        is_held[both] = lookup(release.at("curated"), gene[both], position[both])
        is_denied[both] = lookup(release.ruled_out, gene[both], position[both])
    moved = live & (ontology.ids[position] != table["term"].to_numpy())
    retired = ontology.retired["name"].reindex(table["term"])
    status = np.select(
        [~live & retired.notna(), ~live, is_held, is_denied, moved],
        ["Term is obsolete", "Term is not in this ontology", HELD, DENIED, "Follows " + table["term"]],
        "",
    )
    return table.assign(
        term=np.where(live, ontology.ids[position], table["term"]),
        term_name=np.where(live, ontology.terms["name"].array[position], retired.fillna("")),
        aspect=np.where(live, ontology.aspect[position], ""),
        status=status,
    )
