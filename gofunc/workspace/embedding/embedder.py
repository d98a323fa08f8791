"""The embedding that a job's choice of feature sets calls for. Pages may look at it, and only a run does it."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from gofunc.common.words import counted
from gofunc.common.work import Progress, portion, thread_count
from gofunc.data.feature_kinds.embedding import EMBEDDING
from gofunc.data.features import FeatureFile
from gofunc.workspace.embedding.vectors import (
    can_embed,
    count_missing,
    embedded_so_far,
    last_store,
    load_embeddings,
)
from gofunc.workspace.inputs import Selection
from gofunc.workspace.model_names import DEFAULT_MODEL

SEQUENCES_A_MINUTE = 800
"""On one core, with the default model."""


@dataclass(frozen=True)
class Embedder:
    """Files of sequences, and the model to embed them with."""

    paths: tuple[Path, ...] = ()
    model: str = DEFAULT_MODEL

    @classmethod
    def of(cls, paths: Sequence[Path], files: Sequence[FeatureFile], selection: Selection) -> "Embedder":
        """It has no files unless the set is named. Embeddings that are loaded stand, unless a model is named too."""
        is_loaded = any(EMBEDDING.name in file.tables for file in files)
        if EMBEDDING.name not in (selection.feature_sets or ()) or (is_loaded and not selection.embedding_model):
            return cls()
        with_sequences = tuple(path for path, file in zip(paths, files, strict=True) if file.has_sequences)
        return cls(with_sequences, selection.embedding_model or DEFAULT_MODEL)

    def state(self) -> Hashable:
        """Changes when the embeddings become whole, or come from another model."""
        store = last_store(self.model) if self.paths else None
        return store.path if store and not self.count_missing() else None

    def count_missing(self) -> int:
        """How many sequences a run would have to embed."""
        return sum(count_missing(path, self.model) for path in self.paths)

    def work_in_words(self) -> str:
        """What a run would have to embed first, or an empty string."""
        missing = self.count_missing()
        if not missing or not can_embed():
            return ""
        minutes = counted(max(1, round(missing / SEQUENCES_A_MINUTE / thread_count())), "minute")
        duration = f", which takes about {minutes} with no GPU" if self.model == DEFAULT_MODEL else ""
        return f"First, {counted(missing, 'sequence')} will be embedded{duration}. They are kept for later runs."

    def is_done(self) -> bool:
        """Whether a run has nothing to do. A folder's model may have been changed, which only a run finds out."""
        return not self.paths or not (Path(self.model).is_absolute() or self.count_missing())

    def run(self, progress: Progress) -> None:
        """Embed what is not yet in the cache."""
        for number, path in enumerate(self.paths):
            part = portion(progress, number / len(self.paths), (number + 1) / len(self.paths))
            load_embeddings(path, self.model, part)

    def added_to(self, files: Sequence[FeatureFile]) -> list[FeatureFile]:
        """The feature files, with the cache's embeddings in place of any that were loaded."""
        if not self.paths:
            return list(files)
        others = [replace(file, tables={}) if EMBEDDING.name in file.tables else file for file in files]
        return others + [embedded_so_far(path, self.model) for path in self.paths]
