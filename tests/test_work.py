import threading

import pytest

from gofunc.common.work import map_in_threads, run_in_threads, thread_count, threads


def test_results_keep_their_order_when_a_later_item_finishes_first():
    second_is_done = threading.Event()

    def work(item):
        if item == 0:
            assert second_is_done.wait(timeout=60)
        second_is_done.set()
        return item

    with threads(2):
        assert list(map_in_threads(work, range(9))) == list(range(9))


def test_a_nested_map_is_serial():
    with threads(3):
        assert list(map_in_threads(lambda item: thread_count(), range(3))) == [1, 1, 1]


@pytest.mark.parametrize("count", [1, 2])
def test_cancelling_leaves_all_but_a_few_items_unstarted_and_no_thread_behind(count):
    started = []

    def cancel(share, step):
        if share > 0:
            raise KeyboardInterrupt

    with threads(count), pytest.raises(KeyboardInterrupt):
        run_in_threads(lambda item: started.append(threading.current_thread()), range(100), cancel)
    assert 1 <= len(started) <= 2 * count + 1
    assert not any(thread.is_alive() for thread in set(started) - {threading.current_thread()})
