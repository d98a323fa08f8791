"""Per-protein embeddings in HDF5, as UniProt gives them: one vector for each accession."""

from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array
from gofunc.common.report import Report
from gofunc.formats.fasta import accession
from gofunc.formats.features.contents import FeatureContents, vector_table
from gofunc.formats.source import damage_reported, peek, refuse

FORMAT = "HDF5 embeddings"
MOST_PROTEINS = 200_000
"""The vectors are held in memory, so the file that covers all of Swiss-Prot must be refused."""
MOST_DIMENSIONS = 8192
"""Above that of any protein language model. It bounds what one entry can unpack to."""
_SIGNATURE = "HDF\n\x1a\n"
"""As `peek` shows it, after the first byte, which is not text."""


def is_hdf5(path: Path) -> bool:
    """Whether the file starts as HDF5 does."""
    return peek(path)[1:].startswith(_SIGNATURE)


def _entries(path: Path) -> dict[str, Array | None]:
    """Each entry's vector, or None if it is anything else. What points into other files is not followed."""
    import h5py

    with damage_reported(path):
        if not h5py.is_hdf5(path):
            raise refuse(path, "this HDF5 file is compressed", "Unpack it, and give the .h5 file")
        with h5py.File(path, "r", locking=False) as file:
            if len(file) > MOST_PROTEINS:
                cause = f"it has more than the limit of {MOST_PROTEINS:,} proteins"
                raise refuse(path, cause, "Download the embeddings of your organism's proteome alone")
            vectors: dict[str, Array | None] = dict.fromkeys(file)
            for name in vectors:
                entry = file[name] if isinstance(file.get(name, getlink=True), h5py.HardLink) else None
                if not isinstance(entry, h5py.Dataset) or entry.external or entry.is_virtual:
                    continue
                if entry.dtype.kind == "f" and entry.ndim == 1 and 0 < entry.size <= MOST_DIMENSIONS:
                    vectors[name] = entry[()]
            return vectors


def read_hdf5(path: Path) -> FeatureContents:
    """Read the vectors. The report counts entries in place of lines."""
    entries = _entries(path)
    widths = Counter(len(vector) for vector in entries.values() if vector is not None)
    if not widths:
        remedy = "Give UniProt's per-protein.h5, not its per-residue file"
        raise refuse(path, "it does not hold one vector of numbers for each protein", remedy)
    if len(widths) > 1:
        cause = f"its vectors differ in length ({min(widths)} to {max(widths)}), so they are not from one model"
        raise refuse(path, cause, "Give one model's per-protein embeddings")
    names = pd.Series(list(entries), dtype=str)
    ids = accession(names.str.replace(r"\s.*", "", regex=True))  # some tools use the whole FASTA header
    is_sound = np.array([vector is not None and np.isfinite(vector).all() for vector in entries.values()])
    is_repeated = ids.where(is_sound).duplicated().to_numpy() & is_sound
    report = Report(path.name, FORMAT, len(entries))
    report = report.adding("skipped", "not a vector of finite numbers", np.flatnonzero(~is_sound) + 1)
    report = report.adding("skipped", "repeated id", np.flatnonzero(is_repeated) + 1)
    is_kept = is_sound & ~is_repeated
    if not is_kept.any():
        return FeatureContents(report)
    vectors = np.array([entries[name] for name in names[is_kept]], np.float32)
    return FeatureContents(report, embeddings=vector_table(ids[is_kept], vectors, "HDF5"))
