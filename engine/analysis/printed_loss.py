"""Whether the loss that a right loop printed is some convention's value."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ..descent import LOSSES, History, Run
from ..support import Floats, Ints, may_overflow
from .fits import Fit
from .layouts import Extra, Layout, Printed
from .slips import LoopData

ROOT = "rmse"  # not a convention to differentiate, but a fair thing to print
SLACK = 1e-6  # relative: the loop may have summed in single precision
COMPARED_RECORDS = 8


class LossCheck(NamedTuple):
    """`convention` names the loss that was printed. `wrong` is one that no convention gives."""

    convention: str = ""
    wrong: Printed | None = None


@may_overflow
def _conventions_for(printed: Printed, mse: Floats, uncertainty: Floats, rows: int) -> list[str]:
    """Those under which these MSEs, over so many rows, print as these digits."""
    values, tolerance = (each[: len(mse)] for each in printed)
    known = np.isfinite(mse)
    low, high = np.maximum(mse * (1 - SLACK) - uncertainty, 0), mse * (1 + SLACK) + uncertainty
    ranges = {ROOT: (low**0.5, high**0.5)}
    for name, loss in LOSSES.items():
        times = loss.value_scale(rows)
        ranges[name] = (times * low, times * high)
    return [
        name
        for name, (least, most) in ranges.items()
        if known.any()
        and ((least - tolerance <= values) & (values <= most + tolerance))[known].all()
    ]


@may_overflow
def mse_of(layout: Layout) -> tuple[Floats, Floats]:
    """In the optimizer's units, at the printed weights; and how far their rounding can move it."""
    problem = layout.problem
    mse = problem.objective(layout.weights) / problem.mse_unit
    rounding = np.nan_to_num(layout.tolerance, posinf=0)
    shift = rounding @ np.linalg.norm(problem.root, axis=0) / problem.rows**0.5  # of a prediction
    return mse, 2 * shift * (2 * np.sqrt(problem.excess(layout.weights) / problem.mse_unit) + shift)


def has_matching_loss(layout: Layout) -> bool:
    """Whether some column is the loss at the printed weights, which confirms the layout."""
    mse, uncertainty = mse_of(layout)
    return any(
        _conventions_for(extra.printed, mse, uncertainty, layout.problem.rows)
        for extra in layout.extras
    )


@may_overflow
def check_loss(fit: Fit, run: Run) -> LossCheck:
    """`run` is the fit's own loop, from the fit's start."""
    layout, steps = fit.layout, fit.steps[:COMPARED_RECORDS]
    steps = steps[steps <= run.steps]
    now, uncertainty = (each[: len(steps)] for each in mse_of(layout))
    readings = list(_readings(run, steps))
    for extra in layout.extras:
        for mse, rows in readings:
            # Where the error was larger, or is one row's, the same rounding counts for more.
            if rows == run.plan.rows:
                allowed = uncertainty * np.fmax(mse / now, 1)
            else:
                allowed = np.fmax(uncertainty, 1e-3 * now) * 10
            if names := _conventions_for(extra.printed, mse, allowed, rows):
                return LossCheck(min(names, key=lambda name: name == ROOT))
    suspects = [
        extra
        for extra in layout.extras
        if extra.is_called_loss or _looks_like_a_loss(extra, layout, now)
    ]
    return LossCheck(wrong=suspects[0].printed if suspects else None)


def _readings(run: Run, steps: Ints) -> Iterator[tuple[Floats, int]]:
    """Each MSE that a right loop might print at these steps, and the rows that it is over."""
    problem, plan = run.problem, run.plan

    def earlier(by: int, measure: Callable[[History], Floats]) -> Floats:
        values = np.full(len(steps), np.nan)
        values[steps >= by] = measure(run.replay(steps[steps >= by] - by)) / problem.mse_unit
        return values

    for by in dict.fromkeys([0, 1, plan.steps_per_epoch]):
        yield earlier(by, lambda history: problem.objective(history.weights)), plan.rows
    if plan.full_batch:
        return
    for by in (1, 0):
        yield earlier(by, lambda history: run.batch_losses(history)[0]), plan.batch
    epoch = plan.steps_per_epoch
    sizes = np.diff(np.minimum(np.arange(epoch + 1) * plan.batch, plan.rows))
    for weights in (None, sizes):
        means = [_epoch_mean(run, step, weights) for step in steps.tolist()]
        yield np.array(means) / problem.mse_unit, plan.rows
    last_batch = problem.working_rows[-sizes[-1] :]
    errors = run.replay(steps).weights @ last_batch[:, :-1].T - last_batch[:, -1]
    yield (errors**2).mean(axis=1), int(sizes[-1])


def _epoch_mean(run: Run, step: int, weights: Ints | None) -> float:
    """Of the batches' own MSEs, through the epoch that ends at this step."""
    first = step - run.plan.steps_per_epoch
    if first < 0:
        return np.nan
    own, _ = run.batch_losses(run.replay(np.arange(first, step)))
    return float(np.average(own, weights=weights))


def _looks_like_a_loss(extra: Extra, layout: Layout, mse: Floats) -> bool:
    """A lone unnamed column that falls as the loss does, and is not the size of the gradient."""
    values = extra.printed.values[: len(mse)]
    if len(layout.extras) > 1 or len(values) < 3 or (values <= 0).any() or not np.ptp(values):
        return False
    gradients = LoopData(layout.problem).gradient(layout.weights[: len(mse)])
    for sizes in (np.linalg.norm(gradients, axis=1), abs(gradients).max(axis=1)):
        for ratios in (values / sizes, values[1:] / sizes[:-1]):
            if np.ptp(ratios) < 0.02 * ratios.max():
                return False
    return bool(np.sign(values[-1] - values[0]) == np.sign(mse[-1] - mse[0]))
