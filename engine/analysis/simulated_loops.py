"""Fit the loops that no one matrix describes, by running them.

These are the adaptive rules, rows taken in file order, and weights that are kept in integers.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from ..descent import METHODS, Setup, steps_per_epoch, weights_after
from ..support import Floats, Ints, may_overflow
from .curve_fit import gauss_newton, misfit_of
from .fits import Fit, first_steps, likely_rates
from .layouts import FIRST_RECORDS, LARGEST, Layout
from .slips import EVERY_PAIR_UP_TO, LoopData

SIMULATED_COST = 2_000_000  # of one run; records past this are not compared
USUAL_BATCHES = (2, 4, 5, 8, 10, 16, 20, 32, 50, 64, 100, 128)
EPSILONS_PART = 1e-6  # of the way that an adaptive rule has come
GUESSED_RECORDS = 4  # a guess is judged by the first few, before chaos can set in
INTEGER_RATES, INTEGER_STEPS = 20_000, 2_000


class _Simulation(NamedTuple):
    """The engine's own loop on a layout. Its parameters are log(rate), then start/scale."""

    layout: Layout
    setup: Setup
    steps: Ints

    @may_overflow
    def residuals(self, theta: Floats, records: int) -> Floats:
        """For the first records."""
        layout, steps = self.layout, self.steps[:records]
        rate, start = float(np.exp(theta[0])), theta[1:] * layout.scale
        plan = replace(self.setup, start=tuple(start)).at(rate)
        weights = weights_after(layout.problem, plan, steps)
        tolerance = layout.tolerance[: len(steps)]
        return ((weights - layout.weights[: len(steps)]) / tolerance)[np.isfinite(tolerance)]

    def guess(self, rate: float, start: Floats) -> Floats:
        """As parameters."""
        return np.append(np.log(rate), start / self.layout.scale)

    def fit(self, theta: Floats, hold_rate: bool = False) -> Fit | None:
        """Gauss–Newton on a few records, then on all."""
        longest = np.append(0 if hold_rate else 0.5, np.full(len(theta) - 1, 10.0))
        for records in dict.fromkeys([min(GUESSED_RECORDS, len(self.steps)), len(self.steps)]):

            def residuals(_: Ints, thetas: Floats, records: int = records) -> Floats:
                return np.array([self.residuals(each, records) for each in thetas])

            found = gauss_newton(residuals, theta[None], longest)
            theta = found.parameters[0]
            if found.misfit[0] > 1:
                return None
        return Fit(
            "none",
            self.layout,
            float(np.exp(theta[0])),
            theta[1:] * self.layout.scale,
            self.steps,
            self.setup.optimizer,
            batch_size=self.setup.batch_size,
            at_rate=lambda rate: self.fit(np.append(np.log(rate), theta[1:]), hold_rate=True),
        )

    def search(self, guesses: Sequence[Floats]) -> Fit | None:
        """From the best of these guesses."""
        misfits = [misfit_of(self.residuals(theta, GUESSED_RECORDS)) for theta in guesses]
        return self.fit(guesses[int(np.argmin(misfits))])


def _simulation(layout: Layout, steps: Ints, **settings: Any) -> _Simulation | None:
    problem = layout.problem
    setup = Setup.of(
        problem.rows, problem.size, steps=1, loss="half_mse", shuffle=False, **settings
    )
    steps = steps[steps * setup.step_cost <= SIMULATED_COST]
    enough = len(steps) >= min(GUESSED_RECORDS, len(layout.counts))
    return _Simulation(layout, setup, steps) if enough else None


