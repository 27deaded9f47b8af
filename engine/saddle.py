"""A model with a saddle, which linear least squares never has: ŷ = (w0 + w1·x)² on y = x²."""

from dataclasses import dataclass

import numpy as np

from . import sources
from .arrays import Floats, may_overflow
from .driver import Driver
from .history import History, milestones
from .plan import Plan
from .settings import Experiment

# Opposite values are neighbours, so their pulls on w1 cancel exactly as the rows are summed.
X = np.array([-2, 2, -0.5, 0.5, -0.25, 0.25, -0.125, 0.125, -0.375, 0.375, 0])
Y = X**2
SADDLES = np.array([[1.0, 0], [-1, 0]]) * np.sqrt(Y.mean())
MINIMA = np.array([[0.0, 1], [0, -1]])
NEAR = 0.01
SNAP = 0.08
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
        if _near(self.weights, MINIMA):
            return "minimum"
        return "saddle" if _near(self.weights, SADDLES) else "moving"

    @property
    def steps_at_saddle(self) -> int:
        """Roughly how long it stayed beside a saddle."""
        steps = self.history.steps[[_near(w, SADDLES, 10) for w in self.history.weights]]
        return int(np.ptp(steps)) if len(steps) else 0


def _near(weights: Floats, places: Floats, slack: float = 1) -> bool:
    return bool((abs(weights - places).max(axis=1) < slack * NEAR).any())


@may_overflow
def predict(weights: Floats, x: Floats) -> Floats:
    return (weights[..., :1] + weights[..., 1:] * x) ** 2


@may_overflow
def mse(weights: Floats) -> Floats:
    return ((predict(weights, X) - Y) ** 2).mean(axis=-1)


def snapped(w0: float, w1: float) -> tuple[float, float]:
    """The tie is exact only on the line w1 = 0, which no click could hit."""
    return round(w0, 2), 0.0 if abs(w1) < SNAP else round(w1, 2)


def saddle_runs(experiment: Experiment) -> tuple[SaddleRun, SaddleRun]:
    """On the full batch, and on single rows."""
    plan = Plan.of(
        len(X),
        2,
        optimizer=experiment.saddle_optimizer,
        rate=experiment.saddle_rate,
        steps=experiment.saddle_steps,
        start=experiment.saddle_start,
    )
    return _run(plan), _run(plan.but(batch_size=1))


def _run(plan: Plan) -> SaddleRun:
    rows = np.column_stack([np.ones(len(X)), X, Y])
    driver = Driver(plan, sources.squared_line, rows)
    history, ending = driver.run(milestones(plan.steps, KEPT_STEPS))
    return SaddleRun(history, ending == "overflow")
