"""From a model's scores to a ranking of novel annotations."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, as_csr, entry_rows, lookup
from gofunc.common.errors import InputError
from gofunc.common.work import Progress, map_in_threads, portion, silent
from gofunc.data.annotations import Annotations
from gofunc.data.dataset import Dataset, Problem
from gofunc.data.ontology import ASPECTS
from gofunc.formats.taxa import TaxonRules
from gofunc.models.base import Explainer, Scorer
from gofunc.ranking.blocks import BLOCKS, Block, blocked_terms
from gofunc.ranking.protocols import Settings, offer, reproducibly, visible
from gofunc.ranking.shortlist import Shortlist

DEPTH = 50_000
"""Rows of each aspect that a ranking keeps complete. Below them it keeps the best of each gene and term."""
EACH = 10
HELD_BACK_WITHIN = 1000
"""A blocked pair counts as held back if it would have been among this many of its aspect's best."""
NOTHING_FOUND = (
    "There is nothing to offer. The release may have too few genes that share terms, or, for upgrades and the paper's "
    "protocol, too few curated or electronic rows."
)
DRIVER = "driver: "
_CELLS_PER_BLOCK = 2_000_000


@dataclass(frozen=True, eq=False)
class Ranking:
    """Novel gene-term pairs, best first."""

    annotations: Annotations
    settings: Settings
    pairs: pd.DataFrame
    """gene and term (positions), aspect, score, block (under paper), and the drivers that the model gives."""
    held_back: Mapping[str, int]

    def __len__(self) -> int:
        return len(self.pairs)

    def named(self, pairs: pd.DataFrame) -> pd.DataFrame:
        """Some of the pairs, with ids and names in place of positions."""
        release, go = self.annotations, self.annotations.ontology
        gene, term = pairs["gene"].to_numpy(), pairs["term"].to_numpy()
        columns = {
            "gene": release.ids[gene],
            "symbol": release.symbols.array[gene],
            "term": go.ids[term],
            "name": go.terms["name"].array[term],
            "aspect": pairs["aspect"].astype(str).array,
            "score": pairs["score"].to_numpy(float).round(7),
        }
        if not self.settings.strict:
            columns["flag"] = np.array(["", *BLOCKS.values()])[pairs["block"]]
        return pd.DataFrame(columns, index=pairs.index)

    def table(self, top: int | None = None) -> pd.DataFrame:
        """The best `top` rows of each aspect, best first."""
        pairs = self.pairs if top is None else self.pairs.groupby("aspect", observed=True).head(top)
        return self.named(pairs).reset_index(drop=True)


def fit(problem: Problem, settings: Settings, progress: Progress) -> Scorer:
    progress(0, "learning")
    if not problem.width or not len(problem.targets):
        return lambda genes: np.zeros((len(genes), problem.width), np.float32)
    return settings.scorer.fit(problem, p=settings.p or 0.0, seed=settings.seed, progress=progress)


