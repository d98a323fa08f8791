"""Run a program that ends when its caller does, however the caller ends. No system offers that everywhere.

The caller runs this file as a script, with the program's command as its arguments, and holds the script's standard
input open. The system closes that pipe when the caller dies, even by a signal that cannot be caught.
"""

import os
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO


@contextmanager
def tethered(command: Sequence[str], folder: Path, log: IO[bytes]) -> Iterator["subprocess.Popen[bytes]"]:
    """Start a program in a folder, with all its output going to a log. It does not outlive the block."""
    script = [sys.executable, "-I", "-S", __file__, *command]
    # Leaving this block closes the pipe, and then waits for the script.
    with subprocess.Popen(script, cwd=folder, stdin=subprocess.PIPE, stdout=log, stderr=log) as process:
        yield process


def _main(command: list[str]) -> int:
    program = subprocess.Popen(command, stdin=subprocess.DEVNULL)

    def end_with_caller() -> None:
        os.read(sys.stdin.fileno(), 1)
        program.kill()

    threading.Thread(target=end_with_caller, daemon=True).start()
    try:
        return program.wait()
    finally:
        program.kill()


if __name__ == "__main__":
    sys.exit(_main(sys.argv[1:]))
