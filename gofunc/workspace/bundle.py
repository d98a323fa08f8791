"""Tables and a JSON header in one file: an uncompressed zip of Arrow files. No pickle."""

import json
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import feather
from scipy import sparse

from gofunc.common.arrays import Matrix
from gofunc.common.files import replacing

Part: TypeAlias = pd.DataFrame | Matrix


def write_bundle(path: Path, header: Mapping[str, Any], parts: Mapping[str, Part]) -> None:
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        archive.writestr("header.json", json.dumps(header))
        for name, part in parts.items():
            is_table = isinstance(part, pd.DataFrame)
            with archive.open(f"{name}.{'arrow' if is_table else 'npz'}", "w", force_zip64=True) as member:
                if isinstance(part, pd.DataFrame):
                    feather.write_feather(pa.Table.from_pandas(part), member, compression="lz4")
                else:
                    np.savez(member, data=part.data, indices=part.indices, indptr=part.indptr, shape=part.shape)


def read_bundle(path: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    parts = {}
    with zipfile.ZipFile(path) as archive:
        for member in archive.namelist():
            name, _, kind = member.rpartition(".")
            content = pa.BufferReader(archive.read(member))
            if kind == "arrow":
                parts[name] = feather.read_table(content).to_pandas()
            elif kind == "npz":
                with np.load(content) as a:
                    parts[name] = sparse.csr_array((a["data"], a["indices"], a["indptr"]), shape=tuple(a["shape"]))
        return json.loads(archive.read("header.json")), parts
