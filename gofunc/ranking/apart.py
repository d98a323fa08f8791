"""Fitting a model to each kind of gene product by itself, so that no RNA or complex votes for a protein."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array
from gofunc.common.caching import JobCache, job_cache, once_per_job
from gofunc.common.work import Progress, portion
from gofunc.data.dataset import Dataset
from gofunc.data.problem import Problem
from gofunc.data.product_kinds import ProductKind, of_kind, product_kinds
from gofunc.models.base import Explainer, Model, Scorer


class _Share(NamedTuple):
    """All that a model may see of one kind."""

    dataset: Dataset
    cache: JobCache
    """Its own, since a model keeps only the latest of some results, and another kind's would push them out."""


@once_per_job()
def _shares(dataset: Dataset) -> dict[ProductKind, _Share]:
    kinds = product_kinds(dataset.annotations)
    dated = dataset.without_later_names()
    shares = {}
    for kind in map(ProductKind, np.unique(kinds)):
        others = (of_kind(other, kind) for other in dataset.others)
        own = dated.of_genes(np.flatnonzero(kinds == kind), tuple(other for other in others if len(other)))
        shares[kind] = _Share(own, JobCache())
    return shares


class _Part(NamedTuple):
    """One kind's scorer, with the places of the whole problem's genes and columns in its own, or -1."""

    scorer: Scorer
    genes: Array
    columns: Array


@dataclass(frozen=True)
class _Combined:
    """Asks each gene's own kind for its scores."""

    parts: list[_Part]
    width: int

    def __call__(self, genes: Array) -> Array:
        scores = np.zeros((len(genes), self.width), np.float32)
        for part in self.parts:
            rows = np.flatnonzero(part.genes[genes] >= 0)
            if len(rows):
                spread = part.scorer(part.genes[genes[rows]]).take(part.columns, axis=1)
                spread[:, part.columns < 0] = 0
                scores[rows] = spread
        return scores


class _CombinedExplainers(_Combined):
    def drivers(self, genes: Array, columns: Array) -> dict[str, Array]:
        added: dict[str, Array] = {}
        for part in self.parts:
            pairs = np.flatnonzero((part.genes[genes] >= 0) & (part.columns[columns] >= 0))
            if isinstance(part.scorer, Explainer):
                own = part.scorer.drivers(part.genes[genes[pairs]], part.columns[columns[pairs]])
                for signal, values in own.items():
                    added.setdefault(signal, np.zeros(len(genes), np.float32))[pairs] = values
        return added


def fit_apart(
    problem: Problem,
    model: Model,
    fit_one: Callable[[Problem, Progress], Scorer],
    wanted_by_kind: Array | None,
    progress: Progress,
) -> Scorer:
    """Fit each kind as if no file held any other kind, and without the names that postdate the release.

    Parameters
    ----------
    problem
        One aspect of the whole dataset.
    model
        The model that is fitted. If it needs protein features, it scores only the proteins of a mixed release.
    fit_one
        Fits it to one kind's problem.
    wanted_by_kind
        `ProductKind` × term, in the place of the problem's one mask.
    progress
        Told how far the fits are.

    Returns
    -------
    A scorer for the whole problem.
    """
    shares = _shares(problem.dataset)
    if model.needs_features and ProductKind.PROTEIN in shares:
        shares = {ProductKind.PROTEIN: shares[ProductKind.PROTEIN]}
    if any(share.dataset is problem.dataset for share in shares.values()):
        return fit_one(problem, progress)
    ends = np.cumsum([0, *(len(share.dataset.annotations) + 1 for share in shares.values())])
    parts = []
    for place, (kind, share) in enumerate(shares.items()):
        with job_cache(share.cache):
            own = share.dataset.problem(problem.aspect, model.min_genes).with_terms(problem.terms[problem.is_unused])
            genes = share.dataset.ids.get_indexer(problem.dataset.ids)
            columns = pd.Index(own.terms).get_indexer(pd.Index(problem.terms))
            wanted = problem.wanted if wanted_by_kind is None else wanted_by_kind[kind]
            targets = genes[problem.targets]
            own = replace(
                own,
                targets=targets[targets >= 0],
                wanted=np.isin(own.terms, problem.terms[wanted]),
                best_only=problem.best_only,
                lacks_iea=problem.lacks_iea,
            )
            if own.width:
                scorer = fit_one(own, portion(progress, ends[place] / ends[-1], ends[place + 1] / ends[-1]))
                parts.append(_Part(scorer, genes, columns))
    explains = any(isinstance(part.scorer, Explainer) for part in parts)
    return (_CombinedExplainers if explains else _Combined)(parts, problem.width)
