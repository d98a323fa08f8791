"""Everything that decides a ranking, apart from the files."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from gofunc.common.errors import InputError
from gofunc.data.ontology import ASPECTS
from gofunc.models.base import Model
from gofunc.models.registry import DEFAULT_MODEL, make_model

PROTOCOLS = {
    "strict": "Strict: only new, specific terms, and one for each gene",
    "paper": "As in the paper: electronic rows hidden, and every pair counts",
}
MAX_SHARE = 0.02
"""A term that more of an aspect's genes carry says too little about a gene to be worth a curator's time."""
SEEDS = 2**32
"""scikit-learn takes only seeds below this."""


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A model and its protocol. Pages, commands and Python all take their defaults from here.

    Parameters
    ----------
    model
        The model's name, such as "ranker", "knn" or "svd".
    p
        The share of the annotations to hide in training, at least 0 and below 1. None gives the model's own default.
    seed
        The same files and seed give the same ranking.
    protocol
        "strict" offers specific terms that a gene lacks under any evidence. "paper" hides IEA rows and offers any term.
    aspects
        Some of "BP", "MF" and "CC".
    options
        The model's own settings, such as ``{"k": 5}`` for "knn".
    max_share
        Under "strict", only terms that at most this share of the aspect's genes carry are offered.
    upgrade
        Under "strict", offer the pairs that exist only as IEA in place of new ones, scored without any IEA row.

    Examples
    --------
    >>> Settings(model="knn").p
    0.2
    """

    model: str = DEFAULT_MODEL
    p: float | None = None
    seed: int = 0
    protocol: str = "strict"
    aspects: Sequence[str] = tuple(ASPECTS)
    options: Mapping[str, Any] = field(default_factory=dict)
    max_share: float = MAX_SHARE
    upgrade: bool = False

    def __post_init__(self) -> None:
        self._check()
        # Defaults are written out, so that two ways to ask for one thing are equal.
        model = self.scorer
        object.__setattr__(self, "aspects", tuple(aspect for aspect in ASPECTS if aspect in self.aspects))
        object.__setattr__(self, "p", model.default_p if self.p is None else float(self.p))
        object.__setattr__(self, "options", asdict(model))

    def _check(self) -> None:
        if self.protocol not in PROTOCOLS:
            raise InputError(f"The protocol must be strict or paper, not '{self.protocol}'.")
        if self.p is not None and not 0 <= self.p < 1:
            raise InputError(f"p must be at least 0 and below 1, not {self.p}.")
        if not 0 <= self.seed < SEEDS:
            raise InputError(f"The seed must be from 0 to {SEEDS - 1}, not {self.seed}.")
        if not self.aspects or not set(self.aspects) <= set(ASPECTS):
            raise InputError("Choose at least one aspect, from BP, MF and CC.")
        if not 0 < self.max_share <= 1:
            raise InputError(f"The largest share of genes must be above 0 and at most 1, not {self.max_share}.")
        if self.upgrade and not self.strict:
            raise InputError("Upgrading IEA annotations needs the strict protocol.")

    @property
    def scorer(self) -> Model:
        """The model, configured with its `options`."""
        return make_model(self.model, **self.options)

    @property
    def strict(self) -> bool:
        """Whether the protocol is "strict"."""
        return self.protocol == "strict"

    def as_json(self) -> dict[str, Any]:
        """The fields as plain values. ``Settings(**settings.as_json())`` gives equal settings."""
        return asdict(self) | {"aspects": list(self.aspects)}
