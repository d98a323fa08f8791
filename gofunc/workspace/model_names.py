"""How a protein language model is named: by its name on Hugging Face, or by its folder."""

import os
import re
from pathlib import Path

from gofunc.common.errors import InputError

DEFAULT_MODEL = "facebook/esm2_t6_8M_UR50D"
OWN_MODEL = "GOFUNC_EMBEDDING_MODEL"
"""The environment variable that offers the dashboard's users one more model, by its name or its folder."""
_SIZES = {
    DEFAULT_MODEL: "ESM-2 8M (31 MB)",
    "facebook/esm2_t12_35M_UR50D": "ESM-2 35M (140 MB)",
    "facebook/esm2_t30_150M_UR50D": "ESM-2 150M (600 MB), for a GPU",
    "facebook/esm2_t33_650M_UR50D": "ESM-2 650M (2.6 GB), for a GPU",
}
_NAME_ON_THE_HUB = r"\w[\w.-]*/\w[\w.-]*"


def model_name(model: str | Path) -> str:
    """A folder's absolute path, or else the name itself.

    >>> model_name("facebook/esm2_t12_35M_UR50D")
    'facebook/esm2_t12_35M_UR50D'
    """
    if Path(model).is_absolute() or (model and Path(model).is_dir()):
        return str(Path(model).absolute())
    if not re.fullmatch(_NAME_ON_THE_HUB, str(model)):
        raise InputError(f"'{model}' is neither a folder nor a model's name on Hugging Face, such as {DEFAULT_MODEL}.")
    return str(model)


def offered_models() -> dict[str, str]:
    """The title of each model that a page offers, by its `model_name`. The server's own comes first."""
    own = os.environ.get(OWN_MODEL)
    return ({model_name(own): Path(own).name} if own else {}) | _SIZES
