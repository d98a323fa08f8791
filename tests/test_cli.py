import json
import subprocess
import sys

import pandas as pd
import pytest
from builders import run_cli


@pytest.fixture
def run(planted, tmp_path):
    def run(command, *more):
        code, out, messages = run_cli(
            command, planted.old_path, *more, "--ontology", planted.obo, "--out", tmp_path / "out"
        )
        assert (code, out) == (0, ""), messages
        return pd.read_csv(tmp_path / "out", sep="\t")

    return run


def test_predict_writes_the_top_of_each_aspect_best_first(run):
    table = run(
        "predict", "--top", "5", "--aspect", "BP", "--aspect", "cc", "--model", "knn", "-p", "0.3", "--set", "k=20"
    )
    assert table["aspect"].value_counts().to_dict() == {"BP": 5, "CC": 5} and table["score"].is_monotonic_decreasing


def test_sweep_writes_a_row_for_each_run_and_aspect(run, planted):
    table = run("sweep", planted.new_path, "--model", "knn", "--model", "svd", "-p", "0", "-p", "0.1", "--repeats", "2")
    assert (len(table), list(table)[:4]) == (2 * 2 * 2 * 3, ["model", "p", "seed", "aspect"]) and table[
        "confirmed"
    ].max() >= 24


def test_crossval_writes_scores_that_judge_reads(run, planted, tmp_path):
    table = run("crossval", "--model", "layered", "--features", planted.domains, "--feature-set", "interpro")
    assert (table["gene"].nunique(), list(table)) == (216, ["gene", "term", "aspect", "score"])
    measures = run_cli("judge", tmp_path / "out", planted.old_path, "--ontology", planted.obo)[1]
    assert float(measures.splitlines()[2].split()[1]) > 0.9


def test_validate_prints_json_alone_and_reports_on_standard_error(planted):
    code, out, messages = run_cli(
        "validate", planted.old_path, planted.new_path, "--ontology", planted.obo, "--json", "--top", "24"
    )
    assert (code, list(json.loads(out)), json.loads(out)["BP"]["confirmed"]) == (0, ["BP", "MF", "CC", "total"], 24)
    assert "old.gaf (GAF): 1,704 rows read" in messages


def test_a_split_says_what_it_cannot_show(planted):
    code, _, messages = run_cli("validate", planted.old_path, "--split-at", "2014-01-01", "--ontology", planted.obo)
    assert code == 0 and "IEA rows carry the date of the release" in messages


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("predict {obo} --ontology {obo} --out {out}", "ontology, not annotations"),
        ("predict {old} --ontology {old} --out {out}", "not an ontology"),
        ("predict {old} --ontology {obo} --out {old}", "one of the inputs"),
        ("predict {old} --ontology {obo} --out {out}/missing/x", "does not exist"),
        ("predict {old} --ontology {obo} --out {out} --set k=1", "no setting 'k'"),
        ("predict {old} --ontology {obo} --out {out} -p nan", "p must be"),
        ("predict {old} --ontology {obo} --out {out} --feature-set blast", "No feature file"),
        ("predict {old} --ontology {obo} --out {out} --features {old}", "not a feature file"),
        ("validate {new} {old} --ontology {obo}", "swapped"),
        ("validate {old} --ontology {obo}", "needs two releases"),
        ("review export --format gaf --out {out}", "no decisions"),
        ("--host 0.0.0.0 --allowed-host go.example", "needs a login"),
        ("--allowed-host go.example", "needs a login"),
    ],
)
def test_bad_input_is_a_short_message_and_writes_nothing(planted, home, tmp_path, arguments, message):
    paths = {"obo": planted.obo, "old": planted.old_path, "new": planted.new_path, "out": tmp_path / "out"}
    code, out, messages = run_cli(*(word.format(**paths) for word in arguments.split()))
    assert (code, out) == (1, "") and message in messages.splitlines()[-1] and not paths["out"].exists()


def test_help_imports_nothing_heavy():
    script = "import sys, gofunc.cli; print(sorted({'numpy', 'pandas', 'streamlit'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
