"""The kinds of protein feature. To add one, write a module like the others here, and put its object in the list."""

from gofunc.common.errors import InputError
from gofunc.data.feature_kinds.base import Categories, FeatureKind, FeatureTable, Measurements, ProteinLinks, Role
from gofunc.data.feature_kinds.blast import BLAST
from gofunc.data.feature_kinds.embedding import EMBEDDING
from gofunc.data.feature_kinds.interpro import INTERPRO
from gofunc.data.feature_kinds.network import NETWORK
from gofunc.data.feature_kinds.orthologs import ORTHOLOGS
from gofunc.data.feature_kinds.properties import PROPERTIES
from gofunc.data.feature_kinds.structure import STRUCTURE

__all__ = [
    "FEATURE_KINDS",
    "Categories",
    "FeatureKind",
    "FeatureTable",
    "Measurements",
    "ProteinLinks",
    "Role",
    "kind_named",
    "selectable_kinds",
]

FEATURE_KINDS: list[FeatureKind] = [
    INTERPRO,
    BLAST,
    STRUCTURE,
    PROPERTIES,
    NETWORK,
    EMBEDDING,
    ORTHOLOGS,
]
"""Every kind, in the order in which pages offer them and models take their columns."""


def selectable_kinds() -> dict[str, FeatureKind]:
    """The kinds that a user can choose as feature sets, by name.

    >>> selectable_kinds()["blast"].title
    'BLAST hits'
    """
    return {kind.name: kind for kind in FEATURE_KINDS if kind.selectable}


def kind_named(name: str) -> FeatureKind:
    """The kind with this name, selectable or not."""
    for kind in FEATURE_KINDS:
        if kind.name == name:
            return kind
    raise InputError(f"There is no kind of feature '{name}'. Choose from {', '.join(selectable_kinds())}.")
