"""Ranked novel Gene Ontology annotations, with their evidence."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Imported on first use, so that `gofunc --help` does not wait for numpy.
_HOMES = {
    "InputError": "common.errors",
    "load_ontology": "workspace.loading",
    "load_annotations": "workspace.loading",
    "load_features": "workspace.loading",
    "load_links": "workspace.loading",
    "Dataset": "data.dataset",
    "Settings": "ranking.protocols",
    "predict": "ranking.prediction",
    "validate": "evaluation.backtest",
    "sweep": "evaluation.sweep",
    "crossval": "evaluation.crossval",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'gofunc' has no attribute {name!r}")
    return getattr(import_module(f"gofunc.{_HOMES[name]}"), name)
