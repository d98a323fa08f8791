"""The ranker for proteins of another organism.

Like the ranker for annotated genes, it is a logistic regression that learns by restoring hidden annotations. Here whole
species or proteins are hidden, and its measures are few and cheap, so that a genome takes seconds.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from gofunc.common.arrays import (
    Array,
    Matrix,
    as_csr,
    chunks,
    entry_rows,
    incidence,
    lookup,
    ratio,
    row_sizes,
    with_data,
)
from gofunc.common.work import Progress, map_in_threads, portion
from gofunc.data.dataset import Dataset
from gofunc.models.ranker.learner import balanced_sample, weigh
from gofunc.models.solver import logistic
from gofunc.ranking.scoring import CELLS_PER_BLOCK, FEWEST_GENES_PER_BLOCK, by_aspect
from gofunc.ranking.settings import Settings
from gofunc.transfer.measures import BLEND, Candidates, Measurer
from gofunc.transfer.panel import Panel
from gofunc.transfer.regression import vectors_of
from gofunc.transfer.trials import Trial
from gofunc.transfer.votes import Votes

FEWEST_EXAMPLES = 200
"""With fewer right candidates than this, or fewer wrong ones, the blend is a better score than learnt weights give."""
WEIGHT_OF_RECALL = 0.3
"""β² in the F-measure by which a protein's own cut-off is found."""
MOST_LEVELLING = 2
"""A pair's odds move by at most this factor, so that a protein of which nothing is known still scores low."""


class _Examples(NamedTuple):
    """The candidates of those of a trial's targets that have a term in the aspect."""

    values: Array
    is_right: Array
    is_support: Array


def _measured(votes: Votes, vectors: Array, aspect: str, progress: Progress, step: str) -> Iterator[Candidates]:
    measurer = Measurer(votes, vectors, aspect)
    if not len(measurer.terms):
        return iter(())
    size = max(FEWEST_GENES_PER_BLOCK, CELLS_PER_BLOCK // len(measurer.terms))
    return map_in_threads(measurer, chunks(len(votes.trial.targets), size), progress, step)


def _examples(block: Candidates, truth: Matrix) -> _Examples:
    is_judged = row_sizes(truth)[block.targets] > 0
    is_right = lookup(truth, block.targets[is_judged], block.terms[is_judged])
    is_support = np.arange(len(block.support) + len(block.context)) < len(block.support)
    return _Examples(block.values[is_judged], is_right, is_support)


def _learn(examples: Sequence[_Examples], seed: int) -> Array | None:
    """A weight for each measure and then the intercept, or None if there is too little to learn from."""
    is_right = np.concatenate([np.zeros(0, bool), *(one.is_right for one in examples)])
    if min(is_right.sum(), (~is_right).sum()) < FEWEST_EXAMPLES:
        return None
    sample, log_odds_added = balanced_sample(is_right, seed)
    values = np.concatenate([one.values for one in examples])[sample]
    weights = weigh(values, is_right[sample], examples[0].is_support)
    weights[-1] -= log_odds_added
    return weights.astype(np.float32)


def levelled(chances: Matrix) -> Matrix:
    """Shift each protein's odds, so that one cut-off suits all the proteins. Within a protein, the order stays.

    The set of terms with the best expected F-measure ends at a higher chance for a protein with many sure terms than
    for one with few. Those ends are moved towards one half.
    """
    proteins = entry_rows(chances)
    best_first = pd.Series(chances.data[np.lexsort((-chances.data, proteins))], dtype=float).groupby(proteins)
    expected_f = best_first.cumsum() / (best_first.cumcount() + 1 + WEIGHT_OF_RECALL * best_first.transform("sum"))
    own_cutoff = expected_f.groupby(proteins).transform("max").to_numpy()
    factor = np.clip(ratio(1 - own_cutoff, own_cutoff), 1 / MOST_LEVELLING, MOST_LEVELLING)
    raised = factor * chances.data
    return with_data(chances, (raised / (raised + 1 - chances.data)).astype(np.float32))


def _scores(blocks: Iterator[Candidates], weights: Array | None, shape: tuple[int, int]) -> Matrix:
    parts = [(np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(0, np.float32))]
    for block in blocks:
        chances = block.support[BLEND] if weights is None else logistic(block.values @ weights[:-1] + weights[-1])
        parts.append((block.targets, block.terms, chances.astype(np.float32)))
    targets, terms, scores = map(np.concatenate, zip(*parts, strict=True))
    return levelled(incidence(targets, terms, shape, scores))


def ranker_scores(
    panel: Panel, dataset: Dataset, trials: Sequence[Trial], settings: Settings, progress: Progress
) -> list[Matrix]:
    """Target × term for each trial.

    The last trial is the real one, and its weights are learnt from all the others. Each of those is scored with weights
    from the rest of them, so that none is judged by what it taught.
    """
    ontology = dataset.ontology
    vectors = vectors_of(dataset, panel.species)
    *tests, real = (Votes(panel, dataset, trial) for trial in trials)
    scores = [sparse.csr_array((len(trial.targets), len(ontology)), dtype=np.float32) for trial in trials]
    for aspect, part in by_aspect(settings, progress):
        labels = as_csr(dataset.annotations.unfolded.multiply((ontology.aspect == aspect)[None, :]))
        blocks = []
        examples = []
        for number, votes in enumerate(tests):
            share = portion(part, number / len(tests) / 2, (number + 1) / len(tests) / 2)
            blocks.append(list(_measured(votes, vectors, aspect, share, "predicting reference proteins")))
            truth = labels[votes.trial.targets]
            examples.append([_examples(block, truth) for block in blocks[-1]])
        for number in range(len(trials)):
            taught_by = [one for other, of_trial in enumerate(examples) if other != number for one in of_trial]
            if number < len(tests):
                own = iter(blocks[number])
            else:
                own = _measured(real, vectors, aspect, portion(part, 1 / 2, 1), "scoring the proteins")
            scores[number] = scores[number] + _scores(own, _learn(taught_by, settings.seed), scores[number].shape)
    return [as_csr(one) for one in scores]
