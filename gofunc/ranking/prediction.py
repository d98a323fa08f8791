"""From a model's scores to a ranking of novel annotations."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, Matrix, as_csr, column_sizes, entry_rows, lookup
from gofunc.common.errors import InputError
from gofunc.common.work import Progress, map_in_threads, portion, silent
from gofunc.data.annotations import Annotations
from gofunc.data.dataset import Dataset
from gofunc.data.ontology import ASPECTS
from gofunc.data.product_kinds import product_kinds
from gofunc.formats.taxa import TaxonRules
from gofunc.models.base import Explainer, Scorer
from gofunc.models.outside import TableScorer
from gofunc.ranking.blocks import BLOCKS, Block, blocked_terms, wrong_taxon
from gofunc.ranking.cautions import check_enough_to_learn_from
from gofunc.ranking.doubts import Doubted, Doubts
from gofunc.ranking.origin import Origin
from gofunc.ranking.protocols import Offer, offer, reproducibly, visible
from gofunc.ranking.scoring import FITTING_SHARE, by_aspect, fit, gene_blocks
from gofunc.ranking.settings import Settings
from gofunc.ranking.shortlist import ScoredPairs, Shortlist
from gofunc.ranking.symbols import Symbols, symbols_of

DEPTH = 50_000
"""A ranking is complete down to this many pairs of each aspect, which is more than a group could review."""
BEST_OF_EACH = 10
"""Below its depth, a ranking keeps this many pairs of each gene and of each term, so that any can be looked up."""
HELD_BACK_WITHIN = 1000
"""A blocked pair counts as held back if it would have been among this many of its aspect's best."""
NOTHING_FOUND = (
    "There is nothing to offer. The release may have too few genes that share terms, or, for upgrades and the paper's "
    "protocol, too few curated or electronic rows."
)
NEW_TO_ORGANISM = "No gene of this organism has the term yet"
DRIVER = "driver: "
"""What goes before a signal's name, in the name of its column."""
SCORE_DECIMALS = 7
"""As many as a 32-bit score holds."""


@dataclass(frozen=True, eq=False)
class Ranking:
    """Novel gene-term pairs, best first.

    Under "strict", the pairs that the files argue against are in a lane of their own. ``len(ranking)`` counts the
    others, which are the main queue.

    Attributes
    ----------
    annotations
        The release that lacks the pairs.
    settings
        The model and protocol that ranked them.
    pairs
        Their `gene` and `term` (as positions), `aspect`, `score`, `block` and `doubt`, and a column for each signal
        that drove the score. The main queue comes first, with a `doubt` of 0, and then the doubtful lane. `table`
        gives the same with ids and names.
    held_back
        For each kind of blocked pair, how many were left out of the top of the ranking.
    doubts
        What argues against any pair of the release.
    origin
        What else it was made from. For another tool's table, its `report` counts the rows that were left out.
    """

    annotations: Annotations
    settings: Settings
    pairs: pd.DataFrame
    held_back: Mapping[str, int]
    doubts: Doubts
    origin: Origin = field(default_factory=Origin, kw_only=True)

    def __len__(self) -> int:
        return int((self.pairs["doubt"] == 0).sum())

    def __repr__(self) -> str:
        return f"<Ranking by {self.settings.model} of {self.annotations.name}: {len(self):,} pairs>"

    @property
    def drivers(self) -> dict[str, Array]:
        """For each signal, how much it added to each pair's log-odds. It is empty if the model does not say."""
        columns = [name for name in self.pairs if name.startswith(DRIVER)]
        return {name.removeprefix(DRIVER): self.pairs[name].to_numpy() for name in columns}

    def named(self, pairs: pd.DataFrame) -> pd.DataFrame:
        """Some rows of `pairs`, with ids and names in place of positions."""
        ontology = self.annotations.ontology
        genes = pairs["gene"].to_numpy()
        terms = pairs["term"].to_numpy()
        columns = {
            "gene": self.annotations.ids[genes],
            "symbol": self.annotations.symbols.array[genes],
            "term": ontology.ids[terms],
            "name": ontology.terms["name"].array[terms],
            "aspect": pairs["aspect"].astype(str).array,
            "score": pairs["score"].to_numpy(float).round(SCORE_DECIMALS),
        }
        if self.settings.strict:
            is_unused = column_sizes(self.annotations.unfolded)[terms] == 0
            columns["flag"] = np.where(is_unused, NEW_TO_ORGANISM, "")
        else:
            columns["flag"] = np.array(["", *BLOCKS.values()])[pairs["block"]]
        return pd.DataFrame(columns, index=pairs.index).assign(doubt=self._doubts_in_words(pairs))

    def _doubts_in_words(self, pairs: pd.DataFrame) -> pd.Series:
        asked = pairs[pairs["doubt"] != 0] if self.settings.strict else pairs
        words = self.doubts.in_words(asked["gene"].to_numpy(), asked["term"].to_numpy()) if len(asked) else []
        return pd.Series(words, asked.index, dtype=str).reindex(pairs.index, fill_value="")

    def table(self, top: int | None = None, *, doubtful: bool = False) -> pd.DataFrame:
        """The ranking as a table, best first.

        Parameters
        ----------
        top
            How many rows to give for each aspect. None gives all.
        doubtful
            Whether to give the doubtful lane in place of the main queue. Under "paper" that lane is empty.

        Returns
        -------
        pandas.DataFrame
            `gene`, `symbol`, `term`, `name`, `aspect`, `score`, and in `doubt` what argues against the pair. `flag`
            marks a term that the organism has never used or, under "paper", the blocked kinds.
        """
        lane = self.pairs[(self.pairs["doubt"] != 0) == doubtful]
        pairs = lane if top is None else lane.groupby("aspect", observed=True).head(top)
        return self.named(pairs).reset_index(drop=True)


