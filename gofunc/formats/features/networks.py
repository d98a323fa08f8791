"""Interaction networks as databases give them: BioGRID's tab2 and tab3, PSI-MITAB, and STRING's links."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from gofunc.common.report import Report
from gofunc.formats.cells import ABSENT, Cells, read_cells
from gofunc.formats.columns import numbers, plain
from gofunc.formats.features.contents import FeatureContents
from gofunc.formats.features.program_output import MAX_ROWS
from gofunc.formats.links import is_string_aliases, read_link_table
from gofunc.formats.source import is_workbook, peek, refuse

LEAST_STRING_SCORE = 0.4
"""STRING's own "medium confidence". Most of its links score less, and most of those are false."""
STRING_PRIOR = 0.041
"""The chance that any two proteins are linked, which STRING counts once when it combines its channels."""
STRING_CHANNELS = "(neighborhood|fusion|cooccurr?ence|coexpression|experimental|experiments)(transferred)?"
"""The channels that rest on data. The databases include GO's complexes, and text mining reads the curators' papers."""
COMBINED_SCORE_LEAKS = (
    "STRING's combined score draws on GO itself, so tests with it look better than they are. Load STRING's "
    "'detailed' file instead, and only its scores from experiments, expression and genomes are used."
)
GENETIC = "a genetic interaction, in a file that has physical ones"
"""Genetic partners often lie in parallel pathways and other places, and their screens would outnumber all else."""

_GENETIC_TYPES = r"MI:(0208|079[4-9]|080[0-2]|093[0-7]|127[1-9]|128\d|129[0-3]|23[6-9]\d|240[0-2])\b|(?i:genetic)"
_ENTREZ = r"(?:entrez ?gene/locuslink|entrezgene|geneid|ncbigene):(\d+)"
_NOT_A_GENE = r"(?i)^(chebi|chembl|pubchem|drugbank|complex ?portal)|^-?$"
_SYNONYM = r"\([^()]*(?:synonym|shortlabel|display_long|rogid|crogid)\)$"
_MITAB_ROW = r"^[^\t]+:[^\t]+\t(?:[^\t]*\t){8}(?:taxid:[^\t]*|-)\t(?:taxid:|-)"
_MITAB_NEGATIVE = 35


class EdgeBlock(NamedTuple):
    """Some rows of a network, whatever its format."""

    edges: pd.DataFrame
    """protein, feature (its partner), value, and the taxon of each: taxon and feature_taxon."""
    faults: dict[str, pd.Series]
    """Masks of the rows to skip, by the cause."""
    is_genetic: pd.Series | bool = False
    aliases: tuple[pd.DataFrame, ...] = ()


class _Header:
    """Finds columns by their headers, as `plain` spells them."""

    def __init__(self, cells: Cells) -> None:
        self.names = [plain(cell) for cell in cells.row(0)]

    def column(self, cells: Cells, *names: str) -> pd.Series:
        position = next((self.names.index(name) for name in names if name in self.names), ABSENT)
        return cells.column(position).replace("-", "")


def _alias_pairs(ids: pd.Series, lists: pd.Series) -> pd.DataFrame:
    pairs = pd.DataFrame({"id": ids, "alias": lists}).drop_duplicates()
    return pairs.assign(alias=pairs["alias"].str.split("|")).explode("alias").astype(str)


def edge_table(ids: list[pd.Series], taxa: list[pd.Series], value: pd.Series | float = 1.0) -> pd.DataFrame:
    """The `edges` of a block, from the ids and the taxa of its two sides."""
    return pd.DataFrame(
        {"protein": ids[0], "feature": ids[1], "value": value, "taxon": taxa[0], "feature_taxon": taxa[1]}
    )


def _biogrid(cells: Cells, header: _Header) -> EdgeBlock:
    """BioGRID's own synonyms are not used, since many are another gene's symbol."""
    ids, taxa, aliases = [], [], []
    for side in ("interactora", "interactorb"):
        entrez = header.column(cells, f"entrezgene{side}")
        symbol = header.column(cells, f"officialsymbol{side}")
        # A bare number could be another database's id of another gene.
        ids.append(("NCBIGene:" + entrez).where(entrez != "", symbol))
        taxa.append(header.column(cells, f"organismid{side}", f"organism{side}"))
        names = [header.column(cells, f"{name}{side}") for name in ("swissprotaccessions", "systematicname")]
        aliases.append(_alias_pairs(ids[-1], names[0] + "|" + names[1] + "|" + symbol))
    system = header.column(cells, "experimentalsystemtype").str.lower()
    return EdgeBlock(edge_table(ids, taxa), {"not a whole row": taxa[1] == ""}, system == "genetic", tuple(aliases))


def _mitab_names(items: pd.Series) -> pd.Series:
    """The name in each `database:name(remark)`. A bare number keeps its database, and a chain is its protein."""
    names = items.str.replace(f"^{_ENTREZ}(\\(.*)?$", r"x:NCBIGene:\1", regex=True)
    names = names.str.replace(r"^([^:]+:\d+)(\(.*)?$", r"x:\1", regex=True)
    names = names.str.replace(r'^[^:]*:(?:"([^"]*)"|([^(]*)).*$', r"\1\2", regex=True)
    return names.str.replace(r"^([A-Z]\d[A-Z\d]{4,8})-(PRO_)?\d+$", r"\1", regex=True)


