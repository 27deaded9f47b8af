from threading import Thread

from pages.shell.turns import Turns
from tests.serving import wait_until


def queue(turns, name, urgent, done):
    def work():
        with turns.take(urgent):
            done.append(name)

    thread = Thread(target=work, daemon=True)
    thread.start()
    return thread


def test_urgent_work_goes_first_and_the_rest_in_order():
    turns, done, threads = Turns(seconds=600), [], []
    with turns.take(urgent=False):
        for name, urgent in (("a", False), ("b", True), ("c", False), ("d", True)):
            threads.append(queue(turns, name, urgent, done))
            wait_until(lambda: len(turns._waiting) == len(threads), "it waits")
        assert not done
    for thread in threads:
        thread.join(60)
    assert done == ["b", "d", "a", "c"]


def test_long_work_holds_up_nobody():
    turns, done = Turns(seconds=0.01), []
    with turns.take(urgent=True):
        queue(turns, "other", False, done).join(60)
        assert done == ["other"]