class Scope(NamedTuple):
    """The only pairs to rank. The model learns as it would without them, so their scores do not change."""

    genes: Array
    """A mask of the dataset's genes."""
    terms: Array
    """A mask of the ontology's terms."""


class _ScoredBlock(NamedTuple):
    genes: Array
    scores: Array
    """Gene × term, and zero wherever a pair may not be offered."""
    blocked: dict[Block, Array]
    """The scores that the blocked pairs of each kind would have had."""
    doubtful: ScoredPairs | None
    """The pairs that were taken out of `scores` for the doubtful lane."""


class _ByGene(NamedTuple):
    """Pairs that hold for all the entries of a gene."""

    matrix: Matrix
    """Gene × term."""
    gene_of_entry: Array

    @classmethod
    def of(cls, by_entry: Matrix, symbols: Symbols | None) -> "_ByGene":
        if symbols is None:
            return cls(by_entry, np.arange(by_entry.shape[0]))
        return cls(symbols.pooled(by_entry), symbols.of_entry)

    def places(self, entries: Array) -> tuple[Array, Array]:
        """The rows and columns of those pairs in a block of scores for some entries."""
        pairs = self.matrix[self.gene_of_entry[entries]]
        return entry_rows(pairs), pairs.indices


@dataclass(frozen=True)
class _Sieve:
    """Lets through only the scores of the pairs that may be offered."""

    scorer: Scorer
    offered: Offer
    known: _ByGene
    negated: _ByGene
    """The pairs that a NOT row rules out."""
    term_blocks: Array
    doubted: Doubted | None
    """None under the paper's protocol, which takes out neither blocked nor doubtful pairs."""
    wanted: Array
    """`ProductKind` × the problem's terms."""

    def scored(self, genes: Array) -> _ScoredBlock:
        kinds = product_kinds(self.offered.problem.dataset.annotations)[genes]
        scores = np.ascontiguousarray(self.scorer(genes) * self.wanted[kinds])
        scores[self.known.places(genes)] = 0
        if self.offered.allowed_pairs is not None:
            scores *= self.offered.allowed_pairs[genes].toarray()
        if self.offered.symbols is not None and not isinstance(self.scorer, TableScorer):  # its rows stay as they are
            self.offered.symbols.keep_one_entry(genes, scores)
        if self.doubted is None:
            return _ScoredBlock(genes, scores, blocked={}, doubtful=None)
        blocked = self._remove_blocked(genes, scores)
        doubted = self.doubted.of_genes(genes)
        rows = entry_rows(doubted)
        doubtful = ScoredPairs(genes[rows], doubted.indices, scores[rows, doubted.indices])
        scores[rows, doubted.indices] = 0
        return _ScoredBlock(genes, scores, blocked, doubtful)

    def _remove_blocked(self, genes: Array, scores: Array) -> dict[Block, Array]:
        removed = {Block.NOT: _take_out(scores, *self.negated.places(genes))}
        for kind in BLOCKS:
            if kind != Block.NOT:
                removed[kind] = _take_out(scores, slice(None), self.term_blocks == kind)
        return removed


def _take_out(scores: Array, rows: Array | slice, columns: Array) -> Array:
    """Set some scores to zero, and return those of them that were positive."""
    taken = scores[rows, columns]
    scores[rows, columns] = 0
    return taken[taken > 0]


def _count_held_back(blocked: list[dict[Block, Array]], ranked_scores: Array) -> Counter[str]:
    lowest = ranked_scores[HELD_BACK_WITHIN - 1] if len(ranked_scores) >= HELD_BACK_WITHIN else 0
    counts = Counter[str]()
    for by_kind in blocked:
        for kind, scores in by_kind.items():
            counts[BLOCKS[kind]] += int((scores >= lowest).sum())
    return counts


class RankedAspect(NamedTuple):
    pairs: pd.DataFrame
    held_back: Counter[str]


