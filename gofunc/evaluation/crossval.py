"""Scoring genes for a test: over folds, or against a later release."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, column_sizes, row_sizes, uniform, with_data
from gofunc.common.errors import InputError
from gofunc.common.report import Report
from gofunc.common.work import Progress, map_in_threads, portion, silent
from gofunc.data.annotations import Annotations
from gofunc.data.dataset import Dataset, Problem
from gofunc.data.links import Links, match_proteins, no_pairs
from gofunc.evaluation.backtest import LaterRelease
from gofunc.evaluation.measures import GroundTruth
from gofunc.evaluation.parallel import distribute
from gofunc.evaluation.scores import LOWEST, Scores
from gofunc.ranking.prediction import blocks_of, by_aspect, fit, settle
from gofunc.ranking.protocols import Settings, reproducibly

FOLDS = 10
MIN_PROTEINS = 3


def _score_all(dataset: Dataset, settings: Settings, genes: Array, progress: Progress = silent) -> list[Array]:
    """Genes, terms and scores from 0 to 1, to four decimals."""
    found: list[tuple[Array, Array, Array]] = []
    for aspect, part in by_aspect(settings, progress):
        problem = replace(dataset.problem(aspect, settings.scorer.min_genes), targets=genes)
        found += _score_aspect(problem, settings, part)
    return [np.concatenate(column) for column in zip(*found, strict=True)]


def _score_aspect(problem: Problem, settings: Settings, progress: Progress) -> list[tuple[Array, Array, Array]]:
    scorer = fit(problem, settings, portion(progress, 0, 0.7))
    frequency = column_sizes(problem.known) / max(len(problem.annotated), 1)

    def block(rows: Array) -> tuple[Array, Array, Array]:
        scores = scorer(rows) / np.float32(settings.scorer.ceiling)
        scores[~(scores >= LOWEST).any(axis=1)] = frequency  # the model has nothing to go on
        row, column = np.nonzero(scores >= LOWEST)
        return (
            rows[row].astype(np.int32),
            problem.terms[column].astype(np.int32),
            scores[row, column].astype(float).round(4),
        )

    return list(map_in_threads(block, blocks_of(problem), portion(progress, 0.7, 1), "scoring genes"))


@dataclass(frozen=True, eq=False)
class _Shared:
    dataset: Dataset
    settings: Settings


def _score_fold(shared: _Shared, genes: Array) -> list[Array]:
    return _score_all(shared.dataset.holding_out(genes), shared.settings, genes)


def assign_folds(genes: int, folds: int, seed: int) -> list[Array]:
    order = np.argsort(uniform(seed, np.arange(genes)))
    return [np.sort(order[fold::folds]) for fold in range(folds)]


def crossval(
    data: Annotations | Dataset,
    settings: Settings | None = None,
    *,
    folds: int = FOLDS,
    scheduler: str | None = None,
    progress: Progress = silent,
    **choices: Any,
) -> Scores:
    """Out-of-fold scores for every gene with a curated annotation. A test gene shows only its feature files."""
    dataset, settings = Dataset.of(data).curated, settle(settings, choices)
    if dataset.use_cited_domains:
        raise InputError("Cross-validation hides a test gene's GAF rows, so the interpro set needs a feature file.")
    genes = np.flatnonzero(row_sizes(dataset.annotations.unfolded))
    if not 2 <= folds <= len(genes):
        raise InputError(
            f"{folds} folds need at least that many genes with curated annotations; there are {len(genes)}."
        )
    tests = [genes[fold] for fold in assign_folds(len(genes), folds, settings.seed)]
    done = distribute(_score_fold, _Shared(dataset, settings), tests, scheduler, progress, "Folds")
    return Scores.of(dataset.ontology, dataset.ids, *map(np.concatenate, zip(*done, strict=True)))


def fold_truth(dataset: Dataset) -> GroundTruth:
    """Curated labels, on the terms that at least MIN_PROTEINS carry."""
    release = dataset.curated.annotations
    terms = (column_sizes(release.unfolded) >= MIN_PROTEINS) & ~release.ontology.is_root
    return GroundTruth.of(release.ontology, release.ids, release.unfolded, terms)


def release_truth(dataset: Dataset, judge: LaterRelease) -> GroundTruth:
    """The curated terms that the newer release adds. What a gene already had, by any evidence, is left out."""
    later, known = judge.later["curated"], dataset.annotations.unfolded
    later = with_data(later, later.data & np.repeat(judge.shared, row_sizes(later)))
    return GroundTruth.of(dataset.ontology, dataset.ids, later, ~dataset.ontology.is_root, known=known, corpus=known)


def score_release(dataset: Dataset, settings: Settings, genes: Array, progress: Progress = silent) -> Scores:
    """Scores for the given genes from all of the older release, with no cap on terms."""
    with reproducibly():
        return Scores.of(dataset.ontology, dataset.ids, *_score_all(dataset, settings, genes, progress))


def place_scores(rows: pd.DataFrame, report: Report, release: Annotations, links: Links) -> tuple[Scores, Report]:
    """Another tool's rows on a release's genes."""
    ids = pd.Index(rows["gene"].cat.categories, dtype=str)
    gene = match_proteins(ids, release, links, no_pairs())[rows["gene"].cat.codes]
    if (gene < 0).all():
        raise InputError(
            f"{report.file}: none of its genes is in {release.name}. It has ids like {ids[0]}, and the release has "
            f"ids like {release.ids[0]}. Add a GPI file or an id map that links the two."
        )
    report, found = (
        report.adding("skipped", "gene not in the release", rows["line"].to_numpy()[gene < 0]),
        rows[gene >= 0],
    )
    scores = Scores.of(
        release.ontology, release.ids, gene[gene >= 0], found["term"].to_numpy(), found["score"].to_numpy()
    )
    return scores, report
