"""Runs on the saddle model, ŷ = (x·w)². A row's gradient is ∝ e·2(x·w)·x, where e = ŷ − y."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..model import SADDLE_MODEL
from ..support import Floats
from .driver import Driver
from .history import History, milestones
from .losses import LOSSES
from .plan import Plan
from .sources import Batch, Feed, row_at

NEAR = 0.01  # in each weight: at a saddle or a minimum
BESIDE = 0.1  # the same, for lingering by a saddle
SADDLE_KEPT_STEPS = 600
OUTCOMES = ("saddle", "minimum", "diverged", "moving")


@dataclass(frozen=True)
class SaddleRun:
    """A finished run on the saddle model."""

    history: History
    overflowed: bool

    @property
    def weights(self) -> Floats:
        """After the last step."""
        return self.history.weights[-1]

    @property
    def outcome(self) -> str:
        """Where it ended: one of OUTCOMES."""
        if self.overflowed:
            return "diverged"
        if _within(NEAR, self.weights, SADDLE_MODEL.minima):
            return "minimum"
        return "saddle" if _within(NEAR, self.weights, SADDLE_MODEL.saddles) else "moving"

    @property
    def steps_at_saddle(self) -> int:
        """Roughly how long it stayed beside a saddle."""
        steps = self.history.steps[_within(BESIDE, self.history.weights, SADDLE_MODEL.saddles)]
        return int(np.ptp(steps)) if len(steps) else 0


def _within(distance: float, weights: Floats, places: Floats) -> Any:
    return (abs(weights[..., None, :] - places).max(axis=-1) < distance).any(axis=-1)


def saddle_runs(
    optimizer: str, rate: float, steps: int, start: Sequence[float]
) -> tuple[SaddleRun, SaddleRun]:
    """Two runs from the same start: on the full batch, and on single rows."""
    rows = len(SADDLE_MODEL.x)
    plan = Plan.of(rows, 2, optimizer=optimizer, rate=rate, steps=steps, start=start)
    return _run(plan), _run(plan.but(batch_size=1))


def _run(plan: Plan) -> SaddleRun:
    rows = np.column_stack([np.ones(plan.rows), SADDLE_MODEL.x, SADDLE_MODEL.y])
    driver = Driver(plan, Feed(_squared_line_sums, rows, LOSSES[plan.loss]))
    history, _, ending = driver.run(milestones(plan.steps, SADDLE_KEPT_STEPS))
    return SaddleRun(history, ending == "overflow")


def _squared_line_sums(rows: Floats, batch: Batch, w: Floats, g: Floats, size: int) -> float:
    squares = 0.0
    for position in range(batch.first, batch.first + batch.length):
        row = row_at(rows, batch.order, position, size)
        line = 0.0
        for j in range(size):
            line += rows[row, j] * w[j]
        error = line * line - rows[row, size]
        squares += error * error
        for j in range(size):
            g[j] += error * 2 * line * rows[row, j]
    for j in range(size):
        g[j] *= batch.factor
    return squares
