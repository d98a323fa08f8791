"""A file of protein features, and how it joins to the genes of a release."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from gofunc.common.errors import InputError
from gofunc.common.report import Report
from gofunc.data.annotations import Annotations
from gofunc.data.feature_kinds import FeatureKind, Role, kind_named
from gofunc.data.feature_kinds.network import NETWORK
from gofunc.data.links import Links, match_proteins, no_pairs
from gofunc.data.networks import counting_unmatched, match_interactors, of_own_species


@dataclass(frozen=True, eq=False)
class FeatureFile:
    """What one file holds, still under its own protein ids."""

    tables: Mapping[str, pd.DataFrame]
    """By the name of their kind: protein, feature and value. For hits and orthologs, the feature is a protein too."""
    report: Report
    aliases: pd.DataFrame = field(default_factory=no_pairs)
    """Symbols and other names that the file gives its proteins."""
    names: Mapping[str, str] = field(default_factory=dict)
    """A readable name for each feature that has one."""
    hint: str = ""
    """What the user could do to get more out of the file."""
    lengths: Mapping[str, int] = field(default_factory=dict)
    """The number of residues of each protein whose sequence or length it gives."""

    @property
    def kinds(self) -> list[FeatureKind]:
        """The kinds of feature that it holds."""
        return [kind_named(name) for name in self.tables]

    @property
    def has_hits(self) -> bool:
        """Whether it holds the hits of a sequence search."""
        return any(kind.role is Role.HITS for kind in self.kinds)

    @property
    def has_sequences(self) -> bool:
        """Whether the file holds sequences, so that it could be searched for hits."""
        return any(kind.computed_from_sequences for kind in self.kinds)


@dataclass(frozen=True, eq=False)
class Joined:
    """A feature file under a release's gene ids."""

    file: FeatureFile
    """For a network, its rows of this species alone, with a report that counts the others."""
    tables: Mapping[str, pd.DataFrame]
    unjoined: pd.Index
    """Proteins that are not genes of the release."""
    same_ids: bool
    """Whether the file uses the release's own ids, so that its other proteins are unannotated genes."""


def join(file: FeatureFile, release: Annotations, links: Links) -> Joined:
    """Rename a file's proteins to the genes of a release.

    Parameters
    ----------
    file
        The features. A file that has proteins, none of which is a gene of the release, is refused.
    release
        Its genes are matched by id, then through `links`, then by an unambiguous symbol or synonym.
    links
        Other ids for the same genes.

    Returns
    -------
    Joined
        The tables, in which a protein that matches no gene keeps its own id.
    """
    nobody = pd.Index([], dtype=str)
    if not file.tables:
        return Joined(file, {}, nobody, same_ids=False)
    is_network = NETWORK.name in file.tables
    if is_network:
        edges, report = of_own_species(file.tables[NETWORK.name], file.report, release)
        file = replace(file, tables={NETWORK.name: edges}, report=report)
    tables = {kind: kind.before_joining(file.tables[kind.name]) for kind in file.kinds}
    protein_ids = pd.Index(pd.concat([table["protein"] for table in tables.values()]).unique(), dtype=str)
    genes = (match_interactors if is_network else match_proteins)(protein_ids, release, links, file.aliases)
    is_joined = genes >= 0
    if not is_joined.any():
        remedy = "STRING's aliases file" if file.report.format.startswith("STRING") else "a GPI file or an id map"
        raise InputError(
            f"{file.report.file}: none of its proteins is a gene of {release.name}. It has ids like {protein_ids[0]}, "
            f"and the release has ids like {release.ids[0]}. Add {remedy} that links the two."
        )
    if is_network:
        file = replace(file, report=counting_unmatched(edges, report, pd.Series(genes, index=protein_ids)))
    new_ids = pd.Series(np.where(is_joined, release.ids[genes], protein_ids), index=protein_ids, dtype=str)
    renamed = {kind.name: kind.renamed(table, new_ids) for kind, table in tables.items()}
    if any(kind.lists_other_species for kind in tables):
        return Joined(file, renamed, nobody, same_ids=False)
    joined_by_id = (release.ids.get_indexer(protein_ids) >= 0).sum()
    return Joined(file, renamed, protein_ids[~is_joined], same_ids=bool(2 * joined_by_id > is_joined.sum()))


def join_all(files: Sequence[FeatureFile], release: Annotations, links: Links) -> list[Joined]:
    """`join` each file. One that holds aliases and nothing else, as STRING's does, serves the others as an id map."""
    links = sum((Links(file.aliases) for file in files if not file.tables and len(file.aliases)), links)
    return [join(file, release, links) for file in files]
