"""What a release holds, and what changed between two, after unfolding."""

from enum import StrEnum

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, column_sizes, lookup, per_value, row_sizes
from gofunc.common.errors import InputError
from gofunc.data.annotations import EVIDENCE_GROUPS, Annotations, Level
from gofunc.data.ontology import ASPECTS

SWING_MIN_ROWS = 50
"""Fewer rows than this from one source are too few to call a pipeline's work."""
SWING_MIN_SHARE = 0.5
"""A source explains a movement only if it made most of it."""


class Change(StrEnum):
    """What happened to a gene and term between two releases."""

    GAINED = "Gained"
    REFINED = "Refined"
    UPGRADED = "Upgraded"
    LOST = "Lost"


KINDS = {
    Change.GAINED.value: "a term in a branch where the gene had none",
    Change.REFINED.value: "a more specific term under one that the gene had",
    Change.UPGRADED.value: "a term that was only electronic and is now curated",
    Change.LOST.value: "a term that the newer release no longer implies",
}
"""What each value of the `change` column means."""
_UNCHANGED = ""


def _check_same_ontology(old: Annotations, new: Annotations) -> None:
    """Terms are compared by position, and positions differ between releases of GO."""
    if old.ontology is not new.ontology and not old.ontology.ids.equals(new.ontology.ids):
        raise InputError("The two releases were read with different ontologies. Read both with the same one.")


def table_one(
    old: Annotations, new: Annotations | None, *, level: Level = "curated", min_genes: int = 3
) -> pd.DataFrame:
    """Count unfolded annotations, as the first paper's Table 1 does.

    Parameters
    ----------
    old
        The release whose terms are counted.
    new
        A later release on the same ontology, if there is one. Then only the genes that both hold are counted.
    level
        The evidence that counts.
    min_genes
        Leave out the terms that fewer genes have in `old`.

    Returns
    -------
    DataFrame
        For each aspect: Genes, Terms and Annotations, and with `new` also In the newer, Change and Growth.
    """
    ontology = old.ontology
    older = old.at(level)
    newer = None
    is_shared = np.ones(len(old.ids), bool)
    if new is not None:
        _check_same_ontology(old, new)
        newer = new.on_genes(old.ids).at(level)
        is_shared = new.ids.get_indexer(old.ids) >= 0
    is_counted = ~ontology.is_root & (column_sizes(older) >= min_genes)

    rows = {}
    for aspect, name in ASPECTS.items():
        terms = np.flatnonzero((ontology.aspect == aspect) & is_counted)
        genes = np.flatnonzero((row_sizes(older[:, terms]) > 0) & is_shared)
        before = older[genes][:, terms].nnz
        rows[name] = {"Genes": len(genes), "Terms": len(terms), "Annotations": before}
        if newer is not None:
            after = newer[genes][:, terms].nnz
            change = after - before
            rows[name] |= {"In the newer": after, "Change": change, "Growth": change / max(before, 1)}
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("Aspect")


def evidence_group(codes: pd.Series) -> Array:
    """Name the group of each evidence code.

    Parameters
    ----------
    codes
        Evidence codes.

    Returns
    -------
    Array
        A key of `EVIDENCE_GROUPS` for each, or "Other".

    Examples
    --------
    >>> evidence_group(pd.Series(["IDA", "IEA", "ECO:0000000"])).tolist()
    ['Experimental', 'Electronic', 'Other']
    """
    group_of = {code: name for name, members in EVIDENCE_GROUPS.items() for code in members}
    return per_value(codes, lambda distinct: distinct.map(group_of).fillna("Other"))


def _statements(release: Annotations) -> pd.DataFrame:
    """The distinct positive rows on terms other than roots."""
    rows = release.rows.assign(curated=release.counts_as("curated"))
    rows = rows[~rows["negated"] & ~release.ontology.is_root[rows["term"]]]
    return rows[["gene", "term", "evidence", "source", "curated"]].drop_duplicates()


