"""A verdict in a few plain sentences, with the run's own numbers."""

import numpy as np

from ..analysis import (
    AtRest,
    Bouncing,
    Cause,
    Converged,
    Diverged,
    Evidence,
    FarFromZero,
    FurtherOff,
    Hovering,
    NearCopy,
    NearSum,
    OnItsWay,
    Overshot,
    RateRanOut,
    Stall,
    Stalled,
    UnequalSizes,
)
from ..descent import Plan, Run
from ..model import Intercept
from ..support import count, format_distinct, format_number, listing, rounded


def headline_of(run: Run, evidence: Evidence, weight: int) -> list[str]:
    """What follows the verdict's word: what happened, then why. `weight` is the one to name."""
    sentences = _sentences(run, evidence, _worst_weight(run, weight))
    if run.ending == "tolerance":
        sentences.append(f"It stopped on tolerance at step {run.steps:,}.")
    return sentences


def _sentences(run: Run, evidence: Evidence, worst: str) -> list[str]:
    match evidence:
        case Diverged(limit=limit):
            return [_growth(run), _above_the_limit(run.plan, limit)]
        case Converged():
            return _converged(run, evidence)
        case FurtherOff():
            return [_further_off(run, evidence), _too_large(run.plan)]
        case Overshot(peak_mse=peak):
            rose = (
                f"The {_measure(run)} rose to {format_number(peak, 3)} before the rate had come "
                "down."
            )
            return [worst, rose, _too_large(run.plan)]
        case Bouncing():
            return [worst, _bouncing(run.plan)]
        case AtRest():
            return [
                worst,
                "The guard shrinks some rows' gradients, so the run stops beside the optimum.",
            ]
        case RateRanOut():
            return [
                worst,
                "The rate decays so fast that the run stops before the optimum.",
            ]
        case Hovering():
            return _hovering(run, evidence, worst)
        case Stalled():
            return [worst, _narrow_valley(evidence.cause), _no_rate(run.plan, evidence.stall)]
        case OnItsWay():
            return _on_its_way(run, evidence, worst)


def _worst_weight(run: Run, weight: int) -> str:
    term = run.problem.design.terms[weight]
    reached, optimum = format_distinct(
        *run.problem.denoised(np.array([run.weights, run.optimum]))[:, weight]
    )
    subject = "The intercept" if isinstance(term, Intercept) else f"The weight of {term.name}"
    return f"{subject} is {reached}, but should be {optimum}."


def _authority(run: Run) -> str:
    return "ridge regression" if run.problem.ridge else "least squares"


def _measure(run: Run) -> str:
    return "penalised MSE" if run.problem.ridge else "MSE"


def _start_mse(run: Run) -> str:
    return format_number(float(run.problem.objective(run.plan.start_weights)), 3)


def _growth(run: Run) -> str:
    if run.ending == "overflow":
        return f"The {_measure(run)} is too large to compute at step {run.steps:,}."
    if run.final_excess > run.excess[0]:
        return _further_off(run, FurtherOff(run.problem.floor + run.final_excess, on_average=False))
    return "If the run continues, the error grows without limit."


def _further_off(run: Run, evidence: FurtherOff) -> str:
    start, now = _start_mse(run), format_number(evidence.mse, 3)
    if evidence.on_average:
        return (
            f"The {_measure(run)} began at {start}, and averages {now} in the last quarter of the "
            "run."
        )
    return f"The {_measure(run)} has grown from {start} to {now}."


def _too_large(plan: Plan) -> str:
    if plan.changes:
        rates = [plan.largest_rate, *(change.rate for change in plan.changes)]
        return f"One of its rates is too large; the largest is {format_number(max(rates))}."
    if isinstance(plan.rate, tuple):
        return "These rates are too large."
    return f"Rate {format_number(plan.rate)} is too large."


