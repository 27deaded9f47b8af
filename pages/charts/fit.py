"""The data, with the current fit and the least-squares fit."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from engine import Problem
from engine.support import Floats, may_overflow

from ..stage.scene import Array, Figure, Key, Mark
from .fit_labels import MOST_LABELS, edge_marks, level_labels
from .fit_plane import FitPlane
from .style import (
    CANVAS_REACH,
    GREEN,
    HELD_OUT,
    NEUTRAL,
    OPTIMUM,
    RED,
    RUN,
    SKY,
    VIOLET,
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

NOW = "Now"
STILL_POINTS = 3000
MOVING_POINTS = 350
RESIDUALS = 40
LEVEL_COLORS = (RUN, GREEN, RED, VIOLET, SKY)  # with more levels, the labels alone tell them apart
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
    return spaced(problem.rows, STILL_POINTS if FitPlane.of(problem.design) else MOVING_POINTS)


def fit_figure(
    problem: Problem, weights: Floats, residuals: bool, beside: Companion | None = None
) -> Figure:
    """The data with the fit in each frame. `weights` has a row for each frame."""
    if plane := FitPlane.of(problem.design):
        chart = _lines_through_points(plane, problem, weights, residuals, beside)
    else:
        chart = _predicted_against_actual(problem, weights, residuals, beside)
    if beside is None:
        return chart
    now, *others = chart.legend
    keys = [replace(now, label=beside.first_name), Key(beside.name, beside.color, now.mark)]
    return replace(chart, legend=[*keys, *others])


def _dots(x: Floats, y: Floats, color: str, among: int = 0) -> Mark:
    few = max(len(x), among) <= FEW_POINTS
    return Mark("dots", x, y, faded(color, 0.9 if few else 0.45), 4 if few else 2)


def _sampling_note(problem: Problem, shown: int) -> str:
    if shown == problem.rows:
        return ""
    return f"Showing {shown:,} of {problem.rows:,} rows; the fit uses all."


def _drawable(values: Floats, span: tuple[float, float]) -> Floats:
    return narrowed(near(values, span), span)


def _lines(y: Floats, span: tuple[float, float]) -> Floats:
    if y.shape[-1] > 2:
        return _drawable(y, span)
    # Clipping the two ends of an exploded line would move it, so tilt it back about its zero.
    return y / np.maximum(
        abs(y).max(axis=-1, keepdims=True) / (CANVAS_REACH * max(map(abs, span))), 1
    )


def _optimum_name(problem: Problem) -> str:
    return "Ridge" if problem.ridge else "Least squares"


@may_overflow
def _lines_through_points(
    plane: FitPlane, problem: Problem, weights: Floats, residuals: bool, beside: Companion | None
) -> Figure:
    design, sampled = problem.design, plotted_rows(problem)
    shown, row_x = _placed(plane, design.train_columns, sampled)
    held, held_x = _placed(plane, design.held_columns, spaced(len(design.held), STILL_POINTS // 3))
    rows, held_y = design.train[shown], design.held[held, -1]
    x_span = plane.span(np.concatenate([row_x, held_x]))
    y_span = padded(np.concatenate([rows[:, -1], held_y]), margin=0.12)
    x, grid = plane.grid(x_span)

    def heights(working_weights: Floats) -> Floats:
        """By frame, if there are frames, then by line, then by point."""
        return problem.predict(grid, working_weights).reshape(*working_weights.shape[:-1], *x.shape)

    by_level = plane.labels if plane.number is not None else []
    colors = LEVEL_COLORS[: len(by_level)] if len(by_level) <= len(LEVEL_COLORS) else ()
    points = replace(
        _dots(row_x, rows[:, -1], NEUTRAL),
        tip="Line {n}: {x}, {y}" if plane.number is not None else "Line {n}: {y}",
        numbers=design.lines[shown].to_numpy(),
    )
    marks = [points]
    legend = [Key(NOW, RUN), Key(_optimum_name(problem), OPTIMUM, "dash")]
    now, best = heights(weights), near(heights(problem.working_optimum), y_span)
    if colors and not beside:  # a companion is told from the first fit by colour
        levels = plane.levels_of(design.train_columns, shown)
        marks += [
            _dots(row_x[levels == i], rows[levels == i, -1], c, len(rows))
            for i, c in enumerate(colors)
        ]
        legend[:1] = [Key(name, c) for name, c in zip(by_level, colors, strict=True)]
        fits = [_line_mark(x[[i]], now[:, [i]], y_span, c, 2.2) for i, c in enumerate(colors)]
    else:
        fits = [_line_mark(x, now, y_span, RUN, 2.2)]
    if len(held):
        marks.append(_dots(held_x, held_y, HELD_OUT, len(rows)))
        legend.append(Key("Held out", HELD_OUT, "dot"))
    if beside:
        marks.append(_line_mark(x, heights(beside.weights), y_span, beside.color, 4.5))
        marks += edge_marks(heights(beside.weights), x_span, y_span, beside.color, across=0.25)
    marks += [*fits, *edge_marks(now, x_span, y_span, RUN)]
    if by_level and (beside or not colors):  # otherwise the legend names them
        marks.append(level_labels(by_level, x, best, y_span))
    note = _sampling_note(problem, len(sampled))
    if len(by_level) > MOST_LABELS:
        note += f" Of {len(by_level)} lines, the highest and the lowest are named."
    if len(shown) < len(sampled):
        note += f" Rows with a blank {plane.name} are not drawn."
    if residuals:
        some = spaced(len(rows), RESIDUALS)
        marks.insert(0, _residuals(problem, rows[some], row_x[some], weights, y_span))
        if len(some) < len(rows):
            note += f" Residuals of {len(some)} rows."
    title = f"{design.target} against {plane.name}" + (f", by {plane.category}" if by_level else "")
    return Figure(
        title,
        f"{title}, with the current and the {'ridge' if problem.ridge else 'least-squares'} line.",
        [line(_joined(x), _joined(best), OPTIMUM, 1.5 if by_level else 4.5, "dash")],
        layout(plane.axis(x_span), axis(design.target, y_span), str((x_span, y_span))),
        marks,
        legend,
        note.strip(),
    )


def _placed(plane: FitPlane, columns: Mapping[str, Any], rows: Array) -> tuple[Array, Floats]:
    """Those of the rows that have a place along the axis, and their places."""
    x = plane.x_of(columns, rows)
    return rows[np.isfinite(x)], x[np.isfinite(x)]


def _joined(lines: Floats) -> Floats:
    return with_gaps(lines)[..., :-1]


def _line_mark(x: Floats, y: Floats, span: tuple[float, float], color: str, width: float) -> Mark:
    drawn = _lines(y, span)
    return Mark("line", _joined(x), _joined(drawn).astype(drawn.dtype), color, width)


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
        [Key(NOW, RUN, "dot"), Key(_optimum_name(problem), OPTIMUM, "ring")],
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
    if plane := FitPlane.of(design):
        x, y = plane.x_of(design.train_columns, shown), design.train[shown, -1]
    else:
        rows = design.train[shown]
        x, y = rows[:, -1], problem.predict(rows, problem.working_optimum)
    points = np.column_stack([x, y])
    distances = np.hypot(*((points - place) / [np.ptp(padded(each)) for each in points.T]).T)
    return int(design.lines[shown[np.nan_to_num(distances, nan=np.inf).argmin()]])
