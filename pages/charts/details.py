"""Charts for the Lab's views: each weight, the error by direction, and the surface."""

import numpy as np

from engine import Diagnosis, Verdict
from engine.analysis import error_by_direction
from engine.descent import History
from engine.support import format_number, may_overflow

from ..stage.scene import Figure, Key, Mark
from ..state.settings import Experiment
from .curve import Curve, curve_figure
from .geometry import Track, view_of
from .lab import path_of, shown_pair
from .plane import Plane, units_of
from .style import GREEN, HELD_OUT, NEUTRAL, OPTIMUM, RUN, axis, faded, layout, line, near, plain
from .timeline import StepAxis

SURFACE_GRID = 45


@may_overflow
def weight_figure(diagnosis: Diagnosis, frames: History, j: int, log_steps: bool) -> Figure:
    """Weight `j` against steps, in the data's units, with its optimum."""
    run, design = diagnosis.run, diagnosis.run.problem.design
    values, optimum = run.problem.scaler.to_original(frames.weights)[:, j], run.optimum[j]
    track = Track(values[:, None], diagnosis.verdict is Verdict.DIVERGED)
    span = view_of(np.ones((1, 1)), np.array([optimum]), [track]).span(0)
    steps = StepAxis(run.steps, log_steps)
    x, y = steps.place(frames.steps), near(values, span)
    name = design.label(j)
    return Figure(
        name,
        f"{name} goes from {format_number(values[0])} to {format_number(values[-1])}; "
        f"its optimum is {format_number(optimum)}.",
        [line(steps.ends, [optimum] * 2, OPTIMUM, 2, "dash")],
        layout(steps.settings, axis(design.symbols[j], span), units_of(run.problem)),
        [Mark("trail", x, y, RUN, tip="Step {n}: {y}", numbers=frames.steps)],
        [Key(f"Least squares: {format_number(optimum)}", OPTIMUM, "dash")],
    )


def directions_figure(diagnosis: Diagnosis, frames: History, log_steps: bool) -> Figure:
    """The error along the steepest and the flattest direction of the loss, against steps."""
    run, errors = diagnosis.run, error_by_direction(diagnosis.run.problem, frames.weights)
    curves = [Curve("Steepest direction", HELD_OUT, frames.steps, errors[:, 0])]
    if errors.shape[1] > 2:
        curves.append(Curve("In between", NEUTRAL, frames.steps, errors[:, 1:-1].sum(axis=1)))
    if errors.shape[1] > 1:
        curves.append(Curve("Flattest direction", GREEN, frames.steps, errors[:, -1]))
    steps = StepAxis(run.steps, log_steps)
    return curve_figure(curves, run.problem.floor, steps, "excess", units_of(run.problem))


@may_overflow
def surface_figure(
    diagnosis: Diagnosis, frames: History, experiment: Experiment, now: int
) -> Figure:
    """The MSE over two weights in 3D, with the path on it and a dot at step `now`."""
    problem = diagnosis.run.problem
    plane = Plane(problem, [path_of(diagnosis, frames)], shown_pair(diagnosis, experiment.pair))

    def height(points: np.ndarray) -> np.ndarray:
        weights = np.tile(plane.optimum, (*points.shape[:-1], 1))
        weights[..., plane.pair] = points
        return problem.objective(weights)

    x, y = (np.linspace(*plane.view.span(i), SURFACE_GRID) for i in (0, 1))
    path = plane.project(frames.weights)
    path = np.where(
        (abs(plane.view.fractions(path) - 0.5) <= 0.5).all(axis=1, keepdims=True), path, np.nan
    )

    def on_surface(points: np.ndarray, **style: object) -> dict[str, object]:
        z = np.where(np.isnan(points[:, 0]), np.nan, height(points))
        return {"type": "scatter3d", "x": points[:, 0], "y": points[:, 1], "z": z} | style

    shading = [[0, "#cfd8e3"], [1, "#5d6b80"]]
    z = height(np.stack(np.meshgrid(x, y), axis=-1))
    surface = {"type": "surface", "x": x, "y": y, "z": z, "colorscale": shading, "opacity": 0.6}
    here = path[frames.steps == now]
    titles = [*plane.titles(), "MSE"]
    axes = {
        f"{name}axis": {
            "title": {"text": plain(title)},
            "gridcolor": faded(NEUTRAL, 0.4),
            "nticks": 5,
        }
        for name, title in zip("xyz", titles, strict=True)
    }
    note = "Drag to turn."
    if problem.size > 2:
        note += " The other weights are held at their optimum."
    camera = {"eye": {"x": 1.7, "y": -0.9, "z": 0.7}, "center": {"z": -0.15}}
    return Figure(
        "The path on the loss surface",
        f"The MSE as a surface over {titles[0]} and {titles[1]}, with the run's path on it.",
        [
            surface | {"showscale": False, "hoverinfo": "skip"},
            on_surface(path, mode="lines", line={"color": RUN, "width": 6}),
            on_surface(path[:1], mode="markers", marker={"color": NEUTRAL, "size": 6}),
            on_surface(here, mode="markers", marker={"color": RUN, "size": 6}),
            on_surface(
                plane.center[None],
                mode="markers",
                marker={"color": OPTIMUM, "size": 6, "symbol": "diamond"},
            ),
        ],
        {
            "scene": axes | {"camera": camera, "aspectratio": {"x": 1.2, "y": 1.2, "z": 0.7}},
            "margin": dict.fromkeys("lrtb", 0),
            "uirevision": units_of(problem),
        },
        legend=[Key("Path", RUN), Key("Start", NEUTRAL, "dot"), Key("Optimum", OPTIMUM, "dot")],
        note=note,
    )
