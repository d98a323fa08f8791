"""Candidate pairs, and what each signal says of them."""

from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from gofunc.common.arrays import Array, Matrix, as_csr, column_sizes, entry_rows, incidence, row_sizes, with_data
from gofunc.common.caching import once_per_object
from gofunc.data.dataset import Fold, Problem
from gofunc.data.feature_sets import items_of
from gofunc.data.ontology import Ontology
from gofunc.models.ranker import ridge
from gofunc.models.ranker.kernels import overlap, tally
from gofunc.models.ranker.species import other_species
from gofunc.models.ranker.views import View, unit_rows

CONTEXT = "context"
"""The kind of a signal that describes the gene or the term, and may count either way. All others only support."""
_TRUST = {"overall": 2, "terms": 1, "blast": 1, "domains": 1}
_SMOOTHING = 0.02


@dataclass
class Candidates:
    genes: Array
    columns: Array
    signals: dict[tuple[str, str], Array] = field(default_factory=dict)
    """By kind (a key of SIGNALS, or CONTEXT) and name."""


@dataclass(frozen=True)
class _Source:
    """Witnesses that speak for each gene, and the terms that each witness speaks for."""

    kind: str
    name: str
    links: Matrix
    says: Matrix
    trust: tuple[float, float]
    total: Array | None = None
    """For a vote, each gene's weight of voters."""


def _vote(kind: str, name: str, likeness: Matrix, labels: Matrix, may_vote: Array, trust: float) -> _Source:
    """Neighbours vote with the cube of their likeness."""
    weights = with_data(likeness, likeness.data**3 * may_vote[likeness.indices])
    total = weights.sum(axis=1) + np.float32(_SMOOTHING)
    return _Source(kind, name, with_data(weights, weights.data / total[entry_rows(weights)]), labels, (trust, 0), total)


def _rule(kind: str, view: View, tokens: Matrix, labels: Matrix, annotated: Array, share: Array) -> _Source:
    """Of the genes with a token, the share that has the term, where that is well above the term's own share."""
    together = as_csr(tokens.T.astype(np.float32) @ labels)
    chance = together.data / (column_sizes(tokens[annotated])[entry_rows(together)] + 1.5)
    telling = with_data(together, chance * (chance > np.maximum(0.03, 1.5 * share[together.indices])))
    return _Source("own" if kind == "terms" else kind, "rule", tokens[view.genes], telling, (0, 0.8))


def _from_species(view: View, terms: Array, labels: Matrix) -> list[_Source]:
    if (species := other_species(view.dataset)) is None:
        return []
    everyone, sources = np.ones(species.unfolded.shape[0], bool), []
    theirs, tested = species.unfolded[:, terms], species.by_experiment[:, terms]
    for name, links in species.links.items():
        sources.append(_vote("species", name, links[view.genes], theirs, everyone, 1.5))
        sources.append(_vote("species", f"{name} by experiment", links[view.genes], tested, everyone, 0.7))
    if close := [links for name, links in species.links.items() if name != "domain"]:
        # How often each term that a counterpart has also holds here.
        linked = as_csr(sum(close[1:], close[0]) > 0.6)
        offered = as_csr((linked * (row_sizes(view.unfolded) > 0)[:, None]) @ theirs)
        rate = (column_sizes(as_csr(offered.multiply(labels))) + 0.1) / (column_sizes(offered) + 2)
        carried = with_data(as_csr(theirs), rate[as_csr(theirs).indices].astype(np.float32))
        sources.append(_vote("species", "carried over", linked[view.genes].astype(np.float32), carried, everyone, 1))
    return sources


def _sources(view: View, problem: Problem, labels: Matrix, annotated: Array, share: Array) -> list[_Source]:
    terms, sources = problem.terms[problem.wanted], []
    for name, likeness in view.neighbours.items():
        sources.append(
            _vote("terms" if name == "overall" else name, name, likeness, labels, annotated, _TRUST.get(name, 0.5))
        )
    if "overall" in view.neighbours and not view.dataset.annotations.counts_as("curated").all():
        curated = row_sizes(view.curated[:, problem.terms]) > 0
        sources.append(_vote("terms", "curated", view.neighbours["overall"], view.curated[:, terms], curated, 0.5))
    sources += [_rule(kind, view, tokens, labels, annotated, share) for kind, tokens in view.tokens.items()]
    if isinstance(view.dataset, Fold):
        train, weights = ridge.influence(view)
        itself = sparse.eye_array(len(view.genes), format="csr")
        sources.append(
            _Source("domains", "ridge", itself, ridge.predictions(train, weights, labels, annotated), (0, 4))
        )
    return sources + _from_species(view, terms, labels)


@once_per_object
def _words(ontology: Ontology) -> Matrix:
    return unit_rows(items_of(ontology.terms["name"].str.lower(), r"(\w{2,7})\w*").matrix).power(2)


@once_per_object
def _own_words(view: View) -> Matrix:
    return as_csr(view.source.release.direct(view.shown)[view.genes] @ _words(view.dataset.ontology))


def _name_overlap(view: View, rows: Array, terms: Array) -> Array:
    """How much of a term's name, by rare word stems, is in the names of the gene's own terms."""
    return overlap(_own_words(view), _words(view.dataset.ontology), rows, terms)


def candidates(view: View, problem: Problem, each: int) -> Candidates:
    """The most promising novel terms of each of the view's genes."""
    known, wanted = as_csr(view.unfolded[:, problem.terms]), np.flatnonzero(problem.wanted)
    labels, annotated = as_csr(known[:, wanted]).astype(np.float32), row_sizes(known) > 0
    carriers = column_sizes(labels)
    share = carriers / max(annotated.sum(), 1)
    sources = _sources(view, problem, labels, annotated, share)
    common = np.argsort(-carriers, kind="stable")[: 2 * each]
    anyone = sparse.csr_array(np.ones((len(view.genes), 1))), incidence(common * 0, common, (1, len(wanted)))
    pairs, trust = [(s.links, s.says) for s in sources], np.array([*(s.trust for s in sources), (0, 0)])
    rows, terms, said = tally([*pairs, anyone], trust, labels[view.genes], 2 * share, each)

    found = Candidates(view.genes[rows], wanted[terms])
    signals = found.signals
    for number, source in enumerate(sources):
        total, most = said[:, 2 * number], said[:, 2 * number + 1]
        if source.total is None:
            signals[source.kind, f"{source.name} sum"] = np.log1p(total)
            signals[source.kind, f"{source.name} best"] = most
        else:
            signals[source.kind, f"{source.name} vote"] = np.sqrt(total)
            signals[source.kind, f"{source.name} share"] = total
            signals[source.kind, f"{source.name} nearest"] = np.cbrt(most * source.total[rows])
            if isinstance(view.dataset, Fold):
                signals[CONTEXT, f"{source.name} voters"] = np.log1p(source.total[rows])
    signals["common", "carriers"] = np.log1p(carriers[terms])
    for name, tokens in view.tokens.items():
        signals[CONTEXT, f"{name} count"] = np.log1p(row_sizes(tokens))[found.genes]
    if not isinstance(view.dataset, Fold):
        signals["own", "name"] = _name_overlap(view, rows, problem.terms[found.columns])
        signals[CONTEXT, "terms in aspect"] = np.log1p(row_sizes(known))[found.genes]
        signals[CONTEXT, "curated terms"] = np.log1p(row_sizes(view.curated))[found.genes]
    else:
        chance = signals["domains", "ridge best"]
        signals["domains", "ridge odds"] = np.log((100 * chance + 1) / (1.01 - chance))
    return found
