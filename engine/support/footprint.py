"""How much memory a value keeps alive."""

import gc
import sys
from types import ModuleType
from typing import NamedTuple

import numpy as np
import pandas as pd

LARGE_BYTES = 64_000  # a smaller object is not worth tracing to all the values that share it


class Footprint(NamedTuple):
    """Bytes. Large objects are listed, so that one that many values share can be counted once."""

    small: int
    large: dict[int, int]  # by the object's id

    @property
    def alone(self) -> int:
        """The bytes, if nothing is shared."""
        return self.small + sum(self.large.values())

    def beyond(self, counted: set[int]) -> int:
        """The bytes that this adds to the large objects with these ids."""
        return self.small + sum(size for part, size in self.large.items() if part not in counted)


def footprint_of(value: object) -> Footprint:
    """Of the value and all the data that it refers to."""
    small, large = 0, {}
    waiting, seen = [value], set()
    while waiting:
        part = waiting.pop()
        while isinstance(part, np.ndarray) and isinstance(part.base, np.ndarray):
            part = part.base  # a view keeps the whole array alive
        # Code is not data, and leads to everything else in the program.
        if id(part) in seen or callable(part) or isinstance(part, ModuleType):
            continue
        seen.add(id(part))
        size = part.nbytes if isinstance(part, np.ndarray) else sys.getsizeof(part)
        if size < LARGE_BYTES:
            small += size
        else:
            large[id(part)] = size
        if not isinstance(part, (pd.DataFrame, pd.Series, pd.Index)):  # whose sizes are complete
            waiting += gc.get_referents(part)
    return Footprint(small, large)
