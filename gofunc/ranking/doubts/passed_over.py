"""A term that a paper gave to most of its genes, but not to this one.

A curator who reads a paper on a family or a complex annotates each member. The member that got other terms than the
rest is usually the exception that the paper reports, and it is just the gene for which its relatives suggest the term.
"""

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, as_csr, incidence, row_sizes
from gofunc.ranking.blocks import BARE_BINDING
from gofunc.ranking.doubts.base import TIE_BREAKS, cited
from gofunc.ranking.doubts.groups import FEWEST_GIVEN, GroupDoubt, Groups, numbered

MOST_GENES = 50
"""A paper with more genes is a screen, which misses many true members."""


class PassedOver(GroupDoubt):
    """A group is one paper's rows in one aspect: either its experimental rows, or its other curated ones."""

    title = "Passed over by a paper"

    def _rows_from_papers(self) -> pd.DataFrame:
        release = self.release
        # Being listed as a binding partner does not show that the paper studied the gene.
        is_bare_binding = release.rows["term"].isin(self.ontology.positions(BARE_BINDING))
        is_chosen = release.counts_as("curated") & ~is_bare_binding & ~release.rows["negated"]
        rows = release.rows.assign(is_tested=release.counts_as("experiment"))[is_chosen]
        aspects, _ = pd.factorize(self.ontology.terms["aspect"])
        rows = rows.assign(paper=numbered(rows["reference"], r"PMID:\d+"), aspect=aspects[rows["term"]])
        return rows[rows["paper"] >= 0]

    def find_groups(self) -> Groups:
        rows = self._rows_from_papers()
        by_group = rows.groupby(["paper", "aspect", "is_tested"])
        rows = rows.assign(group=by_group.ngroup(), size=by_group["gene"].transform("nunique"))
        rows = rows.assign(papers_of_gene=rows.groupby("gene")["paper"].transform("nunique"))
        rows = rows[rows["size"].between(FEWEST_GIVEN + 1, MOST_GENES)]
        # A member's deepest term is the one to show.
        rows = rows.assign(height=-row_sizes(self.ontology.closure)[rows["term"]]).sort_values(["height", *TIE_BREAKS])
        members = rows.drop_duplicates(["group", "gene"])
        member_of_row = rows.groupby(["group", "gene"], sort=False).ngroup()
        stated = incidence(member_of_row, rows["term"], (len(members), len(self.ontology)))
        membership = incidence(members["group"], np.arange(len(members)), (by_group.ngroups, len(members)))
        given = as_csr(membership.astype(np.int32) @ (stated @ self.ontology.closure))
        # A lab's table may cite one reference throughout, which does not show that each gene was tested for each term.
        return Groups(members[members["papers_of_gene"] > 1], given)

    def in_words(self, facts: Array, terms: Array) -> list[str]:
        rows = cited(self.ontology, self.groups.members.iloc[facts])
        return [
            f"One paper gave this term to {share} but not to this one, which got {row}."
            for share, row in zip(self.shares(facts, terms), rows, strict=True)
        ]
