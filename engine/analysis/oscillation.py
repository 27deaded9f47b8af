"""Whether the rate is too large, though the error stays bounded."""

import math

import numpy as np

from ..descent import Run
from ..support import may_overflow
from .divergence import error_scale
from .forecast import AT_THE_LIMIT, Forecast
from .theory import Theory

FURTHER_OFF = 2  # times the error at the start
RECENT_STEPS = 32
SMALLER, MUCH_NEARER = 0.8, 0.25  # times the rate, and times the error


def ends_further_off(run: Run) -> bool:
    """More than twice as far off as it began."""
    return run.final_excess > FURTHER_OFF * error_scale(run)


def stays_further_off(run: Run) -> bool:
    """The same of its last quarter's mean: on batches, the last step alone may be a lucky one."""
    return not run.plan.full_batch and run.ledger.recent_error() > FURTHER_OFF * error_scale(run)


@may_overflow
def bounces(run: Run, theory: Theory) -> bool:
    """Whether most of the error that is left goes from one side of the optimum to the other."""
    problem, plan = run.problem, run.plan
    if plan.method.is_linear:
        forecast, rate = theory.forecast_for(plan), plan.mean_rate(run.steps)
        at_the_limit = plan.predictable and rate >= forecast.limit * (1 - AT_THE_LIMIT)
        swings = forecast.bouncing_fraction(rate, run.steps) > 0.5
        return at_the_limit or (swings and not _is_about_the_best(run, forecast, rate))
    if not plan.full_batch:
        return False
    # Without theory, look: does most of the recent error swing about its own average?
    first = max(run.steps - RECENT_STEPS, run.steps // 2)
    errors = problem.offset(run.replay(np.arange(first, run.steps + 1)).weights) @ problem.root.T
    swings = ((errors - errors.mean(axis=0)) ** 2).sum() > (errors**2).sum() / 2
    return bool(swings and (errors @ errors[-1]).min() < 0)


def _is_about_the_best(run: Run, forecast: Forecast, rate: float) -> bool:
    """The best rate makes the steepest direction alternate too, and is not too large for that."""
    if run.plan.method.has_velocity or not run.plan.predictable:
        return False
    smaller = SMALLER * rate
    would_be = float(run.problem.excess(forecast.weights(smaller, run.steps)))
    if run.final_excess > max(would_be / MUCH_NEARER, run.problem.goal.most):
        return False
    needed, at_smaller = (forecast.steps_to_converge(each) or math.inf for each in (rate, smaller))
    return needed <= at_smaller
