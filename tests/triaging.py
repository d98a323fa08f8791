"""A triaged sheet, and the ways in and out of a project for it."""

from builders import go, run_cli

from gofunc.workspace import projects

SHEET = [
    "Gene;Term;Decision;Note;Evidence;PMID;With",
    f'A;{go(3)};Accepted;"=1+1\tand\nmore";;;',
    f"A;{go(13)};accept;;ida;123;",
    f"b;{go(14)};ACCEPT;;;;",
    f"B;{go(11)};accept;;ISS;;UniProtKB:P1",
    f"B;{go(5)};reject;;;;",
    f"B;{go(7)};;;;;",
]
ORIGIN = ["--reference", "PMID:99", "--assigned-by", "ZFIN"]


def decisions():
    return projects.of_organism(["7955"]).decisions


def export(tmp_path, kind):
    code, _, messages = run_cli("review", "export", "--format", kind, *ORIGIN, "--out", tmp_path / f"out.{kind}")
    assert code == 0, messages
    return tmp_path / f"out.{kind}", messages
