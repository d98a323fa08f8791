"""The new proteins and the reference proteins in one table, with their sequences and features."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array
from gofunc.common.caching import once_per_object
from gofunc.common.errors import InputError
from gofunc.data.annotations import Annotations, Level
from gofunc.data.feature_kinds import FeatureKind, ProteinLinks, Role
from gofunc.data.features import FeatureFile
from gofunc.data.links import NOT_FOUND, Links, no_pairs
from gofunc.data.orthologs import Pool
from gofunc.data.proteome import Proteome, SequenceFile
from gofunc.data.species import is_one_organism
from gofunc.transfer.references import EVIDENCE, place, states_evidence, transferable

NEW = 0
"""The species of the new proteins. The references follow, from 1."""
SAME_PROTEOME_SHARE = 0.5
"""Even sister species have fewer than this share of their proteins in common, residue for residue."""
FEWEST_SEQUENCES_SHARE = 0.5
"""A release also lists RNAs and unreviewed entries, but with fewer sequences than this a file may be missing."""


@dataclass(frozen=True, eq=False)
class Panel:
    """Get one from `Panel.of`. A protein is known by its number in `pool`, so ids may collide between species."""

    proteome: Proteome
    references: tuple[Annotations, ...]
    """With only the rows that may be transferred, and only the genes that can be compared with a new protein."""
    sequences: pd.Series
    """Amino acids by number, for the proteins that have them."""
    tables: Mapping[FeatureKind, pd.DataFrame]
    """What the feature files hold. protein is a number, and so is the feature of a link."""
    notes: tuple[str, ...]
    """What the user should know of these files."""

    @classmethod
    def of(
        cls,
        proteome: Proteome,
        references: Sequence[Annotations],
        sequence_files: Sequence[SequenceFile],
        feature_files: Sequence[FeatureFile],
        *,
        links: Links,
        evidence: Level,
    ) -> "Panel":
        """Match every file to its species by the ids in it. A file that fits none is refused."""
        whole = Pool.of([proteome.release, *references])
        sequences = placed_sequences(sequence_files, whole, links)
        sequences = pd.concat([proteome.sequences.reset_index(drop=True), sequences])
        has_sequence = np.isin(np.arange(whole.starts[-1]), sequences.index)
        used = []
        notes: list[str] = []
        for reference, start in zip(references, whole.starts[1:], strict=False):
            usable = transferable(reference, evidence)
            is_compared = has_sequence[start + reference.ids.get_indexer(usable.ids)]
            used.append(usable.on_genes(usable.ids[is_compared]) if is_compared.any() else usable)
            notes += _notes_on_reference(reference, is_compared, evidence)

        kept = Pool.of([proteome.release, *used])
        new_numbers = np.full(whole.starts[-1] + 1, NOT_FOUND)  # the last is for the proteins that were not found
        for release, part, start, new_start in zip(
            whole.releases, kept.releases, whole.starts, kept.starts, strict=False
        ):
            new_numbers[start + release.ids.get_indexer(part.ids)] = new_start + np.arange(len(part.ids))
        sequences = sequences.set_axis(new_numbers[sequences.index]).drop(NOT_FOUND, errors="ignore").sort_index()
        tables, unused = _placed_features(feature_files, whole, links, new_numbers)
        notes += unused
        panel = cls(proteome, tuple(used), sequences, tables, tuple(notes))
        return replace(panel, notes=(*notes, *panel._notes_on_itself()))

    @property
    @once_per_object
    def pool(self) -> Pool:
        return Pool.of([self.proteome.release, *self.references])

    @property
    @once_per_object
    def species(self) -> Array:
        """Each protein's species."""
        return self.pool.species_of(np.arange(self.pool.starts[-1]))

    @property
    def reference_species(self) -> range:
        return range(1, len(self.pool.releases))

    def proteins_of(self, species: int) -> Array:
        return np.arange(self.pool.starts[species], self.pool.starts[species + 1])

    @property
    @once_per_object
    def ids(self) -> pd.Index:
        """Each protein's id in its own files."""
        return self.proteome.release.ids.append([reference.ids for reference in self.references])

    def sequences_of(self, numbers: Collection[int]) -> dict[str, str]:
        """The amino acids of those of one species' proteins that have them, by id."""
        chosen = self.sequences[self.sequences.index.isin(numbers)]
        return dict(zip(self.ids[chosen.index], chosen.tolist(), strict=True))

    @property
    @once_per_object
    def release(self) -> Annotations:
        """The references' rows on all the proteins. A gene's id is its number, and it has no name to go by."""
        rows = [
            reference.rows.assign(gene=(reference.rows["gene"] + start).astype(np.int32))
            for reference, start in zip(self.references, self.pool.starts[1:], strict=False)
        ]
        own = self.proteome.release
        ids = pd.Index(np.arange(len(self.species)).astype(str), dtype=str).str.zfill(len(str(len(self.species))))
        genes = pd.DataFrame("", index=ids, columns=own.genes.columns, dtype=str)
        types = {name: "category" for name, column in own.rows.items() if column.dtype == "category"}
        return Annotations(own.ontology, genes, pd.concat(rows, ignore_index=True).astype(types), own.report)

    def _notes_on_itself(self) -> Iterator[str]:
        own = self.proteome
        for species, reference in zip(self.reference_species, self.references, strict=True):
            theirs = set(self.sequences_of(self.proteins_of(species)).values())
            shared = len(theirs.intersection(own.sequences.tolist()))
            taxa = own.release.taxon, reference.taxon
            if shared > SAME_PROTEOME_SHARE * min(len(theirs), len(own.sequences)):
                sign = f"{shared:,} of its proteins have the very same sequence"
            elif all(taxa) and is_one_organism(*taxa):
                sign = "it has the same taxon"
            else:
                continue
            yield (
                f"{reference.name} seems to be of the same organism as {own.release.name}: {sign}. Such proteins "
                "mostly get their own annotations back, so the result is no test of the method. To find what a "
                "release lacks, use predict."
            )


