"""Gauss–Newton on many small problems at once: θ ← θ − J⁺·r.

Residuals are in units of their tolerance, so a model reproduces the printed digits when the
root mean square of its residuals is at most 1.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..support import Floats, Ints, may_overflow

ITERATIONS = 16
NUDGE = 1e-7  # of a parameter, to measure the Jacobian
SETTLED = 1e-3  # the relative change of the misfit at which a problem is left alone
OUT_OF_RANGE = 1e100

# From the numbers of some problems, shape (n,), and their parameters, (n, p), to residuals, (n, r).
Residuals = Callable[[Ints, Floats], Floats]


class Solutions(NamedTuple):
    """For each problem, the best parameters that were seen, and their misfit."""

    parameters: Floats
    misfit: Floats


@may_overflow
def misfit_of(residuals: Floats) -> Floats:
    """The root mean square along the last axis. NaN and overflow fit worst of all."""
    return np.fmin(np.sqrt((residuals**2).mean(axis=-1)), OUT_OF_RANGE)


@may_overflow
def gauss_newton(residuals: Residuals, guesses: Floats, longest_steps: Floats) -> Solutions:
    """A parameter whose longest step is 0 stays as it is.

    Every step is taken, even one that fits worse: with ten printed digits the valley of good fits
    is so narrow that a search which only goes down would crawl.
    """
    free = np.flatnonzero(longest_steps)
    nudges = np.vstack([np.zeros(guesses.shape[1]), NUDGE * np.eye(guesses.shape[1])[free]])
    theta, active = guesses.copy(), np.arange(len(guesses))
    best, last = Solutions(guesses.copy(), np.full(len(guesses), np.inf)), np.zeros(len(guesses))
    for _ in range(ITERATIONS):
        nudged = (theta[active, None] + nudges).reshape(-1, theta.shape[1])
        r = residuals(np.repeat(active, len(nudges)), nudged).reshape(len(active), len(nudges), -1)
        misfit = misfit_of(r[:, 0])
        better = misfit < best.misfit[active]
        best.parameters[active[better]] = theta[active[better]]
        best.misfit[active[better]] = misfit[better]
        in_range = misfit_of(r).max(axis=1) < OUT_OF_RANGE
        going = in_range & (abs(misfit - last[active]) > SETTLED * misfit)
        last[active] = misfit
        active, r = active[going], r[going]
        if not len(active) or not len(free):
            break
        jacobian = np.swapaxes(r[:, 1:] - r[:, :1], 1, 2) / NUDGE
        lengths = np.linalg.norm(jacobian, axis=1, keepdims=True) + 1e-300
        inverse = np.linalg.pinv(jacobian / lengths, 1e-10)  # of columns made equally long
        step = (inverse @ r[:, 0, :, None])[..., 0] / lengths[:, 0]
        too_long = np.maximum(abs(step / longest_steps[free]).max(axis=1, keepdims=True), 1)
        theta[np.ix_(active, free)] -= np.nan_to_num(step / too_long)
    return best
