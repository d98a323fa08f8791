"""How long a run will take, roughly, before it starts."""

from collections.abc import Iterable

from gofunc.common.work import thread_count
from gofunc.data.dataset import Dataset
from gofunc.models.perturbation import Classifier
from gofunc.ranking.protocols import Settings, visible

START_UP = 3.0


def _size(dataset: Dataset, settings: Settings, aspect: str) -> tuple[int, int]:
    """The entries that a model reads, and its terms."""
    problem = visible(dataset, settings).problem(aspect, settings.scorer.min_genes)
    widened = isinstance(settings.scorer, Classifier) or settings.scorer.needs_features
    return problem.known.nnz + (problem.further_columns.nnz if widened else 0), problem.width


def seconds(dataset: Dataset, runs: Iterable[Settings]) -> float:
    """From each model's measured cost, scaled to the size of the matrix and to this machine's cores."""
    total = 0.0
    for settings in runs:
        each, by_term = settings.scorer.cost
        for entries, terms in (_size(dataset, settings, aspect) for aspect in settings.aspects):
            total += entries * (each / 1e6 + by_term * terms / 1e9)
    return START_UP + total * 2 / min(thread_count(), 4)


def in_words(duration: float) -> str:
    """
    >>> in_words(4), in_words(200)
    ('about 5 seconds', 'about 3 minutes')
    """
    if duration < 90:
        return f"about {max(5, 5 * round(duration / 5))} seconds"
    return f"about {duration / 60:.0f} minutes" if duration < 5400 else f"about {duration / 3600:.0f} hours"
