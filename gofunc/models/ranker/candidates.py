"""Choosing each gene's most promising novel terms, and measuring what every signal says of them."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from gofunc.common.arrays import Array, incidence, row_sizes
from gofunc.data.problem import Problem
from gofunc.models.ranker.kernels import tally
from gofunc.models.ranker.pairs import Measure, Pairs
from gofunc.models.ranker.plans import Plan
from gofunc.models.ranker.signals import Signal
from gofunc.models.ranker.sources import Labels, Source, Trust, Vote
from gofunc.models.ranker.views import View

FREQUENCY_TRUST = 2
"""How much a term's frequency counts in choosing the candidates. It decides alone for a gene that has no witness."""


class _Credited(NamedTuple):
    signal: Signal
    source: Source


def find_candidates(view: View, problem: Problem, plan: Plan, per_gene: int) -> Pairs:
    """Find and measure the candidates of a view's genes.

    Parameters
    ----------
    view
        What may be looked at. A term that it shows for a gene is no candidate of that gene.
    problem
        Only its wanted terms are offered.
    plan
        Says which context to measure.
    per_gene
        The most candidates of one gene.

    Returns
    -------
    Pairs
        With all their measures.
    """
    labels = Labels.of(view, problem)
    credited = [_Credited(signal, source) for signal in view.signals for source in signal.sources(view, labels)]
    credited.sort(key=lambda one: one.source.stage)
    sources = [one.source for one in credited] + [_commonest_terms(view, labels, per_gene)]
    rows, columns, support = tally(
        [(source.witnesses, source.terms) for source in sources],
        np.array([source.trust for source in sources]),
        labels.matrix[view.genes],
        FREQUENCY_TRUST * labels.frequency,
        per_gene,
    )
    pairs = Pairs(view, labels, rows, view.genes[rows], columns, measures={})
    _measure_sources(pairs, credited, support, plan)
    _measure_rest(pairs, plan)
    return pairs


def _commonest_terms(view: View, labels: Labels, per_gene: int) -> Source:
    """A witness for all genes that makes the commonest terms eligible: twice `per_gene`, as a gene has some."""
    commonest = np.argsort(-labels.carriers, kind="stable")[: 2 * per_gene]
    for_every_gene = sparse.csr_array(np.ones((len(view.genes), 1)))
    terms = incidence(np.zeros_like(commonest), commonest, (1, len(labels.terms)))
    return Source("commonest", for_every_gene, terms, Trust())


def _measure_sources(pairs: Pairs, credited: list[_Credited], support: Array, plan: Plan) -> None:
    for number, (signal, source) in enumerate(credited):
        total = support[:, 2 * number]
        strongest = support[:, 2 * number + 1]
        for name, values in source.measures(pairs.rows, total, strongest).items():
            pairs.measures[Measure(signal.name, f"{source.name} {name}")] = values
        if plan.weighs_turnout and isinstance(source, Vote):
            pairs.measures[Measure(None, f"{signal.name} {source.name} turnout")] = np.log1p(source.turnout[pairs.rows])


def _measure_rest(pairs: Pairs, plan: Plan) -> None:
    view = pairs.view
    for signal in view.signals:
        for name, by_column in signal.measure_terms(pairs.labels).items():
            pairs.measures[Measure(signal.name, name)] = by_column[pairs.columns]
    for signal, tokens in view.tokens.items():
        pairs.measures[Measure(None, f"{signal.name} count")] = np.log1p(row_sizes(tokens.matrix))[pairs.genes]
    for signal in view.signals:
        for name, values in signal.measure_pairs(pairs).items():
            pairs.measures[Measure(signal.name, name)] = values
    for name, describe_genes in plan.context.items():
        pairs.measures[Measure(None, name)] = describe_genes(view, pairs.labels)[pairs.genes]
