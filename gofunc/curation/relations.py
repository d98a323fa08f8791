"""The relation between a gene product and a term: which ones fit, and which one a release would use."""

from typing import NamedTuple

import numpy as np

from gofunc.common.arrays import Array, Matrix, as_csr, column_sizes, entry_rows, lookup, per_value, row_sizes
from gofunc.common.caching import once_per_object
from gofunc.data.annotations import Annotations
from gofunc.data.ontology import IS_A, Ontology
from gofunc.formats.relations import RELATION_IDS, relation_in
from gofunc.ranking.blocks import CATALYTIC

PROTEIN_COMPLEX = "GO:0032991"
"""The id of protein-containing complex. A gene product is part of a complex, and located in any other component."""
LARGEST_COMPLEX = 150
"""A term with more genes is a class of complexes, such as catalytic complex, whose members share no activity."""
CORE_ACTIVITIES = (CATALYTIC, "GO:0005215")
"""Catalytic and transporter activity. In a complex these lie in a few subunits, and the others contribute to them."""
LEAST_HOLDERS = 2
"""One gene's relation does not show how a whole release uses a term."""

_UPSTREAM = tuple(name for name in RELATION_IDS if name.startswith("acts_upstream_of"))
_FITTING = {
    "MF": ("enables", "contributes_to"),
    "BP": ("involved_in", *_UPSTREAM),
    "CC": ("located_in", "is_active_in", "colocalizes_with"),
}
_FITTING_A_COMPLEX = ("part_of",)
DEFAULTS = frozenset(fitting[0] for fitting in [*_FITTING.values(), _FITTING_A_COMPLEX])
"""The relations that are some term's default."""
WEAKER = frozenset(["contributes_to", "colocalizes_with", *_UPSTREAM])
"""The relations that claim less than their term's default."""
_USUAL_WEAKER = {"MF": "contributes_to", "BP": "acts_upstream_of_or_within", "CC": "colocalizes_with"}


@once_per_object
def is_complex(ontology: Ontology) -> Array:
    """A mask of protein-containing complex and its subclasses. A place on a complex, which is part_of it, is none."""
    subclasses = ontology.parents == IS_A
    mask = np.asarray(ontology.ids == PROTEIN_COMPLEX)
    while (found := subclasses @ mask & ~mask).any():
        mask = mask | found
    return mask


def allowed_relations(ontology: Ontology, term: int) -> tuple[str, ...]:
    """List GAF 2.2's relations that fit a term.

    Parameters
    ----------
    ontology
        Any release of GO.
    term
        A position in it.

    Returns
    -------
    tuple of str
        The default comes first.

    Examples
    --------
    >>> from gofunc import example
    >>> go = example.ontology()
    >>> allowed_relations(go, go.position("GO:0003824"))
    ('enables', 'contributes_to')
    """
    return _FITTING_A_COMPLEX if is_complex(ontology)[term] else _FITTING[ontology.aspect[term]]


def _by_aspect(ontology: Ontology, terms: Array, relation_of: dict[str, str]) -> Array:
    """Each term's relation by its aspect, except that a complex has only the one."""
    relations = np.empty(len(terms), object)
    aspects = ontology.aspect[terms]
    for aspect, relation in relation_of.items():
        relations[aspects == aspect] = relation
    relations[is_complex(ontology)[terms]] = _FITTING_A_COMPLEX[0]
    return relations


def default_relations(ontology: Ontology, terms: Array) -> Array:
    """Give each term the relation that stands when nothing says otherwise.

    Parameters
    ----------
    ontology
        Any release of GO.
    terms
        Positions in it.

    Returns
    -------
    array of str
        enables, involved_in, part_of or located_in.
    """
    return _by_aspect(ontology, np.asarray(terms, int), {aspect: fitting[0] for aspect, fitting in _FITTING.items()})


@once_per_object
def stated_relations(release: Annotations) -> Array:
    """The relation of each of a release's rows, without any NOT, as GAF 2.2 would have it.

    Older formats name a relation only where it is a weaker one, and GPAD 1 says part_of of every component. So a row
    gets its term's default unless it names a relation that fits, or a weaker one.
    """
    ontology = release.ontology
    terms = release.rows["term"].to_numpy()
    relations = default_relations(ontology, terms)
    names = list(RELATION_IDS)
    named = per_value(release.rows["qualifier"], lambda cells: [[*names, ""].index(relation_in(c)) for c in cells])
    for aspect, fitting in _FITTING.items():
        in_aspect = (ontology.aspect == aspect)[terms]
        for relation in fitting[1:]:
            says_it = in_aspect & (named == names.index(relation))
            relations[says_it if relation in WEAKER else says_it & ~is_complex(ontology)[terms]] = relation
    return relations


@once_per_object
def is_weaker(release: Annotations) -> Array:
    """A mask of the rows whose relation claims less than the default."""
    return per_value(release.rows["qualifier"], lambda cells: cells.map(relation_in).isin(WEAKER))


