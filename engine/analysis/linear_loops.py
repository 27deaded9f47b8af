"""Fit loops that are linear in their state: search over the rate, and solve for the start.

With the state s = (w, m, 1), one step is a matrix, s ← T·s, which is read off by stepping from unit
states. After t steps the weights are rows of Tᵗ·s₀. They are linear in the start, so for each rate
the best start is one least-squares solve.

The search's parameters are the logarithm of the speed, rate/(1 − β), and that of 1 − β or of the
penalty.
"""

from collections.abc import Sequence
from copy import copy

import numpy as np

from ..support import Floats, Ints, may_overflow
from .curve_fit import OUT_OF_RANGE, Solutions, gauss_newton, misfit_of
from .fits import Fit, first_steps, likely_rates
from .layouts import FIRST_RECORDS, Layout
from .slips import Loop, LoopData

MOMENTA = np.array([0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99])
PENALTIES = np.array([1e-3, 1e-1, 10])
MOST_MOMENTUM = 0.99
SEEDS = 3  # the best guesses of the grid, from each of which the search goes on
LONGEST_STEPS = np.array([0.5, 0.5])
FARTHEST_START = 1e4  # times the first weights; this keeps a start that leaves no trace in bounds
NEARLY = 3  # a misfit from which more care may still give a fit


class _Model:
    """Some loops on one layout. With `free_memory`, the first record's memory is an unknown too."""

    def __init__(
        self,
        loops: Sequence[Loop],
        layout: Layout,
        data: LoopData,
        steps: Ints,
        free_memory: bool = False,
    ) -> None:
        self.loops, self.layout, self.data, self.steps = loops, layout, data, steps
        self.size = size = layout.problem.size
        self.width = 2 * size if loops[0].memory else size
        self.held_rate: float | None = None  # in place of the first parameter
        self.unknowns = self.width if free_memory else size

    def constants(self, loop: Loop, theta: Floats) -> tuple[Floats, Floats]:
        """The rate, and the momentum or the penalty."""
        rate, second = np.exp(theta.T)
        if loop.constant == "momentum":
            second = np.clip(second, 1 - MOST_MOMENTUM, 1)
            rate, second = rate * second, 1 - second
        return np.full_like(rate, self.held_rate) if self.held_rate else rate, second

    def _matrices(self, loop: Loop, theta: Floats) -> Floats:
        """T, transposed so that states are rows."""
        size, width = self.size, self.width
        unit = 2.0 ** np.ceil(np.log2(1e6 * (self.layout.scale + abs(self.data.xy).max())))
        states = np.eye(width + 1, width) * unit  # large, so subtracting the last loses nothing
        rate, constant = (each[:, None, None] for each in self.constants(loop, theta))
        w, m = loop.step(self.data, states[:, :size], states[:, size:], rate, constant)
        matrices = np.zeros((len(theta), width + 1, width + 1))
        matrices[..., :size], matrices[..., size:width] = w, m
        matrices[:, :-1] = (matrices[:, :-1] - matrices[:, -1:]) / unit
        matrices[:, -1, -1] = 1
        return matrices

    def _first_states(self) -> Floats:
        """A row for the effect of each unknown, and last the state that they are added to."""
        size, states = self.size, np.eye(self.unknowns + 1, self.width + 1)
        states[-1] = 0
        states[-1, :size], states[-1, -1] = self.layout.weights[0], 1
        if self.loops[0].memory == "first gradient":
            states[:-1, size:-1] = self.data.xx
            states[-1, size:-1] = self.data.gradient(states[-1, :size])
        return states

    def _bounds(self) -> Floats:
        """Further equations, which pull each unknown very weakly towards zero."""
        sizes = np.repeat([self.layout.scale, 1e3 * abs(self.data.xy).max() + 1], self.size)
        farthest = FARTHEST_START * sizes[: self.unknowns, None]
        return np.eye(self.unknowns, self.unknowns + 1) / farthest

    @may_overflow
    def solve(self, which: Ints, theta: Floats) -> tuple[Floats, Floats]:
        """For these loops and parameters: the residuals at the best start, and that start."""
        matrices = np.empty((len(theta), self.width + 1, self.width + 1))
        for number in np.unique(which):
            matrices[which == number] = self._matrices(self.loops[number], theta[which == number])
        gaps = np.diff(self.steps, prepend=0).tolist()
        powers = {gap: np.linalg.matrix_power(matrices, gap) for gap in set(gaps)}
        states, paths = self._first_states(), []
        for gap in gaps:
            states = states @ powers[gap]
            paths.append(states[..., : self.size])
        path = np.concatenate(paths, axis=2)
        path[:, -1] -= self.layout.weights.ravel()
        system = np.swapaxes(path / self.layout.tolerance.ravel(), 1, 2)
        failed = ~(abs(system).max(axis=(1, 2)) < OUT_OF_RANGE)
        system[failed] = 0

        bounds = np.broadcast_to(self._bounds(), (len(system), self.unknowns, self.unknowns + 1))
        system = np.concatenate([system, bounds], axis=1)
        r = np.asarray(np.linalg.qr(system, mode="r"))
        change = np.linalg.solve(r[:, :-1, :-1], -r[:, :-1, -1:])
        residuals = (system[..., :-1] @ change)[..., 0] + system[..., -1]
        residuals[failed] = np.nan
        printed = np.isfinite(self.layout.tolerance).ravel()
        starts = self.layout.weights[0] + change[:, : self.size, 0]
        return residuals[:, : len(printed)][:, printed], starts

    def refined(
        self, which: Ints, guesses: Floats, longest_steps: Floats = LONGEST_STEPS
    ) -> Solutions:
        """Gauss–Newton from these guesses."""
        longest_steps = longest_steps * [1, bool(self.loops[0].constant)]
        return gauss_newton(
            lambda rows, theta: self.solve(which[rows], theta)[0], guesses, longest_steps
        )

    def searched(self, rates: Floats) -> list[tuple[Loop, Floats]]:
        """Each loop that nearly fits, with its parameters."""
        constant = self.loops[0].constant
        seconds = {"": np.ones(1), "momentum": 1 - MOMENTA, "penalty": PENALTIES}[constant]
        pairs = np.array([(rate, second) for second in seconds for rate in rates])
        if constant == "momentum":
            pairs[:, 0] /= pairs[:, 1]  # from the rate to the speed
        grid = np.log(pairs)
        count = len(self.loops)
        residuals, _ = self.solve(np.repeat(np.arange(count), len(grid)), np.tile(grid, (count, 1)))
        misfit = misfit_of(residuals).reshape(count, len(seconds), len(rates))
        padded = np.pad(misfit, [(0, 0), (0, 0), (1, 1)], constant_values=np.inf)
        is_dip = (misfit <= padded[..., :-2]) & (misfit <= padded[..., 2:])
        seeds = SEEDS if len(seconds) == 1 else 2 * SEEDS
        best = np.where(is_dip, misfit, np.inf).reshape(count, -1).argsort(axis=1)[:, :seeds]
        which = np.repeat(np.arange(count), best.shape[1])
        found = self.refined(which, grid[best.ravel()])
        near = [k for k in found.misfit.argsort() if found.misfit[k] <= NEARLY]
        return [(self.loops[which[k]], found.parameters[k]) for k in near]


