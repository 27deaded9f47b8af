"""Judgements of cells, kept while a file is read: a wide table's columns repeat most of them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import TypeVar

Result = TypeVar("Result")

MOST_REMEMBERED = 4096  # by each function

_clearers: list[Callable[[], None]] = []


def remembered(judge: Callable[..., Result]) -> Callable[..., Result]:
    """Keep the function's latest results, until a `forgetting` block ends."""
    cached = lru_cache(MOST_REMEMBERED)(judge)
    _clearers.append(cached.cache_clear)
    return cached


@contextmanager
def forgetting() -> Iterator[None]:
    """Afterwards, none of the file's text stays in memory."""
    try:
        yield
    finally:
        for clear in _clearers:
            clear()
