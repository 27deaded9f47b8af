"""Many rates at once, each one really run, on all cores."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..descent import Plan, Run, Setup, execute
from ..errors import InputError
from ..limits import MAX_WORK
from ..model import Problem
from ..support import count, format_number, on_all_cores, rounded
from .convergence import converged_at
from .survey import RateSurvey
from .theory import Theory
from .verdict import Verdict, judge

SWEPT_RATES = 100
COARSE_TRIALS, FINE_TRIALS = 12, 8
TRIAL_KEPT_STEPS = 240


@dataclass(frozen=True)
class Trial:
    """A run at one of several rates, and how it went."""

    run: Run
    verdict: Verdict
    converged_at: int | None

    @classmethod
    def of(cls, run: Run, survey: RateSurvey) -> "Trial":
        """Judge a run."""
        verdict = judge(run, survey)
        return cls(run, verdict, converged_at(run) if verdict is Verdict.CONVERGED else None)

    @property
    def rate(self) -> float:
        """The run's rate."""
        return self.run.plan.largest_rate


def sweep(
    problem: Problem, steps: int, rates: Sequence[float] | None = None, **settings: Any
) -> list[Trial]:
    """Run each rate: by default 100, from far too small to past the limit."""
    return sweep_rates(_survey(problem, steps, settings), rates)


def _survey(problem: Problem, steps: int, settings: Mapping[str, Any]) -> RateSurvey:
    plan = Plan.of(problem.rows, problem.size, steps=steps, **settings)
    return RateSurvey(problem, plan.setup)


def sweep_rates(survey: RateSurvey, rates: Sequence[float] | None = None) -> list[Trial]:
    """`sweep`, for a checked setup."""
    problem, plan = survey.problem, survey.setup
    if rates is None:
        high = survey.theory.rate_range.high
        too_small = high * min(1e-3, 0.05 / plan.steps) / (1 + 30 * plan.method.is_adaptive)
        rates = [rounded(rate, 3) for rate in np.geomspace(too_small, 3 * high, SWEPT_RATES)]
    _check_budget(plan, len(rates))
    plans = [plan.checked_at(rate) for rate in rates]
    # The compiled loops share the cores; judging is Python, which threads would only slow.
    runs = on_all_cores(lambda each: execute(problem, each, TRIAL_KEPT_STEPS), plans)
    return [Trial.of(run, survey) for run in runs]


def tune(problem: Problem, steps: int, **settings: Any) -> float:
    """Of 20 rates, the one that converges soonest or, failing that, ends with the least error."""
    return tuned_rate(_survey(problem, steps, settings).theory)


def tuned_rate(theory: Theory) -> float:
    """`tune`, for a checked setup."""
    problem, plan = theory.problem, theory.setup
    _check_budget(plan, COARSE_TRIALS + FINE_TRIALS)
    scores: dict[float, tuple[float, float]] = {}

    def best_after_trying(candidates: Sequence[float]) -> float:
        rates = sorted({rounded(rate, 2) for rate in candidates} - scores.keys())
        plans = [replace(plan, tolerance=None).at(rate) for rate in rates]
        runs = on_all_cores(lambda each: execute(problem, each, TRIAL_KEPT_STEPS), plans)
        scores.update(zip(rates, map(_score, runs), strict=True))
        return min(scores, key=scores.__getitem__)

    low, high = theory.rate_range
    high *= 0.95  # so that rounding leaves it under the limit
    coarse = np.geomspace(low, high, COARSE_TRIALS)
    best, spacing = best_after_trying(list(coarse)), coarse[1] / coarse[0]
    fine = np.geomspace(best / spacing, min(best * spacing, high), FINE_TRIALS + 2)[1:-1]
    if plan.predictable:
        fine[0] = min(theory.best_rate, high)
    return best_after_trying(list(fine))


def _score(run: Run) -> tuple[float, float]:
    step = converged_at(run, exactly=False)
    last_tenth = run.excess[run.history.steps >= 0.9 * run.steps]
    return math.inf if step is None else step, float(last_tenth.max())


def _check_budget(plan: Setup, runs: int) -> None:
    if runs * plan.steps * plan.step_work > MAX_WORK:
        raise InputError(
            f"{runs} runs of {count(plan.steps, 'step')} are past the budget of "
            f"{format_number(MAX_WORK)} "
            f"on steps × batch × weights. Up to {count(MAX_WORK // runs // plan.step_work, 'step')}"
            " are allowed here."
        )
