"""The number that the curve, the readout and the log show: the MSE, its root, or the run's cost."""

from dataclasses import dataclass

import numpy as np

from engine import Problem, Run
from engine.support import Floats, may_overflow

from ..state.settings import Experiment

COSTS = {"mse": "MSE", "half_mse": "Half MSE", "sse": "Sum of squares", "half_sse": "Half sum"}


@dataclass(frozen=True)
class Measure:
    """One of the `measure` setting's choices, for one run."""

    run: Run
    choice: str

    @classmethod
    def chosen(cls, run: Run, experiment: Experiment) -> "Measure":
        """The experiment's."""
        return cls(run, experiment.measure)

    @property
    def name(self) -> str:
        """For an axis or a column."""
        if self.choice != "cost":
            return self.choice.upper()
        name = COSTS[self.run.plan.loss]
        if self.run.problem.mse_unit != 1:
            name = f"{name}, scaled"
        return f"{name} + penalty" if self.run.problem.ridge else name

    @property
    def follows_the_objective(self) -> bool:
        """Whether it rises and falls with what the run minimises."""
        return self.choice == "cost" or not self.run.problem.ridge

    @property
    def floor(self) -> float:
        """At the optimum."""
        return float(self.at(self.run.working_optimum))

    def at(self, working_weights: Floats) -> Floats:
        """On the training rows."""
        problem = self.run.problem
        return self.of(
            (problem.objective if self.choice == "cost" else problem.mse)(working_weights)
        )

    @may_overflow
    def of(self, mse: Floats) -> Floats:
        """From an MSE in the data's units."""
        if self.choice == "cost":
            return mse * self.run.cost_unit
        return np.sqrt(mse) if self.choice == "rmse" else mse

    @may_overflow
    def above_floor(self, excess: Floats) -> Floats:
        """From the objective's excess, without the subtraction that would round it away."""
        floor = self.run.problem.floor
        if self.choice == "rmse":
            return np.nan_to_num(excess / (np.sqrt(floor + excess) + floor**0.5), posinf=np.inf)
        return self.of(excess)

    def excess_at(self, working_weights: Floats) -> Floats:
        """Above its value at the optimum."""
        if self.follows_the_objective:
            return self.above_floor(self.run.problem.excess(working_weights))
        return self.at(working_weights) - self.floor


def objective_name(problem: Problem) -> str:
    """What a run on this problem minimises, whatever its loss's convention."""
    return "MSE + penalty" if problem.ridge else "MSE"
