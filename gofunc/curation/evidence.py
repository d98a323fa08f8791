"""What a prediction rests on, in terms that a curator can follow up."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, Matrix, as_csr, column_sizes, incidence, row_of
from gofunc.common.caching import once_per_object
from gofunc.data.annotations import EXPERIMENTAL, Annotations
from gofunc.data.dataset import Dataset
from gofunc.data.feature_sets import FeatureSet
from gofunc.models.ranker import drivers_in_words
from gofunc.models.ranker.plans import whole_view
from gofunc.models.ranker.signals import Relatives, SharedItems
from gofunc.models.ranker.sources import UNSEEN_HOLDERS
from gofunc.models.ranker.views import View

__all__ = ["Evidence", "Support", "drivers_in_words"]

SHOWN = 8
"""Witnesses of the gene's own species, and companions: few enough to take in at a glance."""
SHOWN_OF_OTHER_SPECIES = 4
"""For each, so that several species do not crowd out the gene's own."""
LEAST_LIKENESS = 0.15
"""A gene that is less alike in every way has next to no vote, since votes go by the cube."""
LEAST_COMPANION_SHARE = 0.1
"""Of the other genes that have an item, the share that must have the term for the item to be worth showing."""
LEAST_COMPANION_LIFT = 3
"""That share must also be this many times the term's share of all genes, or common terms would go with everything."""


@dataclass(frozen=True)
class Support:
    """The evidence for one pair."""

    witnesses: pd.DataFrame
    """Related genes, here and in other species, that have the term: why they are related, and on what evidence."""
    companions: pd.DataFrame
    """The gene's domains, terms and papers, with how many other genes that have each also have the term."""
    papers: list[str]
    """The distinct papers behind the closest related genes' experimental rows."""


class _Statement(NamedTuple):
    """One row of a release, with its gene and term as positions."""

    gene: int
    term: int
    negated: bool
    evidence: str
    reference: str


class _Witness(NamedTuple):
    """A row of `Support.witnesses`."""

    gene: str
    symbol: str
    taxon: str
    link: str
    likeness: float
    term: str
    evidence: str
    references: str


class _Testimony(NamedTuple):
    witnesses: list[_Witness]
    papers: set[str]


class _Companion(NamedTuple):
    """A row of `Support.companions`."""

    kind: str
    id: str
    name: str
    with_term: int
    of_genes: int


@once_per_object
def _rows_by_gene(release: Annotations) -> Matrix:
    """Gene × its rows."""
    return incidence(release.rows["gene"], np.arange(len(release)), (len(release.ids), len(release)))


@once_per_object
def _holders(tokens: FeatureSet) -> Array:
    return column_sizes(tokens.matrix)


def _rows_of(release: Annotations, genes: Iterable[int]) -> Array:
    by_gene = _rows_by_gene(release)
    return np.concatenate([np.zeros(0, np.int32), *(row_of(by_gene, gene) for gene in genes)])


def _statements(release: Annotations, rows: Array) -> list[_Statement]:
    columns = [release.rows[name].array[rows].tolist() for name in _Statement._fields]
    return [_Statement(*values) for values in zip(*columns, strict=True)]


def _listed(values: Iterable[str]) -> str:
    """Distinct evidence codes or references, with experimental codes and papers first."""

    def order(value: str) -> tuple[bool, bool, str]:
        return value not in EXPERIMENTAL, not value.startswith("PMID"), value

    return ", ".join(sorted(set(values) - {""}, key=order))


def _codes(statements: Iterable[_Statement]) -> list[str]:
    return [statement.evidence for statement in statements]


def _references(statements: Iterable[_Statement]) -> list[str]:
    return [reference for statement in statements for reference in statement.reference.split("|")]


def _closest(relatives: Relatives) -> Array:
    """Positions in `relatives.genes`, by their likeness in all ways together."""
    by_way = list(relatives.likeness.values())
    related = np.flatnonzero(np.max(by_way, axis=0, initial=0) >= LEAST_LIKENESS)
    strength = np.sum(by_way, axis=0)[related]
    return related[np.argsort(-strength, kind="stable")[:SHOWN]]


def _witness(relatives: Relatives, position: int, statements: Sequence[_Statement]) -> _Witness:
    release = relatives.release
    gene = relatives.genes[position]
    likeness = {way: values[position] for way, values in relatives.likeness.items()}
    ways = sorted((way for way in likeness if likeness[way] >= LEAST_LIKENESS), key=lambda way: -likeness[way])
    term_names = release.ontology.terms["name"].array
    return _Witness(
        gene=release.ids[gene],
        symbol=release.symbols.iloc[gene],
        taxon=release.taxon,
        link=", ".join(ways),
        likeness=max(likeness.values()),
        term="; ".join(sorted({term_names[statement.term] for statement in statements})),
        evidence=_listed(_codes(statements)),
        references=_listed(_references(statements)),
    )


