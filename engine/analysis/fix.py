"""The search for the smallest change that makes a run converge. Each candidate is really run."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ..descent import Plan, Run, execute
from ..limits import MAX_STEPS
from ..model import Problem
from ..support import rounded
from .convergence import converged_at, ends_close, later_miss
from .rate_search import tuned_rate
from .survey import RateSurvey
from .theory import Theory
from .verdict import Trial, Verdict

TUNED_COST = 50_000_000  # of each of the runs that tune a candidate's rate
FORECAST_COST = 500_000_000  # of the one run that a candidate needs when theory knows the rate
STAYING_COST = 30_000_000  # of carrying a candidate on, to see that it did not converge by luck
STAYS_FOR, STAYS_AT_LEAST = 20, 20_000  # times its steps, and steps
LONGER, FEWEST_LONGER_STEPS = 100, 10_000
CENTRED = {"none": "center", "divide": "standard"}
WATCHABLE_STEPS = 15
FASTER = 3  # times the rate
LARGER_BATCH = 16  # times the rows

Changes = dict[str, Any]


@dataclass(frozen=True)
class Fix:
    """Changes of settings, and the run that was seen to converge with them."""

    changes: Mapping[str, Any]  # settings by name
    run: Run
    converged_at: int
    longer: bool
    moves_the_optimum: bool  # as scaling does under a penalty
    faster: bool  # the run was slow, and this has a much larger rate


def find_fix(trial: Trial, survey: RateSurvey) -> Fix | None:
    """The first candidate that converges and stays."""
    if trial.verdict is Verdict.CONVERGED:
        return None
    run = trial.run
    for changes in _candidates(run, trial.verdict):
        key = tuple(sorted(changes.items()))
        if key not in survey.tried_fixes:
            survey.tried_fixes[key] = _converging(run, changes)
        if found := survey.tried_fixes[key]:
            fixed, step = found
            before, after = _settings(run), _settings(fixed)
            changed = {name: new for name, new in after.items() if new != before[name]}
            faster = trial.verdict is Verdict.SLOW and fixed.plan.largest_rate > FASTER * trial.rate
            return Fix(
                changed,
                fixed,
                converged_at=step,
                longer=fixed.plan.steps > run.plan.steps,
                moves_the_optimum=_moves_the_optimum(run.problem, fixed.problem),
                faster=faster,
            )
    return None


def _candidates(run: Run, verdict: Verdict) -> Iterator[Changes]:
    """From the change that teaches the cause to the last resort. No "rate" means: find one."""
    plan, method = run.plan, run.plan.method
    jitters = not plan.full_batch or method.is_adaptive
    decay = {"schedule": "cosine" if jitters else "constant"}
    if run.ending == "tolerance":
        yield {"tolerance": None, "rate": plan.rate}
    if verdict is Verdict.NOISY and jitters:
        yield decay | {"rate": plan.rate}
        yield decay
    elif verdict is not Verdict.STALLED:
        yield {}

    # Under a penalty, dividing a column changes the model. Centring it does not.
    current = run.problem.scaling
    harmless = CENTRED.get(current, current) if run.problem.ridge else "standard"
    standard = {"scaling": harmless}
    scaled: Changes = standard if _scaling_helps(run, harmless) else {}
    if scaled:
        yield scaled
    if plan.schedule != decay["schedule"] and (scaled or verdict is not Verdict.STALLED):
        yield scaled | decay
    longer = {"steps": min(max(LONGER * plan.steps, FEWEST_LONGER_STEPS), MAX_STEPS)}
    if verdict is Verdict.SLOW and not plan.full_batch:
        yield scaled | decay | longer
    if LARGER_BATCH * plan.batch < plan.rows:
        yield scaled | decay | {"batch_size": LARGER_BATCH * plan.batch}

    full = {"batch_size": None, "schedule": "cosine" if method.is_adaptive else "constant"}
    if not plan.full_batch:
        yield scaled | {"batch_size": None}
        yield scaled | full
    # The user's own optimizer is kept if any length will do, even with scaling that helps little.
    rests = method.has_guard and verdict is Verdict.NOISY  # and more steps would not move it
    for scaling in () if rests else (scaled, standard):
        yield scaling | full | longer
        yield scaling | full | longer | {"schedule": "constant"}
    plain = {"batch_size": None, "schedule": "constant"}
    for optimizer in ("gd", "momentum"):
        if optimizer != plan.optimizer and not method.divides_by_curvature:
            yield scaled | plain | {"optimizer": optimizer}
    yield plain | {"optimizer": "newton"}
    if run.problem.ridge:
        yield plain | {"optimizer": "gd", "scaling": "standard"} | longer


def _scaling_helps(run: Run, scaling: str) -> bool:
    now = Theory(run.problem, run.plan.setup)
    then = Theory(_scaled(run.problem, scaling), run.plan.setup)
    return then.felt_condition_number < now.felt_condition_number / 2


def _scaled(problem: Problem, scaling: str) -> Problem:
    if scaling == problem.scaling:
        return problem
    return problem.rescaled(scaling, problem.scale_target)


def _moves_the_optimum(before: Problem, after: Problem) -> bool:
    return bool(before.ridge) and (before.scaler.scale[:-1] != after.scaler.scale[:-1]).any().item()


def _converging(run: Run, changes: Changes) -> tuple[Run, int] | None:
    settings = dict(changes)
    problem = _scaled(run.problem, settings.pop("scaling", run.problem.scaling))
    if "rate" not in changes:
        settings["changes"] = ()  # the rate that is found is for the whole run
    for plan in _plans(problem, replace(run.plan, **settings), changes):
        if found := _verified(problem, plan):
            # A length that the user did not choose should be no more than the run needs.
            return found if plan.steps == run.plan.steps else _trimmed(*found)
    return None


def _plans(problem: Problem, plan: Plan, changes: Changes) -> Iterator[Plan]:
    """The candidate, at each rate that is worth running."""
    if "rate" in changes:
        if plan.cost <= FORECAST_COST:
            yield plan
    elif plan.predictable:
        if "steps" in changes:
            plan = replace(plan, steps=MAX_STEPS)
        yield from _by_theory(Theory(problem, plan.setup.within(FORECAST_COST)), "steps" in changes)
    else:
        theory = Theory(problem, plan.setup.within(TUNED_COST))
        # A linear rule's noise cannot help where even the average of such runs falls short.
        if not theory.setup.method.follows_the_forecast or theory.some_rate_converges:
            yield theory.setup.at(tuned_rate(theory, thorough=False))


def _by_theory(theory: Theory, any_length: bool) -> Iterator[Plan]:
    round_rate = rounded(min(theory.best_rate, theory.search_range.high), 2)
    for rate in dict.fromkeys([*_watchable_rate(theory), round_rate, theory.best_rate]):
        plan = theory.setup.at(rate)
        if (needed := theory.steps_needed(plan)) is not None and needed <= plan.steps:
            yield replace(plan, steps=min(_ample(needed), plan.steps)) if any_length else plan


def _watchable_rate(theory: Theory) -> list[float]:
    """Where the best rate leaps to the optimum, a round one whose path can be watched."""
    leap = theory.steps_at_best_rate
    if leap is None or leap >= WATCHABLE_STEPS / 2 or theory.setup.method.finds_its_own_step:
        return []
    power = math.floor(math.log10(theory.best_rate))
    for rate in (float(f"{digit}e{power - down}") for down in range(3) for digit in (5, 2, 1)):
        needed = theory.forecast.steps_to_converge(rate) or math.inf
        if rate < theory.best_rate and WATCHABLE_STEPS <= needed <= theory.setup.steps / 2:
            return [rate]
    return []


def _verified(problem: Problem, plan: Plan) -> tuple[Run, int] | None:
    run = execute(problem, plan)
    if run.ending == "tolerance" and not ends_close(run):
        run = execute(problem, replace(plan, tolerance=None))
    if (step := converged_at(run)) is None:
        return None
    if not plan.predictable:
        affordable = run.steps + 1 + STAYING_COST // plan.step_cost
        last = min(max(STAYS_FOR * run.steps, STAYS_AT_LEAST), affordable)
        if later_miss(run, last) is not None:
            return None
    return run, step


def _trimmed(run: Run, step: int) -> tuple[Run, int]:
    steps = _ample(step)
    while steps < run.steps:
        if found := _verified(run.problem, replace(run.plan, steps=steps)):
            return _trimmed(*found)
        steps *= 10
    return run, step


def _ample(steps: float) -> int:
    """The power of ten that is at least twice as many."""
    return 10 ** math.ceil(math.log10(2 * max(steps, 1)))


def _settings(run: Run) -> Changes:
    names = ("optimizer", "batch_size", "schedule", "tolerance", "changes", "steps", "rate")
    return {"scaling": run.problem.scaling} | {name: getattr(run.plan, name) for name in names}
