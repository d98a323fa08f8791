"""What a signal says of itself, and what it may do."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from gofunc.common.arrays import Array, Matrix, row_of
from gofunc.data.annotations import Annotations
from gofunc.data.feature_sets import FeatureSet
from gofunc.models.ranker.pairs import Pairs
from gofunc.models.ranker.sources import Labels, Source, Stage, rules, vote
from gofunc.models.ranker.views import View

MOST_HOLDERS = 400
"""A token that more genes share says little of any two, and comparing all its holders would take quadratic time."""


@dataclass(frozen=True, eq=False)
class Relatives:
    """Genes of one release that have a term, and how alike each is to the gene that the term is offered for."""

    release: Annotations
    genes: Array
    """Positions in that release."""
    likeness: Mapping[str, Array]
    """From 0 to 1 for each of `genes`, by what they are related by, in words."""


@dataclass(frozen=True, eq=False)
class SharedItems:
    """Things that a gene has. Review shows those whose other holders tend to have the term that is offered."""

    label: str
    """What one of them is called."""
    tokens: FeatureSet
    """Gene × item. It must be the same object each time, as its counts are kept."""
    items: Array
    """The gene's own columns of `tokens`."""
    precedence: int = 0
    """Of equally telling items, those with the lower number are listed first."""
    names: pd.Series | None = None
    """A name for each column of `tokens`. Without it, the feature files' names are used."""


class Signal:
    """One line of evidence for gene-term pairs.

    A subclass gives `name` and `explanation`. Most then override just one of `tokens` and `links`, and get their votes
    and their evidence in Review from that. The others override `sources` or a `measure_` method. Whatever a signal
    gives for one view of a dataset, it must give under the same names for every view of that dataset.
    """

    name: str
    """As in the stored column `driver: <name>`, and in the ranker's `without` setting."""
    explanation: str
    """A phrase that can follow "Driven by"."""
    rests_on_sequence: bool = False
    """Whether it follows from the protein's sequence alone."""
    shown_as_driver: bool = True
    """Whether its part in a score is a reason to give a curator."""
    works_from_features_alone: bool = False
    """Whether it can speak for a protein that has no row, symbol or name. Only then is it used in cross-validation."""

    trust: float = 0.5
    """How much its vote counts in choosing the candidates."""
    most_holders: int = MOST_HOLDERS
    """Tokens that more genes have are left out of the search for neighbours."""
    weight_in_overall_likeness: float = 1
    """How much its tokens count when genes are compared by all tokens together."""
    related_by: str = ""
    """What Review says that two genes have in common, if not the explanation."""
    item_label: str = ""
    """What Review calls one of its tokens. If it is empty, they are not listed."""
    item_precedence: int = 0
    """See `SharedItems.precedence`."""

    def tokens(self, view: View) -> FeatureSet | None:
        """Gene × token, as yes or no, for things that genes can share. Genes that share rare ones are neighbours."""
        return None

    def links(self, view: View) -> Matrix | None:
        """Gene × gene, from 0 to 1, for links that are stated rather than searched for."""
        return None

    def sources(self, view: View, labels: Labels) -> list[Source]:
        """What supports terms for the view's genes. By default, related genes vote and tokens give rules."""
        sources = []
        if self in view.tokens:
            sources.append(self._vote("neighbours", view.neighbours[self], labels, Stage.SIMILAR_GENES))
            sources.append(rules(view, labels, view.tokens[self].matrix))
        if self in view.links:
            sources.append(self._vote("linked", view.links[self][view.genes], labels, Stage.LINKED_GENES))
        return sources

    def _vote(self, name: str, likeness: Matrix, labels: Labels, stage: Stage) -> Source:
        return vote(name, likeness, labels.matrix, trust=self.trust, may_vote=labels.is_annotated, stage=stage)

    def measure_terms(self, labels: Labels) -> dict[str, Array]:
        """Numbers for each column of `labels`, by name. The larger one is, the likelier the term for any gene."""
        return {}

    def measure_pairs(self, pairs: Pairs) -> dict[str, Array]:
        """Numbers for each candidate that the sources have put forward, by name. Larger means likelier."""
        return {}

    def credit(self, view: View, rows: Array, terms: Array) -> dict[str, Array] | None:
        """For a signal that draws on others: each one's share of its part in some pairs' scores, by name.

        A pair is a position in the view's genes and one in the ontology. With None, the signal keeps the credit.
        """
        return None

    def likeness(self, view: View, gene: int, others: Array) -> Array | None:
        """For Review: how alike each of the other genes is to one gene, from 0 to 1."""
        if self in view.vectors:
            vectors = view.vectors[self]
            return vectors[others] @ vectors[[gene]].toarray()[0]
        if self in view.links:
            return view.links[self][[gene]].toarray()[0][others]
        return None

    def relatives_elsewhere(self, view: View, gene: int, term: int) -> list[Relatives]:
        """For Review: the gene's relatives in other species that have the term, which is a position in the ontology."""
        return []

    def shared_items(self, view: View, gene: int, term: int) -> SharedItems | None:
        """For Review: what the gene has that may go with the term."""
        if not self.item_label or self not in view.tokens:
            return None
        tokens = view.tokens[self]
        return SharedItems(self.item_label, tokens, row_of(tokens.matrix, gene), self.item_precedence)
