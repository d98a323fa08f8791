import os
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
from builders import row

import gofunc
from gofunc import Dataset
from gofunc.data.fingerprints import fingerprint

PROGRAM = """
import sys
import gofunc
from gofunc.data.fingerprints import fingerprint
release = gofunc.load_annotations(sys.argv[2], gofunc.load_ontology(sys.argv[1]))
print(fingerprint(gofunc.Dataset.of(release, features=[gofunc.load_features(path) for path in sys.argv[3:]])))
"""


def test_equal_content_gives_one_fingerprint_afresh_cached_renamed_and_in_any_process(planted, home, tmp_path):
    renamed = shutil.copy(planted.old_path, tmp_path / "renamed.gaf")
    command = [sys.executable, "-c", PROGRAM, planted.obo, renamed, planted.domains, planted.hits]
    for hash_seed in ("1", "2"):  # the first run fills the cache, and the second reads it
        printed = subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": hash_seed}, text=True)
        assert printed.strip() == fingerprint(planted.dataset())


def test_all_that_a_model_sees_changes_the_fingerprint(planted, small):
    old = planted.old
    other = replace(old, genes=old.genes.assign(taxon="9606")).renamed("H" + old.ids)
    hits = planted.features[1]
    stronger = replace(hits, tables={"blast": hits.tables["blast"].assign(value=301.0)})
    renamed_terms = replace(old.ontology, terms=old.ontology.terms.assign(name="same"))
    items = [
        old,
        replace(old, ontology=renamed_terms),
        replace(old, genes=old.genes.assign(name="kinase")),
        replace(old, rows=old.rows.assign(date=20200101)),
        small.release([row("A", 1)]),
        small.release([row("A", 1, "IEA")]),
        Dataset.of(old),
        Dataset.of(old).holding_out(np.array([0])),
        Dataset.of(old, feature_sets=["interpro"]),
        Dataset.of(old, other_species=[other]),
        Dataset.of(old, features=[hits]),
        Dataset.of(old, features=[stronger]),
        planted.dataset(),
        planted.dataset(feature_sets=["interpro"]),
        Dataset.of(planted.new),
        Dataset.of(planted.new, previous=old),
    ]
    assert len({fingerprint(item) for item in items}) == len(items)


def test_what_no_model_sees_leaves_the_fingerprint_alone(planted, small):
    chosen = planted.dataset(feature_sets=["interpro"])
    assert fingerprint(chosen) == fingerprint(gofunc.Dataset.of(planted.old, features=planted.features[:1]))
    both = small.release([row("A", 1), row("A", 5, "IEA", reference="GO_REF:0000002")])
    assert fingerprint(both.where(both.counts_as("curated"))) == fingerprint(small.release([row("A", 1)]))
