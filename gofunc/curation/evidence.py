"""What a prediction rests on, in terms that a curator can follow up."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, Matrix, as_csr, column_sizes, row_of
from gofunc.data.annotations import EXPERIMENTAL, Annotations
from gofunc.data.dataset import Dataset
from gofunc.models.ranker.species import LINKS, other_species
from gofunc.models.ranker.views import SIGNALS, View, whole

SHOWN = 8
LEAST_LIKENESS = 0.15
_LIKENESS = {
    "terms": "annotations",
    "names": "name",
    "cited": "with/from",
    "papers": "papers",
    "domains": "domains",
    "blast": "BLAST hit",
    "partners": "partner or cited",
}
_WITNESS_COLUMNS = ["gene", "symbol", "taxon", "link", "likeness", "term", "evidence", "references"]


@dataclass(frozen=True)
class Support:
    witnesses: pd.DataFrame
    """Related genes, here and in other species, that have the term: why they are related, and on what evidence."""
    companions: pd.DataFrame
    """The gene's domains, terms and papers, with how many other genes that have each also have the term."""
    papers: list[str]
    """The distinct papers behind the witnesses' experimental rows."""


def drivers_in_words(added: Mapping[str, float]) -> str:
    """
    >>> drivers_in_words({"blast": 3.0, "papers": 1.0, "names": 0.01})
    'BLAST hits (75%), shared papers (25%)'
    """
    support = {kind: value for kind, value in added.items() if value > 0 and kind != "common"}
    total, ranked = sum(support.values()), sorted(support, key=lambda kind: -support[kind])
    return ", ".join(
        f"{SIGNALS[kind]} ({support[kind] / total:.0%})" for kind in ranked if support[kind] >= 0.05 * total
    )


class _Rows:
    """A release's rows, gene by gene."""

    def __init__(self, release: Annotations) -> None:
        self.release, genes = release, release.rows["gene"].to_numpy()
        self._order = np.argsort(genes, kind="stable")
        self._first = np.searchsorted(genes[self._order], np.arange(len(release.ids) + 1))

    def of(self, genes: Array | list[int]) -> pd.DataFrame:
        at = np.concatenate([self._order[:0], *(self._order[self._first[g] : self._first[g + 1]] for g in genes)])
        return self.release.rows.take(at)


def _joined(values: list[str]) -> str:
    return ", ".join(
        sorted(set(values) - {""}, key=lambda value: (value not in EXPERIMENTAL, value[:4] != "PMID", value))
    )


