"""Scoring genes for a test: over folds, or against a later release."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, column_sizes, ratio, row_sizes, uniform, with_data
from gofunc.common.caching import JobCache, job_cache
from gofunc.common.errors import InputError
from gofunc.common.report import Report
from gofunc.common.work import Progress, map_in_threads, portion, silent
from gofunc.data.annotations import Annotations
from gofunc.data.dataset import Dataset
from gofunc.data.links import Links
from gofunc.data.problem import Problem
from gofunc.data.product_kinds import KindCounts, product_kinds
from gofunc.data.reading.scores import on_genes
from gofunc.evaluation.backtest import LaterRelease
from gofunc.evaluation.measures import GroundTruth
from gofunc.evaluation.parallel import distribute
from gofunc.evaluation.scores import LOWEST, Scores
from gofunc.ranking.protocols import reproducibly
from gofunc.ranking.scoring import FITTING_SHARE, by_aspect, fit, gene_blocks
from gofunc.ranking.settings import Settings

FOLDS = 10
"""As in Yi and Jung."""
MIN_PROTEINS = 3
"""A term that fewer proteins carry is not judged, as a fold would leave too few to learn it from."""
SCORE_DECIMALS = 4


class _ScoredPairs(NamedTuple):
    """Genes and terms by position, with scores from 0 to 1."""

    genes: Array
    terms: Array
    scores: Array


def _as_scores(dataset: Dataset, parts: Iterable[_ScoredPairs]) -> Scores:
    genes, terms, scores = (np.concatenate(column) for column in zip(*parts, strict=True))
    return Scores.of(dataset.ontology, dataset.ids, genes, terms, scores)


def _score_aspect(problem: Problem, settings: Settings, progress: Progress) -> Iterator[_ScoredPairs]:
    scorer = fit(problem, settings, portion(progress, 0, FITTING_SHARE))
    ceiling = np.float32(settings.scorer.ceiling)
    kinds = product_kinds(problem.dataset.annotations)
    counts = KindCounts.of(problem.known, kinds)
    frequencies = ratio(counts.carriers, counts.annotated)

    def score_block(genes: Array) -> _ScoredPairs:
        scores = scorer(genes) / ceiling
        has_no_score = ~(scores >= LOWEST).any(axis=1)
        scores[has_no_score] = frequencies[kinds[genes[has_no_score]]]
        rows, columns = np.nonzero(scores >= LOWEST)
        return _ScoredPairs(
            genes[rows].astype(np.int32),
            problem.terms[columns].astype(np.int32),
            scores[rows, columns].astype(float).round(SCORE_DECIMALS),
        )

    return map_in_threads(score_block, gene_blocks(problem), portion(progress, FITTING_SHARE, 1), "scoring genes")


def _score_genes(dataset: Dataset, settings: Settings, genes: Array, progress: Progress) -> list[_ScoredPairs]:
    scored: list[_ScoredPairs] = []
    for aspect, part in by_aspect(settings, progress):
        problem = replace(dataset.problem(aspect, settings.scorer.min_genes), targets=genes)
        scored += _score_aspect(problem, settings, part)
    return scored


@dataclass(frozen=True, eq=False)
class _FoldScorer:
    dataset: Dataset
    settings: Settings

    def __call__(self, test_genes: Array) -> list[_ScoredPairs]:
        with job_cache(JobCache()):  # folds share nothing, so each frees its own
            return _score_genes(self.dataset.holding_out(test_genes), self.settings, test_genes, silent)


def assign_folds(genes: int, folds: int, seed: int) -> list[Array]:
    """The positions below `genes`, dealt at random into folds."""
    order = np.argsort(uniform(seed, np.arange(genes)))
    return [np.sort(order[fold::folds]) for fold in range(folds)]


def check_scores_every_term(settings: Settings) -> None:
    """Refuse the settings that choose which pairs to offer, since a test of scores judges all of them."""
    default = Settings()
    if settings.protocol != default.protocol:
        raise InputError("This test has its own rules on what a model sees, so it takes no protocol (--protocol).")
    if settings.upgrade:
        raise InputError("This test scores every pair, so it cannot be limited to upgrades (--upgrade).")
    if settings.max_share != default.max_share:
        raise InputError("This test scores every term, so it takes no largest share of genes (--max-share).")


EARLIER_RELEASE_LEAKS = (
    "An earlier release would show a test gene's terms, so cross-validation takes none (--previous). Leave it out."
)


def cross_validate(
    dataset: Dataset, settings: Settings, *, folds: int, scheduler: str | None = None, progress: Progress = silent
) -> Scores:
    """Out-of-fold scores for every gene with a curated annotation. A test gene shows only its feature files."""
    check_scores_every_term(settings)
    if dataset.previous is not None:
        raise InputError(EARLIER_RELEASE_LEAKS)
    if dataset.use_cited_domains:
        raise InputError("Cross-validation hides a test gene's GAF rows, so the interpro set needs a feature file.")
    curated = dataset.curated
    genes = np.flatnonzero(row_sizes(curated.annotations.unfolded))
    if not 2 <= folds <= len(genes):
        raise InputError(
            f"{folds} folds need at least that many genes with curated annotations; there are {len(genes)}."
        )
    tests = [genes[fold] for fold in assign_folds(len(genes), folds, settings.seed)]
    scored_folds = distribute(_FoldScorer(curated, settings), tests, scheduler, progress, "Folds")
    return _as_scores(curated, [part for fold in scored_folds for part in fold])


def fold_truth(dataset: Dataset) -> GroundTruth:
    """What cross-validation is judged by.

    Parameters
    ----------
    dataset
        The dataset that was cross-validated.

    Returns
    -------
    GroundTruth
        The curated labels, on the terms that at least three proteins carry, without the roots.
    """
    release = dataset.curated.annotations
    is_judged = (column_sizes(release.unfolded) >= MIN_PROTEINS) & ~release.ontology.is_root
    return GroundTruth.of(release.ontology, release.ids, release.unfolded, is_judged)


def release_truth(dataset: Dataset, later: LaterRelease) -> GroundTruth:
    """The curated terms that the newer release adds. What a gene already had, by any evidence, is left out."""
    curated = later.unfolded["curated"]
    is_of_shared_gene = np.repeat(later.is_shared, row_sizes(curated))
    labels = with_data(curated, curated.data & is_of_shared_gene)
    known = dataset.annotations.unfolded
    return GroundTruth.of(dataset.ontology, dataset.ids, labels, ~dataset.ontology.is_root, known=known, corpus=known)


def score_release(dataset: Dataset, settings: Settings, genes: Array, progress: Progress = silent) -> Scores:
    """Scores for the given genes from all of the older release, with no cap on terms."""
    with reproducibly():
        return _as_scores(dataset, _score_genes(dataset, settings, genes, progress))


def place_scores(rows: pd.DataFrame, report: Report, release: Annotations, links: Links) -> tuple[Scores, Report]:
    """Another tool's rows on a release's genes, and their report with the genes that it lacks."""
    rows, report = on_genes(rows, report, release, links)
    genes, terms, scores = (rows[name].to_numpy() for name in ("gene", "term", "score"))
    return Scores.of(release.ontology, release.ids, genes, terms, scores), report
