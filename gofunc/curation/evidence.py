"""What a prediction rests on, in terms that a curator can follow up."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, Matrix, as_csr, column_sizes, row_of, row_sizes
from gofunc.common.caching import once_per_object
from gofunc.common.words import counted
from gofunc.curation.homologs import Link
from gofunc.curation.inferences import least_share
from gofunc.curation.naming import Namer, bare_id, fame
from gofunc.curation.papers import rows_of_genes
from gofunc.curation.proposals import Proposer
from gofunc.curation.relations import stated_relations
from gofunc.curation.stated import listed
from gofunc.curation.wording import species_in_words
from gofunc.data.annotations import EXPERIMENTAL, Annotations
from gofunc.data.dataset import Dataset
from gofunc.data.feature_sets import FeatureSet
from gofunc.data.product_kinds import product_kinds
from gofunc.models.ranker import drivers_in_words
from gofunc.models.ranker.plans import whole_view
from gofunc.models.ranker.signals import Relatives, SharedItems, species
from gofunc.models.ranker.sources import UNSEEN_HOLDERS
from gofunc.models.ranker.views import View

__all__ = ["Evidence", "Support", "drivers_in_words"]

SHOWN = 8
"""Witnesses of the gene's own species, and companions: few enough to take in at a glance."""
SHOWN_OF_OTHER_SPECIES = 4
"""For each, so that several species do not crowd out the gene's own."""
LEAST_LIKENESS = 0.15
"""A gene that is less alike in every way has next to no vote, since votes go by the cube."""


@dataclass(frozen=True)
class Support:
    """The evidence for one pair."""

    witnesses: pd.DataFrame
    """Related genes, here and in other species, that have the term, the most alike first: gene, symbol, taxon, link
    (why they are related), likeness, term, evidence, references, species, relation, and in per cent the identity and
    coverage of a hit between the two. Those are NaN where there is no hit, or no length."""
    companions: pd.DataFrame
    """The gene's domains, terms and papers: kind, id, name, and how many other genes that have each (of_genes) also
    have the term (with_term)."""
    papers: list[str]
    """The distinct papers behind the experimental rows of the `witnesses`."""
    papers_in_words: str
    """A sentence that counts the `papers` and says whose they are. It is empty if there are no witnesses."""


class _Statement(NamedTuple):
    """One row of a release, with its gene and term as positions."""

    gene: int
    term: int
    negated: bool
    evidence: str
    reference: str
    relation: str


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
    species: str
    relation: str
    identity: float
    coverage: float


class _Testimony(NamedTuple):
    witness: _Witness
    papers: set[str]


class _Item(NamedTuple):
    """Something that the gene has, and that goes with the term."""

    shared: SharedItems
    column: int
    id: str
    with_term: int
    of_genes: int


class _Companion(NamedTuple):
    """A row of `Support.companions`."""

    kind: str
    id: str
    name: str
    with_term: int
    of_genes: int


@once_per_object
def _holders(tokens: FeatureSet) -> Matrix:
    """Token × gene."""
    return as_csr(tokens.matrix.T)


def _rows_of(release: Annotations, genes: Iterable[int]) -> Array:
    by_gene = rows_of_genes(release)
    return np.concatenate([np.zeros(0, np.int32), *(row_of(by_gene, gene) for gene in genes)])


def _statements(release: Annotations, rows: Array) -> list[_Statement]:
    columns = [release.rows[name].array[rows].tolist() for name in _Statement._fields[:-1]]
    return list(map(_Statement, *columns, stated_relations(release)[rows]))


def _codes(statements: Iterable[_Statement]) -> list[str]:
    return [statement.evidence for statement in statements]


def _references(statements: Iterable[_Statement]) -> list[str]:
    return [reference for statement in statements for reference in statement.reference.split("|")]


def _relations(statements: Sequence[_Statement]) -> str:
    """The distinct relations of the best-founded rows. A pipeline's "enables" does not hide a "contributes_to"."""
    tested = [statement for statement in statements if statement.evidence in EXPERIMENTAL]
    curated = [statement for statement in statements if statement.evidence != "IEA"]
    return ", ".join(sorted({statement.relation for statement in tested or curated or statements}))


def _closest(relatives: Relatives, most: int) -> Array:
    """Positions in `relatives.genes`, by their likeness in all ways together."""
    by_way = list(relatives.likeness.values())
    related = np.flatnonzero(np.max(by_way, axis=0, initial=0) >= LEAST_LIKENESS)
    strength = np.sum(by_way, axis=0)[related]
    return related[np.argsort(-strength, kind="stable")[:most]]


