"""The saddle model's scene: the full batch and single rows, from the same start."""

from dataclasses import replace
from functools import cache

import numpy as np

from engine import saddle
from engine.arrays import may_overflow
from engine.settings import SADDLE_SETTINGS, Experiment
from engine.words import figures

from ..stage.scene import Figure, Json, Key, Mark, Scene, Series
from .curve import Curve, curve_figure, curve_options
from .geometry import View, holding
from .plane import CONTOUR, LANDMARK_KEYS, landmarks
from .style import GREEN, NEUTRAL, RED, RUN, axis, layout, markers, near
from .timeline import StepAxis, last_reached, step_timeline

VIEW = View(np.array([-1.8, -1.5]), np.array([1.8, 1.5]))
FIT_SPAN = (-0.5, 5.0)


@cache
def _contours() -> Json:
    x, y = np.linspace(-3, 3, 91), np.linspace(-3, 3, 91)
    height = np.log(1 + saddle.mse(np.stack(np.meshgrid(x, y), axis=-1)))
    # One level passes through the saddles, where it crosses itself.
    spacing = float(np.log(1 + saddle.mse(saddle.SADDLES[0]))) / 4
    return {
        **{"type": "contour", "x": x, "y": y, "z": height.astype(np.float32)},
        "contours": {"coloring": "none", "start": spacing, "end": 14 * spacing, "size": spacing},
        "line": {"color": CONTOUR, "width": 1},
    }


@may_overflow
def saddle_scene(experiment: Experiment, cursor: float | None, concealed: bool = False) -> Scene:
    runs = saddle.saddle_runs(experiment)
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
        upto, mse = last_reached(history.steps, steps), saddle.mse(history.weights)
        now, (w0, w1) = history.weights[upto], view.drawable(history.weights).T
        trails.insert(0, Mark("trail", w0, w1, color, 2.5, upto))
        curves.append(Curve(name, color, history.steps, mse, upto=upto))
        fits.append(
            Mark("line", x, near(saddle.predict(now, x), FIT_SPAN).astype(np.float32), color)
        )
        rows.append([name, *(Series(column.round(4), 5) for column in (*now.T, mse[upto]))])

    curve = curve_figure(
        curves, 0.0, StepAxis(experiment.saddle_steps, experiment.log_steps), experiment.curve
    )
    keys = [Key(curve.name, curve.color) for curve in curves]
    plane = Figure(
        "Path of w0 and w1",
        f"From {figures(start)}, the full batch ends at {figures(histories[0].weights[-1])} "
        f"and single rows at {figures(histories[1].weights[-1])}.",
        [
            _contours(),
            *landmarks(start, saddle.MINIMA),
            markers(saddle.SADDLES[:, 0], saddle.SADDLES[:, 1], RED, 17, "x"),
        ],
        layout(axis("w0", view.span(0)), axis("w1", view.span(1))),
        trails,
        [*LANDMARK_KEYS, Key("Saddle", RED, "cross")],
        pointer="click",
    )
    fit = Figure(
        "Data and fit",
        "The points of y = x², with each run's current curve.",
        [markers(saddle.X, saddle.Y, NEUTRAL, 8)],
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
