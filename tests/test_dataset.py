from dataclasses import replace

import numpy as np
import pytest

import gofunc
from gofunc import Dataset, InputError
from gofunc.data.fingerprints import fingerprint


@pytest.fixture(scope="module")
def human(planted):
    return replace(planted.old, genes=planted.old.genes.assign(taxon="9606")).renamed("H" + planted.old.ids)


def table(folder, text):
    (folder / "table.tsv").write_text(text)
    return folder / "table.tsv"


@pytest.mark.parametrize("keyword", ["features", "feature_sets", "previous", "other_species"])
def test_a_keyword_added_to_a_dataset_equals_giving_it_from_the_start(planted, human, keyword):
    everything = {
        "features": planted.features[:1] if keyword == "features" else planted.features,
        "feature_sets": ["interpro"],
        "previous": planted.old,
        "other_species": [human],
    }
    first = Dataset.of(planted.new, **{name: value for name, value in everything.items() if name != keyword})
    added = Dataset.of(first, **{keyword: everything[keyword]})
    assert fingerprint(added) == fingerprint(Dataset.of(planted.new, **everything)) != fingerprint(first)


def test_added_files_and_species_join_those_that_a_dataset_has(planted, human, tmp_path):
    domains = gofunc.load_features(table(tmp_path, "P000\tIPR000001\nP001\tIPR000001\nHP000\tIPR000001\n"))
    first = Dataset.of(planted.old, features=[domains])
    added = Dataset.of(Dataset.of(first, features=planted.features[1:], other_species=[human]), other_species=[human])
    assert list(added.sets) == ["interpro", "blast"]
    assert added.others == (human,)
    assert "HP000" in first.ids and "HP000" not in added.ids


def test_added_links_join_the_files_that_a_dataset_has(planted, tmp_path):
    first = Dataset.of(planted.old, features=[gofunc.load_features(table(tmp_path, "P000\tf1\nQ1\tf1\n"))])
    linked = Dataset.of(first, links=gofunc.load_links(table(tmp_path, "ours\ttheirs\nP001\tQ1\n")))
    assert list(first.unlisted) == ["Q1"]
    assert list(linked.unlisted) == []
    assert list(linked.ids[linked.sets["interpro"].matrix.nonzero()[0]]) == ["P000", "P001"]


def test_with_nothing_to_add_a_dataset_is_itself(planted):
    curated = planted.dataset().curated
    assert Dataset.of(curated) is curated


def test_what_cannot_be_added_is_refused_with_the_remedy(planted, human):
    with pytest.raises(InputError, match=r"derived.*Dataset\.of\(release"):
        Dataset.of(planted.dataset().curated, other_species=[human])
    with pytest.raises(InputError, match=r"already has an earlier release.*Dataset\.of\(release"):
        Dataset.of(Dataset.of(planted.new, previous=planted.old), previous=planted.old.present().where(slice(9)))
    with pytest.raises(InputError, match=r"hits\.tsv holds blast.*Give feature_sets"):
        Dataset.of(Dataset.of(planted.old, feature_sets=["interpro"]), features=planted.features[1:])


def test_a_fold_targets_its_genes_and_shows_only_their_features(planted):
    genes = np.array([3, 5])
    fold = Dataset.of(planted.new, features=planted.features, previous=planted.old).holding_out(genes)
    problem = fold.problem("BP", 1)
    assert problem.targets.tolist() == [3, 5]
    assert problem.known[genes].nnz == 0
    assert problem.binary("interpro")[genes].nnz == 2
    assert fold.previous is None
    with pytest.raises(InputError, match="Take `curated` first"):
        _ = fold.curated


def test_a_feature_file_says_whether_it_has_hits_or_sequences(planted, tmp_path):
    sequences = gofunc.load_features(table(tmp_path, ">P000\nMKLV\n"), search=False)
    files = [*planted.features, sequences]
    assert [file.has_hits for file in files] == [False, True, False]
    assert [file.has_sequences for file in files] == [False, False, True]
