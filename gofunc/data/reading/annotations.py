"""Reading annotations in any layout, a block at a time."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gofunc.common.arrays import Array, per_value
from gofunc.common.report import Report
from gofunc.common.work import map_in_threads
from gofunc.data.annotations import GENE_COLUMNS, Annotations
from gofunc.data.ontology import Ontology
from gofunc.formats import layouts
from gofunc.formats.cells import Cells, read_cells
from gofunc.formats.columns import GO_ID, dates, go_ids, standard_reference
from gofunc.formats.eco import CODE_OF, ECO_OF
from gofunc.formats.layouts import Layout
from gofunc.formats.source import refuse
from gofunc.formats.species import ask_for_taxon, first_taxon, is_mixed

MAX_ROWS = 20_000_000
_COLUMNS = ["gene", "term", "negation", "qualifier", "evidence", "reference", "with_from", "date", "source"]
_COLUMNS += GENE_COLUMNS
_CHECK_SPECIES_AT = 500_000


def _sorted_categories(chunks: list[pa.DictionaryArray]) -> pd.Series:
    """One categorical column whose codes do not depend on the order of the rows."""
    column = pa.chunked_array(chunks).unify_dictionaries().combine_chunks()
    order = pc.sort_indices(column.dictionary).to_numpy()
    rank = np.empty(len(order), np.int32)
    rank[order] = np.arange(len(order))
    categories = pd.Index(column.dictionary.take(order), dtype=str)
    return pd.Series(pd.Categorical.from_codes(rank[column.indices.to_numpy()], categories, validate=False))


def _recoded(column: pd.Series, function: Callable[[pd.Series], pd.Series]) -> pd.Series:
    """A categorical column with a function applied to its distinct values."""
    before = column.cat.categories.to_series()
    after = function(before)
    if (after == before).all():
        return column
    codes, categories = pd.factorize(after, sort=True)
    return pd.Series(pd.Categorical.from_codes(codes[column.cat.codes], categories), index=column.index)


def _sound(path: Path, cells: Cells, layout: Layout, report: Report) -> tuple[Cells, Report]:
    cells = cells[~pc.starts_with(cells.arrow(0), "#").to_numpy(zero_copy_only=False)]
    short, long = cells.widths < layout.widths.start, cells.widths >= layout.widths.stop
    needed = max(layout.positions.values()) + 1
    cut = len(cells) and cells.lines[-1] == cells.unfinished and cells.widths[-1] < needed
    if cut and layout.name != layouts.TABLE:
        raise refuse(path, f"it is truncated: line {cells.unfinished} stops midway", "Download or copy it again")
    report = report.reading(len(cells)).adding("skipped", "too few columns", cells.lines[short])
    report = report.adding("skipped", "too many columns, perhaps two rows run together", cells.lines[long])
    return cells[~short & ~long], report


def _gather(
    path: Path, blocks: Iterable[Cells], layout: Layout, taxa: Collection[str], gene_info: pd.DataFrame | None
) -> tuple[pd.DataFrame, Report]:
    """The wanted species' rows as categorical columns. Memory follows the rows kept."""
    report, seen = Report(path.name, layout.name), Counter[str]()
    parts: dict[str, list[pa.DictionaryArray]] = {name: [] for name in _COLUMNS if name in layout.positions}
    lines: list[Array] = []
    mixed, check_at = False, _CHECK_SPECIES_AT

    def holds_several() -> bool:
        several = not taxa and len(seen.keys() - {""}) > 1
        return several and is_mixed(*(_sorted_categories(parts[name]).astype(str) for name in ("gene", "taxon")))

    parts["taxon"] = []
    for block in blocks:
        cells, report = _sound(path, block, layout, report)
        taxon = _taxa(cells, layout, gene_info)
        seen.update(taxon.value_counts().to_dict())
        if mixed:
            continue
        if taxa:
            wanted = taxon.isin([*taxa, ""]).to_numpy()
            report = report.adding("skipped", "another species", cells.lines[~wanted])
            cells, taxon = cells[wanted], taxon[wanted]
        for name, chunks in parts.items():
            column = pa.array(taxon, pa.large_string()) if name == "taxon" else cells.arrow(layout.positions[name])
            chunks.append(column.dictionary_encode())
        lines.append(cells.lines)
        if (kept := sum(map(len, lines))) > check_at:
            mixed, check_at = holds_several(), 2 * kept
        if kept > MAX_ROWS:
            raise refuse(path, f"it has more than the limit of {MAX_ROWS:,} rows", "Name one taxon, or split the file")
    if mixed or holds_several() or (taxa and seen.keys() - {""} and not seen.keys() & set(taxa)):
        raise ask_for_taxon(path, seen, taxa)
    frame = pd.DataFrame(dict(zip(parts, map_in_threads(_sorted_categories, parts.values()), strict=True)))
    empty = pd.Categorical.from_codes(np.zeros(len(frame), np.int8), pd.Index([""], dtype=str))
    return frame.assign(line=np.concatenate(lines), **{name: empty for name in _COLUMNS if name not in frame}), report


def _taxa(cells: Cells, layout: Layout, gene_info: pd.DataFrame | None) -> pd.Series:
    if "taxon" not in layout.positions and gene_info is not None:
        genes = cells.column(layout.positions["gene"])
        return (_local_id(genes) if layout is layouts.GPAD2 else genes).map(gene_info["taxon"]).fillna("").astype(str)
    coded = cells.arrow(layout.positions.get("taxon", -1)).dictionary_encode()
    distinct = pa.array(first_taxon(pd.Series(coded.dictionary, dtype=str)), pa.large_string())
    return pd.Series(distinct.take(coded.indices), dtype=str)


