import threading
import time

import pytest

from sportsrank import progress
from sportsrank.parallel import parallel_map, raise_if_stopped


def work_until_stopped():
    for _ in range(3000):
        raise_if_stopped()
        time.sleep(0.01)
    raise AssertionError("The work was never stopped.")


def test_answers_keep_their_order_and_each_is_a_step_of_progress():
    last_has_run, reports = threading.Event(), []

    def work(item):
        if item == 0:
            assert last_has_run.wait(30)
        if item == 2:
            last_has_run.set()
        return 10 * item

    with progress.watching(lambda *report: reports.append(report)):
        assert list(parallel_map(work, range(3), "Job", threads=2)) == [0, 10, 20]
    assert reports == [("Job", done, 3) for done in range(4)]


def test_an_error_stops_the_items_under_way_and_starts_no_more():
    started = []

    def work(item):
        started.append(item)
        return 1 / 0 if item == 1 else work_until_stopped()

    with pytest.raises(ZeroDivisionError):
        list(parallel_map(work, range(100), "Job", threads=2))
    assert set(started) <= {0, 1}


def test_an_interruption_stops_the_items_under_way():
    under_way, endings = threading.Event(), []

    def work(item):
        under_way.set()
        try:
            work_until_stopped()
        except Exception as error:
            endings.append(type(error).__name__)
            raise

    def interrupt(*report):
        under_way.wait(30)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), progress.watching(interrupt):
        list(parallel_map(work, range(100), "Job", threads=1))
    assert endings == ["CancelledError"]
