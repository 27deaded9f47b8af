"""Many rates at once, each one really run, on all cores."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..descent import Plan, Run, execute
from ..errors import InputError
from ..limits import MAX_WORK
from ..model import Problem
from ..support import count, format_number, on_all_cores, rounded
from .convergence import converged_at
from .forecast import at_best
from .stability import rate_range
from .verdict import Verdict, judge, no_rate_gets_there

SWEPT_RATES = 100
COARSE_TRIALS, FINE_TRIALS = 12, 8
TRIAL_KEPT_STEPS = 240


@dataclass(frozen=True)
class Trial:
    run: Run
    verdict: Verdict
    converged_at: int | None

    @classmethod
    def of(cls, run: Run, stalls: bool | None = None) -> "Trial":
        verdict = judge(run, stalls)
        return cls(run, verdict, converged_at(run) if verdict is Verdict.CONVERGED else None)

    @property
    def rate(self) -> float:
        return float(self.run.plan.rates.max())


def sweep(
    problem: Problem, steps: int, rates: Sequence[float] | None = None, **settings: Any
) -> list[Trial]:
    """Run each rate: by default 100, from far too small to past the limit."""
    return sweep_plan(problem, Plan.of(problem.rows, problem.size, steps=steps, **settings), rates)


def sweep_plan(problem: Problem, plan: Plan, rates: Sequence[float] | None = None) -> list[Trial]:
    if rates is None:
        high = rate_range(problem, plan)[1]
        too_small = high * min(1e-3, 0.05 / plan.steps) / (1 + 30 * plan.rule.adaptive)
        rates = [rounded(rate, 3) for rate in np.geomspace(too_small, 3 * high, SWEPT_RATES)]
    _check_budget(plan, len(rates))
    stalls = no_rate_gets_there(problem, plan)
    plans = [plan.but(rate=rate) for rate in rates]
    # The compiled loops share the cores; judging is Python, which threads would only slow.
    runs = on_all_cores(lambda each: execute(problem, each, TRIAL_KEPT_STEPS), plans)
    return [Trial.of(run, stalls) for run in runs]


def tune(problem: Problem, steps: int, **settings: Any) -> float:
    """Of 20 rates, the one that converges soonest or, failing that, ends with the least error."""
    return tuned_rate(problem, Plan.of(problem.rows, problem.size, steps=steps, **settings))


def tuned_rate(problem: Problem, plan: Plan) -> float:
    _check_budget(plan, COARSE_TRIALS + FINE_TRIALS)
    scores: dict[float, tuple[float, float]] = {}

    def best_after_trying(candidates: Sequence[float]) -> float:
        rates = sorted({rounded(rate, 2) for rate in candidates} - scores.keys())
        plans = [replace(plan, rate=rate, tolerance=None) for rate in rates]
        runs = on_all_cores(lambda each: execute(problem, each, TRIAL_KEPT_STEPS), plans)
        scores.update(zip(rates, map(_score, runs), strict=True))
        return min(scores, key=scores.__getitem__)

    low, high = rate_range(problem, plan)
    high *= 0.95  # so that rounding leaves it under the limit
    coarse = np.geomspace(low, high, COARSE_TRIALS)
    best, spacing = best_after_trying(list(coarse)), coarse[1] / coarse[0]
    fine = np.geomspace(best / spacing, min(best * spacing, high), FINE_TRIALS + 2)[1:-1]
    if plan.predictable:
        fine[0] = min(at_best(problem, plan).rate, high)
    return best_after_trying(list(fine))


def _score(run: Run) -> tuple[float, float]:
    step = converged_at(run, exactly=False)
    last_tenth = run.excess[run.history.steps >= 0.9 * run.steps]
    return math.inf if step is None else step, float(last_tenth.max())


def _check_budget(plan: Plan, runs: int) -> None:
    if runs * plan.steps * plan.step_work > MAX_WORK:
        raise InputError(
            f"{runs} runs of {count(plan.steps, 'step')} are past the budget of "
            f"{format_number(MAX_WORK)} "
            f"on steps × batch × weights. Up to {count(MAX_WORK // runs // plan.step_work, 'step')}"
            " are allowed here."
        )
