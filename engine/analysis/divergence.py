"""Whether the error grows without bound, and the rate from which it does."""

import math
from dataclasses import replace

import numpy as np

from ..descent import RATE, Plan, Run, execute
from ..model import Problem
from ..support import may_overflow
from .forecast import AT_THE_LIMIT
from .theory import Theory

BLOWN_UP = 1e6  # times the error at the start
FAR = 1e12  # times the size of the problem: from there, the batches' noise is nothing
PROBE_STEPS, FEWEST_PROBE_STEPS = 4000, 64
PROBE_COST = 1_000_000  # about a millisecond, so that the verdict never waits
HEADROOM = 4  # batches can be stable somewhat above the limit of their average step
RUNG, STABLE_STRETCH = 2**0.5, 3  # factors: between trials, and of rates that must all be stable
BISECTIONS = 6  # which narrow a rung to half a percent


def error_scale(run: Run) -> float:
    """How far off the run began. A start nearer than the target's variance counts as that far."""
    return max(float(run.problem.excess(run.history.weights[0])), run.problem.spread**2)


@may_overflow
def diverges(run: Run, theory: Theory) -> bool:
    """Whether or not it has overflowed yet."""
    plan = run.plan
    if run.ending == "overflow" or not np.isfinite(run.mse):
        return True
    if plan.method.is_adaptive:
        return False  # its steps are never much longer than the rate
    if run.final_excess > BLOWN_UP * error_scale(run):
        return True
    if plan.method.is_linear and plan.full_batch:
        last_rate = plan.largest_rate * _last_multiplier(run)
        return bool(last_rate > theory.forecast_for(plan).limit * (1 + AT_THE_LIMIT))
    if plan.decays:
        return False
    if plan.method.is_linear:
        return explodes(run.problem, plan.with_rates_times(_last_multiplier(run)))
    # What a rule that is not linear does from far away says nothing of this run.
    further = run.carried_on(run.steps + _probe_steps(plan))
    return further.final_excess > BLOWN_UP * error_scale(run)


def _last_multiplier(run: Run) -> float:
    return float(run.plan.decay(np.array([max(run.steps, 1)]))[0])


@may_overflow
def explodes(problem: Problem, plan: Plan) -> bool:
    """Run a linear rule from far away at a constant rate, and see whether the distance grows."""
    size = abs(problem.working_optimum).max() + abs(problem.triangle[:, -1]).max() + 1
    start = FAR * size * np.random.default_rng(0).standard_normal(plan.size)
    probe = replace(
        plan,
        start=tuple(start),
        steps=_probe_steps(plan),
        schedule="constant",
        changes=(),
        tolerance=None,
    )
    end = execute(problem, probe, kept=2, accounted=False).working_weights
    before, after = np.linalg.norm(problem.offset(np.array([start, end])), axis=1)
    return not after <= BLOWN_UP**0.5 * before


def _probe_steps(plan: Plan) -> int:
    whole_epochs = plan.steps_per_epoch * math.ceil(PROBE_STEPS / plan.steps_per_epoch)
    affordable = max(PROBE_COST, plan.cost // 8) // plan.step_cost
    return min(whole_epochs, max(affordable, FEWEST_PROBE_STEPS))


def stable_rate_by_running(theory: Theory) -> float:
    """The rate from which runs explode: step down a ladder until they do not, then bisect."""
    problem, setup = theory.problem, theory.setup
    rate = unstable = HEADROOM * theory.rate_range.high
    # Momentum can resonate with the batches, so one stable rate does not vouch for those below.
    while rate > max(unstable / STABLE_STRETCH, RATE.low):
        rate /= RUNG
        if explodes(problem, setup.at(rate)):
            unstable = rate
    stable = unstable / RUNG
    for _ in range(BISECTIONS):
        middle = math.sqrt(stable) * math.sqrt(unstable)
        if explodes(problem, setup.at(middle)):
            unstable = middle
        else:
            stable = middle
    return stable
