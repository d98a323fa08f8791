"""Votes of a protein's hits in its own species."""

from gofunc.common.arrays import Matrix, with_data
from gofunc.data.feature_kinds import blast
from gofunc.models.ranker.signals.base import Signal
from gofunc.models.ranker.views import View


class Hits(Signal):
    name = "blast"
    explanation = "BLAST hits"
    rests_on_sequence = True
    works_from_features_alone = True
    trust = 1
    related_by = "BLAST hit"

    def links(self, view: View) -> Matrix | None:
        bits = view.dataset.hits_in(view.dataset.annotations)
        return with_data(bits, blast.BLAST.strength(bits.data)) if bits.nnz else None


BLAST = Hits()
