"""What a ranking was made from, beside its settings, and what it takes to rank another tool's table."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from gofunc.common.arrays import Array, lookup
from gofunc.common.errors import InputError
from gofunc.common.report import Report
from gofunc.data.annotations import Annotations
from gofunc.data.dataset import Dataset
from gofunc.data.product_kinds import KindCounts, product_kinds
from gofunc.data.scored import ScoredDataset
from gofunc.formats.organisms import organism_name
from gofunc.models.registry import DEFAULT_MODEL, SCORE_TABLE
from gofunc.ranking.protocols import is_held_by_gene, offer, visible
from gofunc.ranking.settings import Settings

MAY_HAVE_SEEN_THE_ANSWERS = (
    "If the table was made after the older release, its tool may have seen the answers, and the back-test flatters it."
)


def for_score_table(settings: Settings) -> Settings:
    """The same protocol, with a table in the place of the default model. Another choice of model is refused."""
    model = settings.model
    defaults = Settings(model=model)
    if model not in (DEFAULT_MODEL, SCORE_TABLE) or (settings.p, settings.options) != (defaults.p, defaults.options):
        raise InputError("A table of scores takes the place of a model. Give no model, p or model setting with it.")
    return replace(settings, model=SCORE_TABLE, p=None, options={})


def kinds_of_input(dataset: Dataset) -> frozenset[str]:
    """The names of the feature sets and the other species that a model is given. A table of scores is given none."""
    if isinstance(dataset, ScoredDataset):
        return frozenset()
    species = [organism_name(other.taxon) if other.taxon else "another species" for other in dataset.others]
    return frozenset([*dataset.features, *dataset.sets, *species])


def _is_of_other_kinds(release: Annotations, genes: Array, terms: Array) -> Array:
    kinds = product_kinds(release)
    return KindCounts.of(release.unfolded, kinds).is_of_other_kinds[kinds[genes], terms]


def _table_report(dataset: ScoredDataset, settings: Settings) -> Report:
    """The table's report, with the rows that the protocol leaves out. Blocked pairs are counted with the ranking."""
    ontology = dataset.ontology
    release = dataset.annotations
    genes = dataset.scored_genes()
    terms = dataset.scored_pairs["term"].to_numpy()
    seen_genes = dataset.ids.get_indexer(visible(dataset, settings).ids)
    is_wanted = np.zeros(len(terms), bool)
    is_target = np.zeros(len(terms), bool)
    for aspect in settings.aspects:
        offered = offer(dataset, settings, aspect)
        problem = offered.problem
        for kind, wanted in enumerate(offered.wanted_by_kind):
            is_wanted |= (product_kinds(release)[genes] == kind) & np.isin(terms, problem.terms[wanted])
        is_target |= (ontology.aspect == aspect)[terms] & np.isin(genes, seen_genes[problem.targets])
    if settings.strict:
        is_held = is_held_by_gene(release, settings, genes, terms)
    else:
        is_held = lookup(release.at("curated"), genes, terms)

    causes = {
        "in an aspect that was not chosen": ~np.isin(ontology.aspect, settings.aspects)[terms],
        "the gene has the term already": is_held,
        "only another kind of gene product has the term": _is_of_other_kinds(release, genes, terms),
        f"the term is too {'common' if settings.strict else 'rare, or a root,'} to be offered": ~is_wanted,
        "the gene has no curated term to go on": ~is_target,
    }
    if settings.upgrade:
        causes["not an electronic annotation"] = ~lookup(release.unfolded, genes, terms)
    report = dataset.scores_report
    lines = dataset.scored_pairs["line"].to_numpy()
    is_left = np.ones(len(terms), bool)
    for cause, applies in causes.items():
        report = report.adding("skipped", cause, np.sort(lines[is_left & applies]))
        is_left &= ~applies
    return report


@dataclass(frozen=True)
class Origin:
    """How a ranking came about.

    Attributes
    ----------
    kinds_of_input
        The feature sets and the other species that the model was given, by name.
    had_earlier_release
        Whether it was also given an earlier release.
    is_focused
        Whether only some genes or terms were ranked, so that its ranks are not those of the whole queue.
    report
        What became of the rows of another tool's table. It is empty for a model.
    """

    kinds_of_input: frozenset[str] = frozenset()
    had_earlier_release: bool = False
    is_focused: bool = False
    report: str = ""

    @classmethod
    def of(cls, dataset: Dataset, settings: Settings, *, is_focused: bool) -> Self:
        """That of a ranking of a dataset."""
        report = str(_table_report(dataset, settings)) if isinstance(dataset, ScoredDataset) else ""
        return cls(kinds_of_input(dataset), dataset.previous is not None, is_focused, report)
