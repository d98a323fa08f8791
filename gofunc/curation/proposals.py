"""The relation and the evidence that accepting a suggestion would give it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, chunks, lookup, row_of
from gofunc.common.caching import once_per_object
from gofunc.curation.checks.terms_by_kind import SELF_BINDING
from gofunc.curation.counterparts import NO_RIVAL
from gofunc.curation.homologs import Homologs, Link
from gofunc.curation.inferences import premises
from gofunc.curation.papers import PaperToRead, paper_to_read
from gofunc.curation.relations import allowed_relations, usual_relations
from gofunc.curation.sources import Found, Sources
from gofunc.curation.wording import VERBS, method_in_words, species_in_words
from gofunc.data.annotations import Annotations
from gofunc.data.dataset import Dataset
from gofunc.data.ontology import Ontology

__all__ = ["PROPOSAL_COLUMNS", "Choice", "PaperToRead", "Proposer"]

CURATED_SIMILARITY = "GO_REF:0000024"
"""GO's reference for a curator's transfer of an experimental annotation to a similar sequence."""
MOST_SOURCES = 3
"""Among the choices for one pair, the proposal included."""
MOST_PREMISES = 3
"""Among the choices for one pair: the gene's own terms to infer it from."""
PAIRS_AT_A_TIME = 20_000
"""Each pair is expanded to its gene's hits and their rows, so this bounds the memory."""

_NO_SOURCE = "No hit or listed ortholog has this term by experiment, so the row rests on the prediction alone."
_NO_LINKS = "No hits or orthologs are loaded, so the row rests on the prediction alone."
_DENIED = "The gene has a NOT annotation against this term, so no other gene is cited."


class Choice(NamedTuple):
    """One way to annotate a pair. Its reference is empty where the curator has to give one."""

    label: str
    """A short line for a list of choices."""
    relation: str
    evidence: str
    reference: str
    with_from: str
    basis: str
    """One plain sentence that says what it rests on."""


PROPOSAL_COLUMNS = list(Choice._fields[1:])


class _Source(NamedTuple):
    """A linked gene, and its experiment."""

    link: Link
    can_cite: bool
    term: int
    relation: str
    is_weaker: bool
    evidence: str
    paper: str
    is_screen: bool


@once_per_object
def _is_self_binding(ontology: Ontology) -> Array:
    """A mask of the terms for which with/from has to name the gene itself, which ISS, ISO and IC may not."""
    live = [term for term in SELF_BINDING if term in ontology.ids]  # a replaced one's successor is another matter
    return ontology.under(ontology.positions(live))


@once_per_object
def _term_names(ontology: Ontology) -> list[str]:
    return ontology.terms["name"].tolist()


def _carried_relation(ontology: Ontology, source: _Source, term: int) -> str:
    """What a source's row says of its own term or of a broader one, and never more."""
    if source.term != term and source.relation.startswith("acts_upstream_of"):
        return "acts_upstream_of_or_within"  # what lies upstream of one step may lie within the whole process
    fitting = allowed_relations(ontology, term)
    return source.relation if source.relation in fitting else fitting[0]