def _notes_on_reference(reference: Annotations, is_compared: Array, evidence: Level) -> Iterator[str]:
    if not states_evidence(reference):
        yield f"{reference.name} gives no evidence codes, so all its rows are transferred as if they were experimental."
    if 0 < is_compared.mean() < FEWEST_SEQUENCES_SHARE:
        yield (
            f"Only {is_compared.sum():,} of the {len(is_compared):,} genes with {EVIDENCE[evidence]} annotations in "
            f"{reference.name} have a sequence. The others are not used."
        )


def _fits_none(name: str, ids: pd.Index, releases: Sequence[Annotations]) -> InputError:
    theirs = "; ".join(f"{release.name} has ids like {release.ids[0]}" for release in releases)
    return InputError(
        f"{name}: its proteins belong to none of the species given. It has ids like {ids[0]}; {theirs}. "
        "Add the species' annotations, or a GPI file or an id map that links the ids."
    )


def placed_sequences(files: Sequence[SequenceFile], pool: Pool, links: Links) -> pd.Series:
    """The references' amino acids by number. Of a gene's several proteins, the longest stands for it."""
    placed = [pd.Series([], dtype=str, index=np.zeros(0, int))]
    in_turn = list(range(1, len(pool.releases)))
    for file in files:
        ids = pd.Index(list(file.sequences), dtype=str)
        numbers = place(ids, pool, links, file.aliases, in_turn)
        if (numbers < 0).all():
            raise _fits_none(file.report.file, ids, pool.releases[1:])
        placed.append(pd.Series(list(file.sequences.values()), index=numbers, dtype=str)[numbers >= 0])
        served = set(pool.species_of(numbers))
        in_turn.sort(key=lambda species: species in served)  # where ids cannot tell, the order of the files does
    longest_first = pd.concat(placed).sort_values(key=lambda sequences: -sequences.str.len(), kind="stable")
    return longest_first[~longest_first.index.duplicated()]


def _placed_table(file: FeatureFile, kind: FeatureKind, pool: Pool, links: Links, new_numbers: Array) -> pd.DataFrame:
    table = kind.before_joining(file.tables[kind.name])
    every_species = range(len(pool.releases))

    def numbers_of(column: pd.Series, among: Sequence[int], aliases: pd.DataFrame, may_fit_none: bool = False) -> Array:
        codes, distinct = pd.factorize(column)
        ids = pd.Index(distinct, dtype=str)
        numbers = place(ids, pool, links, aliases, among)
        if (numbers < 0).all() and not may_fit_none:
            raise _fits_none(file.report.file, ids, [pool.releases[species] for species in among])
        return new_numbers[numbers][codes]

    if not isinstance(kind, ProteinLinks):
        table = table.assign(protein=numbers_of(table["protein"], every_species, file.aliases))
        return table[table["protein"] >= 0]
    if kind.role is Role.HITS:
        proteins = numbers_of(table["protein"], every_species, file.aliases)
        others = numbers_of(table["feature"], every_species[1:], no_pairs(), may_fit_none=True)
    else:
        both_ends = pd.concat([table["protein"], table["feature"]])
        proteins, others = numbers_of(both_ends, every_species, file.aliases).reshape(2, -1)
    return table.assign(protein=proteins, feature=others)[(proteins >= 0) & (others >= 0)]


def _placed_features(
    files: Sequence[FeatureFile], pool: Pool, links: Links, new_numbers: Array
) -> tuple[dict[FeatureKind, pd.DataFrame], list[str]]:
    """One table for each kind, under the `new_numbers` of the pool's proteins, and a note on each file of no use."""
    by_kind: dict[FeatureKind, list[pd.DataFrame]] = {}
    notes = []
    for file in files:
        kinds = [kind for kind in file.kinds if not kind.computed_from_sequences]
        if file.has_sequences and not kinds:
            notes.append(f"{file.report.file} is not used. A reference's sequences go in as --other-sequences.")
        for kind in kinds:
            table = _placed_table(file, kind, pool, links, new_numbers)
            by_kind.setdefault(kind, []).append(table)
            if kind.role is Role.HITS and table.empty:
                notes.append(f"{file.report.file} is not used, as none of its hits is an annotated reference protein.")
    for kind, tables in by_kind.items():
        if kind.is_numeric and len(tables) > 1:
            kind.feature_set(tables, pd.Index([]))  # it refuses numbers that cannot be compared, such as two models'
    return {kind: pd.concat(tables, ignore_index=True) for kind, tables in by_kind.items()}, notes
