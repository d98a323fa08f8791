"""The ranker's signals. To add one, write a module like the others here, and put its object in the list."""

from gofunc.data.feature_kinds import FEATURE_KINDS, Role
from gofunc.models.ranker.signals.base import Relatives, SharedItems, Signal
from gofunc.models.ranker.signals.blast import BLAST
from gofunc.models.ranker.signals.cited import CITED
from gofunc.models.ranker.signals.common import COMMON
from gofunc.models.ranker.signals.domains import DOMAINS
from gofunc.models.ranker.signals.from_kinds import signal_of
from gofunc.models.ranker.signals.names import NAMES
from gofunc.models.ranker.signals.overall import OVERALL
from gofunc.models.ranker.signals.own import OWN
from gofunc.models.ranker.signals.papers import PAPERS
from gofunc.models.ranker.signals.partners import PARTNERS
from gofunc.models.ranker.signals.species import SPECIES
from gofunc.models.ranker.signals.terms import TERMS

__all__ = ["SIGNALS", "Relatives", "SharedItems", "Signal", "all_signals"]

SIGNALS: list[Signal] = [
    TERMS,
    OVERALL,
    OWN,
    NAMES,
    CITED,
    PAPERS,
    DOMAINS,
    BLAST,
    PARTNERS,
    SPECIES,
    COMMON,
]
"""In the order in which they are added up. Rounding depends on that, so a new one goes at the end."""


def all_signals() -> dict[str, Signal]:
    """The SIGNALS, and then one for each kind of feature that is a signal by itself, by name.

    >>> all_signals()["papers"].explanation
    'shared papers'
    """
    of_kinds = [signal_of(kind) for kind in FEATURE_KINDS if kind.role is Role.OWN_SIGNAL]
    by_name: dict[str, Signal] = {}
    for signal in SIGNALS + of_kinds:
        if signal.name in by_name:
            raise ValueError(f"Two signals are named '{signal.name}'. Rename the new signal or kind of feature.")
        by_name[signal.name] = signal
    return by_name
