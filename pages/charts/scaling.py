"""The Scaling page's scenes: raw beside scaled, and the morph from one to the other."""

from dataclasses import replace

import numpy as np

from engine import Diagnosis, Problem
from engine.model import SCALINGS
from engine.support import Floats, format_number, may_overflow

from ..stage.scene import Cell, Figure, Mark, Scene, Series, Timeline
from ..state.settings import Experiment
from .curve import Curve
from .geometry import Viewport, ellipses
from .lab import path_of, run_id
from .naming import with_names
from .plane import RING_SIZE, STAR_SIZE, Plane, chosen_pair, contour_mark, mark_at
from .several_curves import several_curves
from .style import GREEN, LARGEST, OPTIMUM, RUN, axis, layout
from .timeline import StepAxis, frames_of, last_reached, step_timeline

MORPH_SECONDS = 6
MORPH_VIEW = Viewport(np.full(2, -1.2), np.full(2, 1.2))
EQUAL_AXES = "Both axes have the same scale."
STRETCHED_AXES = "Each axis is stretched to hold the path. Standardized, they have the same scale."


def side_by_side(
    raw: Diagnosis, scaled: Diagnosis, experiment: Experiment, cursor: float | None
) -> Scene:
    """The two runs' planes, and both their MSE curves, on one timeline."""
    steps = frames_of(max(raw.run, scaled.run, key=lambda run: run.steps)).steps
    pair = chosen_pair(raw.run.problem, experiment.pair)  # left alone, each would choose its own
    planes, curves, columns = [], [], []
    for diagnosis, color in ((raw, RUN), (scaled, GREEN)):
        run, problem = diagnosis.run, diagnosis.run.problem
        name = "Raw" if diagnosis is raw else SCALINGS[problem.scaling]
        frames = frames_of(run)
        upto = last_reached(frames.steps, steps)
        path = replace(path_of(diagnosis, frames, name, color), upto=upto)
        plane = Plane(problem, [path], pair, experiment.equal_axes)
        title = f"{name}, at rate {format_number(run.plan.rates[0])}: {diagnosis.verdict}"
        planes.append(replace(plane.figure(), title=title, options=plane.pair_options()))
        curves.append(Curve(name, color, frames.steps, problem.excess(frames.weights), upto=upto))
        name_of_optimum = f"{name}: optimum" if problem.ridge else "Optimum"
        columns.append(_column(name, problem, frames.weights[upto]))
        if problem.ridge or diagnosis is scaled:  # without a ridge, they share their optimum
            columns.append(_column(name_of_optimum, problem, run.working_optimum[None]))
    x, design = StepAxis(steps[-1], experiment.log_steps), raw.run.problem.design
    row_names = ["", *map(design.label, range(design.size)), "MSE"]
    chart = several_curves(curves, raw.run.problem, x, experiment)
    return Scene(
        run_id(raw.run) + run_id(scaled.run),
        [*planes, with_names(chart, {curve.color: curve.name for curve in curves})],
        step_timeline(steps, cursor),
        list(zip(row_names, *columns, strict=True)),
    )


@may_overflow
def _column(heading: str, problem: Problem, working: Floats) -> list[Cell]:
    """Each weight in the data's units and then the MSE, in each frame."""
    weights = problem.denoised(problem.scaler.to_original(working))
    return [heading, *map(Series, weights.T), Series(problem.mse(working))]


@may_overflow
def morph(stages: list[tuple[float, Diagnosis]], experiment: Experiment) -> Scene:
    """Each frame is a real run on columns that are scaled by that fraction of standardizing."""
    fractions = np.array([fraction for fraction, _ in stages])
    runs = [diagnosis.run for _, diagnosis in stages]
    pair = chosen_pair(runs[0].problem, experiment.pair)
    paths = np.array([run.problem.offset(run.history.weights)[:, pair] for run in runs])
    # Raw, each axis is stretched to hold the path, as in the Lab; standardized, they are equal.
    farthest = np.maximum(np.linalg.norm(paths, axis=2).max(axis=1, keepdims=True), 1e-150)
    own = np.maximum(abs(paths).max(axis=1), 1e-9 * farthest)
    evenness = 1 if experiment.equal_axes else fractions[:, None]
    units = own ** (1 - evenness) * farthest**evenness
    paths /= units[:, None]
    columns = [run.problem.root[:, pair] * unit for run, unit in zip(runs, units, strict=True)]
    contours = np.array([ellipses(each, np.zeros(2), MORPH_VIEW) for each in columns])
    x, y = np.moveaxis(paths, -1, 0)
    rings = contours.transpose(2, 1, 0, 3).astype(np.float32)
    symbols = [runs[0].problem.design.symbols[j] for j in pair]
    x_axis, y_axis = (
        axis(f"{symbol} − optimum, relative", MORPH_VIEW.span(0), showgrid=False)
        for symbol in symbols
    )
    plane = Figure(
        "From raw to standardized",
        "As the columns are scaled, the contours round out and the path straightens.",
        [],
        layout(x_axis, y_axis | {"scaleanchor": "x"}),
        [
            *(contour_mark(*ring) for ring in rings),
            Mark("line", x, y, RUN, 2.5),
            Mark("dots", x[:, -1:], y[:, -1:], RUN, 5),
            mark_at("star", np.zeros(2), OPTIMUM, STAR_SIZE),
            mark_at("label", np.zeros(2), OPTIMUM, text=["Optimum"]),
            Mark("ring", x[:, :1], y[:, :1], RUN, RING_SIZE),
            Mark("label", x[:, :1], y[:, :1], RUN, text=["Start"]),
            Mark("label", x[:, -1:], y[:, -1:], RUN, text=[f"Step {runs[0].steps:,}"]),
        ],
        note=EQUAL_AXES if experiment.equal_axes else STRETCHED_AXES,
    )
    conditions = np.array([diagnosis.condition_number for _, diagnosis in stages])
    span = (0.5, float(min(2 * conditions.max(), LARGEST)))
    condition = Figure(
        "Condition number",
        f"The condition number goes from {format_number(conditions[0])} to "
        f"{format_number(conditions[-1])}.",
        [],
        layout(
            axis("Percent of the way to standardized", (-4, 104)),
            axis("Steepest ÷ flattest (log)", span, True),
        ),
        [Mark("trail", fractions * 100, conditions, RUN)],
        pointer="scrub",
    )
    labels = [f"{fraction:.0%} standardized" for fraction in fractions]
    limits = np.array([diagnosis.rate_limit for _, diagnosis in stages])
    verdicts = [diagnosis.verdict.capitalize() for _, diagnosis in stages]
    return Scene(
        "morph" + run_id(runs[0]),
        [plane, condition],
        Timeline("Scaling", fractions * 100, fractions * MORPH_SECONDS, labels, 0, tween=False),
        [
            ["", "Condition number", "Rate limit", "Verdict"],
            ["At this scaling", Series(conditions, 3), Series(limits, 3), Series(verdicts)],
        ],
    )
