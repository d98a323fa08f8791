"""A molecular function that the curators of a family's tree kept to a branch without this gene.

An IBA row names the tree's node that its term comes from. The genes that cite one node are a family, so a function
that most of them have by IBA, but not this one, was put on a branch of it.
"""

import re

import numpy as np

from gofunc.common.arrays import Array, as_csr, incidence, row_sizes
from gofunc.ranking.doubts.groups import GroupDoubt, Groups, numbered

NODE = r"PTN\d+"
"""PANTHER's id for a node of a tree."""


class OutsideBranch(GroupDoubt):
    """Processes and locations are left out, as a tree's curators place those sparingly."""

    title = "Outside the tree's branch"

    def find_groups(self) -> Groups:
        release = self.release
        is_inherited = ((release.rows["evidence"] == "IBA") & ~release.rows["negated"]).to_numpy()
        rows = release.rows[is_inherited]
        rows = rows.assign(group=numbered(rows["with_from"], NODE))
        members = rows[rows["group"] >= 0].sort_values("group").drop_duplicates(["group", "gene"])
        groups = members["group"].to_numpy()
        membership = incidence(groups, members["gene"], (groups.max(initial=0) + 1, len(release.ids)))
        functions = release.unfold(is_inherited & (self.ontology.aspect == "MF")[release.rows["term"]])
        given = as_csr(membership.astype(np.int32) @ functions)
        return Groups(members.assign(size=row_sizes(membership)[groups]), given)

    def in_words(self, facts: Array, terms: Array) -> list[str]:
        nodes = [re.findall(NODE, cell)[0] for cell in self.groups.members["with_from"].iloc[facts]]
        return [
            f"Its family tree gives this term by IBA to {share} under PANTHER:{node}, but not to this gene."
            for share, node in zip(self.shares(facts, terms), nodes, strict=True)
        ]
