"""From the loops that fit a log to what can be said: the slip, and the same loop done right."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..descent import LOSSES, METHODS, Plan, Setup, Trajectory, execute, milestones, weights_after
from ..limits import MAX_STEPS
from ..model import Problem
from ..support import Ints, may_overflow, rounded
from .blow_up import BlowUp, find_blow_up
from .fits import Fit
from .fix import FORECAST_COST
from .layouts import FIRST_RECORDS, Layout, Log
from .loop_search import find_fits, is_sharp, ranked_layouts
from .printed_loss import COMPARED_RECORDS, check_loss, mse_of
from .slips import SLIPS, LoopData

SAME_RATE = 0.15  # relative; few digits leave a rate this uncertain
DRAWN_RECORDS = 480
CHANGES_OF_DIRECTION = 3  # from which a path looks as if it came from shuffled batches


class Departure(NamedTuple):
    """The first move that a right loop would not have made. Counts are the log's own."""

    first: int
    last: int
    weight: int
    moved: float
    should_have: float


class WrongLoss(NamedTuple):
    """A printed loss, beside the MSE at that line's weights."""

    step: int
    printed: float
    mse: float


@dataclass(frozen=True, eq=False)
class LoopFindings:
    """`right` is their settings in a right loop, and `path` is what they printed."""

    candidates: tuple[str, ...]
    path: Trajectory
    right: Plan
    fit: Fit | None
    stated_rate: float | None
    departure: Departure | None = None
    wrong_loss: WrongLoss | None = None
    jitters: bool = False
    start_is_known: bool = False
    blow_up: BlowUp | None = None


def examine(problem: Problem, log: Log, rate: float | None) -> LoopFindings | None:
    """None if the log has too few weights to follow."""
    layouts = ranked_layouts(problem, log)
    if not layouts or len(log.checked) < 2:
        return None
    fits = find_fits(problem, log, rate)
    fits = [fit for fit in fits if _could_have(fit, rate)] or fits
    judged = [_judged(fit, rate) for fit in fits]
    if rate and not layouts[0].moves and not any(each.slip == "none" for each in judged):
        judged = [each for each in judged if each.slip == "integer"]
        judged.append(_Judged("frozen", _unexplained(layouts[0], rate, "frozen"), "mse", None))
    judged.sort(key=lambda each: SLIPS.index(each.slip))
    if not judged and len(layouts[0].columns) < problem.size:
        return None
    best = judged[0] if judged else _Judged("unknown", _unexplained(layouts[0], rate), "mse", None)
    fit = best.fit
    right = _right_plan(fit, log, rate, best.loss)
    path = _path(fit, log, right)
    return LoopFindings(
        tuple(dict.fromkeys(each.slip for each in judged)) or ("unknown",),
        path,
        right,
        fit if judged else None,
        rate,
        None if best.slip in ("none", "printed-loss") else _departure(fit, right),
        best.wrong_loss,
        jitters=_jitters(path),
        blow_up=find_blow_up(problem, log, rate),
        start_is_known=bool(fit.steps[0] or fit.layout.counts[0] == 0 or fit.starts_at_zero),
    )


def _could_have(fit: Fit, rate: float | None) -> bool:
    """Whether a faulty loop's rate is the stated one, up to a factor of 2 or of the rows."""
    if not rate or fit.slip in ("none", "integer"):
        return True
    rows = fit.layout.problem.rows
    factors = np.outer([0.5, 1, 2, 4], [1, rows, 1 / rows])
    if np.isclose(factors * rate, fit.rate, rtol=SAME_RATE, atol=0).any():
        return True
    # Few digits can leave the rate wide open.
    return not is_sharp(fit.layout) and any(map(fit.at_rate, rate * factors[1:3].ravel()))


class _Judged(NamedTuple):
    slip: str
    fit: Fit
    loss: str  # the convention that goes with its rate
    wrong_loss: WrongLoss | None


def _judged(fit: Fit, rate: float | None) -> _Judged:
    """A loop that moves rightly must also keep to its stated rate, and print a true loss."""
    if fit.slip != "none":
        doubled = not rate or abs(math.log(fit.rate / rate)) > abs(math.log(fit.rate / rate / 2))
        return _Judged(fit.slip, fit, "mse" if doubled else "half_mse", None)
    loss, slip = "", "none"
    if rate:
        matches = ((name, _at_convention(fit, rate, name)) for name in LOSSES)
        loss, exact = next(((name, found) for name, found in matches if found), ("mse", None))
        fit, slip = exact or fit, "none" if exact else "divisor"
    plan = _plan(fit, fit.rate, "half_mse", max(int(fit.steps[:COMPARED_RECORDS][-1]), 1))
    check = check_loss(fit, execute(fit.layout.problem, plan, accounted=False))
    printed = check.convention if check.convention in LOSSES else ""
    if loss and printed and LOSSES[printed].averaged and not LOSSES[loss].averaged:
        loss, slip = printed, "divisor"  # it sums the gradient, but prints a mean
    loss = loss or printed or "mse"
    if check.wrong is None:
        return _Judged(slip, fit, loss, None)
    wrong = WrongLoss(
        int(fit.layout.counts[0]), float(check.wrong.values[0]), float(mse_of(fit.layout)[0][0])
    )
    return _Judged("printed-loss" if slip == "none" else slip, fit, loss, wrong)


