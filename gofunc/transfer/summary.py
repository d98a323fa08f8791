"""The share of a proteome that has terms, by aspect and by GO slim, at any cut-off."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, Matrix, as_csr, column_sizes
from gofunc.common.errors import InputError
from gofunc.data.ontology import Ontology
from gofunc.transfer.result import DEFAULT_CUTOFF, AnnotatedProteome

GENERIC_SLIM = "goslim_generic"
ANY_ASPECT = "any"


def slims_of(ontology: Ontology) -> list[str]:
    """The names of the GO slims that an ontology defines."""
    return [name for name in ontology.subsets if name.startswith("goslim")]


@dataclass(frozen=True, eq=False)
class ProteomeSummary:
    """Counts the proteins that have a term in `AnnotatedProteome.stated`. Get one from `ProteomeSummary.of`."""

    ontology: Ontology
    scores: Matrix
    """Protein × term: the scores of the pairs that can be stated."""
    aspects: tuple[str, ...]

    @classmethod
    def of(cls, annotated: AnnotatedProteome) -> Self:
        """Summarise what `gofunc.annotate` returned."""
        scores = as_csr(annotated.scores.matrix.multiply(annotated.statable))
        return cls(annotated.release.ontology, scores, tuple(annotated.settings.aspects))

    def _counted(self, groups: Matrix, cutoff: float) -> dict[str, Array]:
        """How many proteins have a term of each group, given term × group."""
        proteins = column_sizes(as_csr((self.scores >= cutoff) @ groups))
        return {"proteins": proteins, "share": proteins / self.scores.shape[0]}

    def by_aspect(self, cutoff: float = DEFAULT_CUTOFF) -> pd.DataFrame:
        """`aspect` ("any" comes first), and the number and `share` of `proteins` with a term that scores `cutoff`."""
        masks = [np.ones(len(self.ontology), bool), *(self.ontology.aspect == aspect for aspect in self.aspects)]
        counts = self._counted(as_csr(np.column_stack(masks)), cutoff)
        return pd.DataFrame({"aspect": [ANY_ASPECT, *self.aspects], **counts})

    def by_slim(self, cutoff: float = DEFAULT_CUTOFF, slim: str = GENERIC_SLIM) -> pd.DataFrame:
        """Count the proteins at or under each term of a GO slim.

        Parameters
        ----------
        cutoff
            The least score.
        slim
            The name of one of the ontology's subsets.

        Returns
        -------
        pandas.DataFrame
            `term`, `name`, `aspect`, `proteins` and their `share` of all, commonest first. Roots are left out.
        """
        ontology = self.ontology
        if slim not in ontology.subsets:
            raise InputError(f"The ontology has no slim '{slim}'. It has: {', '.join(slims_of(ontology)) or 'none'}.")
        terms = ontology.subsets[slim]
        terms = terms[~ontology.is_root[terms] & np.isin(ontology.aspect[terms], self.aspects)]
        table = ontology.terms[["name", "aspect"]].iloc[terms].rename_axis("term").reset_index()
        table = table.assign(**self._counted(as_csr(ontology.closure[:, terms]), cutoff))
        return table.sort_values(["proteins", "term"], ascending=[False, True], ignore_index=True)
