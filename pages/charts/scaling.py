"""The Scaling page's scenes: raw beside scaled, and the morph from one to the other."""

from dataclasses import replace

import numpy as np

from engine import Diagnosis, Problem
from engine.model import SCALINGS
from engine.support import Floats, format_number, may_overflow

from ..stage.scene import Figure, Key, Mark, Scene, Series, Timeline
from ..state.settings import Experiment
from .curve import Curve
from .geometry import Viewport, ellipses
from .lab import ReadoutRow, path_of, run_id, short_readout
from .plane import CONTOUR, OPTIMUM_KEY, Plane, chosen_pair, landmarks
from .several_curves import several_curves
from .style import GREEN, LARGEST, NEUTRAL, RUN, axis, layout, with_gaps
from .timeline import StepAxis, frames_of, last_reached, step_timeline

MORPH_SECONDS = 6
MORPH_VIEW = Viewport(np.full(2, -1.2), np.full(2, 1.2))


def side_by_side(
    raw: Diagnosis, scaled: Diagnosis, experiment: Experiment, cursor: float | None
) -> Scene:
    """The two runs' planes, and both their MSE curves, on one timeline."""
    steps = frames_of(max(raw.run, scaled.run, key=lambda run: run.steps)).steps
    pair = chosen_pair(raw.run.problem, experiment.pair)  # left alone, each would choose its own
    planes, curves, readouts = [], [], []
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
        headings, *rows = short_readout(run, frames.weights[upto])
        headings = headings._replace(now=name, gap=f"{name}: gap")
        if problem.ridge:
            headings = headings._replace(optimum=f"{name}: optimum")
            rows = [*rows[: problem.size], _mse_row(problem, frames.weights[upto])]
        readouts.append([headings, *rows])
    x = StepAxis(steps[-1], experiment.log_steps)
    table: list[list[str | Series]] = []
    for left, right in zip(*readouts, strict=True):
        own_optimum = [right.optimum] if raw.run.problem.ridge else []
        table.append(
            [left.name, left.optimum, left.now, left.gap, *own_optimum, right.now, right.gap]
        )
    return Scene(
        run_id(raw.run) + run_id(scaled.run),
        [*planes, several_curves(curves, raw.run.problem, x, experiment)],
        step_timeline(steps, cursor),
        table,
    )


def _mse_row(problem: Problem, weights: Floats) -> ReadoutRow:
    """It has no gap: a ridge's optimum does not have the least MSE."""
    at_optimum = problem.mse(problem.working_optimum[None])
    return ReadoutRow("MSE", Series(problem.mse(weights)), Series(at_optimum), "")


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
    rings_x, rings_y = with_gaps(np.moveaxis(contours, 1, 0)).astype(np.float32)
    symbols = [runs[0].problem.design.symbols[j] for j in pair]
    x_axis, y_axis = (
        axis(f"{symbol} − optimum, relative", MORPH_VIEW.span(0)) for symbol in symbols
    )
    plane = Figure(
        "From raw to standardized",
        "As the columns are scaled, the contours round out and the path straightens.",
        landmarks(np.full(2, np.nan), np.zeros((1, 2))),
        layout(x_axis, y_axis | {"scaleanchor": "x"}),
        [
            Mark("line", rings_x, rings_y, CONTOUR, 1),
            Mark("line", x, y, RUN, 2.5),
            Mark("dots", x[:, :1], y[:, :1], NEUTRAL, 5),
            Mark("dots", x[:, -1:], y[:, -1:], RUN, 5),
        ],
        [
            Key("Start", NEUTRAL, "dot"),
            Key(f"Step {runs[0].steps:,}", RUN, "dot"),
            OPTIMUM_KEY,
        ],
        "Both axes have the same scale."
        if experiment.equal_axes
        else "Each axis is stretched to hold the path. Standardized, they have the same scale.",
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