def _testimony(relatives: Relatives, term: int) -> _Testimony:
    """What the closest relatives' rows say at or under a term."""
    release = relatives.release
    closest = _closest(relatives)
    rows = _rows_of(release, relatives.genes[closest])
    rows = rows[np.isin(release.rows["term"].to_numpy()[rows], row_of(release.ontology.below, term))]
    statements = [statement for statement in _statements(release, rows) if not statement.negated]
    witnesses = []
    for position in closest:
        own = [statement for statement in statements if statement.gene == relatives.genes[position]]
        witnesses.append(_witness(relatives, position, own))
    tested = [statement for statement in statements if statement.evidence in EXPERIMENTAL]
    return _Testimony(witnesses, {reference for reference in _references(tested) if reference.startswith("PMID:")})


def _bare_id(item_id: str) -> str:
    """A with/from cell gives a domain a prefix that feature files do not."""
    return item_id.removeprefix("InterPro:")


@dataclass(frozen=True, eq=False)
class Evidence:
    """Gathers what each of the ranker's signals has to show for a pair. Keep one, as the first call does most work."""

    seen: Dataset
    """What the model saw."""
    release: Annotations
    """The whole release, electronic rows too."""

    @property
    @once_per_object
    def _view(self) -> View:
        return whole_view(self.seen)

    @property
    @once_per_object
    def _carriers_of_term(self) -> Matrix:
        return as_csr(self._view.unfolded.T)

    def known_terms(self, gene: int) -> pd.DataFrame:
        """List a gene's stated terms, experimental ones first.

        Parameters
        ----------
        gene
            A position in `release`.

        Returns
        -------
        pandas.DataFrame
            term, name (after "NOT" for a negated one), aspect, evidence and references.
        """
        by_claim: dict[tuple[int, bool], list[_Statement]] = {}
        for statement in _statements(self.release, _rows_of(self.release, [gene])):
            by_claim.setdefault((statement.term, statement.negated), []).append(statement)
        ontology = self.release.ontology
        names = ontology.terms["name"].array
        table = []
        for term, negated in sorted(
            by_claim, key=lambda claim: (EXPERIMENTAL.isdisjoint(_codes(by_claim[claim])), claim)
        ):
            statements = by_claim[term, negated]
            name = f"NOT {names[term]}" if negated else names[term]
            evidence = _listed(_codes(statements))
            table.append((ontology.ids[term], name, ontology.aspect[term], evidence, _listed(_references(statements))))
        return pd.DataFrame(table, columns=["term", "name", "aspect", "evidence", "references"])

    def support(self, gene_id: str, term: int) -> Support:
        """Gather the evidence for one pair, whichever model offered it.

        Parameters
        ----------
        gene_id
            A gene of `seen`.
        term
            A position in the ontology.

        Returns
        -------
        Support
            With the closest witnesses and the most telling companions first.
        """
        view = self._view
        gene = self.seen.ids.get_loc(gene_id)
        carriers = np.setdiff1d(row_of(self._carriers_of_term, term), [gene])
        witnesses, papers = _testimony(self._own_relatives(gene, carriers), term)
        for signal in view.signals:
            for relatives in signal.relatives_elsewhere(view, gene, term):
                elsewhere = _testimony(relatives, term)
                witnesses += elsewhere.witnesses[:SHOWN_OF_OTHER_SPECIES]
                papers |= elsewhere.papers
        table = pd.DataFrame(witnesses, columns=list(_Witness._fields))
        table = table.sort_values("likeness", ascending=False, kind="stable")
        return Support(table, self._companions(gene, term, carriers), sorted(papers))

    def _own_relatives(self, gene: int, carriers: Array) -> Relatives:
        likeness = {}
        for signal in self._view.signals:
            values = signal.likeness(self._view, gene, carriers)
            if values is not None:
                likeness[signal.related_by or signal.explanation] = values
        return Relatives(self.seen.annotations, carriers, likeness)

    def _companions(self, gene: int, term: int, carriers: Array) -> pd.DataFrame:
        offered = [signal.shared_items(self._view, gene, term) for signal in self._view.signals]
        by_id: dict[str, _Companion] = {}
        for shared in sorted(filter(None, offered), key=lambda shared: shared.precedence):
            for companion in self._telling(shared, carriers):
                if _bare_id(companion.id) not in by_id:  # an IEA row may cite a domain that is listed already
                    by_id.setdefault(companion.id, companion)
        ranked = sorted(by_id.values(), key=lambda one: -one.with_term / (one.of_genes + UNSEEN_HOLDERS))
        return pd.DataFrame(ranked[:SHOWN], columns=list(_Companion._fields))

    def _telling(self, shared: SharedItems, carriers: Array) -> list[_Companion]:
        """The items whose other holders have the term often enough."""
        with_term = column_sizes(shared.tokens.matrix[carriers])[shared.items]
        other_holders = _holders(shared.tokens)[shared.items] - 1
        least_share = max(LEAST_COMPANION_SHARE, LEAST_COMPANION_LIFT * len(carriers) / len(self.seen.ids))
        companions = []
        for position in np.flatnonzero((with_term > 0) & (with_term >= least_share * other_holders)):
            item = shared.items[position]
            item_id = shared.tokens.columns[item]
            if shared.names is None:
                name = self.seen.feature_names.get(_bare_id(item_id), "")
            else:
                name = shared.names.array[item]
            companions.append(_Companion(shared.label, item_id, name, with_term[position], other_holders[position]))
        return companions
