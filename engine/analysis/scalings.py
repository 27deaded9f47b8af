"""Plain descent under each scaling, at rates that are fair to all."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..descent import Plan, Run, Setup, execute
from ..model import SCALINGS, Problem
from ..support import report, rounded
from .forecast import Forecast
from .theory import Theory

FAIR_FRACTION = 0.25  # of each scaling's own rate limit
MOST_STEPS = 1e18  # that NumPy's integers can count
MORPH_FRAMES, MORPH_STEPS = 51, 100


class ScalingFacts(NamedTuple):
    """One scaling's row in a comparison. None stands for never."""

    scaling: str
    condition_number: float
    rate_limit: float
    steps_at_fair_rate: float | None
    steps_at_best_rate: float | None


def _fair_plan(problem: Problem, steps: int, loss: str) -> Plan:
    setup = Setup.of(problem.rows, problem.size, steps=steps, loss=loss)
    return setup.at(rounded(FAIR_FRACTION * Theory(problem, setup).plain_limit, 2))


def fair_run(problem: Problem, steps: int, loss: str) -> Run:
    """Plain descent from zeros, at the fair fraction of this problem's limit."""
    return execute(problem, _fair_plan(problem, steps, loss))


def compare_scalings(problem: Problem, loss: str) -> list[ScalingFacts]:
    """The steps are forecasts: most of them are far too many to run."""
    facts = []
    for scaling in SCALINGS:
        scaled = problem.rescaled(scaling, problem.scale_target)
        plan = _fair_plan(scaled, 1, loss)
        forecast = Forecast(scaled, plan.setup)
        fair = forecast.steps_to_converge(plan.largest_rate)
        best = fair and min(fair, _steps_at_best(scaled, plan.setup, fair) or fair)
        condition = scaled.spectrum.condition_number
        facts.append(ScalingFacts(scaling, condition, forecast.limit, fair, best))
    return facts


def _steps_at_best(problem: Problem, setup: Setup, enough: float) -> float | None:
    return Theory(problem, replace(setup, steps=int(min(enough, MOST_STEPS)))).steps_at_best_rate


def morph_runs(problem: Problem, loss: str) -> list[tuple[float, Run]]:
    """A short run at each fraction of the way from raw to standardized."""
    standard, runs = problem.rescaled("standard").scaler, []
    for fraction in np.linspace(0, 1, MORPH_FRAMES).tolist():
        report(fraction)
        between = problem.rescaled("standard", scaler=standard.part_way(fraction))
        runs.append((fraction, fair_run(between, MORPH_STEPS, loss)))
    return runs
