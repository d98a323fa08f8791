"""How long a run will take, roughly, before it starts."""

from collections.abc import Iterable

import numpy as np

from gofunc.annotations import Annotations
from gofunc.common.arrays import column_sizes
from gofunc.common.work import thread_count
from gofunc.evaluation.protocols import Settings

START_UP = 2.0


def term_sizes(release: Annotations) -> dict[tuple[bool, str], np.ndarray]:
    """The genes of each term, by whether electronic rows are seen and by aspect."""
    sizes = {True: column_sizes(release.unfolded), False: column_sizes(release.at("curated"))}
    aspect = release.ontology.aspect
    return {
        (seen, name): found[(aspect == name) & (found > 0)] for seen, found in sizes.items() for name in set(aspect)
    }


def seconds(sizes: dict[tuple[bool, str], np.ndarray], runs: Iterable[Settings]) -> float:
    """From each model's measured cost, scaled to the size of the matrix and to this machine's cores."""
    total = 0.0
    for settings in runs:
        each, by_term = settings.scorer.cost
        for aspect in settings.aspects:
            counts = sizes.get((settings.strict and not settings.upgrade, aspect), np.zeros(0))
            counts = counts[counts >= settings.scorer.min_genes]
            total += counts.sum() * (each / 1e6 + by_term * len(counts) / 1e9)
    return START_UP + total * 2 / min(thread_count(), 4)


def in_words(duration: float) -> str:
    """
    >>> in_words(4), in_words(200)
    ('about 5 seconds', 'about 3 minutes')
    """
    if duration < 90:
        return f"about {max(5, 5 * round(duration / 5))} seconds"
    return f"about {duration / 60:.0f} minutes" if duration < 5400 else f"about {duration / 3600:.0f} hours"
