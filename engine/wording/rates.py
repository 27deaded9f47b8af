"""What is known about the rate, and about the steps that a run needs."""

import math
from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from ..analysis import (
    ILL_CONDITIONED,
    MomentumMap,
    RateSurvey,
    Trial,
    Verdict,
    rough_steps,
    work_until,
)
from ..descent import SHRUNK, Run
from ..support import count, format_distinct, format_exact, format_number, listing, rounded


def rate_paragraph(survey: RateSurvey, trial: Trial) -> str:
    """The limit, the best rate, and the safe rate with batches."""
    theory, setup = survey.theory, survey.setup
    method, limit = setup.method, survey.stable_rate
    if limit is None and method.finds_its_own_step:
        return "At rate 1, each step goes to the lowest point on its line. Above 2 it goes uphill."
    if limit is None:
        no_limit = f"Theory gives {method.label} no exact limit on the rate."
        if method.is_adaptive:
            return f"Each step is about as long as the rate, whatever the slope. {no_limit}"
        return no_limit
    best = theory.best_rate if setup.predictable else None
    _, limit_text = format_distinct(best or 0, limit)
    if setup.full_batch:
        sentences = [
            f"With this loss, {method.label} explodes at any constant rate above {limit_text}."
        ]
    else:
        sentences = [
            f"With these batches, trial runs of {method.label} explode at a constant rate above "
            f"about {format_number(limit, 2)}."
        ]
    if setup.changes:
        sentences.append("This run changes its rate while it runs.")
    if setup.decays:
        sentences.append("This run's rate decays, so it can start higher than that.")
    if best:
        sentences.append(f"The best rate for {count(setup.steps, 'step')} is {format_exact(best)}.")
    if safe := theory.safe_rate_for_batches:
        sentences.append(
            f"Rates up to {format_number(safe.rate, 3)} are guaranteed safe; "
            f"the row in line {safe.line:,} has the largest inputs and sets this limit."
        )
    if isinstance(trial.run.plan.rate, tuple):
        sentences.append("Those numbers are for a single rate. This run has one for each weight.")
    elif trial.verdict is Verdict.DIVERGED and survey.stall:
        sentences.append("The valley is too narrow for a lower rate to converge in these steps.")
    return " ".join(sentences)


def forecast_paragraph(
    run: Run, converged_at: int | None, needed: float | None, needed_at_best: float | None
) -> str:
    """Empty where theory gives no forecast."""
    if not run.plan.predictable:
        return ""
    if converged_at is not None:
        sentences = [f"At this rate it took {count(converged_at, 'step')}."]
    elif needed is None:
        sentences = ["At this rate it never converges."]
    else:
        more = count(max(needed - run.steps, 1), "more step")
        sentences = [f"At this rate it needs about {more}."]
    if needed_at_best is not None:
        best = "best single rate" if isinstance(run.plan.rate, tuple) else "best rate"
        sentences.append(f"At the {best} it needs {count(needed_at_best, 'step')} in all.")
    return " ".join(sentences)


def guard_paragraph(run: Run) -> str:
    """Empty for a method without a guard."""
    if not run.plan.method.has_guard:
        return ""
    if not (shrunk := run.counts[SHRUNK]):
        return "It never shrank a row's gradient, so this run equals plain gradient descent."
    return (
        f"It shrank {shrunk:,} of the run's {run.steps * run.plan.rows:,} row gradients. Where it "
        "still acts near the optimum, the rows' gradients no longer cancel there, and the run "
        "stops somewhere else."
    )


def sweep_summary(trials: Sequence[Trial], best: Trial, survey: RateSurvey) -> str:
    """How a sweep's rates went, which is the best, and from which they explode."""
    steps, rate = count(survey.setup.steps, "step"), format_exact(best.rate)
    the_best = "The best" if survey.setup.predictable else "The best of these"
    if best.converged_at is not None:
        good = sum(trial.converged_at is not None for trial in trials)
        sentences = [
            f"{good} of {len(trials)} rates {'converges' if good == 1 else 'converge'} in {steps}.",
            f"{the_best} is {rate}, which takes {count(best.converged_at, 'step')}.",
        ]
    else:
        sentences = [f"None of {len(trials)} rates converges in {steps}."]
        if survey.stall:
            sentences.append("The valley is too narrow.")
        sentences.append(f"{the_best} is {rate}, which ends nearest to the optimum.")
        if forecast := _fewest_forecast(trials, survey):
            sentences.append(forecast)
    exploding = list(takewhile(lambda each: each.verdict is Verdict.DIVERGED, reversed(trials)))
    if exploding:
        sentences.append(f"From {format_exact(exploding[-1].rate)} up, they explode.")
    return " ".join(sentences)


def _fewest_forecast(trials: Sequence[Trial], survey: RateSurvey) -> str:
    if not survey.setup.predictable:
        return ""
    steps = rough_steps(survey.theory.forecast, np.array([trial.rate for trial in trials]))
    if np.isnan(steps).all():
        return ""
    return f"The quickest is forecast to need {_about(float(np.nanmin(steps)))}."


def _about(steps: float) -> str:
    return f"about {count(rounded(steps, 2), 'step')}"


def map_summary(found: MomentumMap) -> str:
    """Where the map of rate against β is quickest, and that it is a forecast."""
    source = "This map is forecast by theory, not run, for the full batch at a constant rate."
    if found.quickest is None:
        return f"{source} Nothing on it converges."
    rate, beta, steps = found.quickest
    return (
        f"{source} Its quickest place is rate {format_exact(rate)} with β = {format_exact(beta)}: "
        f"{_about(steps)}."
    )


def race_summary(ran: Sequence[tuple[str, Trial]], in_passes: bool) -> str:
    """Which of these named runs converges first, and what holds up any that stall."""
    work = [work_until(trial, trial.converged_at, in_passes) for _, trial in ran]
    least = min(work, default=math.inf)
    if math.isinf(least):
        sentences = ["None of them converges."]
    else:
        first = [name for (name, _), each in zip(ran, work, strict=True) if each == least]
        passes = f"{format_number(least, 3)} {'pass' if least == 1 else 'passes'}"
        took = passes if in_passes else count(least, "step")
        sentences = [f"First to converge, in {took}: {'; '.join(first)}."]
    stalled = {name: trial.run.problem for name, trial in ran if trial.verdict is Verdict.STALLED}
    conditions = {problem.spectrum.condition_number for problem in stalled.values()}
    if len(conditions) == 1 and (condition := conditions.pop()) >= ILL_CONDITIONED:
        sentences.append(
            f"{listing(list(stalled), len(stalled))} {'stalls' if len(stalled) == 1 else 'stall'} "
            f"in a narrow valley, whose condition number is {format_number(condition, 2)}."
        )
    return " ".join(sentences)
