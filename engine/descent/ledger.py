"""The account of every step of a run. "Error" is the MSE above the optimum's."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..support import Floats, Ints, may_overflow
from .tally import NEVER, Tally

PARTS = 16  # a run is cut into this many equal parts, to see how its mean error moves


class ErrorRange(NamedTuple):
    """The least and greatest error in each of some stretches of steps."""

    lowest: Floats
    highest: Floats


@dataclass(frozen=True)
class Ledger:
    """For each of `steps`, the loop's tally of the stretch that ends there."""

    steps: Ints
    tallies: Floats  # a column for each field of Tally

    @property
    def last_miss(self) -> int:
        """The last step that was not close, or −1."""
        return int(Tally(*self.tallies[-1]).last_miss)

    @property
    def arrival(self) -> int | None:
        """The first step that was close."""
        step = Tally(*self.tallies[-1]).arrival
        return None if step == NEVER else int(step)

    @property
    def peak(self) -> float:
        """The highest error since the arrival."""
        return float(Tally(*self.tallies[-1]).peak)

    @property
    def highest(self) -> float:
        """The highest error at any step."""
        return float(self._column("highest").max())

    def error_range(self, ends: Ints) -> ErrorRange:
        """From each of these kept steps to the next. They run from the first to the last."""
        starts = np.searchsorted(self.steps, ends[:-1]) + 1
        return ErrorRange(
            np.minimum.reduceat(self._column("lowest"), starts),
            np.maximum.reduceat(self._column("highest"), starts),
        )

    @may_overflow
    def part_means(self) -> Floats:
        """The mean error in each part. A run of few steps has a part for each step."""
        ends = part_ends(int(self.steps[0]), int(self.steps[-1]))
        starts = np.searchsorted(self.steps, ends[:-1]) + 1
        return np.add.reduceat(self._column("total"), starts) / np.diff(ends)

    def recent_error(self) -> float:
        """The mean error in the last quarter."""
        means = self.part_means()
        return float(means[-max(len(means) // 4, 1) :].mean())

    def _column(self, name: str) -> Floats:
        return self.tallies[:, Tally._fields.index(name)]


def part_ends(first: int, last: int, parts: int = PARTS) -> Ints:
    """The steps that cut a stretch into equal parts, with both of its ends."""
    return np.unique(first + (last - first) * np.arange(parts + 1) // parts)
