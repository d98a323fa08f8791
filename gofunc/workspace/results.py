"""What finished runs leave on disk. Genes and terms are stored by id, never by position."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array
from gofunc.evaluation.backtest import under_protocol
from gofunc.evaluation.measures import AspectMeasures
from gofunc.ranking.doubts import Doubts
from gofunc.ranking.origin import Origin
from gofunc.ranking.prediction import Ranking
from gofunc.ranking.settings import Settings
from gofunc.workspace.bundle import Bundle, read_bundle, write_bundle
from gofunc.workspace.records import as_plain, from_plain


def as_digits(outcomes: Array) -> str:
    """Counted outcomes as text, a digit each."""
    return (outcomes.astype(np.uint8) + ord("0")).tobytes().decode()


def from_digits(digits: str) -> Array:
    return np.frombuffer(digits.encode(), np.int8) - ord("0")


class StoredRanking(NamedTuple):
    ranking: Ranking
    """In a back-test, its pairs also have an `outcome`."""
    baseline: Mapping[str, Array]
    """In a back-test, the counted outcomes of the model "frequency"."""


def save_ranking(path: Path, stored: StoredRanking, beside: Bundle | None = None) -> None:
    """Write a ranking, and whatever else the run keeps `beside` it."""
    ranking = stored.ranking
    release = ranking.annotations
    pairs = ranking.pairs.assign(
        gene=pd.Categorical.from_codes(ranking.pairs["gene"], release.ids),
        term=pd.Categorical.from_codes(ranking.pairs["term"], release.ontology.ids),
    )
    baseline = {aspect: as_digits(outcomes) for aspect, outcomes in stored.baseline.items()}
    header, tables, matrices = beside or Bundle({}, {})
    header = {"held_back": ranking.held_back, "baseline": baseline, "origin": as_plain(ranking.origin), **header}
    write_bundle(path, Bundle(header, {"pairs": pairs, **tables}, matrices))


def load_ranking(path: Path, doubts: Doubts, settings: Settings, origin: Origin | None = None) -> StoredRanking:
    """The ranking, with the doubts and their release put on the run's own genes. `origin` is for one that has none."""
    header, tables, _ = read_bundle(path)
    release = doubts.release
    genes = tables["pairs"]["gene"].cat
    terms = tables["pairs"]["term"].cat
    term_positions = release.ontology.positions(terms.categories)[terms.codes]
    pairs = tables["pairs"].assign(gene=genes.codes.astype(np.int32), term=term_positions)
    if "doubt" not in pairs:  # saved by version 0.1.0
        pairs["doubt"] = np.int16(0)
    if "outcome" in pairs:  # earlier versions let an IEA row confirm its own upgrade
        pairs["outcome"] = under_protocol(pairs["outcome"].to_numpy(), settings)
    run_genes = genes.categories.astype(str)
    if len(pairs) and not run_genes.equals(release.ids):  # a table with no rows loses its categories
        doubts = replace(doubts, release=release.on_genes(run_genes))
    if "origin" in header:
        origin = from_plain(header["origin"], Origin)
    ranking = Ranking(doubts.release, settings, pairs, header["held_back"], doubts, origin=origin or Origin())
    baseline = {aspect: under_protocol(from_digits(digits), settings) for aspect, digits in header["baseline"].items()}
    return StoredRanking(ranking, baseline)


class StoredMeasures(NamedTuple):
    by_aspect: Mapping[str, AspectMeasures]
    report: str = ""
    """What became of the rows of another tool's table."""


def save_measures(path: Path, stored: StoredMeasures) -> None:
    tables = {}
    matrices = {}
    for aspect, measures in stored.by_aspect.items():
        tables[f"{aspect} terms"] = pd.DataFrame({"term": measures.terms, "bits": measures.bits})
        matrices[f"{aspect} levels"] = measures.levels
        matrices[f"{aspect} labels"] = measures.labels
    write_bundle(path, Bundle({"aspects": list(stored.by_aspect), "report": stored.report}, tables, matrices))


def load_measures(path: Path) -> StoredMeasures:
    header, tables, matrices = read_bundle(path)
    by_aspect = {}
    for aspect in header["aspects"]:
        terms = tables[f"{aspect} terms"]
        by_aspect[aspect] = AspectMeasures(
            pd.Index(terms["term"]),
            matrices[f"{aspect} levels"],
            matrices[f"{aspect} labels"],
            terms["bits"].to_numpy(),
        )
    return StoredMeasures(by_aspect, header["report"])
