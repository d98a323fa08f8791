"""Running DIAMOND on some protein sequences, with no cache."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd
import psutil

from gofunc.common.errors import InputError
from gofunc.common.tether import tethered
from gofunc.common.work import Progress, portion, silent, thread_count
from gofunc.formats.features.blast import ALIGNMENT_COLUMNS

Sequences: TypeAlias = Mapping[str, str]
"""Amino acids, by protein id."""

GET_DIAMOND = (
    "DIAMOND is not on PATH, so sequences give no BLAST hits. Install it ('apt install diamond-aligner', "
    "'brew install diamond', or from github.com/bbuchfink/diamond), or load a BLAST table."
)
SETTINGS = "--very-sensitive --max-target-seqs 50 --evalue 1e-3 --dbsize 10000000"
"""All that decides the hits. Between distant species, --very-sensitive finds a homolog for more proteins than
--sensitive does, in about the same time. The E-value is for a fixed size, about that of the human proteome, so that
having no hit means the same whichever file was searched."""
REPORT_EVERY_SECONDS = 0.2
SEEDING_SHARE = 0.6
"""Of a search's time, about this much goes to matching seeds, and the rest to aligning, which reports no progress."""

_MAKE_DATABASE = "makedb --in subjects.fa --db subjects"
_SEARCH = "blastp --query queries.fa --db subjects --out hits"
_FIELDS = "--outfmt 6 qseqid sseqid bitscore pident qstart qend sstart send"
_SEEDING = re.compile(r"shape (\d+)/(\d+)")
_SCRATCH_PREFIX = "gofunc-diamond-"
_PLAIN_RESIDUES = str.maketrans("*.-", "XXX")
"""DIAMOND refuses gaps, and dots for stops. An unknown residue in their place keeps the positions."""


def is_installed() -> bool:
    """Whether DIAMOND is on PATH."""
    return shutil.which("diamond") is not None


@contextmanager
def _scratch_folder() -> Iterator[Path]:
    """A temporary folder. Those that killed searches left behind are removed."""
    for left in Path(tempfile.gettempdir()).glob(f"{_SCRATCH_PREFIX}*"):
        process_id = left.name.removeprefix(_SCRATCH_PREFIX).partition("-")[0]
        if process_id.isdecimal() and not psutil.pid_exists(int(process_id)):
            shutil.rmtree(left, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix=f"{_SCRATCH_PREFIX}{os.getpid()}-") as folder:
        yield Path(folder)


def _share_done(log: str) -> float:
    shapes = _SEEDING.findall(log)
    if not shapes:
        return 0
    shape, count = map(int, shapes[-1])
    return SEEDING_SHARE * shape / count


def _run(arguments: str, folder: Path, progress: Progress) -> None:
    program = shutil.which("diamond")
    if program is None:
        raise InputError(GET_DIAMOND)
    command = [str(Path(program).absolute()), *arguments.split(), "--threads", str(thread_count())]
    log = folder / "log.txt"
    share = 0.0
    with log.open("wb") as output, tethered(command, folder, output) as process:
        while process.poll() is None:
            share = max(share, _share_done(log.read_text(errors="replace")))
            progress(share, "")
            with suppress(subprocess.TimeoutExpired):
                process.wait(REPORT_EVERY_SECONDS)
    if process.returncode:
        last_words = log.read_text(errors="replace").strip().rpartition("\n")[2][-300:]
        raise InputError(f"DIAMOND failed ({last_words}). Check its version, and the free memory and disk.")


def _write_numbered(sequences: Sequences, path: Path) -> pd.Series:
    """Write positions in place of ids, so that the output is all numbers. Gives each protein's length, in order."""
    ids = sorted(sequences)
    with path.open("w") as file:
        for position, protein in enumerate(ids):
            file.write(f">{position}\n{sequences[protein].translate(_PLAIN_RESIDUES)}\n")
    return pd.Series([len(sequences[protein]) for protein in ids], index=pd.Index(ids, dtype=str), dtype=np.float32)


def _table(cells: np.ndarray, query_lengths: pd.Series, subject_lengths: pd.Series) -> pd.DataFrame:
    queries, subjects, bits, *alignment = cells.reshape(-1, 3 + len(ALIGNMENT_COLUMNS)).T
    query_lengths = query_lengths.iloc[queries.astype(int)]
    subject_lengths = subject_lengths.iloc[subjects.astype(int)]
    hits = pd.DataFrame({"protein": query_lengths.index, "feature": subject_lengths.index, "value": bits})
    hits = hits.assign(**dict(zip(ALIGNMENT_COLUMNS, np.array(alignment, np.float32), strict=True)))
    return hits.assign(
        coverage=100 * (hits["end"] - hits["start"] + 1) / query_lengths.to_numpy(),
        feature_coverage=100 * (hits["feature_end"] - hits["feature_start"] + 1) / subject_lengths.to_numpy(),
    )


def diamond_hits(queries: Sequences, subjects: Sequences, progress: Progress = silent) -> pd.DataFrame:
    """Search some sequences against others.

    Parameters
    ----------
    queries, subjects
        Amino acids, by protein id. A protein that is in both hits itself.
    progress
        Told the share done several times a second. It stops DIAMOND by raising.

    Returns
    -------
    pandas.DataFrame
        A row for each pair, with each query's best first: protein, feature (the subject), value (the bit score), the
        alignment's start, end, feature_start and feature_end, and in per cent identity, coverage and feature_coverage.

    Raises
    ------
    InputError
        If DIAMOND is not on PATH, or fails.
    """
    with _scratch_folder() as folder:
        query_lengths = _write_numbered(queries, folder / "queries.fa")
        subject_lengths = _write_numbered(subjects, folder / "subjects.fa")
        if not queries or not subjects:
            return _table(np.empty(0), query_lengths, subject_lengths)
        _run(_MAKE_DATABASE, folder, portion(progress, 0, 0))
        _run(f"{_SEARCH} {SETTINGS} {_FIELDS}", folder, progress)
        return _table(np.fromfile(folder / "hits", sep=" "), query_lengths, subject_lengths)
