from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np
import pandas as pd
import pytest

import engine
from engine.support import caches
from engine.support.caches import Recent, lazy
from engine.support.footprint import footprint_of
from tests.examples import ames

MB = 1_000_000


def block(megabytes):
    return np.empty(megabytes * MB, np.uint8)


def holds(cache, key):
    return cache.get(key, lambda: None) is not None


class Growing:
    @lazy
    def rows(self):
        return block(5)


def test_one_visitors_search_for_a_fix_does_not_hold_up_anothers():
    slow, quick = (engine.diagnose(engine.descend(ames(), 1e-7, 10)) for _ in "12")
    searching, finished = Event(), Event()

    def pause(_share):
        searching.set()
        assert finished.wait(10)

    def search():
        with engine.watching(pause):
            return slow.fix

    with ThreadPoolExecutor() as pool:
        held = pool.submit(search)
        assert searching.wait(10)
        assert quick.fix
        finished.set()
        assert held.result()


def test_the_values_longest_unused_go_when_the_bytes_run_out():
    cache = Recent(most_bytes=5 * MB, always=1)
    for key in "abcad":
        cache.get(key, lambda: block(2))
    assert [holds(cache, key) for key in "cadb"] == [True, True, True, False]


def test_rows_in_use_stay_at_any_size_and_results_that_share_them_are_cheap():
    cache, rows = Recent(most_bytes=MB, always=1), block(50)
    for key in range(20):
        cache.get(key, lambda: [rows[1:]])
    assert all(holds(cache, key) for key in range(20))


@pytest.mark.parametrize("after_a_hit", [False, True])
def test_what_grows_on_a_stored_value_counts_at_the_next_miss(after_a_hit):
    cache = Recent(most_bytes=MB, always=1)
    value = cache.get("grows", Growing)
    if after_a_hit:
        cache.get("other", list)
        assert holds(cache, "grows")
    assert len(value.rows)
    cache.get("next", list)
    assert not holds(cache, "grows")


def test_trimming_finds_growth_that_came_after_the_last_miss():
    cache = Recent(most_bytes=MB, always=1)
    value = cache.get("grows", Growing)
    cache.get("next", list)
    assert len(value.rows)
    cache.trim()
    assert not holds(cache, "grows")


def test_tiny_values_are_limited_in_number():
    cache = Recent(most_bytes=MB, always=1)
    for key in range(caches.MOST_VALUES + 1):
        cache.get(key, list)
    assert holds(cache, 1)
    assert not holds(cache, 0)


def test_a_hit_weighs_nothing(monkeypatch):
    cache = Recent(most_bytes=MB, always=1)
    cache.get("key", Growing)
    monkeypatch.delattr(caches, "footprint_of")
    assert holds(cache, "key")


def test_a_footprint_is_the_data_that_is_kept_alive():
    def megabytes(value):
        return round(footprint_of(value).beyond(set()) / MB)

    assert megabytes({"view": block(3)[:10]}) == 3
    assert megabytes(pd.DataFrame({"x": np.zeros(MB)})) == 8
    assert megabytes([np, engine.descend, engine.Problem]) == 0
    run = engine.descend(ames(degree=20, scaling="standard"), 1e-3, 10_000)
    assert run.history.states.nbytes < footprint_of(run).beyond(set()) < 5 * MB