@dataclass(frozen=True, eq=False)
class Evidence:
    """`seen` is what the model saw; `release` is the whole release, electronic rows too."""

    seen: Dataset
    release: Annotations

    @cached_property
    def _view(self) -> View:
        return whole(self.seen)

    @cached_property
    def _rows(self) -> list[_Rows]:
        return [_Rows(release) for release in (self.release, self.seen.annotations, *self.seen.others)]

    @cached_property
    def _holders(self) -> dict[str, Array]:
        return {kind: column_sizes(tokens) for kind, tokens in self._view.tokens.items()}

    @cached_property
    def _by_term(self) -> Matrix:
        return as_csr(self._view.unfolded.T)

    def known_terms(self, gene: int) -> pd.DataFrame:
        """A gene's stated terms with their evidence, experimental ones first."""
        go, rows = self.release.ontology, self._rows[0].of([gene])
        grouped: dict[tuple[int, bool], tuple[list[str], list[str]]] = {}
        for term, negated, code, reference in zip(
            *(rows[n] for n in ("term", "negated", "evidence", "reference")), strict=True
        ):
            codes, references = grouped.setdefault((term, negated), ([], []))
            codes.append(code)
            references += reference.split("|")
        ranked = sorted(grouped, key=lambda key: (EXPERIMENTAL.isdisjoint(grouped[key][0]), key))
        names = go.terms["name"].array
        table = [(go.ids[t], "NOT " * no + names[t], go.aspect[t], *map(_joined, grouped[t, no])) for t, no in ranked]
        return pd.DataFrame(table, columns=["term", "name", "aspect", "evidence", "references"])

    def _witnesses(
        self, source: _Rows, likeness: dict[str, Array], genes: Array, term: int, papers: set[str]
    ) -> list[tuple]:
        release, go = source.release, source.release.ontology
        strength = np.sum(list(likeness.values()), axis=0)
        related = np.flatnonzero(np.max(list(likeness.values()), axis=0, initial=0) >= LEAST_LIKENESS)
        chosen = related[np.argsort(-strength[related], kind="stable")[:SHOWN]]
        rows = source.of(genes[chosen])
        rows = rows[~rows["negated"] & np.isin(rows["term"], row_of(go.below, term))]
        records, found = list(zip(*(rows[n] for n in ("gene", "term", "evidence", "reference")), strict=True)), []
        for at in chosen:
            own = [record for record in records if record[0] == genes[at]]
            tested = [ref for _, _, code, cell in own if code in EXPERIMENTAL for ref in cell.split("|")]
            papers.update(ref for ref in tested if ref.startswith("PMID:"))
            links = sorted(
                (kind for kind in likeness if likeness[kind][at] >= LEAST_LIKENESS), key=lambda k: -likeness[k][at]
            )
            names = "; ".join(sorted({go.terms["name"].array[record[1]] for record in own}))
            codes, references = _joined([r[2] for r in own]), _joined([ref for r in own for ref in r[3].split("|")])
            about = release.ids[genes[at]], release.symbols.iloc[genes[at]], release.taxon
            found.append((*about, ", ".join(links), max(v[at] for v in likeness.values()), names, codes, references))
        return found

    def _elsewhere(self, gene: int, term: int, papers: set[str]) -> list[tuple]:
        if (species := other_species(self.seen)) is None or not species.links:
            return []
        own, found, start = {LINKS[kind]: links[[gene]].toarray()[0] for kind, links in species.links.items()}, [], 0
        for source in self._rows[2:]:
            span = slice(start, start := start + len(source.release.ids))
            genes = np.flatnonzero(np.sum([values[span] for values in own.values()], axis=0))
            genes = genes[source.release.unfolded[genes][:, [term]].toarray()[:, 0]]
            found += self._witnesses(source, {k: v[span][genes] for k, v in own.items()}, genes, term, papers)[
                : SHOWN // 2
            ]
        return found

    def _companions(self, gene: int, term: int, carriers: Array) -> pd.DataFrame:
        view, go = self._view, self.seen.ontology
        found: list[tuple[str, str, str, int, int]] = []
        sets = [self.seen.features[name].columns for name in ("interpro", "structure") if name in self.seen.features]
        for kind, label, ids in (
            ("domains", "Domain", sets[0].append(sets[1:]) if sets else None),
            ("cited", "With/from", view.source.cited.columns),
            ("papers", "Paper", view.source.papers.columns),
            ("terms", "Own term", go.ids),
        ):
            if ids is None:
                continue
            own = row_of(view.tokens[kind], gene)
            if kind == "terms":  # as stated, and outside the predicted term's own ancestry
                own = np.setdiff1d(np.intersect1d(own, self._rows[1].of([gene])["term"]), row_of(go.closure, term))
            both, others = column_sizes(view.tokens[kind][carriers])[own], self._holders[kind][own] - 1
            for token, k, n in zip(own, both, others, strict=True):
                if ids[token].removeprefix("InterPro:") in {row[1] for row in found}:
                    continue  # a domain that an IEA row cites as well
                if k and k >= max(0.1, 3 * len(carriers) / len(self.seen.ids)) * n:
                    name = go.terms["name"].array[token] if kind == "terms" else ""
                    name = name or self.seen.feature_names.get(ids[token].removeprefix("InterPro:"), "")
                    found.append((label, ids[token], name, k, n))
        found.sort(key=lambda row: -row[3] / (row[4] + 1.5))
        return pd.DataFrame(found[:SHOWN], columns=["kind", "id", "name", "with_term", "of_genes"])

    def support(self, gene_id: str, term: int) -> Support:
        view, gene, papers = self._view, self.seen.ids.get_loc(gene_id), set[str]()
        carriers = np.setdiff1d(row_of(self._by_term, term), [gene])
        likeness = {_LIKENESS[k]: v[carriers] @ v[[gene]].toarray()[0] for k, v in view.vectors.items()}
        likeness |= {_LIKENESS[k]: links[[gene]].toarray()[0][carriers] for k, links in view.links.items()}
        witnesses = self._witnesses(self._rows[1], likeness, carriers, term, papers) + self._elsewhere(
            gene, term, papers
        )
        table = pd.DataFrame(witnesses, columns=_WITNESS_COLUMNS).sort_values(
            "likeness", ascending=False, kind="stable"
        )
        return Support(table, self._companions(gene, term, carriers), sorted(papers))
