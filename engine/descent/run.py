"""A finished run of an optimizer on a problem."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from ..model import Problem
from ..support import Floats, Ints, count, format_number, lazy, may_overflow
from .driver import Driver, Ending
from .history import KEPT_STEPS, History, milestones
from .kernel import OWN, SMOOTHED
from .ledger import PARTS, Ledger, part_ends
from .losses import LOSSES
from .plan import PLAN_ARGUMENTS, Plan
from .tally import NO_GOAL
from .trajectory import Trajectory

CARRIED_ON_SAMPLES = 4 * PARTS


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """What `descend` returns. docs/api.md lists what it offers."""

    problem: Problem
    plan: Plan
    history: History
    ending: Ending
    counts: Mapping[str, int] = field(default_factory=dict)  # the gradient source's own
    known_ledger: Ledger | None = None

    def __repr__(self) -> str:
        rate = PLAN_ARGUMENTS["rate"].kind.text(self.plan.rate)
        settings = f"{self.plan.method.label}, rate {rate}"
        return f"<Run: {settings}, {count(self.steps, 'step')}; MSE {format_number(self.mse)}>"

    @property
    def steps(self) -> int:
        """The steps taken: fewer than planned after an overflow or a stop on tolerance."""
        return int(self.history.steps[-1])

    @lazy
    def ledger(self) -> Ledger:
        """The account of every step. If the loop kept none, the first use runs it again."""
        if self.known_ledger:
            return self.known_ledger
        kept = np.union1d(self.history.steps, part_ends(0, self.steps))
        return _driver(self.problem, self.plan, accounted=True).run(kept).ledger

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
    def cost(self) -> float:
        """After the last step: what a student's own code prints."""
        return float(self.problem.objective(self.working_weights)) * self.cost_unit

    @property
    def cost_unit(self) -> float:
        """From the objective in the data's units, to the run's convention in the optimizer's."""
        return LOSSES[self.plan.loss].value_scale(self.problem.rows) / self.problem.mse_unit

    @property
    def held_out_mse(self) -> float | None:
        """After the last step. None if no rows are held out."""
        if not len(self.problem.design.held):
            return None
        return float(self.problem.held_mse(self.working_weights))

    @property
    def excess(self) -> Floats:
        """The MSE above the optimum's, at each kept step."""
        return self.trajectory.excess

    @property
    def final_excess(self) -> float:
        """The same after the last step."""
        return float(self.problem.excess(self.working_weights))

    @property
    def working_optimum(self) -> Floats:
        """The optimum that is nearest to where the run ended, in the optimizer's units."""
        return self.trajectory.working_optimum

    @property
    def optimum(self) -> Floats:
        """The same in the data's units."""
        return self.problem.scaler.to_original(self.working_optimum)

    def to_frame(self) -> pd.DataFrame:
        """The kept steps as a table: their errors, weights and gradients, by step."""
        problem, history, design = self.problem, self.history, self.problem.design
        columns = {
            "epoch": history.steps / self.plan.steps_per_epoch,
            "mse": problem.mse(history.weights),
        }
        if self.cost_unit != 1 or problem.ridge:
            columns["cost"] = problem.objective(history.weights) * self.cost_unit
        if len(design.held):
            columns["held-out mse"] = problem.held_mse(history.weights)
        groups = {"": self.trajectory.original_weights}
        if not problem.scaler.changes_nothing:
            groups["scaled "] = history.weights
        for prefix, values in (groups | {"gradient of ": history.gradients}).items():
            for j, column in enumerate(values.T):
                columns[f"{prefix}{design.label(j)}"] = column
        return pd.DataFrame(columns, pd.Index(history.steps, name="step"))

    def replay(self, steps: Sequence[int] | Ints) -> History:
        """The exact state at any steps. Those that were not kept are taken again."""
        wanted = np.asarray(steps, np.int64)
        if len(wanted) and not 0 <= wanted.min() <= wanted.max() <= self.steps:
            raise InputError(f"This run has steps 0 to {self.steps:,}.")
        return _driver(self.problem, self.plan).replay(self.history, wanted)

    def carried_on(self, last: int) -> "Run":
        """Take further steps, up to step `last`. The result's history starts where this ends."""
        plan = replace(self.plan.lengthened(last), tolerance=None)
        samples = part_ends(self.steps, last, CARRIED_ON_SAMPLES)
        kept = np.union1d(samples, samples[:-1] + 1)  # in pairs, which show a zig-zag
        driver = _driver(self.problem, plan, accounted=True)
        history, ledger, ending = driver.resume(self.history, kept)
        return Run(self.problem, plan, history, ending, known_ledger=ledger)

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
    """Take every step. `more`: the schedule's settings, changes, tolerance, and so on."""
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
    # Accounting for a step costs more than a small batch does, and only a diagnosis needs it.
    return execute(problem, plan, accounted=plan.full_batch)


def execute(
    problem: Problem,
    plan: Plan,
    kept: int = KEPT_STEPS,
    accounted: bool = True,
    until: int | None = None,
) -> Run:
    """Run a checked plan, or its steps up to `until`, and keep about `kept` of them."""
    driver = _driver(problem, plan, accounted)
    history, ledger, ending = driver.run(_kept_steps(until or plan.steps, kept))
    counts = plan.method.source.counts(driver.feed)
    # A stop on tolerance moves the ends of the run's parts, so that its ledger must be redone.
    usable = accounted and ending != "tolerance"
    return Run(problem, plan, history, ending, counts, ledger if usable else None)


def weights_after(problem: Problem, plan: Plan, steps: Ints) -> Floats:
    """Just the working weights at these steps, with NaN for those after an overflow."""
    reached = _driver(problem, plan).run(steps).history
    weights = np.full((len(steps), plan.size), np.nan)
    found = reached.weights[reached.steps == steps[: len(reached.steps)]]
    weights[: len(found)] = found
    return weights


@lru_cache(maxsize=64)
def _kept_steps(steps: int, most: int) -> Ints:
    return np.union1d(milestones(steps, most), part_ends(0, steps))


def _driver(problem: Problem, plan: Plan, accounted: bool = False) -> Driver:
    feed = plan.method.source.feed(problem, LOSSES[plan.loss], plan.full_batch)
    return Driver(plan, feed, problem.mse_unit, problem.goal if accounted else NO_GOAL)
