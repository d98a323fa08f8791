"""The standing decisions that a new one would replace or contradict."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from gofunc.common.arrays import row_of
from gofunc.curation.entries import UNDECIDED, Decision, Entry
from gofunc.curation.ledger import Ledger
from gofunc.data.annotations import Annotations
from gofunc.data.links import Links, match_ids
from gofunc.data.ontology import UNKNOWN, Ontology


class Precedents:
    """Some genes' standing decisions, whichever of a gene's or a term's ids they were made under.

    Parameters
    ----------
    ledger
        The store, in an open transaction.
    genes
        Positions in `release`. Only these genes may be asked about.
    release, links
        The genes, and their other ids.
    ontology
        It says which term ids mean the same, and which terms lie under which.
    """

    def __init__(
        self, ledger: Ledger, genes: Collection[int], release: Annotations, links: Links, ontology: Ontology
    ) -> None:
        self._ledger = ledger
        self._ontology = ontology
        decided_ids = pd.Index(ledger.decided_genes(), dtype=str)
        positions = match_ids(decided_ids, release.ids, links)
        is_wanted = np.isin(positions, list(genes))
        self.gene_positions = dict(zip(decided_ids[is_wanted], positions[is_wanted].tolist(), strict=True))
        """The position of each of these genes, by every id that it has been decided under."""
        self._by_gene: dict[int, list[Entry]] = defaultdict(list)
        for entry in ledger.standing(self.gene_positions):
            self._by_gene[self.gene_positions[entry.decision.gene]].append(entry)

    def _identity(self, term: str) -> int | str:
        """The same for ids that have merged. A term that the ontology lacks is known by its id."""
        position = self._ontology.find(term)
        return term if position == UNKNOWN else position

    def is_same(self, term: str, other: str) -> bool:
        return self._identity(term) == self._identity(other)

    def is_under(self, term: str, above: str) -> bool:
        """Whether a term is another, or one of its descendants."""
        position = self._ontology.find(term)
        if position == UNKNOWN:
            return term == above
        return self._ontology.find(above) in row_of(self._ontology.closure, position)

    def _terms_of(self, decision: Decision) -> set[int | str]:
        return {self._identity(term) for term in (decision.term, decision.suggested) if term}

    def on(self, gene: int, term: str) -> list[Entry]:
        """The decisions on a pair, oldest first. Another term that was accepted in its place is one."""
        identity = self._identity(term)
        return [entry for entry in self._by_gene[gene] if identity in self._terms_of(entry.decision)]

    def around(self, gene: int, term: str) -> list[Entry]:
        """The decisions on other terms that settle a pair: a narrower one accepted, or a broader one ruled out."""
        on_pair = self.on(gene, term)
        return [
            entry
            for entry in self._by_gene[gene]
            if entry not in on_pair and (self._implies(entry.decision, term) or self._rules_out(entry.decision, term))
        ]

    def _implies(self, decision: Decision, term: str) -> bool:
        return decision.decision == "accept" and self.is_under(decision.term, term)

    def _rules_out(self, decision: Decision, term: str) -> bool:
        return decision.rules_out_narrower and self.is_under(term, decision.term)

    def replaced_by(self, gene: int, new: Decision) -> list[Entry]:
        """The decisions on a new one's term, and on the term that it stands in for."""
        terms = self._terms_of(new)
        return [entry for entry in self._by_gene[gene] if terms & self._terms_of(entry.decision)]

    def contradicted_by(self, gene: int, new: Decision) -> list[Entry]:
        """Colleagues' decisions on other terms that cannot be right if a new one is."""
        replaced = self.replaced_by(gene, new)
        others = [entry for entry in self._by_gene[gene] if entry not in replaced]
        return [entry for entry in others if entry.decision.curator != new.curator and self._clash(new, entry.decision)]

    def _clash(self, first: Decision, second: Decision) -> bool:
        if first.decision == "accept":
            return self._rules_out(second, first.term)
        return second.decision == "accept" and self._rules_out(first, second.term)

    def write(self, gene: int, new: Decision, step_id: str) -> None:
        """Make a decision the only one on its pair. Those that it replaces under other ids are withdrawn."""
        replaced = self.replaced_by(gene, new)
        *_, written = self._ledger.append([*_withdrawals(replaced, new), new], step_id)
        self._by_gene[gene] = [*(entry for entry in self._by_gene[gene] if entry not in replaced), written]


def _withdrawals(replaced: Iterable[Entry], new: Decision) -> list[Decision]:
    earlier = (entry.decision for entry in replaced)
    under_other_ids = (old for old in earlier if (old.gene, old.term) != (new.gene, new.term))
    return [replace(old, decision=UNDECIDED, curator=new.curator, run=new.run) for old in under_other_ids]
