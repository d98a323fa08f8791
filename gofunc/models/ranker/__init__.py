"""One learned ranking over cheap signals, trained by hiding annotations and restoring them.

A `signals` module says how genes are linked or terms supported. A `views.View` is what the signals may look at.
`plans` chooses the signals and the `hiding` episodes, `candidates` measures the promising pairs, and `model` weighs the
measures.
"""

from gofunc.models.ranker.drivers import drivers_in_words, rests_on_sequence
from gofunc.models.ranker.model import Ranker

__all__ = ["Ranker", "drivers_in_words", "rests_on_sequence"]
