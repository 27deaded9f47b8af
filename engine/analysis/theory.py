"""What the quadratic loss says of a problem and a method, whatever the rate.

The Hessian is H = c·XᵀX, where c is the loss's factor. Along an eigenvector of H with eigenvalue λ,
a plain step multiplies the distance from the optimum by 1 − ηλ. So every direction shrinks only if
η < 2/λmax, and the flattest then needs about κ/2 steps to shrink by a factor e.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..descent import Plan, Setup
from ..model import Problem, column_norms, spectrum_of
from ..support import lazy, may_overflow
from .convergence import is_close
from .forecast import HUGE, Forecast

ILL_CONDITIONED = 100  # the condition number from which the loss is called a narrow valley
LONGEST_ADAPTIVE_STEP = 30  # times the distance to the optimum
ADAPTIVE_DECADES, LINEAR_DECADES = 7, 5  # from the largest useful rate down to a useless one


class SafeRate(NamedTuple):
    """Up to this rate, no batch's plain step can take the weights further from that batch's fit."""

    rate: float
    line: int  # of the row that sets it


class RateRange(NamedTuple):
    """From a rate that is far too small to the largest that can be of use."""

    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Theory:
    """Of one setup on one problem. Nothing here runs a descent."""

    problem: Problem
    setup: Setup

    @property
    @may_overflow
    def plain_limit(self) -> float:
        """2/λmax: the limit of plain descent along the average gradient of these batches."""
        if self.setup.method.divides_by_curvature:
            return 2.0
        steepest = np.float64(self.setup.gradient_scale * self.problem.spectrum.steepest)
        return float(min(2 / steepest, HUGE))

    @property
    def full_batch_limit(self) -> float | None:
        """The largest stable rate on the full batch, for a method that has one."""
        if not self.setup.method.is_linear:
            return None
        return Theory(self.problem, replace(self.setup, batch_size=None)).rate_range.high

    @lazy
    def rate_range(self) -> RateRange:
        """The rates worth trying. Unless the rule is adaptive, the highest is the limit."""
        setup = self.setup
        if setup.method.is_adaptive:
            distance = float(abs(self.problem.offset(setup.start_weights)).max()) or 1.0
            high = LONGEST_ADAPTIVE_STEP * min(max(distance, 1e-200), 1e200)
            return RateRange(high / 10**ADAPTIVE_DECADES, high)
        high = self.plain_limit * setup.limit_factor
        return RateRange(high / 10**LINEAR_DECADES, high)

    @lazy
    @may_overflow
    def safe_rate(self) -> SafeRate:
        """1/max‖x‖² under the MSE. The first use reads every row."""
        inputs = self.problem.working_rows[:, :-1]
        lengths = np.einsum("ij,ij->i", inputs, inputs)
        row = int(lengths.argmax())
        rate = 2 / (self.setup.gradient_scale * self.setup.rows * lengths[row])
        return SafeRate(float(min(rate, HUGE)), self.problem.design.lines[row])

    @property
    def safe_rate_for_batches(self) -> SafeRate | None:
        """The same, where it is a guarantee: for plain descent on batches."""
        applies = self.setup.method.is_plain and not self.setup.full_batch
        return self.safe_rate if applies else None

    @lazy
    def felt_condition_number(self) -> float:
        """κ as the method feels it. Adaptive rules undo the columns' sizes; Newton's undoes all."""
        problem, method = self.problem, self.setup.method
        if method.divides_by_curvature:
            return 1.0
        if method.is_adaptive:
            unit_columns = problem.root / column_norms(problem.root)
            return spectrum_of(unit_columns, problem.design.rank).condition_number
        return problem.spectrum.condition_number

    @lazy
    def forecast(self) -> Forecast:
        """For a linear rule, with one rate for all weights."""
        return Forecast(self.problem, self.setup)

    def forecast_for(self, plan: Plan) -> Forecast:
        """The same, but where the plan has a rate for each weight, in those proportions."""
        if isinstance(plan.rate, tuple):
            return Forecast(self.problem, self.setup, plan.rates / plan.largest_rate)
        return self.forecast

    @lazy
    def best_rate(self) -> float:
        """The rate with the lowest error after these steps."""
        return self.forecast.best_rate(self.setup.steps)

    @lazy
    def steps_at_best_rate(self) -> float | None:
        """To converge, from the start."""
        return self.forecast.steps_to_converge(self.best_rate)

    @lazy
    def some_rate_converges(self) -> bool:
        """Within these steps, on the full batch and at a constant rate."""
        rates = np.append(np.geomspace(*self.rate_range, 40), self.best_rate)
        return bool(is_close(self.problem, self.forecast.weights(rates, self.setup.steps)).any())