def fit_rows_in_order(layout: Layout, stated_rate: float | None, batch_size: int = 1) -> Fit | None:
    """Plain descent on batches in file order, where a line counts epochs or steps."""
    problem, counts = layout.problem, layout.counts
    per_epoch = steps_per_epoch(problem.rows, batch_size)
    rates = likely_rates(layout.first(FIRST_RECORDS), LoopData(problem), stated_rate)
    by_epoch = (counts - counts[0]) * per_epoch
    by_step = [steps - steps[0] // per_epoch * per_epoch for steps in first_steps(counts)]
    for steps in (by_epoch, *by_step):
        if simulation := _simulation(layout, steps, batch_size=batch_size):
            starts = [layout.weights[0]]
            if steps[0]:
                starts.append(np.zeros(problem.size))
            guesses = [simulation.guess(rate, start) for rate in rates[::2] for start in starts]
            if steps is by_epoch:
                guesses += [simulation.guess(rate / per_epoch, starts[0]) for rate in rates[::2]]
            if stated_rate:
                guesses += [simulation.guess(times * stated_rate, starts[0]) for times in (1, 2)]
            if fit := simulation.search(guesses):
                return fit
    return None


def fit_adaptive(layout: Layout, stated_rate: float | None) -> Fit | None:
    """Each adaptive rule with its defaults, on the full batch."""
    first, moved = layout.weights[0], layout.weights[1] - layout.weights[0]
    gap = layout.counts[1] - layout.counts[0]
    speed = float(abs(moved).max() / gap) or 1e-12
    rates = [*(speed * 3.0 ** np.arange(-2, 5)), *([stated_rate] if stated_rate else [])]
    # Libraries differ in ε, whose effect also depends on the loss's factor.
    travelled = abs(layout.weights - first) + abs(moved)
    layout = replace(layout, tolerance=layout.tolerance + EPSILONS_PART * travelled)
    for optimizer in (name for name, method in METHODS.items() if method.is_adaptive):
        for steps in first_steps(layout.counts):
            if not (simulation := _simulation(layout, steps, optimizer=optimizer)):
                continue
            guesses = []
            for rate in rates:
                guesses.append(simulation.guess(rate, np.zeros(len(first))))
                guesses.append(simulation.guess(rate, _start_before(simulation, rate)))
            if stated_rate and steps[0] == 1 and len(first) <= EVERY_PAIR_UP_TO:
                # A first step that jumped over the valley came from the other side.
                plan = simulation.setup.at(stated_rate)
                (length,) = abs(weights_after(layout.problem, plan, steps[:1]))
                for signs in product((1, -1), repeat=len(first)):
                    guesses.append(simulation.guess(stated_rate, first + signs * length))
            if fit := simulation.search(guesses):
                return fit
    return None


def _start_before(simulation: _Simulation, rate: float) -> Floats:
    """An adaptive rule's moves hardly depend on its start, so shift the start by the miss."""
    layout = simulation.layout
    direction = np.sign(layout.weights[1] - layout.weights[0])
    start = layout.weights[0] - direction * rate * min(simulation.steps[0], 1)
    for _ in range(2):
        plan = replace(simulation.setup, start=tuple(start)).at(rate)
        (reached,) = weights_after(layout.problem, plan, simulation.steps[:1])
        start = start + layout.weights[0] - reached
    return start


@may_overflow
def fit_integers(layout: Layout, stated_rate: float | None) -> Fit | None:
    """Weights, or their changes, that are cut to whole numbers at each step."""
    weights, steps = layout.weights, layout.counts - layout.counts[0]
    if (weights != weights.round()).any():
        return None
    data = LoopData(layout.problem)
    if stated_rate:
        candidates = stated_rate * np.array([2, 1, 2 * data.rows, data.rows], float)
    else:
        steepest = layout.problem.spectrum.steepest
        candidates = np.geomspace(1e-4, 1e2, INTEGER_RATES) * data.rows / steepest
    for cuts_the_change in (False, True):
        rates, w = candidates, np.tile(weights[0], (len(candidates), 1))
        for printed, gap in zip(weights[1:], np.diff(steps), strict=True):
            for _ in range(min(gap, INTEGER_STEPS)):
                change = rates[:, None] * data.gradient(w)
                w, before = (w - np.trunc(change) if cuts_the_change else np.trunc(w - change)), w
                if not (abs(w - before) < LARGEST)[w != before].any():
                    break  # each has come to rest, or has overflowed
            agree = (w == printed).all(axis=1)
            rates, w = rates[agree], w[agree]
        if len(rates):
            rate = rates[0] if stated_rate else rates[len(rates) // 2]
            return Fit("integer", layout, float(rate), weights[0], steps)
    return None
