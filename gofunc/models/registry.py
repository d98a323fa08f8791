"""Every model, by name. A model's module is imported when the model is first asked for."""

from collections.abc import Iterable, Mapping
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
DEFAULT_MODEL = "ranker"
CLASSIFIERS = ("knn", "tree", "logistic", "bayes", "forest", "svm")
BASELINES = ("svd", "sim", "plsa", "lda", "frequency")


def model_type(name: str) -> "type[Model]":
    if name not in MODELS:
        raise InputError(f"There is no model '{name}'. Choose from {', '.join(MODELS)}.")
    module, _, kind = MODELS[name].partition(".")
    return getattr(import_module(f"gofunc.models.{module}"), kind)


def make_model(name: str, **options: Any) -> "Model":
    """A configured model. Values may be text, as they are on a command line.

    >>> make_model("knn", k="5").k
    5
    """
    kind = model_type(name)
    known: dict[str, Any] = {key: spec.default for key, spec in kind.__dataclass_fields__.items() if spec.metadata}
    values = {}
    for key, value in options.items():
        if key not in known:
            raise InputError(f"The model {name} has no setting '{key}'. Its settings are {', '.join(known)}.")
        try:
            values[key] = type(known[key])(value)
        except ValueError:
            raise InputError(f"The setting {key} must be a number like {known[key]}, not '{value}'.") from None
    return kind(**values)


def share_options(models: Iterable[str], options: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """Give each model those of the options that are its settings. One that fits none is an error."""
    own = {name: {k: v for k, v in options.items() if k in model_type(name).__dataclass_fields__} for name in models}
    for key in options.keys() - {key for chosen in own.values() for key in chosen}:
        raise InputError(f"None of the models has a setting '{key}'.")
    return own
