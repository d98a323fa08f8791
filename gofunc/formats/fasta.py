"""Protein sequences in FASTA."""

import re
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from gofunc.common.errors import InputError
from gofunc.common.report import Report
from gofunc.formats.source import MAX_WHOLE, is_workbook, peek, text_blocks


class _Record(NamedTuple):
    protein: str
    symbol: str
    sequence: str
    line: int
    header: str


def accession(ids: pd.Series) -> pd.Series:
    """The bare accession in each id that is spelled as UniProt or NCBI spell theirs. Other ids stay as they are.

    >>> list(accession(pd.Series(["sp|P12345|NAME_HUMAN", "gi|1|ref|NP_1.1|", "YAL001C"])))
    ['P12345', 'NP_1.1', 'YAL001C']
    """
    return ids.str.replace(r"^(?:gi\|\d+\|)?(?:sp|tr|ref|gb|emb|dbj|UniProtKB)\|([^|]+)(?:\|.*)?$", r"\1", regex=True)


def is_fasta(path: Path) -> bool:
    """Whether the file starts as FASTA does."""
    return not is_workbook(path) and peek(path).lstrip().startswith(">")


def refuse_nucleotides(path: Path) -> InputError:
    """The error for a FASTA file of bases."""
    return InputError(
        f"{path.name}: it looks like DNA or RNA, as it holds nucleotides and no protein sequences. Translate it first, "
        "with a gene finder for a genome or TransDecoder for transcripts, and give the FASTA file of amino acids."
    )


def _parse_record(text: str, line: int) -> _Record:
    header, _, body = text.partition("\n")
    words = header.split()
    gene_name = re.search(r"\bGN=(\S+)", header)
    return _Record(
        protein=words[0] if words else "",
        symbol=gene_name[1] if gene_name else "",
        sequence="".join(body.split()).upper().rstrip("*"),
        line=line,
        header=header.strip(),
    )


def _records(path: Path) -> list[_Record]:
    parts = ("\n" + "".join(text_blocks(path, MAX_WHOLE))).split("\n>")
    line = 1 + parts[0].count("\n")
    records = []
    for text in parts[1:]:
        records.append(_parse_record(text, line))
        line += text.count("\n") + 1
    return records


def read_fasta(path: Path) -> tuple[pd.DataFrame, Report]:
    """Read protein sequences. Of records that share an id, the first is kept.

    Parameters
    ----------
    path
        A FASTA file of amino acids, plain or compressed.

    Returns
    -------
    sequences : pandas.DataFrame
        protein, symbol (from UniProt's `GN=`, or empty), sequence, header, and the line of that.
    report : Report
        What became of each record.
    """
    table = pd.DataFrame(_records(path), columns=list(_Record._fields))
    if (table["sequence"] == "").all():
        raise InputError(f"{path.name}: it holds no protein sequences. Give a FASTA file of amino acids.")
    if table["sequence"].str.fullmatch("[ACGTUN]*").all():
        raise refuse_nucleotides(path)
    table["protein"] = accession(table["protein"])
    is_empty = (table["protein"] == "") | ~table["sequence"].str.fullmatch(r"[A-Z*.-]+")
    is_repeated = table["protein"].duplicated() & ~is_empty
    report = Report(path.name, "FASTA", len(table))
    report = report.adding("skipped", "no id or sequence", table["line"][is_empty].to_numpy())
    report = report.adding("skipped", "repeated id", table["line"][is_repeated].to_numpy())
    return table[~is_empty & ~is_repeated], report
