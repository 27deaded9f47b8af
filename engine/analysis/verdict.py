"""Which of six things happened to a run. docs/diagnosis.md gives the definitions."""

from dataclasses import replace
from enum import StrEnum

import numpy as np

from ..descent import Run, execute
from ..support import Floats, may_overflow
from .convergence import has_converged, is_close
from .forecast import AT_THE_LIMIT, Forecast
from .survey import PROBE_COST, RateSurvey
from .theory import Theory

BLOWN_UP = 1e6  # times the error at the start


class Verdict(StrEnum):
    """Each equals its word."""

    DIVERGED = "diverged"
    CONVERGED = "converged"
    OSCILLATING = "oscillating"
    NOISY = "noisy"
    STALLED = "stalled"
    SLOW = "slow"


def judge(run: Run, survey: RateSurvey) -> Verdict:
    """The first verdict that matches."""
    if _diverges(run):
        return Verdict.DIVERGED
    if has_converged(run):
        return Verdict.CONVERGED
    hovers = _hovers(run, survey.stalls)
    if _oscillates(run, hovers):
        return Verdict.OSCILLATING
    if hovers:
        return Verdict.NOISY
    return Verdict.STALLED if survey.stalls else Verdict.SLOW


def _forecast(run: Run) -> Forecast:
    return Theory(run.problem, run.plan.setup).forecast_for(run.plan)


def _last_rate(run: Run) -> float:
    return float(run.plan.largest_rate * run.plan.decay(np.array([max(run.steps, 1)]))[0])


def _mean_rate(run: Run) -> float:
    updates = np.linspace(1, max(run.steps, 1), 200).round().astype(int)
    return float(run.plan.largest_rate * run.plan.decay(updates).mean())


@may_overflow
def _diverges(run: Run) -> bool:
    if run.ending == "overflow" or not np.isfinite(run.mse):
        return True
    if run.plan.method.is_adaptive or run.excess[-1] == 0:
        return False  # an adaptive rule's stride is bounded
    if run.excess[-1] > BLOWN_UP * max(run.excess[0], run.problem.spread**2):
        return True
    if run.plan.method.is_linear and run.plan.full_batch:
        return _last_rate(run) > _forecast(run).limit * (1 + AT_THE_LIMIT)
    return run.plan.schedule == "constant" and _probe_grows(run)


def _probe_grows(run: Run) -> bool:
    """Run again from so far away that noise is nothing, and see whether the distance grows."""
    problem, plan = run.problem, run.plan
    if not plan.method.is_linear:  # the waterfall is not linear: let it carry on from where it is
        start, steps = run.working_weights, 2000
    else:
        far = 1e12 * (abs(problem.working_optimum).max() + abs(problem.triangle[:, -1]).max() + 1)
        start = far * np.random.default_rng(0).standard_normal(plan.size)
        steps = plan.steps_per_epoch * -(-4000 // plan.steps_per_epoch)
    probe = replace(plan, start=tuple(start), steps=steps, tolerance=None)
    result = execute(problem, probe.within(max(PROBE_COST, plan.steps * plan.step_cost / 4)), 2)
    distances = np.linalg.norm(problem.offset(result.history.weights), axis=1)
    reach = max(distances[0], np.linalg.norm(problem.working_optimum))
    return not distances[-1] <= BLOWN_UP**0.5 * reach


def _stretch(run: Run, first: float, last: float) -> Floats:
    """The kept weights from one share of the run to another."""
    steps = run.history.steps
    return run.history.weights[(steps >= int(first * run.steps)) & (steps <= last * run.steps)]


@may_overflow
def _hovers(run: Run, stalls: bool) -> bool:
    problem, plan = run.problem, run.plan
    if plan.method.is_linear:
        if plan.full_batch or stalls:
            return False
        # The average of such runs follows the full-batch forecast. What is left over is noise.
        forecast = _forecast(run)
        rate = _mean_rate(run)
        average = forecast.weights(rate, max(run.steps, 1))
        noise = problem.excess(_stretch(run, 0.9, 1)).mean()
        drift_is_over = is_close(problem, average) or problem.excess(average) < noise / 4
        return bool(drift_is_over or rate > forecast.limit * (1 + AT_THE_LIMIT))
    if run.steps < 8:
        return False
    earlier, later = _stretch(run, 0.5, 0.75), _stretch(run, 0.75, 1)
    if (
        plan.method.is_adaptive
        and not plan.full_batch
        and problem.excess(later).mean() > run.excess[0]
    ):
        return True  # its stride is longer than the way was
    if not len(earlier) or problem.excess(later).mean() < problem.excess(earlier).mean() / 2:
        return False
    if not plan.method.is_adaptive:
        return at_rest(run) and not stalls
    # In some direction, is it stuck to one side of the optimum rather than all around it?
    directions = problem.spectrum.directions
    coordinates = problem.offset(np.concatenate([earlier, later])) @ directions
    middle = coordinates.mean(axis=0)
    bias = np.where(abs(middle) > 2 * coordinates.std(axis=0), middle, 0)
    circles_it = is_close(problem, run.working_optimum + directions @ bias)
    return bool(
        circles_it or (not plan.full_batch and not stalls and _settled_nearby(run, earlier, later))
    )


def _settled_nearby(run: Run, earlier: Floats, later: Floats) -> bool:
    """On batches an adaptive rule is biased, so it can hover just beside the optimum."""
    still = (abs(later.mean(axis=0) - earlier.mean(axis=0)) <= later.std(axis=0)).all()
    places = np.array([run.plan.start_weights, later.mean(axis=0)])
    at_first, now = np.linalg.norm(run.problem.offset(places), axis=1)
    return bool(still and now < at_first / 4)


@may_overflow
def at_rest(run: Run) -> bool:
    """The waterfall's guarded pulls have come to balance where plain descent's do not."""
    problem, history = run.problem, run.history
    if run.steps < 8:
        return False
    guarded = np.linalg.norm(history.gradients[history.steps >= 0.9 * run.steps].mean(axis=0))
    # At a start of zeros the guard is off, so the first gradient is no measure.
    strongest = np.linalg.norm(history.gradients[1:], axis=1).max()
    plain = problem.root.T @ (problem.root @ problem.offset(run.working_weights))
    return bool(guarded < min(strongest, run.plan.gradient_scale * np.linalg.norm(plain)) / 50)


@may_overflow
def _oscillates(run: Run, hovers: bool) -> bool:
    problem, plan = run.problem, run.plan
    if plan.method.is_linear:
        forecast, rate = _forecast(run), _mean_rate(run)
        if plan.predictable and rate >= forecast.limit * (1 - AT_THE_LIMIT):
            return True
        return not hovers and forecast.bouncing_fraction(rate, run.steps) > 0.5
    if hovers and plan.method.is_adaptive:
        return False
    # Without theory, look: does most of the recent error swing about its own average?
    recent = run.replay(np.arange(max(run.steps - 32, run.steps // 2), run.steps + 1)).weights
    errors = problem.offset(recent) @ problem.root.T
    swings = ((errors - errors.mean(axis=0)) ** 2).sum() > (errors**2).sum() / 2
    return bool(plan.full_batch and swings and (errors @ errors[-1]).min() < 0)