def _mitab(cells: Cells, header: _Header) -> EdgeBlock:
    ids, taxa, aliases, is_gene = [], [], [], []
    for side in (0, 1):
        first_id = cells.column(side).str.replace(r"\|.*", "", regex=True)
        ids.append(_mitab_names(first_id))
        taxa.append(cells.column(9 + side).str.replace(r"^(?:taxid:(-?\d+))?.*", r"\1", regex=True))
        is_gene.append(~first_id.str.count(_NOT_A_GENE).astype(bool) & ~taxa[-1].str.startswith("-"))
        listed = cells.column(side) + "|" + cells.column(2 + side) + "|" + cells.column(4 + side)
        pairs = _alias_pairs(ids[-1], listed)
        pairs = pairs[~pairs["alias"].str.contains(_SYNONYM)]
        aliases.append(pairs.assign(alias=_mitab_names(pairs["alias"])))
    faults = {
        "not a whole row": cells.column(10) == "",
        "a partner is a chemical or a complex, or is missing": ~(is_gene[0] & is_gene[1]),
        "shown not to interact": cells.column(_MITAB_NEGATIVE).str.lower() == "true",
    }
    is_genetic = cells.column(11).str.count(_GENETIC_TYPES).astype(bool)
    return EdgeBlock(edge_table(ids, taxa), faults, is_genetic, tuple(aliases))


def _string_channels(header: _Header) -> list[str]:
    return [name for name in header.names if re.fullmatch(STRING_CHANNELS, name)]


def _string(cells: Cells, header: _Header) -> EdgeBlock:
    ids = [cells.column(0), cells.column(1)]
    taxa = [side.str.replace(r"^(?:(\d+)\.)?.*", r"\1", regex=True) for side in ids]
    score = numbers(header.column(cells, "combinedscore")) / 1000
    is_whole = np.isfinite(score)
    if channels := _string_channels(header):
        scores = np.array([numbers(header.column(cells, name)) / 1000 for name in channels])
        chance_all_wrong = np.prod((1 - np.maximum(scores, STRING_PRIOR)) / (1 - STRING_PRIOR), axis=0)
        score = 1 - chance_all_wrong * (1 - STRING_PRIOR)
    what = "score without databases and text mining" if channels else "score"
    faults = {
        "not a whole row": pd.Series(~is_whole),
        f"its {what} is under {1000 * LEAST_STRING_SCORE:.0f}": pd.Series(~(score.round(3) >= LEAST_STRING_SCORE)),
    }
    distinct = pd.Series(pd.concat(ids).unique())
    without_taxon = pd.DataFrame({"id": distinct, "alias": distinct.str.replace(r"^\d+\.", "", regex=True)})
    return EdgeBlock(edge_table(ids, taxa, pd.Series(score)), faults, aliases=(without_taxon,))


class _Format(NamedTuple):
    name: str
    line_pattern: str
    """Matches its header, or else its rows."""
    interpret: Callable[[Cells, _Header], EdgeBlock]
    separator: str = "\t"


_FORMATS = (
    _Format("BioGRID", r"^#?BioGRID Interaction ID\t", _biogrid),
    _Format("PSI-MITAB", _MITAB_ROW, _mitab),
    _Format("STRING links", r"^#?protein1 protein2 .*combined_score", _string, " "),
    _Format("STRING links", r"^#?protein1\tprotein2\t.*combined_score", _string),
)


def gather_edges(path: Path, name: str, blocks: Iterable[tuple[Cells, EdgeBlock]], hint: str = "") -> FeatureContents:
    """Keep the sound rows that join two proteins, and count the others."""
    report = Report(path.name, name)
    parts = []
    aliases: list[pd.DataFrame] = []
    for cells, block in blocks:
        edges = block.edges.assign(line=cells.lines, is_genetic=block.is_genetic)
        faults = block.faults | {
            "only one id": (edges["protein"] == "") | (edges["feature"] == ""),
            "a protein with itself": edges["protein"] == edges["feature"],
        }
        report = report.reading(len(cells))
        is_kept = np.ones(len(cells), bool)
        for cause, has_fault in faults.items():
            report = report.adding("skipped", cause, cells.lines[is_kept & has_fault.to_numpy()])
            is_kept &= ~has_fault.to_numpy()
        if report.used > MAX_ROWS:
            raise refuse(path, f"it has more than the limit of {MAX_ROWS:,} rows", "Keep only your organism's rows")
        parts.append(edges[is_kept])
        aliases += block.aliases
    edges = pd.concat(parts, ignore_index=True)
    if not edges["is_genetic"].all():
        report = report.adding("skipped", GENETIC, edges["line"][edges["is_genetic"]].to_numpy())
        edges = edges[~edges["is_genetic"]]
    if edges.empty:
        raise refuse(path, f"it holds no interaction to use ({'; '.join(report.details())})", "Give another network")
    return FeatureContents(
        report,
        interactions=edges.drop(columns="is_genetic"),
        aliases=pd.concat(aliases).drop_duplicates() if aliases else None,
        hint=hint,
    )


def _read(path: Path, found: _Format) -> FeatureContents:
    blocks = read_cells(path, found.line_pattern, found.separator)
    first = next(blocks)
    header = _Header(first)

    def interpreted() -> Iterator[tuple[Cells, EdgeBlock]]:
        has_header = not re.match(_MITAB_ROW, "\t".join(first.row(0)))
        for cells in chain([first[int(has_header) :]], blocks):
            rows = cells.without_comments("#")
            yield rows, found.interpret(rows, header)

    leaks = found.interpret is _string and not _string_channels(header)
    return gather_edges(path, found.name, interpreted(), COMBINED_SCORE_LEAKS if leaks else "")


def read_network_download(path: Path) -> FeatureContents | None:
    """Read a file from BioGRID, STRING or a database that writes PSI-MITAB, or give None."""
    if is_workbook(path):
        return None
    head = peek(path)
    if is_string_aliases(head):
        table = read_link_table(path)
        return FeatureContents(table.report, aliases=table.pairs)
    for found in _FORMATS:
        if re.search(found.line_pattern, head, re.MULTILINE):
            return _read(path, found)
    return None
