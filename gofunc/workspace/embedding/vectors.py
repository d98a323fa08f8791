"""A vector for each sequence: from the cache, or else from the model."""

import threading
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path

import cachetools
import numpy as np
import pandas as pd

from gofunc.common.arrays import Array
from gofunc.common.errors import InputError
from gofunc.common.files import replacing
from gofunc.common.report import Report
from gofunc.common.work import Progress, map_in_threads, silent
from gofunc.data.feature_kinds.embedding import EMBEDDING
from gofunc.data.features import FeatureFile
from gofunc.data.links import no_pairs
from gofunc.formats.features import read_contents
from gofunc.formats.features.contents import FeatureContents, vector_table
from gofunc.formats.source import refuse
from gofunc.workspace.embedding.store import VectorStore
from gofunc.workspace.home import folder, home
from gofunc.workspace.loading import digest
from gofunc.workspace.model_names import DEFAULT_MODEL, model_name

FOLDER = ("cache", "embeddings")
FIRST_RESIDUES = 400
LAST_RESIDUES = 110
"""Of a longer protein only the two ends are read. They hold its targeting signals, and time grows with length²."""
SAVED_EVERY = 32
"""The most sequences whose work a cancel or a crash can lose."""
GET_THE_EXTRA = (
    'Computing embeddings needs PyTorch and transformers. Install them with `pip install ".[embeddings]"` in '
    "gofunc's folder, or load UniProt's per-protein embeddings (an .h5 file), which need neither."
)


def can_embed() -> bool:
    """Whether the `embeddings` extra is installed. Nothing is imported to find out."""
    return all(find_spec(name) for name in ("torch", "transformers"))


def residues_read(sequence: str) -> str:
    """The part of a sequence that the model is given.

    >>> len(residues_read("M" * 2000))
    510
    """
    if len(sequence) <= FIRST_RESIDUES + LAST_RESIDUES:
        return sequence
    return sequence[:FIRST_RESIDUES] + sequence[-LAST_RESIDUES:]


def _note_on(model: str) -> Path:
    """The file that names the store in which a model last put its vectors."""
    return home().joinpath(*FOLDER, f"{digest(model)}.txt")


def last_store(model: str) -> VectorStore | None:
    """The store that a model was last run with, if any. Neither the model nor the extra is needed to find it."""
    note = _note_on(model)
    path = note.with_name(note.read_text()) if note.exists() else None
    return VectorStore(path) if path and path.exists() else None


def embed_sequences(
    sequences: Mapping[str, str], model: str | Path = DEFAULT_MODEL, progress: Progress = silent
) -> pd.DataFrame:
    """Give each sequence a vector. Those that this model has embedded before come from the workspace's cache.

    Parameters
    ----------
    sequences
        Amino acids, by protein id.
    model
        The name of an ESM-2 model on Hugging Face, which is downloaded once, or a folder that holds one.
    progress
        Told how many are done. If it cancels, a later call goes on from there.

    Returns
    -------
    pandas.DataFrame
        Protein × dimension, in the order of `sequences`.
    """
    if not can_embed():
        raise InputError(GET_THE_EXTRA)
    progress(0, "fetching the language model")
    from gofunc.workspace.embedding.language_model import fingerprint, model_folder

    source = model_folder(model_name(model))
    store = VectorStore(folder(*FOLDER) / f"{fingerprint(source)}.sqlite")
    with replacing(_note_on(model_name(model)), durable=False) as note:
        note.write_text(store.path.name)
    parts = [residues_read(sequence) for sequence in sequences.values()]
    vectors = store.find(set(parts))
    missing = sorted(set(parts) - set(vectors), key=lambda part: (len(part), part))
    if missing:
        vectors |= _compute(missing, source, store, progress)
    return pd.DataFrame(np.array([vectors[part] for part in parts], np.float32), index=list(sequences))


