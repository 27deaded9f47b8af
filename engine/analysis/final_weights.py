"""Compare the weights that a student's code ended with to ours, and find the slip between them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from ..descent import LOSSES, Plan, Run, execute, run_sequentially
from ..errors import InputError
from ..limits import MAX_WORK
from ..model import Problem
from ..support import Floats, count, listing, may_overflow
from .layouts import with_sample_deviation

NUMBER = re.compile(
    r"(?<![\w.])[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?|nan\b|inf(?:inity)?\b)", re.IGNORECASE
)
INDEX = re.compile(r"\w\[\d+\]")  # as in theta[0] = 1.5
THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
DOUBLE_PRECISION, SINGLE_PRECISION = 1e-9, 1e-4
AS_GOOD_AS_INFINITE = 1e100


@dataclass(frozen=True)
class Matches:
    """They are this run's weights."""

    single_precision: bool = False


@dataclass(frozen=True)
class Slipped:
    """They come out with this slip, if any, and perhaps without converting their units."""

    slip: str  # a loss convention's name, or one of those in `_other_runs`
    left_scaled: bool = False


@dataclass(frozen=True)
class Unexplained:
    """No slip gives them."""

    are_the_optimum: bool


@dataclass(frozen=True)
class NotFinite:
    """They are NaN or infinite. Each field is something that would cause that."""

    blank_cells: Mapping[str, int]  # by column
    constant_column: str | None
    overflow_with: Run | None  # the same run under another loss convention


Comparison = Matches | Slipped | Unexplained | NotFinite


class _Pasted(NamedTuple):
    values: Floats
    rounding: Floats  # half a unit in the last digit that was given

    @may_overflow
    def equals(self, weights: Floats, precision: float = DOUBLE_PRECISION) -> bool:
        if len(weights) != len(self.values):
            return False
        allowed = 1.001 * self.rounding + precision * abs(self.values) + 1e-14 * abs(weights).max()
        return bool((abs(weights - self.values) <= allowed).all() and np.isfinite(weights).all())


def compare_weights(run: Run, text: str) -> Comparison:
    """Read the weights in `text`, and run each usual slip until one gives them."""
    design, pasted = run.problem.design, _read(text, run.plan.size)
    exploded = run.ending == "overflow" and abs(pasted.values).max() > AS_GOOD_AS_INFINITE
    if exploded or not np.isfinite(pasted.values).all():
        return _why_not_finite(run)
    if len(pasted.values) not in (design.size, design.size - design.intercept):
        raise InputError(
            f"That is {count(len(pasted.values), 'number')}, but the model has "
            f"{count(design.size, 'weight')}: {listing(design.names, 6)}."
        )
    if pasted.equals(run.weights):
        return Matches()
    for slipped, weights in _slips(run):
        unused_intercept = design.intercept and weights[0] == 0
        if pasted.equals(weights) or (unused_intercept and pasted.equals(weights[1:])):
            return slipped
    if pasted.equals(run.weights, SINGLE_PRECISION):
        return Matches(single_precision=True)
    return Unexplained(are_the_optimum=pasted.equals(run.optimum, SINGLE_PRECISION))


def _read(text: str, size: int) -> _Pasted:
    text = INDEX.sub(" ", text.replace("−", "-"))
    tokens = NUMBER.findall(text)
    if len(tokens) > size:
        tokens = NUMBER.findall(THOUSANDS.sub("", text))
    if not tokens:
        raise InputError("Paste the weights as numbers, intercept first: 193.7, 116.44")
    places = [Decimal(token).as_tuple().exponent for token in tokens]
    rounding = [float(f"5e{place - 1}") if isinstance(place, int) else 0 for place in places]
    return _Pasted(np.array(list(map(float, tokens))), np.array(rounding))


def _why_not_finite(run: Run) -> NotFinite:
    design = run.problem.design
    constant = np.flatnonzero(design.moments.deviation[design.intercept : -1] == 0)
    divides_by_zero = len(constant) and run.problem.scaling not in ("none", "center")
    return NotFinite(
        {name: len(lines) for name, lines in design.blank_lines.items()},
        design.names[design.intercept + constant[0]] if divides_by_zero else None,
        next((other for _, other in _other_losses(run) if other.ending == "overflow"), None),
    )


def _slips(run: Run) -> Iterator[tuple[Slipped, Floats]]:
    scaled = not run.problem.scaler.changes_nothing
    if run.problem.design.intercept:
        yield Slipped("intercept-last"), np.roll(run.weights, -1)
    if scaled:
        yield Slipped("", left_scaled=True), run.working_weights
    for slip, other in _other_runs(run):
        yield Slipped(slip), other.weights
        if scaled:
            yield Slipped(slip, left_scaled=True), other.working_weights


def _other_losses(run: Run) -> Iterator[tuple[str, Run]]:
    for name in LOSSES:
        if name != run.plan.loss:
            yield name, _end_of(run.problem, replace(run.plan, loss=name))


def _other_runs(run: Run) -> Iterator[tuple[str, Run]]:
    problem, plan = run.problem, run.plan
    yield from _other_losses(run)
    yield "step-fewer", _end_of(problem, replace(plan, steps=plan.steps - 1))
    yield "step-more", _end_of(problem, replace(plan, steps=plan.steps + 1))
    if problem.scaling in ("standard", "divide") and problem.rows > 1:
        yield "sample-deviation", _end_of(with_sample_deviation(problem), plan)
    if problem.design.intercept:
        yield "no-intercept", _without_intercept(run)
    if plan.method.is_plain and plan.steps * plan.step_work * plan.size <= MAX_WORK:
        yield "sequential", run_sequentially(problem, plan)


def _without_intercept(run: Run) -> Run:
    """Its weights keep a zero in the intercept's place, which a rate of zero holds there."""
    rates, start = run.plan.rates, run.plan.start_weights
    rates[0] = start[0] = 0
    return _end_of(run.problem, replace(run.plan, rate=tuple(rates), start=tuple(start)))


def _end_of(problem: Problem, plan: Plan) -> Run:
    """A run of which only the end is wanted."""
    return execute(problem, plan, kept=2, accounted=False)
