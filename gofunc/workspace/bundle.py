"""Tables and a JSON header in one file: an uncompressed zip of Arrow and npz files. No pickle."""

import json
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import feather
from scipy import sparse

from gofunc.common.arrays import Matrix
from gofunc.common.errors import DamagedError
from gofunc.common.files import replacing

HEADER = "header.json"


class Bundle(NamedTuple):
    header: Mapping[str, Any]
    tables: Mapping[str, pd.DataFrame]
    matrices: Mapping[str, Matrix] = {}


def write_bundle(path: Path, bundle: Bundle, *, durable: bool = True) -> None:
    with replacing(path, durable=durable) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        archive.writestr(HEADER, json.dumps(bundle.header))
        for name, table in bundle.tables.items():
            with archive.open(f"{name}.arrow", "w", force_zip64=True) as member:
                feather.write_feather(pa.Table.from_pandas(table), member, compression="lz4")
        for name, matrix in bundle.matrices.items():
            with archive.open(f"{name}.npz", "w", force_zip64=True) as member:
                np.savez(member, data=matrix.data, indices=matrix.indices, indptr=matrix.indptr, shape=matrix.shape)


def _read_matrix(content: IO[bytes]) -> Matrix:
    with np.load(content) as parts:
        return sparse.csr_array((parts["data"], parts["indices"], parts["indptr"]), shape=tuple(parts["shape"]))


def _read(archive: zipfile.ZipFile) -> Bundle:
    header = json.loads(archive.read(HEADER))
    tables = {}
    matrices = {}
    for member in archive.namelist():
        name, _, suffix = member.rpartition(".")
        content = pa.BufferReader(archive.read(member))
        if suffix == "arrow":
            tables[name] = feather.read_table(content).to_pandas()
        elif suffix == "npz":
            matrices[name] = _read_matrix(content)
    return Bundle(header, tables, matrices)


def read_bundle(path: Path) -> Bundle:
    """A file that is missing, cut short or changed is a DamagedError."""
    try:
        with zipfile.ZipFile(path) as archive:
            return _read(archive)
    except MemoryError:
        raise
    except Exception as error:  # zipfile raises a dozen kinds of error, according to where the damage is
        raise DamagedError(f"{path.name} in the workspace is missing or damaged.") from error