def blocks_of(problem: Problem) -> list[Array]:
    """The targets, in blocks whose dense scores are small."""
    size = max(16, _CELLS_PER_BLOCK // max(problem.width, 1))
    return [problem.targets[start : start + size] for start in range(0, len(problem.targets), size)]


def by_aspect(settings: Settings, progress: Progress) -> Iterator[tuple[str, Progress]]:
    """Each aspect with its share of the progress bar. BP has the most terms by far."""
    ends = np.cumsum([0, *(3 if aspect == "BP" else 1 for aspect in settings.aspects)])
    for number, aspect in enumerate(settings.aspects):
        yield aspect, portion(progress, ends[number] / ends[-1], ends[number + 1] / ends[-1], ASPECTS[aspect])


def rank_aspect(
    dataset: Dataset,
    settings: Settings,
    aspect: str,
    *,
    taxon_rules: TaxonRules,
    depth: int,
    genes: Array | None = None,
    progress: Progress = silent,
) -> tuple[pd.DataFrame, Counter[str]]:
    """One aspect's pairs, and those held back. With `genes`, a mask, only those are ranked, and nothing explained."""
    seen, release = visible(dataset, settings), dataset.annotations
    position = dataset.ids.get_indexer(seen.ids)
    offered = offer(dataset, settings, aspect, None if genes is None else genes[position])
    problem = offered.problem
    term_blocks = blocked_terms(dataset.ontology, taxon_rules, release.taxon)[problem.terms]
    negated = as_csr(release.ruled_out[position][:, problem.terms])
    scorer = fit(problem, settings, portion(progress, 0, 0.7))

    def candidates(rows: Array) -> tuple[Array, Array, list[tuple[Block, Array]]]:
        scores, known, denied = scorer(rows) * problem.wanted, problem.known[rows], negated[rows]
        scores[entry_rows(known), known.indices] = 0
        if offered.only is not None:
            scores *= offered.only[rows].toarray()
        held = []
        if settings.strict:
            cells = {Block.NOT: (entry_rows(denied), denied.indices)}
            for kind, where in (cells | {k: (slice(None), term_blocks == k) for k in BLOCKS if k != Block.NOT}).items():
                held.append((kind, scores[where][scores[where] > 0]))
                scores[where] = 0
        return rows, np.ascontiguousarray(scores), held

    shortlist = Shortlist(problem.known.shape, overall=depth, each=EACH if genes is None else 1, seed=settings.seed)
    blocked = []
    for rows, scores, held in map_in_threads(
        candidates, blocks_of(problem), portion(progress, 0.7, 1), "scoring genes"
    ):
        shortlist.add(rows, scores)
        blocked += held
    gene, column, score = shortlist.best_first()
    pairs = pd.DataFrame({"gene": position[gene].astype(np.int32), "term": problem.terms[column].astype(np.int32)})
    pairs = pairs.assign(aspect=pd.Categorical([aspect], list(ASPECTS)).repeat(len(pairs)), score=score)
    pairs["block"] = np.where(lookup(negated, gene, column), np.int8(Block.NOT), term_blocks[column])
    if genes is None and isinstance(scorer, Explainer):
        pairs = pairs.assign(**{DRIVER + name: value for name, value in scorer.drivers(gene, column).items()})
    bar = score[HELD_BACK_WITHIN - 1] if len(score) >= HELD_BACK_WITHIN else 0
    counts = Counter[str]()
    for kind, values in blocked:
        counts[BLOCKS[kind]] += int((values >= bar).sum())
    return pairs, counts


def predict(
    data: Annotations | Dataset,
    settings: Settings | None = None,
    *,
    taxon_rules: TaxonRules | None = None,
    depth: int = DEPTH,
    progress: Progress = silent,
    **choices: Any,
) -> Ranking:
    """Rank the annotations that a release lacks. Give `Settings`, or its fields as keywords.

    >>> from gofunc import example
    >>> predict(example.releases()[0], model="svd", aspects=["CC"]).table(top=2).columns.tolist()
    ['gene', 'symbol', 'term', 'name', 'aspect', 'score']
    """
    dataset, settings = Dataset.of(data), settle(settings, choices)
    parts, held_back = [], Counter[str]()
    with reproducibly():
        for aspect, part in by_aspect(settings, progress):
            rules = taxon_rules or TaxonRules()
            pairs, counts = rank_aspect(dataset, settings, aspect, taxon_rules=rules, depth=depth, progress=part)
            parts.append(pairs)
            held_back.update(counts)
    # Between aspects, equal scores take turns.
    pairs = pd.concat(parts)
    pairs = pairs.iloc[np.lexsort((pairs.index, -pairs["score"]))].reset_index(drop=True)
    drivers = [name for name in pairs if name.startswith(DRIVER)]
    return Ranking(dataset.annotations, settings, pairs.fillna(dict.fromkeys(drivers, 0)), dict(held_back))


def settle(settings: Settings | None, choices: Mapping[str, Any]) -> Settings:
    if settings is not None and choices:
        raise InputError("Give either Settings or its fields as keywords, not both.")
    return settings or Settings(**choices)
