"""InterPro's entry.list, which names the entries and says nothing of proteins."""

from pathlib import Path

from gofunc.common.report import Report
from gofunc.formats.cells import Cells
from gofunc.formats.columns import find_table
from gofunc.formats.features.contents import FeatureContents

_HEADERS = {"id": ("entryac",), "name": ("entryname",)}


def read_entry_list(path: Path, cells: Cells) -> FeatureContents | None:
    """Read the entries' names, or give None if the cells lack the list's header."""
    table = find_table(path, cells, _HEADERS, ["id", "name"])
    if table is None:
        return None
    report = Report(path.name, "InterPro entry list", len(table.cells))
    return FeatureContents(report, names=dict(zip(table["id"], table["name"], strict=True)))
