"""The Learning rate page's scene, in which each frame is a rate."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
from numpy.typing import ArrayLike

from engine import Diagnosis, Trial, Verdict
from engine.analysis import rough_steps
from engine.support import Floats, count, format_distinct, format_exact, format_number, may_overflow

from ..stage.scene import Array, Figure, Json, Mark, Scene, Timeline
from ..state.settings import Experiment
from .bars import weight_bars
from .curve import BAND_NOTE, ErrorAxis, band_mark, band_of, curve_options
from .measure import Measure, objective_name
from .plane import Plane, WeightPath, mark_at, units_of
from .style import (
    GREEN,
    NEUTRAL,
    RED,
    RUN,
    VERDICT_COLORS,
    axis,
    faded,
    layout,
    markers,
    padded,
)
from .timeline import StepAxis

SECONDS = 10
NEVER = 5.0  # times the most steps: where a run with no number of steps is plotted
NEVER_GAP = 0.1  # and this much of the axis above that, to keep its label clear
LOWEST_ERROR, HIGHEST_ERROR = 1e-16, 100  # times the first error: the range that is plotted
BAND_STRETCHES = 48
LOW_ON_LINE = 0.2  # of the way from 1 to the middle of the axis
APART = 1.5  # rates within this ratio would be drawn on top of each other


@may_overflow
def sweep_scene(
    trials: Sequence[Trial], best: Diagnosis, experiment: Experiment, cursor: float
) -> Scene:
    """Final error and steps against the rate, and the path and curve at the cursor's rate."""
    problem, rates = best.run.problem, np.array([trial.rate for trial in trials])
    weights = _evened([trial.run.history.weights for trial in trials])
    excess = problem.excess(weights)  # by rate, then by step
    start = excess[0, 0] or problem.spread**2
    figures = [
        _error_chart(trials, best, excess[:, -1], start),
        _steps_chart(trials, best),
        _path_chart(trials, weights, experiment.pair),
        _curve_chart(trials, excess, start, experiment),
    ]
    labels = list(map(_frame_label, trials))
    times = np.linspace(0, SECONDS, len(rates))
    return Scene(
        f"sweep{units_of(problem)}{hash(trials[0].run.plan)}",
        figures,
        Timeline("Rate", rates, times, labels, cursor, tween=False, action="Use in the Lab"),
        weight_bars(best, weights[:, -1], Measure.chosen(best.run, experiment)),
    )


def _frame_label(trial: Trial) -> str:
    label = f"rate {format_exact(trial.rate)}: {trial.verdict}"
    if trial.converged_at is None:
        return label
    return f"{label} in {count(trial.converged_at, 'step')}"


def _error_chart(trials: Sequence[Trial], best: Diagnosis, final: Floats, start: float) -> Figure:
    final = np.clip(final, LOWEST_ERROR * start, HIGHEST_ERROR * start)
    title = f"Final {objective_name(best.run.problem)} above the optimum"
    chart = _against_rate(trials, best, title, final)
    return replace(chart, marks=[*chart.marks, *_verdict_labels(trials, final)])


def _path_chart(trials: Sequence[Trial], weights: Floats, pair: Sequence[int] | None) -> Figure:
    # Every path has a say in the view, but none can push it far out.
    paths = [WeightPath("", RUN, trial.run.trajectory, may_leave_view=True) for trial in trials]
    plane = Plane(trials[0].run.problem, paths, pair)
    plane.paths = [replace(paths[0], trajectory=paths[0].trajectory.start, plays=False)]
    contours = plane.figure()
    return replace(
        contours,
        title="Path at this rate",
        alt="The path of the weights at the chosen rate, over the contours of the loss.",
        marks=[*contours.marks, *_whole_path(*plane.points(weights))],
        options=plane.pair_options(),
    )


def _curve_chart(
    trials: Sequence[Trial], excess: Floats, start: float, experiment: Experiment
) -> Figure:
    """The axes stay the same at every rate. Runs that diverge have no say in them."""
    problem = trials[0].run.problem
    steady = np.array([trial.verdict is not Verdict.DIVERGED for trial in trials])
    bands = [band_of(trial.run, BAND_STRETCHES) for trial in trials]
    bursts = [band for band in compress(bands, steady) if band.shows]
    in_view = [*excess[steady], np.array([start, 2 * start])]
    y = ErrorAxis(experiment.curve, problem.floor, in_view, bursts)
    x = StepAxis(trials[0].run.plan.steps, experiment.log_steps)
    floor, keys = y.floor_line(x)
    steps = _evened([trial.run.history.steps.astype(float) for trial in trials])
    marks = _whole_path(x.place(steps), y.place(excess))
    corner = np.append(x.ends[-1], y.floor)
    marks += [mark_at("note", corner, key.color, text=[key.label]) for key in keys]
    if bursts:
        band_x = x.place(_evened([band.steps.astype(float) for band in bands]))
        band_y = y.place(_evened([band.excess for band in bands]))
        marks.insert(0, band_mark(band_x, band_y, RUN))
    return Figure(
        f"{y.title} at this rate",
        "The MSE curve of the run at the chosen rate.",
        floor,
        layout(x.settings, y.settings, units_of(problem)),
        marks,
        note=BAND_NOTE if bursts else "",
        options=curve_options(experiment),
    )


def _evened(rows: list[Floats]) -> Floats:
    """Runs that ended early, held at their last value."""
    longest = max(map(len, rows))
    return np.array([row[np.minimum(np.arange(longest), len(row) - 1)] for row in rows])