def _local_id(ids: pd.Series) -> pd.Series:
    return ids.str.replace(r"^[^:]*:", "", regex=True)


def _standardised(frame: pd.DataFrame, layout: Layout, eco: Mapping[str, str]) -> pd.DataFrame:
    """Undo each format's own spellings."""
    if layout is layouts.GPAD2:
        frame["db"] = _recoded(frame["gene"], lambda ids: ids.str.replace(r":.*", "", regex=True))
        frame["gene"] = _recoded(frame["gene"], _local_id)
    if layout is layouts.GENE2GO:
        frame["db"] = _recoded(frame["db"], lambda db: db + "NCBIGene")
    if layout is layouts.GENE2GO or layout.name == layouts.TABLE:
        for name in ("qualifier", "evidence", "reference", "with_from"):
            frame[name] = _recoded(frame[name], lambda cells: cells.replace("-", ""))
        frame["reference"] = _recoded(frame["reference"], lambda cells: cells.map(standard_reference).astype(str))
    if layout.name == layouts.TABLE:  # a cell may list several terms
        listed = frame["term"].astype(str).str.findall(GO_ID)
        several = listed.str.len() > 1
        extra = frame[several].assign(term=listed[several]).explode("term")
        frame = pd.concat([frame[~several].astype({"term": str}), extra.assign(term="GO:" + extra["term"].astype(str))])
        frame = frame.astype({"term": "category"}).reset_index(drop=True)
    frame["term"] = _recoded(frame["term"], go_ids)
    frame["evidence"] = _recoded(
        frame["evidence"], lambda codes: codes.str.upper().map(lambda c: eco.get(c, c)).astype(str)
    )
    negated = per_value(frame["qualifier"], lambda cells: cells.str.contains(r"(?i)(?:^|[^a-z])not(?:[^a-z]|$)"))
    return frame.assign(
        negated=negated | per_value(frame["negation"], lambda c: c.str.fullmatch("(?i)not|yes|y|true|1|x"))
    )


def _genes(frame: pd.DataFrame, gene_info: pd.DataFrame | None) -> pd.DataFrame:
    """Each gene's details. Where its rows disagree, the last value in sorted order stands, so never a blank."""
    gene, ids = frame["gene"].cat.codes.to_numpy(), frame["gene"].cat.categories.rename("gene")
    genes = pd.DataFrame(index=ids)
    for name in GENE_COLUMNS:
        last = np.zeros(len(ids), np.int64)
        np.maximum.at(last, gene, frame[name].cat.codes.to_numpy(np.int64))
        genes[name] = frame[name].cat.categories[last]
    return genes if gene_info is None else genes.mask(genes == "", gene_info.reindex(ids, fill_value=""))


def read_annotations(
    path: Path,
    ontology: Ontology,
    *,
    taxa: Collection[str] = (),
    gene_info: pd.DataFrame | None = None,
    eco: Mapping[str, str] | None = None,
) -> Annotations:
    """Read GAF, GPAD, gene2go or a gene-term table. `gene_info`, from a GPI file, fills in symbols and taxa."""
    blocks = read_cells(path, layouts.MACHINE_WRITTEN)
    layout, first = layouts.recognise(path, next(blocks))
    frame, report = _gather(path, chain([first], blocks), layout, taxa, gene_info)
    if frame.empty:
        raise refuse(path, "it has no complete row", "Check that it is the right file, and whole")
    before = len(frame)
    frame = _standardised(frame, layout, CODE_OF | dict(eco or {}))
    report = report.reading(len(frame) - before)

    nameless = (frame["gene"] == "").to_numpy()
    report = report.adding("skipped", "no gene id", frame["line"].to_numpy()[nameless])
    if nameless.any():
        frame = frame[~nameless].assign(gene=lambda rows: rows["gene"].cat.remove_unused_categories())
    line, term = frame["line"].to_numpy(), per_value(frame["term"], ontology.positions)
    live = per_value(frame["term"], lambda ids: ontology.ids.get_indexer(ids) >= 0)
    obsolete = per_value(frame["term"], lambda ids: ontology.retired.index.get_indexer(ids) >= 0)
    keep = np.ones(len(frame), bool)
    for cause, mask in {
        "ND, which marks that nothing is known": (frame["evidence"] == "ND").to_numpy(),
        "no GO id": ~per_value(frame["term"], lambda ids: ids.str.startswith("GO:")) & (term < 0),
        "obsolete term with no single replacement": obsolete & (term < 0),
        "term not in this ontology": term < 0,
    }.items():
        report = report.adding("skipped", cause, line[keep & mask])
        keep &= ~mask
    if not keep.any():
        raise refuse(path, f"none of its rows can be used ({'; '.join(report.details())})", "Check it and the ontology")

    day = dates(path, frame["date"], line, standard=layout.name != layouts.TABLE)
    unmapped = per_value(frame["evidence"], lambda codes: codes.str.startswith("ECO:"))
    unknown = per_value(frame["evidence"], lambda codes: ~codes.isin([*ECO_OF, ""]))
    report = report.adding("remapped", "merged or replaced term", line[keep & ~live])
    report = report.adding("noted", "unknown ECO id, not taken as curated; give ECO's mapping", line[keep & unmapped])
    report = report.adding("noted", "unknown evidence code", line[keep & unknown & ~unmapped])
    report = report.adding("noted", "unreadable date", line[keep & (day == 0) & (frame["date"] != "").to_numpy()])
    rows = frame[["negated", "qualifier", "evidence", "reference", "with_from", "source"]].assign(
        gene=frame["gene"].cat.codes.astype(np.int32), term=term, date=day
    )
    return Annotations(ontology, _genes(frame, gene_info), rows[keep].reset_index(drop=True), report)
