"""Writes workspace.tar.xz with the first release of gofunc, whose formats every later one must open.

usage: PYTHONPATH=CHECKOUT:CHECKOUT/tests python write_workspace.py

CHECKOUT is a checkout of commit 1e66929. The archive holds that version's workspace (`home`), its backup, and
`expected.json`, which is what that version showed. The bundled example's files are left out, to keep it small.
"""

import json
import os
import shutil
import tarfile
import tempfile
from pathlib import Path


def main(folder):
    os.environ["GOFUNC_HOME"] = str(folder / "home")
    from builders import Planted, go, row, run_cli, write_gaf

    from gofunc import Settings, example
    from gofunc.curation.decisions import decide
    from gofunc.curation.queue import Filters
    from gofunc.evaluation.sweep import Grid
    from gofunc.workspace import jobs, library, results, runs
    from gofunc.workspace.inputs import Inputs, Loaded
    from gofunc.workspace.review import Review

    (sources := folder / "sources").mkdir()
    planted = Planted(sources)
    store = library.decisions()

    def load(**files):
        kept = [(role, library.keep(path.name, path.read_bytes())) for role, path in files.items()]
        return library.change(lambda _: library.adding(Inputs(), kept))

    def of_taxon(source, name, taxon):
        text = source.read_text().replace("taxon:7955", f"taxon:{taxon}")
        return write_gaf(sources / name, [*text.splitlines()[1:], row("Tp53", 1000, taxon=f"taxon:{taxon}")])

    def finished(run):
        assert run.wait().state == "done"
        return run

    def record(run, gene, term, decision, curator="one", **more):
        release = Review.open(run, Loaded(jobs.inputs_of(run))).ranking.annotations
        place = release.ids.get_loc(gene), release.ontology.position(term)
        store.record([decide(release, *place, decision, curator=curator, run=run.id, **more)], seen=store.revision())

    def bring(release, *lines):
        (sheet := sources / "sheet.csv").write_text("\n".join(["gene,term,decision,note", *lines]))
        files = ["--annotations", release, "--ontology", planted.obo]
        assert run_cli("review", "import", sheet, *files, "--curator", "two")[0] == 0

    discover, backtest = jobs.Use(backtest=False), jobs.Use(backtest=True)
    small = Settings(model="knn", p=0, protocol="paper", aspects=["CC"])
    practice = finished(jobs.start_prediction(example.load_into_workspace(), backtest, small))
    record(practice, "P79734", "GO:0016605", "accept", note="practice")

    mouse_release = of_taxon(planted.old_path, "mouse.gaf", 10090)
    mouse = finished(jobs.start_prediction(load(ontology=planted.obo, older=mouse_release), discover, Settings()))
    record(mouse, "Tp53", go(1001), "accept", evidence="IDA", reference="PMID:7", note="seen in mouse")
    record(mouse, "Tp53", go(1002), "accept")
    record(mouse, "P000", go(1000), "defer")
    record(mouse, "P000", go(1000), "accept", "two")

    older, newer = of_taxon(planted.old_path, "rat-old.gaf", 10116), of_taxon(planted.new_path, "rat-new.gaf", 10116)
    inputs = load(ontology=planted.obo, older=older, newer=newer, features=planted.domains)
    rat = finished(jobs.start_prediction(inputs, backtest, Settings(seed=7)))
    record(rat, "Tp53", go(1001), "reject", reason="Paralog differs")
    record(rat, "Tp53", go(1002), "reject")
    store.undo("one")
    finished(jobs.start_prediction(inputs, jobs.Use(backtest=False, feature_sets=()), Settings(model="svd", p=0.0)))
    finished(jobs.start_sweep(inputs, backtest, Grid(("knn", "svd"), (0.1,), 1, {"aspects": ("MF",)})))
    finished(jobs.start_evaluation(inputs, discover, Settings(model="layered"), 3))
    finished(jobs.start_evaluation(inputs, backtest, Settings(model="frequency"), 10))
    finished(jobs.start_judging(inputs, backtest, library.keep("theirs.tsv", b"P000\tGO:0001000\t0.9\n")))
    jobs.start_prediction(inputs, jobs.Use(backtest=False, feature_sets=()), Settings(model="layered")).wait()

    bring(of_taxon(planted.old_path, "species.gaf", 4932), f"P010,{go(1006)},accept,by species")
    bring(of_taxon(planted.old_path, "strain.gaf", 559292), f"P020,{go(1012)},reject,by strain")
    (table := sources / "lab.tsv").write_text(f"gene\tterm\nlab1\t{go(1000)}\n")
    bring(table, f"lab1,{go(1001)},accept,no taxon")
    assert run_cli("review", "backup", "--out", folder / "backup.sqlite")[0] == 0

    shown = {}
    for run in runs.listed():
        shown[run.id] = about = {"title": run.title, "state": run.status().state}
        if about["state"] == "done" and run.kind == "predict":
            review = Review.open(run, Loaded(jobs.inputs_of(run)))
            states = review.queue.states(store.current()[:0])
            table = review.table(review.queue.select(Filters(), states)[:20], states)
            about["queue"] = table[["gene", "term", "score", "label"]].values.tolist()
        elif about["state"] == "done" and run.kind == "evaluate":
            about["fmax"] = results.load_evaluation(run)[0]["BP"].headline()["Fmax"]
    expected = {"runs": shown, "history": store.history().to_dict("records")}
    (folder / "expected.json").write_text(json.dumps(expected, indent=1))

    for _, path in example.FILES:
        shutil.rmtree(next((folder / "home").glob(f"files/*/{path.name}")).parent)
    shutil.rmtree(folder / "home" / "cache")
    with tarfile.open(Path(__file__).with_name("workspace.tar.xz"), "w:xz") as archive:
        for name in ("home", "backup.sqlite", "expected.json"):
            archive.add(folder / name, name)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
