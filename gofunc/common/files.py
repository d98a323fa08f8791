"""Writing a file whole or not at all."""

import os
import stat
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


def scratch_beside(path: Path) -> Path:
    """An unused, hidden name in the same folder, from which a rename to `path` is atomic."""
    return path.with_name(f".{uuid.uuid4().hex[:12]}{path.suffix}")


@contextmanager
def replacing(path: Path, *, durable: bool = True) -> Iterator[Path]:
    """A scratch path beside `path` that takes its place, and its permissions, once the block succeeds.

    A cache need not be `durable`: it does not have to reach the disk before the block ends.
    """
    if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        yield path
        return
    path = path.resolve()  # through a link, to the file itself
    scratch = scratch_beside(path)
    replaced = path.stat() if path.exists() else None
    try:
        if replaced:
            scratch.touch(mode=0o600)  # nobody else may read it before it has the old file's permissions
        yield scratch
        if durable:
            with scratch.open("rb+") as written:
                os.fsync(written.fileno())
        if replaced:
            _give_permissions(scratch, replaced)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def _give_permissions(path: Path, like: os.stat_result) -> None:
    if hasattr(os, "chown"):
        with suppress(PermissionError):  # any member of a group may give a file to it, but only root to a user
            os.chown(path, -1, like.st_gid)
            os.chown(path, like.st_uid, -1)
    path.chmod(stat.S_IMODE(like.st_mode))
