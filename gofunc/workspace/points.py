"""The finished points of sweeps, which pages, commands and Python share."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from gofunc.data.annotations import Annotations
from gofunc.data.dataset import Dataset
from gofunc.data.fingerprints import fingerprint
from gofunc.evaluation.sweep import Point
from gofunc.formats.taxa import TaxonRules
from gofunc.models.registry import DEFAULT_MODEL
from gofunc.ranking.doubts import Doubts
from gofunc.ranking.settings import Settings
from gofunc.workspace.home import folder, home
from gofunc.workspace.loading import code_checksum, digest
from gofunc.workspace.records import read_if_sound, write_record
from gofunc.workspace.results import as_digits, from_digits


@dataclass(frozen=True)
class _PointRecord:
    outcomes: str
    annotations: int
    removed: int
    gained: int


@dataclass(frozen=True)
class PointCache:
    """A file for each point. One that is damaged is computed again."""

    path: Path
    leaves_out_interpro: bool = False
    """It is kept out of the folder's name, so that the models which never read cited domains share their points."""

    @classmethod
    def of(
        cls, dataset: Dataset, new: Annotations, taxon_rules: TaxonRules, top: int, doubts: Doubts | None = None
    ) -> "PointCache":
        """Found by what the models see, what is doubted and what judges them, however those were asked for."""
        rules = sorted(taxon_rules.constraints), sorted(taxon_rules.lineage)
        doubts = doubts or Doubts.of(dataset)
        seen = replace(dataset, leaves_out_interpro=False) if dataset.leaves_out_interpro else dataset
        data = [fingerprint(item) for item in (seen, new, doubts.earlier, *doubts.others) if item is not None]
        hits = int(pd.util.hash_pandas_object(doubts.homology.hits).sum()) if doubts.others else 0
        return cls(home() / "sweeps" / digest(data, hits, rules, top, code_checksum()), dataset.leaves_out_interpro)

    def _file(self, settings: Settings) -> Path:
        reads_cited_domains = settings.model == DEFAULT_MODEL or settings.scorer.needs_features
        return self.path / f"{digest(settings.as_json(), reads_cited_domains and self.leaves_out_interpro)}.json"

    def count(self) -> int:
        return sum(1 for _ in self.path.glob("[!.]*.json"))

    def written(self) -> tuple[int, int]:
        """How many points there are, and when the latest was written. It changes whenever one is added or mended."""
        return self.count(), self.path.stat().st_mtime_ns if self.path.exists() else 0

    def get(self, settings: Settings) -> Point | None:
        record = read_if_sound(self._file(settings), _PointRecord)
        if record is None:
            return None
        return Point(settings, from_digits(record.outcomes), record.annotations, record.removed, record.gained)

    def put(self, point: Point) -> None:
        record = _PointRecord(as_digits(point.outcomes), point.annotations, point.removed, point.gained)
        with suppress(OSError):  # a full or read-only disk costs only time
            folder("sweeps", self.path.name)
            write_record(self._file(point.settings), record, durable=False)
