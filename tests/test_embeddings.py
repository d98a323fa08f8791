import shutil
from dataclasses import replace
from unittest import mock

import h5py
import numpy as np
import pandas as pd
import pytest
from builders import load_files, run_cli

import gofunc
from gofunc.data.feature_sets import FeatureSet
from gofunc.workspace.embedding import DEFAULT_MODEL, can_embed, embed_sequences, vectors

needs_the_extra = pytest.mark.skipif(not can_embed(), reason="needs the embeddings extra")
UBIQUITIN = "MQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEGIPPDQQRLIFAGKQLEDGRTLSDYNIQKESTLHLVLRLRGG"
PROTEINS = {
    "ubiquitin": UBIQUITIN,
    "nedd8": "MLIKVKTLTGKEIEIDIEPTDKVERIKERVEEKEGIPPQQQRLIYSGKQMNDEKTAADYKILGGSVLHLVLALRGG",
    "histone": "MSGRGKGGKGLGKGGAKRHRKVLRDNIQGITKPAIRRLARRGGVKRISGLIYEETRGVLKV"
    "FLENVIRDAVTYTEHAKRKTVTAMDVVYALKRQGRTLYGFGG",
    "insulin": "MALWMRLLPLLALLALWGPDPAAAFVNQHLCGSHLVEALYLVCGERGFFYTPKTRREAEDLQVGQVE"
    "LGGGPGAGSLQPLALEGSLQKRGIVEQCCTSICSLYQLENYCN",
    "long": UBIQUITIN * 9,
}


def write_hdf5(path, by_protein):
    with h5py.File(path, "w") as file:
        for protein, vector in by_protein.items():
            file[protein] = vector
    return path


def family_vectors(planted, width=48, seed=0):
    """As a model's, they lean one way, and lie close within a family."""
    random = np.random.default_rng(seed)
    centres = 2 * random.normal(size=width) + random.normal(size=(planted.FAMILIES, width))
    return {gene: (centres[int(gene[1:3])] + 0.3 * random.normal(size=width)).astype("f2") for gene in planted.old.ids}


def fmax(dataset, model):
    scores = gofunc.crossval(dataset, model=model, aspects=["MF"], folds=3, options={"min_genes": 3})
    return gofunc.fold_truth(dataset).judge(scores, "MF").headline()["Fmax"]


@pytest.mark.parametrize("model", ["ranker", "layered", "pogo", "logistic"])
@pytest.mark.parametrize("name", ["embedding", "network"])
def test_each_set_finds_the_families_and_falls_to_frequency_when_shuffled(planted, tmp_path, name, model):
    path = planted.network if name == "network" else write_hdf5(tmp_path / "a.h5", family_vectors(planted))
    dataset = gofunc.Dataset.of(planted.old, features=[path])
    assert fmax(dataset, model) > 0.8
    found = dataset.features[name]
    order = np.random.default_rng(0).permutation(len(dataset.ids))
    shuffled = FeatureSet(found.matrix[order], found.columns)
    if name == "network":  # the same graph, with other genes at its nodes
        shuffled = FeatureSet(found.matrix[order][:, order], found.columns)
    assert fmax(replace(dataset, features={name: shuffled}), model) < fmax(dataset, "frequency") + 0.03


def test_hdf5_entries_that_are_no_vectors_are_counted_and_links_are_not_followed(tmp_path):
    write_hdf5(tmp_path / "other.h5", {"secret": np.ones(3)})
    entries = {"sp|P1|A_YEAST": np.arange(3.0), "P2": np.full(3, np.nan), "P3": "text"}
    file = gofunc.load_features(
        write_hdf5(tmp_path / "a.h5", entries | {"P4": h5py.ExternalLink("other.h5", "secret")})
    )
    assert file.tables["embedding"].to_numpy().tolist() == [["P1", 0, 1, 2]]
    assert (file.report.read, file.report.used) == (4, 1)


def test_hdf5_files_that_cannot_be_used_say_why(tmp_path):
    with pytest.raises(gofunc.InputError, match="not its per-residue file"):
        gofunc.load_features(write_hdf5(tmp_path / "a.h5", {"P1": np.ones((5, 3))}))
    with pytest.raises(gofunc.InputError, match="not from one model"):
        gofunc.load_features(write_hdf5(tmp_path / "b.h5", {"P1": np.ones(3), "P2": np.ones(4)}))
    (tmp_path / "c.h5").write_bytes((tmp_path / "b.h5").read_bytes()[:900])
    with pytest.raises(gofunc.InputError, match="truncated or damaged"):
        gofunc.load_features(tmp_path / "c.h5")


def test_two_models_vectors_are_never_mixed(planted, tmp_path):
    ours = list(family_vectors(planted).items())
    halves = [write_hdf5(tmp_path / f"{half}.h5", dict(ours[half::2])) for half in (0, 1)]
    assert gofunc.Dataset.of(planted.old, features=halves).features["embedding"].covered == len(ours)
    for other in (family_vectors(planted, seed=1), family_vectors(planted, width=20)):
        with pytest.raises(gofunc.InputError, match="two different models"):
            gofunc.Dataset.of(planted.old, features=[halves[0], write_hdf5(tmp_path / "other.h5", other)])


@pytest.fixture
def fasta(planted, tmp_path):
    """One short sequence for each family."""
    random = np.random.default_rng(0)
    sequences = ["".join(random.choice(list("ACDEFGHIKLMNPQRSTVWY"), 12)) for _ in range(planted.FAMILIES)]
    (tmp_path / "a.fasta").write_text("".join(f">{gene}\n{sequences[int(gene[1:3])]}\n" for gene in planted.old.ids))
    return tmp_path / "a.fasta"