def fit_linear_loops(loops: Sequence[Loop], layout: Layout, stated_rate: float | None) -> list[Fit]:
    """Those that reproduce the layout's digits, each once."""
    data, first = LoopData(layout.problem), layout.first(FIRST_RECORDS)
    rates, fits = likely_rates(first, data, stated_rate), {}
    for memory, constant in dict.fromkeys((loop.memory, loop.constant) for loop in loops):
        alike = [loop for loop in loops if (loop.memory, loop.constant) == (memory, constant)]
        if memory == "first gradient":
            models = [_Model(alike, first, data, steps) for steps in first_steps(first.counts)]
        else:  # starting from the first record leaves open what the counter stands for
            models = [_Model(alike, first, data, first.counts - first.counts[0], bool(memory))]
        for model in models:
            for loop, theta in model.searched(rates):
                if loop not in fits and (fit := _confirmed(loop, theta, layout, data)):
                    fits[loop] = fit
    return list(fits.values())


def _confirmed(loop: Loop, theta: Floats, layout: Layout, data: LoopData) -> Fit | None:
    """Fit all the records, from the loop's true start where that can be told."""
    anchored = None
    if not loop.memory:
        anchored = _fit(_Model([loop], layout, data, layout.counts - layout.counts[0]), theta)
        if anchored is None:
            return None
    from_the_start = [
        _fit(_Model([loop], layout, data, steps), theta) for steps in first_steps(layout.counts)
    ]
    fits = [fit for fit in from_the_start if fit]
    for fit in fits:
        if fit.starts_at_zero:
            return fit
    plausible = (
        fit for fit in fits if loop.memory or abs(fit.start).max() < 5 * (layout.scale + 1)
    )
    return next(plausible, anchored)


def _fit(model: _Model, theta: Floats, longest_steps: Floats = LONGEST_STEPS) -> Fit | None:
    loop, only = model.loops[0], np.zeros(1, np.int64)
    found = model.refined(only, theta[None], longest_steps)
    if found.misfit[0] > 1:
        return None
    (rate,), (constant,) = model.constants(loop, found.parameters)

    def at_rate(other: float) -> Fit | None:
        held, (speed, second) = copy(model), found.parameters[0]
        held.held_rate = other
        if loop.constant == "momentum":  # the speed is known far better, so the momentum gives way
            second = np.log(other) - speed
        # A momentum that is free can make up for a step too many, so the count is open again.
        for steps in first_steps(model.layout.counts) if loop.memory else [model.steps]:
            held.steps = steps
            if fit := _fit(held, np.array([speed, second]), LONGEST_STEPS * [0, 1]):
                return fit
        return None

    start = model.solve(only, found.parameters)[1][0]
    return Fit(
        loop.slip,
        model.layout,
        float(rate),
        start,
        model.steps,
        loop.optimizer,
        float(constant) if loop.constant else 0.0,
        weights=loop.weights,
        at_rate=at_rate,
    )
