"""Closed forms for rules that are linear in the gradient. They predict runs, never replace them.

Along each eigen-direction such a rule multiplies (error, velocity) by one 2×2 matrix a step, so the
error after t steps is a sum of two terms share × rootᵗ.
"""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..descent import Plan
from ..model import Problem, spectrum_of
from ..support import Floats, lazy, may_overflow
from .convergence import is_close
from .stability import rate_range

Complex = NDArray[np.complex128]

HORIZON = 1e40  # steps
AT_THE_LIMIT = 1e-9  # relative; closer than this, rounding decides which side a rate is on


class Forecast:
    """Of the plan's full-batch run. Of several rates, `rate` is the largest; the rest follow it."""

    def __init__(self, problem: Problem, plan: Plan) -> None:
        self.problem, self.plan = problem, plan
        self.rate = float(plan.rates.max())
        ratios = plan.rates / self.rate
        if plan.rule.source == "newton":
            self.curvatures, self.directions = ratios, np.eye(plan.size)
            self._to_coordinates = self.directions
        else:
            stretch = np.sqrt(np.maximum(ratios, 1e-200))
            spectrum = problem.spectrum
            if isinstance(plan.rate, tuple):
                spectrum = spectrum_of(problem.root * stretch, problem.design.rank)
            self.curvatures = plan.gradient_scale * spectrum.values
            self.directions = spectrum.directions * stretch[:, None]
            self._to_coordinates = spectrum.directions / stretch[:, None]
        self.start = problem.offset(plan.start_weights) @ self._to_coordinates

    @lazy
    @may_overflow
    def limit(self) -> float:
        return float(2 / self.curvatures.max() * self.plan.limit_factor)

    @may_overflow
    def _terms(self, rate: ArrayLike) -> tuple[Complex, Complex]:
        """Shares and logarithms of roots, each of shape (terms, *rate.shape, directions)."""
        # One step from a unit error, and one from a unit velocity, give the matrix less the
        # identity. Keeping the identity out preserves roots within 1e-16 of 1.
        update: Any = self.plan.rule.update
        stride = np.asarray(rate)[..., None] * self.curvatures
        from_error, velocity, _ = update(1.0, stride, 0.0, 0.0, *self.plan.hyper_values)
        if not self.plan.rule.has_velocity:
            return np.ones((1, *stride.shape), complex), _log1p(-from_error[None] + 0j)
        from_velocity, carried, _ = update(0.0, stride, 1.0, 0.0, *self.plan.hyper_values)
        half_trace = (carried - 1 - from_error) / 2
        determinant = from_error * (1 - carried) + from_velocity * velocity
        fast = half_trace - np.sqrt(half_trace**2 - determinant + 0j) - 1e-12 * abs(half_trace)
        slow = determinant / fast
        fast_share = (-from_error - slow) / (fast - slow)
        return np.array([fast_share, 1 - fast_share]), _log1p(np.array([fast, slow]))

    @may_overflow
    def coordinates(self, rate: ArrayLike, steps: ArrayLike) -> Floats:
        rate, steps = np.broadcast_arrays(rate, steps)
        shares, logs = self._terms(rate)
        return self.start * (shares * np.exp(steps[..., None] * logs)).sum(axis=0).real

    @may_overflow
    def weights(self, rate: ArrayLike, steps: ArrayLike) -> Floats:
        optimum = self.problem.nearest_optimum(self.plan.start_weights)
        return optimum + self.coordinates(rate, steps) @ self.directions.T

    @may_overflow
    def bouncing_share(self, rate: float, steps: int) -> float:
        """Of the error after these steps, the share in directions where it has changed sign."""
        _, logs = self._terms(rate)
        lasting = np.take_along_axis(logs, logs.real.argmax(axis=0)[None], axis=0)[0]
        errors = self._log_errors(rate, steps)
        errors = np.exp(errors - errors.max())
        return float(errors[abs(lasting.imag) * steps >= np.pi].sum() / errors.sum())

    @may_overflow
    def _log_errors(self, rate: ArrayLike, steps: float) -> Floats:
        """The envelope of each direction's error, as a logarithm so that it cannot underflow."""
        shares, logs = self._terms(rate)
        envelope = np.logaddexp.reduce(np.log(abs(shares)) + steps * logs.real, axis=0)
        return 2 * (envelope + np.log(abs(self.start) + 1e-300)) + np.log(self.curvatures)

    @may_overflow
    def best_rate(self, steps: float) -> float:
        """The rate with the lowest error after these steps."""
        top = rate_range(self.problem, self.plan)[1]
        # Logistic spacing is fine near both zero and the limit, where the best rate often is.
        grid = np.linspace(-16, 20, 73)
        for _ in range(5):
            rates = top / (1 + np.exp(-grid))
            best = int(np.logaddexp.reduce(self._log_errors(rates, steps), axis=-1).argmin())
            grid = np.linspace(grid[max(best - 1, 0)], grid[min(best + 1, len(grid) - 1)], 41)
        return float(rates[best])

    def steps_to_converge(self, rate: float) -> float | None:
        """From the start; None where the run never does."""
        if is_close(self.problem, self.plan.start_weights):
            return 0
        if rate >= self.limit * (1 - AT_THE_LIMIT):
            return None
        steps = np.concatenate([[0], np.geomspace(1, HORIZON, 400)]).round()
        for _ in range(3):
            misses = np.flatnonzero(~is_close(self.problem, self.weights(rate, steps)))
            last_miss = misses[-1] if len(misses) else 0
            if last_miss == len(steps) - 1:
                return None
            steps = np.linspace(steps[last_miss], steps[last_miss + 1], 100).round()
        return float(steps[-1])


def _log1p(z: Complex) -> Complex:
    """NumPy's loses a tiny complex argument."""
    size = np.where(abs(z) < 0.5, np.log1p(2 * z.real + abs(z) ** 2) / 2, np.log(abs(1 + z)))
    return np.maximum(size, -700) + 1j * np.angle(1 + z)


class Best(NamedTuple):
    rate: float  # one for all weights
    steps_needed: float | None  # at that rate
    some_rate_converges: bool  # within the plan's steps


def at_best(problem: Problem, plan: Plan) -> Best:
    plan = replace(plan, rate=1.0)

    def work_out() -> Best:
        forecast = Forecast(problem, plan)
        rate = forecast.best_rate(plan.steps)
        rates = np.append(np.geomspace(*rate_range(problem, plan), 40), rate)
        converges = bool(is_close(problem, forecast.weights(rates, plan.steps)).any())
        return Best(rate, forecast.steps_to_converge(rate), converges)

    return problem.memo.get(plan, work_out)
