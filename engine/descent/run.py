"""A finished run of an optimizer on a problem."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import InputError
from ..model import Problem
from ..support import Floats, Ints, lazy, may_overflow
from . import sources
from .driver import Driver, Ending
from .history import KEPT_STEPS, History, milestones
from .kernel import BATCH_LOSS, SMOOTHED
from .plan import Plan


@dataclass(frozen=True, eq=False)
class Run:
    problem: Problem
    plan: Plan
    history: History
    ending: Ending

    @property
    def steps(self) -> int:
        """The steps taken: fewer than planned after an overflow or a stop on tolerance."""
        return int(self.history.steps[-1])

    @property
    def working_weights(self) -> Floats:
        return self.history.weights[-1]

    @property
    def weights(self) -> Floats:
        return self.problem.scaler.to_original(self.working_weights)

    @property
    def mse(self) -> float:
        return float(self.problem.mse(self.working_weights))

    @lazy
    def excess(self) -> Floats:
        """MSE above the optimum's, at each kept step."""
        return self.problem.excess(self.history.weights)

    @lazy
    def working_optimum(self) -> Floats:
        """The optimum that is nearest to where the run ended."""
        return self.problem.nearest_optimum(self.working_weights)

    @property
    def optimum(self) -> Floats:
        return self.problem.scaler.to_original(self.working_optimum)

    def replay(self, steps: Sequence[int] | Ints) -> History:
        """The exact state at any steps."""
        wanted = np.asarray(steps, np.int64)
        if len(wanted) and not 0 <= wanted.min() <= wanted.max() <= self.steps:
            raise InputError(f"This run has steps 0 to {self.steps:,}.")
        return _driver(self.problem, self.plan).replay(self.history, wanted)

    def weights_at(self, step: int) -> Floats:
        return self.problem.scaler.to_original(self.replay([step]).weights[0])

    @may_overflow
    def batch_losses(self, history: History) -> tuple[Floats, Floats]:
        """The MSE of the batch that follows each step, raw and smoothed over every step so far."""
        carried = self.plan.smoothing
        raw = history.tallies[:, BATCH_LOSS]
        total_weight = (1 - carried ** (history.steps + 1.0)) / (1 - carried)
        smoothed = (carried * history.tallies[:, SMOOTHED] + raw) / total_weight
        unit = self.problem.scaler.scale[-1] ** 2
        return raw * unit, smoothed * unit


def descend(
    problem: Problem,
    rate: float | Sequence[float],
    steps: int,
    optimizer: str = "gd",
    start: Sequence[float] | str | None = None,
    batch_size: int | None = None,
    shuffle: bool = True,
    seed: int = 0,
    loss: str = "mse",
    **more: Any,
) -> Run:
    """Take every step. `more`: schedule, power, tolerance, smoothing and the rule's own."""
    plan = Plan.of(
        problem.rows,
        problem.size,
        rate=rate,
        steps=steps,
        optimizer=optimizer,
        start="zeros" if start is None else start,
        batch_size=batch_size,
        shuffle=shuffle,
        seed=seed,
        loss=loss,
        **more,
    )
    return execute(problem, plan)


def execute(problem: Problem, plan: Plan, kept: int = KEPT_STEPS) -> Run:
    return Run(problem, plan, *_driver(problem, plan).run(milestones(plan.steps, kept)))


def _driver(problem: Problem, plan: Plan) -> Driver:
    unit = float(problem.scaler.scale[-1]) ** 2
    source = getattr(sources, plan.rule.source)
    if source is sources.newton:
        return Driver(plan, source, problem.triangle, problem.inverse, unit)
    if source is sources.least_squares and plan.full_batch:
        return Driver(plan, sources.triangle, problem.triangle, mse_unit=unit)
    return Driver(plan, source, problem.working_rows, mse_unit=unit)
