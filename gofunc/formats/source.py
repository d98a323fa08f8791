"""Opening a user's file, compressed or not, within stated limits."""

import io
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from xopen import xopen

from gofunc.common.errors import InputError

BLOCK = 4 << 20
MAX_LINE = 1 << 20
MAX_STREAMED = 64 << 30
MAX_WHOLE = 256 << 20
MAX_EXPANSION = 250
"""Times its packed size that a file may unpack to, beyond its first 16 MB. Real releases stay under 30."""


def refuse(path: Path, cause: str, remedy: str) -> InputError:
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
        # xopen picks among several libraries for gzip, and each has an error class of its own.
        unpacking = isinstance(error, OSError | EOFError | lzma.LZMAError | zlib.error | zipfile.BadZipFile)
        if unpacking or type(error).__module__.startswith(("isal", "igzip", "zlib_ng")):
            raise refuse(path, "the file is truncated or damaged", "Download or copy it again") from error
        raise


def is_workbook(path: Path) -> bool:
    with damage_reported(path):
        if not zipfile.is_zipfile(path):
            return False
        with zipfile.ZipFile(path) as archive:
            if "xl/workbook.xml" not in archive.namelist():
                return False
            unpacked = sum(member.file_size for member in archive.infolist())
            _check_size(path, unpacked, path.stat().st_size, 4 * MAX_WHOLE)
            return True


@contextmanager
def _unpacked(path: Path, limit: int = MAX_STREAMED) -> Iterator[tuple[IO[bytes], Callable[[int], None]]]:
    """The content, and a check to call with how much of it has been read."""
    with ExitStack() as stack, damage_reported(path):
        # Opened by descriptor, the stream has no name, so xopen goes by its content.
        descriptor = stack.enter_context(path.open("rb", buffering=0)).fileno()
        raw = stack.enter_context(open(descriptor, "rb", closefd=False))

        def check(size: int) -> None:
            _check_size(path, size, os.lseek(descriptor, 0, os.SEEK_CUR), limit)

        if raw.peek(4)[:4] != b"PK\x03\x04":
            yield stack.enter_context(xopen(raw, "rb", threads=0)), check
            return
        archive = stack.enter_context(zipfile.ZipFile(raw))
        names = [name for name in archive.namelist() if not re.search(r"(^|/)(__MACOSX/|\.|$)", name)]
        if len(names) != 1 or archive.getinfo(names[0]).flag_bits & 1:
            raise refuse(path, f"this zip holds {len(names)} files, or is encrypted", "Unpack it, and give one file")
        yield stack.enter_context(archive.open(names[0])), check


def _check_size(path: Path, unpacked: int, packed: int, limit: int) -> None:
    if unpacked > limit:
        raise refuse(path, f"it unpacks to over {limit >> 20:,} MB, past the limit", "Keep only the rows that you need")
    if unpacked > (16 << 20) + MAX_EXPANSION * packed:
        cause = f"it unpacks to over {MAX_EXPANSION} times its size, past the limit"
        raise refuse(path, cause, "Check that it is the right file")


def peek(path: Path) -> str:
    """The file's first lines, to tell its format by. Empty files and web pages stop here."""
    with _unpacked(path) as (stream, _):
        head = stream.read(1 << 16).decode("utf-8-sig", errors="replace")
    if not head.strip():
        raise refuse(path, "the file is empty", "Download or export it again")
    if re.match(r"\s*<(!doctype|html|head|\?xml)", head, re.IGNORECASE):
        cause = "this is a web page or XML, perhaps an error page saved by a failed download"
        raise refuse(path, cause, "Download the data file itself")
    return head.replace("\r\n", "\n").replace("\r", "\n")


def whole(path: Path) -> bytes:
    """All of a file that has to fit in memory."""
    content = bytearray()
    with _unpacked(path, MAX_WHOLE) as (stream, check):
        while block := stream.read(BLOCK):
            content += block
            check(len(content))
    return bytes(content)


def check_line(path: Path, length: int) -> None:
    if length > MAX_LINE:
        raise refuse(path, f"a line is longer than the limit of {MAX_LINE >> 20} MB", "Check that it is the right file")


def text_blocks(path: Path, limit: int = MAX_STREAMED) -> Iterator[str]:
    """UTF-8 text in blocks of whole lines."""
    with _unpacked(path, limit) as (stream, check):
        text, size = io.TextIOWrapper(stream, encoding="utf-8-sig"), 0
        while block := text.read(BLOCK):
            rest = text.readline(MAX_LINE + 1)
            check_line(path, len(rest))
            size += len(block) + len(rest)
            check(size)
            yield block + rest