def rank_aspect(
    dataset: Dataset,
    settings: Settings,
    aspect: str,
    *,
    taxon_rules: TaxonRules,
    doubts: Doubts,
    depth: int,
    only_genes: Array | None = None,
    scope: Scope | None = None,
    progress: Progress = silent,
) -> RankedAspect:
    """One aspect's main queue and then its doubtful lane, each best first.

    With `only_genes`, a mask, just those are ranked, just for the main queue, and nothing is explained. Under "strict"
    the entries that share their symbols are ranked too, as they may take a term from them.
    """
    release = dataset.annotations
    in_release = dataset.ids.get_indexer(visible(dataset, settings).ids)
    if only_genes is not None and settings.strict:
        only_genes = symbols_of(release).whole_genes(only_genes)
    offered = offer(dataset, settings, aspect, None if only_genes is None else only_genes[in_release])
    problem = offered.problem
    term_blocks = blocked_terms(dataset.ontology, taxon_rules, release.taxon)[problem.terms]
    negated = as_csr(release.ruled_out[in_release][:, problem.terms])
    scorer = fit(problem, settings, portion(progress, 0, FITTING_SHARE), offered.wanted_by_kind)
    doubted = doubts.among(in_release, problem.terms) if settings.strict else None
    wanted = offered.wanted_by_kind if scope is None else offered.wanted_by_kind & scope.terms[problem.terms]
    if settings.scorer.borrows_terms and wrong_taxon(dataset.ontology, taxon_rules, release.taxon) is None:
        wanted = wanted & ~problem.is_unused  # nothing could tell whether the organism can have them
    known = _ByGene.of(problem.known, offered.symbols)
    sieve = _Sieve(scorer, offered, known, _ByGene.of(negated, offered.symbols), term_blocks, doubted, wanted)
    blocks = gene_blocks(problem, known.gene_of_entry)
    if scope is not None:
        blocks = [kept for genes in blocks if len(kept := genes[scope.genes[in_release[genes]]])]

    each = BEST_OF_EACH if only_genes is None else 1
    shortlist = Shortlist(problem.known.shape, overall=depth, each=each, seed=settings.seed)
    doubtful = Shortlist(problem.known.shape, overall=depth, each=each, seed=settings.seed)
    blocked = []
    scoring = portion(progress, FITTING_SHARE, 1)
    for block in map_in_threads(sieve.scored, blocks, scoring, "scoring genes"):
        shortlist.add(block.genes, block.scores)
        blocked.append(block.blocked)
        if block.doubtful is not None and only_genes is None:
            doubtful.add_pairs(block.doubtful)

    main_queue = shortlist.best_first()
    lane = doubtful.best_first()
    genes, columns, scores = (np.concatenate(parts) for parts in zip(main_queue, lane, strict=True))
    bits = doubts.bits(in_release[lane.genes], problem.terms[lane.columns])
    table = {
        "gene": in_release[genes].astype(np.int32),
        "term": problem.terms[columns].astype(np.int32),
        "aspect": pd.Categorical([aspect], list(ASPECTS)).repeat(len(genes)),
        "score": scorer.stated(scores) if isinstance(scorer, TableScorer) else scores,
        "block": np.where(lookup(negated, genes, columns), np.int8(Block.NOT), term_blocks[columns]),
        "doubt": np.concatenate([np.zeros(len(main_queue.genes), bits.dtype), bits]),
    }
    if only_genes is None and isinstance(scorer, Explainer):
        table |= {DRIVER + signal: added for signal, added in scorer.drivers(genes, columns).items()}
    return RankedAspect(pd.DataFrame(table), _count_held_back(blocked, main_queue.scores))


def rank(
    dataset: Dataset,
    settings: Settings,
    *,
    taxon_rules: TaxonRules,
    doubts: Doubts | None = None,
    depth: int = DEPTH,
    scope: Scope | None = None,
    progress: Progress = silent,
) -> Ranking:
    """The pairs that a dataset's release lacks, in all the chosen aspects. `doubts` defaults to the dataset's own."""
    if depth < 1:
        raise InputError(f"depth must be at least 1, not {depth}.")
    check_enough_to_learn_from(dataset.annotations, settings)
    doubts = doubts or Doubts.of(dataset)
    tables = []
    held_back = Counter[str]()
    with reproducibly():
        for aspect, part in by_aspect(settings, progress):
            if scope is not None and not scope.terms[dataset.ontology.aspect == aspect].any():
                continue
            ranked = rank_aspect(
                dataset,
                settings,
                aspect,
                taxon_rules=taxon_rules,
                doubts=doubts,
                depth=depth,
                scope=scope,
                progress=part,
            )
            tables.append(ranked.pairs)
            held_back.update(ranked.held_back)
        origin = Origin.of(dataset, settings, is_focused=scope is not None)
    pairs = pd.concat(tables)
    # The index is a pair's place in its own aspect, so aspects take turns where scores are equal.
    order = np.lexsort((pairs.index, -pairs["score"], pairs["doubt"] != 0))
    pairs = pairs.iloc[order].reset_index(drop=True)
    no_driver = {name: 0 for name in pairs if name.startswith(DRIVER)}
    return Ranking(dataset.annotations, settings, pairs.fillna(no_driver), dict(held_back), doubts, origin=origin)
