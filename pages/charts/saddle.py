"""The saddle model's scene: the full batch and single rows, from the same start."""

from dataclasses import replace
from functools import cache

import numpy as np

from engine.model import SADDLE_MODEL
from engine.support import format_numbers, may_overflow

from ..stage.scene import Figure, Json, Key, Mark, Scene, Series
from ..state.settings import SADDLE_SETTINGS, Experiment
from ..state.workspace import saddle_runs_of
from .curve import Curve, curve_figure, curve_options
from .geometry import Viewport, holding
from .plane import CONTOUR, LANDMARK_KEYS, landmarks
from .style import GREEN, NEUTRAL, RED, RUN, axis, layout, markers, near
from .timeline import StepAxis, last_reached, step_timeline

VIEW = Viewport(np.array([-1.8, -1.5]), np.array([1.8, 1.5]))
FIT_SPAN = (-0.5, 5.0)


@cache
def _contours() -> Json:
    x, y = np.linspace(-3, 3, 91), np.linspace(-3, 3, 91)
    height = np.log(1 + SADDLE_MODEL.mse(np.stack(np.meshgrid(x, y), axis=-1)))
    # One level passes through the saddles, where it crosses itself.
    spacing = float(np.log(1 + SADDLE_MODEL.mse(SADDLE_MODEL.saddles[0]))) / 4
    return {
        **{"type": "contour", "x": x, "y": y, "z": height.astype(np.float32)},
        "contours": {"coloring": "none", "start": spacing, "end": 14 * spacing, "size": spacing},
        "line": {"color": CONTOUR, "width": 1},
    }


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
    keys = [Key(curve.name, curve.color) for curve in curves]
    plane = Figure(
        "Path of w0 and w1",
        f"From {format_numbers(start)}, the full batch ends at "
        f"{format_numbers(full_batch.weights[-1])} "
        f"and single rows at {format_numbers(single_rows.weights[-1])}.",
        [
            _contours(),
            *landmarks(start, SADDLE_MODEL.minima),
            markers(SADDLE_MODEL.saddles[:, 0], SADDLE_MODEL.saddles[:, 1], RED, 17, "x"),
        ],
        layout(axis("w0", view.span(0)), axis("w1", view.span(1))),
        trails,
        [*LANDMARK_KEYS, Key("Saddle", RED, "cross")],
        pointer="click",
    )
    fit = Figure(
        "Data and fit",
        "The points of y = x², with each run's current curve.",
        [markers(SADDLE_MODEL.x, SADDLE_MODEL.y, NEUTRAL, 8)],
        layout(axis("x", (x[0], x[-1])), axis("y", FIT_SPAN)),
        fits,
        keys,
    )
    settings = [getattr(experiment, name) for name in SADDLE_SETTINGS]
    return Scene(
        f"saddle{settings}{concealed}",
        [replace(curve, legend=keys, options=curve_options(experiment)), plane, fit],
        step_timeline(steps, cursor),
        rows,
    )
