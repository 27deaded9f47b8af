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
from ..support import Floats, lazy, may_overflow, rounded
from .convergence import with_tail
from .forecast import AT_THE_LIMIT, HUGE, Forecast

ILL_CONDITIONED = 100  # the condition number from which the loss is called a narrow valley
LONGEST_ADAPTIVE_STEP = 30  # times the distance to the optimum
ADAPTIVE_DECADES, LINEAR_DECADES = 7, 5  # from the largest useful rate down to a useless one
UNDER_THE_LIMIT, OVER_THE_LIMIT = 0.95, 6  # the first leaves room to round
SWEPT_RATES = 100
AS_NEAR = 1.005  # times the least error
SHORTLIST = 5  # rates whose steps are forecast exactly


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
        if self.setup.method.finds_its_own_step:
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
        factor = self.setup.gradient_scale * self.setup.rows
        rate = 2 / (factor * (lengths[row] + self.problem.ridge))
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
            return spectrum_of(unit_columns, problem.rank).condition_number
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

    def steps_needed(self, plan: Plan) -> float | None:
        """For the plan to converge, from the start. None without a forecast, or for never."""
        if not plan.predictable:
            return None
        return self.forecast_for(plan).steps_to_converge(plan.largest_rate)

    @property
    def search_range(self) -> RateRange:
        """Where to look for a good rate. With decay or a guard, it can be above the limit."""
        low, high = self.rate_range
        if self.setup.method.is_adaptive:
            return RateRange(low, high)
        is_sharp = not (self.setup.method.has_guard or self.setup.decays)
        return RateRange(low, high * (UNDER_THE_LIMIT if is_sharp else OVER_THE_LIMIT))

    @property
    def swept_rates(self) -> list[float]:
        """Evenly spaced on a log scale, from far too small to past the limit."""
        high = self.rate_range.high
        too_small = high * min(1e-3, 0.05 / self.setup.steps)
        if self.setup.method.is_adaptive:
            too_small /= LONGEST_ADAPTIVE_STEP
        rates = [rounded(rate, 3) for rate in np.geomspace(too_small, 3 * high, SWEPT_RATES)]
        if self.setup.method.finds_its_own_step:
            rates[abs(np.log(rates)).argmin()] = 1.0
        return rates

    @lazy
    def _candidate_rates(self) -> Floats:
        limit = self.forecast.limit
        smoothest = rounded(self.forecast.least_envelope_rate(self.setup.steps), 6)
        near_the_limit = [rounded(limit * part, 4) for part in 1 - np.geomspace(1e-3, 0.99, 80)]
        rates = np.array([smoothest, *self.swept_rates, *near_the_limit])
        return rates[rates < limit * (1 - AT_THE_LIMIT)]

    @lazy
    def best_rate(self) -> float:
        """The rate that converges soonest or, if none does in these steps, ends nearest."""
        rates, steps = self._candidate_rates, self.setup.steps
        if self.some_rate_converges:
            shortlist = self.forecast.quickest(rates, with_tail(steps), SHORTLIST)
            needed = {rate: self.forecast.steps_to_converge(rate) for rate in shortlist}
            in_time = {r: at for r, at in needed.items() if at is not None and at <= steps}
            if in_time:
                return min(in_time, key=in_time.__getitem__)
        errors = self.problem.excess(self.forecast.weights(rates, steps))
        if self.setup.method.has_velocity:
            # Many rates happen to end in mid-swing. Of those, the largest goes on fastest.
            return float(rates[errors <= AS_NEAR * errors.min()].max())
        return float(rates[errors.argmin()])

    @lazy
    def steps_at_best_rate(self) -> float | None:
        """To converge, from the start."""
        return self.forecast.steps_to_converge(self.best_rate)

    @lazy
    def some_rate_converges(self) -> bool:
        """Whether any ends close: within these steps, on the full batch and at a constant rate."""
        ends = self.forecast.weights(self._candidate_rates, self.setup.steps)
        return bool(self.problem.is_close(ends).any())
