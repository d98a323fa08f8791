"""What each decision teaches. The reason for a rejection says which other pairs it speaks about."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from gofunc.common.arrays import Matrix, entry_rows, lookup
from gofunc.curation.entries import TOO_GENERAL
from gofunc.data.annotations import Annotations
from gofunc.data.links import Links, match_ids
from gofunc.ranking.learning import SIMILAR_PAIRS, THE_FAMILY, THE_GENE, THE_SUPPORT, THE_TERM, Lessons, Reach


class Meaning(NamedTuple):
    """Of a reason for a rejection."""

    reach: Reach
    with_broader: bool = False
    """Whether it holds for the term's ancestors as well."""
    with_narrower: bool = False


MEANINGS = {
    TOO_GENERAL: Meaning(THE_TERM, with_broader=True),
    "Origin unclear": Meaning(THE_SUPPORT),
    "Redundant": Meaning(THE_GENE),
    "Deleted before": Meaning(THE_GENE),
    "Wrong taxon": Meaning(THE_TERM, with_narrower=True),
    "Pseudoenzyme": Meaning(THE_GENE),
    "Paralog differs": Meaning(THE_FAMILY),
    "Only regulates it": Meaning(THE_GENE),
    "Circular support": Meaning(THE_SUPPORT),
    "Contradicts a NOT": Meaning(THE_GENE),
}
"""Any other decision, and a rejection for any other reason, speaks about `SIMILAR_PAIRS`."""
_SPELLINGS = {reason.casefold(): reason for reason in MEANINGS}
SWAPPED = "swap"
"""In place of a decision, for the term that another was accepted instead of."""


def standard_reasons(reasons: pd.Series) -> pd.Series:
    """The desk's own spelling of each reason that is one of its own, whatever the letter case. Others are kept."""
    return reasons.str.strip().str.casefold().map(_SPELLINGS).fillna(reasons).astype(str)


def teaching(decisions: pd.DataFrame, release: Annotations, links: Links) -> pd.DataFrame:
    """Find the decisions that teach something about a release.

    Parameters
    ----------
    decisions
        The standing decisions, oldest first, with gene, term, decision, suggested and reason. Their pairs need not have
        been suggested, and the release may hold them by now.
    release, links
        The genes, and their other ids.

    Returns
    -------
    DataFrame
        `gene` and `term` as positions, `decision`, and the `reason` of a rejection. Deferrals are left out, and so are
        unknown genes and terms. A term that was swapped for another is `SWAPPED`, unless that one implies it.
    """
    ontology = release.ontology
    is_rejection = decisions["decision"] == "reject"
    own = pd.DataFrame(
        {
            "gene": match_ids(pd.Index(decisions["gene"]), release.ids, links),
            "term": ontology.positions(decisions["term"]),
            "decision": decisions["decision"].array,
            "reason": standard_reasons(decisions["reason"]).where(is_rejection, "").array,
        }
    )
    offered = ontology.positions(decisions["suggested"])
    swaps = np.flatnonzero((offered >= 0) & (own["term"] >= 0) & (own["decision"] == "accept"))
    swaps = swaps[~lookup(ontology.closure, own["term"].to_numpy()[swaps], offered[swaps]).astype(bool)]
    turned_down = own.iloc[swaps].assign(term=offered[swaps], decision=SWAPPED)
    both = pd.concat([turned_down, own]).sort_index(kind="stable")
    latest = both[(both["gene"] >= 0) & (both["term"] >= 0)].drop_duplicates(["gene", "term"], keep="last")
    return latest[latest["decision"] != "defer"].reset_index(drop=True)


def _with_relatives(decisions: pd.DataFrame, relatives: Matrix) -> pd.DataFrame:
    """Each decision once for each of its term's relatives, among which is the term itself."""
    of_decision = relatives[decisions["term"].to_numpy()]
    return decisions.iloc[entry_rows(of_decision)].assign(term=of_decision.indices)


def lessons_of(decisions: pd.DataFrame, release: Annotations) -> list[Lessons]:
    """The lessons of each reach, from the result of `teaching`. A decision's number is its row there."""
    by_reach: dict[Reach, list[pd.DataFrame]] = {}
    for reason, group in decisions.groupby(decisions["reason"].where(decisions["reason"].isin(MEANINGS), "")):
        meaning = MEANINGS.get(str(reason), Meaning(SIMILAR_PAIRS))
        pairs = group
        if meaning.with_broader or meaning.with_narrower:
            relatives = release.ontology.closure if meaning.with_broader else release.ontology.below
            # Such a reason is about the term, so to give it again for another gene says nothing new.
            pairs = _with_relatives(group.drop_duplicates("term"), relatives)
        by_reach.setdefault(meaning.reach, []).append(pairs)
    taught = []
    for reach, groups in by_reach.items():
        pairs = pd.concat(groups)
        is_right = (pairs["decision"] == "accept").to_numpy()
        taught.append(Lessons(reach, pairs["gene"].to_numpy(), pairs["term"].to_numpy(), is_right, pairs.index.values))
    return taught