class _Usage(NamedTuple):
    """How a release's curated rows relate genes to terms."""

    mostly_weaker: Array
    """A mask of the terms that most of their genes hold only by a weaker relation."""
    contributes_to: Matrix
    """Gene × the functions that it is stated to contribute to."""
    complexes: Matrix
    """Gene × the complexes that it is part of, holding each one's number of genes."""
    holders: Matrix
    """Complex × function: how many of its subunits have the function."""
    contributors: Matrix
    """Complex × function: how many of those contribute to it."""
    core_activities: list[tuple[Array, Array]]
    """For each of `CORE_ACTIVITIES`: a mask of its terms, and one of the genes that enable any, on any evidence."""


@once_per_object
def _usage(release: Annotations) -> _Usage:
    ontology = release.ontology
    terms = release.rows["term"].to_numpy()
    # Pipelines say "enables" of every subunit that has the domain, so only curators' rows tell the relations apart.
    curated = release.counts_as("curated") & ~release.rows["negated"].to_numpy()
    weaker = is_weaker(release)
    is_function = (ontology.aspect == "MF")[terms]

    holders = column_sizes(release.unfold(curated))
    only_weaker = holders - column_sizes(release.unfold(curated & ~weaker))
    mostly_weaker = (only_weaker >= LEAST_HOLDERS) & (2 * only_weaker > holders)

    members = release.unfold(is_complex(ontology)[terms] & ~weaker)
    sizes = column_sizes(members)
    complexes = as_csr(members.multiply(sizes * (is_complex(ontology) & (sizes <= LARGEST_COMPLEX))))
    subunits = as_csr((complexes > 0).T.astype(np.int32))
    contributing = curated & is_function & weaker
    core_activities = []
    for activity in CORE_ACTIVITIES:
        under = ontology.under(ontology.positions([activity]))
        enabling = under[terms] & ~weaker & ~release.rows["negated"].to_numpy()
        core_activities.append((under, row_sizes(release.direct(enabling)) > 0))
    return _Usage(
        mostly_weaker,
        release.direct(contributing),
        complexes,
        holders=as_csr(subunits @ release.unfold(curated & is_function)),
        contributors=as_csr(subunits @ release.unfold(contributing)),
        core_activities=core_activities,
    )


def contributes(release: Annotations, genes: Array, terms: Array) -> Array:
    """Tell which functions belong to the gene's complex, and not to the gene alone.

    Parameters
    ----------
    release
        Whose curated rows decide.
    genes, terms
        The positions of each pair's gene and term.

    Returns
    -------
    array of bool
        True where the gene contributes to the term or to a broader one. Otherwise the smallest of its complexes in
        which any subunit has the function decides: true if at least half of those subunits contribute to it, or if it
        is a catalytic or transporter activity and the gene has none of that kind.
    """
    usage = _usage(release)
    found = np.zeros(len(genes), bool)
    functions = np.flatnonzero(release.ontology.aspect[terms] == "MF")
    genes, terms = genes[functions], terms[functions]

    complexes = usage.complexes[genes]
    pairs = entry_rows(complexes)
    holders = lookup(usage.holders, complexes.indices, terms[pairs])
    contributors = lookup(usage.contributors, complexes.indices, terms[pairs])
    telling = np.flatnonzero(holders > 0)
    by_size = telling[np.argsort(complexes.data[telling], kind="stable")]
    smallest = by_size[np.unique(pairs[by_size], return_index=True)[1]]
    found[functions[pairs[smallest]]] = 2 * contributors[smallest] >= holders[smallest]

    subunits = pairs[smallest]
    for is_activity, has_its_own in usage.core_activities:
        found[functions[subunits]] |= is_activity[terms[subunits]] & ~has_its_own[genes[subunits]]

    own = as_csr(usage.contributes_to[genes].multiply(release.ontology.closure[terms]))
    found[functions[entry_rows(own)]] = True
    return found


def usual_relations(release: Annotations, genes: Array, terms: Array) -> Array:
    """Give each pair the relation that a release uses for that term and such a gene.

    Parameters
    ----------
    release
        Whose curated rows decide.
    genes, terms
        The positions of each pair's gene and term. A gene at -1, which the release lacks, goes by its term alone.

    Returns
    -------
    array of str
        contributes_to for a subunit and its complex's function. Otherwise the term's default, unless most of the
        genes that have the term hold it only by a weaker relation.
    """
    genes, terms = np.asarray(genes, int), np.asarray(terms, int)
    ontology = release.ontology
    weaker = _usage(release).mostly_weaker[terms]
    known = genes >= 0
    weaker[known] |= contributes(release, genes[known], terms[known])
    return np.where(weaker, _by_aspect(ontology, terms, _USUAL_WEAKER), default_relations(ontology, terms))
