"""ECO ids and the GO evidence codes that they stand for."""

import re
from pathlib import Path

from gofunc.formats.cells import read_cells
from gofunc.formats.source import refuse

_NUMBERS = {
    "EXP": [269], "IDA": [314], "IPI": [353], "IMP": [315], "IGI": [316], "IEP": [270],
    "HTP": [6056], "HDA": [7005], "HMP": [7001], "HGI": [7003], "HEP": [7007],
    "IBA": [318], "IBD": [319], "IKR": [320], "IRD": [321],
    "ISS": [250, 31], "ISO": [266], "ISA": [247], "ISM": [255], "IGC": [317, 354], "RCA": [245],
    "TAS": [304], "NAS": [303], "IC": [305], "ND": [307],
    "IEA": [501, 7669, 256, 7322, 265, 249, 363],
}  # fmt: skip
ECO_OF = {code: f"ECO:{numbers[0]:07}" for code, numbers in _NUMBERS.items()}
"""The ECO id to write for each evidence code."""
CODE_OF = {f"ECO:{number:07}": code for code, numbers in _NUMBERS.items() for number in numbers}
"""The evidence code of each ECO id that is known without ECO's own table."""

_MACHINE_WRITTEN = r"^\w+\t(\S+\t)?ECO:\d+|^ECO:\d+\t"
_MAPPING_COLUMNS = 3


def read_eco_mapping(path: Path) -> dict[str, str]:
    """Read ECO's own table from its finer ids to GO's codes.

    Parameters
    ----------
    path
        gaf-eco-mapping.txt or gaf-eco-mapping-derived.txt, whose columns are in different orders.

    Returns
    -------
    dict
        Evidence codes by ECO id.
    """
    mapping = {}
    for cells in read_cells(path, _MACHINE_WRITTEN):
        for position in range(len(cells)):
            row = cells.row(position)
            eco_ids = [cell for cell in row if re.fullmatch(r"ECO:\d{7}", cell)]
            codes = [cell for cell in row if cell in ECO_OF]
            if eco_ids and codes and len(row) <= _MAPPING_COLUMNS:
                mapping[eco_ids[0]] = codes[0]
    if not mapping:
        raise refuse(path, "this is not a table of ECO ids and evidence codes", "Give gaf-eco-mapping-derived.txt")
    return mapping
