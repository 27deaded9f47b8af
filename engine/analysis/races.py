"""A race's entrants: each at its own rate, and ranked by the work that it needed."""

import math

from ..descent import execute
from .rate_search import Trial, tuned_rate
from .survey import RateSurvey

ENTRANT_KEPT_STEPS = 600


def run_entrant(survey: RateSurvey, rate: float | None) -> Trial:
    """Without a rate of its own, it gets the same tuning as every other."""
    plan = survey.setup.checked_at(tuned_rate(survey.theory) if rate is None else rate)
    return Trial.of(execute(survey.problem, plan, ENTRANT_KEPT_STEPS), survey)


def work_until(trial: Trial, step: int | None, in_passes: bool) -> float:
    """The steps, or the passes over the data, up to this step. Infinite for one never reached."""
    if step is None:
        return math.inf
    return step / trial.run.plan.steps_per_epoch if in_passes else step


def rank(trial: Trial, in_passes: bool) -> tuple[float, ...]:
    """Least for the winner: by work to converge, and failing that by the final error."""
    return work_until(trial, trial.converged_at, in_passes), trial.run.mse
