"""The search for the smallest change that makes a run converge. Each candidate is really run."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ..descent import Plan, Run, execute
from ..limits import MAX_STEPS
from ..model import Problem
from ..support import rounded
from .convergence import converged_at, has_converged
from .rate_search import tuned_rate
from .survey import RateSurvey
from .theory import Theory
from .verdict import Verdict, judge

TUNED_COST = 4e7  # of each of the twenty runs that tune a candidate's rate
FORECAST_COST = 4e8  # of the one run that a candidate needs when theory knows the rate

Changes = dict[str, Any]


@dataclass(frozen=True)
class Fix:
    """Changes of settings, and the run that was seen to converge with them."""

    changes: Mapping[str, Any]  # settings by name
    run: Run
    converged_at: int
    longer: bool


def find_fix(run: Run, verdict: Verdict, survey: RateSurvey) -> Fix | None:
    """The first candidate that converges."""
    if verdict is Verdict.CONVERGED:
        return None
    for changes in _candidates(run, verdict):
        if fix := _attempt(run, changes, survey):
            return fix
    return None


def _candidates(run: Run, verdict: Verdict) -> Iterator[Changes]:
    """From the change that teaches the cause to the last resort. No "rate" means: find one."""
    problem, plan = run.problem, run.plan
    jitters = not plan.full_batch or plan.method.is_adaptive
    decay = {"schedule": "cosine"} if jitters else {"schedule": "constant"}
    if run.ending == "tolerance":
        yield {"tolerance": None, "rate": plan.rate}
    if verdict is Verdict.NOISY and jitters:
        yield decay | {"rate": plan.rate}
        yield decay
    elif verdict is not Verdict.STALLED:
        yield {}

    scaled: Changes = {}
    standard = _standardized(problem)
    if (
        Theory(standard, plan.setup).felt_condition_number
        < Theory(problem, plan.setup).felt_condition_number / 2
    ):
        scaled = {"scaling": "standard"}
        yield scaled
    if plan.schedule != decay["schedule"] and (scaled or verdict is not Verdict.NOISY):
        yield scaled | decay
    longer = {"steps": min(max(100 * plan.steps, 1000), MAX_STEPS)}
    if verdict is Verdict.SLOW and not plan.full_batch:
        yield scaled | decay | longer
    if 16 * plan.batch < plan.rows and plan.method.takes_batches:
        yield scaled | decay | {"batch_size": 16 * plan.batch}

    full = scaled | {"batch_size": None}
    if not plan.full_batch:
        yield full
    full["schedule"] = decay["schedule"] if plan.method.is_adaptive else "constant"
    yield full | longer
    full["schedule"] = "constant"
    for optimizer in ("gd", "momentum"):
        if plan.optimizer not in (optimizer, "newton"):
            yield full | {"optimizer": optimizer}
    yield {"batch_size": None, "schedule": "constant", "optimizer": "newton"}


def _standardized(problem: Problem) -> Problem:
    return problem.rescaled("standard", problem.scale_target)


def _attempt(run: Run, changes: Changes, survey: RateSurvey) -> Fix | None:
    key = tuple(changes.items())
    if key not in survey.tried_fixes:
        survey.tried_fixes[key] = _converging(run, changes)
    if (found := survey.tried_fixes[key]) is None:
        return None
    trial, step = found
    before, after = _settings(run), _settings(trial)
    return Fix(
        {name: new for name, new in after.items() if new != before[name]},
        trial,
        step,
        after["steps"] > before["steps"],
    )


def _converging(run: Run, changes: Changes) -> tuple[Run, int] | None:
    settings, problem = dict(changes), run.problem
    if settings.pop("scaling", None):
        problem = _standardized(problem)
    if (plan := _with_rate(problem, replace(run.plan, **settings), changes)) is None:
        return None
    trial = execute(problem, plan)
    if trial.ending == "tolerance" and not has_converged(trial):
        trial = execute(problem, replace(plan, tolerance=None))
    step = converged_at(trial)
    return (
        (trial, step)
        if step is not None
        and judge(trial, RateSurvey(problem, trial.plan.setup)) is Verdict.CONVERGED
        else None
    )


def _with_rate(problem: Problem, plan: Plan, changes: Changes) -> Plan | None:
    if "rate" in changes:
        return plan if plan.within(FORECAST_COST) == plan else None
    if plan.predictable:
        return _by_theory(problem, plan.within(FORECAST_COST), shorten="steps" in changes)
    return _by_tuning(problem, plan.within(TUNED_COST))


def _by_theory(problem: Problem, plan: Plan, shorten: bool) -> Plan | None:
    theory = Theory(problem, plan.setup)
    rate = min(theory.best_rate, 0.95 * theory.rate_range.high)
    plan = replace(plan, rate=rounded(rate, 2))
    needed = theory.forecast.steps_to_converge(float(plan.rates[0]))
    if needed is None or needed > plan.steps:
        return None
    ample = 10 ** math.ceil(math.log10(2 * needed + 1))
    return replace(plan, steps=min(plan.steps, ample)) if shorten else plan


def _by_tuning(problem: Problem, plan: Plan) -> Plan | None:
    theory = Theory(problem, plan.setup)
    if plan.method.is_linear and not theory.some_rate_converges:
        return None  # even the noiseless average of such runs does not get there
    return replace(plan, rate=tuned_rate(theory))


def _settings(run: Run) -> Changes:
    names = ("optimizer", "batch_size", "schedule", "tolerance", "steps", "rate")
    return {"scaling": run.problem.scaling} | {name: getattr(run.plan, name) for name in names}
