"""The data, with the current fit and the least-squares fit."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine import Problem
from engine.support import Floats, may_overflow

from ..stage.scene import Array, Figure, Key, Mark
from .style import (
    CANVAS_REACH,
    HELD_OUT,
    NEUTRAL,
    OPTIMUM,
    RUN,
    axis,
    faded,
    layout,
    line,
    markers,
    narrowed,
    near,
    padded,
    with_gaps,
)

STILL_POINTS = 3000
MOVING_POINTS = 350
RESIDUALS = 40
CURVE_POINTS = 80
FEW_POINTS = 60  # up to this many are drawn larger


class Companion(NamedTuple):
    """A second fit, which plays under the first. `weights` has a row for each frame."""

    name: str
    color: str
    weights: Floats
    first_name: str  # what the legend then calls the first fit


def spaced(count: int, most: int) -> Array:
    """The positions of at most `most` rows, the same each time."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def plotted_rows(problem: Problem) -> Array:
    """The positions of the training rows that the fit's chart shows."""
    return spaced(
        problem.rows, STILL_POINTS if len(problem.design.features) == 1 else MOVING_POINTS
    )


def fit_figure(
    problem: Problem, weights: Floats, residuals: bool, beside: Companion | None = None
) -> Figure:
    """The data with the fit in each frame. `weights` has a row for each frame."""
    draw = _line_through_points if len(problem.design.features) == 1 else _predicted_against_actual
    chart = draw(problem, weights, residuals, beside)
    if beside is None:
        return chart
    now, *others = chart.legend
    keys = [replace(now, label=beside.first_name), Key(beside.name, beside.color, now.mark)]
    return replace(chart, legend=[*keys, *others])


def _dots(x: Floats, y: Floats, color: str) -> Mark:
    few = len(x) <= FEW_POINTS
    return Mark("dots", x, y, faded(color, 0.9 if few else 0.45), 4 if few else 2)


def _sampling_note(problem: Problem, shown: int) -> str:
    if shown == problem.rows:
        return ""
    return f"Showing {shown:,} of {problem.rows:,} rows; the fit uses all."


def _drawable(values: Floats, span: tuple[float, float]) -> Floats:
    return narrowed(near(values, span), span)


def _lines(y: Floats, span: tuple[float, float]) -> Floats:
    if y.shape[1] > 2:
        return _drawable(y, span)
    # Clipping the two ends of an exploded line would move it, so tilt it back about its zero.
    return y / np.maximum(
        abs(y).max(axis=1, keepdims=True) / (CANVAS_REACH * max(map(abs, span))), 1
    )


@may_overflow
def _line_through_points(
    problem: Problem, weights: Floats, residuals: bool, beside: Companion | None
) -> Figure:
    design, shown = problem.design, plotted_rows(problem)
    feature, column = design.features[0], int(design.intercept)
    rows, held = design.train[shown], design.held[spaced(len(design.held), STILL_POINTS // 3)]
    everything = np.concatenate([rows, held])
    x_span, y_span = padded(everything[:, column]), padded(everything[:, -1], margin=0.12)
    x = np.linspace(*x_span, 2 if design.is_straight else CURVE_POINTS)
    grid = design.new_rows({feature: x})

    lines = design.lines[shown].to_numpy()
    points = _dots(rows[:, column], rows[:, -1], NEUTRAL)
    marks = [replace(points, tip="Line {n}: {x}, {y}", numbers=lines)]
    legend = [Key("Now", RUN), Key("Least squares", OPTIMUM, "dash")]
    if len(held):
        marks.append(_dots(held[:, column], held[:, -1], HELD_OUT))
        legend.append(Key("Held out", HELD_OUT, "dot"))
    best = near(problem.predict(grid, problem.working_optimum), y_span)
    if beside:
        other = _lines(problem.predict(grid, beside.weights), y_span)
        marks.append(Mark("line", x, other, beside.color, 4.5))
    marks.append(Mark("line", x, _lines(problem.predict(grid, weights), y_span), RUN, 2.2))
    note = _sampling_note(problem, len(rows))
    if residuals:
        some = rows[spaced(len(rows), RESIDUALS)]
        marks.insert(0, _residuals(problem, some, some[:, column], weights, y_span))
        if len(some) < len(rows):
            note += f" Residuals of {len(some)} rows."
    return Figure(
        "Data and fit",
        f"{design.target} against {feature}, with the current and the least-squares line.",
        [line(x, best, OPTIMUM, 4.5, "dash")],
        layout(axis(feature, x_span), axis(design.target, y_span), str((x_span, y_span))),
        marks,
        legend,
        note,
    )


@may_overflow
def _predicted_against_actual(
    problem: Problem, weights: Floats, residuals: bool, beside: Companion | None
) -> Figure:
    design = problem.design
    rows = design.train[plotted_rows(problem)]
    actual, best = rows[:, -1], problem.predict(rows, problem.working_optimum)
    span = padded(np.concatenate([actual, best]), margin=0.12)
    predicted = problem.predict(rows, weights)
    low, high = span
    reach = 1.5 * (high - low)  # the start is shown too, unless that would squash the data
    starts = predicted[0][(predicted[0] > low - reach) & (predicted[0] < high + reach)]
    y_span = padded(np.concatenate([span, starts]), margin=0.04)
    now = _drawable(predicted, y_span)
    marks = [Mark("dots", actual, now, faded(RUN, 0.8), 3 if len(rows) <= FEW_POINTS else 2)]
    if beside:
        other = _drawable(problem.predict(rows, beside.weights), y_span)
        marks.insert(0, Mark("dots", actual, other, faded(beside.color, 0.8), marks[0].width + 1))
    if residuals:
        some = rows[spaced(len(rows), RESIDUALS)]
        marks.insert(0, _residuals(problem, some, some[:, -1], weights, y_span))
    rings = markers(actual, best, OPTIMUM, 10 if len(rows) <= FEW_POINTS else 6, "circle-open")
    return Figure(
        "Predicted against actual",
        f"Predicted against actual {design.target}, now and at the optimum.",
        [line(span, span, NEUTRAL, 1, "dot"), rings],
        layout(axis(f"Actual {design.target}", span), axis("Predicted", y_span), str(span)),
        marks,
        [Key("Now", RUN, "dot"), Key("Least squares", OPTIMUM, "ring")],
        _sampling_note(problem, len(rows)),
    )


def _residuals(
    problem: Problem, rows: Floats, x: Floats, weights: Floats, span: tuple[float, float]
) -> Mark:
    ends = np.stack(np.broadcast_arrays(rows[:, -1], problem.predict(rows, weights)), axis=-1)
    xs = with_gaps(np.column_stack([x, x]))
    return Mark("line", xs, _drawable(with_gaps(ends), span), faded(RUN, 0.55), 1.2)


def line_nearest(problem: Problem, place: Floats) -> int:
    """The file's line for the plotted point that is nearest to a place in the figure."""
    design, shown = problem.design, plotted_rows(problem)
    rows = design.train[shown]
    points = rows[:, [int(design.intercept), -1]]
    if len(design.features) > 1:
        points = np.column_stack([rows[:, -1], problem.predict(rows, problem.working_optimum)])
    distances = np.hypot(*((points - place) / [np.ptp(padded(each)) for each in points.T]).T)
    return int(design.lines[shown[distances.argmin()]])
