"""Every model, by name. A model's module is imported when the model is first asked for.

This module does not import numpy, so that the command line can list the models at once.
"""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from importlib import import_module
from typing import TYPE_CHECKING, Any

from gofunc.common.errors import InputError

if TYPE_CHECKING:
    from gofunc.models.base import Model

MODELS = {
    "ranker": "ranker.Ranker",
    "knn": "knn.NearestNeighbours",
    "tree": "trees.Tree",
    "logistic": "linear.Logistic",
    "bayes": "linear.Bayes",
    "forest": "trees.Forest",
    "svm": "linear.Svm",
    "layered": "layered.Layered",
    "pogo": "layered.Pogo",
    "svd": "baselines.Svd",
    "sim": "baselines.Sim",
    "plsa": "topics.Plsa",
    "lda": "topics.Lda",
    "frequency": "baselines.Frequency",
}
"""Where each model's class is, under `gofunc.models`."""
PROTEOME_MODELS = ("ranker", "layered", "pogo", "frequency")
"""Those that work from sequences. The others start from the terms that a gene already has."""
DEFAULT_MODEL = "ranker"
SCORE_TABLE = "scores"
"""What stands for the model where another tool's table is ranked. It is chosen by giving the table."""
CLASSIFIERS = ("knn", "tree", "logistic", "bayes", "forest", "svm")
"""The first paper's method: one classifier for each term, trained on a perturbed release."""
BASELINES = ("svd", "sim", "plsa", "lda", "frequency")


def model_type(name: str) -> "type[Model]":
    """The class of the model with this name, which is a key of MODELS, or SCORE_TABLE."""
    place = "outside.OutsideScores" if name == SCORE_TABLE else MODELS.get(name)
    if place is None:
        raise InputError(f"There is no model '{name}'. Choose from {', '.join(MODELS)}.")
    module_name, _, class_name = place.partition(".")
    return getattr(import_module(f"gofunc.models.{module_name}"), class_name)


def make_model(name: str, **options: float | str) -> "Model":
    """Configure a model.

    Parameters
    ----------
    name
        A key of MODELS.
    **options
        The model's settings. Numbers may be given as text, as they are on a command line.

    Returns
    -------
    The model, with its defaults for the other settings.

    Raises
    ------
    InputError
        If the model or a setting is unknown, or a value does not suit its setting.

    Examples
    --------
    >>> make_model("knn", k="5").k
    5
    """
    defaults = _defaults(name)
    values: dict[str, Any] = {}
    for key, value in options.items():
        if key not in defaults:
            raise InputError(f"The model {name} has no setting '{key}'. Its settings are {', '.join(defaults)}.")
        values[key] = _convert(key, value, defaults[key])
    return model_type(name)(**values)


def share_options(models: Iterable[str], options: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """Give each model those of the options that are its settings.

    Parameters
    ----------
    models
        Keys of MODELS.
    options
        Values by the name of a setting. One that fits none of the models is an error.

    Returns
    -------
    Each model's own options, by its name.

    Examples
    --------
    >>> share_options(["knn", "svd"], {"k": 5})
    {'knn': {'k': 5}, 'svd': {}}
    """
    by_model = {}
    for name in models:
        settings = _defaults(name)
        by_model[name] = {key: value for key, value in options.items() if key in settings}
    for key in options:
        if not any(key in own for own in by_model.values()):
            raise InputError(f"None of the models has a setting '{key}'.")
    return by_model


def _defaults(name: str) -> dict[str, object]:
    return {declared.name: declared.default for declared in fields(model_type(name))}


def _convert(key: str, value: float | str, default: object) -> float | str:
    """The value, in the type of the setting's default."""
    if isinstance(default, str):
        return str(value)
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"The setting {key} must be a number like {default}, not '{value}'.") from None
    if isinstance(default, float):
        return number
    if not number.is_integer():
        raise InputError(f"The setting {key} must be a whole number like {default}, not '{value}'.")
    return int(number)
