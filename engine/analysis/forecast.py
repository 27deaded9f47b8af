"""Closed forms for rules that are linear in the gradient. They predict runs, never replace them.

Along an eigen-direction with curvature λ, let e be the distance from the optimum, so that g = λe.
One step of such a rule multiplies the pair (e, m) by a 2×2 matrix. With s = ηλ, momentum's is

    ⎡e⎤     ⎡1 − s   −β·s⎤ ⎡e⎤
    ⎣m⎦  ←  ⎣  1       β ⎦ ⎣m⎦        (m in units of λ)

If its eigenvalues are r₁ and r₂, then after t steps from rest

    e(t) = e(0)·(a₁·r₁ᵗ + a₂·r₂ᵗ),    where a₁ + a₂ = 1 and a₁·r₁ + a₂·r₂ = e(1)/e(0)

Without a velocity there is one mode, r = 1 − s. Rates and steps broadcast against each other, and
results have one more axis, for the directions or the weights.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..descent import Setup
from ..model import Problem, spectrum_of
from ..support import Floats, lazy, may_overflow

Complex = NDArray[np.complex128]

HORIZON = 1e40  # steps
RESCANS = 4
LADDER, SCAN = 24, 400  # steps that are looked at in one go: for many rates, and for one
HUGE = 1e290  # stands in for a limit that is infinite, as when every column is zero
AT_THE_LIMIT = 1e-9  # relative; closer than this, rounding decides which side a rate is on


class Modes(NamedTuple):
    """The a and log r of each mode, of shape (modes, *rate.shape, directions)."""

    amplitudes: Complex
    logs: Complex


class Forecast:
    """Of a setup's full-batch run at any rate. `proportions` give each weight part of the rate."""

    def __init__(self, problem: Problem, setup: Setup, proportions: Floats | None = None) -> None:
        self.problem, self.setup = problem, setup
        ratios = np.ones(setup.size) if proportions is None else proportions
        self.directions: Floats
        if setup.method.divides_by_curvature:
            self.curvatures, self.directions = ratios, np.eye(setup.size)
            to_coordinates = self.directions
        else:
            # A rate for each weight acts as one rate on columns stretched by the rates' roots.
            stretch = np.sqrt(np.maximum(ratios, 1e-200))
            spectrum = problem.spectrum
            if proportions is not None:
                spectrum = spectrum_of(problem.root * stretch, problem.rank)
            self.curvatures = setup.gradient_scale * spectrum.values
            self.directions = spectrum.directions * stretch[:, None]
            to_coordinates = spectrum.directions / stretch[:, None]
        self.start = problem.offset(setup.start_weights) @ to_coordinates

    @lazy
    @may_overflow
    def limit(self) -> float:
        """The rate at which the steepest direction stops shrinking."""
        return float(min(2 / self.curvatures.max(), HUGE) * self.setup.limit_factor)

    @may_overflow
    def _modes(self, rate: ArrayLike) -> Modes:
        # One update from a unit error, and one from a unit velocity, give the matrix less the
        # identity. Keeping the identity out preserves eigenvalues within 1e-16 of 1.
        update: Any = self.setup.method.rule.update
        s = np.asarray(rate)[..., None] * self.curvatures
        from_error, velocity, _ = update(1.0, s, 0.0, 0.0, *self.setup.hyper_values)
        if not self.setup.method.has_velocity:
            return Modes(np.ones((1, *s.shape), complex), _log1p(-from_error[None] + 0j))
        from_velocity, carried, _ = update(0.0, s, 1.0, 0.0, *self.setup.hyper_values)
        half_trace = (carried - 1 - from_error) / 2
        determinant = from_error * (1 - carried) + from_velocity * velocity
        apart = 1e-12 * abs(half_trace)  # so that two equal eigenvalues do not divide by zero
        fast = half_trace - np.sqrt(half_trace**2 - determinant + 0j) - apart
        slow = determinant / fast
        of_fast = (-from_error - slow) / (fast - slow)
        return Modes(np.array([of_fast, 1 - of_fast]), _log1p(np.array([fast, slow])))

    @may_overflow
    def weights(self, rate: ArrayLike, steps: ArrayLike) -> Floats:
        """In working units, after these steps at this rate."""
        rate, steps = np.asarray(rate), np.asarray(steps)
        amplitudes, logs = self._modes(rate.reshape((1,) * (steps.ndim - rate.ndim) + rate.shape))
        left = (amplitudes * np.exp(steps[..., None] * logs)).sum(axis=0).real
        optimum = self.problem.nearest_optimum(self.setup.start_weights)
        return optimum + (self.start * left) @ self.directions.T

    @may_overflow
    def bouncing_fraction(self, rate: float, steps: int) -> float:
        """Of the error after these steps, the part in directions where it has changed sign."""
        logs = self._modes(rate).logs
        lasting = np.take_along_axis(logs, logs.real.argmax(axis=0)[None], axis=0)[0]
        errors = self._log_errors(rate, steps)
        errors = np.exp(errors - errors.max())
        return float(errors[abs(lasting.imag) * steps >= np.pi].sum() / errors.sum())

    @may_overflow
    def _log_errors(self, rate: ArrayLike, steps: float) -> Floats:
        """The envelope of each direction's error, as a logarithm so that it cannot underflow."""
        amplitudes, logs = self._modes(rate)
        envelope = np.logaddexp.reduce(np.log(abs(amplitudes)) + steps * logs.real, axis=0)
        return 2 * (envelope + np.log(abs(self.start) + 1e-300)) + np.log(self.curvatures)

    @may_overflow
    def least_envelope_rate(self, steps: float) -> float:
        """The rate with the lowest error after these steps, leaving lucky crossings aside."""
        # Logistic spacing is fine near both zero and the limit, where the best rate often is.
        grid = np.linspace(-16, 20, 73)
        for _ in range(5):
            rates = self.limit / (1 + np.exp(-grid))
            best = int(np.logaddexp.reduce(self._log_errors(rates, steps), axis=-1).argmin())
            grid = np.linspace(grid[max(best - 1, 0)], grid[min(best + 1, len(grid) - 1)], 41)
        return float(rates[best])

    def quickest(self, rates: Floats, steps: int, most: int) -> list[float]:
        """A few of these rates that look soonest to converge, and to stay so up to `steps`."""
        first, last = 1.0, float(steps)
        for _ in range(2):  # the second ladder is finer, around the best of the first
            ladder = np.unique(np.append(np.geomspace(first, last, LADDER).round(), steps))
            misses = ~self.problem.is_close(self.weights(rates[:, None], ladder))
            last_miss = (misses * ladder).max(axis=1)
            order = np.argsort(last_miss, kind="stable")
            best = max(last_miss[order[0]], 1)
            rates, first, last = rates[order[: 8 * most]], best, min(3 * best + LADDER, steps)
        return rates[:most].tolist()

    def steps_to_converge(self, rate: float) -> float | None:
        """The step after the last miss; None where the run never converges."""
        if rate >= self.limit * (1 - AT_THE_LIMIT):
            return None
        coarse = np.concatenate([[0], np.geomspace(1, HORIZON, SCAN)]).round()
        miss = self._last_miss(rate, coarse)
        if miss == coarse[-1]:
            return None
        # A weight that swings can miss again between two far-apart looks, so look densely beyond.
        for _ in range(RESCANS):
            spacing = math.ceil(max(miss, 1) / (2 * SCAN))
            earlier = miss
            miss = self._last_miss(rate, max(earlier, 0) + spacing * np.arange(SCAN, dtype=float))
            if miss < earlier + spacing * SCAN / 4:
                break
        if miss < 0:
            return 0
        return self._last_miss(rate, np.linspace(miss, miss + spacing, SCAN).round()) + 1

    def _last_miss(self, rate: float, steps: Floats) -> float:
        misses = ~self.problem.is_close(self.weights(rate, steps))
        return float(steps[misses].max(initial=-1))


def _log1p(z: Complex) -> Complex:
    """NumPy's loses a tiny complex argument."""
    size = np.where(abs(z) < 0.5, np.log1p(2 * z.real + abs(z) ** 2) / 2, np.log(abs(1 + z)))
    return np.maximum(size, -700) + 1j * np.angle(1 + z)