def _rate_factor(fit: Fit, loss: str) -> float:
    """A fit's rate as a multiple of the rate in the student's code."""
    if METHODS[fit.optimizer].is_adaptive:
        return 1.0
    rows = fit.batch_size or fit.layout.problem.rows
    return LOSSES[loss].gradient_scale(rows) * rows


def _at_convention(fit: Fit, rate: float, loss: str) -> Fit | None:
    exact = rate * _rate_factor(fit, loss)
    # Some courses average the gradients, v = β·v + (1 − β)·g, which is momentum at a lower rate.
    found = fit.at_rate(exact)
    if found or not fit.constant:
        return found
    betas = (round(fit.constant, 2), 0.9)
    return next(filter(None, (fit.at_rate(exact * (1 - beta)) for beta in betas)), None)


def _unexplained(layout: Layout, rate: float | None, slip: str = "unknown") -> Fit:
    """Plain descent from the first record, at the stated rate or that of the first move."""
    steps, data = layout.counts - layout.counts[0], LoopData(layout.problem)
    if rate is None:
        slope = float(np.linalg.norm(data.gradient(layout.weights[0]))) * steps[1]
        moved = float(np.linalg.norm(layout.weights[1] - layout.weights[0]))
        stable = data.rows / layout.problem.spectrum.steepest
        rate = (moved / slope if slope and moved else stable) / 2
    return Fit(slip, layout, 2 * rate, layout.weights[0], steps)


def _plan(fit: Fit, rate: float, loss: str, steps: int) -> Plan:
    problem = fit.layout.problem
    setup = Setup.of(
        problem.rows,
        problem.size,
        steps=1,
        optimizer=fit.optimizer,
        loss=loss,
        batch_size=fit.batch_size,
        shuffle=False,
    )
    hyper = (("momentum", fit.constant),) if setup.method.rule.hyper.keys() == {"momentum"} else ()
    return replace(setup, steps=steps, hyper=hyper, start=tuple(fit.start.tolist())).at(rate)


def _printed_steps(fit: Fit, log: Log) -> Ints:
    """The loop's steps at every record of the log."""
    first, second = fit.layout.counts[:2]
    # Without a counter, the fit may have found the lines further apart.
    counts = log.counts * first if log.counter is None else log.counts
    per_count = (fit.steps[1] - fit.steps[0]) // (second - first)
    return fit.steps[0] + (counts - first) * per_count


def _right_plan(fit: Fit, log: Log, stated: float | None, loss: str) -> Plan:
    own = fit.rate / _rate_factor(fit, loss)
    follows_the_fit = fit.slip == "none" and (fit.constant or math.isclose(own, stated or own))
    rate = stated if stated and not follows_the_fit else _simplest(own)
    steps = min(max(int(_printed_steps(fit, log)[-1]), 1), MAX_STEPS)
    plan = _plan(replace(fit, constant=round(fit.constant, 3)), rate, loss, steps)
    return (replace(plan, start="zeros") if fit.starts_at_zero else plan).within(FORECAST_COST)


def _simplest(value: float) -> float:
    """With the fewest digits that stay within a thousandth of it."""
    return next(
        short
        for digits in range(1, 5)
        if math.isclose(short := rounded(value, digits), value, rel_tol=1e-3)
    )


def _path(fit: Fit, log: Log, right: Plan) -> Trajectory:
    layout, records = fit.layout, milestones(log.finite - 1, DRAWN_RECORDS)
    steps = _printed_steps(fit, log)[records]
    weights = np.column_stack([log.column(j).values[records] for j in layout.columns])
    if len(layout.columns) < right.size:  # an intercept that was not printed is the right loop's
        weights = np.column_stack([weights_after(layout.problem, right, steps)[:, 0], weights])
    if steps[0]:
        steps, weights = np.append(0, steps), np.vstack([right.start_weights, weights])
    return Trajectory(layout.problem, steps, weights)


@may_overflow
def _departure(fit: Fit, right: Plan) -> Departure | None:
    layout = fit.layout
    for k in range(min(len(fit.steps), FIRST_RECORDS) - 1):
        here, there = layout.weights[k : k + 2]
        gap = fit.steps[k + 1 : k + 2] - fit.steps[k]
        (wanted,) = weights_after(layout.problem, replace(right, start=tuple(here)), gap)
        allowed = 4 * layout.tolerance[k : k + 2].max(axis=0) + 1e-3 * abs(wanted - here)
        misses = np.nan_to_num(abs(there - wanted) / (allowed + 1e-300))
        if misses.max() > 1:
            j, (first, last) = int(misses.argmax()), layout.counts[k : k + 2].tolist()
            return Departure(first, last, j, there[j] - here[j], wanted[j] - here[j])
    return None


@may_overflow
def _jitters(path: Trajectory) -> bool:
    """Whether it goes downhill on the whole, while its moves change direction at random."""
    turns = np.diff(np.sign(np.diff(path.weights, axis=0)), axis=0) != 0
    irregular = (turns.sum(axis=0) >= CHANGES_OF_DIRECTION) & ~turns.all(axis=0)
    return bool(irregular.any() and path.excess[-1] < max(path.excess[0], path.problem.floor))