def _additions(old: Annotations, new: Annotations) -> pd.DataFrame:
    """The newer release's statements that gain, refine or upgrade a term."""
    statements = _statements(new)
    genes = statements["gene"].to_numpy()
    terms = statements["term"].to_numpy()
    was_held = lookup(old.unfolded, genes, terms)
    was_curated = lookup(old.at("curated"), genes, terms)
    is_upgrade = was_held & ~was_curated & statements["curated"].to_numpy()
    change = np.select(
        [is_upgrade, was_held, old.refines(genes, terms)],
        [Change.UPGRADED.value, _UNCHANGED, Change.REFINED.value],
        default=Change.GAINED.value,
    )
    return statements.assign(change=change)[change != _UNCHANGED]


def _losses(old: Annotations, new: Annotations) -> pd.DataFrame:
    """The older release's statements that the newer does not imply."""
    statements = _statements(old)
    is_kept = lookup(new.unfolded, statements["gene"].to_numpy(), statements["term"].to_numpy())
    return statements[~is_kept].assign(change=Change.LOST.value)


def changes(old: Annotations, new: Annotations) -> pd.DataFrame:
    """List what changed for the genes that two releases both hold.

    Parameters
    ----------
    old, new
        Two releases on the same ontology and the same kind of gene id.

    Returns
    -------
    DataFrame
        A row for each gene, term, evidence code and source: `change` (a `Change`), `gene`, `symbol`, `term`, `name`,
        `aspect`, `evidence`, its `group`, and `source`.
    """
    _check_same_ontology(old, new)
    ontology = old.ontology
    shared_ids = old.ids.intersection(new.ids).sort_values()
    old = old.on_genes(shared_ids)
    new = new.on_genes(shared_ids)

    as_text = {"evidence": str, "source": str}  # each release has categories of its own
    found = pd.concat([_additions(old, new).astype(as_text), _losses(old, new).astype(as_text)])
    found = found.sort_values(["gene", "term"])
    genes = found["gene"].to_numpy()
    terms = found["term"].to_numpy()
    return pd.DataFrame(
        {
            "change": found["change"].array,
            "gene": shared_ids[genes],
            "symbol": new.symbols.array[genes],
            "term": ontology.ids[terms],
            "name": ontology.terms["name"].array[terms],
            "aspect": ontology.aspect[terms],
            "evidence": found["evidence"].array,
            "group": evidence_group(found["evidence"]),
            "source": found["source"].array,
        }
    )


def _swing(movement: str, rows: pd.DataFrame) -> str | None:
    """A sentence on the pipeline that made most of the rows, if there is one. Experiments are no pipeline."""
    counts = rows[rows["group"] != "Experimental"].value_counts(["group", "source"])
    if counts.empty:
        return None
    largest = counts.iloc[0]
    share = largest / len(rows)
    if largest < SWING_MIN_ROWS or share <= SWING_MIN_SHARE:
        return None
    group, source = counts.index[0]
    origin = f"{group.lower()} rows"
    if source:
        origin += f" from {source}"
    return f"{share:.0%} of {movement} is one pipeline's: {origin}."


def swings(found: pd.DataFrame) -> list[str]:
    """Point out each movement that is mostly the work of one kind of evidence from one source.

    Parameters
    ----------
    found
        The result of `changes`.

    Returns
    -------
    list of str
        At most one sentence each on the curated growth, the electronic growth and the losses.
    """
    is_lost = found["change"] == Change.LOST.value
    is_electronic = found["group"] == "Electronic"
    sentences = [
        _swing("the curated growth", found[~is_lost & ~is_electronic]),
        _swing("the electronic growth", found[~is_lost & is_electronic]),
        _swing("the losses", found[is_lost]),
    ]
    return [sentence for sentence in sentences if sentence is not None]


def matching(table: pd.DataFrame, text: str, columns: list[str]) -> pd.DataFrame:
    """Search a table.

    Parameters
    ----------
    table
        Any table.
    text
        What to look for, in any letter case. If it is blank, every row matches.
    columns
        The columns of text to look in.

    Returns
    -------
    DataFrame
        The rows in which any of the columns holds the text.
    """
    text = text.strip()
    if not text:
        return table
    matches_by_column = [table[name].str.contains(text, case=False, regex=False) for name in columns]
    return table[np.any(matches_by_column, axis=0)]