def crossval(planted, fasta, *more):
    files = planted.old_path, "--ontology", planted.obo, "--features", fasta, "--features", planted.hits
    return run_cli("crossval", *files, "--aspect", "MF", "--folds", 3, "--out", fasta.with_name("out.tsv"), *more)


def test_nothing_is_embedded_unless_named_and_a_missing_extra_is_explained(planted, fasta, home):
    with mock.patch.object(vectors, "can_embed", return_value=False):
        assert not crossval(planted, fasta)[0]
        code, _, err = crossval(planted, fasta, "--feature-set", "embedding")
    assert code and 'pip install ".[embeddings]"' in " ".join(err.split())
    assert "Add --feature-set embedding" in crossval(planted, fasta, "--embedding-model", DEFAULT_MODEL)[2]


@needs_the_extra
def test_a_page_embeds_nothing_and_a_command_embeds_once(planted, fasta, home):
    inputs = gofunc.Inputs(ontologies=planted.obo, older=planted.old_path, features=[fasta, planted.hits])
    job = gofunc.CrossValidationJob(inputs=inputs, selection=gofunc.Selection(feature_sets=("embedding",)))
    assert job.dataset.features["embedding"].covered == 0
    code, _, err = crossval(planted, fasta, "--feature-set", "embedding")
    assert not code and "216 sequences will be embedded" in err
    assert fmax(job.dataset, "ranker") > 0.9
    with mock.patch.object(vectors, "can_embed", return_value=False):
        assert not crossval(planted, fasta, "--feature-set", "embedding")[0]


@needs_the_extra
def test_the_real_model_agrees_with_a_plain_loop_and_knows_a_homolog(home):
    from benchmarks.features import PlainLoop

    ours = embed_sequences(PROTEINS)
    plain = PlainLoop().embed([vectors.residues_read(sequence) for sequence in PROTEINS.values()])
    correlations = np.corrcoef(ours - plain.mean(axis=0), plain - plain.mean(axis=0))
    assert correlations.diagonal(len(PROTEINS)).min() > 0.95
    assert ours.T.corr().loc["ubiquitin", ["nedd8", "histone", "insulin"]].idxmax() == "nedd8"


@needs_the_extra
def test_the_batches_for_a_gpu_give_what_single_sequences_do(monkeypatch):
    from gofunc.workspace.embedding import language_model

    monkeypatch.setattr(language_model, "_uses_integers", lambda: False)
    model = language_model.LanguageModel(language_model.model_folder(DEFAULT_MODEL))
    sequences = [UBIQUITIN[:20], UBIQUITIN + "XU*"]
    assert np.allclose(model.embed(sequences), [model.embed([one])[0] for one in sequences], atol=1e-4)


@needs_the_extra
def test_a_cancelled_run_goes_on_where_it_stopped_and_a_damaged_cache_is_filled_again(home, monkeypatch):
    sequences = {f"P{end}": UBIQUITIN[:end] for end in range(5, 15)}
    monkeypatch.setattr(vectors, "SAVED_EVERY", 4)

    def cancel(share, step):
        if share:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        embed_sequences(sequences, progress=cancel)
    steps = []
    resumed = embed_sequences(sequences, progress=lambda share, step: steps.append(step))
    assert steps[-1] == "embedding sequences, 4 of 6"
    vectors.last_store(DEFAULT_MODEL).path.write_bytes(b"not a database" * 100)
    pd.testing.assert_frame_equal(embed_sequences(sequences), resumed)


@needs_the_extra
def test_a_folder_is_a_model_of_its_own_and_must_hold_safetensors(home, tmp_path):
    from gofunc.workspace.embedding.language_model import model_folder

    folder = shutil.copytree(model_folder(DEFAULT_MODEL), tmp_path / "model")
    config = folder / "config.json"
    config.write_text(config.read_text().replace('"token_dropout": true', '"token_dropout": false'))
    sequences = {"ubiquitin": UBIQUITIN}
    assert not np.allclose(embed_sequences(sequences, folder), embed_sequences(sequences), atol=0.001)
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    with pytest.raises(gofunc.InputError, match="never read"):
        embed_sequences(sequences, folder)


@needs_the_extra
def test_a_failed_download_is_explained(home):
    failing = mock.patch("gofunc.workspace.embedding.language_model.snapshot_download", side_effect=ConnectionError)
    with failing, pytest.raises(gofunc.InputError, match="could not be downloaded"):
        embed_sequences(PROTEINS)


@needs_the_extra
def test_evaluate_offers_embeddings_switched_off_and_says_what_a_run_would_embed(planted, fasta, home, open_page):
    load_files(ontologies=planted.obo, older=planted.old_path, features=fasta)
    page = open_page("Evaluate")
    sets = next(pills for pills in page.button_group if pills.label == "Feature sets")
    assert "Embeddings" in sets.options and "embedding" not in sets.value
    sets.set_value(["embedding"]).run()
    assert any("216 sequences will be embedded" in caption.value for caption in page.caption)
    assert not (home / "cache" / "embeddings").exists()


def test_an_uploaded_hdf5_file_is_a_set_like_any_other(planted, tmp_path, home, open_page):
    path = write_hdf5(tmp_path / "per-protein.h5", family_vectors(planted))
    load_files(ontologies=planted.obo, older=planted.old_path, features=path)
    assert any("Embeddings" in table.value.to_numpy() for table in open_page("Data").dataframe)
    assert next(pills for pills in open_page("Evaluate").button_group if pills.label == "Feature sets").value == [
        "embedding"
    ]
