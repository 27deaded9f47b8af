"""Many rates at once, each one really run, on all cores."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..descent import Plan, Run, Setup, execute
from ..errors import InputError
from ..limits import MAX_WORK
from ..model import Problem
from ..support import Floats, count, format_number, on_all_cores, rounded
from .convergence import converged_at
from .survey import RateSurvey
from .theory import Theory
from .verdict import Trial, judge

COARSE_TRIALS, FINE_TRIALS = 12, 8
MORE_COARSE_TRIALS, MORE_FINE_TRIALS = 48, 16
THOROUGH_COST = 10_000_000  # of one run; up to this, tuning takes the further trials
TRIAL_KEPT_STEPS = 240


class Score(NamedTuple):
    """Least for the best run: the soonest to converge, and failing that the nearest."""

    converged_at: float
    error: float


def sweep(
    problem: Problem, steps: int, rates: Sequence[float] | None = None, **settings: Any
) -> list[Trial]:
    """Run each rate: by default 100, from far too small to past the limit."""
    return sweep_rates(_survey(problem, steps, settings), rates)


def tune(problem: Problem, steps: int, **settings: Any) -> float:
    """The rate that converges soonest or, failing that, ends with the least error."""
    return tuned_rate(_survey(problem, steps, settings).theory)


def _survey(problem: Problem, steps: int, settings: Mapping[str, Any]) -> RateSurvey:
    plan = Plan.of(problem.rows, problem.size, steps=steps, **settings)
    return RateSurvey(problem, plan.setup)


def sweep_rates(survey: RateSurvey, rates: Sequence[float] | None = None) -> list[Trial]:
    """`sweep`, for a checked setup. Theory's best rate takes the place of the nearest."""
    setup, theory = survey.setup, survey.theory
    if rates is None:
        rates = theory.swept_rates
        if setup.predictable:
            rates[abs(np.log(rates) - np.log(theory.best_rate)).argmin()] = theory.best_rate
    _check_budget(setup, len(rates))
    plans = [setup.checked_at(rate) for rate in rates]
    if len(plans) > 1:
        survey.stall  # noqa: B018 (once, before the threads each ask for it)
    return on_all_cores(
        lambda plan: judge(execute(survey.problem, plan, TRIAL_KEPT_STEPS), survey), plans
    )


def best_trial(trials: Sequence[Trial], theory: Theory) -> Trial:
    """Of a default sweep. Where theory gives a best rate, this is that rate."""
    if theory.setup.predictable:
        chosen = next(trial for trial in trials if trial.rate == theory.best_rate)
        if chosen.converged_at is not None or all(each.converged_at is None for each in trials):
            return chosen
    return min(trials, key=lambda trial: _score(trial.run, trial.converged_at))


def tuned_rate(theory: Theory, thorough: bool = True) -> float:
    """`tune`, for a checked setup: a grid of rates, then a finer one around the best."""
    problem, setup = theory.problem, replace(theory.setup, tolerance=None)
    if setup.predictable:
        if theory.some_rate_converges:
            return theory.best_rate
        # A hair under the limit gains next to nothing, and swings wildly on the way.
        return min(theory.best_rate, rounded(theory.search_range.high, 2))
    _check_budget(setup, COARSE_TRIALS + FINE_TRIALS)
    low, high = theory.search_range
    scores: dict[float, Score] = {}

    def best_after_trying(candidates: Floats) -> float:
        rates = sorted({rounded(rate, 2) for rate in candidates} - scores.keys())
        to_beat = min(scores.values(), default=Score(math.inf, math.inf)).converged_at
        tried = on_all_cores(lambda rate: _tried(problem, setup.at(rate), to_beat), rates)
        scores.update(zip(rates, tried, strict=True))
        return min(scores, key=scores.__getitem__)

    def search(coarse_trials: int, fine_trials: int) -> float:
        best = best_after_trying(np.geomspace(low, high, coarse_trials))
        spacing = (high / low) ** (1 / (COARSE_TRIALS - 1))
        fine = np.geomspace(best / spacing, min(best * spacing, high), fine_trials + 2)
        return best_after_trying(fine[1:-1])

    if setup.method.finds_its_own_step:
        best_after_trying(np.ones(1))
    best = search(COARSE_TRIALS, FINE_TRIALS)
    if thorough and setup.cost <= THOROUGH_COST:
        best = search(MORE_COARSE_TRIALS, MORE_FINE_TRIALS)
    return best


def _tried(problem: Problem, plan: Plan, to_beat: float) -> Score:
    if 0 < to_beat < plan.steps / 2:  # a run that is not close by then need not go on
        early = execute(problem, plan, kept=2, until=int(to_beat))
        if not problem.is_close(early.working_weights):
            return Score(math.inf, math.inf)
    run = execute(problem, plan, kept=2)
    return _score(run, converged_at(run))


def _score(run: Run, step: int | None) -> Score:
    error = math.inf if run.ending == "overflow" else run.ledger.part_means()[-2:].mean()
    return Score(math.inf if step is None else step, float(error))


def _check_budget(setup: Setup, runs: int) -> None:
    if runs * setup.steps * setup.step_work > MAX_WORK:
        raise InputError(
            f"{runs} runs of {count(setup.steps, 'step')} are past the budget of "
            f"{format_number(MAX_WORK)} on steps × batch × weights. "
            f"Up to {count(MAX_WORK // runs // setup.step_work, 'step')} are allowed here."
        )
