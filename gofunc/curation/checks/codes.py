"""The evidence codes that a curator can give, and how each is to be used."""

from gofunc.data.annotations import EXPERIMENTAL
from gofunc.formats.go_tables import GoTables, Usage, WithFrom

DEFAULT_EVIDENCE = "RCA"
"""Reviewed computational analysis, which is what an accepted prediction is until the curator finds more."""
EVIDENCE_NAMES = {
    "RCA": "Reviewed computational analysis",
    "ISS": "Sequence or structural similarity",
    "ISO": "Sequence orthology",
    "ISA": "Sequence alignment",
    "ISM": "Sequence model",
    "IKR": "Loss of key residues, for a NOT",
    "IC": "Inferred by the curator",
    "IDA": "Direct assay",
    "IMP": "Mutant phenotype",
    "IGI": "Genetic interaction",
    "IPI": "Physical interaction",
    "IEP": "Expression pattern",
    "EXP": "Experiment",
    "HDA": "High-throughput direct assay",
    "HMP": "High-throughput mutant phenotype",
    "HGI": "High-throughput genetic interaction",
    "HEP": "High-throughput expression pattern",
    "HTP": "High-throughput experiment",
    "TAS": "Traceable author statement",
    "NAS": "Non-traceable author statement",
}
"""Each code's name in words."""
EVIDENCE = tuple(EVIDENCE_NAMES)
"""The codes that a curator can give."""
FROM_A_PAPER = EXPERIMENTAL | {"TAS", "NAS"}
"""The codes that report what one paper says, so that a reference for the whole export cannot stand in."""
BY_SIMILARITY = frozenset(["ISS", "ISO", "ISA"])
"""The codes that carry a term over from another gene."""
CITING_A_GENE = BY_SIMILARITY | {"IKR", "IPI", "IGI", "HGI"}
"""The codes whose with/from names another gene or its product."""


def _go_refs(*numbers: int) -> tuple[str, ...]:
    return tuple(f"GO_REF:{number:07}" for number in numbers)


_USAGE = {
    "RCA": Usage(WithFrom.OPTIONAL),
    "ISS": Usage(WithFrom.REQUIRED, _go_refs(24, 27, 110, 122)),
    "ISO": Usage(WithFrom.REQUIRED, _go_refs(8, 24, 96, 101, 119, 121, 122)),
    "ISA": Usage(WithFrom.REQUIRED, _go_refs(12, 113, 122)),
    "ISM": Usage(WithFrom.OPTIONAL, _go_refs(11, 50, 122)),
    "IKR": Usage(WithFrom.OPTIONAL, _go_refs(33, 47)),
    "IC": Usage(WithFrom.REQUIRED, _go_refs(24, 36, 50, 111)),
    "IDA": Usage(WithFrom.FORBIDDEN, _go_refs(52, 54, 109)),
    "NAS": Usage(WithFrom.FORBIDDEN, _go_refs(51)),
    **dict.fromkeys(["IPI", "IGI", "HGI"], Usage(WithFrom.REQUIRED)),
    **dict.fromkeys(["IMP", "HMP"], Usage(WithFrom.OPTIONAL)),
    **dict.fromkeys(["EXP", "IEP", "HTP", "HDA", "HEP", "TAS"], Usage(WithFrom.FORBIDDEN)),
}
"""What GO's eco-usage-constraints.yaml said in 2026."""


def usage_of(code: str, tables: GoTables) -> Usage:
    """How one of `EVIDENCE` is to be used: by GO's own table if that is loaded, and else as we restate it."""
    usage = (tables.usage or {}).get(code, _USAGE[code])
    if code == "IKR":  # its with/from is required only under a GO_REF, which a rule sees to
        return usage._replace(with_from=WithFrom.OPTIONAL)
    # GO's table gives RCA one GO_REF, which describes another project's method.
    return usage._replace(go_refs=()) if code == "RCA" else usage
