"""Long work reports its progress, and is abandoned when the watcher raises."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

REPORT_SECONDS = 0.1

_watcher: ContextVar[Callable[[float], None] | None] = ContextVar("watcher", default=None)


@contextmanager
def watching(watcher: Callable[[float], None]) -> Iterator[None]:
    """Have `watcher` called with the fraction done, many times a second, while the engine works."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def report(fraction: float) -> None:
    """Tell the watcher, if there is one, what fraction of the work is done."""
    if watcher := _watcher.get():
        watcher(fraction)


def on_all_cores(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Map over threads, which run side by side because the compiled loop releases the GIL."""
    abandoned = Event()

    def stop_if_abandoned(_fraction: float) -> None:
        if abandoned.is_set():
            raise CancelledError

    def task(item: Item) -> Result:
        with watching(stop_if_abandoned):
            return work(item)

    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        futures = [pool.submit(task, item) for item in items]
        while pending := wait(futures, timeout=REPORT_SECONDS).not_done:
            report(1 - len(pending) / len(futures))
        return [future.result() for future in futures]
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)