class _Subject(NamedTuple):
    """The gene that the term is offered for."""

    symbol: str
    links: Mapping[str, Link]
    """Its hits and listed orthologs, by their id."""

    def way_in_words(self, way: str, other_id: str, other_symbol: str) -> str:
        """The ranker pools symbols with orthologs, but only a table can say that two genes are orthologs."""
        if way != species.Link.ORTHOLOGY.value:
            return way
        if other_id in self.links and self.links[other_id].is_listed:
            return "listed ortholog"
        if self.symbol.lower() == other_symbol.lower():
            return "same symbol"
        shorter, longer = sorted([self.symbol.lower(), other_symbol.lower()], key=len)
        is_copy = longer.startswith(shorter)
        return "similar symbol" if is_copy else "same symbol as a listed ortholog"


def _witness(subject: _Subject, relatives: Relatives, position: int, statements: Sequence[_Statement]) -> _Witness:
    release = relatives.release
    gene = relatives.genes[position]
    gene_id, symbol = release.ids[gene], release.symbols.array[gene]
    likeness = {way: values[position] for way, values in relatives.likeness.items()}
    ways = sorted((way for way in likeness if likeness[way] >= LEAST_LIKENESS), key=lambda way: -likeness[way])
    term_names = release.ontology.terms["name"].array
    link = subject.links.get(gene_id)
    return _Witness(
        gene=gene_id,
        symbol=symbol,
        taxon=release.taxon,
        link=", ".join(subject.way_in_words(way, gene_id, symbol) for way in ways),
        likeness=max(likeness.values()),
        term="; ".join(sorted({term_names[statement.term] for statement in statements})),
        evidence=listed(_codes(statements)),
        references=listed(_references(statements)),
        species=species_in_words(release),
        relation=_relations(statements),
        identity=round(link.identity, 1) if link else np.nan,
        coverage=round(link.coverage, 1) if link and link.lengths_known else np.nan,
    )


def _testimonies(subject: _Subject, relatives: Relatives, term: int, most: int) -> list[_Testimony]:
    """What the rows of each of the closest relatives say at or under a term."""
    release = relatives.release
    closest = _closest(relatives, most)
    rows = _rows_of(release, relatives.genes[closest])
    rows = rows[np.isin(release.rows["term"].to_numpy()[rows], row_of(release.ontology.below, term))]
    statements = [statement for statement in _statements(release, rows) if not statement.negated]
    testimonies = []
    for position in closest:
        own = [statement for statement in statements if statement.gene == relatives.genes[position]]
        tested = [statement for statement in own if statement.evidence in EXPERIMENTAL]
        papers = {reference for reference in _references(tested) if reference.startswith("PMID:")}
        testimonies.append(_Testimony(_witness(subject, relatives, position, own), papers))
    return testimonies


def _one_for_each_gene(testimonies: Sequence[_Testimony]) -> list[_Testimony]:
    """A release may hold a gene under several accessions. The first of them that has an experiment speaks for all."""
    by_gene: dict[tuple[str, str], _Testimony] = {}
    for testimony in testimonies:
        gene = testimony.witness.taxon, testimony.witness.symbol
        if gene not in by_gene or (testimony.papers and not by_gene[gene].papers):
            by_gene[gene] = testimony
    return list(by_gene.values())


