"""The two situations that the ranker is made for, and the one place that chooses between them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from gofunc.common.arrays import Array, row_sizes
from gofunc.common.caching import once_per_job
from gofunc.data.dataset import Dataset, Fold
from gofunc.models.ranker import hiding
from gofunc.models.ranker.hiding import Episode, WayOfHiding
from gofunc.models.ranker.signals import Signal, all_signals
from gofunc.models.ranker.signals.regression import REGRESSION
from gofunc.models.ranker.sources import Labels
from gofunc.models.ranker.views import View


@dataclass(frozen=True)
class Plan:
    """What the ranker looks at and how it trains. Training must leave genes as the genes to score are."""

    signals: Callable[[], list[Signal]]
    context: Mapping[str, Callable[[View, Labels], Array]]
    """Facts about each gene, by name, which may count for its pairs or against them."""
    weighs_turnout: bool
    """Whether the weight of voters behind each vote is context as well."""
    hides_whole_genes: bool
    """Whether a gene with no term in the aspect is unstudied there, rather than an example of lacking each term."""
    hiding: Sequence[WayOfHiding]
    has_tendencies: bool = False
    """Whether what is known of real releases adds to the learnt weights."""


def _every_signal() -> list[Signal]:
    return list(all_signals().values())


def _signals_from_features() -> list[Signal]:
    return [signal for signal in _every_signal() if signal.works_from_features_alone] + [REGRESSION]


def _terms_in_aspect(view: View, labels: Labels) -> Array:
    return np.log1p(labels.terms_in_aspect)


def _curated_terms(view: View, labels: Labels) -> Array:
    return np.log1p(row_sizes(view.curated))


ANNOTATED_GENES = Plan(
    signals=_every_signal,
    context={"terms in aspect": _terms_in_aspect, "curated terms": _curated_terms},
    weighs_turnout=False,
    hides_whole_genes=False,
    hiding=(hiding.inferences, hiding.curation, hiding.recent_curation, hiding.since_earlier_release),
    has_tendencies=True,
)
"""For adding to what a release already says of its genes."""

FEATURES_ALONE = Plan(
    signals=_signals_from_features,
    context={},
    weighs_turnout=True,
    hides_whole_genes=True,
    hiding=(hiding.whole_genes,),
)
"""For proteins that have no row, symbol or name, as in cross-validation."""


def plan_for(dataset: Dataset) -> Plan:
    """The plan that suits the dataset's targets."""
    return FEATURES_ALONE if isinstance(dataset, Fold) else ANNOTATED_GENES


@once_per_job()
def whole_view(dataset: Dataset, without: str = "") -> View:
    """The view with nothing hidden, of every gene that may be scored. `without` names a signal to leave out."""
    release = dataset.annotations
    signals = [signal for signal in plan_for(dataset).signals() if signal.name != without]
    return View(dataset, signals, release, ~release.rows["negated"].to_numpy(), dataset.targets)


@once_per_job(latest=2)
def episodes(dataset: Dataset, p: float, seed: int, without: str) -> list[Episode]:
    """The plan's training episodes, less any that hide nothing. The aspects of one run share them."""
    whole = whole_view(dataset, without)
    planned = [episode for hide in plan_for(dataset).hiding for episode in hide(whole, p, seed)]
    return [episode for episode in planned if len(episode.view.genes)]
