"""The search for the smallest change that makes a run converge. Each candidate is really run."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ..descent import Plan, Run, execute
from ..limits import MAX_STEPS
from ..model import Problem
from ..support import count, format_exact, listing, rounded
from .convergence import converged_at, has_converged
from .forecast import Forecast, at_best
from .rate_search import tuned_rate
from .stability import felt_condition_number, rate_range
from .verdict import Verdict, judge

TUNED_COST = 4e7  # of each of the twenty runs that tune a candidate's rate
FORECAST_COST = 4e8  # of the one run that a candidate needs when theory knows the rate

Changes = dict[str, Any]


@dataclass(frozen=True)
class Remedy:
    changes: Mapping[str, Any]  # settings by name
    run: Run
    converged_at: int
    longer: bool

    @property
    def _actions(self) -> dict[str, str]:
        """Each change, as a word or two and in full."""
        plan, design = self.run.plan, self.run.problem.design
        columns = listing(design.names[design.intercept :], 2)
        batch = "the full batch" if plan.full_batch else f"batches of {plan.batch:,}"
        decays = plan.schedule != "constant"
        phrases = {
            "scaling": ("standardize", f"standardize {columns}"),
            "optimizer": (f"use {plan.rule.label}", f"switch to {plan.rule.label}"),
            "batch_size": ("larger batches", f"take {batch}"),
            "schedule": ("decay the rate", "decay the rate along a cosine")
            if decays
            else ("keep the rate constant",) * 2,
            "tolerance": ("don't stop early", "drop the stop on tolerance"),
            "rate": ("change the rate", f"use rate {format_exact(plan.rates[0])}"),
            "steps": ("more steps", f"run {count(plan.steps, 'step')}"),
        }
        return dict(phrase for name, phrase in phrases.items() if name in self.changes)

    @property
    def label(self) -> str:
        only_needs_time = self.longer and not self.changes.keys() & {"scaling", "optimizer"}
        return "more steps" if only_needs_time else next(iter(self._actions))

    @property
    def sentence(self) -> str:
        what = listing(list(self._actions.values()), 6)
        return f"{what[0].upper()}{what[1:]}: converges in {count(self.converged_at, 'step')}."


def find_remedy(run: Run, verdict: Verdict) -> Remedy | None:
    if verdict is Verdict.CONVERGED:
        return None
    for changes in _candidates(run, verdict):
        if remedy := _attempt(run, changes):
            return remedy
    return None


def _candidates(run: Run, verdict: Verdict) -> Iterator[Changes]:
    """From the change that teaches the cause to the last resort. No "rate" means: find one."""
    problem, plan = run.problem, run.plan
    jitters = not plan.full_batch or plan.rule.adaptive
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
    if felt_condition_number(standard, plan) < felt_condition_number(problem, plan) / 2:
        scaled = {"scaling": "standard"}
        yield scaled
    if plan.schedule != decay["schedule"] and (scaled or verdict is not Verdict.NOISY):
        yield scaled | decay
    longer = {"steps": min(max(100 * plan.steps, 1000), MAX_STEPS)}
    if verdict is Verdict.SLOW and not plan.full_batch:
        yield scaled | decay | longer
    if 16 * plan.batch < plan.rows and plan.rule.takes_batches:
        yield scaled | decay | {"batch_size": 16 * plan.batch}

    full = scaled | {"batch_size": None}
    if not plan.full_batch:
        yield full
    full["schedule"] = decay["schedule"] if plan.rule.adaptive else "constant"
    yield full | longer
    full["schedule"] = "constant"
    for optimizer in ("gd", "momentum"):
        if plan.optimizer not in (optimizer, "newton"):
            yield full | {"optimizer": optimizer}
    yield {"batch_size": None, "schedule": "constant", "optimizer": "newton"}


def _standardized(problem: Problem) -> Problem:
    return problem.memo.get("standard", lambda: problem.rescaled("standard", problem.scale_target))


def _attempt(run: Run, changes: Changes) -> Remedy | None:
    # Most candidates find their own rate, so one trial serves whatever rate the user tries next.
    key = (replace(run.plan, rate=1.0), *changes.items())
    if (found := run.problem.memo.get(key, lambda: _converging(run, changes))) is None:
        return None
    before, after = _settings(run), _settings(found[0])
    return Remedy(
        {name: new for name, new in after.items() if new != before[name]},
        *found,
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
    return (trial, step) if step is not None and judge(trial) is Verdict.CONVERGED else None


def _with_rate(problem: Problem, plan: Plan, changes: Changes) -> Plan | None:
    if "rate" in changes:
        return plan if plan.within(FORECAST_COST) == plan else None
    if plan.predictable:
        return _by_theory(problem, plan.within(FORECAST_COST), shorten="steps" in changes)
    return _by_tuning(problem, plan.within(TUNED_COST))


def _by_theory(problem: Problem, plan: Plan, shorten: bool) -> Plan | None:
    rate = min(at_best(problem, plan).rate, 0.95 * rate_range(problem, plan)[1])
    plan = replace(plan, rate=rounded(rate, 2))
    needed = Forecast(problem, plan).steps_to_converge(float(plan.rates[0]))
    if needed is None or needed > plan.steps:
        return None
    ample = 10 ** math.ceil(math.log10(2 * needed + 1))
    return replace(plan, steps=min(plan.steps, ample)) if shorten else plan


def _by_tuning(problem: Problem, plan: Plan) -> Plan | None:
    if (
        not plan.rule.adaptive
        and plan.rule.limit is not None
        and not at_best(problem, plan).some_rate_converges
    ):
        return None  # even the noiseless average of such runs does not get there
    return replace(plan, rate=tuned_rate(problem, plan))


def _settings(run: Run) -> Changes:
    names = ("optimizer", "batch_size", "schedule", "tolerance", "steps", "rate")
    return {"scaling": run.problem.scaling} | {name: getattr(run.plan, name) for name in names}
