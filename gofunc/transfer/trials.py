"""Which reference proteins are hidden and then predicted, to learn from and to measure by."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from gofunc.common.arrays import Array
from gofunc.data.feature_kinds import FeatureKind
from gofunc.evaluation.crossval import assign_folds
from gofunc.transfer.features import species_with
from gofunc.transfer.hits import Hits, sample_of
from gofunc.transfer.panel import NEW, Panel

FOLDS = 4
"""Few, since `layered` and `pogo` are fitted anew for each."""
FEWEST_TESTED = 20
"""With fewer proteins to test, no figure would mean anything."""


class Trial(NamedTuple):
    """Proteins by number, sorted."""

    targets: Array
    """Those that are scored."""
    hidden: Array
    """Those whose rows no model sees. The targets are among them."""

    def is_shown(self, proteins: int) -> Array:
        """A mask of all the proteins."""
        mask = np.ones(proteins, bool)
        mask[self.hidden] = False
        return mask

    def is_of_one(self, panel: Panel) -> bool:
        """Whether the targets are of one species."""
        return bool(panel.species[self.targets[0]] == panel.species[self.targets[-1]])


class Design(NamedTuple):
    trials: list[Trial]
    in_words: str


def complete_species(panel: Panel, kinds: Collection[FeatureKind]) -> set[int]:
    """The references that have every kind of feature."""
    return set(panel.reference_species).intersection(*(species_with(panel, kind) for kind in kinds))


def _species_out(panel: Panel, hits: Hits, kinds: Collection[FeatureKind]) -> Design | None:
    """This is most like annotating another organism, but it needs two references that have every kind of feature."""
    tested = [one for one in panel.reference_species if np.delete(hits.compared[one], [NEW, one]).any()]
    if len(complete_species(panel, kinds).intersection(tested)) < 2:
        return None
    trials = [Trial(sample_of(panel, one), panel.proteins_of(one)) for one in tested]
    count = sum(len(trial.targets) for trial in trials)
    return Design(trials, f"Measured on {count:,} reference proteins, each predicted with its whole species left out.")


def _proteins_out(panel: Panel, hits: Hits, seed: int) -> Design | None:
    samples = [sample_of(panel, one) for one in panel.reference_species if hits.compared[one].any()]
    if not samples:
        return None
    tested = np.concatenate(samples)
    folds = [tested[fold] for fold in assign_folds(len(tested), FOLDS, seed)]
    return Design(
        [Trial(fold, fold) for fold in folds],
        f"Measured on {len(tested):,} reference proteins, left out in {FOLDS} folds. Their hits include proteins of "
        "their own species, so the figures may be off for another organism.",
    )


def design(panel: Panel, hits: Hits, kinds: Collection[FeatureKind], seed: int) -> Design:
    """Leave out one species at a time if the files allow, or else some proteins at a time."""
    chosen = _species_out(panel, hits, kinds) or _proteins_out(panel, hits, seed)
    if chosen is None:
        return Design(
            [],
            "The precision was not measured, as there are no hits among the references. "
            "Give their sequences and install DIAMOND, or add a BLAST table of them against each other.",
        )
    if sum(len(trial.targets) for trial in chosen.trials) < FEWEST_TESTED:
        return Design([], "The precision was not measured, as the references have too few annotated proteins.")
    return chosen
