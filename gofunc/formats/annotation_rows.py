"""Collecting one species' rows from a file of annotations, a block at a time."""

from collections import Counter
from collections.abc import Collection
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from gofunc.common.arrays import Array
from gofunc.common.report import Report
from gofunc.common.work import map_in_threads
from gofunc.formats import layouts
from gofunc.formats.categories import constant_categorical, sorted_categorical
from gofunc.formats.cells import ABSENT, Cells
from gofunc.formats.columns import GENE_COLUMNS, without_prefix
from gofunc.formats.layouts import Layout
from gofunc.formats.source import refuse
from gofunc.formats.species import ask_for_taxon, first_taxon, is_mixed

MAX_ROWS = 20_000_000
"""The rows that are kept have to fit in memory."""
FIRST_SPECIES_CHECK = 500_000
"""Rows kept before the first check for several species, so that a huge mixed file is not held only to be refused."""

_COLUMNS = [
    "gene", "term", "negation", "qualifier", "evidence", "reference", "with_from", "date", "source", "aspect",
    *GENE_COLUMNS,
]  # fmt: skip


class RowCollector:
    """Keeps the sound rows of the wanted species. Memory follows the rows kept, not the size of the file.

    Parameters
    ----------
    path, layout
        The file, and where it keeps what.
    taxa
        NCBI's numbers of the species to keep. If there are none, the file has to hold one species.
    gene_info
        A GPI file's genes, which give the taxa where the layout has no such column.
    """

    def __init__(self, path: Path, layout: Layout, taxa: Collection[str], gene_info: pd.DataFrame | None) -> None:
        self.report = Report(path.name, layout.name)
        self._path = path
        self._layout = layout
        self._wanted_taxa = taxa
        self._gene_info = gene_info
        self._rows_by_taxon = Counter[str]()
        self._chunks: dict[str, list[pa.DictionaryArray]] = {name: [] for name in _COLUMNS if name in layout.positions}
        self._chunks["taxon"] = []
        self._lines: list[Array] = []
        self._found_mixed = False
        self._next_species_check = FIRST_SPECIES_CHECK

    def add(self, block: Cells) -> None:
        """Take in the file's next rows."""
        cells = self._sound_rows(block)
        taxa = self._taxa_of(cells)
        self._rows_by_taxon.update(taxa.value_counts().to_dict())
        if self._found_mixed:
            return  # the file will be refused, and is read on only to list its taxa
        if self._wanted_taxa:
            wanted = taxa.isin([*self._wanted_taxa, ""]).to_numpy()
            self.report = self.report.adding("skipped", "another species", cells.lines[~wanted])
            cells = cells[wanted]
            taxa = taxa[wanted]
        self._keep(cells, taxa)

    def table(self) -> pd.DataFrame:
        """The rows kept: `line`, and every field as a categorical column, empty where the layout lacks it."""
        if self._found_mixed or self._holds_several_species() or self._lacks_wanted_species():
            raise ask_for_taxon(self._path, self._rows_by_taxon, self._wanted_taxa)
        columns = map_in_threads(sorted_categorical, self._chunks.values())
        rows = pd.DataFrame(dict(zip(self._chunks, columns, strict=True)))
        blank = constant_categorical("", len(rows))
        lacking = {name: blank for name in _COLUMNS if name not in rows}
        return rows.assign(line=np.concatenate(self._lines), **lacking)

    def _sound_rows(self, block: Cells) -> Cells:
        cells = block.without_comments("#")
        if self._stops_midway(cells):
            cause = f"it is truncated: line {cells.unfinished} stops midway"
            raise refuse(self._path, cause, "Download or copy it again")
        too_short = cells.widths < self._layout.widths.start
        too_long = cells.widths >= self._layout.widths.stop
        report = self.report.reading(len(cells))
        report = report.adding("skipped", "too few columns", cells.lines[too_short])
        self.report = report.adding("skipped", "too many columns, perhaps two rows run together", cells.lines[too_long])
        return cells[~too_short & ~too_long]

    def _stops_midway(self, cells: Cells) -> bool:
        if self._layout.is_table or not len(cells):
            return False
        needed = max(self._layout.positions.values()) + 1
        return bool(cells.lines[-1] == cells.unfinished and cells.widths[-1] < needed)

    def _taxa_of(self, cells: Cells) -> pd.Series:
        positions = self._layout.positions
        if "taxon" not in positions and self._gene_info is not None:
            gene_ids = cells.column(positions["gene"])
            if self._layout is layouts.GPAD2:
                gene_ids = without_prefix(gene_ids)
            return gene_ids.map(self._gene_info["taxon"]).fillna("").astype(str)
        encoded = cells.arrow(positions.get("taxon", ABSENT)).dictionary_encode()
        distinct = first_taxon(pd.Series(encoded.dictionary, dtype=str))
        return pd.Series(pa.array(distinct, pa.large_string()).take(encoded.indices), dtype=str)

    def _keep(self, cells: Cells, taxa: pd.Series) -> None:
        for name, chunks in self._chunks.items():
            column = pa.array(taxa, pa.large_string()) if name == "taxon" else cells.arrow(self._layout.positions[name])
            chunks.append(column.dictionary_encode())
        self._lines.append(cells.lines)
        kept = sum(len(lines) for lines in self._lines)
        if kept > self._next_species_check:
            self._found_mixed = self._holds_several_species()
            self._next_species_check = 2 * kept
        if kept > MAX_ROWS:
            cause = f"it has more than the limit of {MAX_ROWS:,} rows"
            raise refuse(self._path, cause, "Name one taxon, or split the file")

    def _taxa_seen(self) -> set[str]:
        return self._rows_by_taxon.keys() - {""}

    def _holds_several_species(self) -> bool:
        if self._wanted_taxa or len(self._taxa_seen()) < 2:
            return False
        gene_ids = sorted_categorical(self._chunks["gene"]).astype(str)
        taxa = sorted_categorical(self._chunks["taxon"]).astype(str)
        return is_mixed(gene_ids, taxa)

    def _lacks_wanted_species(self) -> bool:
        seen = self._taxa_seen()
        return bool(self._wanted_taxa) and bool(seen) and seen.isdisjoint(self._wanted_taxa)
