"""A dataset that carries another tool's scores, so that they can be ranked as a model's are."""

from dataclasses import dataclass, fields, replace
from pathlib import Path

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, as_csr
from gofunc.common.report import Report
from gofunc.data.dataset import Dataset
from gofunc.data.problem import Problem
from gofunc.data.reading.scores import on_genes, read_scores

UNUSED_TOO = 0
"""The `min_genes` that asks for the table's own terms, even those that no gene has."""


@dataclass(frozen=True, eq=False, kw_only=True)
class ScoredDataset(Dataset):
    """A dataset with a table of scores. Get one from `with_scores`."""

    scored_pairs: pd.DataFrame
    """Each pair once, best first, with ties in the file's order.

    `gene` is a categorical id, `term` a position in the ontology, `score` from 0 to 1, and `line` the file's.
    """
    scores_report: Report

    def problem(self, aspect: str, min_genes: int) -> Problem:
        problem = super().problem(aspect, min_genes)
        if min_genes != UNUSED_TOO:
            return problem
        is_named = np.isin(problem.terms, self.scored_pairs["term"].unique())
        known = as_csr(problem.known[:, is_named])
        return replace(problem, terms=problem.terms[is_named], known=known, wanted=problem.wanted[is_named])

    def scored_genes(self) -> Array:
        """The position of each pair's gene, or -1 if the dataset has since been narrowed to other genes."""
        genes = self.scored_pairs["gene"].cat
        return self.ids.get_indexer(genes.categories)[genes.codes]


def _from_0_to_1(scores: Array) -> Array:
    """The scores in the same order, and unchanged if they are in that range.

    >>> _from_0_to_1(np.array([50.0, 200.0])).tolist(), _from_0_to_1(np.array([-3.0, -2.0, -1.0])).tolist()
    ([0.25, 1.0], [0.0, 0.5, 1.0])
    """
    finite = scores[np.isfinite(scores)]
    lowest = finite.min(initial=0)
    highest = finite.max(initial=1) if lowest == 0 else finite.max()
    return np.clip((scores - lowest) / (highest - lowest or 1), 0, 1)


def with_scores(dataset: Dataset, path: Path) -> ScoredDataset:
    """Read a table of gene, term and score onto a dataset. A higher score is a better one, on any scale."""
    release = dataset.annotations
    rows, report = on_genes(*read_scores(path, dataset.ontology, any_scale=True), release, dataset.links)
    rows = rows.sort_values("score", ascending=False, kind="stable")
    is_repeat = rows.duplicated(["gene", "term"])
    report = report.adding("skipped", "repeats a pair that scores at least as high", np.sort(rows["line"][is_repeat]))
    rows = rows[~is_repeat]
    off_scale = np.sort(rows["line"][~rows["score"].between(0, 1)])
    report = report.adding("noted", "score outside 0 to 1, so all were scaled to that, the highest first", off_scale)
    pairs = rows.assign(
        gene=pd.Categorical.from_codes(rows["gene"], release.ids),
        score=_from_0_to_1(rows["score"].to_numpy()).astype(np.float32),
    )
    held = {field.name: getattr(dataset, field.name) for field in fields(Dataset)}
    return ScoredDataset(**held, scored_pairs=pairs.reset_index(drop=True), scores_report=report)
