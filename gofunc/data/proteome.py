"""Proteins that have no release of annotations yet."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from gofunc.common.errors import InputError
from gofunc.common.report import Finding, Report
from gofunc.data.annotations import Annotations
from gofunc.data.links import Links, match_proteins, no_pairs

ROW_COLUMNS = {
    "negated": "bool",
    "qualifier": "category",
    "evidence": "category",
    "reference": "category",
    "with_from": "category",
    "source": "category",
    "gene": "int32",
    "term": "int32",
    "date": "int32",
}


def no_rows() -> pd.DataFrame:
    """The `rows` of a release that has none."""
    return pd.DataFrame(columns=list(ROW_COLUMNS), dtype=str).astype(ROW_COLUMNS)


class SequenceFile(NamedTuple):
    """Another species' FASTA file."""

    sequences: Mapping[str, str]
    """Amino acids, by protein id."""
    aliases: pd.DataFrame
    """id and alias: the gene symbols in its headers."""
    report: Report


@dataclass(frozen=True, eq=False)
class Proteome:
    """The proteins of a FASTA file.

    Attributes
    ----------
    release
        The proteins as the genes of a release. Its only rows are those of other tools, as IEA.
    sequences
        Amino acids, by gene id and in the order of the genes.
    written_ids
        Each gene's id as its header spells it, such as ``sp|P04637|P53_HUMAN`` for P04637.
    tool_reports
        What became of the rows of each other tool's file.
    group
        NCBI's number for a group that the user says holds the organism, or an empty string.
    """

    release: Annotations
    sequences: pd.Series
    written_ids: pd.Index
    tool_reports: tuple[Report, ...] = ()
    group: str = ""

    def with_rows_of(self, tools: Sequence[Annotations], links: Links) -> "Proteome":
        """With other tools' annotations of these proteins. Nobody has checked those, so all count as IEA."""
        if not tools:
            return self
        placed, reports = zip(*(self._placed(tool, links) for tool in tools), strict=True)
        rows = pd.concat(placed, ignore_index=True).assign(evidence="IEA").astype(ROW_COLUMNS)
        return replace(self, release=replace(self.release, rows=rows), tool_reports=reports)

    def _placed(self, tool: Annotations, links: Links) -> tuple[pd.DataFrame, Report]:
        as_written = self.written_ids.get_indexer(tool.ids)
        found = np.where(as_written >= 0, as_written, match_proteins(tool.ids, self.release, links, no_pairs()))
        genes = found[tool.rows["gene"]]
        if (genes < 0).all():
            raise InputError(
                f"{tool.name}: none of its proteins is in {self.release.name}. It has ids like {tool.ids[0]}, and the "
                f"proteome has ids like {self.release.ids[0]}. Add an id map that links the two."
            )
        report = tool.report
        if lost := int((genes < 0).sum()):
            report = replace(
                report, findings=(*report.findings, Finding("skipped", "protein not in the proteome", lost))
            )
        return tool.rows.assign(gene=genes)[genes >= 0], report
