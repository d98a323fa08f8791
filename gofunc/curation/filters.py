"""What a curator asks to see of the queue."""

from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, row_sizes
from gofunc.common.caching import once_per_object
from gofunc.curation.lookup import genes_named
from gofunc.curation.queue import Pairs, Queue, is_in_front
from gofunc.curation.states import State
from gofunc.data.annotations import Annotations
from gofunc.data.ontology import Ontology
from gofunc.ranking.chains import Label

_LONGEST_NAME = 40
"""More words than any term's name has."""


class Order(StrEnum):
    """How to work through the queue."""

    RANK = "Rank"
    GENE = "Gene"
    TERM = "Term"


@dataclass(frozen=True, eq=False)
class EarlierQueue:
    """The pairs that an earlier run offered, without its tail."""

    run: str
    genes: pd.Index = field(repr=False)
    terms: pd.Index = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class Filters:
    """Which pairs to list, and in what order. An empty field lets everything through."""

    state: State | None = None
    doubtful: bool | None = False
    """Whether to list the doubtful suggestions in place of the main queue. None lists both."""
    unknown_function: bool = False
    """Only genes that have no biological process."""
    new_since: EarlierQueue | None = None
    """Only the chains, outside the tail, whose head this did not offer."""
    aspects: tuple[str, ...] = ()
    """Of BP, MF and CC."""
    labels: tuple[str, ...] = ()
    """The words of each `Label` to show."""
    most_carriers: int | None = None
    """Only terms that at most this many genes have."""
    branches: tuple[str, ...] = ()
    """Only terms at or under these GO ids. An id that the ontology lacks matches nothing."""
    slim: str | None = None
    """Only terms at or under a term of this subset, other than a root. One that the ontology lacks matches nothing."""
    terms: tuple[str, ...] = ()
    """Only these very terms."""
    first_terms: tuple[str, ...] = ()
    """These terms are listed first, even where a chain would hide them."""
    genes: tuple[str, ...] = ()
    """Ids or symbols."""
    text: str = ""
    """Words that must each be in the gene's id, symbol or name, or in the term's id or name."""
    fold: bool = True
    """Whether to list one row for each chain."""
    tail: bool = False
    """Whether to list the weak suggestions too."""
    order: Order = Order.RANK
    learn: bool = False
    """Whether decisions may re-rank the list."""

    @property
    def is_reranked(self) -> bool:
        """Whether they do. A list of decided rows keeps the run's order, and so does one that goes by gene or term."""
        return self.learn and self.order == Order.RANK and self.state in (None, State.UNDECIDED)

    def _allowed_terms(self, queue: Queue) -> Array:
        ontology = queue.release.ontology
        allowed = np.ones(len(ontology), bool)
        if self.most_carriers is not None:
            allowed &= queue.carriers <= self.most_carriers
        if self.aspects:
            allowed &= np.isin(ontology.aspect, self.aspects)
        if self.branches:
            allowed &= ontology.under(ontology.positions(self.branches))
        if self.terms:
            allowed &= ontology.ids.isin(self.terms)
        if self.slim:
            slim_terms = ontology.subsets.get(self.slim, np.zeros(0, int))
            allowed &= ontology.under(slim_terms[~ontology.is_root[slim_terms]])
        return allowed

    def _allowed_genes(self, queue: Queue) -> Array:
        allowed = np.ones(len(queue.release.ids), bool)
        if self.genes:
            allowed &= genes_named(queue.release, queue.links, self.genes).mask
        if self.unknown_function:
            allowed &= of_unknown_function(queue.release)
        return allowed

    def _allowed_rows(self, queue: Queue) -> Array:
        """A mask of the queue's rows, with one more value at the end for the pairs that have none."""
        allowed = np.ones(len(queue.pairs) + 1, bool)
        if self.labels:
            is_chosen = np.array([label.words in self.labels for label in Label])
            allowed &= np.append(is_chosen[queue.pairs["label"].to_numpy()], False)
        if self.new_since:
            offered_rows = queue.find(self.new_since.genes, self.new_since.terms).rows
            is_new = ~np.isin(queue.pairs["head"].to_numpy(), offered_rows) & is_in_front(queue.pairs, queue.ceiling)
            allowed &= np.append(is_new, False)
        return allowed

    def sieve(self, queue: Queue) -> "Sieve":
        """Work the filters out for a queue's genes, terms and rows."""
        ontology = queue.release.ontology
        gene_text = _gene_text(queue.release)
        words = self.text.lower().split()
        is_first = ontology.ids.isin([*self.first_terms, *(ontology.named(self.text) if words else ())])
        is_spelt_out = is_first.copy()
        for start in range(len(words)):
            for end in range(start + 1, min(len(words), start + _LONGEST_NAME) + 1):
                is_spelt_out[_terms_by_name(ontology).get(" ".join(words[start:end]), [])] = True
        return Sieve(
            genes=self._allowed_genes(queue),
            terms=self._allowed_terms(queue),
            rows=self._allowed_rows(queue),
            words=[(gene_text.str.contains(word, regex=False).to_numpy(), ontology.search(word)) for word in words],
            is_first=is_first,
            is_spelt_out=is_spelt_out,
        )


@dataclass(frozen=True, kw_only=True, eq=False)
class Sieve:
    """Filters as masks."""

    genes: Array
    terms: Array
    rows: Array
    words: list[tuple[Array, Array]]
    """For each word of the text, the genes and the terms that hold it."""
    is_first: Array
    """The terms that are listed first."""
    is_spelt_out: Array
    """Those, and the terms whose id or whole name is in the text. No chain hides them."""

    def passes(self, pairs: Pairs) -> Array:
        """A mask of the pairs that every filter lets through, whatever was decided on them."""
        passes = self.genes[pairs.genes] & self.terms[pairs.terms] & self.rows[pairs.rows]
        for genes, terms in self.words:
            passes &= genes[pairs.genes] | terms[pairs.terms]
        return passes


@once_per_object
def _gene_text(release: Annotations) -> pd.Series:
    genes = release.genes
    return (genes.index.to_series() + " " + genes["symbol"] + " " + genes["name"]).str.lower()


@once_per_object
def _terms_by_name(ontology: Ontology) -> dict[str, int]:
    """Each term's position, by its name and by its id, in lower case."""
    spellings = [*ontology.terms["name"].str.lower(), *ontology.ids.str.lower()]
    return dict(zip(spellings, 2 * list(range(len(ontology))), strict=True))


@once_per_object
def of_unknown_function(release: Annotations) -> Array:
    """A mask of the genes that have no biological process, on any evidence."""
    ontology = release.ontology
    processes = np.flatnonzero((ontology.aspect == "BP") & ~ontology.is_root)
    return row_sizes(release.unfolded[:, processes]) == 0
