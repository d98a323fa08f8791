"""The panel as a dataset, with the feature sets that both the new proteins and the references have."""

from collections.abc import Collection, Iterator

import numpy as np
import pandas as pd

from gofunc.common.arrays import incidence
from gofunc.common.errors import InputError
from gofunc.data.dataset import Dataset
from gofunc.data.feature_kinds import FeatureKind, ProteinLinks, Role
from gofunc.data.feature_kinds.blast import BLAST
from gofunc.data.feature_kinds.properties import PROPERTIES, sequence_properties
from gofunc.data.feature_sets import FeatureSet
from gofunc.transfer.panel import NEW, Panel


def species_with(panel: Panel, kind: FeatureKind) -> set[int]:
    """The species for which the files give a kind of feature, or the sequences to compute it from."""
    proteins = panel.sequences.index if kind is PROPERTIES else panel.tables[kind]["protein"].unique()
    return set(panel.species[proteins].tolist())


def _offered(panel: Panel, feature_sets: Collection[str] | None) -> list[FeatureKind]:
    """The kinds, apart from hits and orthologs, that are at hand and wanted."""
    at_hand = [
        kind for kind in dict.fromkeys([PROPERTIES, *panel.tables]) if kind.role not in (Role.HITS, Role.ORTHOLOGY)
    ]
    if missing := set(feature_sets or ()) - {BLAST.name, *(kind.name for kind in at_hand)}:
        raise InputError(f"No feature file holds the set '{min(missing)}'. Add one that does, or leave the set out.")
    return [kind for kind in at_hand if feature_sets is None or kind.name in feature_sets or kind is PROPERTIES]


def _lacking(panel: Panel, kind: FeatureKind) -> str:
    species = species_with(panel, kind)
    if NEW not in species:
        return "the new proteins"
    return "" if species - {NEW} else "any reference"


def kinds_in_use(panel: Panel, feature_sets: Collection[str] | None) -> list[FeatureKind]:
    """What a feature means is learnt from the references, so a kind that only one side has is of no use."""
    return [kind for kind in _offered(panel, feature_sets) if not _lacking(panel, kind)]


def notes_on_features(panel: Panel, feature_sets: Collection[str] | None) -> Iterator[str]:
    """A sentence for each kind of feature in the files that is of no use."""
    for kind in _offered(panel, feature_sets):
        if kind is not PROPERTIES and (lacking := _lacking(panel, kind)):
            yield (
                f"The feature set '{kind.name}' is not used, as no file gives it for {lacking}. "
                "Give it for the new proteins and for a reference."
            )


def _links(table: pd.DataFrame, ids: pd.Index) -> FeatureSet:
    strongest = table.sort_values("value", kind="stable").drop_duplicates(["protein", "feature"], keep="last")
    values = strongest["value"].to_numpy(np.float32)
    return FeatureSet(incidence(strongest["protein"], strongest["feature"], (len(ids), len(ids)), values), ids)


def dataset_of(panel: Panel, hits: pd.DataFrame, kinds: Collection[FeatureKind]) -> Dataset:
    """All the proteins as the genes of one release, in which the new ones have no rows."""
    ids = panel.release.ids
    features: dict[str, FeatureSet] = {BLAST.name: _links(hits, ids)}
    for kind in kinds:
        if isinstance(kind, ProteinLinks):
            features[kind.name] = _links(panel.tables[kind], ids)
            continue
        table = sequence_properties(panel.sequences.to_dict()) if kind is PROPERTIES else panel.tables[kind]
        features[kind.name] = kind.feature_set([table.assign(protein=ids[table["protein"]])], ids)
    return Dataset(panel.release, features)