@dataclass(frozen=True, eq=False)
class Proposer:
    """Proposes the relation and evidence for any pair, whichever model offered it. Keep one: the first call is slow.

    Genes are positions in `release`, and terms are positions in its ontology.

    Parameters
    ----------
    seen
        What the model saw. Its hits, orthologs and other species are used.
    release
        The whole release that was predicted from.

    Examples
    --------
    >>> from gofunc import example
    >>> data = example.dataset()
    >>> proposer = Proposer(data, data.annotations)
    >>> row = proposer.propose([data.ids.get_loc("P79734")], [data.ontology.position("GO:0016605")]).iloc[0]
    >>> row["evidence"], row["with_from"]
    ('ISS', 'UniProtKB:P04637')
    """

    seen: Dataset
    release: Annotations

    @property
    @once_per_object
    def homologs(self) -> Homologs:
        """The genes that a hit or an ortholog table links to each of the release's."""
        return Homologs.of(self.seen, self.release)

    @property
    @once_per_object
    def _sources(self) -> Sources:
        return Sources(self.homologs)

    @property
    @once_per_object
    def _names(self) -> list[str]:
        """Each gene of the pool, with its species."""
        names = []
        for release in self.homologs.pool.releases:
            species = species_in_words(release)
            names += [f"{species[:1].upper()}{species[1:]} {symbol}" for symbol in release.symbols.tolist()]
        return names

    def warm_up(self) -> None:
        """Do the work that the first call of each method would."""
        if len(self.release.ids):
            self.choices(0, 0)
            self.paper_to_read(0, 0)
            _ = self._names

    def propose(self, genes: Array, terms: Array) -> pd.DataFrame:
        """Propose a row for each pair.

        It is ISO from a listed ortholog, or ISS from a close hit, that has the term or a descendant by experiment and
        no NOT against it, unless another relative is more plainly the gene's counterpart. Otherwise it is RCA, whose
        reference the curator gives.

        Parameters
        ----------
        genes, terms
            The positions of each pair's gene and term.

        Returns
        -------
        pandas.DataFrame
            A row for each pair, in order: `relation`, `evidence`, `reference`, `with_from`, and `basis`, which is one
            plain sentence on what the row rests on.
        """
        genes, terms = np.asarray(genes, int), np.asarray(terms, int)
        rows = []
        for part in chunks(len(genes), PAIRS_AT_A_TIME):
            rows += [choice[1:] for choice in self._proposals(genes[part], terms[part])]
        return pd.DataFrame(rows, columns=PROPOSAL_COLUMNS, dtype=str)

    def choices(self, gene: int, term: int) -> list[Choice]:
        """List the ways in which a curator could annotate a pair without a new experiment.

        Parameters
        ----------
        gene, term
            Positions.

        Returns
        -------
        list of Choice
            The proposal, then up to two other sources, IC from each of the gene's most telling terms, and RCA.
            The other sources may be paralogs of the gene's counterpart.
        """
        genes, terms = np.array([gene]), np.array([term])
        proposal = next(self._proposals(genes, terms))
        if _is_self_binding(self.release.ontology)[term] or self.release.ruled_out[gene, term]:
            return [proposal]
        is_rca = proposal.evidence == "RCA"
        found = self._sources.find(genes, terms)
        others = self._described(found, np.flatnonzero(found.can_cite)[0 if is_rca else 1 :][: MOST_SOURCES - 1])
        last = [] if is_rca else [_by_prediction(proposal.relation, "The row rests on the prediction alone.")]
        return [
            proposal,
            *(self._transfer(source, term) for source in others),
            *self._inferences(gene, term, proposal.relation),
            *last,
        ]

    def paper_to_read(self, gene: int, term: int) -> PaperToRead | None:
        """Find one paper that is cited for the gene, and that also supports the term for a related gene.

        Parameters
        ----------
        gene, term
            Positions.

        Returns
        -------
        PaperToRead or None
            A small experimental paper is preferred to a high-throughput one.
        """
        relatives = self.homologs.links["other"].to_numpy()[row_of(self.homologs.of_genes, gene)]
        return paper_to_read(self.homologs.pool, gene, term, set(relatives.tolist()))

    def _described(self, found: Found, places: Array) -> list[_Source]:
        experiments = self._sources.experiments
        columns = [getattr(experiments, name)[found.experiment[places]].tolist() for name in _Source._fields[2:]]
        links = self.homologs.described(found.link[places])
        return list(map(_Source, links, found.can_cite[places].tolist(), *columns))

    def _proposals(self, genes: Array, terms: Array) -> Iterator[Choice]:
        found = self._sources.find(genes, terms)
        pairs, best_places = np.unique(found.pair, return_index=True)
        best_sources = dict(zip(pairs.tolist(), self._described(found, best_places), strict=True))
        usual = usual_relations(self.release, genes, terms)
        is_denied = lookup(self.release.ruled_out, genes, terms)
        is_self_binding = _is_self_binding(self.release.ontology)[terms]
        no_source = _NO_SOURCE if len(self.homologs.links) else _NO_LINKS
        for pair, term in enumerate(terms.tolist()):
            source = best_sources.get(pair)
            itself = self._sources.ids[genes[pair]] if is_self_binding[pair] else ""
            if source is None or is_denied[pair]:
                yield _by_prediction(usual[pair], _DENIED if is_denied[pair] else no_source, itself)
            elif source.can_cite and source.link.rival == NO_RIVAL and not is_self_binding[pair]:
                yield self._transfer(source, term)
            else:
                relation = _carried_relation(self.release.ontology, source, term) if source.is_weaker else usual[pair]
                yield _by_prediction(relation, self._why_not_cited(source, is_self_binding[pair]), itself)

    def _finding(self, source: _Source) -> str:
        """What was shown of the other gene."""
        cited = ", ".join(filter(None, [source.evidence, source.paper]))
        method = method_in_words(source.evidence)
        if source.is_screen and not source.evidence.startswith("H"):
            method += " in a large-scale study"
        term_name = _term_names(self.release.ontology)[source.term]
        return f"{self._names[source.link.other]} {VERBS[source.relation]} {term_name}, by {method} ({cited})"

    def _transfer(self, source: _Source, term: int) -> Choice:
        link = source.link
        code = "ISO" if link.is_listed else "ISS"
        measures = f" ({link.measures})" if link.measures else ""
        paralog = "" if link.rival == NO_RIVAL else ", a likely paralog"
        return Choice(
            label=f"{code} from {self._names[link.other]}{paralog}{measures}",
            relation=_carried_relation(self.release.ontology, source, term),
            evidence=code,
            reference=CURATED_SIMILARITY,
            with_from=self._sources.ids[link.other],
            basis=f"{self._finding(source)}, and is {link.kind}{measures}.",
        )

    def _why_not_cited(self, source: _Source, is_self_binding: bool) -> str:
        if source.can_cite and is_self_binding:
            obstacle = "GO allows no ISS or ISO for a protein's binding to itself"
        elif source.can_cite:
            (rival,) = self.homologs.described(np.array([source.link.rival]))
            release, gene = self.homologs.pool.located(rival.other)
            name = f"{species_in_words(release)} {release.symbols.array[gene]}"
            measures = f" ({rival.measures})" if rival.measures else ""
            obstacle = f"this gene's counterpart is more likely {name}{measures}"
        elif source.link.is_close:
            obstacle = "its file names no database, so with/from cannot cite it"
        else:
            obstacle = source.link.shortfall
        return f"{self._finding(source)}, but {obstacle}."

    def _inferences(self, gene: int, term: int, relation: str) -> Iterator[Choice]:
        ontology = self.release.ontology
        for premise in premises(self.release, gene, term)[:MOST_PREMISES]:
            name = _term_names(ontology)[premise.term]
            basis = (
                f"The gene {VERBS[premise.relation]} {name} ({premise.evidence}), and {premise.with_term:,} of the "
                f"{premise.of_genes:,} other genes with that term have this one."
            )
            is_subunit = premise.relation == "contributes_to" and ontology.aspect[term] == "MF"
            yield Choice(
                label=f"IC from its own {name}",
                relation=premise.relation if is_subunit else relation,
                evidence="IC",
                reference=premise.reference,
                with_from=ontology.ids[premise.term],
                basis=basis,
            )


def _by_prediction(relation: str, basis: str, with_from: str = "") -> Choice:
    return Choice("RCA, the prediction itself, with your own PMID", relation, "RCA", "", with_from, basis)
