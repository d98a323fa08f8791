"""The workspace's small JSON files, each marked with the version of its format.

Paths are stored relative to the workspace, so that it can be moved.
"""

from pathlib import Path
from typing import Any, TypeVar

import msgspec

from gofunc.common.errors import DamagedError, InputError
from gofunc.common.files import replacing
from gofunc.workspace.home import home

FORMAT = 2
Record = TypeVar("Record")


class _Version(msgspec.Struct):
    format: int


def _plain(value: object) -> object:
    if isinstance(value, Path):
        return value.relative_to(home()).as_posix()
    if hasattr(value, "item"):  # one of numpy's numbers
        return value.item()
    raise NotImplementedError(type(value))


def _path(kind: type, stored: str) -> Path:
    return home() / stored


def as_plain(record: object) -> dict[str, Any]:
    """A dataclass as the values that JSON has."""
    return msgspec.to_builtins(record, enc_hook=_plain)


def from_plain(stored: object, kind: type[Record]) -> Record:
    """The inverse of `as_plain`. Values that do not make a valid record are a DamagedError."""
    try:
        return msgspec.convert(stored, kind, dec_hook=_path)
    except msgspec.ValidationError as error:
        raise DamagedError(f"A record in the workspace is damaged ({error}).") from error


def write_record(path: Path, record: object, *, durable: bool = True) -> None:
    content = msgspec.json.encode(as_plain(record) | {"format": FORMAT})
    with replacing(path, durable=durable) as scratch:
        scratch.write_bytes(msgspec.json.format(content, indent=1))


def read_record(path: Path, kind: type[Record]) -> Record | None:
    """The record, or None if there is no such file. One that cannot be read is a DamagedError."""
    try:
        stored = msgspec.json.decode(path.read_bytes())
    except FileNotFoundError:
        return None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise DamagedError(f"{path.name} in the workspace is damaged.") from error
    if from_plain(stored, _Version).format > FORMAT:
        raise InputError("This workspace was written by a newer gofunc, and is left untouched. Upgrade gofunc.")
    return from_plain(stored, kind)


def read_if_sound(path: Path, kind: type[Record]) -> Record | None:
    """For a record that we can do without: None if it is missing or damaged."""
    try:
        return read_record(path, kind)
    except DamagedError:
        return None


def _spare(path: Path) -> Path:
    return path.with_suffix(".spare")


def write_with_spare(path: Path, record: object) -> None:
    """For a record that cannot be made again: keep a second copy beside it."""
    write_record(_spare(path), record)
    write_record(path, record)


def read_with_spare(path: Path, kind: type[Record]) -> Record | None:
    """The record, or else its second copy, or else None."""
    return read_if_sound(path, kind) or read_if_sound(_spare(path), kind)
