"""The files that users gave, kept once each under their checksums for all projects to use."""

import hashlib
import re
import shutil
from pathlib import Path

from gofunc.common.errors import DamagedError
from gofunc.common.files import replacing
from gofunc.formats.source import damage_reported
from gofunc.workspace.home import folder, home

LONGEST_NAME = 80
"""With the workspace's own folders, a path then stays within the limit of Windows."""


def safe_name(name: str) -> str:
    """An upload's name is only a label, and never chooses the folder.

    >>> safe_name("../a:b.gaf")
    '_a_b.gaf'
    """
    return re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", name)[-LONGEST_NAME:].strip(". ") or "file"


def _sha256(path: Path) -> str:
    with damage_reported(path), path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def is_stored(path: Path) -> bool:
    return path.parent.parent == home() / "files"


def checksum(path: Path) -> str:
    """A file's SHA-256, from its content. A stored file that no longer has the one that it came with is refused."""
    if is_stored(path) and not _is_whole(path):
        raise DamagedError(f"The workspace's copy of {path.name} is missing or damaged. Upload the file again.")
    return known_checksum(path)


def known_checksum(path: Path) -> str:
    """The same, but a stored file is taken at its word and not read."""
    return path.parent.name if is_stored(path) else _sha256(path)


def _is_whole(stored: Path) -> bool:
    return stored.is_file() and _sha256(stored) == stored.parent.name


def keep(name: str, content: bytes) -> Path:
    """Store an upload. Storing it again mends a damaged copy."""
    stored = folder("files", hashlib.sha256(content).hexdigest()) / safe_name(name)
    if not _is_whole(stored):
        with replacing(stored) as scratch:
            scratch.write_bytes(content)
    return stored


def keep_copy(path: Path) -> Path:
    """Store a file that is on this machine."""
    stored = folder("files", known_checksum(path)) / safe_name(path.name)
    if not _is_whole(stored):
        with replacing(stored) as scratch:
            shutil.copyfile(path, scratch)
    return stored


def stored_paths() -> list[Path]:
    """Every stored file, by name."""
    return sorted(home().glob("files/*/[!.]*"), key=lambda path: path.name.casefold())
