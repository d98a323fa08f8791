"""What each protocol lets a model see and offer."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from gofunc.common.arrays import Array, Matrix, as_csr, lookup, row_sizes
from gofunc.common.caching import job_cache, once_per_job
from gofunc.data.annotations import Annotations
from gofunc.data.dataset import Dataset
from gofunc.data.problem import Problem
from gofunc.data.product_kinds import KindCounts, product_kinds
from gofunc.ranking.settings import Settings
from gofunc.ranking.symbols import Symbols, symbols_of

SMALLEST_CAP = 10
"""Under strict, a term that this many genes carry is always specific enough, or a small release would offer nothing."""
PAPER_MIN_GENES = 3
"""Domeniconi et al. leave out the terms that fewer genes carry."""


def one_blas_thread() -> threadpool_limits:
    """Give each BLAS call one thread, so that sums never depend on the number of cores."""
    import scipy.linalg  # noqa: F401  (its BLAS must be loaded to be limited)

    return threadpool_limits(1)


@contextmanager
def reproducibly() -> Iterator[None]:
    """Do one job, with one BLAS thread and a cache for the results that its aspects share."""
    with one_blas_thread(), job_cache():
        yield


def hides_iea(settings: Settings) -> bool:
    return not settings.strict or settings.upgrade


def visible(dataset: Dataset, settings: Settings) -> Dataset:
    """The part of a dataset that the model may see."""
    return dataset.curated if hides_iea(settings) else dataset


def is_held_by_gene(release: Annotations, settings: Settings, entries: Array, terms: Array) -> Array:
    """Whether some entry with the same symbol has each pair's term, among the rows that a model may see."""
    symbols = symbols_of(release)
    held = symbols.pooled(release.at("curated" if hides_iea(settings) else "any"))
    return lookup(held, symbols.of_entry[entries], terms)


@dataclass(frozen=True)
class Offer:
    """One aspect's problem, narrowed to the genes and terms that the protocol allows."""

    problem: Problem
    """Its wanted terms are those of any kind of gene product."""
    wanted_by_kind: Array
    """`ProductKind` × term: what may be offered to each kind."""
    allowed_pairs: Matrix | None = None
    """Gene × term. If it is set, no other pair may be offered."""
    symbols: Symbols | None = None
    """If it is set, entries that share a symbol are one gene, and the problem's targets have them side by side."""


@dataclass(frozen=True)
class _Rules:
    """The settings that decide an offer. Runs that differ only in p or the seed share one."""

    min_genes: int
    strict: bool
    max_share: float
    upgrade: bool
    borrows_terms: bool


def offer(dataset: Dataset, settings: Settings, aspect: str, genes: Array | None = None) -> Offer:
    """What may be offered in one aspect. `genes` is a mask over the visible genes that narrows it further."""
    model = settings.scorer
    borrows_terms = model.borrows_terms and model.min_genes == 1 and not hides_iea(settings)
    rules = _Rules(model.min_genes, settings.strict, settings.max_share, settings.upgrade, borrows_terms)
    mask = None if genes is None else genes.tobytes()
    return _offer(dataset, visible(dataset, settings), aspect, rules, mask)


@once_per_job()
def _offer(dataset: Dataset, seen: Dataset, aspect: str, rules: _Rules, gene_mask: bytes | None) -> Offer:
    problem = seen.problem(aspect, rules.min_genes)
    release = (dataset if rules.strict else seen).annotations
    in_aspect = np.flatnonzero(dataset.ontology.aspect == aspect)
    if rules.borrows_terms:
        problem = problem.with_terms(_shown_in_other_species(seen, in_aspect))
    counted = release.unfolded[:, in_aspect]
    kinds = product_kinds(release)
    by_kind = _wanted_by_kind(KindCounts.of(counted, kinds), rules)[:, np.searchsorted(in_aspect, problem.terms)]
    is_target = np.ones(len(seen.ids), bool) if rules.strict else row_sizes(counted) > 0
    if gene_mask is not None:
        is_target = is_target & np.frombuffer(gene_mask, bool)

    targets = _alike_together(problem, np.flatnonzero(is_target))
    is_wanted = by_kind[np.unique(kinds)].any(axis=0)
    narrowed = replace(
        problem, targets=targets, wanted=is_wanted, best_only=not rules.upgrade, lacks_iea=seen is not dataset
    )
    if not rules.strict:
        return Offer(narrowed, by_kind)
    seen_genes = dataset.ids.get_indexer(seen.ids)
    symbols = symbols_of(dataset.annotations).among(seen_genes)
    electronic = as_csr(release.unfolded[seen_genes][:, problem.terms]) if rules.upgrade else None
    return Offer(replace(narrowed, targets=symbols.side_by_side(targets)), by_kind, electronic, symbols)


def _shown_in_other_species(dataset: Dataset, terms: Array) -> Array:
    """Those of some terms that a gene of another species has by experiment, less the roots."""
    is_shown = np.zeros(len(dataset.ontology), bool)
    for other in dataset.others:
        is_shown[other.at("experiment").indices] = True
    return terms[(is_shown & ~dataset.ontology.is_root)[terms]]


def _wanted_by_kind(counts: KindCounts, rules: _Rules) -> Array:
    """Kind × term. Under strict a term must be specific both within the kind and in the whole release."""
    if not rules.strict:
        return counts.carriers >= PAPER_MIN_GENES
    is_specific = counts.carriers <= np.maximum(SMALLEST_CAP, rules.max_share * counts.annotated)
    is_specific &= counts.carriers.sum(axis=0) <= max(SMALLEST_CAP, rules.max_share * counts.annotated.sum())
    return is_specific & ~counts.is_of_other_kinds


def _alike_together(problem: Problem, genes: Array) -> Array:
    """The genes in an order that puts those with the same terms side by side, so that a block scores them once."""
    signature = problem.known @ np.sqrt(np.arange(problem.width) + 2.0)
    return genes[np.argsort(signature[genes], kind="stable")]
