"""The waterfall method (瀑布下降法): each row's own gradient, shrunk by a guard if it is large.

A row's gradient is 2(x·w − y)x. Its "smallest slope" is the least of that vector's magnitudes.
The guard's two functions work on scalars, for the loop, and on arrays, for the exported script.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ..model import Problem
from ..support import Floats, Ints, inlined, may_overflow
from .losses import Loss
from .sources import Batch, Feed, GradientSource, add_penalty

SHRUNK = "shrunk"  # the name of the run's count of row gradients that the guard shrank


@inlined
def guard_acts(smallest_slope: Any, largest_weight: Any) -> Any:
    """Whether even the row's smallest slope exceeds every weight."""
    return (smallest_slope > largest_weight) & (largest_weight > 0)


@inlined
def guard_factor(smallest_slope: Any, largest_weight: Any) -> Any:
    """What brings that slope down to a tenth of the largest weight."""
    return largest_weight / (10 * smallest_slope)


class WaterfallInputs(NamedTuple):
    """The rows, and two counters of shrunk gradients, which the loop changes in place.

    The latest gradient is counted apart, since a run's last one is computed but never used.
    """

    rows: Floats
    penalties: Floats  # the ridge's, which the guard leaves alone
    shrunk_earlier: Ints
    shrunk_latest: Ints


def waterfall_sums(inputs: WaterfallInputs, batch: Batch, w: Floats, g: Floats, size: int) -> float:
    """The guarded gradients of all rows."""
    rows, largest_weight = inputs.rows, 0.0
    for j in range(size):
        largest_weight = max(largest_weight, abs(w[j]))
    squares, shrunk = 0.0, 0
    for row in range(len(rows)):
        error, smallest_input = -rows[row, size], np.inf
        for j in range(size):
            error += rows[row, j] * w[j]
            smallest_input = min(smallest_input, abs(rows[row, j]))
        squares += error * error
        smallest_slope = 2 * abs(error) * smallest_input
        if guard_acts(smallest_slope, largest_weight):
            error *= guard_factor(smallest_slope, largest_weight)
            shrunk += 1
        for j in range(size):
            g[j] += error * rows[row, j]
    for j in range(size):
        g[j] *= batch.factor
    inputs.shrunk_earlier[0] += inputs.shrunk_latest[0]
    inputs.shrunk_latest[0] = shrunk
    return squares + add_penalty(inputs.penalties, batch, w, g, size)


class Waterfall(GradientSource):
    """Without its guard, this is the least-squares gradient."""

    is_linear = False
    has_guard = True
    formula = "g = {factor} × Σ s (x·w − y) x, where s = 1 unless the guard shrinks that row"
    script_functions = (guard_acts, guard_factor)

    def feed(self, problem: Problem, loss: Loss, full_batch: bool) -> Feed:
        """The rows, with the counters at zero."""
        counters = np.zeros((2, 1), np.int64)
        return Feed(
            waterfall_sums,
            WaterfallInputs(problem.working_rows, problem.penalties, *counters),
            loss,
        )

    def rows_per_step(self, rows: int, batch: int, size: int) -> int:
        """All of them: the guard looks at each row, so no triangle can stand in."""
        return rows

    def counts(self, feed: Feed) -> Mapping[str, int]:
        """How many row gradients were shrunk in the steps taken."""
        return {SHRUNK: int(feed.inputs.shrunk_earlier[0])}

    def script_gradient(self, problem: Problem, inputs: str, factor: str) -> list[str]:
        """Shrinking a row's error shrinks its gradient alike."""
        return [
            "smallest, largest = abs(2 * errors[:, None] * X).min(axis=1), abs(w).max()",
            "shrunk = guard_acts(smallest, largest)",
            "errors[shrunk] *= guard_factor(smallest[shrunk], largest)",
            *super().script_gradient(problem, inputs, factor),
        ]


@may_overflow
def rows_shrunk_at(problem: Problem, working_weights: Floats) -> int:
    """How many rows the guard acts on at these weights."""
    X, y = problem.working_rows[:, :-1], problem.working_rows[:, -1]
    smallest_slopes = 2 * abs(X @ working_weights - y) * abs(X).min(axis=1)
    return int(guard_acts(smallest_slopes, abs(working_weights).max()).sum())
