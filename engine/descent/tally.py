"""What the loop notes of every step, so that no verdict depends on which steps were kept."""

import math
from typing import NamedTuple

import numpy as np

from ..model import Goal, allowed_gap
from ..support import Floats, inlined
from .sources import row_error

NEVER = -1.0  # in place of a step's number

# For a run whose steps are not accounted for. It has the types of any other goal.
_NO_VECTOR, _NO_MATRIX = np.empty(0), np.empty((0, 0))
NO_GOAL = Goal(_NO_VECTOR, _NO_MATRIX, _NO_MATRIX, _NO_VECTOR, _NO_MATRIX, _NO_VECTOR, 0.0, 0.0)


class Tally(NamedTuple):
    """An error is the MSE above the optimum's. All are floats, so that an array can hold them."""

    lowest: float  # error since the last kept step
    highest: float
    total: float
    last_miss: float  # the latest step that was not close
    arrival: float  # the first step that was close
    peak: float  # the highest error since then


EMPTY_TALLY = Tally(math.inf, 0.0, 0.0, NEVER, NEVER, 0.0)


@inlined
def counted(tally: Tally, step: int, goal: Goal, w: Floats, size: int) -> Tally:
    """With one more step."""
    error = -0.0
    for row in range(size):
        error += row_error(goal.triangle, row, w, row, size) ** 2
    lowest, highest, total, last_miss, arrival, peak = tally
    if not (error <= goal.most and (error <= goal.surely or _weights_agree(goal, w, size))):
        last_miss = float(step)
    elif arrival == NEVER:
        arrival = float(step)
    if arrival != NEVER:
        peak = max(peak, error)
    return Tally(min(lowest, error), max(highest, error), total + error, last_miss, arrival, peak)


@inlined
def restarted(tally: Tally) -> Tally:
    """For the stretch that follows a kept step."""
    return Tally(math.inf, 0.0, 0.0, tally.last_miss, tally.arrival, tally.peak)


@inlined
def load_tally(row: Floats) -> Tally:
    """From an array."""
    return Tally(row[0], row[1], row[2], row[3], row[4], row[5])


@inlined
def store_tally(tally: Tally, row: Floats) -> None:
    """Into an array."""
    row[0], row[1], row[2], row[3], row[4], row[5] = tally


@inlined
def _weights_agree(goal: Goal, w: Floats, size: int) -> bool:
    for i in range(size):
        gap, nearest = 0.0, goal.shortest[i]
        for j in range(size):
            gap += goal.gaps[i, j] * (w[j] - goal.optimum[j])
            nearest += goal.drift[i, j] * (w[j] - goal.optimum[j])
        if not abs(gap) <= allowed_gap(nearest, goal.negligible[i]):
            return False
    return True
