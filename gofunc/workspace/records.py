"""The workspace's small JSON files, each marked with the version of its format."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gofunc.common.errors import InputError
from gofunc.common.files import replacing

FORMAT = 1


def write_record(path: Path, record: Mapping[str, Any]) -> None:
    with replacing(path) as scratch:
        scratch.write_text(json.dumps({**record, "format": FORMAT}, indent=1), encoding="utf-8")


def read_record(path: Path) -> dict[str, Any]:
    """The record, or an empty one if there is no such file."""
    try:
        record = json.loads(path.read_text(encoding="utf-8"))
    except FileNotFoundError:
        return {}
    if record.pop("format") > FORMAT:
        raise InputError("This workspace was written by a newer gofunc, and is left untouched. Upgrade gofunc.")
    return record
