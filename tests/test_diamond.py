"""Searches with DIAMOND: their hits, their cache, and the end of the child process."""

import bz2
import gzip
import lzma
import os
import shutil
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from builders import finished, go, load_files, row, run_cli, write_gaf
from newcomer import fasta, protein, relative

import gofunc
from gofunc.common.errors import InputError
from gofunc.workspace import diamond, loaded
from gofunc.workspace.loaded import load

needs_diamond = pytest.mark.skipif(not shutil.which("diamond"), reason="needs DIAMOND on PATH")
pytestmark = pytest.mark.usefixtures("home")


@needs_diamond
def test_a_large_reference_does_not_crowd_out_a_small_one():
    ours = protein(1)
    large = {f"L{number}": ours for number in range(80)}
    small = {"half": ours[:100], "unrelated": protein(2)}
    shares = []
    to_large, to_small = diamond.search({"Q": ours}, [large, small], progress=lambda share, _: shares.append(share))
    assert len(to_large) == 50
    columns = ["protein", "feature", "identity", "coverage", "feature_coverage"]
    assert to_small[columns].to_numpy().tolist() == [["Q", "half", 100, 50, 100]]
    assert shares == sorted(shares) and 0 <= shares[0] <= shares[-1] <= 1


@needs_diamond
def test_a_search_is_kept_by_its_sequences_whatever_the_file(tmp_path, monkeypatch):
    sequences = {"sp|P1|ONE": protein(1), "two": protein(1)[:90] + ".U-*" + protein(1)[94:]}
    (plain := tmp_path / "plain.fa").write_bytes(fasta(sequences))
    assert not diamond.is_searched(plain, plain)
    with ThreadPoolExecutor(2) as pool:
        (first,), (second,) = pool.map(lambda _: diamond.search(plain, [plain]), range(2))
    assert first.equals(second) and {*zip(first["protein"], first["feature"], strict=True)} >= {("P1", "two")}
    monkeypatch.setenv("PATH", "")
    backwards = fasta(dict(reversed(sequences.items())))
    for packer in (gzip, bz2, lzma):
        (tmp_path / packer.__name__).write_bytes(packer.compress(backwards))
    with zipfile.ZipFile(tmp_path / "zip", "w") as archive:
        archive.writestr("proteins.fa", backwards)
    for name in ("gzip", "bz2", "lzma", "zip"):
        assert diamond.search(tmp_path / name, [plain])[0].equals(first)
    with pytest.raises(InputError, match="apt install diamond-aligner"):
        diamond.search({"P1": protein(3)}, [plain])


@needs_diamond
def test_a_damaged_search_is_done_again_and_one_may_find_nothing(home):
    queries, subjects = {"A": protein(1)}, {"B": protein(2)}
    assert diamond.search(queries, [subjects])[0].empty
    (kept,) = (home / diamond.FOLDER).iterdir()
    kept.write_bytes(kept.read_bytes()[:100])
    assert "coverage" in diamond.search(queries, [subjects])[0]


@pytest.fixture
def endless(tmp_path, monkeypatch):
    """Puts on PATH a DIAMOND that never ends. Gives a function that finds its process, once that has started."""
    if os.name == "nt":
        pytest.skip("needs a shell script")
    (program := tmp_path / "diamond").write_text(f"#!/bin/sh\necho $$ > {tmp_path}/pid\nexec sleep 600\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    (tmp_path / "pid").touch()
    return lambda: (text := (tmp_path / "pid").read_text()) and psutil.Process(int(text))


def test_cancelling_ends_diamond_and_keeps_nothing(endless):
    def cancel(share, step):
        if process := endless():
            raise TimeoutError(process)

    with pytest.raises(TimeoutError) as cancelled:
        diamond.search({"A": "MKL"}, [{"B": "MKL"}], progress=cancel)
    assert not cancelled.value.args[0].is_running()
    assert not diamond.is_searched({"A": "MKL"}, {"B": "MKL"})


def test_diamond_dies_with_a_killed_job(endless):
    code = "from gofunc.workspace import diamond; diamond.search({'A': 'MKL'}, [{'B': 'MKL'}], progress=print)"
    with subprocess.Popen([sys.executable, "-uc", code], stdout=subprocess.PIPE) as job:
        while not (process := endless()):
            assert job.stdout.readline()
        job.kill()
    process.wait(30)
    assert not process.is_running()


@pytest.fixture
def fish(tmp_path):
    """A release whose genes F0 to F3 are each like one family of the reference, and their FASTA file."""
    release = write_gaf(tmp_path / "fish.gaf", [row(f"F{n}", term) for n in range(8) for term in (3, 5, 7) if n > 3])
    release.write_text(release.read_text() + "".join(f"{row(f'F{n}', 10)}\n" for n in range(4)))
    (tmp_path / "fish.fa").write_bytes(fasta({f"F{n}": relative(n, 9) for n in range(8)}))
    return release, tmp_path / "fish.fa"


@needs_diamond
def test_a_run_links_other_species_by_their_sequences_and_loading_searches_nothing(
    small, newcomer, fish, home, open_page
):
    release, own = fish
    others = {"other_species": newcomer.annotations, "features": [own, newcomer.sequences]}
    inputs = load_files(ontologies=small.obo, older=release, **others).inputs()
    assert [path.name for path in (*inputs.features, *inputs.other_sequences)] == ["fish.fa", "human.fa"]
    assert len(inputs.other_sequences) == 1
    for page in ("Data", "Predict", "Evaluate"):
        assert not open_page(page).error
    assert not (home / diamond.FOLDER).exists()

    steps = []
    job = gofunc.DiscoverJob(inputs=inputs, settings=gofunc.Settings(model="frequency", max_share=1))
    table = job.run(progress=lambda _, step: steps.append(step)).table()
    assert any(step.startswith("Searching fish.fa against") for step in steps)
    cited = table.set_index(["gene", "term"])["with_from"]
    assert cited["F0", go(3)].startswith("UniProtKB:Q0") and cited["F1", go(5)].startswith("UniProtKB:Q1")
    assert list(job.dataset.ids) == [f"F{n}" for n in range(8)]


@needs_diamond
def test_review_asks_before_it_repeats_a_search_that_the_caches_lost(small, fish, home, open_page):
    release, own = fish
    project = load_files(ontologies=small.obo, older=release, features=own)
    settings = gofunc.Settings(model="frequency", max_share=1)
    finished(project, gofunc.DiscoverJob(inputs=project.inputs(), settings=settings))
    shutil.rmtree(home / diamond.FOLDER)
    loaded._held.cache_clear()  # as after a restart
    page = open_page("Review")
    assert "removed with the caches" in page.info[0].value and not (home / diamond.FOLDER).exists()
    next(button for button in page.button if button.label == "Search again").click().run()
    assert not page.exception and not page.info and (home / diamond.FOLDER).exists()


def test_another_species_fasta_is_known_by_its_headers_though_its_symbols_match(small, fish, tmp_path):
    release, own = fish
    (mouse := tmp_path / "mouse.fa").write_bytes(fasta({"sp|M1|X_MOUSE Kinase OS=Mus musculus GN=f0": protein(1)}))
    inputs = load_files(ontologies=small.obo, older=release, features=mouse).inputs()
    assert not inputs.features and "is not used yet" in load(inputs).searches.notes[0]
    _, _, said = run_cli("inspect", release, "--ontology", small.obo, "--features", mouse)
    assert "mouse.fa holds another species' proteins" in said
    with pytest.raises(InputError, match=r"holds sequences, not annotations.*new proteome"):
        load_files(ontologies=small.obo, older=own)
