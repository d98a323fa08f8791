"""Protein sequences, and the two feature sets that are computed from them."""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from gofunc.common.errors import InputError
from gofunc.common.report import Report
from gofunc.formats.source import MAX_WHOLE, text_blocks

RESIDUES = "ACDEFGHIKLMNPQRSTVWY"
# Kyte and Doolittle's scale, in the order of RESIDUES.
_HYDROPATHY = np.array(
    [1.8, 2.5, -3.5, -3.5, 2.8, -0.4, -3.2, 4.5, -3.9, 3.8, 1.9, -3.5, -1.6, -3.5, -4.5, -0.8, -0.7, 4.2, -0.9, -1.3]
)
_CHARGE = np.array([(residue in "KR") - (residue in "DE") for residue in RESIDUES], float)
_MEMBRANE_SPAN, _SIGNAL_LENGTH = 19, 30
PROPERTIES = [
    *(f"share of {residue}" for residue in RESIDUES),
    *("log length", "hydropathy", "charge", "peak hydropathy", "membrane share", "N-terminal hydropathy"),
    *("N-terminal charge", "N-terminal acidic share", "peak charge"),
]
GET_DIAMOND = (
    "DIAMOND is not on PATH, so sequences give no BLAST hits. Install it (`apt install diamond-aligner`, "
    "`brew install diamond`, or from github.com/bbuchfink/diamond), or load a BLAST table."
)


def accession(ids: pd.Series) -> pd.Series:
    """
    >>> list(accession(pd.Series(["sp|P12345|NAME_HUMAN", "gi|1|ref|NP_1.1|", "YAL001C"])))
    ['P12345', 'NP_1.1', 'YAL001C']
    """
    return ids.str.replace(r"^(?:gi\|\d+\|)?(?:sp|tr|ref|gb|emb|dbj|UniProtKB)\|([^|]+)(?:\|.*)?$", r"\1", regex=True)


def read_fasta(path: Path) -> tuple[pd.DataFrame, Report]:
    """Sequences as protein, symbol and sequence."""
    rows, line = [], 1
    before, *records = ("\n" + "".join(text_blocks(path, MAX_WHOLE))).split("\n>")
    line += before.count("\n")
    for record in records:
        header, _, body = record.partition("\n")
        symbol = re.search(r"\bGN=(\S+)", header)
        sequence = "".join(body.split()).upper().rstrip("*")
        rows.append((next(iter(header.split()), ""), symbol[1] if symbol else "", sequence, line))
        line += record.count("\n") + 1
    table = pd.DataFrame(rows, columns=["protein", "symbol", "sequence", "line"])
    table["protein"] = accession(table["protein"])
    empty = (table["protein"] == "") | ~table["sequence"].str.fullmatch(r"[A-Z*.-]+")
    repeated = table["protein"].duplicated() & ~empty
    report = Report(path.name, "FASTA", len(table)).adding(
        "skipped", "no id or sequence", table["line"][empty].to_numpy()
    )
    if table["sequence"].str.fullmatch("[ACGTUN]*").all():
        raise InputError(f"{path.name}: it holds no protein sequences. Give a FASTA file of amino acids.")
    return table[~empty & ~repeated], report.adding("skipped", "repeated id", table["line"][repeated].to_numpy())


def _properties(sequence: str, code: np.ndarray) -> np.ndarray:
    residues = code[np.frombuffer(sequence.encode("ascii", "ignore"), np.uint8)]
    residues = residues[residues >= 0]
    if not len(residues):
        return np.zeros(len(PROPERTIES))
    hydropathy, charge = _HYDROPATHY[residues], _CHARGE[residues]
    window = np.full(_MEMBRANE_SPAN, 1 / _MEMBRANE_SPAN)
    spans, start = np.convolve(hydropathy, window, "valid"), slice(_SIGNAL_LENGTH)
    whole = [np.log(len(residues)), hydropathy.mean(), charge.mean(), spans.max(), (spans > 1.6).mean()]
    ends = [hydropathy[start].mean(), charge[start].mean(), (charge[start] < 0).mean()]
    composition = np.bincount(residues, minlength=len(RESIDUES)) / len(residues)
    return np.array([*composition, *whole, *ends, np.convolve(charge, window, "valid").max()])


def properties(sequences: Mapping[str, str]) -> pd.DataFrame:
    """Composition, length, hydropathy and charge, as protein, feature and value."""
    code = np.full(256, -1)
    code[list(RESIDUES.encode())] = range(len(RESIDUES))
    values = pd.DataFrame([_properties(s, code) for s in sequences.values()], list(sequences), PROPERTIES)
    return values.rename_axis("protein").reset_index().melt("protein", var_name="feature")


def diamond_hits(sequences: Mapping[str, str]) -> pd.DataFrame | None:
    """Each protein's hits among the others, with bit scores; None without DIAMOND."""
    if not (program := shutil.which("diamond")):
        return None
    ids = pd.Index(sorted(sequences), dtype=str)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in.fa").write_text("".join(f">{n}\n{sequences[name]}\n" for n, name in enumerate(ids)))
        search = "blastp --sensitive -k 50 -e 1e-3 -q in.fa -d db -o hits --outfmt 6 qseqid sseqid bitscore"
        for command in ("makedb --in in.fa -d db", search):
            done = subprocess.run([program, *command.split()], cwd=folder, capture_output=True, text=True, check=False)
            if done.returncode:
                raise InputError(f"DIAMOND failed: {done.stderr.strip()[-300:]}. Load a BLAST table instead.")
        hits = np.array(Path(folder, "hits").read_text().split(), float).reshape(-1, 3)
    query, subject = hits[:, :2].astype(int).T
    return pd.DataFrame({"protein": ids[query], "feature": ids[subject], "value": hits[:, 2]})
