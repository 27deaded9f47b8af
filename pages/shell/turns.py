"""Which visitor's work goes first. Python runs one thread at a time, so sharing slows them all."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Condition
from time import monotonic


@dataclass(eq=False)
class _Turn:
    urgent: bool
    ends: float = 0


class Turns:
    """One piece of work at a time: urgent ones first, and otherwise in order of arrival.

    Work that outlasts its turn of `seconds` goes on beside the next, so that it holds up nobody.
    """

    def __init__(self, seconds: float) -> None:
        self._seconds, self._changed = seconds, Condition()
        self._waiting: list[_Turn] = []
        self._current = _Turn(urgent=False)

    @contextmanager
    def take(self, urgent: bool) -> Iterator[None]:
        """Wait for this work's turn."""
        mine = _Turn(urgent)
        with self._changed:
            self._waiting.append(mine)
            while (left := self._current.ends - monotonic()) > 0 or self._next() is not mine:
                self._changed.wait(left if left > 0 else None)
            self._waiting.remove(mine)
            self._current, mine.ends = mine, monotonic() + self._seconds
            self._changed.notify_all()
        try:
            yield
        finally:
            with self._changed:
                mine.ends = 0
                self._changed.notify_all()

    def _next(self) -> _Turn:
        return max(self._waiting, key=lambda turn: turn.urgent)
