"""Charts for the Lab's views: each weight, the error by direction, and the surface."""

import numpy as np

from engine import Diagnosis, Verdict
from engine.analysis import error_by_direction
from engine.descent import History
from engine.support import format_number, may_overflow

from ..stage.scene import Figure, Key, Mark
from ..state.settings import Experiment
from .curve import Curve, curve_figure
from .geometry import Track, holding, view_of
from .lab import path_of, shown_pair
from .measure import objective_name
from .naming import with_names
from .plane import RING_SIZE, STAR_SIZE, Plane, mark_at, units_of
from .style import GREEN, HELD_OUT, NEUTRAL, OPTIMUM, RUN, axis, layout, line, near
from .surface import CORNERS, Surface
from .timeline import StepAxis

SURFACE_MARGIN = 0.14  # room for the titles
TITLE_GAP = 0.18  # between the floor and a title, in widths of the floor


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
    chart = curve_figure(curves, run.problem.floor, steps, "excess", units_of(run.problem))
    return with_names(chart, {curve.color: curve.name for curve in curves})


@may_overflow
def surface_figure(
    diagnosis: Diagnosis, frames: History, experiment: Experiment, turn: float
) -> Figure:
    """The loss over two weights, turned by `turn` degrees, with the path on it."""
    problem = diagnosis.run.problem
    plane = Plane(problem, [path_of(diagnosis, frames)], shown_pair(diagnosis, experiment.pair))
    surface, titles = Surface(plane, turn), plane.titles()
    places = plane.view.fractions(plane.project(frames.weights))
    places = np.where((abs(places - 0.5) <= 0.5).all(axis=1, keepdims=True), places, np.nan)
    (x, y), start, optimum = map(surface.seen, (places, places[0], surface.center))
    error = objective_name(problem)
    still = surface.marks()
    view = holding(np.concatenate([np.column_stack([m.x, m.y]) for m in still]), SURFACE_MARGIN)
    note = f"Height and colour show the {error}."
    if problem.size > 2:
        note += " The other weights are held at their optimum."
    hidden = [axis("", view.span(i), visible=False, fixedrange=True) for i in (0, 1)]
    return Figure(
        "The path on the loss surface",
        f"The {error} as a surface over {titles[0]} and {titles[1]}, with the run's path on it.",
        [],
        layout(hidden[0], hidden[1]) | {"margin": dict.fromkeys("lrtb", 0)},
        [
            *still,
            Mark("trail", x, y, RUN, 2.6),
            mark_at("star", optimum, OPTIMUM, STAR_SIZE),
            mark_at("label", optimum, OPTIMUM, text=["Optimum"]),
            mark_at("ring", start, RUN, RING_SIZE),
            mark_at("label", start, RUN, text=["Start"]),
            *_surface_axes(surface, plane, error),
        ],
        note=note,
    )


def _surface_axes(surface: Surface, plane: Plane, error: str) -> list[Mark]:
    """Each weight's name and range beside its nearer edge, and the loss at the highest corner."""
    marks = []
    for i, title in enumerate(plane.titles()):
        middles = surface.seen(np.roll([[0.5, -TITLE_GAP], [0.5, 1 + TITLE_GAP]], i, axis=1), 0)
        ends = plane.view.span(i)
        left, right = surface.seen(np.array([[0, 0], np.eye(2)[i]]), 0)[0]
        span = " to ".join(format_number(end, 3) for end in ends[:: 1 if left < right else -1])
        marks.append(mark_at("label", middles[:, middles[1].argmin()], "ink", text=[title, span]))
    highest, weights = CORNERS[surface.height(CORNERS).argmax()], plane.optimum.copy()
    weights[plane.pair] = plane.view.low + highest * plane.view.size
    loss = format_number(float(plane.problem.objective(weights)), 3)
    return [*marks, mark_at("note", surface.seen(highest), "ink", text=[f"{error} = {loss}"])]
