"""Searches with DIAMOND, kept in the workspace for each pair of files.

They are slow, so they are kept by their sequences and settings alone, and outlive an upgrade of gofunc. No lock is
taken: a search appears whole or not at all, and two runs that make the same one write the same.
"""

import hashlib
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple, TypeAlias

import cachetools
import pandas as pd

from gofunc.common.errors import DamagedError, InputError
from gofunc.common.report import Report
from gofunc.common.work import Progress, portion, silent
from gofunc.data.feature_kinds.blast import BLAST
from gofunc.data.features import FeatureFile
from gofunc.data.search import GET_DIAMOND, SETTINGS, Sequences, diamond_hits, is_installed
from gofunc.formats.features import read_contents
from gofunc.workspace.bundle import Bundle, read_bundle, write_bundle
from gofunc.workspace.home import folder, home
from gofunc.workspace.stored_files import checksum, known_checksum

__all__ = [
    "GET_DIAMOND",
    "as_feature_file",
    "can_search",
    "is_installed",
    "is_searched",
    "kept_hits",
    "search",
    "search_pairs",
    "sequences_of",
    "with_hits",
]

Proteins: TypeAlias = Path | Sequences
"""A FASTA file, a UniProt export with sequences, or amino acids by protein id."""
FOLDER = "searches"
FILES_HELD = 8
"""A proteome and its references. Each takes about as much memory as its file unpacked."""


class _Proteins(NamedTuple):
    sequences: Sequences
    digest: str
    """Equal for the same ids and residues, whatever their order and their file."""

    @classmethod
    def of(cls, sequences: Sequences) -> "_Proteins":
        content = hashlib.sha256(SETTINGS.encode())
        for protein in sorted(sequences):
            content.update(f">{protein}\n{sequences[protein]}\n".encode())
        return cls(sequences, content.hexdigest()[:20])


@cachetools.cached(cachetools.LRUCache(FILES_HELD), key=known_checksum, lock=threading.Lock())
def _read(path: Path) -> _Proteins:
    checksum(path)  # a damaged copy is refused
    sequences = read_contents(path).sequences
    if not sequences:
        raise InputError(f"{path.name}: it holds no protein sequences. Give a FASTA file of amino acids.")
    return _Proteins.of(sequences)


def _proteins(given: Proteins) -> _Proteins:
    return _Proteins.of(given) if isinstance(given, Mapping) else _read(Path(given))


def sequences_of(path: Path) -> Sequences:
    """The amino acids in a file, plain or compressed, by protein id."""
    return _read(path).sequences


class _Search(NamedTuple):
    queries: _Proteins
    subjects: _Proteins
    label: str

    @classmethod
    def of(cls, queries: Proteins, subjects: Proteins) -> "_Search":
        sides = [_proteins(queries), _proteins(subjects)]
        names = [
            f"{len(given):,} proteins" if isinstance(given, Mapping) else Path(given).name
            for given in (queries, subjects)
        ]
        against = "each other" if sides[0].digest == sides[1].digest else names[1]
        return cls(sides[0], sides[1], f"Searching {names[0]} against {against} with DIAMOND")

    @property
    def path(self) -> Path:
        return home() / FOLDER / f"{self.queries.digest}-{self.subjects.digest}.zip"

    @property
    def size(self) -> int:
        """Its time grows about as the product of the two sides."""
        return max(len(self.queries.sequences) * len(self.subjects.sequences), 1)

    def kept(self) -> pd.DataFrame | None:
        with suppress(DamagedError):
            return read_bundle(self.path).tables["hits"]
        return None

    def run(self, progress: Progress) -> pd.DataFrame:
        hits = diamond_hits(self.queries.sequences, self.subjects.sequences, progress)
        with suppress(OSError):  # a full or read-only disk costs only time
            folder(FOLDER)
            write_bundle(self.path, Bundle({"settings": SETTINGS}, {"hits": hits}), durable=False)
        return hits


def is_searched(queries: Proteins, subjects: Proteins) -> bool:
    """Whether a search is kept already, so that it needs neither time nor DIAMOND."""
    return _Search.of(queries, subjects).path.is_file()


def kept_hits(queries: Proteins, subjects: Proteins) -> pd.DataFrame | None:
    """The hits of a search that is kept already, or else None."""
    return _Search.of(queries, subjects).kept()


def can_search(queries: Proteins, subjects: Proteins) -> bool:
    """Whether DIAMOND is on PATH, or the search is kept already."""
    return is_installed() or is_searched(queries, subjects)


def search_pairs(pairs: Sequence[tuple[Proteins, Proteins]], *, progress: Progress = silent) -> list[pd.DataFrame]:
    """Do several searches, each unless it is kept already.

    Parameters
    ----------
    pairs
        The queries and the subjects of each. Every search keeps its own best hits, so a large file does not crowd out
        a small one. A protein that is on both sides hits itself.
    progress
        Told the share done and the current search. It stops DIAMOND by raising, and finished searches stay kept.

    Returns
    -------
    list of pandas.DataFrame
        The hits of each, as `gofunc.data.search.diamond_hits` describes them.
    """
    searches = [_Search.of(queries, subjects) for queries, subjects in pairs]
    sizes = [0 if one.path.is_file() else one.size for one in searches]
    total = max(sum(sizes), 1)
    tables = []
    for one, size, end in zip(searches, sizes, accumulate(sizes), strict=True):
        hits = one.kept()
        tables.append(
            one.run(portion(progress, (end - size) / total, end / total, one.label)) if hits is None else hits
        )
    return tables


def search(queries: Proteins, subjects: Sequence[Proteins], *, progress: Progress = silent) -> list[pd.DataFrame]:
    """Search one file against each of several, as `search_pairs` does."""
    return search_pairs([(queries, one) for one in subjects], progress=progress)


def as_feature_file(hits: pd.DataFrame, name: str, lengths: Mapping[str, int] | None = None) -> FeatureFile:
    """Hits as if a BLAST table of this name had held them. With the proteins' `lengths`, coverage is exact."""
    table = hits.drop(columns=["coverage", "feature_coverage"])
    return FeatureFile({BLAST.name: table}, Report(name, "DIAMOND's hits", len(table)), lengths=lengths or {})


def with_hits(file: FeatureFile, tables: Sequence[pd.DataFrame]) -> FeatureFile:
    """A file of sequences, with the hits of its proteins as one more feature set. With no tables, that set is empty."""
    hits = pd.concat(tables, ignore_index=True) if tables else diamond_hits({}, {})
    return replace(file, tables={**file.tables, BLAST.name: hits})
