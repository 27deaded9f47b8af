"""Whether converging does worse on the held-out rows, and what is seen to do better."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ..descent import Run, Trajectory, execute
from .fix import find_fix
from .survey import RateSurvey
from .verdict import judge

WORSE = 1.25  # times the held-out MSE
RIDGES = [float(f"{digit}e{power}") for power in range(-6, 7) for digit in (1, 3)]


class HeldOutBest(NamedTuple):
    """The kept step with the least held-out MSE."""

    step: int
    mse: float


@dataclass(frozen=True)
class Alternative:
    """Changes of settings, and the held-out MSE of the run that they were seen to give."""

    changes: Mapping[str, Any]
    held_out_mse: float


@dataclass(frozen=True)
class Overfit:
    """The optimum's held-out MSE, and the alternatives that beat it, the best first."""

    at_optimum: float
    alternatives: tuple[Alternative, ...]


def best_held_out(trajectory: Trajectory) -> HeldOutBest:
    """The problem must have held-out rows."""
    errors = trajectory.problem.held_mse(trajectory.weights)
    return HeldOutBest(int(trajectory.steps[errors.argmin()]), float(errors.min()))


def find_overfit(run: Run) -> Overfit | None:
    """None without held-out rows, or if nothing that was tried does clearly better."""
    if not len(run.problem.design.held):
        return None
    at_optimum = float(run.problem.held_mse(run.working_optimum))
    good_enough = at_optimum / WORSE
    tried = (_early_stop(run, good_enough), _more_ridge(run, good_enough))
    better = [each for each in tried if each and each.held_out_mse < good_enough]
    better.sort(key=lambda each: each.held_out_mse)
    return Overfit(at_optimum, tuple(better)) if better else None


def _early_stop(run: Run, good_enough: float) -> Alternative | None:
    best = best_held_out(run.trajectory)
    if not 0 < best.step < run.steps or best.mse >= good_enough:
        return None
    # A schedule can depend on the run's length, so the shorter run is really made.
    shorter = execute(run.problem, replace(run.plan, steps=best.step), kept=2)
    return Alternative({"steps": best.step}, shorter.held_out_mse or 0.0)


def _more_ridge(run: Run, good_enough: float) -> Alternative | None:
    problems = [run.problem.with_ridge(ridge) for ridge in RIDGES if ridge > run.problem.ridge]
    errors = {each: float(each.held_mse(each.working_optimum)) for each in problems}
    if min(errors.values(), default=math.inf) >= good_enough:
        return None
    problem = min(errors, key=errors.__getitem__)
    penalised, survey = execute(problem, run.plan), RateSurvey(problem, run.plan.setup)
    changes: dict[str, Any] = {"ridge": problem.ridge, "rate": run.plan.rate}
    if fix := find_fix(judge(penalised, survey), survey):
        penalised, changes = fix.run, changes | dict(fix.changes)
    return Alternative(changes, penalised.held_out_mse or 0.0)
