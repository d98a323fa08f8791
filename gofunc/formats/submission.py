"""Writing GAF 2.2 and GPAD 2.0."""

from collections.abc import Iterable
from datetime import date

import pandas as pd

from gofunc.formats.eco import ECO_OF

_RELATION_IDS = {
    "enables": "RO:0002327",
    "involved_in": "RO:0002331",
    "part_of": "BFO:0000050",
    "located_in": "RO:0001025",
}
_ASPECT_LETTERS = {"BP": "P", "MF": "F", "CC": "C"}


def _file(version: str, group: str, rows: Iterable[list[str]]) -> bytes:
    """Every run of white space in a cell becomes one space, so no text can break a row."""
    header = [f"!{version}", f"!generated-by: {group}", f"!date-generated: {date.today()}"]
    lines = ("\t".join(" ".join(cell.split()) for cell in row) for row in rows)
    return "".join(f"{line}\n" for line in (*header, *lines)).encode()


def gaf(rows: pd.DataFrame, group: str) -> bytes:
    """From the fields of decisions, with `relation`, `aspect` and `day` (YYYY-MM-DD)."""
    return _file(
        "gaf-version: 2.2",
        group,
        (
            [
                *(r.db, r.gene, r.symbol or r.gene, r.relation, r.term, r.reference, r.evidence, r.with_from),
                *(_ASPECT_LETTERS[r.aspect], r.name, r.synonyms, r.type or "gene_product", f"taxon:{r.taxon}"),
                *(r.day.replace("-", ""), group, "", ""),
            ]
            for r in rows.itertuples()
        ),
    )


def gpad(rows: pd.DataFrame, group: str) -> bytes:
    return _file(
        "gpad-version: 2.0",
        group,
        (
            [
                *(f"{r.db}:{r.gene}", "", _RELATION_IDS[r.relation], r.term, r.reference, ECO_OF[r.evidence]),
                *(r.with_from, "", r.day, group, "", ""),
            ]
            for r in rows.itertuples()
        ),
    )
