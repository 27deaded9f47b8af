"""A race's entrants: each at its own rate, and ranked by the work that it needed."""

import math

from ..descent import execute
from .rate_search import tuned_rate
from .survey import RateSurvey
from .verdict import Trial, judge

ENTRANT_KEPT_STEPS = 600


def run_entrant(survey: RateSurvey, rate: float | None) -> Trial:
    """Without a rate of its own, it gets the same tuning as every other."""
    plan = survey.setup.checked_at(tuned_rate(survey.theory) if rate is None else rate)
    return judge(execute(survey.problem, plan, ENTRANT_KEPT_STEPS), survey)


def work_until(trial: Trial, step: int | None, in_passes: bool) -> float:
    """The steps, or the passes over the data, up to this step. Infinite for one never reached."""
    if step is None:
        return math.inf
    return step / trial.run.plan.steps_per_epoch if in_passes else step


def rank(trial: Trial, in_passes: bool) -> tuple[float, ...]:
    """Least for the winner: runs that stay, then runs that arrive, then the rest by their error."""
    return (
        work_until(trial, trial.converged_at, in_passes),
        work_until(trial, trial.arrived_at, in_passes),
        trial.run.mse,
    )
