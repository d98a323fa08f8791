"""A sheet of decisions to learn from. Nothing is saved, so its rows need no curator and no evidence."""

import tempfile
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from gofunc.common.report import Report
from gofunc.curation.entries import ANNOTATING
from gofunc.curation.importing import usable_rows
from gofunc.curation.lessons import MEANINGS, standard_reasons
from gofunc.curation.queue import STATE_COLUMNS
from gofunc.data.annotations import Annotations
from gofunc.data.links import Links
from gofunc.formats.organisms import organism_name
from gofunc.formats.sheets import read_triage_sheet, tsv


class DecidedSheet(NamedTuple):
    decisions: pd.DataFrame
    """With `gofunc.curation.queue.STATE_COLUMNS`, under the release's own ids."""
    report: Report


def _read_table(table: pd.DataFrame) -> pd.DataFrame:
    """A table in memory may be as loosely written as a file, so it goes through the same reader."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "decisions")
        path.write_bytes(tsv(table))
        return read_triage_sheet(path)


def read_decisions(sheet: Path | pd.DataFrame, release: Annotations, links: Links) -> DecidedSheet:
    """The usable rows of a triage sheet, and what became of the others. A sheet that contradicts itself is refused."""
    rows = read_triage_sheet(sheet) if isinstance(sheet, Path) else _read_table(sheet)
    report = Report(sheet.name if isinstance(sheet, Path) else "decisions", "triage sheet", len(rows))
    if "taxon" in rows and release.taxon:
        own_organisms = set(map(organism_name, ["", *release.genes["taxon"].unique()]))
        is_own = rows["taxon"].map(organism_name).isin(own_organisms)
        report = report.adding("skipped", "of another organism", rows["line"][~is_own].to_numpy())
        rows = rows[is_own]
    rows, report = usable_rows(rows, report, release, links)

    decisions = rows.assign(gene=release.ids[rows["gene"]]).reindex(columns=STATE_COLUMNS, fill_value="").astype(str)
    decisions["reason"] = standard_reasons(decisions["reason"])
    is_unknown = (decisions["decision"] == "reject") & ~decisions["reason"].isin(["", "Other", *MEANINGS])
    cause = f"its reason is none of Review's ({', '.join(MEANINGS)}), so it teaches as a rejection with no reason"
    report = report.adding("noted", cause, rows["line"][is_unknown].to_numpy())

    # A copy of a row, with another term, adds that term and swaps none.
    decided_pairs = pd.MultiIndex.from_frame(decisions[["gene", "term"]])
    is_copy = pd.MultiIndex.from_frame(decisions[["gene", "suggested"]]).isin(decided_pairs)
    decisions["suggested"] = decisions["suggested"].where(decisions["decision"].isin(ANNOTATING) & ~is_copy, "")
    return DecidedSheet(decisions, report)
