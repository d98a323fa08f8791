"""Reading GAF, GPAD, gene2go and gene-term tables into one spelling."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, per_value
from gofunc.common.errors import InputError
from gofunc.common.report import Report
from gofunc.formats import layouts
from gofunc.formats.annotation_rows import RowCollector
from gofunc.formats.categories import constant_categorical, map_categories
from gofunc.formats.cells import read_cells
from gofunc.formats.columns import GENE_COLUMNS, GO_ID, go_ids, prefix_of, standard_reference, without_prefix
from gofunc.formats.dates import NO_DATE, read_dates
from gofunc.formats.eco import CODE_OF
from gofunc.formats.layouts import Layout
from gofunc.formats.relations import standard_qualifier
from gofunc.formats.source import refuse

_NOT_AS_A_WORD = r"(?i)(?:^|[^a-z])not(?:[^a-z]|$)"
_TICKED = "(?i)not|yes|y|true|1|x"


class AnnotationTable(NamedTuple):
    """What a file of annotations says, before any ontology is consulted."""

    genes: pd.DataFrame
    """GENE_COLUMNS, indexed by id in sorted order."""
    rows: pd.DataFrame
    """gene and term (ids), qualifier, evidence, reference, with_from, source and aspect, all categorical; negated;
    date (YYYYMMDD or 0); unreadable_date; and line. The codes of `gene` are positions in `genes`."""
    report: Report


def read_annotation_table(
    path: Path,
    *,
    taxa: Collection[str] = (),
    gene_info: pd.DataFrame | None = None,
    eco: Mapping[str, str] | None = None,
) -> AnnotationTable:
    """Read GAF, GPAD, gene2go or a gene-term table.

    Parameters
    ----------
    path
        The file, plain or compressed. Its content tells its format.
    taxa
        NCBI's numbers of the species to keep. A file of several species is refused without them.
    gene_info
        A GPI file's genes, which fill in the symbols and taxa that this file lacks.
    eco
        Evidence codes by ECO id, beyond those that GO itself uses.

    Returns
    -------
    AnnotationTable
    """
    blocks = read_cells(path, layouts.MACHINE_WRITTEN)
    layout, first_block = layouts.recognise(path, next(blocks))
    collector = RowCollector(path, layout, taxa, gene_info)
    collector.add(first_block)
    for block in blocks:
        collector.add(block)
    as_written = collector.table()
    if as_written.empty:
        raise refuse(path, "it has no complete row", "Check that it is the right file, and whole")

    rows = _standardise(as_written, layout, CODE_OF | dict(eco or {}))
    report = collector.report.reading(len(rows) - len(as_written))
    nameless = (rows["gene"] == "").to_numpy()
    report = report.adding("skipped", "no gene id", rows["line"].to_numpy()[nameless])
    if nameless.all():
        raise no_usable_rows(path, report)
    if nameless.any():
        rows = rows[~nameless]
        rows = rows.assign(gene=rows["gene"].cat.remove_unused_categories())

    genes = _describe_genes(rows, gene_info)
    dates = read_dates(path, rows["date"], rows["line"].to_numpy(), standard=not layout.is_table)
    unreadable_date = (dates == NO_DATE) & (rows["date"] != "").to_numpy()
    kept = ["gene", "term", "negated", "qualifier", "evidence", "reference", "with_from", "source", "aspect", "line"]
    rows = rows[kept]
    return AnnotationTable(genes, rows.assign(date=dates, unreadable_date=unreadable_date), report)


def no_usable_rows(path: Path, report: Report) -> InputError:
    """The refusal of a file whose every row was skipped."""
    causes = "; ".join(report.details())
    return refuse(path, f"none of its rows can be used ({causes})", "Check it and the ontology")


def _standardise(as_written: pd.DataFrame, layout: Layout, code_of: Mapping[str, str]) -> pd.DataFrame:
    """Undo each format's own spellings."""
    rows = as_written.copy(deep=False)
    if layout is layouts.GPAD2:
        rows["db"] = map_categories(rows["gene"], prefix_of)
        rows["gene"] = map_categories(rows["gene"], without_prefix)
    rows["qualifier"] = map_categories(rows["qualifier"], lambda cells: cells.map(standard_qualifier).astype(str))
    if layout is layouts.GENE2GO:
        rows["db"] = constant_categorical("NCBIGene", len(rows))
    if layout is layouts.GENE2GO or layout.is_table:
        for name in ("qualifier", "evidence", "reference", "with_from"):
            rows[name] = map_categories(rows[name], lambda cells: cells.replace("-", ""))
        rows["reference"] = map_categories(rows["reference"], lambda cells: cells.map(standard_reference).astype(str))
    if layout.is_table:
        rows = _one_term_to_a_row(rows)
    rows["term"] = map_categories(rows["term"], go_ids)
    rows["evidence"] = map_categories(rows["evidence"], lambda cells: _evidence_codes(cells, code_of))
    return rows.assign(negated=_is_negated(rows))


def _one_term_to_a_row(rows: pd.DataFrame) -> pd.DataFrame:
    """A row whose cell lists several terms becomes a row for each, after the others."""
    lists_several = per_value(rows["term"], lambda cells: cells.str.findall(GO_ID).str.len() > 1)
    if not lists_several.any():
        return rows
    single = rows[~lists_several].astype({"term": str})
    several = rows[lists_several]
    several = several.assign(term=several["term"].astype(str).str.findall(GO_ID)).explode("term")
    several["term"] = "GO:" + several["term"].astype(str)
    return pd.concat([single, several], ignore_index=True).astype({"term": "category"})


def _evidence_codes(cells: pd.Series, code_of: Mapping[str, str]) -> pd.Series:
    return cells.str.upper().map(lambda cell: code_of.get(cell, cell)).astype(str)


def _is_negated(rows: pd.DataFrame) -> Array:
    in_qualifier = per_value(rows["qualifier"], lambda cells: cells.str.contains(_NOT_AS_A_WORD))
    in_own_column = per_value(rows["negation"], lambda cells: cells.str.fullmatch(_TICKED))
    return in_qualifier | in_own_column


def _describe_genes(rows: pd.DataFrame, gene_info: pd.DataFrame | None) -> pd.DataFrame:
    """Each gene's details. Where its rows disagree, the last value in sorted order stands, so never a blank.

    The symbol is that of the last row that has one, as symbols decide what a back-test counts and other tools read so.
    """
    gene_ids = rows["gene"].cat.categories.rename("gene")
    gene_positions = rows["gene"].cat.codes.to_numpy()
    genes = pd.DataFrame(index=gene_ids)
    for name in GENE_COLUMNS:
        last_code = np.zeros(len(gene_ids), np.int64)
        np.maximum.at(last_code, gene_positions, rows[name].cat.codes.to_numpy(np.int64))
        genes[name] = rows[name].cat.categories[last_code]
    symbols = rows.loc[rows["symbol"] != "", ["gene", "symbol"]].drop_duplicates("gene", keep="last")
    genes.loc[symbols["gene"].astype(str), "symbol"] = symbols["symbol"].astype(str).array
    if gene_info is None:
        return genes
    return genes.mask(genes == "", gene_info.reindex(gene_ids, fill_value=""))
