"""The saddle model's scene: the full batch and single rows, from the same start."""

from dataclasses import replace
from functools import cache

import numpy as np

from engine.model import SADDLE_MODEL
from engine.support import Floats, format_numbers, may_overflow

from ..stage.scene import Figure, Mark, Scene, Series
from ..state.settings import SADDLE_SETTINGS, Experiment
from ..state.workspace import saddle_runs_of
from .curve import Curve, curve_figure, curve_options
from .geometry import Viewport, holding
from .naming import with_names
from .plane import RING_SIZE, STAR_SIZE, contour_mark, mark_at
from .style import (
    GREEN,
    NEUTRAL,
    OPTIMUM,
    RED,
    RUN,
    axis,
    layout,
    markers,
    near,
    with_gaps,
)
from .timeline import StepAxis, last_reached, step_timeline

VIEW = Viewport(np.array([-1.8, -1.5]), np.array([1.8, 1.5]))
FIT_SPAN = (-0.5, 5.0)
LEVELS = np.array([0.08, 0.3, 0.62, 1, 1.25, 2, 4, 8, 16, 32])  # times the MSE at the saddle
RAYS = 361
ROUNDING = 1e-9


@cache
def _contours() -> list[Mark]:
    # One level passes through the saddles, where it crosses itself.
    at_the_saddle = float(SADDLE_MODEL.mse(SADDLE_MODEL.saddles[0]))
    levels = at_the_saddle * LEVELS
    outlines = (_outline(level).astype(np.float32) for level in levels)
    return [contour_mark(x, y) for x, y in outlines]


def _outline(level: float) -> Floats:
    """x and y around the weights whose MSE is under `level`.

    At distance r along a ray from (0, 0), the MSE is a·r⁴ − 2b·r² + c, so r² solves a quadratic.
    """
    angles = np.linspace(0, 2 * np.pi, RAYS)
    rays = np.column_stack([np.cos(angles), np.sin(angles)])
    shapes, y = SADDLE_MODEL.predict(rays, SADDLE_MODEL.x), SADDLE_MODEL.y
    a, b, c = (shapes**2).mean(axis=1), (shapes * y).mean(axis=1), (y**2).mean()
    discriminant = b**2 - a * (c - level)
    root, meets = np.sqrt(np.maximum(discriminant, 0)), discriminant > -ROUNDING
    outer, inner = (np.sqrt(np.maximum(b + r, 0) / a)[:, None] * rays for r in (root, -root))
    if meets.all():  # a ring around the peak at (0, 0)
        pieces = [outer, inner[::-1]]
    else:  # an island around each minimum
        upper = meets & (angles < np.pi)
        island = np.concatenate([outer[upper], inner[upper][::-1], outer[upper][:1]])
        pieces = [island, -island]
    return with_gaps(np.moveaxis(np.array(pieces), -1, 0))


def _landmarks(start: Floats) -> list[Mark]:
    marks = [mark_at("ring", start, NEUTRAL, RING_SIZE)]
    for minimum in SADDLE_MODEL.minima:
        marks.append(mark_at("star", minimum, OPTIMUM, STAR_SIZE))
        marks.append(mark_at("label", minimum, OPTIMUM, text=["Minimum"]))
    marks += [mark_at("label", saddle, RED, text=["Saddle"]) for saddle in SADDLE_MODEL.saddles]
    return [*marks, mark_at("label", start, "ink", text=["Start"])]


@may_overflow
def saddle_scene(experiment: Experiment, cursor: float | None, concealed: bool = False) -> Scene:
    """Both runs' curves, paths and fits. A `concealed` scene shows only the start."""
    runs = saddle_runs_of(experiment)
    histories = [run.history.take(slice(1 if concealed else None)) for run in runs]
    steps = max(histories, key=lambda history: history.steps[-1]).steps
    start, x = np.array(experiment.saddle_start), np.linspace(-2.2, 2.2, 45)
    view = holding(np.array([*VIEW, 1.1 * start]), 0)

    trails: list[Mark] = []
    curves, fits = [], []
    rows: list[list[str | Series]] = [["", "w0", "w1", "MSE"]]
    for name, color, history in zip(
        ("Full batch", "Single rows"), (RUN, GREEN), histories, strict=True
    ):
        upto, mse = last_reached(history.steps, steps), SADDLE_MODEL.mse(history.weights)
        now, (w0, w1) = history.weights[upto], view.drawable(history.weights).T
        trails.insert(0, Mark("trail", w0, w1, color, 2.5, upto))
        curves.append(Curve(name, color, history.steps, mse, upto=upto))
        fits.append(
            Mark("line", x, near(SADDLE_MODEL.predict(now, x), FIT_SPAN).astype(np.float32), color)
        )
        rows.append([name, *(Series(column.round(4), 5) for column in (*now.T, mse[upto]))])

    curve = curve_figure(
        curves, 0.0, StepAxis(experiment.saddle_steps, experiment.log_steps), experiment.curve
    )
    full_batch, single_rows = histories
    names = {curve.color: curve.name for curve in curves}
    plane = Figure(
        "y ≈ (w0 + w1 · x)²",
        f"From {format_numbers(start)}, the full batch ends at "
        f"{format_numbers(full_batch.weights[-1])} "
        f"and single rows at {format_numbers(single_rows.weights[-1])}.",
        [
            markers(SADDLE_MODEL.saddles[:, 0], SADDLE_MODEL.saddles[:, 1], RED, 17, "x"),
        ],
        layout(axis("w0", view.span(0), showgrid=False), axis("w1", view.span(1), showgrid=False)),
        [*_contours(), *trails, *_landmarks(start)],
        pointer="click",
    )
    fit = Figure(
        "Data and fit",
        "The points of y = x², with each run's current curve.",
        [markers(SADDLE_MODEL.x, SADDLE_MODEL.y, NEUTRAL, 8)],
        layout(axis("x", (x[0], x[-1])), axis("y", FIT_SPAN)),
        fits,
    )
    settings = [getattr(experiment, name) for name in SADDLE_SETTINGS]
    return Scene(
        f"saddle{settings}{concealed}",
        [
            with_names(replace(curve, legend=[], options=curve_options(experiment)), names),
            with_names(plane, names),
            fit,
        ],
        step_timeline(steps, cursor),
        rows,
        hero=1,
    )
