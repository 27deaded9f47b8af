"""A model with a saddle, which linear least squares never has: ŷ = (w0 + w1·x)² on y = x²."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..model import SADDLE_MODEL
from ..support import Floats
from . import sources
from .driver import Driver
from .history import History, milestones
from .plan import Plan

NEAR = 0.01
KEPT_STEPS = 600
OUTCOMES = ("saddle", "minimum", "diverged", "moving")


@dataclass(frozen=True)
class SaddleRun:
    history: History
    overflowed: bool

    @property
    def weights(self) -> Floats:
        return self.history.weights[-1]

    @property
    def outcome(self) -> str:
        if self.overflowed:
            return "diverged"
        if _near(self.weights, SADDLE_MODEL.minima):
            return "minimum"
        return "saddle" if _near(self.weights, SADDLE_MODEL.saddles) else "moving"

    @property
    def steps_at_saddle(self) -> int:
        """Roughly how long it stayed beside a saddle."""
        steps = self.history.steps[
            [_near(w, SADDLE_MODEL.saddles, 10) for w in self.history.weights]
        ]
        return int(np.ptp(steps)) if len(steps) else 0


def _near(weights: Floats, places: Floats, slack: float = 1) -> bool:
    return bool((abs(weights - places).max(axis=1) < slack * NEAR).any())


def saddle_runs(
    optimizer: str, rate: float, steps: int, start: Sequence[float]
) -> tuple[SaddleRun, SaddleRun]:
    """On the full batch, and on single rows."""
    plan = Plan.of(
        len(SADDLE_MODEL.x),
        2,
        optimizer=optimizer,
        rate=rate,
        steps=steps,
        start=start,
    )
    return _run(plan), _run(plan.but(batch_size=1))


def _run(plan: Plan) -> SaddleRun:
    rows = np.column_stack([np.ones(len(SADDLE_MODEL.x)), SADDLE_MODEL.x, SADDLE_MODEL.y])
    driver = Driver(plan, sources.squared_line, rows)
    history, ending = driver.run(milestones(plan.steps, KEPT_STEPS))
    return SaddleRun(history, ending == "overflow")
