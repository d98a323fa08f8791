"""The ranker for proteins of another organism."""

from collections.abc import Sequence

from gofunc.common.arrays import Matrix, as_csr, ratio
from gofunc.common.work import Progress
from gofunc.data.dataset import Dataset
from gofunc.ranking.settings import Settings
from gofunc.transfer.trials import Trial


def ranker_scores(dataset: Dataset, trials: Sequence[Trial], settings: Settings, progress: Progress) -> list[Matrix]:
    """Each trial's targets × term: hits vote by their bit scores."""
    scores = []
    for trial in trials:
        shown = dataset.holding_out(trial.hidden).annotations.unfolded
        bits = dataset.features["blast"].matrix[trial.targets]
        scores.append(as_csr((bits @ shown).multiply(ratio(1, bits.sum(axis=1))[:, None])))
    return scores
