"""A ranking whose table proposes each row's relation and evidence."""

import logging
from dataclasses import dataclass, fields, replace
from functools import cached_property
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from gofunc.common.arguments import expect
from gofunc.curation.decided_sheet import read_decisions
from gofunc.curation.lessons import lessons_of, teaching
from gofunc.curation.proposals import Proposer
from gofunc.curation.queue import Queue
from gofunc.curation.states import State
from gofunc.data.dataset import Dataset
from gofunc.ranking.learning import Learner
from gofunc.ranking.prediction import Ranking, Scope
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

    @cached_property
    def _learner(self) -> Learner:
        return Learner(self, self.proposer.seen)

    def after(self, decisions: str | PathLike[str] | pd.DataFrame) -> "Suggestions":
        """Learn from a curator's decisions, and leave them out.

        As more decisions come, call this again on the first ranking, with all of them. It needs no new run.

        Parameters
        ----------
        decisions
            A triage sheet or its path, with the columns `gene`, `term` and `decision`, and perhaps `reason`. The pairs
            need not be among these suggestions. Rows that cannot be used are counted in a warning of the "gofunc" log.

        Returns
        -------
        Suggestions
            The undecided pairs, re-ranked, without those that the decisions imply or rule out. `score` is now a rough
            chance of acceptance, unless no decision taught anything.

        Examples
        --------
        >>> import gofunc
        >>> old, _ = gofunc.example.releases()
        >>> first = gofunc.predict(old, model="svd", aspects=["CC"])
        >>> sheet = first.table(top=3).assign(decision="reject", reason="Too general")
        >>> len(first) - len(first.after(sheet))
        3
        """
        expect(decisions, (str, PathLike, pd.DataFrame), "decisions", "a sheet's path, or a DataFrame")
        source = decisions if isinstance(decisions, pd.DataFrame) else Path(decisions)
        sheet = read_decisions(source, self.annotations, self.proposer.seen.links)
        if sheet.report.findings:
            logging.getLogger("gofunc").warning("%s", sheet.report)
        return self.reranked(sheet.decisions)

    def reranked(self, decisions: pd.DataFrame) -> "Suggestions":
        """As `after`, for decisions that have been read and checked, such as those of a project's store."""
        release = self.annotations
        links = self.proposer.seen.links
        pairs = self.pairs
        taught = teaching(decisions, release, links)
        if len(taught):
            learnt = self._learner.learn(lessons_of(taught, release))
            pairs = pairs.assign(score=expit(self._learner.first_guess + learnt.shifts))
        rows = np.flatnonzero(Queue(release, pairs, links).decided(decisions).row_states == State.UNDECIDED)
        best_first = np.lexsort((-pairs["score"].to_numpy()[rows], pairs["doubt"].to_numpy()[rows] != 0))
        return replace(self, pairs=pairs.iloc[rows[best_first]].reset_index(drop=True))

    def within(self, scope: Scope | None) -> "Suggestions":
        """Only the pairs in a scope, which `gofunc.Focus.scope` gives. None keeps all."""
        if scope is None:
            return self
        is_wanted = scope.genes[self.pairs["gene"]] & scope.terms[self.pairs["term"]]
        return replace(self, pairs=self.pairs[is_wanted].reset_index(drop=True))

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
            `gene`, `symbol`, `term`, `name`, `aspect`, `score`, and in `doubt` what argues against the pair. `flag`
            marks a term that the organism has never used or, under "paper", the blocked kinds. With `evidence` there
            follow `relation`, `evidence`, `reference`, `with_from`, and `basis`, which says in a sentence what they
            rest on.
        """
        table = super().table(top, doubtful=doubtful)
        if not evidence:
            return table
        genes = self.annotations.ids.get_indexer(pd.Index(table["gene"]))
        terms = self.annotations.ontology.positions(table["term"])
        return table.join(self.proposer.propose(genes, terms))