def _whole_path(x: Floats, y: Floats) -> list[Mark]:
    return [Mark("line", x, y, RUN, 2), Mark("dots", x[:, -1:], y[:, -1:], RUN, 5)]


def _steps_chart(trials: Sequence[Trial], best: Diagnosis) -> Figure:
    """Where a run ended too soon, theory's forecast stands in for it, if there is one."""
    plan, rates = best.run.plan, np.array([trial.rate for trial in trials])
    needed = np.array([trial.converged_at for trial in trials], float)
    is_forecast = np.zeros(len(trials), bool)
    if plan.predictable:
        forecast = rough_steps(best.survey.theory.forecast, rates)
        is_forecast = np.isnan(needed) & (forecast > plan.steps)
        needed = np.where(is_forecast, forecast, needed)
    most = float(np.nanmax(np.append(needed, plan.steps)))
    never = NEVER * most ** (1 + NEVER_GAP)
    values = np.nan_to_num(np.maximum(needed, 1), nan=never)
    chart = _against_rate(trials, best, "Steps to converge", values, is_forecast, lowest=1)

    decades = int(np.log10(most))
    ticks = [10.0**power for power in range(0, decades + 1, 1 + decades // 4)]
    unstable = rates[np.isnan(needed)] >= (best.stable_rate or np.inf)
    top = "never" if plan.predictable and unstable.all() else "not yet"
    y = chart.layout["yaxis"] | {
        "tickvals": [*ticks, never],
        "ticktext": [*map(format_number, ticks), top],
        "title": {"text": ""},
    }
    marks = [*chart.marks, *_rate_labels(best, np.sqrt(never))]
    if is_forecast.any():
        middle = np.flatnonzero(is_forecast)[is_forecast.sum() // 2]
        marks += [
            _dashed(rates[[0, -1]], [plan.steps] * 2, NEUTRAL),
            _note(rates[0], plan.steps, "ink", f"this run: {count(plan.steps, 'step')}"),
            _note(rates[middle], values[middle], "ink", "forecast"),
        ]
    return replace(chart, layout=chart.layout | {"yaxis": y}, marks=marks)


def _dashed(x: ArrayLike, y: ArrayLike, color: str) -> Mark:
    """As one row for all frames, which makes labels avoid it."""
    return Mark("line", np.array([x], float), np.array([y], float), color, 1.5, dashed=True)


def _note(rate: float, height: float, color: str, words: str) -> Mark:
    return mark_at("note", np.array([rate, height], float), color, text=[words])


def _best_apart(best: Diagnosis) -> bool:
    """Whether the best rate is far enough from the limit to get a line of its own."""
    return not best.stable_rate or not 1 / APART < best.trial.rate / best.stable_rate < APART


def _rate_labels(best: Diagnosis, height: float) -> list[Mark]:
    """The limit's is low on its line and the best rate's is at `height`, so that both have room."""
    rate, limit, marks = best.trial.rate, best.stable_rate, []
    if limit:
        marks.append(
            _note(limit, height**LOW_ON_LINE, RED, f"limit: {format_distinct(rate, limit)[1]}")
        )
    if _best_apart(best):
        marks.append(_note(rate, height, GREEN, f"best: {format_exact(rate)}"))
    return marks


def _verdict_labels(trials: Sequence[Trial], values: Floats) -> list[Mark]:
    """Each verdict's name, at the middle one of its points."""
    marks = []
    for verdict, color in VERDICT_COLORS.items():
        if places := [i for i, trial in enumerate(trials) if trial.verdict is verdict]:
            middle = places[len(places) // 2]
            point = np.array([trials[middle].rate, values[middle]])
            marks.append(mark_at("label", point, color, text=[verdict.capitalize()]))
    return marks


def _against_rate(
    trials: Sequence[Trial],
    best: Diagnosis,
    title: str,
    values: Floats,
    is_forecast: Array | None = None,
    lowest: float = np.nan,
) -> Figure:
    """A point for each rate, in its verdict's colour. A forecast's is hollow."""
    rates = np.array([trial.rate for trial in trials])
    hollow = np.zeros(len(trials), bool) if is_forecast is None else is_forecast
    span = padded(np.append(values, lowest), log=True)
    data: list[Json] = []
    for verdict, color in VERDICT_COLORS.items():
        if (has_it := np.array([trial.verdict is verdict for trial in trials])).any():
            solid = "triangle-up" if verdict is Verdict.DIVERGED else "circle"
            for which, symbol in ((has_it & ~hollow, solid), (has_it & hollow, "circle-open")):
                if which.any():
                    data.append(markers(rates[which], values[which], color, 6, symbol))
    rate, limit = best.trial.rate, best.stable_rate
    cursor = Mark("line", np.column_stack([rates, rates]), np.array(span), faded(RUN, 0.7), 2)
    # Labels avoid only lines that move, so this unseen one keeps them off the points.
    marks = [cursor, Mark("line", rates[None], values[None], faded(NEUTRAL, 0))]
    if _best_apart(best):
        marks.append(_dashed([rate, rate], span, GREEN))
    if limit:
        marks.append(_dashed([limit, limit], span, RED))
    converged = sum(trial.verdict is Verdict.CONVERGED for trial in trials)
    return Figure(
        title,
        f"{title} at each of {len(trials)} rates, of which {converged} converge.",
        data,
        layout(
            axis("Learning rate (log)", padded(rates, True, 0.03), True),
            axis("Error (log)", span, True),
        ),
        marks,
        pointer="scrub",
    )
