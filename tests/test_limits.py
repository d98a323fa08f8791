"""Input past a limit is refused under a cap on memory and processor time."""

import gzip
import os
import subprocess

import pytest
from builders import row, stanza, write_gaf, write_obo

from benchmarks.browser import GOFUNC

resource = pytest.importorskip("resource", reason="caps on memory need a Unix")


def capped(*arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (3 << 30, 3 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    command = [*GOFUNC, "inspect", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=cap, env=os.environ, check=False)
    assert done.returncode == 1, done.stderr
    assert "Traceback" not in done.stderr
    return done.stderr


def bomb(path, start, filler):
    """Ten gigabytes, in a few megabytes."""
    path.write_bytes(
        gzip.compress(start.encode()) + gzip.compress(filler.encode() * (10_000_000 // len(filler))) * 1000
    )
    return path


@pytest.mark.parametrize(
    ("start", "filler", "message"),
    [
        (row("A", 1) + "\n", "x", "line is longer than the limit"),
        (row("A", 1) + "\n", "\n", "past the limit"),
        (row("A", 1) + "\n", "\t" * 999 + "\n", "past the limit"),
        ("gene,term\n", "A,GO:0000001\n", "past the limit"),
    ],
    ids=["one line", "blank lines", "empty cells", "table"],
)
def test_a_file_that_unpacks_without_end(small, tmp_path, start, filler, message):
    assert message in capped(bomb(tmp_path / "a.gz", start, filler), "--ontology", small.obo)


@pytest.mark.parametrize(
    ("terms", "parents", "message"),
    [(260_000, lambda n: [], "250,000 terms"), (20_000, lambda n: [(n + 1) % 20_000], "cycle")],
)
def test_a_huge_or_cyclic_ontology(tmp_path, terms, parents, message):
    obo = write_obo(tmp_path / "go.obo", (stanza(n, "t", "BP", parents(n)) for n in range(terms)))
    assert message in capped(write_gaf(tmp_path / "a.gaf", [row("A", 1)]), "--ontology", obo)
