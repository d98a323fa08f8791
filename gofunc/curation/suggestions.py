"""A ranking whose table proposes each row's relation and evidence."""

from dataclasses import dataclass, fields

import pandas as pd

from gofunc.curation.proposals import Proposer
from gofunc.data.dataset import Dataset
from gofunc.ranking.prediction import Ranking
from gofunc.ranking.protocols import visible


@dataclass(frozen=True, eq=False, repr=False)
class Suggestions(Ranking):
    """A `Ranking` of what a release lacks, as `gofunc.predict` returns it. Its table has each row's evidence.

    Attributes
    ----------
    proposer
        Proposes the relation and the evidence for any pair of the release.
    """

    proposer: Proposer

    @classmethod
    def of(cls, ranking: Ranking, dataset: Dataset) -> "Suggestions":
        """Join a ranking and the dataset that it was made from."""
        held = {field.name: getattr(ranking, field.name) for field in fields(Ranking)}
        return cls(**held, proposer=Proposer(visible(dataset, ranking.settings), ranking.annotations))

    def table(self, top: int | None = None, *, doubtful: bool = False, evidence: bool = True) -> pd.DataFrame:
        """The ranking as a table, best first.

        Parameters
        ----------
        top
            How many rows to give for each aspect. None gives all.
        doubtful
            Whether to give the doubtful lane in place of the main queue. Under "paper" that lane is empty.
        evidence
            Whether to propose each row's relation and evidence.

        Returns
        -------
        pandas.DataFrame
            `gene`, `symbol`, `term`, `name`, `aspect`, `score`, and in `doubt` what argues against the pair. Under
            "paper", `flag` marks the blocked kinds. With `evidence` there follow `relation`, `evidence`, `reference`,
            `with_from`, and `basis`, which says in a sentence what they rest on.
        """
        table = super().table(top, doubtful=doubtful)
        if not evidence:
            return table
        genes = self.annotations.ids.get_indexer(pd.Index(table["gene"]))
        terms = self.annotations.ontology.positions(table["term"])
        return table.join(self.proposer.propose(genes, terms))
