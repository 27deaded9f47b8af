from concurrent.futures import ThreadPoolExecutor
from threading import Event

import engine
from tests.examples import ames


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
