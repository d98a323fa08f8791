"""The interface that every model has."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, Protocol, TypeAlias, runtime_checkable

from gofunc.common.arrays import Array
from gofunc.common.errors import InputError
from gofunc.common.work import Progress
from gofunc.data.dataset import Problem
from gofunc.data.features import FEATURE_SETS

Scorer: TypeAlias = Callable[[Array], Array]
"""From some of a problem's targets to a fresh float32 array of gene × term scores. Safe to call from threads."""


@runtime_checkable
class Explainer(Protocol):
    """A scorer that can also say what drove its scores."""

    def drivers(self, genes: Array, columns: Array) -> dict[str, Array]:
        """For each kind of signal, how much it added to each pair's log-odds."""


def setting(default: Any, label: str, *, low: Any = None, high: Any = None, choices: tuple[str, ...] = ()) -> Any:
    """A field of a model. The page and the command line build their controls from these."""
    return field(default=default, metadata={"label": label, "low": low, "high": high, "choices": choices})


@dataclass(frozen=True, kw_only=True)
class Model(ABC):
    """A validated configuration, whose fields round-trip as JSON, that fits a scorer to a problem."""

    name: ClassVar[str]
    title: ClassVar[str]
    advice: ClassVar[str]
    """One line on when to pick it."""
    default_p: ClassVar[float | None] = None
    """None if the model hides nothing, so that p means nothing to it."""
    ceiling: ClassVar[float] = 1.0
    """The highest score that it gives."""
    needs_features: ClassVar[bool] = False
    feature_sets: ClassVar[tuple[str, ...]] = tuple(FEATURE_SETS)
    """Those that it can use."""
    cost: ClassVar[tuple[float, float]]
    """Rough seconds on two cores for each million annotations, and for each billion annotations × terms."""

    min_genes: int = setting(3, "Fewest genes that a term needs", low=1, high=1000)

    def __post_init__(self) -> None:
        for spec in fields(self):
            value, rule = getattr(self, spec.name), spec.metadata
            if rule["choices"] and value not in rule["choices"]:
                raise InputError(f"The setting {spec.name} must be one of {', '.join(rule['choices'])}, not {value}.")
            if not rule["choices"] and not rule["low"] <= value <= rule["high"]:
                raise InputError(f"The setting {spec.name} must be from {rule['low']} to {rule['high']}, not {value}.")

    @abstractmethod
    def fit(self, problem: Problem, *, p: float, seed: int, progress: Progress) -> Scorer:
        """Learn from a problem that has at least one term."""

    def share_hidden(self, problem: Problem, p: float, seed: int) -> float:
        """The share of the unfolded annotations that training really hides."""
        return 0.0