def _compute(sequences: Sequence[str], source: Path, store: VectorStore, progress: Progress) -> dict[str, Array]:
    """Embed sequences that are sorted by length, and store them on the way."""
    from gofunc.workspace.embedding.language_model import LanguageModel

    model = LanguageModel(source)
    batches = [sequences[start : start + model.batch_size] for start in range(0, len(sequences), model.batch_size)]
    residues_done = np.cumsum([len(sequence) for sequence in sequences])
    vectors: dict[str, Array] = {}
    unsaved: dict[str, Array] = {}
    try:
        with model.sharing_out_work():
            for batch, embedded in zip(batches, map_in_threads(model.embed, batches), strict=True):
                unsaved.update(zip(batch, embedded, strict=True))
                if len(unsaved) >= SAVED_EVERY:
                    store.add(unsaved)
                    vectors |= unsaved
                    unsaved = {}
                    share = residues_done[len(vectors) - 1] / residues_done[-1]
                    progress(share, f"embedding sequences, {len(vectors):,} of {len(sequences):,}")
    finally:
        store.add(unsaved)
    return vectors | unsaved


def _with_sequences(source: str | Path | Mapping[str, str]) -> FeatureContents:
    if isinstance(source, Mapping):
        return FeatureContents(Report("sequences", "FASTA", len(source)), sequences=source)
    contents = read_contents(Path(source))
    if not contents.sequences:
        raise refuse(Path(source), "it holds no sequences to embed", "Give a FASTA file")
    return contents


def _feature_file(contents: FeatureContents, vectors: Array, store: VectorStore | None) -> FeatureFile:
    table = vector_table(contents.sequences, vectors, store.path.stem if store else "")
    aliases = no_pairs() if contents.aliases is None else contents.aliases
    return FeatureFile({EMBEDDING.name: table}, contents.report, aliases)


def load_embeddings(
    source: str | Path | Mapping[str, str], model: str | Path = DEFAULT_MODEL, progress: Progress = silent
) -> FeatureFile:
    """Make the feature set "embedding" from sequences. It needs the `embeddings` extra.

    Each sequence is embedded once, and kept in the workspace's cache. For UniProt's HDF5 files, use `load_features`.

    Parameters
    ----------
    source
        A FASTA file or a UniProt export with sequences, or the amino acids of each protein id.
    model
        The name of an ESM-2 model on Hugging Face, which is downloaded once, or a folder that holds one.
    progress
        Told the share done and the current step. If it cancels by raising, a later call goes on from there.

    Returns
    -------
    FeatureFile
        To pass among the `features` of `Dataset.of`.
    """
    contents = _with_sequences(source)
    vectors = embed_sequences(contents.sequences, model, progress)
    return _feature_file(contents, vectors.to_numpy(), last_store(model_name(model)))


def _cached(sequences: Mapping[str, str], store: VectorStore | None) -> list[Array | None]:
    parts = [residues_read(sequence) for sequence in sequences.values()]
    found = store.find(set(parts)) if store else {}
    return [found.get(part) for part in parts]


def _stamps(path: Path, model: str) -> tuple[object, ...]:
    store = last_store(model)
    return tuple((file, file.stat().st_size, file.stat().st_mtime_ns) for file in (path, store and store.path) if file)


@cachetools.cached(cachetools.LRUCache(16), key=_stamps, lock=threading.Lock())
def count_missing(path: Path, model: str) -> int:
    """How many of a file's sequences the cache lacks for a model."""
    return sum(vector is None for vector in _cached(_with_sequences(path).sequences, last_store(model)))


def embedded_so_far(path: Path, model: str) -> FeatureFile:
    """What `load_embeddings` would give, from the cache alone. A sequence that is not in it has a vector of zeros."""
    contents = _with_sequences(path)
    store = last_store(model)
    vectors = _cached(contents.sequences, store)
    width = max((len(vector) for vector in vectors if vector is not None), default=1)
    filled = [np.zeros(width) if vector is None else vector for vector in vectors]
    return _feature_file(contents, np.array(filled, np.float32), store)
