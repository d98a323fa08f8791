"""What a release states of some genes, or from one paper, with a line for each claim."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array
from gofunc.curation.lookup import rows_of_paper
from gofunc.curation.papers import rows_of_genes
from gofunc.curation.relations import stated_relations
from gofunc.data.annotations import EXPERIMENTAL, Annotations
from gofunc.data.ontology import ASPECTS

COLUMNS = ["symbol", "term", "name", "aspect", "relation", "negated", "evidence", "references"]


def listed(values: Iterable[str]) -> str:
    """Distinct evidence codes or references, with experimental codes and papers first.

    >>> listed(["IEA", "IMP", "IEA", ""])
    'IMP, IEA'
    """

    def order(value: str) -> tuple[bool, bool, str]:
        return value not in EXPERIMENTAL, not value.startswith("PMID"), value

    return ", ".join(sorted(set(values) - {""}, key=order))


def _claims(release: Annotations, rows: Array) -> pd.DataFrame:
    """Rows that agree in symbol, term and relation make one line. NOTs come first in an aspect, then experiments."""
    ontology = release.ontology
    chosen = release.rows.iloc[rows]
    terms = chosen["term"].to_numpy()
    claims = zip(
        release.symbols.iloc[chosen["gene"]],
        ontology.ids[terms],
        ontology.terms["name"].iloc[terms],
        ontology.aspect[terms].tolist(),
        stated_relations(release)[rows],
        chosen["negated"].tolist(),
        strict=True,
    )
    codes = defaultdict(list)
    references: dict[tuple, list[str]] = defaultdict(list)
    for claim, code, reference in zip(claims, chosen["evidence"], chosen["reference"], strict=True):
        codes[claim].append(code)
        references[claim] += reference.split("|")

    def order(claim: tuple[str, str, str, str, str, bool]) -> tuple[object, ...]:
        symbol, _, name, aspect, _, is_negated = claim
        return symbol.lower(), list(ASPECTS).index(aspect), not is_negated, EXPERIMENTAL.isdisjoint(codes[claim]), name

    lines = [(*claim, listed(codes[claim]), listed(references[claim])) for claim in sorted(codes, key=order)]
    return pd.DataFrame(lines, columns=COLUMNS).astype({"negated": bool})


def of_genes(release: Annotations, genes: Iterable[int]) -> pd.DataFrame:
    """The claims about the genes at some positions, with `COLUMNS`."""
    return _claims(release, rows_of_genes(release)[np.fromiter(genes, int)].indices)


def of_paper(release: Annotations, reference: str) -> pd.DataFrame:
    """The claims of the rows that cite a paper, with `COLUMNS`."""
    return _claims(release, rows_of_paper(release, reference))
