import gc
import weakref

import pytest

from tokweb.runtime.collector import collector_paused


class Cycle:
    def __init__(self):
        self.itself = self


def test_the_collector_is_on_again_even_after_an_error():
    with pytest.raises(ZeroDivisionError), collector_paused():
        with collector_paused():
            assert not gc.isenabled()
        assert not gc.isenabled()
        raise ZeroDivisionError
    assert gc.isenabled()


def test_a_cycle_made_during_a_large_job_is_still_collected():
    with collector_paused():
        kept = [[] for _ in range(50_000)]
        cycle = weakref.ref(Cycle())
    gc.collect()
    assert kept
    assert cycle() is None


def test_objects_that_the_caller_froze_stay_frozen():
    gc.freeze()
    try:
        with collector_paused():
            kept = [[] for _ in range(50_000)]
        assert kept
        assert gc.get_freeze_count()
    finally:
        gc.unfreeze()


def test_the_hosts_young_garbage_stays_young_through_a_large_job():
    gc.collect()
    cycle = weakref.ref(Cycle())
    with collector_paused():
        kept = [[] for _ in range(50_000)]
    gc.collect(generation=1)
    assert kept
    assert cycle() is None
