"""From ranked pairs to suggestions: one for each chain of terms, with a label and cautions."""

from enum import IntFlag

import numpy as np
import pandas as pd
from numba import njit

from gofunc.common.arrays import Array, lookup, row_sizes
from gofunc.data.annotations import Annotations
from gofunc.ranking.blocks import catalytic

NEARLY = 0.9
"""A narrower term stands for a chain if it has this share of the chain's best score."""
LABELS = ("New branch", "Refines a known term", "Already electronic")


class Caution(IntFlag):
    LOST = 1
    DOMAIN_ONLY = 2
    OTHER_ACTIVITY = 4


CAUTIONS = {
    Caution.LOST: "Removed since the earlier release",
    Caution.DOMAIN_ONLY: "Catalytic term that rests on sequence features",
    Caution.OTHER_ACTIVITY: "Experiments show another catalytic activity",
}


@njit(cache=True, nogil=True)
def is_under(starts: Array, ancestors: Array, term: int, above: int) -> bool:
    """Whether a term is `above` or one of its descendants. Each closure row is sorted."""
    at = starts[term] + np.searchsorted(ancestors[starts[term] : starts[term + 1]], above)
    return at < starts[term + 1] and ancestors[at] == above


@njit(cache=True, nogil=True)
def _fold(
    order: Array, genes: Array, terms: Array, scores: Array, starts: Array, ancestors: Array
) -> tuple[Array, Array]:
    head, best = np.full(len(order), -1, np.int32), np.empty(len(order), np.int32)
    end = 0
    for at, pair in enumerate(order):
        while end < len(order) and genes[order[end]] == genes[pair]:
            end += 1
        if head[pair] >= 0:
            continue
        chosen, depth = pair, starts[terms[pair] + 1] - starts[terms[pair]]
        for other in order[at + 1 : end]:
            if scores[other] < NEARLY * scores[pair]:
                break
            deeper = starts[terms[other] + 1] - starts[terms[other]]
            if head[other] < 0 and deeper > depth and is_under(starts, ancestors, terms[other], terms[pair]):
                chosen, depth = other, deeper
        for other in order[at:end]:
            low, high = max(terms[other], terms[chosen]), min(terms[other], terms[chosen])  # parents come first
            if head[other] < 0 and is_under(starts, ancestors, low, high):
                head[other], best[other] = chosen, pair
    return head, best


def suggestions(
    pairs: pd.DataFrame, release: Annotations, previous: Annotations | None, from_features: Array
) -> pd.DataFrame:
    """Add to ranked pairs: the `head` that stands for each one's chain, the chain's `best` pair, `label`, `caution`.

    `from_features` marks the pairs whose score rests mainly on domains or hits.
    """
    go, gene, term = release.ontology, pairs["gene"].to_numpy(), pairs["term"].to_numpy()
    order = np.argsort(gene, kind="stable")
    head, best = _fold(order, gene, term, pairs["score"].to_numpy(), go.closure.indptr, go.closure.indices)
    refines, enzymatic = release.refines(gene, term), catalytic(go)
    label = np.where(lookup(release.unfolded, gene, term), 2, refines).astype(np.int8)
    tested_enzyme = row_sizes(release.at("experiment")[:, np.flatnonzero(enzymatic)]) > 0
    caution = enzymatic[term] * (
        from_features * Caution.DOMAIN_ONLY.value + (tested_enzyme[gene] & (label == 0)) * Caution.OTHER_ACTIVITY.value
    )
    if previous is not None:
        caution += (lookup(previous.unfolded, gene, term) & (label != 2)) * Caution.LOST.value
    return pairs.assign(head=head, best=best, label=label, caution=caution.astype(np.int8))
