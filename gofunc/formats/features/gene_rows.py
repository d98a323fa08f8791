"""Steps that all the tables with a row for each gene share."""

from pathlib import Path

import pandas as pd

from gofunc.common.report import Report
from gofunc.formats.columns import GO_ID, Table
from gofunc.formats.fasta import accession
from gofunc.formats.source import refuse


def rows_with_a_gene(path: Path, format_name: str, table: Table) -> tuple[Table, Report]:
    """Start a report, and leave out the rows that have no gene id."""
    lacks_gene = (table["gene"] == "").to_numpy()
    report = Report(path.name, format_name, len(table.cells))
    report = report.adding("skipped", "no gene id", table.cells.lines[lacks_gene])
    return Table(table.cells[~lacks_gene], table.positions), report


def listed_pairs(proteins: pd.Series, lists: pd.Series, separator: str = r"\s*[;,|]\s*") -> pd.DataFrame:
    """A row of protein and feature for each item in each protein's list."""
    rows = pd.DataFrame({"protein": proteins, "feature": lists.str.split(separator, regex=True)})
    return rows.explode("feature").astype(str)


def pairs_without_terms(path: Path, table: Table, report: Report) -> tuple[pd.DataFrame, Report]:
    """The pairs in the gene and feature columns. GO terms would give the answers away, so they are left out."""
    is_term = table["feature"].str.count(GO_ID).astype(bool).to_numpy()
    if 2 * is_term.sum() > len(is_term):
        raise refuse(path, "it lists GO terms, which are never features", "Load it as annotations")
    is_blank = table["feature"].isin(["", "-"]).to_numpy()
    report = report.adding("skipped", "a GO term, which is never a feature", table.cells.lines[is_term])
    report = report.adding("skipped", "no feature", table.cells.lines[is_blank])
    return listed_pairs(accession(table["gene"][~is_term]), table["feature"][~is_term]), report