def _papers_in_words(testimonies: Sequence[_Testimony], papers: Collection[str], symbol: str) -> str:
    if not testimonies:
        return ""
    if not papers:
        return "No related gene shown has the term from a published experiment."
    tested = sum(bool(testimony.papers) for testimony in testimonies)
    whose = "this related gene" if len(testimonies) == 1 else f"{tested} of these {len(testimonies)} related genes"
    verb = "gives" if len(papers) == 1 else "give"
    return f"{counted(len(papers), 'paper')} {verb} the term by experiment to {whose}, not to {symbol}."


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

    @property
    @once_per_object
    def proposer(self) -> Proposer:
        """The proposals for the same data. They share their one-off work with the evidence."""
        return Proposer(self.seen, self.release)

    def warm_up(self) -> None:
        """Do the one-off work of this and of its `proposer`, so that the first pair is as quick as the rest."""
        self.proposer.warm_up()
        for release in (self.release, self.seen.annotations, *self.seen.others):
            _statements(release, _rows_of(release, []))
            fame(release)
        for tokens in (*self._view.tokens.values(), self._view.terms):
            _holders(tokens)
        if len(self.seen.ids):
            self.support(self.seen.ids[0], 0)
            self._namer.warm_up()

    @property
    @once_per_object
    def _namer(self) -> Namer:
        return Namer(self.seen)

    def support(self, gene_id: str, term: int) -> Support:
        """Gather the evidence for one pair, whichever model offered it.

        Parameters
        ----------
        gene_id
            A gene of `release`. There is none for a gene that the model did not see.
        term
            A position in the ontology.

        Returns
        -------
        Support
            With the closest witnesses and the most telling companions first.
        """
        subject = self._subject(gene_id)
        testimonies: list[_Testimony] = []
        companions: list[_Companion] = []
        if gene_id in self.seen.ids:
            gene = self.seen.ids.get_loc(gene_id)
            carriers = np.setdiff1d(row_of(self._carriers_of_term, term), [gene])
            kinds = product_kinds(self.seen.annotations)
            carriers = carriers[kinds[carriers] == kinds[gene]]
            testimonies += _testimonies(subject, self._own_relatives(gene, carriers), term, SHOWN)
            for signal in self._view.signals:
                for relatives in signal.relatives_elsewhere(self._view, gene, term):
                    testimonies += _testimonies(subject, relatives, term, SHOWN_OF_OTHER_SPECIES)
            companions = self._companions(gene, term, carriers)
        testimonies.sort(key=lambda testimony: -testimony.witness.likeness)
        testimonies = _one_for_each_gene(testimonies)
        papers = sorted(set().union(*(testimony.papers for testimony in testimonies)))
        return Support(
            pd.DataFrame([testimony.witness for testimony in testimonies], columns=list(_Witness._fields)),
            pd.DataFrame(companions, columns=list(_Companion._fields)),
            papers,
            _papers_in_words(testimonies, papers, subject.symbol),
        )

    def _subject(self, gene_id: str) -> _Subject:
        if gene_id not in self.release.ids:
            return _Subject(gene_id, {})
        gene = self.release.ids.get_loc(gene_id)
        homologs = self.proposer.homologs
        links = {}
        for link in homologs.described(row_of(homologs.of_genes, gene)):
            release, position = homologs.pool.located(link.other)
            links[release.ids[position]] = link
        return _Subject(self.release.symbols.array[gene], links)

    def _own_relatives(self, gene: int, carriers: Array) -> Relatives:
        likeness = {}
        for signal in self._view.signals:
            values = signal.likeness(self._view, gene, carriers)
            if values is not None:
                likeness[signal.related_by or signal.explanation] = values
        return Relatives(self.seen.annotations, carriers, likeness)

    def _companions(self, gene: int, term: int, carriers: Array) -> list[_Companion]:
        offered = [signal.shared_items(self._view, gene, term) for signal in self._view.signals]
        by_id: dict[str, _Item] = {}
        for shared in sorted(filter(None, offered), key=lambda shared: shared.precedence):
            for item in self._telling(shared, carriers):
                if bare_id(item.id) not in by_id:  # an IEA row may cite a domain that is listed already
                    by_id.setdefault(item.id, item)
        ranked = sorted(by_id.values(), key=lambda item: -item.with_term / (item.of_genes + UNSEEN_HOLDERS))
        return [
            _Companion(item.shared.label, item.id, self._name(item), item.with_term, item.of_genes)
            for item in ranked[:SHOWN]
        ]

    def _telling(self, shared: SharedItems, carriers: Array) -> list[_Item]:
        """The items whose other holders have the term often enough."""
        with_term = column_sizes(shared.tokens.matrix[carriers])[shared.items]
        other_holders = row_sizes(_holders(shared.tokens))[shared.items] - 1
        is_telling = (with_term > 0) & (with_term >= least_share(len(carriers), len(self.seen.ids)) * other_holders)
        columns = shared.items[is_telling]
        found = zip(
            columns, shared.tokens.columns[columns], with_term[is_telling], other_holders[is_telling], strict=True
        )
        return [_Item(shared, *facts) for facts in found]

    def _name(self, item: _Item) -> str:
        if item.shared.names is not None:
            return item.shared.names.array[item.column]
        holders = row_of(_holders(item.shared.tokens), item.column)
        return self._namer.name(item.id, item.shared.label, holders)
