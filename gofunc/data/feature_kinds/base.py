"""What a kind of feature says of itself, and the three shapes that features come in."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, Matrix, as_csr, entry_rows, with_data
from gofunc.common.report import Report
from gofunc.data.feature_sets import FeatureSet
from gofunc.formats.features.contents import FeatureContents

if TYPE_CHECKING:
    from gofunc.data.problem import Problem


class Role(Enum):
    """How the ranker, and the evidence that Review shows, use a kind of feature."""

    OWN_SIGNAL = auto()
    """It is a signal by itself, which is weighed and explained under the kind's name."""
    DOMAINS = auto()
    """Its categories are pooled with the other kinds of protein domain."""
    HITS = auto()
    """Its links are the bit scores of a sequence search, in this species and in others."""
    ORTHOLOGY = auto()
    """Its links say which genes of other species are counterparts of ours."""
    REGRESSION_ONLY = auto()
    """Its measurements count only for proteins that are known by their features alone."""


@dataclass(frozen=True, eq=False)
class FeatureTable:
    """What a kind's own reader finds in a file."""

    table: pd.DataFrame
    """protein and feature (text), and value (a number; 1 for a category)."""
    report: Report
    names: Mapping[str, str] = field(default_factory=dict)
    """A readable name for each feature that has one."""


class FeatureKind(ABC):
    """One kind of protein feature. A new kind subclasses `Categories`, `ProteinLinks` or `Measurements`."""

    name: ClassVar[str]
    """As `--feature-set` and stored runs spell it."""
    title: ClassVar[str]
    """As the pages label it."""
    explanation: ClassVar[str]
    """What it is, as a phrase that can follow "Driven by"."""
    related_by: ClassVar[str] = ""
    """What Review says that two genes are related by, if not the title."""
    role: ClassVar[Role] = Role.OWN_SIGNAL
    selectable: ClassVar[bool] = True
    """Whether it is a feature set to choose. If not, only the ranker uses it, whenever a file holds it."""
    rests_on_sequence: ClassVar[bool] = False
    """Whether it follows from the protein's sequence, as domains do and expression does not."""
    computed_from_sequences: ClassVar[bool] = False
    """Whether only a file that holds the sequences themselves can give it."""
    lists_other_species: ClassVar[bool] = False
    """Whether its file's proteins that are not our genes belong to another species, and so must not become genes."""
    is_numeric: ClassVar[bool] = False
    """Whether its `columns` are numbers rather than yes or no."""
    is_telling_as_yes_or_no: ClassVar[bool] = True
    """Whether `yes_or_no` keeps enough of it for a model to rest on that alone."""

    def read(self, path: Path) -> FeatureTable | None:
        """Read a format of this kind's own. Every feature file is offered, so give None for any that is not in it."""
        return None

    def table_from(self, contents: FeatureContents, *, search: bool) -> pd.DataFrame | None:
        """Take or compute protein, feature and value from a file in one of gofunc's formats, or give None.

        `search` says whether the caller will wait for a search of the file's sequences.
        """
        return None

    def hint_if_missing(self, contents: FeatureContents, *, search: bool) -> str:
        """What to tell the user, if anything, when `table_from` gave None."""
        return ""

    def before_joining(self, table: pd.DataFrame) -> pd.DataFrame:
        """The rows whose proteins are to be matched to the genes of a release."""
        return table

    def renamed(self, table: pd.DataFrame, new_ids: pd.Series) -> pd.DataFrame:
        """The table under the ids of a release. `new_ids` is indexed by the ids of the file's proteins."""
        return table.assign(protein=table["protein"].map(new_ids))

    def feature_set(self, tables: Sequence[pd.DataFrame], gene_ids: pd.Index) -> FeatureSet:
        """The renamed tables of all files as one matrix over these genes."""
        return FeatureSet.from_tables(tables, gene_ids)

    @abstractmethod
    def yes_or_no(self, problem: "Problem") -> Matrix:
        """Gene × column, as booleans, for the models that take nothing else."""

    def columns(self, problem: "Problem") -> Matrix:
        """Gene × column, for the models that also take numbers."""
        return self.yes_or_no(problem)


def terms_voted_for(weights: Matrix, problem: "Problem", least_share: float) -> Matrix:
    """Gene × term, as booleans: the terms that a share of each gene's voters carry. `weights` is gene × voter."""
    weights = with_data(weights, weights.data * np.isin(weights.indices, problem.annotated))
    carried = as_csr(weights @ problem.known)
    return with_data(carried, carried.data >= least_share * weights.sum(axis=1)[entry_rows(carried)])


class Categories(FeatureKind):
    """Features that a protein has or lacks, such as domains. Genes that share rare ones are alike."""

    def yes_or_no(self, problem: "Problem") -> Matrix:
        return as_csr(problem.dataset.sets[self.name].matrix.astype(bool))


class ProteinLinks(FeatureKind):
    """Features that are other proteins, such as hits or interaction partners, each with a positive score."""

    def strength(self, scores: Array) -> Array:
        """How alike the scores make two proteins, from 0 to 1. By default, that is the share of the largest score."""
        return scores / scores.max(initial=0)

    def renamed(self, table: pd.DataFrame, new_ids: pd.Series) -> pd.DataFrame:
        linked_ids = table["feature"].map(new_ids).fillna(table["feature"])
        return super().renamed(table, new_ids).assign(feature=linked_ids)

    def yes_or_no(self, problem: "Problem") -> Matrix:
        """Column i says that one of the linked proteins, in any species, carries the problem's term i."""
        dataset = problem.dataset
        carried = dataset.links_to(dataset.annotations, self).astype(bool) @ problem.known
        for other in dataset.others:
            carried = carried + dataset.links_to(other, self).astype(bool) @ other.unfolded[:, problem.terms]
        return as_csr(carried)


class Measurements(FeatureKind):
    """The same few numbers for every protein, such as its composition."""

    is_numeric = True
    is_telling_as_yes_or_no = False

    def yes_or_no(self, problem: "Problem") -> Matrix:
        """Whether each number is above its mean."""
        return as_csr(problem.dataset.sets[self.name].standardised() > 0)

    def columns(self, problem: "Problem") -> Matrix:
        return as_csr(problem.dataset.sets[self.name].standardised())
