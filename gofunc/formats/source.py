"""Opening a user's file, compressed or not, within stated limits."""

import io
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from xopen import xopen

from gofunc.common.errors import InputError

MEGABYTE = 1 << 20
BLOCK = 4 * MEGABYTE
"""What is read at a time: enough for column-wise work to pay, and little to hold in memory."""
PEEK_SIZE = 64 * 1024
"""Bytes to tell a format by: room for a long header of comments, and for rows below it."""
MAX_LINE = MEGABYTE
"""A longer line is no row of a table, and would have to be held whole."""
MAX_STREAMED = 64 * 1024 * MEGABYTE
"""Bounds the time spent on a file that is read a block at a time."""
MAX_WHOLE = 256 * MEGABYTE
"""Bounds the memory taken by a file that is read whole."""
MAX_WORKBOOK = 4 * MAX_WHOLE
"""A workbook's XML is several times as long as the text of its cells."""
MAX_EXPANSION = 250
"""Times its packed size that a file may unpack to, beyond FREE_EXPANSION. Real releases stay under 30."""
FREE_EXPANSION = 16 * MEGABYTE
"""This much does no harm, however well it was packed."""

_ZIP_SIGNATURE = b"PK\x03\x04"
_FOLDER_OR_HIDDEN = r"(^|/)(__MACOSX/|\.|$)"
_ENCRYPTED_FLAG = 1


def refuse(path: Path, cause: str, remedy: str) -> InputError:
    """The error to raise for a file that cannot be used. Neither `cause` nor `remedy` ends in a full stop."""
    return InputError(f"{path.name}: {cause}. {remedy}.")


@contextmanager
def damage_reported(path: Path) -> Iterator[None]:
    """Turn the errors of reading, unpacking and decoding into a message for the user."""
    try:
        yield
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise refuse(path, f"cannot be opened ({error.strerror})", "Check the path") from error
    except UnicodeDecodeError as error:
        raise refuse(path, "this is not UTF-8 text", "Check that it is the right file, and save it as UTF-8") from error
    except InputError:
        raise
    except Exception as error:
        if _comes_from_unpacking(error):
            raise refuse(path, "the file is truncated or damaged", "Download or copy it again") from error
        raise


def _comes_from_unpacking(error: Exception) -> bool:
    if isinstance(error, OSError | EOFError | lzma.LZMAError | zlib.error | zipfile.BadZipFile):
        return True
    # xopen picks among several libraries for gzip, and each has an error class of its own.
    return type(error).__module__.startswith(("isal", "igzip", "zlib_ng"))


def is_workbook(path: Path) -> bool:
    """Whether a file is in xlsx format. One that would unpack past the limits is refused."""
    with damage_reported(path):
        if not zipfile.is_zipfile(path):
            return False
        with zipfile.ZipFile(path) as archive:
            if "xl/workbook.xml" not in archive.namelist():
                return False
            unpacked = sum(member.file_size for member in archive.infolist())
            _check_size(path, unpacked, path.stat().st_size, MAX_WORKBOOK)
            return True


@dataclass(frozen=True)
class _OpenFile:
    path: Path
    content: IO[bytes]
    """The unpacked bytes."""
    descriptor: int
    """Of the file on disk."""

    def check_size(self, unpacked: int, limit: int) -> None:
        packed = os.lseek(self.descriptor, 0, os.SEEK_CUR)
        _check_size(self.path, unpacked, packed, limit)


@contextmanager
def _open(path: Path) -> Iterator[_OpenFile]:
    with ExitStack() as stack, damage_reported(path):
        # Opened by descriptor, the stream has no name, so xopen goes by its content.
        descriptor = stack.enter_context(path.open("rb", buffering=0)).fileno()
        packed = stack.enter_context(open(descriptor, "rb", closefd=False))
        if packed.peek(len(_ZIP_SIGNATURE)).startswith(_ZIP_SIGNATURE):
            archive = stack.enter_context(zipfile.ZipFile(packed))
            content = stack.enter_context(archive.open(_only_member(path, archive)))
        else:
            content = stack.enter_context(xopen(packed, "rb", threads=0))
        yield _OpenFile(path, content, descriptor)


def _only_member(path: Path, archive: zipfile.ZipFile) -> str:
    names = [name for name in archive.namelist() if not re.search(_FOLDER_OR_HIDDEN, name)]
    if len(names) != 1 or archive.getinfo(names[0]).flag_bits & _ENCRYPTED_FLAG:
        raise refuse(path, f"this zip holds {len(names)} files, or is encrypted", "Unpack it, and give one file")
    return names[0]


def _check_size(path: Path, unpacked: int, packed: int, limit: int) -> None:
    if unpacked > limit:
        cause = f"it unpacks to over {limit // MEGABYTE:,} MB, past the limit"
        raise refuse(path, cause, "Keep only the rows that you need")
    if unpacked > FREE_EXPANSION + MAX_EXPANSION * packed:
        cause = f"it unpacks to over {MAX_EXPANSION} times its size, past the limit"
        raise refuse(path, cause, "Check that it is the right file")


def peek(path: Path) -> str:
    """The file's first lines, to tell its format by. Empty files and web pages stop here."""
    with _open(path) as file:
        head = file.content.read(PEEK_SIZE).decode("utf-8-sig", errors="replace")
    if not head.strip():
        raise refuse(path, "the file is empty", "Download or export it again")
    if re.match(r"\s*<(!doctype|html|head|\?xml)", head, re.IGNORECASE):
        cause = "this is a web page or XML, perhaps an error page saved by a failed download"
        raise refuse(path, cause, "Download the data file itself")
    return head.replace("\r\n", "\n").replace("\r", "\n")


def whole(path: Path) -> bytes:
    """All of a file that has to fit in memory."""
    content = bytearray()
    with _open(path) as file:
        while block := file.content.read(BLOCK):
            content += block
            file.check_size(len(content), MAX_WHOLE)
    return bytes(content)


def check_line(path: Path, length: int) -> None:
    """Refuse a file for a line of this length, if it is past the limit."""
    if length > MAX_LINE:
        cause = f"a line is longer than the limit of {MAX_LINE // MEGABYTE} MB"
        raise refuse(path, cause, "Check that it is the right file")


def text_blocks(path: Path, limit: int = MAX_STREAMED) -> Iterator[str]:
    """UTF-8 text in blocks of whole lines. A file that unpacks to more than `limit` characters is refused."""
    with _open(path) as file:
        text = io.TextIOWrapper(file.content, encoding="utf-8-sig")
        size = 0
        while block := text.read(BLOCK):
            rest_of_line = text.readline(MAX_LINE + 1)
            check_line(path, len(rest_of_line))
            size += len(block) + len(rest_of_line)
            file.check_size(size, limit)
            yield block + rest_of_line
