"""A student's loop beside a right one: on the same curve, contours and fit."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine import Review, Run, Verdict
from engine.descent import Trajectory, weights_after
from engine.support import Floats, may_overflow

from ..stage.scene import Figure, Option, Scene, Series
from ..state.settings import Experiment
from .curve import Curve, curve_figure, curve_options
from .fit import Companion, fit_figure
from .lab import run_id
from .naming import with_names
from .plane import Plane, WeightPath, units_of
from .style import GREEN, RUN
from .timeline import StepAxis, step_timeline

YOURS, RIGHT = "Your loop", "A right loop"
RIGHT_COLOR = GREEN
NAMES = {RUN: YOURS, RIGHT_COLOR: RIGHT}
RIGHT_WIDTH = 5  # wider than the student's line, so that both show where they agree
RUNAWAY = 100  # times the first MSE; a path that ends above this may leave the plane's view


class _Loop(NamedTuple):
    """One of the two loops. Both have a point for each printed step."""

    path: Trajectory
    diverges: bool


@may_overflow
def review_scene(review: Review, experiment: Experiment, cursor: float | None = None) -> Scene:
    """Both paths, with a frame for each printed step. A log without a path has no figures.

    Only the experiment's screen settings are used, so `Experiment()` will do.
    """
    path, diagnosis = review.path, review.diagnosis
    if path is None or diagnosis is None:
        return Scene("", [])
    problem, run = path.problem, diagnosis.run
    yours = _Loop(path, bool(path.excess[-1] > RUNAWAY * (path.excess[0] + problem.floor)))
    right = _Loop(_at_printed_steps(run, path), diagnosis.verdict is Verdict.DIVERGED)
    beside = Companion(RIGHT, RIGHT_COLOR, right.path.weights, YOURS)
    fit = fit_figure(problem, path.weights, experiment.residuals, beside)
    return Scene(
        f"{run_id(run)}:{hash(path.weights.tobytes())}",
        [
            _curve(yours.path, right.path, experiment),
            _plane(yours, right, experiment),
            replace(fit, options=[Option("residuals", "Residuals", experiment.residuals)]),
        ],
        step_timeline(path.steps, cursor, run.plan.steps_per_epoch),
        _readout(yours.path, right.path),
    )


def _at_printed_steps(run: Run, printed: Trajectory) -> Trajectory:
    """The right loop at the log's steps. If it overflows, it stays at its last numbers."""
    weights = weights_after(run.problem, run.plan, printed.steps)
    finite = np.isfinite(weights).all(axis=1, keepdims=True)
    return replace(printed, weights=np.where(finite, weights, np.nan_to_num(run.working_weights)))


def _curve(yours: Trajectory, right: Trajectory, experiment: Experiment) -> Figure:
    curves = [
        Curve(RIGHT, RIGHT_COLOR, right.steps, right.excess, width=RIGHT_WIDTH),
        Curve(YOURS, RUN, yours.steps, yours.excess),
    ]
    x, problem = StepAxis(int(yours.steps[-1]), experiment.log_steps), yours.problem
    chart = curve_figure(curves, problem.floor, x, experiment.curve, units_of(problem))
    return replace(with_names(chart, NAMES), options=curve_options(experiment))


def _plane(yours: _Loop, right: _Loop, experiment: Experiment) -> Figure:
    paths = [WeightPath(RIGHT, RIGHT_COLOR, *right), WeightPath(YOURS, RUN, *yours)]
    plane = Plane(yours.path.problem, paths, experiment.pair)
    chart = with_names(plane.figure(), NAMES)
    return replace(
        chart,
        marks=[
            replace(mark, width=RIGHT_WIDTH) if mark.color == RIGHT_COLOR else mark
            for mark in chart.marks
        ],
        options=plane.pair_options(),
    )


def _readout(yours: Trajectory, right: Trajectory) -> list[list[str | Series]]:
    """Each weight in the units that the loop printed, then the MSE."""
    problem = yours.problem
    scaled = not problem.scaler.changes_nothing
    best = right.working_optimum if scaled else problem.denoised(right.working_optimum)

    def row(name: str, own: Floats, other: Floats, optimum: float) -> list[str | Series]:
        return [name, Series(own), Series(other), Series(np.array([optimum]))]

    weights = [
        row(problem.design.label(j, scaled), yours.weights[:, j], right.weights[:, j], best[j])
        for j in range(problem.size)
    ]
    floor = problem.floor
    errors = row("MSE", floor + yours.excess, floor + right.excess, floor)
    return [["", YOURS, RIGHT, "Least squares"], *weights, errors]
