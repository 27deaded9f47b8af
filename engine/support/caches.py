"""Remembering results, without one visitor's long computation holding up another's."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from threading import Lock
from typing import Any, Generic, TypeVar

from .footprint import Footprint, footprint_of

Value = TypeVar("Value")

MOST_VALUES = 400  # however small, because each miss goes through them all


class lazy(Generic[Value]):
    """A property that is worked out on first use, and then kept.

    `functools.cached_property` does the same, but in Python 3.11 holds one lock over all instances.
    """

    def __init__(self, make: Callable[[Any], Value]) -> None:
        self._make, self.__doc__ = make, make.__doc__

    def __get__(self, instance: Any, _owner: type | None = None) -> Value:
        if instance is None:
            return self  # type: ignore[return-value]
        return vars(instance).setdefault(self._make.__name__, self._make(instance))


@dataclass
class _Entry:
    key: Hashable
    value: Any
    grows: bool
    footprint: Footprint
    used: bool = True  # since it was weighed, so that it may have grown


class Recent:
    """The last `always` values asked for, and as many earlier ones as `most_bytes` more can hold.

    Values grow after they are handed out, as their lazy properties are used. So a hit marks its
    value, and the next miss weighs the marked ones again.
    """

    def __init__(self, *, most_bytes: int, always: int) -> None:
        self._most_bytes, self._always, self._lock = most_bytes, always, Lock()
        self._entries: OrderedDict[Hashable, _Entry] = OrderedDict()

    def get(self, key: Hashable, make: Callable[[], Value], grows: bool = True) -> Value:
        """The value under `key`, which `make` makes if it is not there.

        Unless it `grows`, it is weighed only once.
        """
        with self._lock:
            if entry := self._entries.get(key):
                self._entries.move_to_end(key)
                entry.used = True
                return entry.value
        value = make()  # unlocked, so that one visitor's long run holds up nobody
        self._weigh(only_used=True)
        entry = _Entry(key, value, grows, footprint_of((key, value)))
        with self._lock:
            self._entries[key] = entry
            self._evict()
        return value

    def trim(self) -> None:
        """Weigh everything again, which finds the growth that no miss came after."""
        self._weigh(only_used=False)
        with self._lock:
            self._evict()

    def _weigh(self, only_used: bool) -> None:
        with self._lock:
            entries = list(self._entries.values())
        for entry in entries:
            if entry.grows and (entry.used or not only_used):
                entry.used = False
                entry.footprint = footprint_of((entry.key, entry.value))

    def _evict(self) -> None:
        while len(self._entries) > MOST_VALUES:
            self._entries.popitem(last=False)
        room = self._most_bytes
        if sum(entry.footprint.alone for entry in self._entries.values()) <= room:
            return  # the usual case, and much quicker to tell
        counted: set[int] = set()
        for age, entry in enumerate(list(reversed(self._entries.values()))):
            cost = 0 if age < self._always else entry.footprint.beyond(counted)
            if cost > room:
                del self._entries[entry.key]
            else:
                room -= cost
                counted.update(entry.footprint.large)
