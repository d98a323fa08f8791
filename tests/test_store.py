import multiprocessing
import random
import sqlite3
import tarfile
import time
from contextlib import closing
from pathlib import Path

import pytest

from gofunc import InputError
from gofunc.curation.entries import Decision
from gofunc.curation.store import Store

CONTEXT = multiprocessing.get_context(
    "forkserver" if "forkserver" in multiprocessing.get_all_start_methods() else "spawn"
)
if CONTEXT.get_start_method() == "forkserver":
    CONTEXT.set_forkserver_preload(["gofunc.curation.store", "pytest"])


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "decisions.sqlite")


def say(store, decision, curator="one", gene="A", **more):
    store.record([Decision(gene=gene, term="GO:1", decision=decision, curator=curator, **more)])


def standing(store):
    return store.current()[["gene", "decision", "curator"]].values.tolist()


def test_history_keeps_every_step_and_cannot_be_edited(store):
    say(store, "defer", run="first run")
    say(store, "accept", "two")
    assert standing(store) == [["A", "accept", "two"]]
    assert store.history()[["decision", "run"]].values.tolist() == [["defer", "first run"], ["accept", ""]]
    with closing(sqlite3.connect(store.path)) as db, pytest.raises(sqlite3.IntegrityError, match="append-only"):
        db.execute("DELETE FROM history")


def test_a_store_of_the_first_schema_is_read_as_it_is_and_upgraded_by_a_write(tmp_path):
    with tarfile.open(Path(__file__).parent / "released" / "workspace.tar.xz") as archive:
        (member,) = (name for name in archive.getnames() if name.endswith("decisions.sqlite"))
        released = archive.extractfile(member).read()
    (store := Store(tmp_path / "old.sqlite")).path.write_bytes(released)
    entries = store.entries()
    assert len(entries) > 5 and store.path.read_bytes() == released
    say(store, "accept", relation="contributes_to")
    assert store.entries()[:-1] == entries and store.entries()[-1].decision.relation == "contributes_to"


def test_a_newer_schema_is_refused_untouched(store):
    say(store, "accept")
    with closing(sqlite3.connect(store.path)) as db:
        db.execute("PRAGMA user_version = 99")
    before = store.path.read_bytes()
    with pytest.raises(InputError, match="newer gofunc"):
        say(store, "reject")
    assert store.path.read_bytes() == before


def test_another_stores_entries_are_added_whole_and_lose_nothing_newer(store, tmp_path):
    say(store, "defer", note="first")
    say(store, "accept", gene="B")
    fresh = Store(tmp_path / "fresh.sqlite")
    say(fresh, "reject", "two")
    assert (fresh.add(store.entries()), fresh.add(store.entries())) == (2, 0)
    assert standing(fresh) == [["B", "accept", "one"], ["A", "reject", "two"]]
    assert fresh.history().query("gene == 'A'")["note"].tolist() == ["first", ""]


def test_reading_makes_no_file(store):
    assert (store.current().empty, store.revision(), store.path.exists()) == (True, 0, False)


@pytest.mark.parametrize("kept", [0, 1, 50, 100, 4096, 5000, -4096, -1])
def test_a_store_that_is_cut_short_is_never_read_or_written(store, kept):
    say(store, "accept")
    cut = store.path.read_bytes()[:kept]
    store.path.write_bytes(cut)
    for use in (store.current, store.entries, lambda: store.record([])):
        with pytest.raises(InputError, match=r"is damaged.*Restore a backup"):
            use()
    assert store.path.read_bytes() == cut


def test_a_full_disk_is_a_clear_error_and_leaves_the_store_whole(store, monkeypatch):
    say(store, "accept")
    connect = Store._connect

    def cramped(self):
        db = connect(self)
        db.execute("PRAGMA max_page_count = 1")  # SQLite raises this to the present size, then reports a full disk
        return db

    with monkeypatch.context() as patch, pytest.raises(InputError, match=r"disk is full.*nothing was changed"):
        patch.setattr(Store, "_connect", cramped)
        say(store, "reject", note="x" * 50_000)
    say(store, "defer", gene="B")
    assert standing(store) == [["A", "accept", "one"], ["B", "defer", "one"]]


def write(path, name, count, acknowledge):
    for number in range(count):
        pair = [
            Decision(gene=f"{name}-{number}", term=term, decision="accept", curator=name) for term in ("GO:1", "GO:2")
        ]
        Store(path).record(pair)
        acknowledge.send(pair[0].gene)


def writer(store, name, count):
    receiver, sender = CONTEXT.Pipe(duplex=False)
    process = CONTEXT.Process(target=write, args=(store.path, name, count, sender))
    process.start()
    sender.close()
    return process, receiver


def test_a_hundred_kills_lose_no_acknowledged_decision(store):
    acknowledged, chance = set(), random.Random(0)
    for number in range(100):
        process, receiver = writer(store, f"w{number}", 10**6)
        acknowledged.add(receiver.recv())
        time.sleep(chance.random() / 100)
        process.kill()
        process.join()
        with pytest.raises(EOFError):
            while True:
                acknowledged.add(receiver.recv())
    rows = store.current()["gene"].value_counts()
    assert acknowledged <= set(rows.index) and set(rows) == {2}
    with closing(sqlite3.connect(store.path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)


def test_eight_writers_at_once_lose_nothing(store):
    for process, _ in [writer(store, f"w{number}", 25) for number in range(8)]:
        process.join()
        assert process.exitcode == 0
    assert len(store.current()) == 8 * 25 * 2
