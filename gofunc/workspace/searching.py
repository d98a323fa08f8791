"""The searches that link a release's genes to each other and to other species. Only a run starts DIAMOND."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, Self

import pandas as pd

from gofunc.common.errors import InputError
from gofunc.common.work import Progress
from gofunc.data.annotations import Annotations
from gofunc.data.features import FeatureFile
from gofunc.data.links import Links
from gofunc.data.orthologs import Pool
from gofunc.data.proteome import SequenceFile
from gofunc.transfer.panel import placed_sequences
from gofunc.workspace import diamond

NO_OWN_SEQUENCES = (
    "The other species' sequences are not used yet. Add this organism's own FASTA file as a feature file (--features), "
    "to search them with."
)


class _Search(NamedTuple):
    file: int
    """The position of the queries among the feature files."""
    queries: Path
    subjects: diamond.Proteins


def _fits_a_species(file: SequenceFile, pool: Pool, links: Links) -> bool:
    try:
        return len(pool.releases) > 1 and len(placed_sequences([file], pool, links)) > 0
    except InputError:
        return False


def _by_species(files: Sequence[SequenceFile], pool: Pool, links: Links) -> list[dict[str, str]]:
    """The amino acids of each other species that has any, under its release's gene ids."""
    sequences = placed_sequences(files, pool, links)
    found = []
    for species, own in sequences.groupby(pool.species_of(sequences.index.to_numpy())):
        ids = pool.releases[species].ids[own.index - pool.starts[species]]
        found.append(dict(zip(ids, own, strict=True)))
    return found


@dataclass(frozen=True, eq=False)
class Searches:
    """What there is to search, and the hits so far."""

    wanted: Sequence[_Search] = ()
    notes: Sequence[str] = ()
    """What the user could do to get more out of the sequences."""
    _hits: dict[int, pd.DataFrame] = field(default_factory=dict)
    """By position in `wanted`."""

    @classmethod
    def of(
        cls,
        paths: Sequence[Path],
        files: Sequence[FeatureFile],
        releases: Sequence[Annotations],
        other_sequences: Sequence[SequenceFile],
        links: Links,
    ) -> Self:
        """Plan the searches.

        Parameters
        ----------
        paths, files
            The feature files. Those with sequences are searched against themselves, unless any file gives hits.
        releases
            The organism's own, and then those of the other species.
        other_sequences
            Each species that they cover is searched by itself.
        links
            Other ids for the genes.
        """
        pool = Pool.of(releases)
        fitting = [file for file in other_sequences if _fits_a_species(file, pool, links)]
        notes = [
            f"{file.report.file} is not used yet, as its proteins are not genes of any other species that is loaded. "
            "Add that species' annotations (--other-species), or an id map."
            for file in other_sequences
            if file not in fitting
        ]
        others = _by_species(fitting, pool, links)
        has_hits = any(file.has_hits for file in files)
        wanted = []
        for number, (path, file) in enumerate(zip(paths, files, strict=True)):
            if file.has_sequences:
                subjects: list[diamond.Proteins] = [*others] if has_hits else [path, *others]
                wanted += [_Search(number, path, one) for one in subjects]
        if others and not wanted:
            notes.append(NO_OWN_SEQUENCES)
        possible = [search for search in wanted if diamond.can_search(search.queries, search.subjects)]
        if len(possible) < len(wanted):
            notes.append(diamond.GET_DIAMOND)
        return cls(possible, notes)

    def found(self) -> frozenset[int]:
        """The searches whose hits are at hand, with any that a run has finished since the last look."""
        for number, search in enumerate(self.wanted):
            if number not in self._hits and (hits := diamond.kept_hits(search.queries, search.subjects)) is not None:
                self._hits[number] = hits
        return frozenset(self._hits)

    def is_done(self) -> bool:
        return len(self.found()) == len(self.wanted)

    def run(self, progress: Progress) -> None:
        """Do the searches that are not kept yet."""
        pairs = [(search.queries, search.subjects) for search in self.wanted]
        self._hits.update(enumerate(diamond.search_pairs(pairs, progress=progress)))

    def added_to(self, files: Sequence[FeatureFile]) -> list[FeatureFile]:
        """The feature files, with the hits so far. A file that is still to be searched has an empty set of them."""
        added = list(files)
        for position in {search.file for search in self.wanted}:
            own = {number: search for number, search in enumerate(self.wanted) if search.file == position}
            lengths: dict[str, int] = {}
            for search in own.values():
                if not isinstance(search.subjects, Path):
                    lengths |= {gene: len(sequence) for gene, sequence in search.subjects.items()}
            file = replace(files[position], lengths=lengths | dict(files[position].lengths))
            added[position] = diamond.with_hits(file, [self._hits[number] for number in own if number in self._hits])
        return added
