"""A finished run of an optimizer on a problem."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..errors import InputError
from ..model import Problem
from ..support import Floats, Ints, lazy, may_overflow
from .driver import Driver, Ending
from .history import KEPT_STEPS, History, milestones
from .kernel import OWN, SMOOTHED
from .losses import LOSSES
from .plan import Plan
from .trajectory import Trajectory


@dataclass(frozen=True, eq=False)
class Run:
    """What `descend` returns. docs/api.md lists what it offers."""

    problem: Problem
    plan: Plan
    history: History
    ending: Ending
    counts: Mapping[str, int] = field(default_factory=dict)  # the gradient source's own

    @property
    def steps(self) -> int:
        """The steps taken: fewer than planned after an overflow or a stop on tolerance."""
        return int(self.history.steps[-1])

    @lazy
    def trajectory(self) -> Trajectory:
        """The path through the kept steps."""
        return self.trajectory_through(self.history)

    def trajectory_through(self, history: History) -> Trajectory:
        """The path through any of this run's steps."""
        return Trajectory(self.problem, history.steps, history.weights)

    @property
    def working_weights(self) -> Floats:
        """After the last step, in the optimizer's units."""
        return self.history.weights[-1]

    @property
    def weights(self) -> Floats:
        """After the last step, in the data's units."""
        return self.problem.scaler.to_original(self.working_weights)

    @property
    def mse(self) -> float:
        """After the last step, on the training rows."""
        return float(self.problem.mse(self.working_weights))

    @property
    def excess(self) -> Floats:
        """The MSE above the optimum's, at each kept step."""
        return self.trajectory.excess

    @property
    def working_optimum(self) -> Floats:
        """The optimum that is nearest to where the run ended, in the optimizer's units."""
        return self.trajectory.working_optimum

    @property
    def optimum(self) -> Floats:
        """The same in the data's units."""
        return self.problem.scaler.to_original(self.working_optimum)

    def replay(self, steps: Sequence[int] | Ints) -> History:
        """The exact state at any steps. Those that were not kept are taken again."""
        wanted = np.asarray(steps, np.int64)
        if len(wanted) and not 0 <= wanted.min() <= wanted.max() <= self.steps:
            raise InputError(f"This run has steps 0 to {self.steps:,}.")
        return _driver(self.problem, self.plan).replay(self.history, wanted)

    def weights_at(self, step: int) -> Floats:
        """In the data's units. Step 0 is the start."""
        return self.problem.scaler.to_original(self.replay([step]).weights[0])

    @may_overflow
    def batch_losses(self, history: History) -> tuple[Floats, Floats]:
        """The MSE of the batch that follows each step: as it is, and smoothed.

        With smoothing s, the second is Σ sᵏ·loss(t − k) / Σ sᵏ, over every step so far.
        """
        s = self.plan.smoothing
        own, earlier = history.batch_losses[:, OWN], history.batch_losses[:, SMOOTHED]
        total_weight = (1 - s ** (history.steps + 1.0)) / (1 - s)
        smoothed = (s * earlier + own) / total_weight
        return own * self.problem.mse_unit, smoothed * self.problem.mse_unit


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
        start=start,
        batch_size=batch_size,
        shuffle=shuffle,
        seed=seed,
        loss=loss,
        **more,
    )
    return execute(problem, plan)


def execute(problem: Problem, plan: Plan, kept: int = KEPT_STEPS) -> Run:
    """Run a checked plan, and keep about `kept` of its steps."""
    driver = _driver(problem, plan)
    history, ending = driver.run(milestones(plan.steps, kept))
    return Run(problem, plan, history, ending, plan.method.source.counts(driver.feed))


def _driver(problem: Problem, plan: Plan) -> Driver:
    feed = plan.method.source.feed(problem, LOSSES[plan.loss], plan.full_batch)
    return Driver(plan, feed, problem.mse_unit)
