"""What a release holds, and what changed between two, after unfolding."""

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, column_sizes, lookup, per_value, row_sizes
from gofunc.data.annotations import EVIDENCE_GROUPS, Annotations, Level
from gofunc.data.ontology import ASPECTS

KINDS = {
    "Gained": "a term in a branch where the gene had none",
    "Refined": "a more specific term under one that the gene had",
    "Upgraded": "a term that was only electronic and is now curated",
    "Lost": "a term that the newer release no longer implies",
}


def table_one(
    old: Annotations, new: Annotations | None, *, level: Level = "curated", min_genes: int = 3
) -> pd.DataFrame:
    """The first paper's Table 1: unfolded counts on the older release's terms, and on the genes that both hold."""
    go, older, rows = old.ontology, old.at(level), {}
    later = None if new is None else new.on_genes(old.ids).at(level)
    shared = np.ones(len(old.ids), bool) if new is None else new.ids.get_indexer(old.ids) >= 0
    for aspect, name in ASPECTS.items():
        terms = np.flatnonzero((go.aspect == aspect) & ~go.is_root & (column_sizes(older) >= min_genes))
        genes = np.flatnonzero((row_sizes(older[:, terms]) > 0) & shared)
        before = older[genes][:, terms].nnz
        rows[name] = {"Genes": len(genes), "Terms": len(terms), "Annotations": before}
        if later is not None:
            after = later[genes][:, terms].nnz
            rows[name] |= {"In the newer": after, "Change": after - before, "Growth": (after - before) / max(before, 1)}
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("Aspect")


def evidence_group(codes: pd.Series) -> Array:
    groups = {code: name for name, members in EVIDENCE_GROUPS.items() for code in members}
    return per_value(codes, lambda distinct: distinct.map(groups).fillna("Other"))


def changes(old: Annotations, new: Annotations) -> pd.DataFrame:
    """One row for each change to a gene that both releases hold, by term, evidence code and source."""
    shared, go = old.ids.intersection(new.ids).sort_values(), old.ontology
    old, new = old.on_genes(shared), new.on_genes(shared)

    def stated(release: Annotations) -> pd.DataFrame:
        rows = release.rows.assign(curated=release.counts_as("curated"))
        rows = rows[~rows["negated"] & ~go.is_root[rows["term"]]]
        return rows[["gene", "term", "evidence", "source", "curated"]].drop_duplicates()

    before, after = stated(old), stated(new)
    gene, term = after["gene"].to_numpy(), after["term"].to_numpy()
    had = lookup(old.unfolded, gene, term)
    upgraded = had & after["curated"].to_numpy() & ~lookup(old.at("curated"), gene, term)
    kind = np.select([upgraded, had, old.refines(gene, term)], ["Upgraded", "", "Refined"], "Gained")
    lost = before[~lookup(new.unfolded, before["gene"].to_numpy(), before["term"].to_numpy())]
    parts = [after.assign(change=kind)[kind != ""], lost.assign(change="Lost")]
    found = pd.concat([part.astype({"evidence": str, "source": str}) for part in parts]).sort_values(["gene", "term"])
    gene, term = found["gene"].to_numpy(), found["term"].to_numpy()
    return pd.DataFrame(
        {
            "change": found["change"].array,
            "gene": shared[gene],
            "symbol": new.symbols.array[gene],
            "term": go.ids[term],
            "name": go.terms["name"].array[term],
            "aspect": go.aspect[term],
            "evidence": found["evidence"].array,
            "group": evidence_group(found["evidence"]),
            "source": found["source"].array,
        }
    )


def swings(found: pd.DataFrame) -> list[str]:
    """A sentence for each movement that is mostly the work of one kind of evidence from one source."""
    is_lost, electronic, sentences = found["change"] == "Lost", found["group"] == "Electronic", []
    for what, part in {
        "the curated growth": found[~is_lost & ~electronic],
        "the electronic growth": found[~is_lost & electronic],
        "the losses": found[is_lost],
    }.items():
        counts = part[part["group"] != "Experimental"].value_counts(["group", "source"])
        if len(counts) and counts.iloc[0] >= 50 and (share := counts.iloc[0] / len(part)) > 0.5:
            group, source = counts.index[0]
            origin = f"{group.lower()} rows" + (f" from {source}" if source else "")
            sentences.append(f"{share:.0%} of {what} is one pipeline's: {origin}.")
    return sentences


def matching(table: pd.DataFrame, text: str, columns: list[str]) -> pd.DataFrame:
    """The rows in which any of the columns holds the text, in any letter case."""
    if not text.strip():
        return table
    return table[np.any([table[name].str.contains(text.strip(), case=False, regex=False) for name in columns], axis=0)]
