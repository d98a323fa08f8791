"""Writing GAF 2.2 and GPAD 2.0."""

from collections.abc import Iterable, Iterator
from datetime import date

import pandas as pd

from gofunc.formats.eco import ECO_OF
from gofunc.formats.relations import RELATION_IDS

_ASPECT_LETTERS = {"BP": "P", "MF": "F", "CC": "C"}


def gaf(rows: pd.DataFrame, group: str) -> bytes:
    """Write GAF 2.2.

    Parameters
    ----------
    rows
        The fields of decisions, with `negated`, `aspect` and `day` (YYYY-MM-DD).
    group
        Who made the annotations, for the header and the column Assigned By.

    Returns
    -------
    bytes
    """
    return _file("gaf-version: 2.2", group, _gaf_rows(rows, group))


def gpad(rows: pd.DataFrame, group: str) -> bytes:
    """Write GPAD 2.0, from the same arguments as `gaf`."""
    return _file("gpad-version: 2.0", group, _gpad_rows(rows, group))


def _gaf_rows(rows: pd.DataFrame, group: str) -> Iterator[list[str]]:
    for row in rows.itertuples():
        yield [
            row.db,
            row.gene,
            row.symbol or row.gene,
            f"NOT|{row.relation}" if row.negated else row.relation,
            row.term,
            row.reference,
            row.evidence,
            row.with_from,
            _ASPECT_LETTERS[row.aspect],
            row.name,
            row.synonyms,
            row.type,
            f"taxon:{row.taxon}",
            row.day.replace("-", ""),
            group,
            "",  # annotation extension
            "",  # gene product form
        ]


def _gpad_rows(rows: pd.DataFrame, group: str) -> Iterator[list[str]]:
    for row in rows.itertuples():
        yield [
            f"{row.db}:{row.gene}",
            "NOT" if row.negated else "",
            RELATION_IDS[row.relation],
            row.term,
            row.reference,
            ECO_OF[row.evidence],
            row.with_from,
            "",  # interacting taxon
            row.day,
            group,
            "",  # annotation extensions
            "",  # annotation properties
        ]


def _file(version: str, group: str, rows: Iterable[list[str]]) -> bytes:
    """Every run of white space in a cell becomes one space, so no text can break a row."""
    lines = [f"!{version}", f"!generated-by: {group}", f"!date-generated: {date.today()}"]
    for row in rows:
        lines.append("\t".join(" ".join(cell.split()) for cell in row))
    return "".join(f"{line}\n" for line in lines).encode()
