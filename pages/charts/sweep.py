"""The Learning rate page's scene, in which each frame is a rate."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine import Diagnosis, Trial, Verdict
from engine.support import Floats, count, format_distinct, format_exact, may_overflow

from ..stage.scene import Figure, Json, Key, Mark, Scene, Timeline
from ..state.settings import Experiment
from .curve import BAND_NOTE, ErrorAxis, band_mark, band_of, curve_options
from .lab import short_readout
from .plane import Plane, WeightPath, units_of
from .style import GREEN, RED, RUN, VERDICT_COLORS, axis, faded, layout, line, markers, padded
from .timeline import StepAxis

SECONDS = 10
NEVER = 5.0  # times the steps: where a run that did not converge is plotted
LOWEST_ERROR, HIGHEST_ERROR = 1e-16, 100  # times the first error: the range that is plotted
BAND_STRETCHES = 48


@may_overflow
def sweep_scene(
    trials: Sequence[Trial], best: Diagnosis, experiment: Experiment, cursor: float
) -> Scene:
    """Final error and steps against the rate, and the path and curve at the cursor's rate."""
    problem = best.run.problem
    rates = np.array([trial.rate for trial in trials])
    steps = _evened([trial.run.history.steps.astype(float) for trial in trials])
    weights = _evened([trial.run.history.weights for trial in trials])
    excess = problem.excess(weights)
    steady = np.array([trial.verdict is not Verdict.DIVERGED for trial in trials])

    start = excess[0, 0] or problem.spread**2
    final = np.clip(excess[:, -1], LOWEST_ERROR * start, HIGHEST_ERROR * start)
    needed = np.array([trial.converged_at for trial in trials], float)
    never = NEVER * best.run.plan.steps
    error_chart = _against_rate(trials, best, "Final MSE above the optimum", final)
    steps_chart = _against_rate(
        trials, best, "Steps to converge", np.nan_to_num(np.maximum(needed, 1), nan=never), never
    )

    bands = [band_of(trial.run, BAND_STRETCHES) for trial in trials]
    bursts = [
        band for band, is_steady in zip(bands, steady, strict=True) if is_steady and band.shows
    ]
    y = ErrorAxis(
        experiment.curve, problem.floor, [*excess[steady], np.array([start, 2 * start])], bursts
    )
    x = StepAxis(best.run.plan.steps, experiment.log_steps)
    floor, keys = y.floor_line(x)
    marks = _whole_path(x.place(steps), y.place(excess))
    if bursts:
        band_x = x.place(_evened([band.steps.astype(float) for band in bands]))
        band_y = y.place(_evened([band.excess for band in bands]))
        marks.insert(0, band_mark(band_x, band_y, RUN))
    curve = Figure(
        f"{y.title} at this rate",
        "The MSE curve of the run at the chosen rate.",
        floor,
        layout(x.settings, y.settings, units_of(problem)),
        marks,
        keys,
        BAND_NOTE if bursts else "",
        options=curve_options(experiment),
    )

    # Every path has a say in the view, but none can push it far out.
    paths = [WeightPath("", RUN, trial.run.trajectory, may_leave_view=True) for trial in trials]
    plane = Plane(problem, paths, experiment.pair)
    plane.paths = [replace(paths[0], trajectory=paths[0].trajectory.start, plays=False)]
    contours = plane.figure()
    path_chart = replace(
        contours,
        title="Path at this rate",
        alt="The path of the weights at the chosen rate, over the contours of the loss.",
        marks=[*contours.marks, *_whole_path(*plane.points(weights))],
        options=plane.pair_options(),
    )

    labels = [
        f"rate {format_exact(trial.rate)}: {trial.verdict}"
        + ("" if trial.converged_at is None else f" in {count(trial.converged_at, 'step')}")
        for trial in trials
    ]
    headings, *rows = short_readout(best.run, weights[:, -1])
    times = np.linspace(0, SECONDS, len(rates))
    return Scene(
        f"sweep{units_of(problem)}{hash(trials[0].run.plan)}",
        [error_chart, steps_chart, path_chart, curve],
        Timeline("Rate", rates, times, labels, cursor, tween=False, action="Use in the Lab"),
        [list(row) for row in (headings._replace(now="At the end"), *rows)],
    )


def _evened(rows: list[Floats]) -> Floats:
    """Runs that ended early, held at their last value."""
    longest = max(map(len, rows))
    return np.array([row[np.minimum(np.arange(longest), len(row) - 1)] for row in rows])


def _whole_path(x: Floats, y: Floats) -> list[Mark]:
    return [Mark("line", x, y, RUN, 2), Mark("dots", x[:, -1:], y[:, -1:], RUN, 5)]


def _against_rate(
    trials: Sequence[Trial], best: Diagnosis, title: str, values: Floats, never: float = 0
) -> Figure:
    rates = np.array([trial.rate for trial in trials])
    span = padded(np.append(values, 1) if never else values, log=True)
    data: list[Json] = []
    legend = []
    for verdict, color in VERDICT_COLORS.items():
        if (has_it := np.array([trial.verdict is verdict for trial in trials])).any():
            symbol = "triangle-up" if verdict is Verdict.DIVERGED else "circle"
            data.append(markers(rates[has_it], values[has_it], color, 6, symbol))
            legend.append(Key(verdict.capitalize(), color, "dot"))
    rate, limit = best.trial.rate, best.stable_rate
    data.insert(0, line([rate, rate], span, GREEN, 1.5, "dot"))
    marks = [Key(f"Best: {format_exact(rate)}", GREEN, "dash")]
    if limit:
        data.insert(0, line([limit, limit], span, RED, 1.5, "dash"))
        marks.append(Key(f"Limit: {format_distinct(rate, limit)[1]}", RED, "dash"))
    y = axis("Steps (log)" if never else "Error (log)", span, True)
    if never:
        decades = int(np.log10(never / NEVER))
        ticks = [10**power for power in range(0, decades + 1, 1 + decades // 4)]
        y |= {"tickvals": [*ticks, never], "ticktext": [*(f"{t:,}" for t in ticks), "not yet"]}
        y["title"] = {"text": ""}
    converged = sum(trial.verdict is Verdict.CONVERGED for trial in trials)
    return Figure(
        title,
        f"{title} at each of {len(trials)} rates, of which {converged} converge.",
        data,
        layout(axis("Learning rate (log)", padded(rates, True, 0.03), True), y),
        [Mark("line", np.column_stack([rates, rates]), np.array(span), faded(RUN, 0.7), 2)],
        marks if never else legend,
        pointer="scrub",
    )
