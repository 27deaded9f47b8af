"""Compare the weights from a student's code with ours, and name the slip that explains a gap."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from ..analysis import Verdict, judge
from ..descent import LOSSES, Driver, Run, execute, sources
from ..errors import InputError
from ..limits import MAX_WORK
from ..model import Problem, Scaler
from ..support import Floats, count, format_numbers, listing, may_overflow
from .headline import headline_of

NUMBER = re.compile(
    r"(?<![\w.])[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?|nan\b|inf(?:inity)?\b)", re.IGNORECASE
)
INDEX = re.compile(r"\w\[\d+\]")  # as in theta[0] = 1.5
THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
DOUBLE_PRECISION, SINGLE_PRECISION = 1e-9, 1e-4


class Finding(NamedTuple):
    kind: str  # "match", "slip", "cause" or "unknown"
    sentence: str


class Pasted(NamedTuple):
    values: Floats
    rounding: Floats  # half a unit in the last digit that was given

    @may_overflow
    def equals(self, weights: Floats, precision: float = DOUBLE_PRECISION) -> bool:
        if len(weights) != len(self.values):
            return False
        allowed = 1.001 * self.rounding + precision * abs(self.values) + 1e-14 * abs(weights).max()
        return bool((abs(weights - self.values) <= allowed).all() and np.isfinite(weights).all())


def check_run(run: Run, text: str) -> Finding:
    pasted = _read(text, run.plan.size)
    exploded = run.ending == "overflow" and abs(pasted.values).max() > 1e100
    if exploded or not np.isfinite(pasted.values).all():
        return _why_not_finite(run)
    if len(pasted.values) not in (run.plan.size, run.plan.size - run.problem.design.intercept):
        raise InputError(
            f"That is {count(len(pasted.values), 'number')}, but the model has "
            f"{count(run.plan.size, 'weight')}: {listing(run.problem.design.names, 6)}."
        )
    if pasted.equals(run.weights):
        return Finding("match", "Your weights match these settings. Your code is right.")
    for slip, weights in _slips(run):
        unused_intercept = run.problem.design.intercept and weights[0] == 0
        if pasted.equals(weights) or (unused_intercept and pasted.equals(weights[1:])):
            return Finding("slip", f"Your weights come out if {slip}.")
    if pasted.equals(run.weights, SINGLE_PRECISION):
        return Finding("match", "Your weights match these settings, to single precision.")
    if pasted.equals(run.optimum, SINGLE_PRECISION):
        return Finding(
            "unknown",
            f"Those are the least-squares weights. These settings only reach "
            f"{format_numbers(run.weights, 6)}, so your code must scale the columns, run longer "
            "or solve "
            "directly.",
        )
    shuffled = " Your code shuffles in its own order, so try both without." * run.plan.shuffled
    return Finding(
        "unknown",
        f"These settings give {format_numbers(run.weights, 6)}, and none of the usual slips "
        "gives your "
        f"weights. Check the start, the rate and which rows you train on.{shuffled}",
    )


def _read(text: str, size: int) -> Pasted:
    text = INDEX.sub(" ", text.replace("−", "-"))
    tokens = NUMBER.findall(text)
    if len(tokens) > size:
        tokens = NUMBER.findall(THOUSANDS.sub("", text))
    if not tokens:
        raise InputError("Paste the weights as numbers, intercept first: 193.7, 116.44")
    places = [Decimal(token).as_tuple().exponent for token in tokens]
    rounding = [float(f"5e{place - 1}") if isinstance(place, int) else 0 for place in places]
    return Pasted(np.array(list(map(float, tokens))), np.array(rounding))


def _why_not_finite(run: Run) -> Finding:
    design = run.problem.design
    reasons = []
    if blanks := sum(map(len, design.blank_lines.values())):
        reasons.append(
            f"{count(blanks, 'blank cell')} in {listing(list(design.blank_lines))} "
            f"{'gives' if blanks == 1 else 'give'} NaN at any rate. Drop those rows, as we do."
        )
    constant = np.flatnonzero(design.moments.deviation[design.intercept : -1] == 0)
    if len(constant) and run.problem.scaling not in ("none", "center"):
        name = design.names[design.intercept + constant[0]]
        reasons.append(f"{name} is constant, so scaling it divides by zero.")
    if judge(run) is Verdict.DIVERGED:
        reasons.append(headline_of(run, Verdict.DIVERGED))
    if not reasons:
        reasons = [
            f"These settings stay finite, but the MSE overflows at step {other.steps:,} if {slip}."
            for slip, other in _other_losses(run)
            if other.ending == "overflow"
        ][:1]
    if reasons:
        return Finding("cause", " ".join(reasons))
    return Finding(
        "unknown",
        "These settings stay finite, and no cell is blank. Check the sign of your update, "
        "and that your code scales the columns as these settings do.",
    )


def _other_losses(run: Run) -> Iterator[tuple[str, Run]]:
    for name, loss in LOSSES.items():
        if name != run.plan.loss:
            slip = f"your loss is “{loss.label}”, not “{LOSSES[run.plan.loss].label}”"
            yield slip, execute(run.problem, replace(run.plan, loss=name), 2)


def _slips(run: Run) -> Iterator[tuple[str, Floats]]:
    if run.problem.design.intercept:
        yield "the intercept is printed last; your code is right", np.roll(run.weights, -1)
    if not run.problem.scaler.changes_nothing:
        yield "they are left in scaled units; convert them back to compare", run.working_weights
    for slip, other in _other_runs(run):
        yield slip, other.weights
        if not other.problem.scaler.changes_nothing:
            yield f"{slip}, and they are left in scaled units", other.working_weights


def _other_runs(run: Run) -> Iterator[tuple[str, Run]]:
    problem, plan = run.problem, run.plan
    yield from _other_losses(run)
    for words, steps in (("fewer", plan.steps - 1), ("more", plan.steps + 1)):
        yield f"your loop takes one step {words}", execute(problem, replace(plan, steps=steps), 2)
    if problem.scaling in ("standard", "divide") and problem.rows > 1:
        slip = "you divide by the sample deviation (n − 1, as pandas does), not the population's"
        yield slip, execute(_with_sample_deviation(problem), plan, 2)
    if problem.design.intercept:
        yield "your model has no intercept", _without_intercept(run)
    if plan.optimizer == "gd" and plan.steps * plan.step_work * plan.size <= MAX_WORK:
        slip = "you update one weight, then compute the next one's gradient from the new value"
        yield slip, _one_after_another(run)


def _with_sample_deviation(problem: Problem) -> Problem:
    other = problem.rescaled(problem.scaling, problem.scale_target)
    shift, scale = problem.scaler.shift, problem.scaler.scale
    divided = scale == problem.design.moments.deviation
    divided[-1] &= problem.scale_target
    other.scaler = Scaler(shift, scale * np.where(divided, (1 - 1 / problem.rows) ** -0.5, 1))
    return other


def _without_intercept(run: Run) -> Run:
    """Its weights keep a zero in the intercept's place, which a rate of zero holds there."""
    rates, start = run.plan.rates, run.plan.start_weights
    rates[0] = start[0] = 0
    return execute(run.problem, replace(run.plan, rate=tuple(rates), start=tuple(start)), 2)


def _one_after_another(run: Run) -> Run:
    problem, plan, loss = run.problem, run.plan, LOSSES[run.plan.loss]
    summarised = plan.full_batch and plan.rows > plan.size
    moves = np.outer([not loss.averaged, loss.averaged], loss.factor * plan.rates)
    rows = problem.triangle if summarised else problem.working_rows
    driver = Driver(plan, sources.one_after_another, rows, moves)
    return Run(problem, plan, *driver.run(np.array([plan.steps])))
