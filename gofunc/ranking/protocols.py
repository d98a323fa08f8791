"""A run's settings, and what each protocol lets a model see and offer."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from gofunc.common.arrays import Array, Matrix, as_csr, column_sizes, row_sizes
from gofunc.common.caching import job_cache
from gofunc.common.errors import InputError
from gofunc.data.dataset import Dataset, Problem
from gofunc.data.ontology import ASPECTS
from gofunc.models.base import Model
from gofunc.models.registry import DEFAULT_MODEL, make_model

PROTOCOLS = {
    "strict": "Strict: only new, specific terms, and one for each gene",
    "paper": "As in the paper: electronic rows hidden, and every pair counts",
}
MAX_SHARE = 0.02
SMALLEST_CAP = 10
PAPER_MIN_GENES = 3


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Everything that decides a ranking, apart from the files. It round-trips through `as_json`."""

    model: str = DEFAULT_MODEL
    p: float | None = None
    """The share to hide in training; by default, the model's own."""
    seed: int = 0
    protocol: str = "strict"
    aspects: tuple[str, ...] = tuple(ASPECTS)
    options: Mapping[str, Any] = field(default_factory=dict)
    """The model's own settings."""
    max_share: float = MAX_SHARE
    """Under strict, offer terms that at most this share of the aspect's genes carry."""
    upgrade: bool = False
    """Under strict, offer instead the pairs that exist only as IEA, scored without any IEA row."""

    def __post_init__(self) -> None:
        for valid, message in [
            (self.protocol in PROTOCOLS, f"The protocol must be strict or paper, not '{self.protocol}'."),
            (self.p is None or 0 <= self.p < 1, f"p must be at least 0 and below 1, not {self.p}."),
            (0 <= self.seed < 2**32, f"The seed must be from 0 to {2**32 - 1}, not {self.seed}."),
            (self.aspects and set(self.aspects) <= set(ASPECTS), "Choose at least one aspect, from BP, MF and CC."),
            (
                0 < self.max_share <= 1,
                f"The largest share of genes must be above 0 and at most 1, not {self.max_share}.",
            ),
            (not self.upgrade or self.protocol == "strict", "Upgrading IEA annotations needs the strict protocol."),
        ]:
            if not valid:
                raise InputError(message)
        object.__setattr__(self, "aspects", tuple(aspect for aspect in ASPECTS if aspect in self.aspects))
        object.__setattr__(self, "p", self.scorer.default_p if self.p is None else float(self.p))

    @cached_property
    def scorer(self) -> Model:
        return make_model(self.model, **self.options)

    @property
    def strict(self) -> bool:
        return self.protocol == "strict"

    def as_json(self) -> dict[str, Any]:
        """With every default written out."""
        return asdict(self) | {"aspects": list(self.aspects), "options": asdict(self.scorer)}


@contextmanager
def reproducibly() -> Iterator[None]:
    """One thread for each BLAS call, so that sums never depend on the cores. We spread the work ourselves."""
    import scipy.linalg  # noqa: F401  (its BLAS must be loaded to be limited)

    with threadpool_limits(1), job_cache():
        yield


def visible(dataset: Dataset, settings: Settings) -> Dataset:
    return dataset if settings.strict and not settings.upgrade else dataset.curated


@dataclass(frozen=True)
class Offer:
    """One aspect's problem, narrowed to the genes and terms that the protocol allows."""

    problem: Problem
    only: Matrix | None
    """If set, the only pairs that may be offered."""


def offer(dataset: Dataset, settings: Settings, aspect: str, genes: Array | None = None) -> Offer:
    """`genes` is a mask over the visible genes that narrows the targets further."""
    seen = visible(dataset, settings)

    def build() -> Offer:
        problem = seen.problem(aspect, settings.scorer.min_genes)
        counted = (dataset if settings.strict else seen).annotations.unfolded
        annotated = row_sizes(counted[:, np.flatnonzero(dataset.ontology.aspect == aspect)]) > 0
        carriers = column_sizes(counted)[problem.terms]
        targets = np.ones(len(seen.ids), bool) if settings.strict else annotated
        cap = max(SMALLEST_CAP, settings.max_share * annotated.sum())
        wanted = carriers <= cap if settings.strict else carriers >= PAPER_MIN_GENES
        only = as_csr(counted[dataset.ids.get_indexer(seen.ids)][:, problem.terms]) if settings.upgrade else None
        chosen = np.flatnonzero(targets if genes is None else targets & genes)
        # Genes with the same terms sit together, so that a block of them is scored once.
        chosen = chosen[np.argsort((problem.known @ np.sqrt(np.arange(problem.width) + 2.0))[chosen], kind="stable")]
        return Offer(replace(problem, targets=chosen, wanted=wanted, best_only=only is None), only)

    return build()
