"""The interface that every model has."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import Field, dataclass, field, fields
from typing import ClassVar, NamedTuple, Protocol, TypeAlias, TypeVar, runtime_checkable

from gofunc.common.arrays import Array
from gofunc.common.errors import InputError
from gofunc.common.work import Progress
from gofunc.data.feature_kinds import FeatureKind
from gofunc.data.problem import Problem

Value = TypeVar("Value", int, float, str)

Scorer: TypeAlias = Callable[[Array], Array]
"""From some of a problem's targets to a fresh float32 array of gene × term scores. Safe to call from threads."""


@runtime_checkable
class Explainer(Protocol):
    """A scorer that can also say what drove its scores."""

    def drivers(self, genes: Array, columns: Array) -> dict[str, Array]:
        """For each kind of signal, how much it added to each pair's log-odds."""


class Cost(NamedTuple):
    """Rough seconds that a model takes on two cores. The two parts add up to the estimate that a page shows."""

    per_million_annotations: float
    """For the work that grows with the annotations alone."""
    per_billion_annotation_terms: float
    """For the work that grows with annotations × terms, as when each term has a classifier of its own."""


def setting(
    default: Value, label: str, *, low: float | None = None, high: float | None = None, choices: tuple[str, ...] = ()
) -> Value:
    """Declare a field of a model. The pages and the command line build their controls from these.

    Parameters
    ----------
    default
        Its type is the setting's type, so write 1.0 for a setting that takes fractions.
    label
        What a page calls it.
    low, high
        The least and the greatest value allowed. A number needs both.
    choices
        The values allowed, for a setting that is text.

    Returns
    -------
    A dataclass field, with the other arguments as its metadata.
    """
    return field(default=default, metadata={"label": label, "low": low, "high": high, "choices": choices})


def _check_setting(declared: Field, value: float | str) -> None:
    choices = declared.metadata["choices"]
    if choices:
        if value not in choices:
            raise InputError(f"The setting {declared.name} must be one of {', '.join(choices)}, not {value}.")
        return
    low = declared.metadata["low"]
    high = declared.metadata["high"]
    if not low <= value <= high:
        raise InputError(f"The setting {declared.name} must be from {low} to {high}, not {value}.")


@dataclass(frozen=True, kw_only=True)
class Model(ABC):
    """A validated configuration, whose fields round-trip as JSON, that fits a scorer to a problem.

    A subclass is a frozen dataclass. It gives `name`, `title`, `advice` and `cost`, declares each field with `setting`,
    and implements `fit`.
    """

    name: ClassVar[str]
    """What commands and stored runs call it."""
    title: ClassVar[str]
    """What pages call it."""
    advice: ClassVar[str]
    """One line on when to pick it."""
    cost: ClassVar[Cost | tuple[float, float]]
    """A plain pair is read as the fields of `Cost`, in order."""
    default_p: ClassVar[float | None] = None
    """None if the model hides nothing, so that p means nothing to it."""
    ceiling: ClassVar[float] = 1.0
    """The highest score that it gives."""
    needs_features: ClassVar[bool] = False
    borrows_terms: ClassVar[bool] = False
    """Whether it can score a term that only other species have."""

    min_genes: int = setting(3, "Fewest genes that a term needs", low=1, high=1000)

    def __post_init__(self) -> None:
        for declared in fields(self):
            _check_setting(declared, getattr(self, declared.name))

    def uses(self, kind: FeatureKind) -> bool:
        """Whether a kind of feature counts for its scores."""
        return True

    @abstractmethod
    def fit(self, problem: Problem, *, p: float, seed: int, progress: Progress) -> Scorer:
        """Learn from a problem.

        Parameters
        ----------
        problem
            One aspect of a dataset, with at least one term.
        p
            The chance that training hides an annotation, for a model that learns by restoring them.
        seed
            Decides every random draw.
        progress
            Told how far the fit is. It may cancel the fit by raising.

        Returns
        -------
        A function from the positions of genes to their scores for the problem's terms.
        """

    def share_hidden(self, problem: Problem, p: float, seed: int) -> float:
        """The share of the unfolded annotations that training really hides."""
        return 0.0
