"""What finished runs leave on disk. Genes and terms are stored by id, never by position."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array
from gofunc.data.annotations import Annotations
from gofunc.evaluation.measures import AspectMeasures
from gofunc.evaluation.sweep import Point
from gofunc.ranking.protocols import Settings
from gofunc.workspace.bundle import Part, read_bundle, write_bundle
from gofunc.workspace.home import home
from gofunc.workspace.inputs import Inputs
from gofunc.workspace.loading import checksum, code_checksum, digest
from gofunc.workspace.records import read_record, write_record
from gofunc.workspace.runs import Run

RESULT = "result.zip"


def _digits(outcomes: Array) -> str:
    return (outcomes.astype(np.uint8) + ord("0")).tobytes().decode()


def _outcomes(digits: str) -> Array:
    return np.frombuffer(digits.encode(), np.int8) - ord("0")


def save_prediction(
    run: Run, release: Annotations, pairs: pd.DataFrame, held_back: Mapping[str, int], baseline: Mapping[str, Array]
) -> None:
    pairs = pairs.assign(
        gene=pd.Categorical.from_codes(pairs["gene"], release.ids),
        term=pd.Categorical.from_codes(pairs["term"], release.ontology.ids),
    )
    header = {"held_back": held_back, "baseline": {aspect: _digits(found) for aspect, found in baseline.items()}}
    write_bundle(run.folder / RESULT, header, {"pairs": pairs})


def load_prediction(
    run: Run, release: Annotations
) -> tuple[Annotations, pd.DataFrame, dict[str, int], dict[str, Array]]:
    """The release on the run's own genes, the pairs by position, those held back, and the baseline's outcomes."""
    header, parts = read_bundle(run.folder / RESULT)
    gene, term = parts["pairs"]["gene"].cat, parts["pairs"]["term"].cat
    terms = release.ontology.positions(term.categories)[term.codes]
    pairs = parts["pairs"].assign(gene=gene.codes.astype(np.int32), term=terms)
    baseline = {aspect: _outcomes(digits) for aspect, digits in header["baseline"].items()}
    return release.on_genes(gene.categories.astype(str)), pairs, header["held_back"], baseline


def save_evaluation(run: Run, judged: Mapping[str, AspectMeasures], report: str) -> None:
    parts: dict[str, Part] = {}
    for aspect, one in judged.items():
        terms = pd.DataFrame({"term": one.terms, "bits": one.bits})
        parts |= {f"{aspect} terms": terms, f"{aspect} levels": one.levels, f"{aspect} labels": one.labels}
    write_bundle(run.folder / RESULT, {"aspects": list(judged), "report": report}, parts)


def load_evaluation(run: Run) -> tuple[dict[str, AspectMeasures], str]:
    """Each aspect, and the load report of another tool's table."""
    header, parts = read_bundle(run.folder / RESULT)

    def judged(aspect: str) -> AspectMeasures:
        terms, levels, labels = (parts[f"{aspect} {name}"] for name in ("terms", "levels", "labels"))
        return AspectMeasures(pd.Index(terms["term"]), levels, labels, terms["bits"].to_numpy())

    return {aspect: judged(aspect) for aspect in header["aspects"]}, header["report"]


@dataclass(frozen=True)
class PointFolder:
    """A sweep's points, one file each, shared by every sweep over the same inputs."""

    path: Path

    @classmethod
    def of(cls, inputs: Inputs, facts: object) -> "PointFolder":
        """`facts` is whatever else decides the points, apart from their settings."""
        files = [(role, checksum(path)) for role, path in inputs.files()]
        return cls(home() / "sweeps" / digest(files, inputs.taxon, str(inputs.split_at), facts, code_checksum()))

    def count(self) -> int:
        return sum(1 for _ in self.path.glob("[!.]*.json"))

    def get(self, settings: Settings) -> Point | None:
        stored = read_record(self.path / f"{digest(settings.as_json())}.json")
        return Point(_outcomes(stored["outcomes"]), *stored["counts"]) if stored else None

    def put(self, settings: Settings, point: Point) -> None:
        counts = [int(count) for count in (point.annotations, point.removed, point.gained)]
        record = {"settings": settings.as_json(), "outcomes": _digits(point.outcomes), "counts": counts}
        self.path.mkdir(parents=True, exist_ok=True)
        write_record(self.path / f"{digest(record['settings'])}.json", record)