def _above_the_limit(plan: Plan, limit: float | None) -> str:
    if limit is None or plan.largest_rate <= limit:
        return _too_large(plan)
    if isinstance(plan.rate, tuple):
        times = format_number(plan.largest_rate / limit, 3)
        return f"These rates are {times} times the largest stable ones."
    rate, most = format_distinct(plan.rate, limit)
    if plan.full_batch:
        return f"Rate {rate} is above the largest stable rate, {most}."
    rows = count(plan.batch, "row")
    return f"Rate {rate} is above the largest stable rate for batches of {rows}, about {most}."


def _converged(run: Run, evidence: Converged) -> list[str]:
    sentences = [
        f"The weights match {_authority(run)} from step {evidence.step:,} on.",
        f"The MSE ends at {format_number(run.mse)}.",
    ]
    if evidence.above_limit:
        sentences.append("But the rate is above the limit, so a longer run can still explode.")
    return sentences


def _bouncing(plan: Plan) -> str:
    if plan.method.has_velocity:
        return "At this rate, its momentum keeps carrying it past the optimum and back."
    return f"{_too_large(plan)} Each step jumps from one side of the valley to the other."


def _hovering(run: Run, evidence: Hovering, worst: str) -> list[str]:
    if evidence.arrived_at is None:
        side = "beside" if evidence.one_sided else "around"
        sentences = [
            worst,
            f"It has stopped improving, and keeps moving {side} the optimum.",
        ]
    elif evidence.peak_mse is None:
        sentences = [
            f"It reaches the optimum at step {evidence.arrived_at:,}, "
            "but leaves it again if the run continues."
        ]
    else:
        peak, floor = format_distinct(evidence.peak_mse, run.problem.floor)
        sentences = [
            f"It first reaches the optimum at step {evidence.arrived_at:,}, but keeps leaving it.",
            f"The {_measure(run)} goes from {floor} up to {peak}.",
        ]
    if evidence.batches_to_blame:
        sentences.append(f"Each batch of {count(run.plan.batch, 'row')} has a different gradient.")
    if evidence.decay_cures:
        sentences.append("A rate that decays fixes this.")
    elif evidence.rate_to_blame:
        sentences.append(_too_large(run.plan))
    return sentences


def _narrow_valley(cause: Cause | None) -> str:
    valley = "the loss is a narrow valley"
    match cause:
        case UnequalSizes(largest=largest, smallest=smallest):
            if isinstance(largest.term, Intercept):
                return (
                    f"{smallest.term.name} has tiny values, near "
                    f"{format_number(smallest.size, 2)}, so {valley}."
                )
            if isinstance(smallest.term, Intercept):
                return (
                    f"{largest.term.name} has large values, near "
                    f"{format_number(rounded(largest.size, 2))}, so {valley}."
                )
            return f"{largest.term.name} is far larger than {smallest.term.name}, so {valley}."
        case FarFromZero(name=name):
            return f"{name} is far from zero, so {valley}."
        case NearCopy(original=original, copy=copy):
            return f"{copy} is nearly a copy of {original}, so {valley}."
        case NearSum(names=names):
            return f"{listing(names)} nearly add up to one another, so {valley}."
        case None:
            return "The loss is a narrow valley."


def _no_rate(plan: Plan, stall: Stall) -> str:
    steps = count(plan.steps, "step")
    if not stall.rates:
        return f"No rate reaches the bottom in {steps}."
    low, high = (format_number(stall.rates[end], 2) for end in (0, -1))
    return f"None of {len(stall.rates)} rates from {low} to {high} reaches the bottom in {steps}."


def _on_its_way(run: Run, evidence: OnItsWay, worst: str) -> list[str]:
    if evidence.off_again_at is None:
        sentences = [worst]
    else:
        sentences = [
            "It is close at its last step, but has not settled: "
            f"if the run continues, it leaves again at step {evidence.off_again_at:,}."
        ]
    if evidence.steps_needed:
        needed = count(evidence.steps_needed, "step")
        sentences.append(f"It is still improving, and needs about {needed} at this rate.")
    else:
        sentences.append("It is still improving, and needs more steps.")
    if evidence.rate_to_blame:
        sentences.append("A larger rate is faster.")
    return sentences
