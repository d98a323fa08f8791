"""What the feature files say of related proteins, in the detail that a curator needs to cite one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, Matrix, as_csr
from gofunc.common.caching import once_per_object
from gofunc.data.annotations import Annotations
from gofunc.data.feature_kinds import Role
from gofunc.data.feature_sets import FeatureSet
from gofunc.data.features import Joined
from gofunc.formats.features.blast import ALIGNMENT_COLUMNS

HIT_COLUMNS = ["bits", "identity", "aligned", "coverage", "other_coverage", "lengths_known"]
"""Of `Homology.hits`, beside the two proteins."""


class _Search(NamedTuple):
    """One file's hits, row for row under its own ids and under the release's."""

    as_read: pd.DataFrame
    joined: pd.DataFrame


def _measured(search: _Search, stated_lengths: pd.Series) -> pd.DataFrame:
    hits = search.as_read.reindex(columns=["protein", "feature", "value", *ALIGNMENT_COLUMNS])
    codes, proteins = pd.factorize(pd.concat([hits["protein"], hits["feature"]]))
    queries, subjects = codes.reshape(2, -1)

    def both_sides(column: str) -> Array:
        return np.concatenate([hits[column], hits[f"feature_{column}"]]).astype(np.float32)

    starts, ends = both_sides("start"), both_sides("end")
    # A protein is at least as long as its furthest alignment, and just that long if it is aligned with itself.
    lengths = stated_lengths.reindex(proteins).to_numpy(np.float32, copy=True)
    is_known = np.isfinite(lengths)
    is_known[queries[queries == subjects]] = True
    np.fmax.at(lengths, codes, np.fmax(starts, ends))
    aligned = np.abs(ends - starts) + 1
    coverage, other_coverage = (100 * aligned / np.fmax(lengths[codes], aligned)).reshape(2, -1)
    return pd.DataFrame(
        {
            "protein": search.joined["protein"].array,
            "other": search.joined["feature"].array,
            "bits": hits["value"].to_numpy(np.float32),
            "identity": hits["identity"].to_numpy(np.float32),
            "aligned": aligned[: len(hits)],
            "coverage": coverage,
            "other_coverage": other_coverage,
            "lengths_known": is_known[queries] & np.isfinite(coverage),
        }
    )


@dataclass(frozen=True, eq=False)
class Homology:
    """The hits and orthologs of a release's genes, by id. Nothing is computed until it is asked for."""

    searches: Sequence[_Search] = ()
    lengths: Sequence[pd.Series] = ()
    """Residues by protein, for each file that gives them."""
    orthologs: Sequence[pd.DataFrame] = ()
    """For each table: protein (our id, where it is ours) and feature (as written). Its second half is its first half
    the other way round, since a table does not say which of its columns is this organism."""

    @classmethod
    def of(cls, files: Sequence[Joined]) -> "Homology":
        """Take what some files hold, once they are joined to a release."""
        searches = []
        orthologs = []
        for joined in files:
            for kind in joined.file.kinds:
                if kind.role is Role.HITS:
                    as_read = kind.before_joining(joined.file.tables[kind.name])
                    searches.append(_Search(as_read, joined.tables[kind.name]))
                elif kind.role is Role.ORTHOLOGY:
                    orthologs.append(joined.tables[kind.name])
        return cls(searches, [pd.Series(joined.file.lengths) for joined in files if joined.file.lengths], orthologs)

    def bits_between(self, release: Annotations, other: Annotations) -> Matrix:
        """Our gene × a gene of another species, holding the best bit score of each hit."""
        hits = self.hits[["protein", "other", "bits"]].set_axis(["protein", "feature", "value"], axis="columns")
        return as_csr(FeatureSet.from_tables([hits], release.ids).on_columns(other.ids))

    @property
    @once_per_object
    def hits(self) -> pd.DataFrame:
        """A row for each alignment.

        It has protein and other (ids), bits, aligned (residues of the protein), and in per cent identity, coverage (of
        the protein) and other_coverage. A coverage is an upper bound where the length is unknown; lengths_known says
        whether the protein's own is exact. What a file does not give is NaN.
        """
        if not self.searches:
            empty = pd.DataFrame({"protein": pd.array([], str), "other": pd.array([], str)})
            return empty.reindex(columns=["protein", "other", *HIT_COLUMNS]).astype({"lengths_known": bool})
        lengths = pd.concat(self.lengths) if self.lengths else pd.Series(dtype=float)
        lengths = lengths[~lengths.index.duplicated()]
        return pd.concat([_measured(search, lengths) for search in self.searches], ignore_index=True)
