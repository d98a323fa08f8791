"""From a feature file to a table for each kind of feature that it holds."""

from pathlib import Path

from gofunc.data.feature_kinds import FEATURE_KINDS
from gofunc.data.features import FeatureFile
from gofunc.data.links import no_pairs
from gofunc.formats.features import read_contents
from gofunc.formats.source import refuse


def read_features(path: Path, *, search: bool = True) -> FeatureFile:
    """Read any feature file, with no cache. Each kind's own reader is tried before the formats that gofunc knows.

    Parameters
    ----------
    path
        The file, plain or compressed. It is recognised by its content.
    search
        Whether sequences are also searched against each other with DIAMOND.

    Returns
    -------
    FeatureFile
        Its tables, under its own protein ids.
    """
    file = _read_by_own_reader(path) or _read_known_format(path, search)
    if not file.tables and not file.names and not len(file.aliases):
        raise refuse(path, "it holds no features", "Check that it is the right file, and whole")
    return file


def _read_by_own_reader(path: Path) -> FeatureFile | None:
    for kind in FEATURE_KINDS:
        read = kind.read(path)
        if read is not None:
            tables = {kind.name: read.table} if len(read.table) else {}
            return FeatureFile(tables, read.report, names=read.names)
    return None


def _read_known_format(path: Path, search: bool) -> FeatureFile:
    contents = read_contents(path)
    tables = {}
    hints = [contents.hint]
    for kind in FEATURE_KINDS:
        table = kind.table_from(contents, search=search)
        if table is None:
            hints.append(kind.hint_if_missing(contents, search=search))
        else:
            tables[kind.name] = table
    aliases = no_pairs() if contents.aliases is None else contents.aliases
    lengths = {protein: len(sequence) for protein, sequence in contents.sequences.items()} | dict(contents.lengths)
    return FeatureFile(tables, contents.report, aliases, contents.names, " ".join(filter(None, hints)), lengths)
