"""A verdict in one or two plain sentences, with the run's own numbers."""

import numpy as np

from ..analysis import Theory, Verdict, at_rest, converged_at, weight_misses
from ..descent import SHRUNK, Run
from ..support import count, format_distinct, format_number


def headline_of(run: Run, verdict: Verdict) -> str:
    """What follows the verdict's word."""
    if verdict is Verdict.DIVERGED:
        return _diverged(run)
    stop = f" It stopped on tolerance at step {run.steps:,}." if run.ending == "tolerance" else ""
    if verdict is Verdict.CONVERGED:
        return (
            f"The weights match least squares from step {converged_at(run):,} on, "
            f"with MSE {format_number(run.mse)}.{stop}"
        )
    return f"{_worst_weight(run)} {_reason(run, verdict)}{stop}"


def _worst_weight(run: Run) -> str:
    design = run.problem.design
    worst = int(np.nan_to_num(weight_misses(run.problem, run.working_weights)).argmax())
    reached, optimum = format_distinct(
        *run.problem.denoised(np.array([run.weights, run.optimum]))[:, worst]
    )
    return f"{design.label(worst)} is {reached}; least squares says {optimum}."


def _diverged(run: Run) -> str:
    plan, limit = run.plan, Theory(run.problem, run.plan.setup).full_batch_limit
    if run.ending == "overflow":
        effect = f"The MSE overflows at step {run.steps:,}."
    elif run.excess[-1] > run.excess[0]:
        start = float(run.problem.mse(plan.start_weights))
        effect = f"The MSE has grown from {format_number(start, 3)} to {format_number(run.mse, 3)}."
    else:
        effect = "The error is about to grow without bound."
    if isinstance(plan.rate, tuple):
        if limit and plan.full_batch:
            excess = plan.largest_rate / Theory(run.problem, plan.setup).forecast_for(plan).limit
            times = format_number(excess, 3)
            return f"{effect} These rates are {times} times the largest stable ones."
        return f"{effect} These rates are too large."
    if limit and plan.rate > limit:
        rate, most = format_distinct(plan.rate, limit)
        return f"{effect} Rate {rate} is above the largest stable rate, {most}."
    victim = "this data" if plan.full_batch else f"batches of {count(plan.batch, 'row')}"
    return f"{effect} Rate {format_number(plan.rate)} is too large for {victim}."


def _reason(run: Run, verdict: Verdict) -> str:
    problem, plan = run.problem, run.plan
    if verdict is Verdict.STALLED:
        felt = Theory(problem, plan.setup).felt_condition_number
        return (
            f"The loss is a narrow valley (condition number "
            f"{format_number(felt, 2)}), and no rate gets along "
            "it in "
            f"{count(plan.steps, 'step')}."
        )
    if verdict is Verdict.OSCILLATING:
        if plan.method.has_velocity:
            return "Its momentum keeps carrying it past the optimum and back."
        return "Each step overshoots, so it bounces from one side of the valley to the other."
    if run.counts.get(SHRUNK) and at_rest(run):
        return "The guard shrinks some rows' pull, so it has come to rest away from the optimum."
    if verdict is Verdict.NOISY:
        if plan.full_batch:
            return f"{plan.method.label}'s stride does not shrink, so it hovers around the optimum."
        return (
            f"Each batch of {count(plan.batch, 'row')} pulls its own way, "
            "so it hovers around the optimum."
        )
    if plan.predictable:
        forecast = Theory(problem, plan.setup).forecast_for(plan)
        if needed := forecast.steps_to_converge(plan.largest_rate):
            return f"It is on its way, and needs about {count(needed, 'step')} at this rate."
    return "It is on its way, and needs a better rate or more steps."
