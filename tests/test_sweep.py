import os
import signal
from contextlib import contextmanager

import pytest

import gofunc
from gofunc import example
from gofunc.evaluation.sweep import Grid
from gofunc.evaluation.sweep_tables import best_setting, paper_table

GRID = Grid(("knn", "svd"), (0.0, 0.2), 2, {"protocol": "paper", "aspects": ("MF", "CC")})


def test_each_point_equals_a_back_test_at_any_depth():
    pair = example.releases()
    done = gofunc.sweep(*pair, GRID)
    for top in (40, 250):
        table = done.table(top).set_index(["model", "p", "seed", "aspect"])["confirmed"]
        counts = gofunc.validate(*pair, model="knn", p=0.2, seed=1, top=top, **GRID.shared).counts()
        assert table["knn", 0.2, 1].to_dict() == {aspect: counts[aspect]["confirmed"] for aspect in ("MF", "CC")}
    summary = done.summary()
    knn = summary.query("model == 'knn' and aspect == 'Total'").set_index("p")
    assert knn["share_removed"][0.0] == 0 and knn["share_removed"][0.2] > 0.4 and knn["growth"][0.2] > 0.05
    assert best_setting(summary) == ("knn", knn["mean"].idxmax())
    assert paper_table(summary.query("model == 'knn'"), "p").loc["Total"].str.contains("★").sum() == 1


def test_resumes_and_widens_without_repeating_a_point(planted, home):
    def cancel(share, step):
        if share > 0.3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        gofunc.sweep(planted.old, planted.new, GRID, progress=cancel)
    assert len(list(home.glob("sweeps/*/*.json"))) == 4
    wider, steps = Grid(GRID.models, (0.0, 0.2, 0.4), 2, GRID.shared), []
    resumed = gofunc.sweep(planted.old, planted.new, wider, progress=lambda share, step: steps.append(step))
    assert steps[-1] == "Runs: 6 of 6 done"
    assert resumed.table().equals(gofunc.sweep(planted.old, planted.new, wider, reuse=False).table())


@contextmanager
def cluster():
    distributed = pytest.importorskip("distributed", reason="needs Dask, from the cluster extra")
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard": False}}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as local:
        yield local


@pytest.mark.filterwarnings("ignore")
def test_a_cluster_gives_the_local_result_even_if_a_worker_is_killed(planted):
    grid, killed = Grid(("knn", "ranker"), (0.1, 0.2, 0.3), 3), []
    with cluster() as local:

        def kill_one(share, step):
            if share > 0.2 and not killed:
                killed.append(next(iter(local.workers.values())).pid)
                os.kill(killed[0], getattr(signal, "SIGKILL", signal.SIGTERM))

        address = local.scheduler_address
        scores = gofunc.crossval(planted.dataset(), model="layered", folds=4, scheduler=address)
        swept = gofunc.sweep(planted.dataset(), planted.new, grid, reuse=False, scheduler=address, progress=kill_one)
    assert killed and swept.table().equals(gofunc.sweep(planted.dataset(), planted.new, grid, reuse=False).table())
    assert (scores.matrix != gofunc.crossval(planted.dataset(), model="layered", folds=4).matrix).nnz == 0
