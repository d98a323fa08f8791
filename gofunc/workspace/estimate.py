"""How long a run will take, roughly, before it starts."""

from collections.abc import Iterable
from typing import NamedTuple

from gofunc.common.caching import once_per_object
from gofunc.common.work import thread_count
from gofunc.data.dataset import Dataset
from gofunc.models.perturbation import Classifier
from gofunc.ranking.protocols import visible
from gofunc.ranking.settings import Settings

START_UP_SECONDS = 3.0
"""A run's process imports the libraries and reads its files from the cache."""
MEASURED_CORES = 2
"""The models' costs are for this many cores."""
MOST_USEFUL_CORES = 4
"""Beyond this, we do not count on more cores to help, as part of every run is serial."""


class _Matrix(NamedTuple):
    """Which of a dataset's matrices a model reads."""

    aspect: str
    min_genes: int
    with_features: bool


class _Size(NamedTuple):
    entries: int
    terms: int


@once_per_object
def _sizes_so_far(dataset: Dataset) -> dict[_Matrix, _Size]:
    """A page asks again whenever a slider moves."""
    return {}


def _size(dataset: Dataset, matrix: _Matrix) -> _Size:
    sizes = _sizes_so_far(dataset)
    if matrix not in sizes:
        problem = dataset.problem(matrix.aspect, matrix.min_genes)
        feature_entries = problem.further_columns.nnz if matrix.with_features else 0
        sizes[matrix] = _Size(problem.known.nnz + feature_entries, problem.width)
    return sizes[matrix]


def seconds(dataset: Dataset, runs: Iterable[Settings]) -> float:
    """From each model's measured cost, scaled to the size of the matrix and to this machine's cores."""
    total = 0.0
    for settings in runs:
        model = settings.scorer
        per_million_entries, per_billion_entry_terms = model.cost
        with_features = isinstance(model, Classifier) or model.needs_features
        for aspect in settings.aspects:
            size = _size(visible(dataset, settings), _Matrix(aspect, model.min_genes, with_features))
            total += per_million_entries * size.entries / 1e6
            total += per_billion_entry_terms * size.entries * size.terms / 1e9
    return START_UP_SECONDS + total * MEASURED_CORES / min(thread_count(), MOST_USEFUL_CORES)


def in_words(duration: float) -> str:
    """
    >>> in_words(4), in_words(200)
    ('about 5 seconds', 'about 3 minutes')
    """
    if duration < 90:
        return f"about {max(5, 5 * round(duration / 5))} seconds"
    if duration < 90 * 60:
        return f"about {duration / 60:.0f} minutes"
    return f"about {duration / 3600:.0f} hours"
