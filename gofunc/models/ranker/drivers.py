"""Reading what each signal added to a score."""

from collections.abc import Mapping

import numpy as np

from gofunc.common.arrays import Array
from gofunc.models.ranker.signals import Signal, all_signals
from gofunc.models.ranker.signals.regression import REGRESSION

LEAST_SHARE_NAMED = 0.05
"""A signal with less of a pair's support than this would only lengthen the explanation."""


def _signals() -> dict[str, Signal]:
    return all_signals() | {REGRESSION.name: REGRESSION}


def _not_shown() -> set[str]:
    return {name for name, signal in _signals().items() if not signal.shown_as_driver}


def drivers_in_words(added: Mapping[str, float]) -> str:
    """Say which signals support one pair, the strongest first.

    Parameters
    ----------
    added
        What each signal added to the pair's log-odds, by the signal's name.

    Returns
    -------
    str
        Each signal's explanation, with its share of the support. A signal that is not known goes by its name.

    Examples
    --------
    >>> drivers_in_words({"blast": 3.0, "papers": 1.0, "names": 0.01})
    'BLAST hits (75%), shared papers (25%)'
    """
    explanations = {name: signal.explanation for name, signal in _signals().items()}
    not_shown = _not_shown()
    support = {name: value for name, value in added.items() if value > 0 and name not in not_shown}
    total = sum(support.values())
    phrases = []
    for name in sorted(support, key=lambda name: -support[name]):
        if support[name] >= LEAST_SHARE_NAMED * total:
            phrases.append(f"{explanations.get(name, name)} ({support[name] / total:.0%})")
    return ", ".join(phrases)


def rests_on_sequence(drivers: Mapping[str, Array]) -> Array:
    """Tell which pairs have most of their support from the protein's sequence.

    Parameters
    ----------
    drivers
        What each signal added to each pair's log-odds, by the signal's name.

    Returns
    -------
    Array
        A mask of the pairs. With no drivers it is a scalar False.

    Examples
    --------
    >>> rests_on_sequence({"blast": np.array([3.0, 1.0]), "papers": np.array([1.0, 1.0])}).tolist()
    [True, False]
    """
    not_shown = _not_shown()
    of_sequence = {name for name, signal in _signals().items() if signal.rests_on_sequence}
    shown = {name: added for name, added in drivers.items() if name not in not_shown}
    from_sequence = sum(added for name, added in shown.items() if name in of_sequence)
    return np.asarray(from_sequence > 0.5 * sum(shown.values()))
