"""Plain descent under each scaling, at rates that are fair to all."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..descent import Plan, Run, execute
from ..model import SCALINGS, Problem
from ..support import report, rounded
from .forecast import Forecast
from .stability import plain_limit

FAIR_SHARE = 0.25  # of each scaling's own rate limit
MORPH_FRAMES, MORPH_STEPS = 51, 100


class ScalingFacts(NamedTuple):
    scaling: str
    condition_number: float
    rate_limit: float
    steps_at_fair_rate: float | None
    steps_at_best_rate: float | None


def fair_plan(problem: Problem, steps: int, loss: str) -> Plan:
    plan = Plan.of(problem.rows, problem.size, steps=steps, loss=loss)
    return replace(plan, rate=rounded(FAIR_SHARE * plain_limit(problem, plan), 2))


def fair_run(problem: Problem, steps: int, loss: str) -> Run:
    return execute(problem, fair_plan(problem, steps, loss))


def compare_scalings(problem: Problem, loss: str) -> list[ScalingFacts]:
    """The steps are forecasts: most of them are far too many to run."""
    facts = []
    for scaling in SCALINGS:
        scaled = problem.rescaled(scaling, problem.scale_target)
        forecast = Forecast(scaled, fair_plan(scaled, 1, loss))
        fair = forecast.steps_to_converge(forecast.rate)
        best = fair and min(fair, forecast.steps_to_converge(forecast.best_rate(fair)) or fair)
        condition = scaled.spectrum.condition_number
        facts.append(ScalingFacts(scaling, condition, forecast.limit, fair, best))
    return facts


def morph_runs(problem: Problem, loss: str) -> list[tuple[float, Run]]:
    """A short run at each share of the way from raw to standardized."""
    runs = []
    for share in np.linspace(0, 1, MORPH_FRAMES).tolist():
        report(share)
        runs.append((share, fair_run(problem.rescaled("standard", share=share), MORPH_STEPS, loss)))
    return runs
